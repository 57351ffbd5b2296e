package arff

import (
	"cmp"
	"strings"
	"time"
)

// defaultDatePattern is the pattern of a date attribute that declares none.
const defaultDatePattern = "yyyy-MM-dd'T'HH:mm:ss"

// layoutElements maps a run of one letter in a pattern of Java's SimpleDateFormat to its element in a layout of
// package time. A run that is not listed has the element of its longest listed prefix.
var layoutElements = map[string]string{
	"y": "2006", "yy": "06", "yyy": "2006",
	"M": "1", "MMM": "Jan", "MMMM": "January",
	"d": "2", "D": "002", "E": "Mon", "EEEE": "Monday",
	"H": "15", "h": "3", "a": "PM", "m": "4", "s": "5", "S": "999",
	"z": "MST", "Z": "Z0700", "X": "Z07", "XX": "Z0700", "XXX": "Z07:00",
}

// A dateFormat rewrites the cells of a date attribute in a form that has only one reading.
type dateFormat struct {
	input, output string // layouts of package time
	order         string // dmy or mdy, if the year comes last
}

// parseDatePattern returns the format for a SimpleDateFormat pattern, or nil if it has a letter without an element.
func parseDatePattern(pattern string) *dateFormat {
	var layout strings.Builder
	var letters string // one for each run
	hasShortYear := false
	for pattern = cmp.Or(pattern, defaultDatePattern); pattern != ""; {
		first := pattern[:1]
		switch lower := first[0] | 0x20; {
		case first == "'":
			var literal string
			literal, pattern, _ = strings.Cut(pattern[1:], "'")
			layout.WriteString(cmp.Or(literal, "'"))
		case lower < 'a' || lower > 'z':
			layout.WriteString(first)
			pattern = pattern[1:]
		case layoutElements[first] == "":
			return nil
		default:
			rest := strings.TrimLeft(pattern, first)
			run := pattern[:min(len(pattern)-len(rest), len("MMMM"))]
			for layoutElements[run] == "" {
				run = run[1:]
			}
			layout.WriteString(layoutElements[run])
			letters += first
			hasShortYear = hasShortYear || run == "yy"
			pattern = rest
		}
	}
	return &dateFormat{input: layout.String(), output: chooseOutputLayout(letters, hasShortYear), order: findDateOrder(letters)}
}

func chooseOutputLayout(letters string, hasShortYear bool) string {
	const clock = "15:04:05.999999999"
	layout := "2006-01-02 " + clock
	switch {
	case !strings.ContainsAny(letters, "yMdD"):
		return clock
	case hasShortYear: // the column's other cells decide the century
		layout = "2 Jan 06 " + clock
	}
	switch {
	case strings.Contains(letters, "z"):
		return layout + " MST"
	case strings.ContainsAny(letters, "ZX"):
		return layout + "-07:00"
	}
	return layout
}

func findDateOrder(letters string) string {
	switch {
	case strings.Contains(letters, "dMy"):
		return "dmy"
	case strings.Contains(letters, "Mdy"):
		return "mdy"
	}
	return ""
}

// normalize returns text in the output layout, or unchanged if it does not match the pattern.
func (f *dateFormat) normalize(text string) string {
	t, err := time.ParseInLocation(f.input, text, time.UTC)
	if err != nil {
		return text
	}
	return t.Format(f.output)
}
