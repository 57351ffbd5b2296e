package preprocess

import (
	"fmt"
	"slices"
	"testing"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/diagnostic"
)

func TestRareSpellingsAreMergedAndFrequentOnesKept(t *testing.T) {
	counts := map[string]int{"New York": 40, "new  york": 2, "Caf\u00e9": 30, "Cafe\u0301": 1, "Aa": 20, "aa": 15, "": 1}
	encoder, codes := learnEncoder(t, LearnConfig{}, data.Categories("c", repeatCells(counts)))
	assertEqual(t, encoder.InputNames(), []string{"c=Aa", "c=Caf\u00e9", "c=New York", "c=aa", "c is missing"})
	assertEqual(t, codes, []diagnostic.Code{LevelVariantsMerged, LevelVariantsKept})
	rows := encodeAndScale(t, encoder, data.Categories("c", []string{"aa", "AA", "NEW YORK", "Paris", ""}))
	assertEqual(t, rows, [][]float32{{0, 0, 0, 1, 0}, {0, 0, 0, 0, 0}, {0, 0, 1, 0, 0}, {0, 0, 0, 0, 0}, {0, 0, 0, 0, 1}})
}

func TestRareLevelsShareAnInput(t *testing.T) {
	cells := slices.Repeat([]string{"common"}, 10)
	for i := range 20_000 {
		cells = append(cells, fmt.Sprint("level", i/2))
	}
	encoder, codes := learnEncoder(t, LearnConfig{}, data.Categories("c", cells))
	assertEqual(t, encoder.Width(), maxLevels+1)
	assertEqual(t, encoder.Sparse, true)
	assertEqual(t, codes, []diagnostic.Code{RareLevelsGrouped})
	rows := encodeAndScale(t, encoder, data.Categories("c", []string{"common", "level9999"}))
	assertEqual(t, slices.Index(rows[0], 1), 0)
	assertEqual(t, slices.Index(rows[1], 1), maxLevels)
}
