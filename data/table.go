package data

import (
	"slices"

	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/internal/read/draft"
	"github.com/percept/percept/internal/read/readcode"
)

// A Table is columns of equal length.
type Table struct {
	Columns []*Column
	// Target names the column that the format itself marks as the one to predict, as LIBSVM,
	// ARFF and .npz do. Several are joined by commas.
	Target string
	// Notes are what the reader decided and counted, a line each. They name options as Go does.
	Notes []string
	// Diagnostics are the reader's Notes in typed form, from which the command words its own.
	// Like Notes, they describe a read, so Select, Join and AppendBinary leave them out.
	Diagnostics []diagnostic.Diagnostic

	origins draft.Origins
	kept    map[string]*Column // by the names in Options.Verbatim
}

// NewTable returns a table of these columns, if they make a valid one.
func NewTable(columns ...*Column) (*Table, error) {
	t := &Table{Columns: slices.Clone(columns)}
	if err := t.Validate(); err != nil {
		return nil, err
	}
	return t, nil
}

// Validate reports the first fault of a table: no columns, unequal lengths, a name used
// twice, a malformed matrix or an infinite value. The readers' tables have none.
func (t *Table) Validate() error {
	if t == nil || len(t.Columns) == 0 {
		return diagnostic.Errorf(readcode.InvalidTable, "the table has no columns")
	}
	seen := make(map[string]bool, len(t.Columns))
	for i, c := range t.Columns {
		if c == nil {
			return diagnostic.Errorf(readcode.InvalidTable, "column %d is nil", i+1)
		}
		if err := c.validate(); err != nil {
			return diagnostic.Wrapf(err, readcode.InvalidTable, "column %s", cell.Quote(c.Name))
		}
		if c.Len() != t.Rows() {
			return diagnostic.Errorf(readcode.InvalidTable,
				"column %s has %d rows, but %s has %d", cell.Quote(c.Name), c.Len(), cell.Quote(t.Columns[0].Name), t.Rows())
		}
		if seen[c.Name] {
			return diagnostic.Errorf(readcode.InvalidTable, "two columns are named %s", cell.Quote(c.Name))
		}
		seen[c.Name] = true
	}
	return nil
}

// addNotes appends each of notes to Diagnostics, and its text to Notes.
func (t *Table) addNotes(notes ...diagnostic.Diagnostic) {
	for _, note := range notes {
		t.Diagnostics = append(t.Diagnostics, note)
		t.Notes = append(t.Notes, note.String())
	}
}

// Rows returns the number of rows.
func (t *Table) Rows() int {
	if t == nil || len(t.Columns) == 0 || t.Columns[0] == nil {
		return 0
	}
	return t.Columns[0].Len()
}

// Find returns the column of that exact name or, failing that, the only one whose name
// differs from it just in letter case, spacing or Unicode form, or else in the marks between its words.
func (t *Table) Find(name string) (*Column, error) {
	if i := slices.IndexFunc(t.Columns, func(c *Column) bool { return c.Name == name }); i >= 0 {
		return t.Columns[i], nil
	}
	names := t.names()
	if i := cell.NewNames(names).Find(name); i >= 0 {
		return t.Columns[i], nil
	}
	return nil, diagnostic.Errorf(readcode.UnknownColumn,
		"there is no column %s; the columns are %s", cell.Quote(name), cell.List(names))
}

func (t *Table) names() []string {
	names := make([]string, len(t.Columns))
	for i, c := range t.Columns {
		names[i] = c.Name
	}
	return names
}

// Where names the place that a row, counted from 0, came from: "churn.csv line 12", or "row 12".
func (t *Table) Where(row int) string { return t.origins.Of(row).String() }

// Verbatim returns a cell as it was written, less its quotes, if Options.Verbatim named its
// column. Otherwise, and for formats that hold numbers rather than text, it is Column.String.
func (t *Table) Verbatim(name string, row int) string {
	c := t.kept[name]
	if c == nil {
		if c, _ = t.Find(name); c == nil {
			return ""
		}
	}
	if row < len(c.verbatim) {
		return c.verbatim[row]
	}
	return c.String(row)
}
