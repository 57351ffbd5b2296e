package preprocess

import (
	"slices"

	"github.com/percept/percept/data"
)

// A LevelEncoding is what a feature that has a Category does with one cell.
type LevelEncoding struct {
	Input      int // the index of the category's input that is 1, or -1
	Statistics int // the index in the levels of the feature's Statistics, or -1
}

// ListLevels returns the levels that have an input or statistics. Some may occur twice.
func (f *Feature) ListLevels() []string {
	if f.Statistics == nil {
		return f.Category.Levels
	}
	return slices.Concat(f.Category.Levels, f.Statistics.Levels)
}

// EncodeLevels returns the encoding of each cell of a scalar column, for a runtime that can only look cells up.
func (f *Feature) EncodeLevels(column *data.Column) []LevelEncoding {
	column = AsLevels(column)
	findInput := f.Category.newInputFinder(column)
	findLevel := func(int) int { return UnknownLevel }
	if f.Statistics != nil {
		findLevel = f.Statistics.newLevelFinder(column)
	}
	encodings := make([]LevelEncoding, column.Len())
	for row := range encodings {
		encodings[row] = LevelEncoding{Input: f.Category.resolveInput(findInput(row)), Statistics: findLevel(row)}
	}
	return encodings
}
