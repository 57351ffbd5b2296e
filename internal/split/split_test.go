package split

import (
	"fmt"
	"slices"
	"testing"

	"github.com/percept/percept/internal/dataset"
)

const rowCount = 101

var (
	labels = slices.Concat(slices.Repeat([]int32{0}, 80), slices.Repeat([]int32{1}, 20), []int32{2})
	rows   = dataset.MakeIndices(rowCount)
	keys   = NewKeys(rows, getKey)
)

// getKey gives about four consecutive rows the same key, in descending order.
func getKey(row int) int { return -row / 4 }

func countClasses(rows []int32) (counts [3]int) {
	for _, row := range rows {
		counts[labels[row]]++
	}
	return counts
}

func getKeys(rows []int32) (keys []int) {
	for _, row := range rows {
		keys = append(keys, getKey(int(row)))
	}
	return keys
}

// listFolds returns a holdout and four folds of a subset of the rows, as an inner split would ask for.
func listFolds(splitter Splitter) []Fold {
	return slices.AppendSeq([]Fold{splitter.Holdout(rows[10:], 0.25)}, splitter.Folds(rows[10:], 4))
}

func TestEverySplitterReturnsDisjointAscendingSubsets(t *testing.T) {
	for _, splitter := range []Splitter{Shuffled{}, Shuffled{Labels: labels}, Grouped{Keys: keys}, TimeOrdered{Times: keys}} {
		folds := listFolds(splitter)
		if size := len(folds[0].Test); len(folds) != 5 || size < 21 || size > 26 {
			t.Errorf("%T: got %d folds and a holdout of %d rows", splitter, len(folds), size)
		}
		for _, fold := range folds {
			merged := mergeRows(fold.Train, fold.Test)
			isDisjoint := len(merged) == len(fold.Train)+len(fold.Test)
			if !isDisjoint || merged[0] < 10 || !slices.IsSorted(fold.Train) || !slices.IsSorted(fold.Test) {
				t.Errorf("%T: got the fold %v", splitter, fold)
			}
		}
	}
}

func TestStratifiedHoldoutTestsItsFractionOfEachClass(t *testing.T) {
	for seed := range uint64(20) {
		fold := Shuffled{Labels: labels, Seed: seed}.Holdout(rows, 0.25)
		if countClasses(fold.Test) != [3]int{20, 5, 0} || !slices.Equal(mergeRows(fold.Train, fold.Test), rows) {
			t.Fatalf("seed %d tests %v", seed, fold.Test)
		}
	}
}

func TestStratifiedFoldsTestEachRowOnce(t *testing.T) {
	var tested []int32
	for fold := range (Shuffled{Labels: labels, Seed: 1}).Folds(rows, 4) {
		counts := countClasses(fold.Test)
		if counts[0] != 20 || counts[1] != 5 || !slices.Equal(mergeRows(fold.Train, fold.Test), rows) {
			t.Errorf("a fold tests %v rows of each class", counts)
		}
		tested = append(tested, fold.Test...)
	}
	slices.Sort(tested)
	if !slices.Equal(tested, rows) {
		t.Errorf("tested %v", tested)
	}
}

func TestGroupedNeverDividesAGroup(t *testing.T) {
	for _, fold := range listFolds(Grouped{Keys: keys, Seed: 3}) {
		for _, key := range getKeys(fold.Test) {
			if slices.Contains(getKeys(fold.Train), key) {
				t.Fatalf("group %d is on both sides of %v", key, fold)
			}
		}
	}
}

func TestTimeOrderedTestsOnlyLaterRows(t *testing.T) {
	for _, fold := range listFolds(TimeOrdered{Times: keys}) {
		if slices.Max(getKeys(fold.Train)) >= slices.Min(getKeys(fold.Test)) {
			t.Errorf("a training row is not earlier than every test row in %v", fold)
		}
	}
}

func TestUnevenGroupsGiveBalancedFolds(t *testing.T) {
	uneven := NewKeys(rows[:8], func(row int) byte { return "abbbbccd"[row] })
	grouped := fmt.Sprint(slices.Collect(Grouped{Keys: uneven, Seed: 1}.Folds(rows[:8], 2)))
	if grouped != "[{[0 5 6 7] [1 2 3 4]} {[1 2 3 4] [0 5 6 7]}]" {
		t.Error(grouped)
	}
	ordered := fmt.Sprint(slices.Collect(TimeOrdered{Times: uneven}.Folds(rows[:8], 3)))
	if ordered != "[{[0] [1 2 3 4]} {[0 1 2 3 4] [5 6]} {[0 1 2 3 4 5 6] [7]}]" {
		t.Error(ordered)
	}
}
