package split

import (
	"iter"
	"math"
	"slices"
)

// TimeOrdered is a Splitter whose test rows are all later than its training rows.
type TimeOrdered struct{ Times Keys }

// Holdout tests the latest rows. Those of the earliest time always train.
func (t TimeOrdered) Holdout(rows []int32, fraction float64) Fold {
	groups := t.Times.groupRows(rows)
	cut, testCount := len(groups), 0
	for cut > 1 && float64(testCount) < fraction*float64(len(rows)) {
		cut--
		testCount += len(groups[cut])
	}
	return Fold{Train: mergeRows(groups[:cut]...), Test: mergeRows(groups[cut:]...)}
}

// Folds cuts rows into foldCount+1 time spans of about equal size. Each fold tests one span
// and trains on all earlier ones. If rows have too few distinct times, it yields fewer folds.
func (t TimeOrdered) Folds(rows []int32, foldCount int) iter.Seq[Fold] {
	groups := t.Times.groupRows(rows)
	foldCount = min(foldCount, len(groups)-1)
	ordered := slices.Concat(groups...)
	ends := findSpanEnds(groups, len(rows), foldCount+1)
	return func(yield func(Fold) bool) {
		for i := range foldCount {
			if !yield(Fold{Train: mergeRows(ordered[:ends[i]]), Test: mergeRows(ordered[ends[i]:ends[i+1]])}) {
				return
			}
		}
	}
}

// Blocks yields the rows of each time, earliest first.
func (t TimeOrdered) Blocks(rows []int32, _ uint64) iter.Seq[[]int32] {
	return slices.Values(t.Times.groupRows(rows))
}

// findSpanEnds returns the cumulative row count at the end of each span.
// A span takes at least one group, and leaves one for each later span.
func findSpanEnds(groups [][]int32, rowCount, spanCount int) (ends []int) {
	end := 0
	for span := 1; span <= spanCount; span++ {
		idealEnd := int(math.Round(float64(span*rowCount) / float64(spanCount)))
		for {
			end += len(groups[0])
			groups = groups[1:]
			if end >= idealEnd || len(groups) <= spanCount-span {
				break
			}
		}
		ends = append(ends, end)
	}
	return ends
}
