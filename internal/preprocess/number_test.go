package preprocess

import (
	"math"
	"testing"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/diagnostic"
)

func TestNumbersAreStandardizedBeforeRoundingToFloat32(t *testing.T) {
	column := data.Numbers("x", []float64{1.7e9, 1.7e9 + 2, math.NaN()})
	encoder := learnDefaultEncoder(t, column)
	assertEqual(t, encoder.InputNames(), []string{"x", "x is missing"})
	assertEqual(t, encodeAndScale(t, encoder, column), [][]float32{{-1, 0}, {1, 0}, {0, 1}})
	assertEqual(t, encodeAndScale(t, encoder, data.Numbers("x", []float64{1e308})), [][]float32{{scaledLimit, 0}})
}

func TestUnscaledNumbersMustFitFloat32(t *testing.T) {
	table := newTable(data.Numbers("x", []float64{1, 1e300}))
	_, err := LearnEncoder(t.Context(), table, table.Columns, dataset.MakeIndices(2), LearnConfig{Unscaled: true})
	if !diagnostic.HasCode(err, Float32Overflow) {
		t.Errorf("got the error %v, expected the code %s", err, Float32Overflow)
	}
}
