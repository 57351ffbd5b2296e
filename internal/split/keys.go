package split

import (
	"cmp"
	"maps"
	"slices"
)

// Keys assign the rows of a table to groups or to points in time.
type Keys struct {
	ranks []int32 // of each row's key among the distinct keys
	Count int     // of distinct keys
}

// NewKeys returns the keys of rows, which is ascending. Splitters that use them accept any subset of rows.
func NewKeys[K cmp.Ordered](rows []int32, getKey func(row int) K) Keys {
	rankByKey := map[K]int32{}
	for _, row := range rows {
		rankByKey[getKey(int(row))] = 0
	}
	for rank, key := range slices.Sorted(maps.Keys(rankByKey)) {
		rankByKey[key] = int32(rank)
	}
	keys := Keys{ranks: make([]int32, rows[len(rows)-1]+1), Count: len(rankByKey)}
	for _, row := range rows {
		keys.ranks[row] = rankByKey[getKey(int(row))]
	}
	return keys
}

// groupRows returns the rows that share each key, in key order.
func (k Keys) groupRows(rows []int32) [][]int32 {
	sizes := make([]int32, k.Count)
	for _, row := range rows {
		sizes[k.ranks[row]]++
	}
	groups := make([][]int32, k.Count)
	buffer := make([]int32, len(rows))
	for rank, size := range sizes {
		groups[rank] = buffer[:0:size]
		buffer = buffer[size:]
	}
	for _, row := range rows {
		groups[k.ranks[row]] = append(groups[k.ranks[row]], row)
	}
	return slices.DeleteFunc(groups, func(group []int32) bool { return len(group) == 0 })
}
