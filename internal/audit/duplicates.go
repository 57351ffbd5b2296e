package audit

import (
	"cmp"
	"hash/fnv"
	"math"
	"slices"
	"strings"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/read/draft"
	"github.com/percept/percept/internal/split"
)

// CountDuplicates returns the number of rows that equal an earlier one of rows, as data.Table.Duplicates does for all.
func CountDuplicates(table *data.Table, rows []int32) int {
	return countRepeatedHashes(table.HashRows(), rows)
}

func countRepeatedHashes(hashes []uint64, rows []int32) int {
	return draft.Duplicates(len(rows), func(dst []uint64, start int) {
		for i := range dst {
			dst[i] = hashes[rows[start+i]]
		}
	})
}

// FindCopies returns keys that are equal for the copies of a row, and differ for all other rows.
// It reports false if rows have no copies.
//
// Equal rows are copies if they are too improbable to coincide by chance. In a discrete table, rows repeat by nature.
func FindCopies(columns []*data.Column, rows []int32) (keys split.Keys, found bool) {
	const maxSampleSize, maxExpectedMatches, minExcess = 20_000, 0.1, 3
	hashes := (&data.Table{Columns: columns}).HashRows()
	if countRepeatedHashes(hashes, rows) == 0 {
		return keys, false
	}
	frequencies := learnRowFrequencies(columns, split.Sample(rows, maxSampleSize))
	firstRows := make(map[uint64]int32, len(rows))
	originals := make([]int32, len(hashes))
	copyCount, expectedCount := 0, 0.0
	for _, row := range rows {
		originals[row] = row
		expectedMatches := float64(len(rows)) * frequencies.estimateProbability(row, maxExpectedMatches/float64(len(rows))/1e3)
		if expectedMatches > maxExpectedMatches {
			continue
		}
		expectedCount += expectedMatches / 2 // only the later row of a pair counts as a copy
		if firstRow, isRepeated := firstRows[hashes[row]]; isRepeated {
			originals[row] = firstRow
			copyCount++
		} else {
			firstRows[hashes[row]] = row
		}
	}
	if float64(copyCount) <= minExcess*expectedCount {
		return keys, false
	}
	return split.NewKeys(rows, func(row int) int32 { return originals[row] }), true
}

// A cellPart is a scalar column, or a subset of the elements or words of a vector or text column.
type cellPart struct {
	hash       func(row int32) uint64
	counts     map[uint64]int32 // in the sample
	isCategory bool
}

// rowFrequencies is a distribution of rows in which the parts are independent.
type rowFrequencies struct {
	parts      []cellPart // the most varied first
	sampleSize int
}

// learnRowFrequencies counts the values of each part in sample. It omits a part that discrete ones determine,
// as a product determines its price, since that part makes no row less probable.
func learnRowFrequencies(columns []*data.Column, sample []int32) rowFrequencies {
	const minRowsPerCell, maxDiscreteValues = 10, 100
	parts := listCellParts(columns)
	for i := range parts {
		parts[i].counts = map[uint64]int32{}
		for _, row := range sample {
			parts[i].counts[parts[i].hash(row)]++
		}
	}
	isDiscrete := func(p cellPart) bool {
		return len(p.counts)*minRowsPerCell <= len(sample) && (p.isCategory || len(p.counts) <= maxDiscreteValues)
	}
	byVariety := func(a, b cellPart) int { return cmp.Compare(len(b.counts), len(a.counts)) }
	slices.SortStableFunc(parts, byVariety)
	discrete := slices.DeleteFunc(slices.Clone(parts), func(p cellPart) bool { return !isDiscrete(p) })
	frequencies := rowFrequencies{sampleSize: len(sample)}
	cells := make([]uint64, len(sample)) // each row's cell in the joint partition by the discrete parts so far
	cellCount := 1
	for _, part := range slices.Concat(discrete, slices.DeleteFunc(parts, isDiscrete)) {
		if cellCount*minRowsPerCell <= len(sample) { // smaller cells would determine any part
			refined, refinedCount := refineCells(cells, part, sample)
			if refinedCount == cellCount {
				continue
			}
			if isDiscrete(part) {
				cells, cellCount = refined, refinedCount
			}
		}
		frequencies.parts = append(frequencies.parts, part)
	}
	slices.SortStableFunc(frequencies.parts, byVariety)
	return frequencies
}

// refineCells divides each cell by the values of part, and returns the new cells and their number.
func refineCells(cells []uint64, part cellPart, sample []int32) (refined []uint64, count int) {
	distinct := map[uint64]bool{}
	for i, row := range sample {
		refined = append(refined, draft.Mix(draft.Mix(cells[i], 1), part.hash(row)))
		distinct[refined[i]] = true
	}
	return refined, len(distinct)
}

// estimateProbability returns the probability of drawing row, or an upper bound of it that is below floor.
func (f rowFrequencies) estimateProbability(row int32, floor float64) float64 {
	probability := 1.0
	for _, part := range f.parts {
		if probability < floor {
			break
		}
		probability *= float64(max(part.counts[part.hash(row)], 1)) / float64(f.sampleSize)
	}
	return probability
}

// partsPerCell is the number of parts of a vector or a text. Part i has every partsPerCell-th element or word from the i-th.
const partsPerCell = 16

func listCellParts(columns []*data.Column) (parts []cellPart) {
	for _, column := range columns {
		switch column.Type {
		case data.ID:
		case data.Category:
			hashLevel := func(row int32) uint64 { return uint64(column.Code(int(row))) }
			parts = append(parts, cellPart{hash: hashLevel, isCategory: true})
		case data.Number, data.Date:
			parts = append(parts, cellPart{hash: func(row int32) uint64 { return math.Float64bits(column.Number(int(row))) }})
		default:
			for partIndex := range partsPerCell {
				parts = append(parts, cellPart{hash: func(row int32) uint64 { return hashPart(column, int(row), partIndex) }})
			}
		}
	}
	return parts
}

// hashPart returns the hash of one part of a vector or a text.
func hashPart(column *data.Column, row, partIndex int) (hash uint64) {
	if column.Type == data.Text {
		hasher := fnv.New64a()
		words := strings.Fields(column.String(row))
		for i := partIndex; i < len(words); i += partsPerCell {
			_, _ = hasher.Write([]byte(words[i])) // a hash cannot fail
		}
		return hasher.Sum64()
	}
	values, indices := column.Matrix().Row(row)
	for i, value := range values {
		if indices != nil {
			i = int(indices[i])
		}
		if i%partsPerCell == partIndex {
			hash += draft.Mix(uint64(i)<<32, uint64(math.Float32bits(value)))
		}
	}
	return hash
}
