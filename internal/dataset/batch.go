package dataset

import (
	"slices"

	"github.com/percept/percept/internal/simd"
)

// A Layout divides a row's inputs into three consecutive parts: numbers, one-hot categories and sparse terms.
type Layout struct {
	NumericCount  int
	CategoryCount int // category columns
	LevelCount    int // one-hot inputs of all category columns together
	SparseCount   int
}

// CategoryOffset returns the index of the first one-hot input.
func (l Layout) CategoryOffset() int { return l.NumericCount }

// SparseOffset returns the index of the first sparse input.
func (l Layout) SparseOffset() int { return l.NumericCount + l.LevelCount }

// HasIndices reports whether rows have category indices or sparse terms.
func (l Layout) HasIndices() bool { return l.LevelCount > 0 || l.SparseCount > 0 }

// A Batch holds some rows as a network layer reads them. A part that Layout omits is empty.
// Threads may load disjoint ranges of its rows at the same time.
type Batch struct {
	Layout
	Numeric         simd.Matrix // [rows, NumericCount], scaled
	CategoryIndices [][]int32   // [rows][CategoryCount] index of each column's level, counted from CategoryOffset
	Sparse          []simd.Row  // [rows] non-zero terms, with indices counted from SparseOffset

	ones []float32 // [CategoryCount]
}

// NewBatch returns a batch of rowCount rows. To load inputs, layout must be their Layout, or
// Layout{NumericCount: Cols}, which expands their categories and sparse terms into Numeric.
func NewBatch(layout Layout, rowCount int) Batch {
	b := Batch{Layout: layout, Numeric: simd.Blocked(rowCount, layout.NumericCount).New()}
	if layout.CategoryCount > 0 {
		b.CategoryIndices = make([][]int32, rowCount)
		b.ones = slices.Repeat([]float32{1}, layout.CategoryCount)
	}
	if layout.SparseCount > 0 {
		b.Sparse = make([]simd.Row, rowCount)
	}
	return b
}

// Load fills rows [from, to) of the batch with the first rows of queue. Unless in has a partial scaling,
// only numbers are copied, and the other parts alias in. A batch must load only one of those two kinds.
func (b *Batch) Load(in *Inputs, queue []int32, from, to int) {
	if !b.HasIndices() {
		numeric := b.Numeric.RowRange(from, to)
		in.Gather(&numeric, queue)
		return
	}
	if in.partial != nil {
		numeric := b.Numeric.RowRange(from, to)
		in.gatherPartial(&numeric, b.Sparse[from:to], queue, 0)
		return
	}
	if b.NumericCount > 0 {
		numeric := b.Numeric.RowRange(from, to)
		in.gatherNumeric(&numeric, queue)
	}
	for i, row := range queue[:to-from] {
		if b.CategoryCount > 0 {
			b.CategoryIndices[from+i] = in.getCategoryIndices(row)
		}
		if b.SparseCount > 0 {
			b.Sparse[from+i] = in.getSparseTerms(row)
		}
	}
}

// CategoryTerms returns the one-hot inputs of a row as sparse terms, with indices counted from CategoryOffset.
func (b *Batch) CategoryTerms(row int) simd.Row {
	return simd.Row{Values: b.ones, Index: b.CategoryIndices[row]}
}

// PrefetchSparse starts loading the sparse terms that a loop over rows [row, end) will soon read.
func (b *Batch) PrefetchSparse(row, end int) {
	if ahead := row + prefetchDistance; ahead < end {
		simd.Prefetch(b.Sparse[ahead].Values)
		simd.Prefetch(b.Sparse[ahead].Index)
	}
}
