package audit

import (
	"math"
	"slices"
)

const (
	minValuesForOutliers = 20
	// minSurprise is -log of the probability under which a gap in a tail is not chance.
	minSurprise = 9.2
)

// An Interval is the closed range from Low to High.
type Interval struct{ Low, High float64 }

// Excludes reports whether value is outside the interval. NaN is not.
func (i Interval) Excludes(value float64) bool { return value < i.Low || value > i.High }

// A tail is the values on one side of a sample's median.
type tail struct {
	median    float64
	direction float64   // 1 above the median, and -1 below
	values    []float64 // the farthest from the median first
	// bulkDistance is a distance from the median that most values of both tails are within.
	bulkDistance float64
	// maxOutlierCount limits the outliers: more are a subpopulation. Up to fewCount need a smaller gap.
	maxOutlierCount, fewCount int
}

// splitTails returns the lower and the upper tail of values, which it sorts.
func splitTails(values []float64) (lower, upper tail) {
	const valuesPerOutlier, valuesPerRareOutlier, bulkQuantile = 20, 200, 0.85
	slices.Sort(values)
	median := values[len(values)/2]
	start, _ := slices.BinarySearch(values, median)
	end := start
	for end < len(values) && values[end] == median {
		end++
	}
	lower = tail{median: median, direction: -1, values: values[:start]}
	upper = tail{median: median, direction: 1, values: slices.Clone(values[end:])}
	slices.Reverse(upper.values)

	// Values that equal the median, such as the zeros of a table of claims, say nothing about the tails.
	count := len(lower.values) + len(upper.values)
	lower.maxOutlierCount = min(len(values)/valuesPerOutlier, count/8)
	lower.fewCount = max(len(values)/valuesPerRareOutlier, 3)
	lower.bulkDistance = findPooledDistance(lower, upper, int((1-bulkQuantile)*float64(count)))
	upper.maxOutlierCount = lower.maxOutlierCount
	upper.fewCount = lower.fewCount
	upper.bulkDistance = lower.bulkDistance
	return lower, upper
}

// findPooledDistance returns the distance from the median that rank values of both tails exceed.
func findPooledDistance(lower, upper tail, rank int) float64 {
	lowerIndex, upperIndex := 0, 0
	for range rank {
		if lower.getDistance(lowerIndex) > upper.getDistance(upperIndex) {
			lowerIndex++
		} else {
			upperIndex++
		}
	}
	return max(lower.getDistance(lowerIndex), upper.getDistance(upperIndex))
}

// getValue returns the value at index, or the median past the end of the tail.
func (t tail) getValue(index int) float64 {
	if index >= len(t.values) {
		return t.median
	}
	return t.values[index]
}

func (t tail) getDistance(index int) float64 { return math.Abs(t.getValue(index) - t.median) }

// countIsolated returns the largest number of extreme values that a gap separates from the rest, or 0.
func (t tail) countIsolated() int {
	for count := min(t.maxOutlierCount, len(t.values)); count > 0; count-- {
		if t.hasGapAfter(count) || t.hasSentinels(count) {
			return count
		}
	}
	return 0
}

// hasGapAfter reports whether the count most extreme values are too far from the others to belong to their distribution.
// In a Pareto tail of index γ, count·log(gap ratio)/γ is exponentially distributed. In a lighter tail, it is smaller.
func (t tail) hasGapAfter(count int) bool {
	distance := t.getDistance(count - 1)
	minRatio := t.chooseMinGapRatio(count)
	if distance < minRatio*t.getDistance(count) {
		return false
	}
	ratio := distance / t.findEdge(count)
	return ratio >= minRatio && float64(count)*math.Log(ratio) > t.computeCriticalLogGap(count)
}

// chooseMinGapRatio returns the ratio of distances from the median under which no gap makes count values outliers.
func (t tail) chooseMinGapRatio(count int) float64 {
	nearest := t.values[count-1]
	switch {
	case nearest < 0 && t.getValue(count) >= 0: // they are the only negative values
		return 1.25
	case count <= t.fewCount:
		return 2
	case nearest == 0: // zeros that are not rare are a point mass
		return math.Inf(1)
	}
	return 10
}

// findEdge returns the distance that the tail reaches without its count most extreme values.
// If the last value repeats, the values are discrete, and the tail reaches one step further.
func (t tail) findEdge(count int) float64 {
	edge := t.getDistance(count)
	next := count
	for next < len(t.values) && t.values[next] == t.values[count] {
		next++
	}
	if next > count+1 {
		edge += edge - t.getDistance(next)
	}
	return max(edge, t.bulkDistance)
}

// computeCriticalLogGap returns the value that count·log(gap ratio) exceeds with a probability of exp(-minSurprise).
// It estimates the tail index from the next values, with a trimmed Hill estimator.
func (t tail) computeCriticalLogGap(count int) float64 {
	const minSpacings, maxSpacings, minTailIndex, defaultTailIndex = 10, 50, 0.1, 0.5
	spacingCount := min((len(t.values)-count)/2, maxSpacings)
	if spacingCount < minSpacings {
		return minSurprise * defaultTailIndex
	}
	var tailIndex float64
	for i := count; i < count+spacingCount; i++ {
		tailIndex += float64(i+1) * math.Log(t.getDistance(i)/t.getDistance(i+1)) / float64(spacingCount)
	}
	// The error of the estimate turns the exponential distribution into an F distribution.
	return max(tailIndex, minTailIndex) * float64(spacingCount) * math.Expm1(minSurprise/float64(spacingCount))
}

// hasSentinels reports whether the count most extreme values are the only negative ones, and are all -99, or -999 and so on.
func (t tail) hasSentinels(count int) bool {
	value := t.values[0]
	if value > -99 || t.values[count-1] != value || t.getValue(count) < 0 {
		return false
	}
	return 1-value == math.Pow10(int(math.Round(math.Log10(1-value))))
}

// findFence returns the value beyond which a larger sample's values are outliers, given that outlierCount of the tail's are.
// growth is the ratio of the samples' sizes.
func (t tail) findFence(outlierCount int, growth float64) float64 {
	const minRatio = 2
	logRatio := t.computeCriticalLogGap(outlierCount) * (1 + math.Log(growth)/minSurprise)
	distance := t.findEdge(outlierCount) * max(math.Exp(logRatio), minRatio)
	if outlierCount > 0 {
		distance = min(distance, (t.getDistance(outlierCount-1)+t.getDistance(outlierCount))/2)
	}
	if distance == 0 { // a constant sample gives no scale
		distance = math.Inf(1)
	}
	return t.median + t.direction*distance
}
