package data

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/internal/read/draft"
	"github.com/percept/percept/internal/read/typing"
)

// A Column is a named run of cells of one type. Its methods are safe for concurrent use.
type Column struct {
	Field
	kind     draft.Kind
	values   draft.Numbers // numbers, seconds, or indices into levels
	levels   []string
	matrix   Matrix
	verbatim []string
}

// Numbers returns a number column with a copy of values. NaN is a missing cell.
func Numbers(name string, values []float64) *Column {
	c := &Column{Field: Field{Name: name, Type: Number}, kind: draft.Number, values: draft.Floats(slices.Clone(values))}
	typing.RecordScale((*cell.Spelling)(&c.Spelling), &c.values)
	return c
}

// Categories returns a category column. A blank string is a missing cell.
func Categories(name string, values []string) *Column {
	words := draft.Column{Kind: draft.Word}
	for _, value := range values {
		words.AddWord(value)
	}
	return fromDraft(Field{Name: name, Type: Category}, &words)
}

// Texts returns a column of free text. A blank string is a missing cell.
func Texts(name string, values []string) *Column {
	c := Categories(name, values)
	c.Type = Text
	return c
}

// Dates returns a date column of wall-clock times, in the zone that the times share. The zero time is a missing cell.
func Dates(name string, values []time.Time) *Column {
	dates := draft.Column{Kind: draft.Date}
	for _, t := range values {
		dates.AddTime(t)
	}
	field := Field{Name: name, Type: Date}
	if zone := typing.InferZone(&dates); zone != nil {
		field.Spelling.Zone = zone
		dates.ConvertDates(zone)
	}
	if earliest, _ := dates.Values.Range(); !math.IsNaN(earliest) {
		field.Spelling.LastYear = typing.ChooseLastYear(earliest)
	}
	return fromDraft(field, &dates)
}

// Vectors returns a column whose cells are the rows of m, which it does not copy.
func Vectors(name string, m Matrix) *Column {
	c := &Column{Field: Field{Name: name, Type: Vector}, kind: draft.Vector}
	if m != nil && m != Matrix((*Dense)(nil)) && m != Matrix((*Sparse)(nil)) {
		c.matrix = m
		_, c.Width = m.Dims()
	}
	return c
}

func fromDraft(field Field, d *draft.Column) *Column {
	c := &Column{Field: field, kind: d.Kind, values: d.Values, levels: d.Words, verbatim: d.Verbatim}
	if v := d.Vectors; v != nil && v.Sparse() {
		c.matrix = &Sparse{Rows: v.Len(), Cols: v.Width, Start: v.Start, Index: v.Index, Values: v.Cells}
	} else if v != nil {
		c.matrix = &Dense{Rows: v.Len(), Cols: v.Width, Values: v.Cells}
	}
	return c
}

// Len returns the number of rows.
func (c *Column) Len() int {
	if c.matrix != nil {
		rows, _ := c.matrix.Dims()
		return rows
	}
	return c.values.Len()
}

// Missing reports whether a cell has no value. A dense vector has none if it is all NaN.
func (c *Column) Missing(row int) bool {
	if c.kind != draft.Vector {
		return math.IsNaN(c.values.At(row))
	}
	dense, ok := c.matrix.(*Dense)
	if !ok {
		return false
	}
	values, _ := dense.Row(row)
	return draft.AllMissing(values)
}

// Number returns a number, or a date as the Unix seconds of its wall-clock time. It is NaN
// for a missing cell or a column of words, and never infinite in a valid table.
func (c *Column) Number(row int) float64 {
	if c.kind >= draft.Word {
		return math.NaN()
	}
	return c.values.At(row)
}

// Levels returns the distinct spellings of a category or text column, trimmed, in order of
// first appearance. The caller must not change them.
func (c *Column) Levels() []string { return c.levels }

// Code returns a cell's index in Levels, or -1 if it is missing.
func (c *Column) Code(row int) int {
	if c.kind != draft.Word {
		return -1
	}
	return max(int(c.values.Units(row)), -1)
}

// String returns a cell as text: a number in its shortest plain form, a date in ISO order,
// and "" for a missing cell or a vector.
func (c *Column) String(row int) string {
	switch {
	case c.kind == draft.Vector || c.Missing(row):
		return ""
	case c.kind == draft.Word:
		return c.levels[c.Code(row)]
	case c.kind == draft.Date:
		return cell.FormatDate(c.Number(row))
	}
	return cell.FormatNumber(c.Number(row))
}

// Matrix returns the cells of a vector column, and nil for any other type.
func (c *Column) Matrix() Matrix { return c.matrix }

func (c *Column) validate() error {
	kinds := [...]draft.Kind{Number: draft.Number, Category: draft.Word, Text: draft.Word, Date: draft.Date, Vector: draft.Vector, ID: c.kind}
	if int(c.Type) >= len(kinds) || kinds[c.Type] != c.kind {
		return fmt.Errorf("its cells are not of its type, %s; make it with Numbers, Categories, Texts, Dates or Vectors", c.Type)
	}
	if c.kind == draft.Vector {
		return validateMatrix(c.matrix, c.Width)
	}
	if low, high := c.values.Range(); math.IsInf(low, 0) || math.IsInf(high, 0) {
		return errInfinite
	}
	return nil
}

var errInfinite = errors.New("it has an infinite value; use NaN for a missing one")
