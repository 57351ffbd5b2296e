package preprocess

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/split"
)

// learnTestStatistics returns the encoder of 40 levels of 10 rows, and one of 2 rows, with their targets.
func learnTestStatistics(t *testing.T) (bound *BoundEncoder, values []float64) {
	random := rand.New(rand.NewPCG(1, 1))
	var levels []string
	for row := range 402 {
		levels = append(levels, fmt.Sprint("level ", row/10))
		values = append(values, float64(row/10%3)+random.NormFloat64()/4)
	}
	table := &data.Table{Columns: []*data.Column{data.Categories("store", levels)}}
	rows := dataset.MakeIndices(len(levels))
	config := LearnConfig{Targets: NewTargets(nil, values, 1, rows), UsesBins: true, Report: func(diagnostic.Diagnostic) {}}
	encoder, err := LearnEncoder(t.Context(), table, table.Columns, rows, config)
	if err == nil {
		bound, err = encoder.Bind(table)
	}
	if err != nil {
		t.Fatal(err)
	}
	return bound, values
}

func TestStatisticsLeaveOutAtLeastFiveRowsOrNone(t *testing.T) {
	bound, _ := learnTestStatistics(t)
	if levels := bound.Features[0].Statistics.Levels; len(levels) != 39 || slices.Contains(levels, "level 40") {
		t.Errorf("got the levels %q, expected 39 of those with 10 rows", levels)
	}
}

func TestTrainingInputsDoNotDependOnTheirOwnOrHeldOutTargets(t *testing.T) {
	bound, values := learnTestStatistics(t)
	rows := dataset.MakeIndices(len(values))
	const trainCount, groupSize = 300, 2
	splitter := split.Grouped{Keys: split.NewKeys(rows, func(row int) int { return row / groupSize })}
	encodeRow := func(values []float64, row int) []float32 {
		fold := TrainingFold{Rows: rows[:trainCount], Targets: NewTargets(nil, values, 1, rows), Splitter: splitter}
		return bound.ForTraining(fold).AppendRow(nil, row)
	}
	for row := range values {
		changed := slices.Clone(values)
		changed[row] += 5
		changed[row^1] += 5 // the other row of its group
		for heldOutRow := trainCount; heldOutRow < len(values); heldOutRow++ {
			changed[heldOutRow] += 5
		}
		if actual, expected := encodeRow(changed, row), encodeRow(values, row); !slices.Equal(actual, expected) {
			t.Fatalf("row %d: got %v, expected %v", row, actual, expected)
		}
	}
}
