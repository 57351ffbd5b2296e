package cell

import (
	"math"
	"strconv"
	"strings"
	"unicode"
)

// A Multiplier is a suffix that scales a number by a power of ten.
type Multiplier struct {
	Exponent    int
	IsSymbol    bool // as opposed to a word
	IsAmbiguous bool // it is also the symbol of a unit, as m is
}

var multipliers = []struct {
	names string
	Multiplier
}{
	{" k K ", Multiplier{Exponent: 3, IsSymbol: true}},
	{" M mn ", Multiplier{Exponent: 6, IsSymbol: true}},
	{" bn ", Multiplier{Exponent: 9, IsSymbol: true}},
	{" tn ", Multiplier{Exponent: 12, IsSymbol: true, IsAmbiguous: true}},
	{" L ", Multiplier{Exponent: 5, IsSymbol: true, IsAmbiguous: true}},
	{" m ", Multiplier{Exponent: 6, IsSymbol: true, IsAmbiguous: true}},
	{" b B ", Multiplier{Exponent: 9, IsSymbol: true, IsAmbiguous: true}},
	{" T ", Multiplier{Exponent: 12, IsSymbol: true, IsAmbiguous: true}},
	{" thousand ", Multiplier{Exponent: 3}},
	{" 万 萬 ", Multiplier{Exponent: 4}},
	{" lakh lakhs lac lacs ", Multiplier{Exponent: 5}},
	{" million millions mio ", Multiplier{Exponent: 6}},
	{" cr crore crores ", Multiplier{Exponent: 7}},
	{" 亿 億 ", Multiplier{Exponent: 8}},
	{" billion billions mrd ", Multiplier{Exponent: 9}},
	{" trillion trillions ", Multiplier{Exponent: 12}},
}

// FindMultiplier returns the multiplier that unit names.
func FindMultiplier(unit string) (Multiplier, bool) {
	key := formatUnitKey(unit)
	for _, entry := range multipliers {
		if strings.Contains(entry.names, key) {
			return entry.Multiplier, true
		}
	}
	return Multiplier{}, false
}

// formatUnitKey returns unit as the tables list it: between spaces, and in lower case unless it is one letter.
func formatUnitKey(unit string) string {
	if len(unit) > 1 {
		unit = strings.ToLower(unit)
	}
	return " " + unit + " "
}

// Quantity is Number that also reads an amount of money with a multiplier, a duration and a time of day.
func Quantity(s string) (Reading, bool) {
	if reading, ok := parseScaledMoney(s); ok {
		return reading, true
	}
	reading, ok := Number(s)
	if ok && !isMeridiem(reading.Unit) {
		return reading, true
	}
	seconds, unit, ok := parseDuration(s)
	return Reading{values: [2]float64{seconds, seconds}, Unit: unit}, ok
}

// parseScaledMoney reads an amount such as €95.5M or 1,2 Mio €. The values include the multiplier.
func parseScaledMoney(s string) (Reading, bool) {
	if s == "" || isDigit(s[len(s)-1]) {
		return Reading{}, false
	}
	digitsEnd := strings.LastIndexAny(s, digitCharacters) + 1
	suffix := strings.TrimSpace(s[digitsEnd:])
	rest := strings.TrimLeftFunc(suffix, unicode.IsLetter)
	if digitsEnd == 0 || rest == suffix {
		return Reading{}, false
	}
	multiplier, ok := FindMultiplier(suffix[:len(suffix)-len(rest)])
	if !ok {
		return Reading{}, false
	}
	reading, ok := Number(s[:digitsEnd] + strings.TrimPrefix(rest, "."))
	for i, v := range reading.values {
		reading.values[i] = shiftDecimalPoint(v, multiplier.Exponent)
	}
	return reading, ok && reading.valid() && Currency(reading.Unit)
}

// shiftDecimalPoint returns v * 10^exponent, rounded as if it had been written so, or NaN on overflow.
func shiftDecimalPoint(v float64, exponent int) float64 {
	shifted, err := strconv.ParseFloat(FormatNumber(v)+"e"+strconv.Itoa(exponent), 64)
	if err != nil {
		return math.NaN()
	}
	return shifted
}

// Convert returns v, which is in unit, in the column's unit. It reports false if the units are incompatible.
// A number without a unit is in the column's.
func (s *Spelling) Convert(v float64, unit string) (float64, bool) {
	switch {
	case unit == "" || unit == s.Unit:
		return v, true
	case s.Unit == "" && unit == "%" && s.takesFraction(v):
		return shiftDecimalPoint(v, -2), true
	case s.Unit == "" && (unit == "%" || Currency(unit)):
		return v, true
	case s.Legacy:
		return 0, false
	}
	if from, to := FindTimeUnit(unit), FindTimeUnit(s.Unit); from > 0 && to > 0 {
		if unit == ShortClockUnit && s.MinutesFirst {
			v /= 60
		}
		v = v * from / to
		return v, !math.IsInf(v, 0)
	}
	from, ok := FindMultiplier(unit)
	to, isScaled := FindMultiplier(s.Unit)
	isCompatible := isScaled || Currency(s.Unit) || s.Unit == "" && (s.Multipliers || !from.IsAmbiguous)
	if !ok || !isCompatible {
		return 0, false
	}
	v = shiftDecimalPoint(v, from.Exponent-to.Exponent)
	return v, !math.IsNaN(v)
}

// MaxTypicalFraction is the largest typical magnitude of a column of fractions, as opposed to percentage points.
const MaxTypicalFraction = 1.5

// takesFraction reports whether a percentage is divided by 100 in a column that has no unit.
func (s *Spelling) takesFraction(percentage float64) bool {
	m := s.Magnitudes
	switch {
	case s.Fraction || s.Percent:
		return true
	case m.Median == 0:
		return false
	}
	// Values of about 2 to 10 may be either. As points, a percentage would have to be of their order of magnitude.
	return m.Median <= MaxTypicalFraction || math.Abs(percentage) > max(20*m.Median, m.Max)
}
