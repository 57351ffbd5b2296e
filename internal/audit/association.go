package audit

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"sort"
	"time"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/split"
)

// A sortKey gives each row a number, which is never NaN.
type sortKey func(row int32) float64

// dropExplainedRows returns candidates, a subset of rows, without those that cluster in some input more than chance allows.
// Entry errors are independent of the inputs, so such rows are taken to be real.
func dropExplainedRows(candidates, rows []int32, inputs []*data.Column) []int32 {
	const maxSampleRows, falsePositiveRate = 20_000, 0.005
	if len(candidates) == 0 {
		return nil
	}
	keyCount := 0
	for _, column := range inputs {
		keyCount += max(column.Width, 1)
	}
	// Many candidates have more windows to test, and can afford a stricter level.
	level := falsePositiveRate / float64(keyCount) / math.Pow(float64(len(candidates)), 1.5)
	test := clusterTest{
		candidates: candidates, sample: split.Sample(rows, maxSampleRows), rowCount: len(rows),
		minSurprise: -math.Log(level), isExplained: make([]bool, len(candidates)),
	}
	for _, column := range inputs {
		for _, key := range listSortKeys(column, candidates) {
			test.markClusters(key)
		}
	}
	var unexplained []int32
	for i, row := range candidates {
		if !test.isExplained[i] {
			unexplained = append(unexplained, row)
		}
	}
	return unexplained
}

// A clusterTest is a scan statistic: it looks for ranges of a key that hold many candidates and few other rows.
type clusterTest struct {
	candidates  []int32
	sample      []int32 // of all rows
	rowCount    int
	minSurprise float64 // -log of the significance level of one window
	isExplained []bool  // for each of candidates
}

// markClusters tests the windows of 1, 2, 3, 4, 6, 9... candidates that are adjacent in the order of key.
func (c clusterTest) markClusters(key sortKey) {
	count := len(c.candidates)
	order := dataset.MakeIndices(count)
	keys := make([]float64, count)
	for i, row := range c.candidates {
		keys[i] = key(row)
	}
	slices.SortFunc(order, func(a, b int32) int { return cmp.Compare(keys[a], keys[b]) })
	slices.Sort(keys)
	below, atOrBelow := c.computeRanks(key, keys)

	computeWindowSurprise := func(start, end int) float64 {
		// A window at either end of the key has a fixed position. Any other is placed by one of its candidates.
		size := end - start
		surprise := c.computeSurprise(size-1, count-1, atOrBelow[end-1]-below[start]) - math.Log(float64(count))
		if start == 0 {
			surprise = max(surprise, c.computeSurprise(size, count, atOrBelow[end-1])-math.Ln2)
		}
		if end == count {
			surprise = max(surprise, c.computeSurprise(size, count, 1-below[start])-math.Ln2)
		}
		return surprise
	}
	for size := 1; size <= count; size = max(min(size*3/2, count), size+1) {
		markedEnd := 0
		for start := 0; start+size <= count; start++ {
			end := start + size
			surprise := computeWindowSurprise(start, end)
			isCluster := surprise > c.minSurprise
			for trim := 1; isCluster && trim < size; trim *= 2 { // a cluster must not absorb the typos beside it
				isCluster = surprise >= max(computeWindowSurprise(start+trim, end), computeWindowSurprise(start, end-trim))
			}
			if !isCluster {
				continue
			}
			for _, index := range order[max(start, markedEnd):end] {
				c.isExplained[index] = true
			}
			markedEnd = end
		}
	}
}

// computeRanks returns, for each of sortedKeys, the fractions of the sample whose key is smaller, and is not larger.
func (c clusterTest) computeRanks(key sortKey, sortedKeys []float64) (below, atOrBelow []float64) {
	count := len(sortedKeys)
	below = make([]float64, count+1)
	atOrBelow = make([]float64, count+1)
	for _, row := range c.sample {
		value := key(row)
		below[sort.Search(count, func(i int) bool { return sortedKeys[i] > value })] += 1 / float64(len(c.sample))
		atOrBelow[sort.SearchFloat64s(sortedKeys, value)] += 1 / float64(len(c.sample))
	}
	for i := range count {
		below[i+1] += below[i]
		atOrBelow[i+1] += atOrBelow[i]
	}
	return below, atOrBelow
}

// computeSurprise returns -log of the Chernoff bound on hitCount or more hits, of trialCount, in a fraction of the rows.
func (c clusterTest) computeSurprise(hitCount, trialCount int, fraction float64) float64 {
	if len(c.sample) < c.rowCount {
		fraction += 1 / float64(len(c.sample)) // the sample may have missed the window
	}
	hits, misses := float64(hitCount), float64(trialCount-hitCount)
	if hitCount == 0 || hits <= fraction*float64(trialCount) {
		return 0
	}
	surprise := hits * math.Log(hits/float64(trialCount)/fraction)
	if misses > 0 {
		surprise += misses * math.Log(misses/float64(trialCount)/(1-fraction))
	}
	return surprise
}

// listSortKeys returns the keys in which candidates could cluster: a cell, each cycle of a date, or each entry of a vector.
func listSortKeys(column *data.Column, candidates []int32) (keys []sortKey) {
	getCellKey := func(row int32) float64 { return computeSortKey(column, int(row)) }
	switch column.Type {
	case data.ID:
		return nil
	case data.Date:
		return append(listDateKeys(column), getCellKey)
	case data.Vector:
		for _, entry := range listVectorEntries(column.Matrix(), candidates) {
			keys = append(keys, func(row int32) float64 { return getVectorEntry(column.Matrix(), row, entry) })
		}
		return keys
	}
	return []sortKey{getCellKey}
}

func listDateKeys(column *data.Column) (keys []sortKey) {
	getWeekHour := func(date time.Time) int { return 24*int(date.Weekday()) + date.Hour() }
	for _, getPhase := range []func(time.Time) int{time.Time.YearDay, time.Time.Day, time.Time.Hour, getWeekHour} {
		keys = append(keys, func(row int32) float64 {
			if column.Missing(int(row)) {
				return -1
			}
			return float64(getPhase(time.Unix(int64(column.Number(int(row))), 0).UTC()))
		})
	}
	return keys
}

// listVectorEntries returns every column of a dense matrix, or those of a sparse one that the most candidates have.
func listVectorEntries(matrix data.Matrix, candidates []int32) []int32 {
	const maxSparseEntries = 200
	if dense, isDense := matrix.(*data.Dense); isDense {
		return dataset.MakeIndices(dense.Cols)
	}
	counts := map[int32]int{}
	for _, row := range candidates {
		_, entries := matrix.Row(int(row))
		for _, entry := range entries {
			counts[entry]++
		}
	}
	entries := slices.SortedFunc(maps.Keys(counts), func(a, b int32) int { return cmp.Or(counts[b]-counts[a], int(a-b)) })
	return entries[:min(len(entries), maxSparseEntries)]
}

func getVectorEntry(matrix data.Matrix, row, entry int32) float64 {
	values, entries := matrix.Row(int(row))
	index := int(entry)
	if _, isDense := matrix.(*data.Dense); !isDense {
		var found bool
		if index, found = slices.BinarySearch(entries, entry); !found {
			return 0
		}
	}
	if value := float64(values[index]); !math.IsNaN(value) {
		return value
	}
	return math.Inf(-1)
}
