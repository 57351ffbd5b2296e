package cell

import (
	"math"
	"sort"
	"strings"
	"time"
)

// NoOffset is the UTC offset of a time that was written without a zone.
const NoOffset = math.MinInt32

// A Zone is a time zone with all its UTC offsets, so that using it needs no time zone database.
type Zone struct {
	Name   string `json:"name"`
	Offset int    `json:"offset"` // in seconds east of UTC, before the first transition
	// Transitions are ascending Unix times, each with the offset from then on.
	Transitions [][2]int64 `json:"transitions,omitempty"`
}

// NewZone returns the offsets of location from the year 1800 to 2100.
func NewZone(location *time.Location) *Zone {
	const firstYear, lastYear = 1800, 2100
	t := time.Date(firstYear, time.January, 1, 0, 0, 0, 0, location)
	_, previous := t.Zone()
	zone := &Zone{Name: location.String(), Offset: previous}
	for {
		_, end := t.ZoneBounds()
		if end.IsZero() || end.Year() >= lastYear {
			return zone
		}
		if !end.After(t) { // on the last day of a leap year, ZoneBounds may return that day's start
			end = t.Add(24 * time.Hour)
		}
		t = end
		if _, offset := t.Zone(); offset != previous {
			zone.Transitions = append(zone.Transitions, [2]int64{t.Unix(), int64(offset)})
			previous = offset
		}
	}
}

// GetOffset returns the zone's UTC offset at a Unix time.
func (z *Zone) GetOffset(instant float64) int {
	next := sort.Search(len(z.Transitions), func(i int) bool { return float64(z.Transitions[i][0]) > instant })
	if next == 0 {
		return z.Offset
	}
	return int(z.Transitions[next-1][1])
}

// GetWallClockOffset returns the zone's UTC offset when its clocks show wallClock.
// For a time that a transition repeats or skips, it is one of the two offsets.
func (z *Zone) GetWallClockOffset(wallClock float64) int {
	return z.GetOffset(wallClock - float64(z.GetOffset(wallClock)))
}

// Convert returns the zone's wall-clock time at the instant when a clock at the given UTC offset shows wallClock.
func (z *Zone) Convert(wallClock float64, offset int) float64 {
	return wallClock + float64(z.GetOffset(wallClock-float64(offset))-offset)
}

// LoadLocation returns the location with an IANA name such as Asia/Tokyo, or with a fixed offset such as +09:00.
func LoadLocation(name string) (*time.Location, error) {
	if offset, ok := parseOffset(name); ok {
		return time.FixedZone(name, offset), nil
	}
	return time.LoadLocation(name)
}

// FormatOffset returns a UTC offset as ISO 8601 writes it, such as +09:00.
func FormatOffset(offset int) string {
	return time.Unix(0, 0).In(time.FixedZone("", offset)).Format("-07:00")
}

// zoneAbbreviations are those that stand for one offset in practice. CST, IST and BST do not.
var zoneAbbreviations = []struct {
	names string
	hours int
}{
	{" Z UT UTC GMT WET ", 0}, {" CET WEST ", 1}, {" CEST EET SAST ", 2}, {" EEST MSK ", 3}, {" HKT SGT AWST ", 8},
	{" JST KST ", 9}, {" AEST ", 10}, {" AEDT ", 11}, {" NZST ", 12}, {" NZDT ", 13},
	{" EDT ", -4}, {" EST ", -5}, {" MDT ", -6}, {" MST PDT ", -7}, {" PST AKDT ", -8}, {" AKST ", -9}, {" HST ", -10},
}

// parseZone reads an upper-case zone such as Z, CET, +01:00, GMT+1 or -0500 EST.
// It returns NoOffset for an empty string and for an unknown abbreviation.
func parseZone(s string) (offset int, ok bool) {
	const maxAbbreviationLength = 5
	if s == "" {
		return NoOffset, true
	}
	if number := strings.TrimFunc(s, func(r rune) bool { return r == ' ' || 'A' <= r && r <= 'Z' }); number != "" {
		number, _, _ = strings.Cut(number, " ") // Go repeats the offset of a zone without a name
		return parseOffset(number)
	}
	for _, entry := range zoneAbbreviations {
		if strings.Contains(entry.names, " "+s+" ") {
			return entry.hours * secondsPerHour, true
		}
	}
	return NoOffset, len(s) <= maxAbbreviationLength
}

// parseOffset reads a sign and then h, hh, hhmm or hh:mm.
func parseOffset(s string) (offset int, ok bool) {
	if s == "" || s[0] != '+' && s[0] != '-' {
		return 0, false
	}
	hourDigits, minuteDigits, hasColon := strings.Cut(s[1:], ":")
	if !hasColon && len(hourDigits) > 2 {
		hourDigits, minuteDigits = s[1:len(s)-2], s[len(s)-2:]
	} else if !hasColon {
		minuteDigits = "0"
	}
	hours, minutes := whole(hourDigits), whole(minuteDigits)
	offset = hours*secondsPerHour + minutes*secondsPerMinute
	if s[0] == '-' {
		offset = -offset
	}
	return offset, 0 <= hours && hours < 24 && 0 <= minutes && minutes < 60
}
