package target

import (
	"encoding/json"
	"math"
	"slices"
	"testing"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/dataset"
)

func computeStatistics(columns ...*data.Column) Statistics {
	var statistics Statistics
	statistics.Add(columns, dataset.MakeIndices(columns[0].Len()))
	return statistics
}

// generateCodes returns the integers in [0, codeCount), each rowsPerCode times.
func generateCodes(codeCount, rowsPerCode int) []float64 {
	codes := make([]float64, codeCount*rowsPerCode)
	for i := range codes {
		codes[i] = float64(i % codeCount)
	}
	return codes
}

func TestInferTaskOfOneNumericTarget(t *testing.T) {
	twoFrequentCodes := slices.Repeat([]float64{0, 5}, 45)
	for _, c := range []struct {
		name     string
		values   []float64
		expected Task
	}{
		{name: "0 and 1", values: []float64{0, 1}, expected: Classify},
		{name: "-1 and 1", values: []float64{-1, 1, 1}, expected: Classify},
		{name: "any two integers", values: []float64{2, 4}, expected: Classify},
		{name: "negative zero", values: []float64{0, math.Copysign(0, -1), 1}, expected: Classify},
		{name: "codes from 0", values: generateCodes(3, 3), expected: Classify},
		{name: "codes from 1", values: slices.Repeat([]float64{1, 2, 3, 4, 5}, 3), expected: Classify},
		{name: "10 unbalanced codes", values: append(generateCodes(10, 1), twoFrequentCodes...), expected: Classify},
		{name: "1000 balanced codes", values: generateCodes(1000, 5), expected: Classify},
		{name: "two fractions", values: []float64{0.01, 0.99}, expected: Regress},
		{name: "integers that do not repeat", values: []float64{1, 2, 3, 4}, expected: Regress},
		{name: "integers from 3", values: slices.Repeat([]float64{3, 4, 5, 6}, 9), expected: Regress},
		{name: "integers with a gap", values: slices.Repeat([]float64{0, 1, 5}, 9), expected: Regress},
		{name: "11 unbalanced integers", values: append(generateCodes(11, 5), generateCodes(1, 46)...), expected: Regress},
		{name: "11 integers with 4 rows each", values: generateCodes(11, 4), expected: Regress},
		{name: "1001 balanced integers", values: generateCodes(1001, 5), expected: Regress},
	} {
		statistics := computeStatistics(data.Numbers("y", c.values))
		if task := statistics.InferTask(); task != c.expected {
			t.Errorf("%s: got %s, expected %s", c.name, task, c.expected)
		}
	}
}

func TestInferTaskOfWordsAndOfSeveralTargets(t *testing.T) {
	binary := data.Numbers("binary", []float64{0, 1})
	words := data.Categories("words", []string{"yes", "no"})
	counts := data.Numbers("counts", []float64{0, 2})
	for _, c := range []struct {
		name     string
		columns  []*data.Column
		expected Task
	}{
		{name: "words", columns: []*data.Column{words}, expected: Classify},
		{name: "booleans", columns: []*data.Column{binary, words}, expected: Multilabel},
		{name: "a boolean and a count", columns: []*data.Column{counts, binary}, expected: Regress},
	} {
		statistics := computeStatistics(c.columns...)
		if task := statistics.InferTask(); task != c.expected {
			t.Errorf("%s: got %s, expected %s", c.name, task, c.expected)
		}
	}
}

func TestStatisticsMergeAfterJSONRoundTrip(t *testing.T) {
	var total Statistics
	for _, values := range [][]float64{{2, 2, 2, 0}, {1, 1, 1, 0, 0}} {
		encoded, err := json.Marshal(computeStatistics(data.Numbers("y", values)))
		requireNoError(t, err)
		var decoded Statistics
		requireNoError(t, json.Unmarshal(encoded, &decoded))
		total.Merge(decoded)
	}
	assertEqual(t, total.ClassNames(), []string{"0", "1", "2"})
	if task := total.InferTask(); task != Classify {
		t.Errorf("got %s, expected %s", task, Classify)
	}
}

func TestStatisticsStopGrowingPastMaxClasses(t *testing.T) {
	statistics := computeStatistics(data.Numbers("y", generateCodes(2*maxClasses, 1)))
	if count := len(statistics.Numbers); count != maxClasses+1 {
		t.Errorf("got %d numbers, expected %d", count, maxClasses+1)
	}
}
