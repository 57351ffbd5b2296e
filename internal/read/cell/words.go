// Package cell reads single cells as people write them: numbers, dates, vectors, and
// the words for missing, true and false.
package cell

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// IsMissing reports whether a trimmed cell is missing under this spelling.
func (s *Spelling) IsMissing(text string) bool {
	return text == "" || slices.Contains(s.Missing, text) || Missing(text) && !slices.Contains(s.NotMissing, text)
}

// Trim removes spaces and invisible padding from both ends of a cell.
func Trim(s string) string {
	if s = strings.TrimSpace(s); s == "" || visible(s[0]) && visible(s[len(s)-1]) {
		return s
	}
	return strings.TrimFunc(s, func(r rune) bool {
		return unicode.IsSpace(r) || r == 0 || r == '\x1a' || r == '\u200b' || r == '\ufeff'
	})
}

func visible(b byte) bool { return b > ' ' && b < utf8.RuneSelf }

// Missing reports whether a trimmed cell means "no value" in a column of any type.
func Missing(s string) bool {
	return len(s) <= maxMissingWordLength && slices.Contains(missingWords, s) || s == zeroTime
}

// Placeholder reports whether a trimmed cell means "no value" among numbers or dates,
// though among words it could be a level like any other.
func Placeholder(s string) bool {
	switch strings.ToLower(s) {
	case "na", "n/a", "n.a.", "n.a", "nan", "-nan", "none", "nil", "missing", "unknown", "undefined", "(null)", "<nil>",
		"#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "0000-00-00", "0000-00-00 00:00:00":
		return true
	}
	return strings.Trim(s, "-–—.?*") == ""
}

// Infinite reports whether a trimmed cell spells infinity, or a number too large to hold.
func Infinite(s string) bool {
	if strings.TrimLeft(s, "+-−") == "∞" {
		return true
	}
	v, _ := strconv.ParseFloat(s, 64)
	return v > maxFloat || v < -maxFloat
}

// Truth reads the usual spellings of true and false.
func Truth(s string) (value, ok bool) {
	switch strings.ToLower(s) {
	case "true", "t", "yes", "y", "1", "1.0":
		return true, true
	case "false", "f", "no", "n", "0", "0.0":
		return false, true
	}
	return false, false
}

// Total reports whether a cell is the label of a row that sums others.
func Total(s string) bool {
	return isLabel(s, "total", "totals", "grandtotal", "sum", "summe", "gesamt", "totale", "合计", "总计", "合計", "итого")
}

// Statistic reports whether a cell is a label that may stand beside that of a total.
func Statistic(s string) bool {
	return isLabel(s, "average", "avg", "mean", "median", "min", "minimum", "max", "maximum", "count")
}

func isLabel(s string, labels ...string) bool {
	const longest = 16 // bytes
	return len(s) <= longest && slices.Contains(labels, strings.TrimRight(Fold(s), ":"))
}

// Digits reports whether s is one or more ASCII digits.
func Digits(s string) bool {
	for i := range len(s) {
		if !isDigit(s[i]) {
			return false
		}
	}
	return s != ""
}

// LongWhole reports whether s is a whole number that float64 might round.
func LongWhole(s string) bool { return len(s) > 15 && Digits(s) }

func isDigit(b byte) bool { return b-'0' < 10 }

// Fold returns the key under which spellings are equal if they differ only in letter
// case, spacing or Unicode form.
func Fold(s string) string {
	// Upper case first, so that letters with two lower-case forms, such as sigma, meet.
	return strings.ToLower(strings.ToUpper(strings.Join(strings.Fields(norm.NFKC.String(s)), "")))
}

// Quote returns a cell fit for a message: quoted, and cut short if it is long.
func Quote(s string) string {
	const most = 60
	if utf8.RuneCountInString(s) > most {
		return fmt.Sprintf("%.*q...", most, s)
	}
	return strconv.Quote(s)
}

// Comment reports whether a trimmed line starts as a comment or a code fence does.
func Comment(line string) bool {
	for _, mark := range []string{"#", "%", "//", "```"} {
		if strings.HasPrefix(line, mark) {
			return true
		}
	}
	return false
}
