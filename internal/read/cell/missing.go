package cell

import "slices"

// missingWords mean "no value" in a column of any type.
var missingWords = []string{"", "?", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NAN", "NaT", "null", "NULL", "Null", `\N`, zeroTime}

// maxMissingWordLength is the length of the longest of missingWords other than zeroTime.
const maxMissingWordLength = 4

// zeroTime is how JSON spells a time.Time that was never set.
const zeroTime = "0001-01-01T00:00:00Z"

// MissingWords lists the cells that IsMissing accepts.
func (s *Spelling) MissingWords() []string {
	words := slices.Concat(missingWords, s.Missing)
	slices.Sort(words)
	return slices.DeleteFunc(slices.Compact(words), func(word string) bool { return !s.IsMissing(word) })
}

// Sentinels lists the numbers that stand for a missing cell, such as -999.
func (s *Spelling) Sentinels() (numbers []float64) {
	for _, word := range s.Missing {
		if v, ok := Plain(word, '.'); ok {
			numbers = append(numbers, v)
		}
	}
	return numbers
}
