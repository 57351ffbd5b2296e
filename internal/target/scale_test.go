package target

import (
	"testing"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/preprocess"
)

func TestLearnScaleMapsTargetsToTheOutputRange(t *testing.T) {
	values := []float64{10, 30, 10, 30}
	table := newTable(data.Numbers("y", append(values, 1000))) // the last row is no training row
	for outputRange, expected := range map[OutputRange][]float32{
		Standard:   {-1, 1},
		ZeroToOne:  {0.1, 0.9},
		MinusToOne: {-0.9, 0.9},
		MeanOne:    {0.5, 1.5},
		Unscaled:   {10, 30},
	} {
		spec := &Spec{Task: Regress, Columns: []string{"y"}}
		requireNoError(t, spec.LearnScale(table, dataset.MakeIndices(len(values)), outputRange))
		assertClose(t, spec.Scale(values[:2]), expected)
	}
}

func TestScaleHandlesConstantAndExtremeColumns(t *testing.T) {
	table := newTable(data.Numbers("constant", []float64{7, 7}), data.Numbers("extreme", []float64{-1.7e308, 1.7e308}))
	spec := &Spec{Task: Regress, Columns: []string{"constant", "extreme"}}
	requireNoError(t, spec.LearnScale(table, dataset.MakeIndices(2), Standard))
	values, err := spec.ReadValues(table, table.Columns)
	requireNoError(t, err)
	assertClose(t, spec.Scale(values), []float32{0, -1, 0, 1})
	err = spec.LearnScale(table, dataset.MakeIndices(2), Unscaled)
	assertErrorCode(t, err, preprocess.Float32Overflow, "Options.Scale")
}
