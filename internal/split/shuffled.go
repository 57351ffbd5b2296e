package split

import (
	"iter"
	"slices"
)

// Shuffled is a random Splitter. With Labels it is stratified.
type Shuffled struct {
	Labels []int32 // the class of each row of the table, from -1 up; nil for no stratification
	Seed   uint64
}

// Holdout tests fraction of each class. Every class keeps at least one training row.
func (s Shuffled) Holdout(rows []int32, fraction float64) Fold {
	var train, test []int32
	order := s.sortByClass(rows)
	quota := 0.5 // the fractional test rows that are due
	for i, row := range order {
		startsClass := i == 0 || s.Labels != nil && s.Labels[row] != s.Labels[order[i-1]]
		quota += fraction
		if quota >= 1 && !startsClass {
			test = append(test, row)
			quota--
		} else {
			train = append(train, row)
		}
	}
	return Fold{Train: mergeRows(train), Test: mergeRows(test)}
}

// Folds tests each row once, and spreads each class evenly.
func (s Shuffled) Folds(rows []int32, foldCount int) iter.Seq[Fold] {
	testSets := make([][]int32, foldCount)
	for i, row := range s.sortByClass(rows) {
		testSets[i%foldCount] = append(testSets[i%foldCount], row)
	}
	return leaveOneOut(testSets)
}

// Blocks yields single rows in random order.
func (Shuffled) Blocks(rows []int32, seed uint64) iter.Seq[[]int32] {
	return slices.Chunk(shuffle(rows, seed), 1)
}

// sortByClass shuffles rows, and then sorts them stably by class.
func (s Shuffled) sortByClass(rows []int32) []int32 {
	order := shuffle(rows, s.Seed)
	if s.Labels == nil {
		return order
	}
	byClass := make([][]int32, slices.Max(s.Labels)+2)
	for _, row := range order {
		class := s.Labels[row] + 1
		byClass[class] = append(byClass[class], row)
	}
	return slices.Concat(byClass...)
}
