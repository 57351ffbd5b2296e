package preprocess

import (
	"fmt"
	"math"
	"slices"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/diagnostic"
)

// An outlier here is one of a few values that a wide gap separates from all others, as an entry error is.
// The gap is measured against the tail of the other values, so the largest values of a heavy tail are not outliers.
const (
	minOutlierGap = 4   // the ratio of distances from the center that isolates a value from a bounded distribution
	maxOutlierGap = 100 // the ratio that isolates a value from any distribution
	// minTailCount and maxTailCount bound the number of inliers from which the tail is estimated.
	minTailCount = 4
	maxTailCount = 20
	// minRowsForOutliers is the number of rows below which no value is an outlier.
	minRowsForOutliers = 20
)

// Fences are the bounds outside which a value is an outlier.
type Fences struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// Excludes reports whether value is an outlier. It is false for NaN, and if f is nil.
func (f *Fences) Excludes(value float64) bool { return f != nil && (value < f.Low || value > f.High) }

// newWidestFences returns fences that only an outlier could cross, whatever the tail. It returns nil if the range is empty.
func newWidestFences(summary ColumnSummary) *Fences {
	if summary.Min == summary.Max {
		return nil
	}
	return newFences(summary.Mean, maxOutlierGap*(summary.Max-summary.Min))
}

// newFences returns the fences at radius from center. They are finite, as JSON requires.
func newFences(center, radius float64) *Fences {
	return &Fences{Low: max(center-radius, -math.MaxFloat64), High: min(center+radius, math.MaxFloat64)}
}

// searchesOutliers reports whether the encoding must be robust to outliers.
func (input learnInput) searchesOutliers() bool {
	return !input.config.Unscaled && !input.config.KeepAllColumns && !input.config.Format1Rules &&
		len(input.rows) >= minRowsForOutliers
}

// confirmOutliers sorts rows, whose values are outside their fences, and reports whether those values are outliers.
func (input learnInput) confirmOutliers(rows []int32) bool {
	slices.Sort(rows)
	return len(rows) > 0 && (input.config.AreGenuine == nil || !input.config.AreGenuine(rows))
}

// summarizeInliers returns the summary of a number or date column over the training rows that are not outliers.
// If the training or the held-out rows have outliers, it reports them and returns the fences that exclude them.
func summarizeInliers(input learnInput) (ColumnSummary, *Fences) {
	column := input.column
	summary := Summarize(column, input.rows)
	whole := column.Summary()
	maxZScore := max(whole.Max-summary.Mean, summary.Mean-whole.Min) / summary.Deviation
	if !input.searchesOutliers() || !mayHaveOutliers(maxZScore*maxZScore, summary.Count) {
		return summary, nil
	}
	rows := slices.Concat(input.rows, input.config.HeldOutRows)
	values := make([]float64, len(rows))
	for i, row := range rows {
		values[i] = column.Number(int(row))
	}
	fences := FindFences(values)
	if fences == nil {
		return summary, nil
	}
	var inlierRows, outlierRows []int32
	for i, row := range rows {
		if fences.Excludes(values[i]) {
			outlierRows = append(outlierRows, row)
		} else if i < len(input.rows) {
			inlierRows = append(inlierRows, row)
		}
	}
	if !input.confirmOutliers(outlierRows) {
		return summary, nil
	}
	first := outlierRows[0]
	treatment := "treated as missing"
	if column.Type == data.Date {
		treatment = "clamped to the range of the others"
	}
	reportOutliers(input, len(outlierRows), formatCell(column, int(first)), first, treatment)
	return Summarize(column, inlierRows), fences
}

// computeMaxOutlierCount returns how many of valueCount values can be outliers. More are a part of the distribution.
func computeMaxOutlierCount(valueCount int) int { return max(valueCount/40, 3) }

// mayHaveOutliers reports whether the outliers among valueCount values could account for most of their mean square,
// given the ratio of the largest square to that mean. It spares most columns the search.
func mayHaveOutliers(maxSquareRatio float64, valueCount int) bool {
	const minFraction = 0.8
	return maxSquareRatio*float64(computeMaxOutlierCount(valueCount)) >= minFraction*float64(valueCount)
}

