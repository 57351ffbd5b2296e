package preprocess

import (
	"math"
	"slices"
	"testing"

	"github.com/percept/percept/internal/dataset"
)

func TestStatisticsHaveTheMeanAndCovarianceOfEachClass(t *testing.T) {
	const rowCount = 1604
	var values []float32
	for row := range rowCount {
		sign := float32(2*(row%2) - 1)
		values = append(values, 10+sign, -2*sign)
	}
	labels := make([]int32, rowCount)
	copy(labels, []int32{1, 1, 1, 1})
	examples := ReplayExamples{
		Inputs:       new(dataset.DenseInputs(values, 2, nil)),
		Rows:         dataset.MakeIndices(rowCount),
		Labels:       labels,
		ClassCount:   2,
		FeatureMeans: []float32{0, 0},
	}
	statistics := examples.ComputeStatistics(1000)
	assertEqual(t, statistics[1], ReplayStatistics{Rows: 4}) // fewer than minRowsPerSum
	var variance, covariance float64
	for direction := range slices.Chunk(statistics[0].Vectors[2:], 2) {
		variance += float64(direction[0] * direction[0])
		covariance += float64(direction[0] * direction[1])
	}
	assertClose(t, "mean", float64(statistics[0].Vectors[0]), 10, 0.01)
	assertClose(t, "variance", variance, 1, 0.5)
	assertClose(t, "regression slope", covariance/variance, -2, 0.01)
}

func TestARareClassHasStatistics(t *testing.T) {
	const rowCount = 50_000
	labels := make([]int32, rowCount)
	values := make([]float32, rowCount)
	for row := 0; row < rowCount; row += rowCount / 8 {
		labels[row] = 1
		values[row] = 3
	}
	examples := ReplayExamples{
		Inputs:       new(dataset.DenseInputs(values, 1, nil)),
		Rows:         dataset.MakeIndices(rowCount),
		Labels:       labels,
		ClassCount:   2,
		FeatureMeans: []float32{0},
	}
	expected := []ReplayStatistics{{Rows: rowCount - 8, Vectors: []float32{0}}, {Rows: 8, Vectors: []float32{3}}}
	assertEqual(t, examples.ComputeStatistics(0), expected)
}

func TestVariationSamplerAddsAResidualFromTheClassMean(t *testing.T) {
	examples := ReplayExamples{
		Inputs:       new(dataset.DenseInputs(slices.Repeat([]float32{9, 11, 99, 101}, 4), 1, nil)),
		Rows:         dataset.MakeIndices(16),
		Labels:       slices.Repeat([]int32{0, 0, 1, 1}, 4),
		ClassCount:   2,
		FeatureMeans: []float32{55},
	}
	addVariation := examples.NewVariationSampler(newSeededRandom())
	for range 20 {
		row := []float32{5}
		addVariation(row)
		assertClose(t, "residual magnitude", math.Abs(float64(row[0])-5), 1, 1e-4)
	}
}
