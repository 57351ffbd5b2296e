package cell

import (
	"fmt"
	"math"
	"strings"
	"time"
	"unicode"
)

// The units of durations and times of day. Readings in all but SecondUnit come only from Quantity, and are in seconds.
const (
	SecondUnit      = "s"
	ClockUnit       = "h:mm:ss" // also a time with AM or PM, and a sum such as 3h 22m
	ShortClockUnit  = "h:mm"    // read as hours and minutes, though it may be minutes and seconds
	MinuteClockUnit = "m:ss"    // as a fraction of a second shows
)

const (
	secondsPerMinute = 60
	secondsPerHour   = 60 * secondsPerMinute
	secondsPerDay    = 24 * secondsPerHour
	secondsPerYear   = 365.25 * secondsPerDay
)

var timeUnits = []struct {
	names   string
	seconds float64
}{
	{" s sec secs second seconds 秒 " + ClockUnit + " " + ShortClockUnit + " " + MinuteClockUnit + " ", 1},
	{" m min mins minute minutes 分 分钟 ", secondsPerMinute},
	{" h hr hrs hour hours 小时 時間 ", secondsPerHour},
	{" d day days 天 ", secondsPerDay},
	{" w wk wks week weeks ", 7 * secondsPerDay},
	{" mo mon mons month months ", secondsPerYear / 12},
	{" y yr yrs year years ", secondsPerYear},
	{" ms ", 1e-3},
	{" us µs μs ", 1e-6},
	{" ns ", 1e-9},
}

// FindTimeUnit returns the number of seconds in unit, or 0 if it is no unit of time.
func FindTimeUnit(unit string) float64 {
	key := formatUnitKey(unit)
	for _, entry := range timeUnits {
		if strings.Contains(entry.names, key) {
			return entry.seconds
		}
	}
	return 0
}

// FormatDuration returns seconds as hh:mm:ss, with any sign and fraction, to the microsecond.
func FormatDuration(seconds float64) string {
	duration := time.Duration(math.Round(math.Abs(seconds)*1e6)) * time.Microsecond
	text := fmt.Sprintf("%02d:%s", int64(duration/time.Hour), time.Time{}.Add(duration).Format("04:05.999999"))
	if seconds < 0 {
		return "-" + text
	}
	return text
}

func isMeridiem(s string) bool {
	return len(s) == 2 && (strings.EqualFold(s, "am") || strings.EqualFold(s, "pm"))
}

// cutMeridiem splits a final AM, PM, a.m. or p.m. from s. meridiem has no points, and is "" if s has none of them.
func cutMeridiem(s string) (clock, meridiem string) {
	clock = strings.TrimRight(s, "aApPmM.")
	meridiem = strings.ReplaceAll(s[len(clock):], ".", "")
	if !isMeridiem(meridiem) {
		return s, ""
	}
	return Trim(clock), meridiem
}

// parseDuration reads a clock (1:05:00, 9:30 PM), a sum of terms (3h 22m), both (1 days 02:00:00), or ISO 8601's PT1H5M.
func parseDuration(s string) (seconds float64, unit string, ok bool) {
	const maxLength = 64
	if len(s) > maxLength || !strings.ContainsAny(s, digitCharacters) {
		return 0, "", false
	}
	sign, s := cutSign(strings.Map(toASCII, s))
	if period, isISO := strings.CutPrefix(s, "P"); isISO {
		seconds, ok = parseISODuration(period)
		return sign * seconds, ClockUnit, ok
	}
	if clock, meridiem := cutMeridiem(s); meridiem != "" {
		seconds, ok = parseMeridiemClock(clock, meridiem)
		return seconds, ClockUnit, ok && sign > 0
	}
	if !strings.Contains(s, ":") {
		seconds, ok = sumTerms(s)
		return sign * seconds, ClockUnit, ok
	}
	clockStart := strings.LastIndexByte(s, ' ') + 1
	clockSign, clock := cutSign(s[clockStart:])
	seconds, unit, ok = parseClock(clock)
	if clockStart == 0 {
		return sign * seconds, unit, ok && clock == s
	}
	// Each part has its own sign: Python's -1 days +23:00:00 is minus one hour.
	days, hasDays := sumTerms(s[:clockStart])
	return sign*days + clockSign*seconds, ClockUnit, ok && hasDays
}

