package cell

import (
	"cmp"
	"math"
	"strings"
	"time"
)

// Date is ParseDate for a column of which only the order is known. With yearFirst, 24/01/31 is in 2024.
func Date(s string, yearFirst bool) (Reading, bool) {
	return calendar{isYearFirst: yearFirst}.parseDate(s)
}

// ParseDate reads a trimmed cell as a day, an optional time and an optional zone.
// The values are the Unix seconds of the wall-clock time as written.
func (s *Spelling) ParseDate(text string) (Reading, bool) {
	return calendar{isYearFirst: s.DateOrder == "ymd", lastYear: s.LastYear}.parseDate(text)
}

// A calendar resolves two-digit years.
type calendar struct {
	isYearFirst bool
	lastYear    int // 0 is POSIX's 2068
}

func (c calendar) parseDate(s string) (Reading, bool) {
	const maxLength = 64
	if len(s) > maxLength {
		return Reading{}, false
	}
	if v, offset := parseISO(s); !math.IsNaN(v) {
		return Reading{values: [2]float64{v, v}, Offset: int32(offset)}, true
	}
	day, clock := cutClock(s)
	seconds, offset, ok := parseZonedClock(clock)
	if !ok {
		return Reading{}, false
	}
	r := Reading{Offset: int32(offset)}
	for i, fields := range c.splitDay(day) {
		r.values[i] = c.computeMidnight(fields) + seconds
		r.HasShortYear = len(fields.year) == 2
	}
	return r, r.valid()
}

// parseISO is a fast path for the formats that fill large files. It returns NaN for any other.
func parseISO(s string) (wallClock float64, offset int) {
	if len(s) < len(time.DateOnly) || s[4] != '-' || s[7] != '-' {
		return math.NaN(), NoOffset
	}
	day := calendar{}.computeMidnight(dayFields{s[:4], whole(s[5:7]), whole(s[8:10])})
	clock := s[len(time.DateOnly):]
	if clock == "" || clock == "Z" {
		return day, NoOffset
	}
	offset = NoOffset
	if zoneStart := len(clock) - len("+00:00"); clock[len(clock)-1] == 'Z' {
		clock, offset = clock[:len(clock)-1], 0
	} else if zoneStart > 0 && clock[zoneStart:] == "+00:00" {
		clock, offset = clock[:zoneStart], 0
	} else if zoneStart > 0 && clock[zoneStart] <= '-' {
		if parsed, ok := parseOffset(clock[zoneStart:]); ok {
			clock, offset = clock[:zoneStart], parsed
		}
	}
	hasShape := len(clock) >= len(" "+time.TimeOnly) && (clock[0] == ' ' || clock[0] == 'T') && clock[3] == ':' && clock[6] == ':'
	if !hasShape || !Digits(clock[7:9]) || len(clock) > 9 && (clock[9] != '.' || !Digits(clock[10:])) {
		return math.NaN(), NoOffset
	}
	hour, minute := uint(whole(clock[1:3])), uint(whole(clock[4:6]))
	second, _ := Plain(clock[7:], '.')
	if hour >= 24 || minute >= 60 || second >= 60 {
		return math.NaN(), NoOffset
	}
	return day + (float64(hour*secondsPerHour+minute*secondsPerMinute) + second), offset
}

// cutClock splits a date before the hour, which is the number that the first colon follows.
func cutClock(s string) (day, clock string) {
	const basicDay = len("20210106")
	if len(s) >= len("20210106T0548") && s[basicDay] == 'T' && Digits(s[:basicDay]) && Digits(s[9:13]) {
		clock, rest := s[9:11]+":"+s[11:13], s[13:]
		if rest != "" && isDigit(rest[0]) {
			clock += ":"
		}
		return s[:basicDay], clock + rest
	}
	colon := strings.IndexByte(s, ':')
	if colon < 0 {
		return s, ""
	}
	day = strings.TrimRight(s[:colon], digitCharacters)
	followsMonthName := len(day) == len("13JUN") && isDigit(day[0]) && day[len("13J")] >= 'A'
	if colon-len(day) > 2 || followsMonthName { // the colon follows the year, as in 13JUN22:10:30:00
		return s[:colon], s[colon+1:]
	}
	return strings.TrimRight(day, "T ,"), s[len(day):]
}

