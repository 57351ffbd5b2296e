package typing

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/internal/read/draft"
)

// codeRules recognize columns of categories whose cells would also parse as numbers or dates.
var codeRules = []struct {
	matches func(sample codeSample) bool
	reason  string
}{
	{isDecimalCode, "its cells are codes that are padded with zeros"},
	{isSelectionList, "its cells are lists of selected options"},
	{isRatio, "its cells are ratios or scores"},
	{isSeason, "its cells are pairs of consecutive years"},
	{isStringCode, "the file declares it as strings"},
}

// A codeSample is a column of words under test. Most columns fail each rule at their first word, so it computes nothing ahead.
type codeSample struct {
	rule   *Rule
	column *draft.Column
}

// listWords yields the distinct words that are not missing.
func (s codeSample) listWords(yield func(string) bool) {
	for _, word := range s.column.Words {
		if !s.rule.IsMissing(word) && !cell.Placeholder(word) && !yield(word) {
			return
		}
	}
}

// isRepetitive reports whether the words occur twice on average.
func (s codeSample) isRepetitive() bool {
	return 2*len(s.column.Words) <= s.column.Len()-s.column.Values.Missing()
}

// findCodeReason returns why the words of c are codes, or "" if they are not.
func (r *Rule) findCodeReason(c *draft.Column) string {
	sample := codeSample{rule: r, column: c}
	for _, rule := range codeRules {
		if rule.matches(sample) {
			return rule.reason
		}
	}
	return ""
}

// isDecimalCode matches diagnoses such as 008.45 and 250.0, whose integer parts have one width.
// Values that all have one length are formatted numbers instead if they are many, or are prices such as 08.50.
func isDecimalCode(s codeSample) bool {
	const maxIntegerWidth, maxPriceWidth = 5, 2
	width, length := 0, 0
	isPadded, hasFraction, isFixedWidth := false, false, true
	for word := range s.listWords {
		integer, fraction, hasPoint := strings.Cut(word, ".")
		digits := strings.TrimLeftFunc(integer, unicode.IsUpper)
		if !cell.Digits(digits) || len(integer) > maxIntegerWidth || hasPoint && !cell.Digits(fraction) {
			return false
		}
		isFixedWidth = isFixedWidth && (length == 0 || len(word) == length)
		length = len(word)
		if digits != integer { // V45.1
			continue
		}
		if width > 0 && len(integer) != width {
			return false
		}
		width = len(integer)
		isPadded = isPadded || width > 1 && integer[0] == '0'
		hasFraction = hasFraction || hasPoint
	}
	wordCount := len(s.column.Words)
	isMeasured := wordCount > maxStrays || wordCount > fewValues && !s.isRepetitive()
	isFormatted := isFixedWidth && (isMeasured || width <= maxPriceWidth)
	return isPadded && hasFraction && !isFormatted
}

// isSelectionList matches the answers to a multi-select question, such as 2 and 1,3. Unless a list has three options,
// they differ from decimals in that each ascends, and in that the same options occur on both sides of the comma.
func isSelectionList(s codeSample) bool {
	var isFirst, isLater [100]bool // by option
	hasTriple, isAscending := false, true
	for word := range s.listWords {
		previous, length := -1, 0
		for item := range strings.SplitSeq(word, ",") {
			option, err := strconv.Atoi(item)
			if err != nil || option < 0 || option >= len(isFirst) || item != strconv.Itoa(option) {
				return false
			}
			isFirst[option] = isFirst[option] || length == 0
			isLater[option] = isLater[option] || length > 0
			isAscending = isAscending && option > previous
			previous = option
			length++
		}
		hasTriple = hasTriple || length > 2
	}
	sharedCount, laterCount := 0, 0
	for option := range isLater {
		if isLater[option] {
			laterCount++
		}
		if isLater[option] && isFirst[option] {
			sharedCount++
		}
	}
	isHalfSteps := laterCount == 1 && isLater[5]
	return hasTriple || isAscending && s.isRepetitive() && 2*sharedCount > laterCount && !isHalfSteps
}

// isRatio matches pairs such as 21:15 among which 21:9 or 1:160 is more than a typo, so that they are not clocks.
func isRatio(s codeSample) bool {
	const maxWordsPerTypo = 50
	clockCount, otherCount := 0, 0
	for word := range s.listWords {
		first, second, _ := strings.Cut(word, ":")
		switch {
		case !cell.Digits(first) || !cell.Digits(second):
			return false
		case len(second) == len("mm"):
			clockCount++
		default:
			otherCount++
		}
	}
	return maxWordsPerTypo*otherCount > clockCount
}

// isSeason matches 2009-10 and 2009/10.
func isSeason(s codeSample) bool {
	seasonCount := 0
	for word := range s.listWords {
		if len(word) != len("2009-10") || word[4] != '-' && word[4] != '/' {
			return false
		}
		if year, err := strconv.Atoi(word[:4]); err != nil || !strings.HasSuffix(strconv.Itoa(year+1), word[5:]) {
			return false
		}
		seasonCount++
	}
	return seasonCount > 1
}

// isStringCode matches declared strings that are plain numbers, unless they are many different measurements.
// Two spellings of one decimal, such as the versions 1.1 and 1.10, show that they are not.
func isStringCode(s codeSample) bool {
	if !s.column.IsString || len(s.column.Words) > maxStrays && !s.isRepetitive() {
		return false
	}
	decimals := map[float64]bool{}
	numberCount, otherCount := 0, 0
	for word := range s.listWords {
		v, ok := cell.Plain(word, '.')
		if ok {
			numberCount++
		} else {
			otherCount++
		}
		if otherCount > maxStrays {
			return false
		}
		if !ok || !strings.Contains(word, ".") {
			continue
		}
		if decimals[v] {
			return true
		}
		decimals[v] = true
	}
	return numberCount > 0 && otherCount == 0 && (numberCount <= fewValues || s.isRepetitive() && len(decimals) == 0)
}

// ambiguousClass is both R's missing value and a common abbreviation.
const ambiguousClass = "NA"

// checkClasses returns an error if a frequent cell of a target may be a class or a missing label.
func (r *Rule) checkClasses(c *draft.Column, o *Options) *CellError {
	const minCellCount, maxRowsPerCell = 5, 20
	code := slices.Index(c.Words, ambiguousClass)
	isDecided := !r.IsMissing(ambiguousClass) || slices.Contains(o.Missing, ambiguousClass)
	if code < 0 || r.Type != Category || r.True != "" || isDecided {
		return nil
	}
	count := r.countsOf(c)[code]
	isFrequent := maxRowsPerCell*count >= c.Len() || 2*count*len(c.Words) >= c.Len() // or half the size of a mean class
	if count < minCellCount || !isFrequent {
		return nil
	}
	return &CellError{Row: c.FirstRow(code), Column: r.Name, Cell: ambiguousClass, Err: newAmbiguousClassError(count, c.Len())}
}
