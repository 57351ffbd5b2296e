package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/percept/percept"
	"github.com/percept/percept/internal/textformat"
)

// printable keeps a user's text from acting on the terminal.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, s)
}

// printLine writes a line for people. An outlet or a buffer keeps any error.
func printLine(w io.Writer, format string, args ...any) {
	_, _ = fmt.Fprintln(w, printable(fmt.Sprintf(format, args...)))
}

// say writes a notice.
func (a *app) say(format string, args ...any) {
	a.progress.erase(a.log)
	printLine(a.log, format, args...)
}

func printJSON(w io.Writer, value any) error { return json.NewEncoder(w).Encode(value) }

var oneLine = strings.NewReplacer("\n", " ", "\t", " ")

// printTable writes aligned columns. A column of numbers is aligned to the right.
func printTable(w io.Writer, header []string, rows [][]string) {
	lines := make([]string, 1+len(rows))
	for column, title := range header {
		cells, align, width := []string{title}, text.AlignRight, 0
		for _, row := range rows {
			cells = append(cells, row[column])
			if _, err := strconv.ParseFloat(row[column], 64); err != nil && row[column] != "" && row[column] != undefined {
				align = text.AlignLeft
			}
		}
		for i, cell := range cells {
			cells[i] = printable(oneLine.Replace(cell))
			width = max(width, text.StringWidthWithoutEscSequences(cells[i]))
		}
		for i, cell := range cells {
			lines[i] += "  " + align.Apply(cell, width)
		}
	}
	for _, line := range lines {
		printLine(w, "%s", strings.TrimRight(line, " "))
	}
}

const undefined = textformat.Undefined

var figure, count = textformat.FormatNumber, textformat.FormatCount

// A scoreRow is one line of a table of metrics.
type scoreRow struct {
	name    string
	metrics percept.Metrics
}

// printScores writes a column for each metric that the first row defines.
func printScores(w io.Writer, title string, scores ...scoreRow) {
	names, rows := textformat.ListMetrics(scores[0].metrics), make([][]string, len(scores))
	for i, score := range scores {
		rows[i] = []string{score.name}
		for _, name := range names {
			rows[i] = append(rows[i], textformat.FormatMetric(score.metrics, name))
		}
	}
	printTable(w, append([]string{title}, names...), rows)
}
