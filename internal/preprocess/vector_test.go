package preprocess

import (
	"math"
	"testing"

	"github.com/percept/percept/data"
)

func TestAMatrixIsScaledWithoutACopy(t *testing.T) {
	matrix := &data.Dense{Rows: 3, Cols: 2, Values: []float32{10, 5, 30, 5, float32(math.NaN()), 5}}
	column := data.Vectors("X", matrix)
	encoder := learnDefaultEncoder(t, column)
	assertEqual(t, encodeAndScale(t, encoder, column), [][]float32{{-1, 0}, {1, 0}, {0, 0}})
	if encodeColumns(t, encoder, column) != data.Matrix(matrix) {
		t.Error("Encode copied the matrix")
	}
}

func TestNumberColumnsAreStackedIntoTheOnlyVector(t *testing.T) {
	encoder := learnDefaultEncoder(t, data.Vectors("X", &data.Dense{Rows: 2, Cols: 2, Values: []float32{1, 2, 3, 4}}))
	matrix := encodeColumns(t, encoder, data.Numbers("a", []float64{5, 7}), data.Categories("b", []string{"6", "8"}))
	assertEqual(t, listDenseRows(matrix), [][]float32{{5, 6}, {7, 8}})
}
