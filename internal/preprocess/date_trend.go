package preprocess

import (
	"math"
	"slices"
	"time"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/diagnostic"
)

// LearnDate returns the encoding that LearnEncoder gives a date column over rows, without its Month.
// It has a Horizon, and is nil if the dates are all equal.
func LearnDate(table *data.Table, column *data.Column, rows []int32) *Date {
	config := LearnConfig{Report: func(diagnostic.Diagnostic) {}}
	date := learnTrendAndCycles(learnInput{table: table, column: column, rows: rows, config: config})
	if date != nil {
		const maxSpans = 3
		date.Horizon = maxSpans * (date.Trend.Max - date.Trend.Min)
	}
	return date
}

// ExcludeDateOutliers returns a date column in which the outliers among rows are missing, and reports them.
// Without any, it returns column.
func ExcludeDateOutliers(table *data.Table, column *data.Column, rows []int32, config LearnConfig) *data.Column {
	_, fences := summarizeInliers(learnInput{table: table, column: column, rows: rows, config: config})
	if fences == nil {
		return column
	}
	times := make([]time.Time, column.Len())
	for row := range times {
		if seconds := column.Number(row); !column.Missing(row) && !fences.Excludes(seconds) {
			whole, fraction := math.Modf(seconds)
			times[row] = time.Unix(int64(whole), int64(fraction*float64(time.Second))).UTC()
		}
	}
	inliers := data.Dates(column.Name, times)
	inliers.Field = column.Field
	return inliers
}

// ComputeElapsed returns a Unix time in the units of Trend, clamped only from Horizon seconds past the training range.
// It is 0, which is the training mean, for a missing date.
func (d *Date) ComputeElapsed(seconds float64) float32 {
	if math.IsNaN(seconds) {
		return 0
	}
	return float32((min(max(seconds, d.Trend.Min), d.Trend.Max+d.Horizon) - d.Trend.Shift) / d.Trend.Spread)
}

// AddElapsedInput returns an encoder whose date feature at featureIndex has the given horizon, and so one more input.
func (e *Encoder) AddElapsedInput(featureIndex int, horizon float64) (Extension, error) {
	features := e.copyFeatures()
	date := features[featureIndex].Date
	end := e.offsets[featureIndex] + date.width()
	date.Horizon = horizon
	return e.extend(features, slices.Insert(dataset.MakeIndices(e.width), end, NewInput))
}
