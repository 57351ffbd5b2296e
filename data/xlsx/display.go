package xlsx

import (
	"math"
	"strconv"
	"strings"

	"github.com/percept/percept/internal/read/cell"
)

// A display is the kind of thing that a number format shows. A positive one is a code, padded with
// zeros to that width.
type display int

const (
	asNumber display = -iota
	asDate
	asPercent
	asDuration // also a time of day
)

func (b *workbook) readStyles(s *scanner) error {
	custom := map[int]display{}
	formatID := func() int {
		id, _ := strconv.Atoi(s.attribute("numFmtId")) // without one, it is General
		return id
	}
	for s.next() && !s.opens("cellXfs") {
		if s.opens("numFmt") {
			custom[formatID()] = displayOf(s.attribute("formatCode"))
		}
	}
	for inCells := s.opens("cellXfs"); inCells && s.within("cellXfs"); {
		if s.opens("xf") {
			d, ok := custom[formatID()]
			if !ok {
				d = builtIn(formatID())
			}
			b.displays = append(b.displays, d)
		}
	}
	return s.err
}

// builtIn returns the display of a format that ECMA-376, part 1, 18.8.30, defines.
func builtIn(id int) display {
	switch {
	case id == 9 || id == 10:
		return asPercent
	case 14 <= id && id <= 17 || id == 22 || 27 <= id && id <= 31 || id == 36 || 50 <= id && id <= 58:
		return asDate
	case 18 <= id && id <= 21 || 32 <= id && id <= 35 || 45 <= id && id <= 47:
		return asDuration
	}
	return asNumber
}

// elapsedTime replaces the bracketed fields of a duration's format with one that withoutLiterals keeps.
var elapsedTime = strings.NewReplacer("[h]", "h", "[hh]", "h", "[m]", "h", "[mm]", "h", "[s]", "h", "[ss]", "h")

func displayOf(code string) display {
	const longestCode = 64
	switch code = withoutLiterals(elapsedTime.Replace(strings.ToLower(code))); {
	case strings.ContainsAny(code, "yd") || strings.Contains(code, "m") && !strings.ContainsAny(code, "hs:0#"): // m is also minutes
		return asDate
	case strings.ContainsAny(code, "hs"):
		return asDuration
	case strings.Contains(code, "%"):
		return asPercent
	case len(code) > 1 && strings.Trim(code, "0") == "":
		return display(min(len(code), longestCode))
	}
	return asNumber
}

// show spells a number so that nothing is lost: in full, as a date in ISO order, as a duration or as a percentage.
func (b *workbook) show(v float64, style int) string {
	const firstDay, lastDay = -693593, 2958466 // of the years 1 to 9999
	const maxDurationDays = 10_000             // beyond it, a time format shows only the time of a date
	d := asNumber
	if 0 <= style && style < len(b.displays) {
		d = b.displays[style]
	}
	switch {
	case d == asDuration && b.isLegacy:
	case d == asDuration && math.Abs(v) < maxDurationDays:
		return cell.FormatDuration(math.Round(v*24*60*60*1000) / 1000)
	case (d == asDate || d == asDuration) && firstDay <= v && v < lastDay:
		return cell.FormatDate(b.seconds(v))
	case d == asPercent:
		return significant(100*v) + "%"
	case d > 0 && v >= 0 && v == math.Floor(v):
		digits := significant(v)
		return strings.Repeat("0", max(int(d)-len(digits), 0)) + digits
	}
	return significant(v)
}

// significant spells the 15 digits that Excel shows at most. Any more are the noise of its arithmetic.
func significant(v float64) string {
	const digits = 15
	text := cell.FormatNumber(v)
	if len(text) <= digits {
		return text
	}
	v, _ = strconv.ParseFloat(strconv.FormatFloat(v, 'e', digits-1, 64), 64) // out of range is infinite
	return cell.FormatNumber(v)
}

// seconds returns the Unix time of a serial day, to the millisecond.
func (b *workbook) seconds(serial float64) float64 {
	epoch := 25569.0
	if b.from1904 {
		epoch = 24107
	} else if 0 <= serial && serial < 60 { // before 29 February 1900, which Excel believes in
		epoch--
	}
	return math.Round((serial-epoch)*24*60*60*1000) / 1000
}

// withoutLiterals removes a format's quoted, escaped and bracketed parts.
func withoutLiterals(code string) string {
	var kept strings.Builder
	for code != "" {
		first, rest := code[0], code[1:]
		switch first {
		case '"':
			_, rest, _ = strings.Cut(rest, `"`)
		case '[':
			_, rest, _ = strings.Cut(rest, "]")
		case '\\', '_', '*':
			rest = rest[min(1, len(rest)):]
		default:
			kept.WriteByte(first)
		}
		code = rest
	}
	return kept.String()
}
