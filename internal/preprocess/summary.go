package preprocess

import (
	"math"
	"slices"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/parallel"
	"github.com/percept/percept/internal/split"
)

// A ColumnSummary holds the statistics of the non-missing numbers in some rows of a column.
type ColumnSummary struct {
	Count     int
	Min, Max  float64
	Mean      float64
	Deviation float64 // the population standard deviation
	// NonZeroCount is set only for an element of a vector.
	NonZeroCount int
}

// getMagnitude returns the largest absolute value.
func (s ColumnSummary) getMagnitude() float64 { return max(-s.Min, s.Max) }

// Summarize returns the statistics of column over rows, which must be distinct.
func Summarize(column *data.Column, rows []int32) ColumnSummary {
	summary := computeCountAndRange(column, rows)
	if summary.Count == 0 {
		return ColumnSummary{}
	}
	// Mapping the range to [-1, 1] prevents overflow and cancellation in the sums.
	midpoint := summary.Min/2 + summary.Max/2
	halfRange := summary.Max/2 - summary.Min/2
	if halfRange < 1e-300 {
		return ColumnSummary{Count: summary.Count, Min: summary.Min, Max: summary.Min, Mean: summary.Min}
	}
	var sum, sumOfSquares float64
	for _, row := range rows {
		if x := (column.Number(int(row)) - midpoint) / halfRange; !math.IsNaN(x) {
			sum += x
			sumOfSquares += x * x
		}
	}
	mean := sum / float64(summary.Count)
	summary.Mean = midpoint + halfRange*mean
	summary.Deviation = halfRange * math.Sqrt(max(sumOfSquares/float64(summary.Count)-mean*mean, 0))
	return summary
}

// computeCountAndRange returns a summary with only Count, Min and Max.
func computeCountAndRange(column *data.Column, rows []int32) ColumnSummary {
	if len(rows) == column.Len() {
		whole := column.Summary()
		return ColumnSummary{Count: len(rows) - whole.Missing, Min: whole.Min, Max: whole.Max}
	}
	summary := ColumnSummary{Min: math.Inf(1), Max: math.Inf(-1)}
	for _, row := range rows {
		value := column.Number(int(row))
		if math.IsNaN(value) {
			continue
		}
		summary.Count++
		if value < summary.Min {
			summary.Min = value
		}
		if value > summary.Max {
			summary.Max = value
		}
	}
	return summary
}

// ComputeFeatureMeans returns the mean of each input over a sample of rows.
// It returns nil for a sparse matrix, whose typical input is 0.
func ComputeFeatureMeans(matrix data.Matrix, rows []int32) []float32 {
	const sampleSize = 2000
	if _, isSparse := matrix.(*data.Sparse); isSparse {
		return nil
	}
	var means []float32
	for _, summary := range summarizeMatrix(matrix, split.Sample(rows, sampleSize), 1) {
		means = append(means, float32(summary.Mean))
	}
	return means
}

// summarizeMatrix returns the statistics of each column of matrix over rows. Every range includes 0.
func summarizeMatrix(matrix data.Matrix, rows []int32, threadCount int) []ColumnSummary {
	const minValuesPerThread = 1_000_000
	_, width := matrix.Dims()
	summaries := make([]ColumnSummary, width)
	workerCount := max(min(threadCount, len(rows)*width/minValuesPerThread+1), 1)
	parallel.ForEachWorker(workerCount, func(workerIndex int) {
		start, end := parallel.Partition(width, 1, workerIndex, workerCount)
		summarizeMatrixColumns(summaries[start:end], matrix, rows, start)
	})
	return summaries
}

// summarizeMatrixColumns sets summaries[i] to the statistics of column firstColumn+i.
func summarizeMatrixColumns(summaries []ColumnSummary, matrix data.Matrix, rows []int32, firstColumn int) {
	endColumn := firstColumn + len(summaries)
	_, isSparse := matrix.(*data.Sparse)
	sums := make([]float64, len(summaries))
	sumsOfSquares := make([]float64, len(summaries))
	missingCounts := make([]int, len(summaries))
	for _, row := range rows {
		values, indices := matrix.Row(int(row))
		firstEntry, endEntry := firstColumn, endColumn
		if isSparse {
			firstEntry, _ = slices.BinarySearch(indices, int32(firstColumn))
			endEntry, _ = slices.BinarySearch(indices, int32(endColumn))
		}
		for entry := firstEntry; entry < endEntry; entry++ {
			i := entry - firstColumn
			if indices != nil {
				i = int(indices[entry]) - firstColumn
			}
			value := float64(values[entry])
			if math.IsNaN(value) {
				missingCounts[i]++
				continue
			}
			sums[i] += value
			sumsOfSquares[i] += value * value
			summary := &summaries[i]
			summary.NonZeroCount += int(min(math.Float32bits(values[entry])<<1, 1)) // without a branch
			if value > summary.Max {
				summary.Max = value
			} else if value < summary.Min {
				summary.Min = value
			}
		}
	}
	// A relative variance below this is rounding error: float32 has only seven digits.
	const minRelativeVariance = 1e-13
	for i := range summaries {
		summaries[i].Count = len(rows) - missingCounts[i]
		count := float64(max(summaries[i].Count, 1))
		mean := sums[i] / count
		summaries[i].Mean = mean
		if variance := sumsOfSquares[i]/count - mean*mean; variance > minRelativeVariance*mean*mean {
			summaries[i].Deviation = math.Sqrt(variance)
		}
	}
}

// HasNaN reports whether any of values is NaN, which marks a missing value.
func HasNaN(values []float32) bool {
	return slices.ContainsFunc(values, func(value float32) bool { return math.IsNaN(float64(value)) })
}

// invertSpread returns 1/spread, or 0 if spread is negligible.
func invertSpread(spread float64) float32 {
	if spread < 1e-30 {
		return 0
	}
	return float32(1 / spread)
}
