package preprocess

import "math"

// maxTargetColumns limits the columns of Targets. Further classes share them, and further targets are left out.
const maxTargetColumns = 16

// Targets are a table's targets as numeric columns: the values, or an indicator for each class.
type Targets struct {
	Moments TargetMoments

	labels      []int32
	values      []float64
	columnCount int
	limit       float64 // of a z-score
}

// TargetMoments are the mean and the standard deviation of each column of Targets.
type TargetMoments struct {
	Means      []float64 `json:"means"`
	Deviations []float64 `json:"deviations"`
}

// NewTargets returns the targets with their moments over rows. labels holds an index among columnCount
// classes for each row of the table. If it is nil, values holds columnCount numbers for each.
func NewTargets(labels []int32, values []float64, columnCount int, rows []int32) *Targets {
	t := &Targets{labels: labels, values: values, columnCount: columnCount, limit: math.Inf(1)}
	width := min(columnCount, maxTargetColumns)
	if labels != nil && columnCount == 2 {
		width = 1
	}
	t.Moments = TargetMoments{Means: make([]float64, width), Deviations: make([]float64, width)}
	for column := range width {
		var count, mean, sumOfSquares float64
		for _, row := range rows {
			if value := t.getValue(row, column); !math.IsNaN(value) {
				count++
				delta := value - mean
				mean += delta / count
				sumOfSquares += delta * (value - mean)
			}
		}
		if deviation := math.Sqrt(sumOfSquares / count); deviation < math.MaxFloat64 {
			t.Moments.Means[column] = mean
			t.Moments.Deviations[column] = deviation
		}
	}
	return t
}

func (t *Targets) width() int { return len(t.Moments.Means) }

func (t *Targets) getValue(row int32, column int) float64 {
	switch {
	case t.labels == nil:
		return t.values[int(row)*t.columnCount+column]
	case int(t.labels[row]%maxTargetColumns) == column:
		return 1
	}
	return 0
}

// getStandardized returns a target as a z-score. It is 0 if the target is missing or constant.
func (t *Targets) getStandardized(row int32, column int) float64 {
	value := t.getValue(row, column)
	if math.IsNaN(value) || t.Moments.Deviations[column] == 0 {
		return 0
	}
	return min(max((value-t.Moments.Means[column])/t.Moments.Deviations[column], -t.limit), t.limit)
}

// winsorize returns the targets with their z-scores clipped, so that a long tail cannot decide a test.
func (t *Targets) winsorize() *Targets {
	const limit = 2
	winsorized := *t
	winsorized.limit = limit
	return &winsorized
}

// addStandardized adds the z-scores of a row to sums.
func (t *Targets) addStandardized(sums []float64, row int32) {
	for column := range t.width() {
		sums[column] += t.getStandardized(row, column)
	}
}
