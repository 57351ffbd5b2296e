package preprocess

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/numeric"
	"github.com/percept/percept/internal/read/cell"
)

// A Date is encoded as a linear trend, as the sine and cosine of its phase in each calendar cycle,
// and as its day of the month.
type Date struct {
	// Trend is clamped to the training range: new data is nearly always later,
	// and a network that extrapolates drifts without bound.
	Trend  Number  `json:"trend"`
	Cycles []Cycle `json:"cycles"`
	Month  *Month  `json:"month,omitempty"`
	// Horizon, unless 0, adds the input of ComputeElapsed, which a model's trend reads.
	Horizon float64 `json:"horizon,omitempty"`
}

// A Cycle is a period that the training dates span, and in which they have different phases.
type Cycle struct {
	Name    string  `json:"name"`
	Seconds float64 `json:"seconds"`
}

// ComputePhase returns the sine and the cosine of the phase of a Unix time.
func (c Cycle) ComputePhase(seconds float64) (sine, cosine float64) {
	_, phase := math.Modf(seconds / c.Seconds)
	return math.Sincos(2 * math.Pi * phase)
}

const (
	secondsPerDay  = 24 * 60 * 60
	secondsPerYear = 365.2425 * secondsPerDay
)

var calendarCycles = []Cycle{
	{Name: "day", Seconds: secondsPerDay},
	{Name: "half day", Seconds: secondsPerDay / 2},
	// The three harmonics of the week can represent any function of the weekday.
	{Name: "week", Seconds: 7 * secondsPerDay},
	{Name: "half week", Seconds: 7 * secondsPerDay / 2},
	{Name: "third of a week", Seconds: 7 * secondsPerDay / 3},
	{Name: "year", Seconds: secondsPerYear},
	{Name: "half year", Seconds: secondsPerYear / 2},
}

type dateKind struct{}

func (dateKind) describe() kindDescription {
	return kindDescription{name: "date", columnType: data.Date, isTabular: true}
}

func (dateKind) getEncoding(feature Feature) (encoding, bool) {
	return feature.Date, feature.Date != nil
}

func (dateKind) addSizeEstimate(estimate *sizeEstimate, _ *data.Column) {
	const maxDateWidth = 16
	estimate.width += maxDateWidth
	estimate.meanNonZeros += maxDateWidth
}

func (dateKind) learn(_ context.Context, input learnInput) (learnResult, error) {
	const typicalNonZeros = 5
	date := learnTrendAndCycles(input)
	if date == nil {
		return learnResult{}, nil
	}
	date.Month = learnMonth(input, date.Trend.Max-date.Trend.Min)
	return learnResult{feature: Feature{Date: date}, meanNonZeros: typicalNonZeros}, nil
}

// learnTrendAndCycles returns nil if the dates are all equal.
func learnTrendAndCycles(input learnInput) *Date {
	summary, _ := summarizeInliers(input)
	if summary.Deviation == 0 {
		return nil
	}
	date := &Date{Trend: Number{
		Shift:  summary.Mean,
		Spread: summary.Deviation,
		Limit:  scaledLimit,
		Fill:   summary.Mean,
		Flag:   summary.Count < len(input.rows),
		Min:    summary.Min,
		Max:    summary.Max,
	}}
	for _, cycle := range calendarCycles {
		requiredSpan := cycle.Seconds
		if cycle.Seconds > secondsPerYear/4 && !input.config.Format1Rules { // half a year is only a harmonic of the seasons
			requiredSpan = secondsPerYear
		}
		spansCycle := summary.Max-summary.Min >= 0.9*requiredSpan
		hasOtherPhase := func(row int32) bool {
			return math.Mod(input.column.Number(int(row))-summary.Min, cycle.Seconds) > 0
		}
		if spansCycle && slices.ContainsFunc(input.rows, hasOtherPhase) {
			date.Cycles = append(date.Cycles, cycle)
		}
	}
	return date
}

// MonthOffset returns the index of the first input of Month.
func (d *Date) MonthOffset() int { return d.Trend.width() + 2*len(d.Cycles) }

func (d *Date) width() int {
	return d.MonthOffset() + d.Month.width() + numeric.Indicator(d.Horizon > 0)
}

func (d *Date) effectiveWidth() int { return d.width() }

func (d *Date) formatInputSuffix(inputIndex int) string {
	switch {
	case inputIndex < d.Trend.width():
		return d.Trend.formatInputSuffix(inputIndex)
	case inputIndex >= d.MonthOffset()+d.Month.width():
		return " elapsed"
	case inputIndex >= d.MonthOffset():
		return d.Month.formatInputSuffix(inputIndex - d.MonthOffset())
	}
	cycleInputIndex := inputIndex - d.Trend.width()
	cycleName := d.Cycles[cycleInputIndex/2].Name
	if cycleInputIndex%2 == 0 {
		return " sine of " + cycleName
	}
	return " cosine of " + cycleName
}

func (d *Date) prepare() error {
	for _, cycle := range d.Cycles {
		if !(cycle.Seconds > 0) {
			return fmt.Errorf("the period of cycle %q must be > 0 seconds, got %g", cycle.Name, cycle.Seconds)
		}
	}
	return d.Trend.prepare()
}

// encode writes the inputs for a Unix time. All but the trend inputs of a missing date (NaN) stay 0.
func (d *Date) encode(seconds float64, out *writer) {
	d.Trend.encode(d.Trend.clampToTrainingRange(seconds), out)
	if math.IsNaN(seconds) {
		return
	}
	for i, cycle := range d.Cycles {
		sine, cosine := cycle.ComputePhase(seconds)
		out.setInput(d.Trend.width()+2*i, float32(sine))
		out.setInput(d.Trend.width()+2*i+1, float32(cosine))
	}
	if d.Month != nil {
		d.Month.encode(seconds, d.MonthOffset(), out)
	}
	if d.Horizon > 0 {
		out.setInput(d.width()-1, d.ComputeElapsed(seconds))
	}
}

func (*Date) tryEncodeFirstCell(*data.Column, *writer) bool { return false }

// bind accepts a column of another type only if all its cells are missing.
func (d *Date) bind(table *data.Table, column *data.Column) (binding, error) {
	if column.Type != data.Date {
		for row := range column.Len() {
			if !column.Missing(row) {
				return binding{}, fmt.Errorf("%s, column %q: got a %s, expected a date",
					table.Where(row), column.Name, column.Type)
			}
		}
	}
	result := binding{encodeCell: func(row int, out *writer) { d.encode(column.Number(row), out) }}
	if summary := column.Summary(); d.isFarOutOfRange(summary.Min) || d.isFarOutOfRange(summary.Max) {
		result.needsWarning = func(row int) bool { return d.isFarOutOfRange(column.Number(row)) }
		result.describeProblem = func() string {
			return fmt.Sprintf("a date far outside the training range of %s to %s",
				cell.FormatDate(d.Trend.Min), cell.FormatDate(d.Trend.Max))
		}
	}
	return result, nil
}

// isFarOutOfRange reports whether a Unix time is outside the training range by more than its length, and by more than a year.
func (d *Date) isFarOutOfRange(seconds float64) bool {
	const minMargin = 366 * secondsPerDay
	margin := max(d.Trend.Max-d.Trend.Min, minMargin)
	return seconds < d.Trend.Min-margin || seconds > d.Trend.Max+margin
}

func (d *Date) newReplaySampler(_ samplerInput, random *rand.Rand) func(*writer) {
	return func(out *writer) { d.encode(d.Trend.sampleUniform(random), out) }
}

func (*Date) tryEncodeReplaySample(replaySample, *rand.Rand, *writer) bool { return false }
