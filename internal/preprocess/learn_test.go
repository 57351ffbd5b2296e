package preprocess

import (
	"context"
	"errors"
	"testing"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/diagnostic"
)

func TestIDAndConstantColumnsAreDropped(t *testing.T) {
	ids := data.Numbers("id", []float64{1, 2})
	ids.Type = data.ID
	columns := []*data.Column{ids, data.Categories("constant", []string{"a", "a"}), data.Numbers("x", []float64{3, 5})}
	encoder, codes := learnEncoder(t, LearnConfig{}, columns...)
	assertEqual(t, encoder.InputNames(), []string{"x"})
	assertEqual(t, codes, []diagnostic.Code{IDColumnDropped, UninformativeColumnsDropped})
	encoder, codes = learnEncoder(t, LearnConfig{KeepAllColumns: true}, columns...)
	assertEqual(t, encoder.InputNames(), []string{"id", "constant=a", "x"})
	assertEqual(t, codes, nil)
}

func TestLearningAndEncodingStopOnCancellation(t *testing.T) {
	column := data.Texts("note", []string{"north road", "high road"})
	table := newTable(column)
	rows := dataset.MakeIndices(2)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := LearnEncoder(ctx, table, table.Columns, rows, LearnConfig{Threads: 1}); !errors.Is(err, context.Canceled) {
		t.Errorf("LearnEncoder returned %v, expected context.Canceled", err)
	}
	assertEqual(t, countDocumentFrequencies(ctx, column, rows, 1).usedCount, 0)
	encoder := learnDefaultEncoder(t, column)
	for _, isSparse := range []bool{false, true} {
		encoder.Sparse = isSparse
		bound, err := encoder.Bind(table)
		requireNoError(t, err)
		if _, err := bound.Encode(ctx, 1); !errors.Is(err, context.Canceled) {
			t.Errorf("Encode with Sparse=%t returned %v, expected context.Canceled", isSparse, err)
		}
	}
}
