package preprocess

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/diagnostic"
)

// CountLevels counts each level of column, and its missing cells, over rows.
//
// Levels that differ only in letter case, spacing or Unicode form are variants. A rare variant
// is counted as the most frequent one. With mergeWords, so is every variant of a natural-language word.
func CountLevels(
	column *data.Column, rows []int32, mergeWords bool, report func(diagnostic.Diagnostic),
) (counts map[string]int, missingCount int) {
	levels := column.Levels()
	cellCounts, missingCount := countCodes(column, rows)
	codes := sortCodesByFrequency(levels, cellCounts)
	isCaseSensitive := map[string]bool{} // keyed by data.Fold
	for _, code := range codes {
		if mergeWords && !isNaturalLanguage(levels[code]) {
			isCaseSensitive[data.Fold(levels[code])] = true
		}
	}
	counts = make(map[string]int, len(codes))
	keptCodes := make(map[string][]int, len(codes)) // keyed by data.Fold
	var mergedVariants, keptVariants []string
	for _, code := range codes {
		level := levels[code]
		key := data.Fold(level)
		candidates := keptCodes[key]
		alwaysMerges := mergeWords && !isCaseSensitive[key]
		// With two candidates, it is ambiguous which of them the variant means.
		if len(candidates) == 1 && (alwaysMerges || isRareVariant(cellCounts[code], cellCounts[candidates[0]])) {
			counts[levels[candidates[0]]] += cellCounts[code]
			mergedVariants = append(mergedVariants, level)
			continue
		}
		if len(candidates) > 0 {
			keptVariants = append(keptVariants, level)
		}
		keptCodes[key] = append(candidates, code)
		counts[level] = cellCounts[code]
	}
	if len(mergedVariants) > 0 {
		report(diagnostic.Infof(LevelVariantsMerged, "column %q: merged into more frequent spellings of the same value: %s",
			column.Name, diagnostic.QuoteList(mergedVariants)))
	}
	if len(keptVariants) > 0 {
		report(diagnostic.Infof(LevelVariantsKept,
			"column %q: kept distinct from values that differ only in letter case or spacing: %s",
			column.Name, diagnostic.QuoteList(keptVariants)))
	}
	return counts, missingCount
}

// countCodes returns the number of rows that have each level code, and the number that have none.
func countCodes(column *data.Column, rows []int32) (cellCounts []int, missingCount int) {
	cellCounts = make([]int, len(column.Levels()))
	for _, row := range rows {
		if code := column.Code(int(row)); code < 0 {
			missingCount++
		} else {
			cellCounts[code]++
		}
	}
	return cellCounts, missingCount
}

// sortCodesByFrequency returns the codes that occur, most frequent first. Ties are in the order of their levels.
func sortCodesByFrequency(levels []string, cellCounts []int) []int {
	var codes []int
	for code, count := range cellCounts {
		if count > 0 {
			codes = append(codes, code)
		}
	}
	slices.SortFunc(codes, func(a, b int) int {
		return cmp.Or(cmp.Compare(cellCounts[b], cellCounts[a]), cmp.Compare(levels[a], levels[b]))
	})
	return codes
}

// isRareVariant reports whether a variant is rare enough, beside the most frequent spelling, to be a typo.
func isRareVariant(variantCount, mainCount int) bool {
	return variantCount <= 5 && 4*variantCount <= mainCount || 50*variantCount <= mainCount
}

// isNaturalLanguage reports whether level is written like words, whose letter case has no meaning.
// In a code such as "a", "Aa", "AaBb" or "ab1", it may have one.
func isNaturalLanguage(level string) bool {
	const minDistinctLetters = 3
	var distinctLetters []rune
	for word := range strings.FieldsFuncSeq(level, func(r rune) bool { return !unicode.IsLetter(r) }) {
		_, firstLetterSize := utf8.DecodeRuneInString(word)
		suffix := word[firstLetterSize:]
		if suffix != strings.ToLower(suffix) && word != strings.ToUpper(word) {
			return false
		}
		for _, letter := range word {
			letter = unicode.ToLower(letter)
			if len(distinctLetters) < minDistinctLetters && !slices.Contains(distinctLetters, letter) {
				distinctLetters = append(distinctLetters, letter)
			}
		}
	}
	return len(distinctLetters) == minDistinctLetters && !strings.ContainsFunc(level, unicode.IsDigit)
}
