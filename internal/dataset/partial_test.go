package dataset

import (
	"slices"
	"testing"

	"github.com/percept/percept/data"
)

func TestPartialScalingGivesTheSameInputsForDenseAndSparseRows(t *testing.T) {
	scaling := &Scaling{Partial: true, Source: []int32{1, 1}}
	scaling.Add(0, 1, 2, 100)
	scaling.Add(0, 0, 1, 0.5)
	if err := scaling.Prepare(3); err != nil {
		t.Fatal(err)
	}
	expected := []float32{4, 0.5, 7, 0, -2, 0, 0, 9}
	for _, matrix := range []data.Matrix{
		&data.Dense{Rows: 2, Cols: 3, Values: []float32{7, 3, 0, 0, 0, 9}},
		&data.Sparse{Rows: 2, Cols: 3, Start: []int{0, 2, 3}, Index: []int32{0, 1, 2}, Values: []float32{7, 3, 9}},
	} {
		inputs := NewInputs(matrix, nil)
		inputs.SetScaling(scaling)
		rows := MakeIndices(2)
		batch := NewBatch(inputs.Layout(), 2)
		batch.Load(&inputs, rows, 0, 2)
		loaded := make([]float32, len(expected))
		read := make([]float32, len(expected))
		for row := range 2 {
			batch.Numeric.AppendRow(loaded[4*row:][:0], row)
			scatterTerms(loaded[4*row:], batch.Sparse[row], batch.SparseOffset())
			scatterTerms(read[4*row:], *NewRowReader(inputs.Cols).Next(&inputs, rows[row:]), 0)
		}
		gathered := inputs.SelectRows(rows).(*data.Dense).Values
		for name, actual := range map[string][]float32{"Load": loaded, "Next": read, "Gather": gathered} {
			if !slices.Equal(actual, expected) {
				t.Errorf("%s of %T: got %v, expected %v", name, matrix, actual, expected)
			}
		}
	}
}
