package draft

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/internal/read/readcode"
)

// MaxColumns is the most columns that a table may have.
const MaxColumns = 200_000

// ErrTooWide is the error for a table with more than MaxColumns.
var ErrTooWide = diagnostic.Errorf(readcode.SizeLimit, "has more than the limit of 200,000 columns").
	WithRemedy("save a matrix this wide as .npy or LIBSVM")

// Points says how far a source's points can be taken as decimal points.
type Points uint8

// The degrees of trust in a cell such as 1.234.
const (
	PointsLikely   Points = iota // unless the table shows decimal commas
	PointsDoubtful               // semicolons come from places where it means 1234
	PointsMixed                  // some cells were numbers, which we spelled, and any others were text
)

// A Sheet is columns of equal length, and what the reader has to say about them.
type Sheet struct {
	Columns    []*Column
	Rows       int
	Bytes      int // that the rows took in their file, if any
	Origins    Origins
	Targets    []string // the columns that the format marks as the ones to predict
	Headerless bool     // the columns are named by position
	Points     Points
	Notes      []diagnostic.Diagnostic
	// Pick, if it is set, answers for Column, and the sheet keeps the columns that it has.
	Pick func(name string) *Column

	tallies []tally
	byName  map[string]int
	next    int // the column after the last that was asked for, which the next usually is
}

// A tally counts the rows or cells to which something happened.
type tally struct {
	what  string
	count int
	first Origin
}

// Column returns the column of that exact name, adding an empty one if it is new.
func (s *Sheet) Column(name string) *Column {
	if s.Pick != nil {
		return s.Pick(name)
	}
	if s.next >= len(s.Columns) || s.Columns[s.next].Name != name {
		s.next = s.place(name)
	}
	s.next++
	return s.Columns[s.next-1]
}

func (s *Sheet) place(name string) int {
	if s.byName == nil {
		s.byName = make(map[string]int, cap(s.Columns))
	}
	for i := len(s.byName); i < len(s.Columns); i++ {
		s.byName[s.Columns[i].Name] = i
	}
	i, ok := s.byName[name]
	if !ok {
		i, s.Columns = len(s.Columns), append(s.Columns, &Column{Name: strings.Clone(name)}) // name may be a view of a buffer
	}
	return i
}

// Names returns the names of the columns.
func (s *Sheet) Names() []string {
	names := make([]string, len(s.Columns))
	for i, c := range s.Columns {
		names[i] = c.Name
	}
	return names
}

// SetNames renames the columns.
func (s *Sheet) SetNames(names []string) {
	for i, c := range s.Columns {
		c.Name = names[i]
	}
	s.byName = nil
}

// SortColumns orders the columns by name.
func (s *Sheet) SortColumns() {
	slices.SortFunc(s.Columns, func(a, b *Column) int { return strings.Compare(a.Name, b.Name) })
	s.byName = nil
}

// Reset removes the rows and keeps the columns and their memory.
func (s *Sheet) Reset() {
	for _, c := range s.Columns {
		c.Reset()
	}
	s.Rows, s.Origins, s.tallies = 0, s.Origins[:0], nil
}

// AddRows counts rows that are on consecutive lines, from a place on.
func (s *Sheet) AddRows(rows int, from Origin) {
	s.Origins.add(run{from, s.Rows, 1}, rows)
	s.Rows += rows
}

// Fill gives missing cells to the columns that lack the last rows.
func (s *Sheet) Fill() {
	for _, c := range s.Columns {
		c.AddMissing(s.Rows - c.Len())
	}
}

// Append appends a copy of other's rows, matching columns by exact name.
func (s *Sheet) Append(other *Sheet) error {
	for i, from := range other.Columns {
		var to *Column
		if i < len(s.Columns) && s.Columns[i].Name == from.Name {
			to = s.Columns[i]
		} else {
			to = s.Column(from.Name)
			to.Unnamed = from.Unnamed
			to.AddMissing(s.Rows - to.Len())
		}
		if len(from.Verbatim) > 0 {
			to.Verbatim = append(to.Verbatim, make([]string, s.Rows-len(to.Verbatim))...)
		}
		to.Append(from)
	}
	for i, r := range other.Origins {
		end := other.Rows
		if i+1 < len(other.Origins) {
			end = other.Origins[i+1].row
		}
		s.Origins.add(run{r.first, s.Rows + r.row, r.step}, end-r.row)
	}
	s.Rows, s.Bytes = s.Rows+other.Rows, s.Bytes+other.Bytes
	if err := s.CheckSize(); err != nil {
		return err
	}
	s.Fill()
	for _, t := range other.tallies {
		s.Count(t.what, t.count, t.first)
	}
	s.Targets, s.Headerless, s.Points = other.Targets, other.Headerless, max(s.Points, other.Points)
	return nil
}

