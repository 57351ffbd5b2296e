package onnx

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/onnx/internal/wire"
)

// dates are a column of wall-clock Unix seconds, and a column that says which of them are missing.
type dates struct{ seconds, missing string }

// The dates that a graph reads, as regular expressions.
const (
	yearDigits  = `\d{4}`
	monthDigits = `(0?[1-9]|1[0-2])`
	dayDigits   = `(0?[1-9]|[12]\d|3[01])`
	clockDigits = `([ T]([01]?\d|2[0-3]):[0-5]\d(:[0-5]\d(\.\d+)?)?(Z|[-+]([01]\d|2[0-3])(:?[0-5]\d)?)?)?`
)

// A dayOrder is a way to write a day as three numbers.
type dayOrder struct {
	parts   [3]string
	marks   string  // that may stand between them
	places  []int64 // of the year, the month and the day
	example string
}

var yearFirst = dayOrder{[3]string{yearDigits, monthDigits, dayDigits}, "-/.", []int64{0, 1, 2}, "2024-12-31"}

// yearLast returns how a column's days read when they end in the year.
func yearLast(spelling *cell.Spelling) dayOrder {
	switch spelling.DateOrder {
	case "mdy":
		return dayOrder{[3]string{monthDigits, dayDigits, yearDigits}, "-/", []int64{2, 0, 1}, "12/31/2024"}
	case "dmy":
		return dayOrder{[3]string{dayDigits, monthDigits, yearDigits}, "-/.", []int64{2, 1, 0}, "31/12/2024"}
	}
	return dayOrder{[3]string{dayDigits, monthDigits, yearDigits}, ".", []int64{2, 1, 0}, "31.12.2024"} // points need no order
}

func (o dayOrder) pattern() string {
	var days []string
	for _, mark := range o.marks {
		days = append(days, strings.Join(o.parts[:], fmt.Sprintf("[%c]", mark)))
	}
	return "(" + strings.Join(days, "|") + ")" + clockDigits
}

// readDates parses an input of strings: days with the year first, or in the order of the
// training column, and an optional time. Like the library, it converts a time with an offset to the column's zone.
func (e *exporter) readDates(input string, spelling *cell.Spelling) dates {
	b, words := &e.builder, spelling.MissingWords()
	x := b.column(input)
	missing := b.cast(b.lookUp(x, words, slices.Repeat([]int64{1}, len(words)), 0), wire.Bool)
	x = b.op("Where", missing, scalar(b, yearFirst.example), x)

	own := yearLast(spelling)
	isYearFirst := b.opWith("RegexFullMatch", text("pattern", yearFirst.pattern()), x)
	readable := b.op("Or", isYearFirst, b.opWith("RegexFullMatch", text("pattern", own.pattern()), x))
	rule := fmt.Sprintf("input %q takes dates like %s or %s, with or without a time like 23:59:59", input, yearFirst.example, own.example)
	e.note(rule)

	parts := b.split(b.replace(b.require(readable, x, rule), "T", " ", 2), " ", 2)
	day, clock := b.pick(parts, 0), b.pick(parts, 1)
	numbers := b.cast(b.split(b.replace(b.replace(day, "/", "-", 3), ".", "-", 3), "-", 3), wire.Double)
	numbers = b.op("Where", isYearFirst, numbers, b.pick(numbers, own.places...))
	midnight := b.midnight(numbers)
	// A day that its month lacks would start no earlier than the next month does.
	nextMonth := b.midnight(b.op("Add", b.op("Mul", numbers, list(b, 1.0, 1, 0)), list(b, 0.0, 1, 1)))
	clock = b.require(b.op("Less", midnight, nextMonth), clock, rule+", on days that exist")
	wallClock := b.op("Add", midnight, b.sinceMidnight(clock))
	if spelling.Zone != nil {
		wallClock = b.convertToZone(wallClock, clock, spelling.Zone)
	}
	return dates{wallClock, missing}
}

