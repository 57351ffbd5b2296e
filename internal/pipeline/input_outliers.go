package pipeline

import (
	"math"
	"slices"
)

// hasExtremeTargets reports whether most of rows have a regression target far outside the range of the problem's other rows,
// or one class against the odds.
// An extreme input that such a target confirms is no entry error. rows must be ascending.
func (p problem) hasExtremeTargets(rows []int32) bool {
	if p.targets.Values == nil {
		return p.hasImprobableClass(rows)
	}
	targetCount := len(p.target.Columns)
	for column := range targetCount {
		getTarget := func(row int32) float64 { return p.targets.Values[int(row)*targetCount+column] }
		low, high := math.Inf(1), math.Inf(-1)
		for _, row := range p.rows {
			if value := getTarget(row); value < low || value > high {
				if _, isCandidate := slices.BinarySearch(rows, row); !isCandidate {
					low, high = min(low, value), max(high, value)
				}
			}
		}
		margin := (high - low) / 2
		extremeCount := 0
		for _, row := range rows {
			if value := getTarget(row); value < low-margin || value > high+margin {
				extremeCount++
			}
		}
		if 2*extremeCount > len(rows) {
			return true
		}
	}
	return false
}

// hasImprobableClass reports whether most of rows have one class, with a probability under 1e-4 for random rows.
func (p problem) hasImprobableClass(rows []int32) bool {
	const minRowCount, maxProbability = 3, 1e-4
	labels := make([]int32, len(rows))
	for i, row := range rows {
		labels[i] = p.targets.Labels[row]
	}
	slices.Sort(labels)
	class := labels[len(labels)/2] // the majority class, if there is one
	count := p.countClassRows(rows, class)
	otherCount := float64(len(rows)) - count
	if count < minRowCount || count <= otherCount {
		return false
	}
	expectedCount := p.countClassRows(p.rows, class) / float64(len(p.rows)) * float64(len(rows))
	if expectedCount == 0 || count <= expectedCount {
		return false
	}
	logBound := count * math.Log(expectedCount/count) // the Chernoff bound of the binomial tail
	if otherCount > 0 {
		logBound += otherCount * math.Log((float64(len(rows))-expectedCount)/otherCount)
	}
	return logBound < math.Log(maxProbability)
}

func (p problem) countClassRows(rows []int32, class int32) (count float64) {
	for _, row := range rows {
		if p.targets.Labels[row] == class {
			count++
		}
	}
	return count
}
