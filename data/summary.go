package data

import (
	"math"

	"github.com/percept/percept/internal/read/draft"
)

// A Summary describes the cells of a column.
type Summary struct {
	Missing int
	// Min and Max are the range of Column.Number, and NaN where that always is.
	Min, Max float64
}

// Summary returns a description of the column's cells.
func (c *Column) Summary() Summary {
	s := Summary{Missing: c.values.Missing(), Min: math.NaN(), Max: math.NaN()}
	if c.kind < draft.Word {
		s.Min, s.Max = c.values.Range()
	}
	if c.kind == draft.Vector {
		for row := range c.Len() {
			if c.Missing(row) {
				s.Missing++
			}
		}
	}
	return s
}

// Duplicates returns how many rows of a valid table repeat an earlier one, ids aside.
// Rows are compared by a 64-bit hash.
func (t *Table) Duplicates() int {
	return draft.Duplicates(t.Rows(), t.hashRows)
}

// hashRows adds the cells of the rows from start on to their hashes.
func (t *Table) hashRows(hashes []uint64, start int) {
	key := uint64(0)
	for _, c := range t.Columns {
		switch key = draft.Mix(key, 1) | 1; {
		case c.Type == ID:
		case c.kind != draft.Vector:
			c.values.Hash(hashes, start, key)
		default:
			for i := range hashes {
				hashes[i] += draft.HashRow(c.matrix.Row(start+i)) * key
			}
		}
	}
}
