package dataset

import (
	"math"

	"github.com/percept/percept/internal/simd"
)

// A cellRoute says which inputs of a partial Scaling one cell becomes.
type cellRoute struct {
	start int32 // the first of its scaled inputs or, if count is 0, its index among the other cells
	count int32
}

// prepareRoutes builds the routes of a partial scaling. It reports false unless Source is ascending.
func (s *Scaling) prepareRoutes(cellCount int) bool {
	s.routes = make([]cellRoute, cellCount)
	for input, cell := range s.Source {
		if input > 0 && cell < s.Source[input-1] {
			return false
		}
		if s.routes[cell].count == 0 {
			s.routes[cell].start = int32(input)
		}
		s.routes[cell].count++
	}
	s.otherCells = nil
	for cell := range s.routes {
		if s.routes[cell].count == 0 {
			s.routes[cell].start = int32(len(s.otherCells))
			s.otherCells = append(s.otherCells, int32(cell))
		}
	}
	return true
}

// OtherCells returns the cells that follow the scaled inputs of a prepared scaling. It is nil unless that is Partial.
func (s *Scaling) OtherCells() []int32 { return s.otherCells }

// scaleCell returns input i for the value x of its cell.
func (s *Scaling) scaleCell(i int32, x float32) float32 {
	if math.IsNaN(float64(x)) {
		x = s.Fill[i]
	}
	return min(max((x-s.Shift[i])*s.Scale[i], -s.Limit[i]), s.Limit[i])
}

// gatherPartial loads the first rows of queue under a partial scaling. It fills numeric [rowCount, NumericCount] with the
// scaled inputs, and terms [rowCount] with the other cells, whose indices count from indexOffset. It reuses the memory of terms.
func (in *Inputs) gatherPartial(numeric *simd.Matrix, terms []simd.Row, queue []int32, indexOffset int32) {
	s := in.partial
	numeric.Clear()
	for i := range numeric.Rows {
		row := simd.Row{}
		if in.sparse != nil {
			row = in.NextSparse(queue[i:])
		} else {
			row.Values = in.RawRow(queue[i])
		}
		rowTerms := &terms[i]
		rowTerms.Values = rowTerms.Values[:0]
		rowTerms.Index = rowTerms.Index[:0]
		for k, x := range row.Values {
			cell := int32(k)
			if in.sparse != nil {
				cell = row.Index[k]
			} else if in.scaling != nil {
				x = in.scaling.scaleCell(cell, x)
			}
			route := s.routes[cell]
			if route.count > 0 {
				fillInputs(numeric, i, int(route.start), int(route.start+route.count), x)
			} else if x != 0 {
				rowTerms.Values = append(rowTerms.Values, x)
				rowTerms.Index = append(rowTerms.Index, indexOffset+route.start)
			}
		}
	}
	simd.Standardize(numeric, &s.fill, &s.shift, &s.scale, &s.limit)
}

// fillInputs sets columns [from, to) of one row of m to x.
func fillInputs(m *simd.Matrix, row, from, to int, x float32) {
	for from < to {
		line := m.Line(row, from/simd.Panel)[from%simd.Panel:]
		line = line[:min(len(line), to-from)]
		for i := range line {
			line[i] = x
		}
		from += len(line)
	}
}

// gatherPartialExpanded is Gather under a partial scaling.
func (in *Inputs) gatherPartialExpanded(dst *simd.Matrix, queue []int32) {
	dst.Clear()
	numeric := dst.View(0, 0, dst.Rows, len(in.partial.Source))
	terms := make([]simd.Row, dst.Rows)
	in.gatherPartial(&numeric, terms, queue, int32(numeric.Cols))
	for i, rowTerms := range terms {
		for k, index := range rowTerms.Index {
			*dst.At(i, int(index)) = rowTerms.Values[k]
		}
	}
}

// readPartial is RowReader.Next under a partial scaling.
func (r *RowReader) readPartial(in *Inputs, queue []int32) {
	numeric := r.dense.View(0, 0, 1, len(in.partial.Source))
	in.gatherPartial(&numeric, r.otherTerms[:], queue, int32(numeric.Cols))
	r.terms.Compress(&numeric)
	r.terms.Values = append(r.terms.Values, r.otherTerms[0].Values...)
	r.terms.Index = append(r.terms.Index, r.otherTerms[0].Index...)
}
