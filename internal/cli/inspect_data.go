package cli

import (
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/textformat"
)

type tableReport struct {
	Rows       int            `json:"rows"`
	Columns    []columnReport `json:"columns"`
	Duplicates int            `json:"duplicate_rows"`
	Target     string         `json:"target,omitempty"`
	Notes      []string       `json:"notes"`
}

type columnReport struct {
	Name     string    `json:"name"`
	Type     data.Type `json:"type"`
	Missing  int       `json:"missing"`
	Min      any       `json:"min,omitempty"` // a number, or a date as text
	Max      any       `json:"max,omitempty"`
	Distinct int       `json:"distinct,omitempty"`
	Levels   []string  `json:"levels,omitempty"` // the first of them, sorted
	Width    int       `json:"width,omitempty"`
	NonZeros *int      `json:"non_zeros,omitempty"` // of a sparse vector

	values string
}

// inspectData shows how a table was read.
func inspectData(out io.Writer, table *data.Table, asJSON bool) error {
	report := tableReport{Rows: table.Rows(), Duplicates: table.Duplicates(), Target: table.Target, Notes: renderNotes(table)}
	for _, c := range table.Columns {
		report.Columns = append(report.Columns, reportColumn(c))
	}
	if asJSON {
		return printJSON(out, report)
	}
	printLine(out, "%s, %s, %s\n", count(report.Rows, "row"), count(len(report.Columns), "column"), count(report.Duplicates, "duplicate row"))
	const room = 60
	var rows [][]string
	for i, c := range report.Columns {
		rows = append(rows, []string{strconv.Itoa(i + 1), c.Name, c.Type.String(), strconv.Itoa(c.Missing), text.Snip(printable(c.values), room, "...")})
	}
	printTable(out, []string{"#", "column", "type", "missing", "values"}, rows)
	if table.Target != "" {
		report.Notes = append(report.Notes, "the target is "+table.Target)
	}
	if len(report.Notes) > 0 {
		printLine(out, "\n%s", strings.Join(report.Notes, "\n"))
	}
	return nil
}

func reportColumn(c *data.Column) columnReport {
	summary := c.Summary()
	r := columnReport{
		Name: c.Name, Type: c.Type, Missing: summary.Missing, Distinct: len(c.Levels()), Width: c.Width,
		values: textformat.DescribeValues(c, summary),
	}
	switch {
	case c.Type == data.Category:
		r.Levels = textformat.ListFirstLevels(c)
	case math.IsNaN(summary.Min):
	case c.Type == data.Date:
		r.Min, r.Max = textformat.FormatDate(summary.Min), textformat.FormatDate(summary.Max)
	default:
		r.Min, r.Max = summary.Min, summary.Max
	}
	if sparse, ok := c.Matrix().(*data.Sparse); ok {
		r.NonZeros = new(len(sparse.Values))
	}
	return r
}