// parseZonedClock returns the seconds since midnight and the UTC offset of a time such as 9:05 PM or 21:05:30.5+01:00.
func parseZonedClock(s string) (seconds float64, offset int, ok bool) {
	if s == "" {
		return 0, NoOffset, true
	}
	rest := strings.TrimLeft(s, digitCharacters+":.,")
	h, minutes, _ := strings.Cut(s[:len(s)-len(rest)], ":")
	m, sec, hasSeconds := strings.Cut(minutes, ":")
	hour, minute := whole(h), whole(m)
	if hasSeconds {
		if seconds, ok = Plain(strings.Replace(sec, ",", ".", 1), '.'); !ok {
			return 0, 0, false
		}
	}
	if strings.HasSuffix(rest, "]") { // RFC 9557's +09:00[Asia/Tokyo]
		rest, _, _ = strings.Cut(rest, "[")
	}
	rest = strings.ToUpper(Trim(rest))
	if meridiem, zone, _ := strings.Cut(rest, " "); isMeridiem(meridiem) && hour <= 12 {
		hour %= 12
		if meridiem == "PM" {
			hour += 12
		}
		rest = zone
	}
	offset, ok = parseZone(rest)
	ok = ok && 0 <= hour && hour <= 24 && len(m) == 2 && 0 <= minute && minute < 60 && seconds < 61
	return float64(hour*secondsPerHour+minute*secondsPerMinute) + seconds, offset, ok
}

// dayFields are the parts of a day. The zero value is no day.
type dayFields struct {
	year       string
	month, day int
}

// splitDay returns a day's fields if a leading number is the month, and if it is the day.
func (c calendar) splitDay(s string) (byConvention [2]dayFields) {
	numbers, month, ok := dayParts(s)
	both := func(year string, month, day int) [2]dayFields {
		return [2]dayFields{{year, month, day}, {year, month, day}}
	}
	first, second, third := numbers[0], numbers[1], numbers[2]
	isPair := third == "" && len(s) == len(first)+1+len(second) && strings.ContainsAny(s, "-/")
	switch {
	case !ok || month > 0 && third != "":
		return byConvention
	case month > 0 && second == "" && len(first) == 4: // January 2024
		return both(first, month, 1)
	case month > 0 && (len(first) == 4 || c.isYearFirst && len(second) < 4): // 2024-Jan-31
		return both(first, month, whole(second))
	case month > 0: // 31 Jan 2024; January 31st, 2024
		return both(second, month, whole(first))
	case len(first) == 8 && first == s: // 20240131
		return both(first[:4], whole(first[4:6]), whole(first[6:]))
	case len(first) == 4 && (isPair && len(second) == 2 || third == "" && strings.HasSuffix(s, "月")): // 2024-01
		return both(first, whole(second), 1)
	case isPair && len(first) <= 2 && len(second) == 4 && isModernYear(second): // 01/2024
		return both(second, whole(first), 1)
	case third == "" || !dayMarks(s, len(first) == 4 || len(third) == 4 || len(s) == len("31.01.24")):
		return byConvention
	case len(first) == 4 || c.isYearFirst && len(third) < 4:
		return both(first, whole(second), whole(third))
	case strings.Contains(s, "."): // nobody writes the month first with points
		return both(third, whole(second), whole(first))
	}
	return [2]dayFields{{third, whole(first), whole(second)}, {third, whole(second), whole(first)}}
}

// isModernYear distinguishes the year in 1/2021 from the denominator in 1/4000.
func isModernYear(digits string) bool { return "1900" <= digits && digits < "2100" }

