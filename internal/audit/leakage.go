package audit

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/parallel"
	"github.com/percept/percept/internal/split"
)

const (
	leakageSampleSize = 2000
	// maxLeakVariationRatio is the variation of a target in a column's order, relative to a random order,
	// below which the column is a leak.
	maxLeakVariationRatio = 0.12
)

// FindLeakingColumns returns the columns that alone almost determine a target. With rowIndices sorted by such a column,
// adjacent rows have much more similar targets than in a random order.
func FindLeakingColumns(columns []*data.Column, targets Targets, rowIndices []int32, threadCount int) []*data.Column {
	detector := newLeakDetector(targets, rowIndices)
	isLeak := make([]bool, len(columns))
	parallel.ForEach(len(columns), threadCount, func(i int) {
		isLeak[i] = columns[i].Type != data.Vector && detector.isLeak(columns[i])
	})
	var leaks []*data.Column
	for i, column := range columns {
		if isLeak[i] {
			leaks = append(leaks, column)
		}
	}
	return leaks
}

// A leakDetector holds a shuffled sample of the rows, and the statistics of their targets.
type leakDetector struct {
	targets            Targets
	sampleRows         []int32
	classCount         int       // 0 for numeric targets
	baselineVariations []float64 // of each target column, in the order of sampleRows
}

func newLeakDetector(targets Targets, rowIndices []int32) *leakDetector {
	sampleRows := slices.Clone(split.Sample(rowIndices, leakageSampleSize))
	random := rand.New(rand.NewPCG(1, 1))
	random.Shuffle(len(sampleRows), func(i, j int) { sampleRows[i], sampleRows[j] = sampleRows[j], sampleRows[i] })
	classes := map[int32]bool{}
	if targets.Labels != nil {
		for _, row := range sampleRows {
			classes[targets.Labels[row]] = true
		}
	}
	detector := &leakDetector{targets: targets, sampleRows: sampleRows, classCount: len(classes)}
	for targetIndex := range targets.ColumnCount {
		detector.baselineVariations = append(detector.baselineVariations, targets.computeVariation(sampleRows, targetIndex))
	}
	return detector
}

func (d *leakDetector) isLeak(column *data.Column) bool {
	const minRowsPerDiscreteValue = 20
	sortedRows, distinctCount := d.sortRows(column)
	// Even in a copy of the target, adjacent rows differ at each boundary between classes or between frequent values.
	boundaryCount := float64(max(d.classCount-1, 0))
	if d.targets.Labels != nil && minRowsPerDiscreteValue*distinctCount <= len(sortedRows) {
		boundaryCount = max(boundaryCount, float64(distinctCount-1))
	}
	for targetIndex, baseline := range d.baselineVariations {
		if baseline <= 4*boundaryCount {
			continue // too little variation to distinguish a leak from the boundaries
		}
		if d.targets.computeVariation(sortedRows, targetIndex)-boundaryCount < maxLeakVariationRatio*baseline {
			return true
		}
	}
	return false
}

// sortRows returns sampleRows stably sorted by column, and the number of distinct values among them.
func (d *leakDetector) sortRows(column *data.Column) (sortedRows []int32, distinctCount int) {
	keys := make([]float64, len(d.sampleRows))
	for i, row := range d.sampleRows {
		keys[i] = computeSortKey(column, int(row))
	}
	permutation := dataset.MakeIndices(len(keys))
	slices.SortFunc(permutation, func(a, b int32) int {
		switch {
		case keys[a] < keys[b]:
			return -1
		case keys[a] > keys[b]:
			return 1
		}
		return int(a - b)
	})
	sortedRows = make([]int32, len(permutation))
	for i, index := range permutation {
		sortedRows[i] = d.sampleRows[index]
		if i == 0 || keys[index] != keys[permutation[i-1]] {
			distinctCount++
		}
	}
	return sortedRows, distinctCount
}

func computeSortKey(column *data.Column, row int) float64 {
	if column.Levels() != nil {
		// Level codes may follow the row order of the file, so they are hashed.
		const knuthMultiplier = 2654435761
		return float64(uint32(column.Code(row)) * knuthMultiplier)
	}
	if value := column.Number(row); !math.IsNaN(value) {
		return value
	}
	return math.Inf(-1)
}

// computeVariation returns the total variation of one target along rowIndices:
// the sum of the absolute differences between adjacent rows, or the number of label changes.
// It skips the rows that lack the target.
func (t Targets) computeVariation(rowIndices []int32, targetIndex int) (variation float64) {
	if t.Labels != nil {
		for i, row := range rowIndices[1:] {
			if t.Labels[rowIndices[i]] != t.Labels[row] {
				variation++
			}
		}
		return variation
	}
	values := t.listValues(rowIndices, targetIndex)
	for i := 1; i < len(values); i++ {
		variation += math.Abs(values[i] - values[i-1])
	}
	return variation
}
