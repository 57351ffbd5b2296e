package audit

import (
	"math"
	"slices"

	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/simd"
)

// ExcludeOutliers returns rowIndices without the rows that have a standardized input beyond ±12, which suggests an entry error.
// It returns rowIndices unchanged if inputs are sparse, or if more than 1% of the rows are outliers.
func ExcludeOutliers(inputs *dataset.Inputs, rowIndices []int32) []int32 {
	const (
		maxZScore         = 12
		minRowsPerOutlier = 100
	)
	if inputs.IsSparse() {
		return rowIndices
	}
	inlierRows := make([]int32, 0, len(rowIndices))
	outlierCount := 0
	x := simd.Packed(1, inputs.Cols).New()
	for i, row := range rowIndices {
		inputs.Gather(&x, rowIndices[i:])
		if !slices.ContainsFunc(x.Data, func(zScore float32) bool { return zScore > maxZScore || zScore < -maxZScore }) {
			inlierRows = append(inlierRows, row)
			continue
		}
		outlierCount++
		if outlierCount*minRowsPerOutlier > len(rowIndices) {
			return rowIndices
		}
	}
	return inlierRows
}

// FindOutlier returns the row of rowIndices, if any, that alone causes more than half of the variance of a numeric target.
func (t Targets) FindOutlier(rowIndices []int32, column int) (outlierRow int32, found bool) {
	rowIndices = slices.DeleteFunc(slices.Clone(rowIndices), func(row int32) bool { return math.IsNaN(t.Value(row, column)) })
	var mean float64
	for i, row := range rowIndices {
		mean += (t.Value(row, column) - mean) / float64(i+1)
	}
	var sumOfSquares, maxSquare float64
	for _, row := range rowIndices {
		deviation := t.Value(row, column) - mean
		square := deviation * deviation
		sumOfSquares += square
		if square > maxSquare {
			outlierRow = row
			maxSquare = square
		}
	}
	return outlierRow, maxSquare > sumOfSquares/2
}
