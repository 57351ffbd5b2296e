package dataset

import (
	"slices"

	"github.com/percept/percept/data"
)

// StackRows returns the rows of one matrix and then those of another as wide, stored as the first is.
func StackRows(top, bottom data.Matrix) data.Matrix {
	rows, cols := bottom.Dims()
	if d, dense := top.(*data.Dense); dense {
		all := &data.Dense{Rows: d.Rows + rows, Cols: cols, Values: append(slices.Clip(d.Values), make([]float32, rows*cols)...)}
		for row := range rows {
			to, _ := all.Row(d.Rows + row)
			forEachNonZero(bottom, row, func(col int, x float32) { to[col] = x })
		}
		return all
	}
	s := top.(*data.Sparse)
	all := &data.Sparse{
		Rows: s.Rows + rows, Cols: cols, Start: slices.Clip(s.Start), Index: slices.Clip(s.Index), Values: slices.Clip(s.Values),
	}
	for row := range rows {
		forEachNonZero(bottom, row, func(col int, x float32) {
			all.Index = append(all.Index, int32(col))
			all.Values = append(all.Values, x)
		})
		all.Start = append(all.Start, len(all.Values))
	}
	return all
}

// forEachNonZero visits the cells of a row that are not zero.
func forEachNonZero(m data.Matrix, row int, visit func(col int, x float32)) {
	values, index := m.Row(row)
	for col, x := range values {
		if index != nil {
			col = int(index[col])
		}
		if x != 0 {
			visit(col, x)
		}
	}
}