// dayMarks reports whether three numbers are joined as a date's are. Points and dashes
// also join version numbers and scores, so they need the numbers in full.
func dayMarks(s string, inFull bool) bool {
	return strings.Count(s, "/") == 2 || strings.Contains(s, "年") || inFull && (strings.Count(s, "-") == 2 || strings.Count(s, ".") >= 2)
}

// dayParts splits a day into up to three numbers and the month that it names, if any.
func dayParts(s string) (numbers [3]string, month int, ok bool) {
	const monthNames = "january february march april may june july august september october november december"
	const weekdayNames = "monday tuesday wednesday thursday friday saturday sunday"
	count := 0
	for s != "" {
		afterNumber := strings.TrimLeftFunc(s, func(r rune) bool { return '0' <= r && r <= '9' })
		number := s[:len(s)-len(afterNumber)]
		afterWord := strings.TrimLeftFunc(afterNumber, func(r rune) bool { return 'a' <= r|0x20 && r|0x20 <= 'z' })
		word := strings.ToLower(afterNumber[:len(afterNumber)-len(afterWord)])
		rest := strings.TrimLeftFunc(afterWord, isDaySeparator)
		if rest == s || number != "" && count == len(numbers) {
			return numbers, 0, false
		}
		s = rest
		if number != "" {
			numbers[count] = number
			count++
		}
		switch {
		case word == "" || word == "at" || nameIndex(word, weekdayNames) > 0:
		case number != "" && (word == "st" || word == "nd" || word == "rd" || word == "th"):
		case month == 0 && nameIndex(word, monthNames) > 0:
			month = nameIndex(word, monthNames)
		default:
			return numbers, 0, false
		}
	}
	return numbers, month, count > 0
}

func isDaySeparator(r rune) bool {
	return r == '-' || r == '/' || r == '.' || r == ' ' || r == ',' || r == '\u00a0' || r == '年' || r == '月' || r == '日'
}

// nameIndex returns the 1-based place of the name that word abbreviates, or 0.
func nameIndex(word, names string) int {
	place := 0
	for name := range strings.SplitSeq(names, " ") {
		if place++; len(word) >= 3 && strings.HasPrefix(name, word) {
			return place
		}
	}
	return 0
}

// whole returns the value of a few digits, or -1.
func whole(s string) int {
	if !Digits(s) || len(s) > 4 {
		return -1
	}
	n := 0
	for i := range len(s) {
		n = 10*n + int(s[i]-'0')
	}
	return n
}

// computeMidnight returns the Unix seconds at which a day starts, or NaN if there is no such day.
func (c calendar) computeMidnight(fields dayFields) float64 {
	const posixLastYear = 2068
	year := whole(fields.year)
	if len(fields.year) == 2 {
		lastYear := cmp.Or(c.lastYear, posixLastYear)
		year = lastYear - (lastYear-year)%100
	} else if len(fields.year) != 4 {
		return math.NaN()
	}
	t := time.Date(year, time.Month(fields.month), fields.day, 0, 0, 0, 0, time.UTC)
	if y, m, d := t.Date(); y != year || int(m) != fields.month || d != fields.day {
		return math.NaN()
	}
	return float64(t.Unix())
}

// Seconds returns the Unix seconds of t's wall-clock time, and NaN for the zero time.
func Seconds(t time.Time) float64 {
	if t.IsZero() {
		return math.NaN()
	}
	_, offset := t.Zone()
	return float64(t.Unix()+int64(offset)) + float64(t.Nanosecond())/1e9
}

// FormatDate spells wall-clock Unix seconds in ISO order, without the time at midnight.
func FormatDate(seconds float64) string {
	floor := math.Floor(seconds)
	t := time.Unix(int64(floor), int64(math.Round((seconds-floor)*1e6))*1e3).UTC()
	return strings.TrimSuffix(t.Format("2006-01-02 15:04:05.999999"), " 00:00:00")
}
