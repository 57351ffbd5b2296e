package data

import (
	"iter"
	"slices"

	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/read/draft"
	"github.com/percept/percept/internal/read/readcode"
)

// Select returns a table of the given rows, counted from 0. Each must be one of the table's.
func (t *Table) Select(rows []int) *Table {
	var places draft.Sheet
	for _, row := range rows {
		places.AddRows(1, t.origins.Of(row))
	}
	selected := &Table{Target: t.Target, origins: places.Origins}
	for _, c := range t.Columns {
		selected.Columns = append(selected.Columns, fromDraft(c.Field, c.pick(rows)))
	}
	return selected
}

func (c *Column) pick(rows []int) *draft.Column {
	d := &draft.Column{Kind: c.kind}
	switch c.kind {
	case draft.Vector:
		d.Vectors = c.draft().Vectors.Select(rows)
	case draft.Word:
		for _, row := range rows {
			d.AddWord(c.String(row))
		}
	default:
		d.Values = c.values.Select(rows)
	}
	return d
}

// draft returns the column as a reader holds it, sharing its memory.
func (c *Column) draft() *draft.Column {
	d := &draft.Column{Name: c.Name, Kind: c.kind, Values: c.values, Words: c.levels}
	switch m := c.matrix.(type) {
	case *Dense:
		d.Vectors = &draft.Vectors{Width: m.Cols, Cells: m.Values}
	case *Sparse:
		d.Vectors = &draft.Vectors{Width: m.Cols, Cells: m.Values, Start: m.Start, Index: m.Index}
	}
	return d
}

// Size returns about how many bytes the table's cells take.
func (t *Table) Size() int64 {
	var sheet draft.Sheet
	for _, c := range t.Columns {
		sheet.Columns = append(sheet.Columns, c.draft())
	}
	return sheet.Size()
}

// Join returns one table with the rows of all. They must have the same columns, in the same
// order, except that a sparse vector takes the greatest of its widths.
func Join(tables iter.Seq2[*Table, error]) (*Table, error) {
	var all draft.Sheet
	var joined *Table
	for t, err := range tables {
		if err == nil {
			err = t.Validate()
		}
		if err != nil {
			return nil, err
		}
		if joined == nil {
			joined = t.Select(nil)
		}
		for i, c := range t.Columns[:min(len(t.Columns), len(joined.Columns))] {
			if own := joined.Columns[i]; c.Type == Vector && own.Type == Vector && !c.draft().Vectors.Fits(own.draft().Vectors) {
				return nil, diagnostic.Errorf(readcode.ColumnMismatch,
					"the vectors %q at %s have another width than those before, or only one of them is sparse",
					c.Name, t.Where(0))
			}
		}
		if !slices.EqualFunc(t.Columns, joined.Columns, func(a, b *Column) bool { return a.Name == b.Name && a.Type == b.Type }) {
			return nil, diagnostic.Errorf(readcode.ColumnMismatch,
				"the columns at %s are not those of the rows before", t.Where(0))
		}
		more := &draft.Sheet{Rows: t.Rows(), Origins: t.origins}
		for _, c := range t.Columns {
			d := c.draft()
			if d.Kind == draft.Word { // appending recodes them in place
				d.Values = draft.Numbers{}
				d.Values.Append(&c.values)
			}
			more.Columns = append(more.Columns, d)
		}
		if err := all.Append(more); err != nil {
			return nil, err
		}
	}
	if joined == nil {
		return nil, diagnostic.Errorf(readcode.NoRows, "there is no table to join")
	}
	for i, d := range all.Columns {
		field := joined.Columns[i].Field
		if d.Vectors != nil {
			field.Width = d.Vectors.Width
		}
		joined.Columns[i] = fromDraft(field, d)
	}
	joined.origins = all.Origins
	return joined, nil
}
