package onnx

import (
	"math"
	"time"

	"github.com/percept/percept/internal/numeric"
	"github.com/percept/percept/internal/preprocess"
	"github.com/percept/percept/onnx/internal/wire"
)

// encodeDate adds the inputs of a date feature, from offset on.
func (e *exporter) encodeDate(c *encoding, date *preprocess.Date, d dates, offset int) {
	b, trend := &e.builder, &date.Trend
	within := b.op("Min", b.op("Max", d.seconds, b.double(trend.Min)), b.double(trend.Max))
	x := b.flat(b.op("Where", d.missing, b.double(math.NaN()), within))
	c.numbers = append(c.numbers, number{Number: trend, x: x, place: offset})

	var parts []string // matrices of doubles
	offset += date.MonthOffset() - 2*len(date.Cycles)
	width := 2 * len(date.Cycles)
	if len(date.Cycles) > 0 {
		parts = append(parts, b.computeCycles(d.seconds, date.Cycles))
	}
	if date.Month != nil {
		parts = append(parts, b.computeMonthInputs(d.seconds, date.Month.Days)...)
		width += 1 + len(date.Month.Days)
	}
	if date.Horizon > 0 {
		seconds := b.op("Min", b.op("Max", d.seconds, b.double(trend.Min)), b.double(trend.Max+date.Horizon))
		parts = append(parts, b.op("Div", b.op("Sub", seconds, b.double(trend.Shift)), b.double(trend.Spread)))
		width++
	}
	if parts != nil {
		c.add(b.op("Where", d.missing, b.float(0), b.cast(b.join(parts...), wire.Float)), sequence(offset, width)...)
	}
}

// computeCycles returns the sine and the cosine of each cycle's phase, for a column of Unix seconds.
func (b *builder) computeCycles(seconds string, cycles []preprocess.Cycle) string {
	var periods, leads []float64
	for _, cycle := range cycles {
		// A cosine is a sine that leads by a quarter turn. ONNX Runtime has only sines of doubles.
		periods = append(periods, cycle.Seconds, cycle.Seconds)
		leads = append(leads, 0, math.Pi/2)
	}
	period := list(b, periods...)
	turns := b.op("Div", b.opWith("Mod", integer("fmod", 1), seconds, period), period)
	return b.op("Sin", b.op("Add", b.op("Mul", turns, b.double(2*math.Pi)), list(b, leads...)))
}

// computeMonthInputs returns the two parts of a preprocess.Month's inputs, for a column of Unix seconds.
func (b *builder) computeMonthInputs(seconds string, indicatorDays []int) []string {
	// A date is day -k of its month if the date k days later is day 1.
	shifts := []float64{0}
	expected := numeric.Convert[float64](indicatorDays)
	for i, day := range expected {
		shifts = append(shifts, max(-day, 0))
		expected[i] = max(day, 1)
	}
	days := b.computeDayOfMonth(b.op("Add", b.floorDivide(seconds, 24*time.Hour.Seconds()), list(b, shifts...)))
	middle := b.double(preprocess.MiddleOfMonth)
	return []string{
		b.op("Div", b.op("Sub", b.pick(days, 0), middle), middle),
		b.cast(b.op("Equal", b.pick(days, sequence(1, len(expected))...), list(b, expected...)), wire.Double),
	}
}

// computeDayOfMonth returns the day of the month, from 1, of days since the Unix epoch.
// It counts years from March, so that a leap day is the last of its year.
func (b *builder) computeDayOfMonth(unixDays string) string {
	const daysFromYear0, daysPer400Years, daysPer4Years, daysPer5Months = 719468, 146097, 1461, 153
	// reduce returns the day within a period whose mean length is length/count days. shift sets which periods are longer.
	reduce := func(days string, length, count, shift float64) string {
		scaled := b.op("Add", b.op("Mul", days, b.double(count)), b.double(shift))
		return b.floorDivide(b.op("Sub", scaled, b.op("Mul", b.floorDivide(scaled, length), b.double(length))), count)
	}
	dayOfCentury := reduce(b.op("Add", unixDays, b.double(daysFromYear0)), daysPer400Years, 4, 3)
	dayOfYear := reduce(dayOfCentury, daysPer4Years, 4, 3)
	return b.op("Add", reduce(dayOfYear, daysPer5Months, 5, 2), b.double(1))
}

func (b *builder) floorDivide(x string, divisor float64) string {
	return b.op("Floor", b.op("Div", x, b.double(divisor)))
}