// CheckSize returns an error if the sheet has too many columns, or far more cells than
// its text had bytes, as happens when every record has keys of its own.
func (s *Sheet) CheckSize() error {
	const freeCells, cellsPerByte = 1 << 24, 50
	if len(s.Columns) > MaxColumns {
		return ErrTooWide
	}
	if s.Bytes > 0 && float64(len(s.Columns))*float64(s.Rows) > freeCells+cellsPerByte*float64(s.Bytes) {
		return diagnostic.Errorf(readcode.SizeLimit, "has %d columns, nearly all empty in each row", len(s.Columns)).
			WithRemedy("save sparse data as LIBSVM")
	}
	return nil
}

// DropUnused removes the columns that have neither a name nor a value, which is what
// separators at the ends of lines leave.
func (s *Sheet) DropUnused() {
	before := len(s.Columns)
	s.Columns, s.byName = slices.DeleteFunc(s.Columns, (*Column).Unused), nil
	if dropped := before - len(s.Columns); dropped > 0 {
		s.AddNote(diagnostic.Infof(readcode.SkippedColumns, "columns with no name and no values, left out: %d", dropped))
	}
}

// Unused reports whether the column has neither a name nor a value.
func (c *Column) Unused() bool { return c.Unnamed && c.Values.Missing() == c.Len() }

// AddNote records a decision of the reader.
func (s *Sheet) AddNote(note diagnostic.Diagnostic) { s.Notes = append(s.Notes, note) }

// Count adds to the tally of what, which reads like "empty rows, skipped".
func (s *Sheet) Count(what string, count int, first Origin) {
	if i := slices.IndexFunc(s.tallies, func(t tally) bool { return t.what == what }); i >= 0 {
		s.tallies[i].count += count
	} else if count > 0 {
		s.tallies = append(s.tallies, tally{what, count, first})
	}
}

// Successor returns a sheet for the next rows. It takes over the counts, and has the same columns,
// since a key that JSON records leave out is still one.
func (s *Sheet) Successor() *Sheet {
	next := &Sheet{tallies: s.tallies}
	for _, c := range s.Columns {
		if column := next.Column(c.Name); c.Kind == Vector && !c.Vectors.Sparse() {
			column.spare = make([]float32, 0, len(c.Vectors.Cells))
		}
	}
	s.tallies = nil
	return next
}

// Report returns the notes, and then the tallies.
func (s *Sheet) Report() []diagnostic.Diagnostic {
	notes := slices.Clone(s.Notes)
	for _, t := range s.tallies {
		note := fmt.Sprintf("%s: %d", t.what, t.count)
		if t.first.Line > 0 {
			note += fmt.Sprintf(", the first at %s", t.first)
		}
		notes = append(notes, diagnostic.Infof(readcode.Count, "%s", note))
	}
	return notes
}

// SetHeader adds a column for each name. Blank names become positions, or "row" in the
// first place, and a name that is taken gains a number.
func (s *Sheet) SetHeader(names []string) {
	taken := make(map[string]int, len(names))
	for _, name := range names {
		taken[cell.Trim(name)] = 0
	}
	for i, name := range names {
		c := &Column{Name: cell.Trim(name)}
		if c.Unnamed = c.Name == ""; c.Unnamed {
			if c.Name = "column " + strconv.Itoa(i+1); i == 0 {
				c.Name = "row"
			}
		}
		base := c.Name
		for uses, used := taken[base]; uses > 0 || used && (c.Unnamed || c.Name != base); uses, used = taken[c.Name] {
			taken[base] = max(taken[base], 1) + 1
			c.Name = base + "_" + strconv.Itoa(taken[base])
		}
		if taken[c.Name] = 1; c.Name != base && !c.Unnamed {
			s.AddNote(diagnostic.Infof(readcode.RenamedColumn,
				"column %d is also named %s, so it is called %s", i+1, cell.Quote(base), cell.Quote(c.Name)))
		}
		s.Columns = append(s.Columns, c)
	}
}
