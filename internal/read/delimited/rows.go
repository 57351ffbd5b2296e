package delimited

import (
	"slices"
	"strings"

	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/internal/read/draft"
	"github.com/percept/percept/internal/read/input"
	"github.com/percept/percept/internal/read/readcode"
)

// A splitter turns chunks into grids. Its zero value is ready for one goroutine.
type splitter struct {
	grid cell.Grid
	own  []byte // the grid's text, when it is not the chunk's
}

// split returns the rows of a chunk, which last until the next call, and counts them in
// sheet with those that it skips. The origins name their file as from does.
func (s *splitter) split(l *Layout, chunk input.Chunk, sheet *draft.Sheet, from draft.Origin) (*cell.Grid, error) {
	g := &s.grid
	g.Width = l.Width
	if from.Line = chunk.Line; !chunk.Last && l.splitPlain(g, chunk.Text) {
		sheet.AddRows(g.Rows(), from)
		return g, nil
	}
	text := chunk.Text
	g.Text, g.Starts = s.own[:0], append(g.Starts[:0], 0)
	for at, summed := 0, false; at < len(text); {
		first, size := len(g.Starts)-1, len(g.Text)
		end := l.split(g, text, at)
		line := input.View(text[at:end])
		skip, err := l.admit(g, first, line, chunk.Last && l.onlyFooter(text[end:]), summed)
		if err != nil {
			return nil, &input.LineError{Line: from.Line, Err: err}
		}
		lines := strings.Count(line, "\n")
		if summed = summed || skip == totals; skip != "" {
			g.Starts, g.Text = g.Starts[:first+1], g.Text[:size]
			sheet.Count(skip, 1, from)
		} else if sheet.AddRows(1, from); lines > 1 {
			sheet.Count("rows with a quoted cell of several lines", 1, from)
		}
		at, from.Line = end, from.Line+lines
	}
	g.Text = slices.Grow(g.Text, input.Slack)
	s.own = g.Text
	return g, nil
}

const totals = "rows of totals, skipped"

// admit fits the grid's last record, whose cells start at first, to the table's width.
// If the record is not a row, it says what it is. It may be the last but for a footer, or follow the totals.
func (l *Layout) admit(g *cell.Grid, first int, line string, last, summed bool) (skip string, err error) {
	cells := len(g.Starts) - 1 - first
	filled := filledCells(g, first, cells)
	line = cell.Trim(line)
	ragged := cells < l.Least || filled > l.Width
	switch {
	case filled == 0 && !l.blanksAreRows && (l.Width > 1 || line != `""`):
		return "empty rows, skipped", nil
	case (ragged || strings.HasPrefix(line, "```") && !l.owes(g, first, cells)) && isFooter(line):
		return "comments, skipped", nil
	case summed && !l.owes(g, first, cells):
		return "lines below the totals, skipped", nil
	case ragged:
		return "", l.newRaggedRowError(cells, line)
	case l.repeatsHeader(g, first):
		return "repeats of the header, skipped", nil
	case last && l.isTotal(g, first, filled) && !l.owes(g, first, cells):
		return totals, nil
	}
	for ; cells < l.Width; cells++ {
		g.Text = append(g.Text, '\n')
		g.Starts = append(g.Starts, uint32(len(g.Text)))
	}
	g.Starts = g.Starts[:first+l.Width+1]
	g.Text = g.Text[:g.Starts[first+l.Width]]
	return "", nil
}

// owes reports whether a record must be answered, whatever it looks like.
func (l *Layout) owes(g *cell.Grid, first, width int) bool {
	cells := make([]string, width)
	for i := range cells {
		cells[i] = cell.Trim(g.Cell(first + i))
	}
	return l.isRow != nil && l.isRow(cells)
}

// filledCells returns how many of a record's cells there are up to the last that is not blank.
func filledCells(g *cell.Grid, first, cells int) int {
	for cells > 0 && cell.Trim(g.Cell(first+cells-1)) == "" {
		cells--
	}
	return cells
}

// newRaggedRowError returns the error for a line whose cellCount does not match the layout.
func (l *Layout) newRaggedRowError(cellCount int, line string) error {
	reference := "the first row"
	if l.Header != nil {
		reference = "the header"
	}
	err := diagnostic.Errorf(readcode.RaggedRow,
		"expected %d cells, as in %s, but found %d in %s", l.Least, reference, cellCount, cell.Quote(line))
	switch {
	case strings.ContainsAny(line, `"'`):
		return err.WithRemedy("check its quotes, or set %v", quoteOption)
	case cellCount > l.Width && l.Delimiter != Spaces:
		return err.WithRemedy("put quotes around a cell that holds %q, or set %v or %v",
			string(l.Delimiter), delimiterOption, skipOption)
	}
	return err.WithRemedy("correct the line, or set %v or %v", delimiterOption, skipOption)
}

// repeatsHeader reports whether a record is the header again, as in files joined end to end.
func (l *Layout) repeatsHeader(g *cell.Grid, first int) bool {
	if l.Header == nil || l.Least < 2 {
		return false
	}
	for i, name := range l.headerCells[:l.Least] {
		if cell.Trim(g.Cell(first+i)) != name {
			return false
		}
	}
	return count(l.headerCells[:l.Least], isValue) < l.Least
}

// isTotal reports whether a record is a label such as "Total", which the row above lacks, and nothing else but numbers.
func (l *Layout) isTotal(g *cell.Grid, first, filled int) bool {
	labels, values := 0, 0
	for i := range filled {
		switch s := cell.Trim(g.Cell(first + i)); {
		case cell.Total(s) && labels+values == 0 && (first == 0 || cell.Trim(g.Cell(first+i-l.Width)) != s):
			labels++
		case isValue(s):
			values++
		case !cell.Placeholder(s) && !cell.Missing(s):
			return false
		}
	}
	return labels > 0 && values > 0 && !l.totalsAreData
}

// isFooter reports whether a line is a comment, or a database's count such as "(5 rows)".
func isFooter(line string) bool {
	number, rest, _ := strings.Cut(strings.TrimPrefix(line, "("), " ")
	return cell.Comment(line) || cell.Digits(number) && strings.HasPrefix(rest, "row")
}

// isSummary reports whether a record is such as follows a table's totals: a lone note, or another statistic.
func isSummary(cells []string) bool {
	var filled []string
	for _, c := range cells {
		if c = strings.Trim(c, ` "`); c != "" {
			filled = append(filled, c)
		}
	}
	return len(filled) <= 1 || cell.Statistic(filled[0])
}

// onlyFooter reports whether the rest of a file could all follow its totals.
func (l *Layout) onlyFooter(rest []byte) bool {
	const longest, mostLines = 4096, 8
	if len(rest) > longest {
		return false
	}
	var labels []string // which rows would repeat
	for _, line := range (input.Chunk{Text: rest}).Lines() {
		cells := strings.Split(strings.Trim(line, string(l.Delimiter)+` "`), string(l.Delimiter))
		if cells[0] == "" || isFooter(line) {
			continue
		}
		if !isSummary(cells) || slices.Contains(labels, cells[0]) || len(labels) == mostLines {
			return false
		}
		labels = append(labels, cells[0])
	}
	return true
}
