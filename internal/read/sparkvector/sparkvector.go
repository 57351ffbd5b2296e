// Package sparkvector reads the vectors of Spark ML, which Parquet and JSON store as a struct of
// type, size, indices and values. A dense row has only values.
package sparkvector

import (
	"errors"
	"fmt"
	"slices"

	"github.com/percept/percept/internal/read/draft"
	"github.com/percept/percept/internal/read/libsvm"
)

// FieldNames are the fields of the struct, in order.
var FieldNames = []string{"type", "size", "indices", "values"}

// maxDenseWidth is the width up to which a column is dense in every file. Spark picks the smaller form for each row.
const maxDenseWidth = 1024

// IsRequestedByField reports whether isRequested accepts a field of the struct at path, which must then stay a struct.
func IsRequestedByField(path string, isRequested func(name string) bool) bool {
	return slices.ContainsFunc(FieldNames, func(field string) bool { return isRequested(path + "." + field) })
}

// A Row is one vector. It is missing if it is dense and has no values.
type Row struct {
	IsSparse bool
	Size     int64   // of a sparse row
	Indices  []int32 // of a sparse row
	Values   []float32
}

// A Builder converts the rows of one column to a common form. Above maxDenseWidth, that is the first row's.
type Builder struct {
	// IsSparseIfWide makes the form above maxDenseWidth sparse, whatever the first row is.
	IsSparseIfWide bool

	hasForm  bool
	isSparse bool
	vectors  draft.Vectors
}

// Add appends row to column, and returns the number of cells that it stores.
func (b *Builder) Add(column *draft.Column, row Row) (cellCount int, err error) {
	if !row.IsSparse {
		if len(row.Values) == 0 {
			column.AddMissing(1)
			return 0, nil
		}
		row.Size = int64(len(row.Values))
	}
	if err := row.validate(); err != nil {
		return 0, err
	}
	if !b.hasForm {
		b.hasForm = true
		b.isSparse = (row.IsSparse || b.IsSparseIfWide) && row.Size > maxDenseWidth
	}
	v := &b.vectors
	*v = draft.Vectors{Width: int(row.Size), Cells: v.Cells[:0], Index: v.Index[:0], Start: v.Start[:0]}
	if b.isSparse {
		row.appendSparse(v)
	} else {
		row.appendDense(v)
	}
	column.Append(&draft.Column{Kind: draft.Vector, Vectors: v})
	return len(v.Cells), nil
}

func (r Row) validate() error {
	switch {
	case r.Size < 1 || r.Size > libsvm.MaxIndex:
		return fmt.Errorf("a Spark vector's size is %d, but must be from 1 to %d", r.Size, libsvm.MaxIndex)
	case slices.ContainsFunc(r.Values, draft.Infinite):
		return errors.New("a Spark vector has a value outside the range of float32")
	case !r.IsSparse:
		return nil
	case len(r.Indices) != len(r.Values):
		return fmt.Errorf("a Spark vector has %d indices and %d values", len(r.Indices), len(r.Values))
	}
	for i, index := range r.Indices {
		if index < 0 || int64(index) >= r.Size || i > 0 && index <= r.Indices[i-1] {
			return fmt.Errorf("a Spark vector of size %d has the index %d, which is out of range or order", r.Size, index)
		}
	}
	return nil
}

func (r Row) appendDense(v *draft.Vectors) {
	v.Start = nil
	if !r.IsSparse {
		v.Cells = append(v.Cells, r.Values...)
		return
	}
	v.Cells = append(v.Cells, make([]float32, r.Size)...)
	for i, index := range r.Indices {
		v.Cells[index] = r.Values[i]
	}
}

// appendSparse omits NaN with the zeros, because a sparse matrix has no missing cells.
func (r Row) appendSparse(v *draft.Vectors) {
	v.EndRow()
	for i, value := range r.Values {
		index := int32(i)
		if r.IsSparse {
			index = r.Indices[i]
		}
		if value < 0 || value > 0 {
			v.Index = append(v.Index, index)
			v.Cells = append(v.Cells, value)
		}
	}
	v.EndRow()
}
