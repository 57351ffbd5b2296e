package cell

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"
)

const digitCharacters = "0123456789"

// A Convention is one of the two rival ways to write numbers, or dates.
type Convention uint8

// The conventions. Numbers and dates each have their own two names for them.
const (
	Undecided Convention = iota
	Point                // 1,234.5
	Comma                // 1.234,5

	MonthFirst = Point // 12/31/2024
	DayFirst   = Comma // 31/12/2024
)

// A Reading is what a cell means under each convention.
type Reading struct {
	values [2]float64 // NaN where a convention cannot read the cell
	Unit   string     // what stood beside a number

	Offset       int32 // of a date, in seconds east of UTC, or NoOffset
	HasShortYear bool  // a date's year has two digits
}

// Under returns the cell's value under a convention, or NaN if it has none.
func (r Reading) Under(c Convention) float64 { return r.values[c>>1] }

// Only returns the convention that alone can read the cell, or Undecided if both can.
func (r Reading) Only() Convention {
	switch {
	case math.IsNaN(r.Under(Comma)):
		return Point
	case math.IsNaN(r.Under(Point)):
		return Comma
	}
	return Undecided
}

// Ambiguous reports whether the conventions read different values, as in 1,234.
func (r Reading) Ambiguous() bool { return r.Only() == Undecided && r.values[0] != r.values[1] }

func (r Reading) valid() bool { return !math.IsNaN(r.values[0]) || !math.IsNaN(r.values[1]) }

// Number reads a trimmed cell as people write numbers: with grouped digits, a decimal
// comma, a unit or currency, or an accountant's brackets.
func Number(s string) (Reading, bool) {
	if Digits(s) {
		v, ok := Plain(s, '.')
		return Reading{values: [2]float64{v, v}}, ok
	}
	s = strings.Map(toASCII, s)
	first, last := strings.IndexAny(s, digitCharacters), strings.LastIndexAny(s, digitCharacters)
	if first < 0 {
		return Reading{}, false
	}
	if first > 0 && (s[first-1] == '.' || s[first-1] == ',') {
		first--
	}
	if last+1 < len(s) && s[last+1] == '.' {
		last++
	}
	sign, unit, ok := surroundings(s[:first], s[last+1:])
	if !ok {
		return Reading{}, false
	}
	digits := s[first : last+1]
	r := Reading{values: [2]float64{sign * grouped(digits, '.', ", '"), sign * grouped(digits, ',', ". '")}, Unit: unit}
	return r, r.valid()
}

// toASCII maps the full-width and typographic look-alikes of what numbers are made of.
func toASCII(r rune) rune {
	switch {
	case r < utf8.RuneSelf:
		return r
	case '！' <= r && r <= '～':
		return r - '！' + '!'
	case r == '−' || r == '–':
		return '-'
	case r == '’':
		return '\''
	case unicode.IsSpace(r):
		return ' '
	}
	return r
}

// surroundings reads the sign and the unit from what stands before and after the digits.
func surroundings(before, after string) (sign float64, unit string, ok bool) {
	sign = 1
	switch {
	case strings.Contains(before, "(") && strings.Contains(after, ")"):
		sign, before, after = -1, strings.Replace(before, "(", "", 1), strings.Replace(after, ")", "", 1)
	case strings.Contains(before, "-"):
		sign, before = -1, strings.Replace(before, "-", "", 1)
	case strings.Contains(before, "+"):
		before = strings.Replace(before, "+", "", 1)
	case strings.HasPrefix(after, "-"):
		sign, after = -1, after[1:]
		if after != "" && !Currency(strings.TrimSpace(after)) {
			return 0, "", false // 4-door
		}
	}
	before, after = strings.TrimSpace(before), strings.TrimSpace(after)
	if before != "" {
		return sign, before, after == "" && Currency(before)
	}
	return sign, after, after == "" || Currency(after) || isUnit(after)
}

// Currency reports whether s is a currency's sign, such as € or US$, or a common code.
func Currency(s string) bool {
	switch s {
	case "USD", "EUR", "GBP", "CHF", "JPY", "CNY", "INR", "CAD", "AUD", "kr", "zł", "Kč", "元", "円":
		return true
	}
	last, size := utf8.DecodeLastRuneInString(s)
	country := s[:len(s)-size]
	return unicode.Is(unicode.Sc, last) && len(country) <= 2 && strings.TrimFunc(country, unicode.IsUpper) == ""
}

func isUnit(s string) bool {
	const longest = 12
	return len(s) <= longest && !strings.ContainsFunc(s, func(r rune) bool {
		return !unicode.IsLetter(r) && !strings.ContainsRune("%‰°℃℉²³/", r)
	})
}

// grouped reads digits that one of the separators may split into thousands, or gives NaN.
func grouped(s string, mark byte, separators string) float64 {
	if at := strings.IndexAny(s, separators); at >= 0 {
		separator := s[at : at+1]
		whole, fraction, _ := strings.Cut(s, string(mark))
		groups := strings.Split(whole, separator)
		if at > 3 || s[0] == '0' || strings.Contains(fraction, separator) {
			return math.NaN()
		}
		for i, group := range groups {
			indian := separator == "," && len(group) == 2 && i < len(groups)-1 // 12,34,567
			if !Digits(group) || i > 0 && len(group) != 3 && !indian {
				return math.NaN()
			}
		}
		s = strings.ReplaceAll(s, separator, "")
	}
	if v, ok := Plain(s, mark); ok {
		return v
	}
	return math.NaN()
}
