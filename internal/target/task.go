package target

import (
	"maps"
	"math"
	"slices"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/preprocess"
)

// A Task is the kind of prediction that a model makes.
type Task string

// The tasks.
const (
	Classify   Task = "classify"
	Regress    Task = "regress"
	Multilabel Task = "multilabel"
)

// Statistics accumulates what a fit must know about all values of its targets, over any number of tables.
// It can be serialized as JSON.
type Statistics struct {
	Targets int // the number of target columns
	// Words and Numbers are the values of a single target. Add stops collecting them past maxClasses.
	Words   map[string]bool
	Numbers map[uint64]int // row counts, keyed by math.Float64bits
	// Measured is true if one of several targets has a number other than 0 and 1.
	Measured bool
	// LargestNegatives has the negative value of each target that is closest to 0, or 0 if there is none.
	LargestNegatives []float64
}

// Add accumulates the given rows of the target columns. Each row must have at least one target.
func (s *Statistics) Add(columns []*data.Column, rows []int32) {
	largestNegatives := make([]float64, len(columns))
	for i, column := range columns {
		for _, row := range rows {
			largestNegatives[i] = chooseLargerNegative(largestNegatives[i], column.Number(int(row)))
		}
	}
	s.Merge(Statistics{Targets: len(columns), LargestNegatives: largestNegatives})
	if len(columns) == 1 {
		s.addValues(columns[0], rows)
		return
	}
	for _, column := range columns {
		s.Measured = s.Measured || hasNonBinaryNumber(column, rows)
	}
}

// chooseLargerNegative returns value if it is negative and closer to 0 than current, for which 0 means none.
func chooseLargerNegative(current, value float64) float64 {
	if value < 0 && (current == 0 || value > current) {
		return value
	}
	return current
}

func (s *Statistics) addValues(column *data.Column, rows []int32) {
	isCodeSeen := make([]bool, len(column.Levels()))
	for _, row := range rows {
		if len(s.Words)+len(s.Numbers) > maxClasses {
			return
		}
		if column.Type == data.Number {
			value := column.Number(int(row))
			if value == 0 {
				value = 0 // -0 and 0 must have the same key
			}
			s.Numbers[math.Float64bits(value)]++
			continue
		}
		if code := column.Code(int(row)); code >= 0 {
			if isCodeSeen[code] {
				continue
			}
			isCodeSeen[code] = true
		}
		s.Words[column.String(int(row))] = true
	}
}

func hasNonBinaryNumber(column *data.Column, rows []int32) bool {
	return column.Type == data.Number && slices.ContainsFunc(rows, func(row int32) bool {
		value := column.Number(int(row))
		return value != 0 && value != 1 && !math.IsNaN(value)
	})
}

// Merge accumulates other.
func (s *Statistics) Merge(other Statistics) {
	if s.Words == nil {
		s.Words = map[string]bool{}
		s.Numbers = map[uint64]int{}
	}
	s.Targets = max(s.Targets, other.Targets)
	s.Measured = s.Measured || other.Measured
	for i, value := range other.LargestNegatives {
		if i == len(s.LargestNegatives) {
			s.LargestNegatives = append(s.LargestNegatives, 0)
		}
		s.LargestNegatives[i] = chooseLargerNegative(s.LargestNegatives[i], value)
	}
	maps.Copy(s.Words, other.Words)
	for bits, rowCount := range other.Numbers {
		s.Numbers[bits] += rowCount
	}
}

// InferTask returns Multilabel for several boolean targets, Classify for one target of words or class codes,
// and otherwise Regress. Codes with the frequencies of counts are regressed.
func (s *Statistics) InferTask() Task {
	switch {
	case s.Targets > 1 && !s.Measured:
		return Multilabel
	case s.Targets == 1 && (len(s.Words) > 0 || s.HasClassCodes() && !s.hasCountFrequencies()):
		return Classify
	}
	return Regress
}

// ClassNames returns the values of a single target as class names.
func (s *Statistics) ClassNames() []string {
	numbers := data.Numbers("", s.listSortedNumbers())
	return slices.Concat(slices.Sorted(maps.Keys(s.Words)), preprocess.AsLevels(numbers).Levels())
}

func (s *Statistics) listSortedNumbers() []float64 {
	var numbers []float64
	for bits := range s.Numbers {
		numbers = append(numbers, math.Float64frombits(bits))
	}
	slices.Sort(numbers)
	return numbers
}

// HasClassCodes reports whether a single target's numbers could be class codes: one or two integers, or consecutive
// integers from 0 or 1 that repeat. Many codes must also be about equally frequent, which counts are not.
func (s *Statistics) HasClassCodes() bool {
	const (
		minMeanRowsPerCode = 3
		maxUnbalancedCodes = 10
		// The limits for more than maxUnbalancedCodes codes.
		maxCodes          = 1000
		minRowsPerCode    = 5
		maxImbalanceRatio = 10
	)
	codes := s.listSortedNumbers()
	if len(codes) == 0 || slices.ContainsFunc(codes, func(code float64) bool { return code != math.Trunc(code) }) {
		return false
	}
	codeCount := len(codes)
	if codeCount <= 2 {
		return true
	}
	rowCounts := slices.Sorted(maps.Values(s.Numbers))
	totalRowCount := 0
	for _, rowCount := range rowCounts {
		totalRowCount += rowCount
	}
	isConsecutive := (codes[0] == 0 || codes[0] == 1) && codes[codeCount-1] == codes[0]+float64(codeCount-1)
	if !isConsecutive || totalRowCount < minMeanRowsPerCode*codeCount {
		return false
	}
	isBalanced := rowCounts[0] >= minRowsPerCode && maxImbalanceRatio*rowCounts[0] >= rowCounts[codeCount-1]
	return codeCount <= maxUnbalancedCodes || isBalanced && codeCount <= maxCodes
}
