package preprocess

import "github.com/percept/percept/data"

// A LevelIndex maps a name to its index among known levels.
// Without an exact match, it ignores letter case, spacing and Unicode form.
type LevelIndex struct {
	exact  map[string]int
	folded map[string]int // keyed by data.Fold; UnknownLevel if several levels have the key
}

// UnknownLevel is the index of a name that matches no level, or several.
const UnknownLevel = -1

// NewLevelIndex returns the index of levels.
func NewLevelIndex(levels []string) LevelIndex {
	index := LevelIndex{exact: make(map[string]int, len(levels)), folded: make(map[string]int, len(levels))}
	for i, level := range levels {
		index.exact[level] = i
		key := data.Fold(level)
		if _, isDuplicate := index.folded[key]; isDuplicate {
			index.folded[key] = UnknownLevel
		} else {
			index.folded[key] = i
		}
	}
	return index
}

// MapLevels returns, for each of column.Levels, its index among the known levels or UnknownLevel.
func (x LevelIndex) MapLevels(column *data.Column) []int {
	indices := make([]int, len(column.Levels()))
	for code, level := range column.Levels() {
		indices[code] = x.findLevel(level)
	}
	return indices
}

func (x LevelIndex) findLevel(name string) int {
	if index, found := x.exact[name]; found {
		return index
	}
	if index, found := x.folded[data.Fold(name)]; found {
		return index
	}
	return UnknownLevel
}
