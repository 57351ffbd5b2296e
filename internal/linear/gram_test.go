package linear

import (
	"math"
	"testing"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/simd"
)

func TestRBFKernelIsAccurateForRowsWithLargeNorms(t *testing.T) {
	dense := &data.Dense{Rows: 3, Cols: 3, Values: []float32{15841, 0.5, 0, 15840, 0, 1.25, 0, 1, 0}}
	sparse := &data.Sparse{
		Rows:   3,
		Cols:   3,
		Start:  []int{0, 2, 4, 5},
		Index:  []int32{0, 1, 0, 2, 1},
		Values: []float32{15841, 0.5, 15840, 1.25, 1},
	}
	offDiagonal := math.Exp(-0.5 * (1 + 0.5*0.5 + 1.25*1.25))
	for _, matrix := range []data.Matrix{dense, sparse} {
		inputs := dataset.NewInputs(matrix, nil)
		gram := NewGram(&inputs, Kernel{Gamma: 0.5})
		reader := dataset.NewRowReader(3)
		actual := simd.Packed(1, 3).New()
		for row, expected := range [][]float64{{1, offDiagonal, 0}, {offDiagonal, 1, 0}, {0, 0, 1}} {
			x := reader.Next(&inputs, []int32{int32(row)})
			gram.Row(&actual, x)
			for i := range expected {
				if math.Abs(float64(actual.Data[i])-expected[i]) > 1e-6 {
					t.Errorf("%T, rows %d and %d: got %v, expected %v", matrix, row, i, actual.Data[i], expected[i])
				}
			}
		}
	}
}
