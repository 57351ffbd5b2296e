package data

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/percept/percept/internal/read/draft"
)

// A Matrix is rows of float32 numbers, all of one length: a *Dense or a *Sparse.
type Matrix interface {
	// Dims returns the number of rows and of columns.
	Dims() (rows, cols int)
	// Row returns row i without copying it. A dense row has a nil index; a sparse
	// row lists its non-zeros, with their columns in index.
	Row(i int) (values []float32, index []int32)
}

// Dense holds every cell, row after row. NaN is a missing cell.
type Dense struct {
	Rows, Cols int
	Values     []float32
}

// Dims returns the number of rows and of columns.
func (d *Dense) Dims() (rows, cols int) { return d.Rows, d.Cols }

// Row returns the cells of row i, and a nil index.
func (d *Dense) Row(i int) (values []float32, index []int32) {
	return d.Values[i*d.Cols : (i+1)*d.Cols], nil
}

// Sparse holds only the non-zeros, in compressed sparse row (CSR) form: row i has
// Values[Start[i]:Start[i+1]], in the ascending 0-based columns that Index lists.
type Sparse struct {
	Rows, Cols int
	Start      []int
	Index      []int32
	Values     []float32
}

// Dims returns the number of rows and of columns.
func (s *Sparse) Dims() (rows, cols int) { return s.Rows, s.Cols }

// Row returns the non-zeros of row i and their columns.
func (s *Sparse) Row(i int) (values []float32, index []int32) {
	from, to := s.Start[i], s.Start[i+1]
	return s.Values[from:to], s.Index[from:to]
}

func validateMatrix(m Matrix, width int) error {
	var err error
	switch m := m.(type) {
	case *Dense:
		err = m.validate()
	case *Sparse:
		err = m.validate()
	default:
		return errors.New("its matrix is not a *Dense or a *Sparse")
	}
	if _, cols := m.Dims(); cols < 1 || cols != width {
		return fmt.Errorf("its matrix has %d columns and its Width is %d; they must be equal and positive", cols, width)
	}
	return err
}

func (d *Dense) validate() error {
	if d.Cols < 1 || len(d.Values)%d.Cols != 0 || len(d.Values)/d.Cols != d.Rows {
		return fmt.Errorf("its matrix has %d values, and not %d rows of %d", len(d.Values), d.Rows, d.Cols)
	}
	for _, v := range d.Values {
		if draft.Infinite(v) {
			return errInfinite
		}
	}
	return nil
}

func (s *Sparse) validate() error {
	if s.Rows < 0 || len(s.Start) != s.Rows+1 || s.Start[0] != 0 || s.Start[s.Rows] != len(s.Values) || len(s.Index) != len(s.Values) || !slices.IsSorted(s.Start) {
		return errors.New("its sparse matrix needs Rows+1 ascending Starts, from 0 to the length of Values and of Index")
	}
	for row := range s.Rows {
		values, index := s.Row(row)
		previous := int32(-1)
		for i, column := range index {
			if column <= previous || int(column) >= s.Cols {
				return fmt.Errorf("row %d of its sparse matrix has columns that do not ascend from 0 to below %d", row+1, s.Cols)
			}
			if previous = column; draft.Infinite(values[i]) || math.IsNaN(float64(values[i])) {
				return fmt.Errorf("row %d of its sparse matrix has a value that is not finite", row+1)
			}
		}
	}
	return nil
}
