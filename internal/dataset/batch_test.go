package dataset

import (
	"math"
	"slices"
	"testing"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/simd"
)

// expandedRows are the rows of newTestInputs: two numbers, categories of 2 and 3 levels, and three sparse inputs.
var expandedRows = [][]float32{
	{2, 0, 0, 1, 0, 0, 1, 0, 7, 0},
	{-2, 8, 1, 0, 1, 0, 0, 0, 0, 0},
	{6, 10, 0, 1, 0, 1, 0, 8, 0, 9},
}

func newTestInputs(t *testing.T) Inputs {
	var scaling Scaling
	scaling.Add(-1, 0, 2, 100)
	scaling.Add(0, 0, 2, 10)
	if err := scaling.Prepare(2); err != nil {
		t.Fatal(err)
	}
	numeric := DenseInputs([]float32{1, 0, float32(math.NaN()), 4, 3, 50}, 2, &scaling)
	categories := []CategoryColumn{{LevelCount: 2, Levels: []int32{1, 0, 1}}, {LevelCount: 3, Levels: []int32{2, 0, 1}}}
	sparse := &data.Sparse{Rows: 3, Cols: 3, Start: []int{0, 1, 1, 3}, Index: []int32{1, 0, 2}, Values: []float32{7, 8, 9}}
	return NewMixedInputs(3, numeric, categories, NewInputs(sparse, nil))
}

// scatterTerms writes terms into row, with their indices counted from offset.
func scatterTerms(row []float32, terms simd.Row, offset int) {
	for k, index := range terms.Index {
		row[offset+int(index)] = terms.Values[k]
	}
}

func TestBatchOfMixedRowsMatchesOneHotRows(t *testing.T) {
	in := newTestInputs(t)
	queue := []int32{2, 0, 1}
	for _, layout := range []Layout{in.Layout(), {NumericCount: in.Cols}} {
		batch := NewBatch(layout, 3)
		batch.Load(&in, []int32{0, 2, 2}, 0, 3) // stale rows must not show
		batch.Load(&in, queue, 0, 1)
		batch.Load(&in, queue[1:], 1, 3)
		for i, row := range queue {
			actual := make([]float32, in.Cols)
			copy(actual, batch.Numeric.AppendRow(nil, i))
			if layout.HasIndices() {
				scatterTerms(actual, batch.CategoryTerms(i), layout.CategoryOffset())
				scatterTerms(actual, batch.Sparse[i], layout.SparseOffset())
			}
			if !slices.Equal(actual, expandedRows[row]) {
				t.Errorf("layout %+v: row %d is %v, expected %v", layout, row, actual, expandedRows[row])
			}
		}
	}
}

func TestRowReaderReturnsTermsOfMixedRows(t *testing.T) {
	in := newTestInputs(t)
	reader := NewRowReader(in.Cols)
	dense := DenseInputs(slices.Repeat([]float32{5}, in.Cols), in.Cols, nil)
	reader.Next(&dense, []int32{0})
	for row, expected := range expandedRows {
		terms := reader.Next(&in, []int32{int32(row)})
		actual := make([]float32, in.Cols)
		scatterTerms(actual, *terms, 0)
		if !slices.Equal(actual, expected) || !slices.IsSorted(terms.Index) {
			t.Errorf("row %d has the terms %v, expected %v", row, terms, expected)
		}
	}
}

func TestSetScalingResizesOnlyTheNumericPart(t *testing.T) {
	in := newTestInputs(t)
	scaling := Scaling{Source: []int32{1}}
	scaling.Add(0, 0, 1, 100)
	if err := scaling.Prepare(2); err != nil {
		t.Fatal(err)
	}
	in.SetScaling(&scaling)
	expected := append([]float32{50}, expandedRows[2][2:]...)
	if actual := in.SelectRows([]int32{2}).(*data.Dense).Values; !slices.Equal(actual, expected) {
		t.Errorf("row 2 is %v, expected %v", actual, expected)
	}
}

func TestNewMixedInputsPanicsOnLevelOutOfRange(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("expected a panic")
		}
	}()
	NewMixedInputs(1, Inputs{}, []CategoryColumn{{LevelCount: 2, Levels: []int32{2}}}, Inputs{})
}
