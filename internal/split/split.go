// Package split partitions rows into training and test sets.
//
// One Splitter serves every partition of a fit: the holdout, the folds of an ensemble, target statistics and cross-validation.
package split

import (
	"iter"
	"math/bits"
	"math/rand/v2"
	"slices"
)

// A Fold is one partition. Both parts hold row indices in ascending order.
type Fold struct{ Train, Test []int32 }

// A Splitter partitions any subset of one table's rows. The same arguments give the same result.
type Splitter interface {
	// Holdout puts about fraction of rows in Test.
	Holdout(rows []int32, fraction float64) Fold
	// Folds yields foldCount folds with disjoint Test sets. It builds each on demand.
	Folds(rows []int32, foldCount int) iter.Seq[Fold]
	// Blocks yields rows in an order in which each block is a valid test set for all the blocks before it.
	Blocks(rows []int32, seed uint64) iter.Seq[[]int32]
}

// randomStream separates these random numbers from those of the epochs, whose streams count from 0.
const randomStream = 1 << 62

// shuffle returns a permuted copy of items.
func shuffle[T any](items []T, seed uint64) []T {
	items = slices.Clone(items)
	random := rand.New(rand.NewPCG(seed, randomStream))
	random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}

// leaveOneOut yields a fold for each test set, which trains on all the other sets.
func leaveOneOut(testSets [][]int32) iter.Seq[Fold] {
	return func(yield func(Fold) bool) {
		for i, test := range testSets {
			others := slices.Concat(testSets[:i], testSets[i+1:])
			if !yield(Fold{Train: mergeRows(others...), Test: mergeRows(test)}) {
				return
			}
		}
	}
}

// mergeRows returns the distinct rows of parts in ascending order, in linear time.
func mergeRows(parts ...[]int32) []int32 {
	var bitset []uint64
	rowCount := 0
	for _, part := range parts {
		for _, row := range part {
			for int(row/64) >= len(bitset) {
				bitset = append(bitset, 0)
			}
			bitset[row/64] |= 1 << (row % 64)
		}
		rowCount += len(part)
	}
	rows := slices.Grow([]int32(nil), rowCount)
	for i, word := range bitset {
		for ; word != 0; word &= word - 1 {
			rows = append(rows, int32(64*i+bits.TrailingZeros64(word)))
		}
	}
	return rows
}

// Predefined returns the fold that tests those of rows that are in testRows, which is ascending.
func Predefined(rows, testRows []int32) (fold Fold) {
	for _, row := range rows {
		if _, found := slices.BinarySearch(testRows, row); found {
			fold.Test = append(fold.Test, row)
		} else {
			fold.Train = append(fold.Train, row)
		}
	}
	return fold
}

// Sample returns at most maxCount of rows: a random one from each of maxCount equal intervals.
// A fixed stride could coincide with a period in the data.
func Sample(rows []int32, maxCount int) []int32 {
	if len(rows) <= maxCount {
		return rows
	}
	sample := make([]int32, maxCount)
	random := rand.New(rand.NewPCG(0, randomStream))
	for i := range sample {
		start, end := i*len(rows)/maxCount, (i+1)*len(rows)/maxCount
		sample[i] = rows[start+random.IntN(end-start)]
	}
	return sample
}

// ComputeClassRatio returns the size of the rarest class of rows over that of the most frequent, or 1 if labels is nil.
// It disregards classes that are too small to validate at any sample size.
func ComputeClassRatio(labels, rows []int32) float64 {
	const minClassSize = 10
	if labels == nil {
		return 1
	}
	classSizes := make([]int, slices.Max(labels)+2)
	for _, row := range rows {
		classSizes[labels[row]+1]++
	}
	rarestSize := len(rows)
	for _, size := range classSizes {
		if size >= minClassSize {
			rarestSize = min(rarestSize, size)
		}
	}
	return min(float64(rarestSize)/float64(slices.Max(classSizes)), 1)
}
