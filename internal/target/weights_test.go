package target

import (
	"math"
	"testing"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/dataset"
)

func TestWeightsAreNormalizedToMeanOne(t *testing.T) {
	table := newTable(data.Numbers("w", []float64{100, 300, 100, 300, math.NaN()}))
	labels := []int32{0, 0, 0, 1, 1}
	rows := []int32{0, 1, 2, 3}
	for _, c := range []struct {
		name      string
		weighting Weighting
		balance   bool
		expected  []float32
	}{
		{name: "column", weighting: Weighting{Column: "w"}, expected: []float32{0.5, 1.5, 0.5, 1.5, 0}},
		{name: "factors", weighting: Weighting{Factors: []float64{1, 5}}, expected: []float32{0.5, 0.5, 0.5, 2.5, 0}},
		{
			name:      "column and factors",
			weighting: Weighting{Column: "w", Factors: []float64{1, 5}},
			expected:  []float32{0.2, 0.6, 0.2, 3, 0},
		},
		{
			name:      "balanced",
			weighting: Weighting{Column: "w", Factors: []float64{1, 1}},
			balance:   true,
			expected:  []float32{0.4, 1.2, 0.4, 2, 0},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			requireNoError(t, c.weighting.Learn(table, labels, rows, c.balance))
			weights, err := c.weighting.ComputeWeights(table, labels, rows)
			requireNoError(t, err)
			assertClose(t, weights, c.expected)
		})
	}
}

func TestBalancingTreatsAnAbsentClassAsOneRow(t *testing.T) {
	weighting := Weighting{Factors: []float64{1, 1, 1}}
	requireNoError(t, weighting.Learn(newTable(), []int32{0, 0, 0, 1}, dataset.MakeIndices(4), true))
	assertClose(t, weighting.Factors, []float64{1.0 / 3, 1, 1})
}

func TestNilWeightingGivesNoWeights(t *testing.T) {
	var weighting *Weighting
	if weights, err := weighting.ComputeWeights(newTable(), nil, nil); weights != nil || err != nil {
		t.Errorf("got %v and %v, expected nil and nil", weights, err)
	}
}

func TestLearnRejectsInvalidWeights(t *testing.T) {
	table := newTable(
		data.Numbers("negative", []float64{1, -1}),
		data.Numbers("missing", []float64{1, math.NaN()}),
		data.Numbers("zero", []float64{0, 0}),
	)
	learnWeights := func(column string) error {
		weighting := Weighting{Column: column}
		return weighting.Learn(table, nil, dataset.MakeIndices(2), false)
	}
	assertErrorCode(t, learnWeights("negative"), InvalidRowWeight, "")
	assertErrorCode(t, learnWeights("missing"), InvalidRowWeight, "")
	assertErrorCode(t, learnWeights("zero"), AllWeightsZero, "")
	assertErrorCode(t, learnWeights("zero,missing"), MultipleWeightColumns, "Options.Weight")
}

func TestClassFactors(t *testing.T) {
	spec := newClassificationSpec("cat", "dog")
	weightsByName := map[string]float64{"DOG": 3, "bird": 2}
	factors, err := spec.ClassFactors(weightsByName, true)
	requireNoError(t, err)
	assertEqual(t, factors, []float64{1, 3})
	_, err = spec.ClassFactors(weightsByName, false)
	assertErrorCode(t, err, UnknownWeightedClass, "Options.ClassWeights")
}

func TestIsValidFor(t *testing.T) {
	spec := newClassificationSpec("cat", "dog")
	for weighting, expected := range map[*Weighting]bool{
		nil:                                 true,
		{Column: "w", Mean: 2}:              true,
		{Factors: []float64{1, 2}, Mean: 2}: true,
		{Column: "w"}:                       false,
		{Factors: []float64{1}, Mean: 2}:    false,
	} {
		if weighting.IsValidFor(spec) != expected {
			t.Errorf("%+v: expected %t", weighting, expected)
		}
	}
}
