package dataset

import (
	"fmt"

	"github.com/percept/percept/internal/simd"
)

// A CategoryColumn holds one level for each row. A missing or unknown value needs a level of its own.
type CategoryColumn struct {
	LevelCount int
	Levels     []int32 // each in [0, LevelCount)
}

// indexedParts are the category and sparse parts of mixed rows.
type indexedParts struct {
	layout          Layout  // without NumericCount, which depends on the scaling
	categoryIndices []int32 // [Rows, CategoryCount], as in Batch
	sparse          Inputs  // the zero value if there is no sparse part
}

// NewMixedInputs returns rows that consist of the inputs of numeric, then a one-hot vector for each
// category column, then the inputs of sparse. A part whose Cols is 0 is absent. It panics if the
// parts do not each have rowCount rows, if numeric or sparse is not stored as named, or if a level is out of range.
func NewMixedInputs(rowCount int, numeric Inputs, categories []CategoryColumn, sparse Inputs) Inputs {
	if numeric.Cols > 0 && (numeric.Rows != rowCount || numeric.Layout().HasIndices()) {
		panic(fmt.Sprintf("dataset: numeric must have %d dense rows, got %d of %+v", rowCount, numeric.Rows, numeric.Layout()))
	}
	if sparse.Cols > 0 && (sparse.Rows != rowCount || !sparse.IsSparse()) {
		panic(fmt.Sprintf("dataset: sparse must have %d sparse rows, got %d of %+v", rowCount, sparse.Rows, sparse.Layout()))
	}
	parts := &indexedParts{
		layout:          Layout{CategoryCount: len(categories), SparseCount: sparse.Cols},
		categoryIndices: make([]int32, rowCount*len(categories)),
		sparse:          sparse,
	}
	for col, column := range categories {
		if len(column.Levels) != rowCount {
			panic(fmt.Sprintf("dataset: category column %d must have %d rows, got %d", col, rowCount, len(column.Levels)))
		}
		for row, level := range column.Levels {
			if level < 0 || int(level) >= column.LevelCount {
				panic(fmt.Sprintf("dataset: levels of category column %d must be in [0, %d), got %d",
					col, column.LevelCount, level))
			}
			parts.categoryIndices[row*len(categories)+col] = int32(parts.layout.LevelCount) + level
		}
		parts.layout.LevelCount += column.LevelCount
	}
	mixed := numeric
	mixed.Rows = rowCount
	mixed.Cols += parts.layout.LevelCount + parts.layout.SparseCount
	mixed.mixed = parts
	return mixed
}

// getCategoryIndices returns a row's category indices, which must not be modified.
func (in *Inputs) getCategoryIndices(row int32) []int32 {
	if in.mixed == nil {
		return nil
	}
	count := in.mixed.layout.CategoryCount
	return in.mixed.categoryIndices[int(row)*count:][:count]
}

// getSparseTerms returns the sparse part of a row, which must not be modified.
func (in *Inputs) getSparseTerms(row int32) simd.Row {
	switch {
	case in.sparse != nil:
		return in.SparseRow(row)
	case in.mixed != nil && in.mixed.sparse.IsSparse():
		return in.mixed.sparse.SparseRow(row)
	}
	return simd.Row{}
}

// gatherExpanded is Gather for rows that have category indices or sparse terms.
func (in *Inputs) gatherExpanded(dst *simd.Matrix, queue []int32) {
	layout := in.Layout()
	dst.Clear()
	if layout.NumericCount > 0 {
		numeric := dst.View(0, 0, dst.Rows, layout.NumericCount)
		in.gatherNumeric(&numeric, queue)
	}
	for i, row := range queue[:dst.Rows] {
		for _, index := range in.getCategoryIndices(row) {
			*dst.At(i, layout.CategoryOffset()+int(index)) = 1
		}
		terms := in.getSparseTerms(row)
		for k, index := range terms.Index {
			*dst.At(i, layout.SparseOffset()+int(index)) = terms.Values[k]
		}
	}
}
