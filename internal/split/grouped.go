package split

import (
	"cmp"
	"iter"
	"slices"
)

// Grouped is a Splitter that keeps all rows with the same key on one side. With Labels it is stratified.
type Grouped struct {
	Keys   Keys
	Labels []int32 // as for Shuffled
	Seed   uint64
}

// Holdout tests random groups, with about fraction of each stratum's rows. Every stratum keeps a training group.
// Test is empty only if rows have a single group.
func (g Grouped) Holdout(rows []int32, fraction float64) Fold {
	var train, test [][]int32
	quota := 0.0 // the test rows that are due
	for _, stratum := range g.stratify(rows) {
		for i, group := range stratum {
			size := float64(len(group))
			quota += fraction * size
			if i > 0 && quota >= size/2 {
				test = append(test, group)
				quota -= size
			} else {
				train = append(train, group)
			}
		}
	}
	if test == nil && len(train) > 1 {
		test = train[len(train)-1:]
		train = train[:len(train)-1]
	}
	return Fold{Train: mergeRows(train...), Test: mergeRows(test...)}
}

// Folds assigns the groups of each stratum, largest first, to the test set that has the fewest rows of that stratum.
// If rows have fewer than foldCount groups, it yields a fold for each.
func (g Grouped) Folds(rows []int32, foldCount int) iter.Seq[Fold] {
	testSets := make([][]int32, foldCount)
	for _, stratum := range g.stratify(rows) {
		slices.SortStableFunc(stratum, func(a, b []int32) int { return cmp.Compare(len(b), len(a)) })
		stratumSizes := make([]int, foldCount)
		for _, group := range stratum {
			smallest := 0
			for i := range testSets {
				if cmp.Or(stratumSizes[i]-stratumSizes[smallest], len(testSets[i])-len(testSets[smallest])) < 0 {
					smallest = i
				}
			}
			testSets[smallest] = append(testSets[smallest], group...)
			stratumSizes[smallest] += len(group)
		}
	}
	return leaveOneOut(slices.DeleteFunc(testSets, func(testSet []int32) bool { return testSet == nil }))
}

// Blocks yields the groups in random order.
func (g Grouped) Blocks(rows []int32, seed uint64) iter.Seq[[]int32] {
	return slices.Values(shuffle(g.Keys.groupRows(rows), seed))
}

// stratify shuffles the groups of rows, and divides them by the rarest class that each has.
func (g Grouped) stratify(rows []int32) [][][]int32 {
	groups := shuffle(g.Keys.groupRows(rows), g.Seed)
	if g.Labels == nil {
		return [][][]int32{groups}
	}
	classSizes := make([]int, slices.Max(g.Labels)+2)
	for _, row := range rows {
		classSizes[g.Labels[row]+1]++
	}
	strata := make([][][]int32, len(classSizes))
	for _, group := range groups {
		rarest := slices.MinFunc(group, func(a, b int32) int { return classSizes[g.Labels[a]+1] - classSizes[g.Labels[b]+1] })
		class := g.Labels[rarest] + 1
		strata[class] = append(strata[class], group)
	}
	return strata
}