// estimateMedian returns the median of evenly spaced values that are not NaN, or NaN if there are none.
func estimateMedian(values []float64) float64 {
	const sampleSize = 1000
	var sample []float64
	stride := len(values)/sampleSize | 1
	for i := 0; i < len(values); i += stride {
		for i < len(values)-1 && math.IsNaN(values[i]) {
			i++
		}
		if !math.IsNaN(values[i]) {
			sample = append(sample, values[i])
		}
	}
	if sample == nil {
		return math.NaN()
	}
	slices.Sort(sample)
	return sample[len(sample)/2]
}

// FindFences returns the fences of values, or nil if none is an outlier. It ignores NaN.
func FindFences(values []float64) *Fences { return findFencesAround(values, estimateMedian(values)) }

// findFencesAround returns the fences of values around center, or nil if no value is an outlier.
// Values equal to center are ignored, so that a column of mostly zeros is judged by its other values.
func findFencesAround(values []float64, center float64) *Fences {
	tail, count, resolution := collectTailDistances(values, center)
	tailCount := min(max(count/4, minTailCount), maxTailCount)
	for outlierCount := min(computeMaxOutlierCount(count), len(tail)-tailCount-1); outlierCount > 0; outlierCount-- {
		inliers := tail[outlierCount:]
		maxInlier := inliers[0] + resolution // a count of 5 among counts of 1 is not isolated
		if tail[outlierCount-1] <= minOutlierGap*maxInlier {
			continue
		}
		radius := computeOutlierGap(inliers[:tailCount+1]) * maxInlier
		if tail[outlierCount-1] > radius {
			return newFences(center, radius)
		}
	}
	return nil
}

// collectTailDistances returns the largest distances of values from center in descending order, and the number and the
// minimum of the non-zero distances. The tail is nil if a histogram of the binary exponents shows no gap that could isolate any.
func collectTailDistances(values []float64, center float64) (tail []float64, count int, minDistance float64) {
	getExponent := func(distance float64) int { return int(math.Float64bits(distance) >> 52 & 0x7ff) }
	var histogram [0x800]int32
	var maxExponent int
	minDistance = math.Inf(1)
	for _, value := range values {
		if distance := math.Abs(value - center); distance > 0 {
			histogram[getExponent(distance)]++
			maxExponent = max(maxExponent, getExponent(distance))
			count++
			if distance < minDistance {
				minDistance = distance
			}
		}
	}
	maxOutlierCount := computeMaxOutlierCount(count)
	hasGap := false
	minExponent := maxExponent + 1
	for collected := 0; collected < min(maxOutlierCount+maxTailCount+1, count); collected += int(histogram[minExponent]) {
		minExponent--
		hasGap = hasGap || histogram[minExponent] == 0 && collected <= maxOutlierCount
	}
	if !hasGap {
		return nil, count, minDistance
	}
	for _, value := range values {
		if distance := math.Abs(value - center); distance > 0 && getExponent(distance) >= minExponent {
			tail = append(tail, distance)
		}
	}
	slices.Sort(tail)
	slices.Reverse(tail)
	return tail, count, minDistance
}

// computeOutlierGap returns the ratio by which a larger value would exceed tail[0] with a probability of at most 1%.
// It fits a Pareto distribution to tail, which is descending, by the Hill estimator, and allows for that estimate's error.
func computeOutlierGap(tail []float64) float64 {
	const falsePositiveRate = 0.01
	excessCount := len(tail) - 1
	var logExcessSum float64
	for _, distance := range tail[:excessCount] {
		logExcessSum += math.Log(distance / tail[excessCount])
	}
	gap := math.Exp(logExcessSum * (math.Pow(falsePositiveRate, -1/float64(excessCount)) - 1))
	return min(max(gap, minOutlierGap), maxOutlierGap)
}

// reportOutliers reports count outliers of a column, of which value at row is the first. treatment is a past participle.
func reportOutliers(input learnInput, count int, value string, row int32, treatment string) {
	subject := "an outlier, which is " + treatment + ":"
	if count > 1 {
		subject = fmt.Sprintf("%d outliers, which are %s, such as", count, treatment)
	}
	input.config.Report(diagnostic.Warningf(InputOutliers, "column %q has %s %s at %s",
		input.column.Name, subject, value, input.table.Where(int(row))))
}