func cutSign(s string) (sign float64, rest string) {
	if rest, isNegative := strings.CutPrefix(s, "-"); isNegative {
		return -1, rest
	}
	return 1, strings.TrimPrefix(s, "+")
}

// parseClock reads h:mm, h:mm:ss or m:ss.f. The first field has no upper limit.
func parseClock(s string) (seconds float64, unit string, ok bool) {
	fields, fraction, hasFraction := strings.Cut(strings.Replace(s, ",", ".", 1), ".")
	fieldCount := 0
	for field := range strings.SplitSeq(fields, ":") {
		v, _ := Plain(field, '.')
		if !Digits(field) || fieldCount > 0 && (len(field) != 2 || v >= 60) {
			return 0, "", false
		}
		seconds = 60*seconds + v
		fieldCount++
	}
	switch {
	case fieldCount < 2 || fieldCount > 3 || hasFraction && !Digits(fraction):
		return 0, "", false
	case fieldCount == 2 && !hasFraction:
		return 60 * seconds, ShortClockUnit, true
	case hasFraction:
		seconds, _ = Plain(FormatNumber(seconds)+"."+fraction, '.')
	}
	if fieldCount == 2 {
		return seconds, MinuteClockUnit, true
	}
	return seconds, ClockUnit, true
}

// parseMeridiemClock returns the seconds since midnight of a 12-hour clock such as 9 or 9:05, given AM or PM.
func parseMeridiemClock(clock, meridiem string) (float64, bool) {
	const halfDay = secondsPerDay / 2
	if Digits(clock) {
		clock += ":00"
	}
	seconds, unit, ok := parseClock(clock)
	if !ok || unit == MinuteClockUnit || seconds >= halfDay+secondsPerHour {
		return 0, false
	}
	if seconds >= halfDay {
		seconds -= halfDay
	}
	if strings.EqualFold(meridiem, "pm") {
		seconds += halfDay
	}
	return seconds, true
}

// sumTerms returns the seconds in numbers with units of time, which must descend: 3h 22m, or 1 day, 2 hours.
func sumTerms(s string) (seconds float64, ok bool) {
	previousScale := math.Inf(1)
	for s != "" {
		afterNumber := strings.TrimLeft(s, digitCharacters+".")
		number := s[:len(s)-len(afterNumber)]
		afterNumber = strings.TrimLeft(afterNumber, " ")
		afterUnit := strings.TrimLeftFunc(afterNumber, unicode.IsLetter)
		unit := afterNumber[:len(afterNumber)-len(afterUnit)]
		if unit == "" && previousScale == secondsPerHour && len(number) == 2 { // 14h30
			unit = "min"
		}
		v, isNumber := Plain(number, '.')
		scale := FindTimeUnit(strings.ToLower(unit))
		if !isNumber || scale == 0 || scale >= previousScale {
			return 0, false
		}
		seconds += v * scale
		previousScale = scale
		s = strings.TrimPrefix(strings.TrimLeft(afterUnit, " ,"), "and ")
	}
	return seconds, !math.IsInf(previousScale, 0)
}

// parseISODuration reads what follows the P. Codes such as P1D look the same, so it requires a time part.
func parseISODuration(s string) (float64, bool) {
	dayPart, timePart, _ := strings.Cut(s, "T")
	seconds, ok := sumTerms(timePart)
	if dayPart == "" {
		return seconds, ok
	}
	sign, dayPart := cutSign(dayPart) // pandas negates only the days
	days, hasDays := sumTerms(strings.Replace(dayPart, "M", "mo", 1))
	return sign*days + seconds, ok && hasDays
}