// convertToZone is cell.Zone.Convert for the rows of wallClock whose string in clock ends in a UTC offset.
func (b *builder) convertToZone(wallClock, clock string, zone *cell.Zone) string {
	offset := b.op("Sub", b.parseOffset(clock, "+"), b.parseOffset(clock, "-"))
	instant := b.op("Sub", wallClock, offset)
	zoneOffset := b.double(float64(zone.Offset))
	if len(zone.Transitions) > 0 {
		var starts, steps []float64
		previous := int64(zone.Offset)
		for _, transition := range zone.Transitions {
			starts = append(starts, float64(transition[0]))
			steps = append(steps, float64(transition[1]-previous))
			previous = transition[1]
		}
		passedSteps := b.op("Where", b.op("Less", instant, list(b, starts...)), b.double(0), list(b, steps...))
		zoneOffset = b.op("Add", zoneOffset, b.sumRows(passedSteps))
	}
	hasOffset := b.opWith("RegexFullMatch", text("pattern", `.*[-+Z].*`), clock)
	return b.op("Where", hasOffset, b.op("Add", wallClock, b.op("Sub", zoneOffset, offset)), wallClock)
}

// parseOffset returns the seconds in the hh, hhmm or hh:mm that follows sign in each clock, and 0 for a clock without sign.
func (b *builder) parseOffset(clock, sign string) string {
	offset := b.pick(b.split(clock, sign, 2), 1)
	digits := b.cast(b.op("StringConcat", scalar(b, "0"), b.replace(offset, ":", "", 2)), wire.Double)
	hasOnlyHours := b.opWith("RegexFullMatch", text("pattern", `\d\d`), offset)
	hours := b.op("Where", hasOnlyHours, digits, b.op("Floor", b.op("Div", digits, b.double(100))))
	minutes := b.op("Where", hasOnlyHours, b.double(0), b.op("Sub", digits, b.op("Mul", hours, b.double(100))))
	return b.op("Add", b.op("Mul", hours, b.double(time.Hour.Seconds())), b.op("Mul", minutes, b.double(time.Minute.Seconds())))
}

// require returns x, and fails the run unless all of ok is true. ONNX has no assertion, but
// an index out of range is an error, which runtimes report with the name of the node.
func (b *builder) require(ok, x, rule string) string {
	nothing := b.op("Gather", list(b, ""), b.cast(b.op("Not", ok), wire.Int64))
	b.lastNode().Name = rule
	return b.op("StringConcat", x, nothing)
}

// split returns the first so many parts of a column of strings. Those that a string lacks are empty.
func (b *builder) split(x, mark string, count int) string {
	parts := b.opWith("StringSplit", text("delimiter", mark), b.op("StringConcat", x, scalar(b, strings.Repeat(mark, count))))
	b.lastNode().Outputs = append(b.lastNode().Outputs, b.claim(parts+"_counts"))
	return b.pick(b.flat(parts), sequence(0, count)...)
}

// replace joins the first so many parts of each string with another mark.
func (b *builder) replace(x, mark, with string, count int) string {
	parts, glue := b.split(x, mark, count), scalar(b, with)
	x = b.pick(parts, 0)
	for _, i := range sequence(1, count-1) {
		x = b.op("StringConcat", b.op("StringConcat", x, glue), b.pick(parts, i))
	}
	return x
}

// midnight returns the Unix seconds at which days start, given columns of years, months and days.
func (b *builder) midnight(numbers string) string {
	// Years that start in March have their leap day last, so the months start on fixed days.
	origin := time.Date(0, time.March, 1, 0, 0, 0, 0, time.UTC)
	starts := make([]float64, 1+12+1)
	for i := range 12 {
		start := origin.AddDate(0, i, 0)
		starts[start.Month()] = float64(start.Unix())
	}
	starts[1+12] = starts[time.January] // of the next calendar year
	year, month, day := b.pick(numbers, 0), b.pick(numbers, 1), b.pick(numbers, 2)
	year = b.op("Sub", year, b.cast(b.op("Less", month, b.double(float64(time.March))), wire.Double))
	whole := b.op("Floor", b.op("Div", year, list(b, 1.0, 4, 100, 400)))
	days := b.op("Add", b.sumRows(b.op("Mul", whole, list(b, 365.0, 1, -1, 1))), b.op("Sub", day, b.double(1)))
	return b.op("Add", b.op("Mul", days, b.double(24*time.Hour.Seconds())), b.op("Gather", list(b, starts...), b.cast(month, wire.Int64)))
}

// sinceMidnight returns the seconds of times of day, and 0 for an empty one.
func (b *builder) sinceMidnight(clock string) string {
	for _, zone := range []string{"Z", "+", "-"} {
		clock = b.split(clock, zone, 1)
	}
	numbers := b.cast(b.op("StringConcat", scalar(b, "0"), b.split(clock, ":", 3)), wire.Double)
	return b.sumRows(b.op("Mul", numbers, list(b, time.Hour.Seconds(), time.Minute.Seconds(), 1)))
}
