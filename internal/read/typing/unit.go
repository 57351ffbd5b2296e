package typing

import (
	"math"
	"slices"
	"sort"
	"strings"

	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/internal/read/draft"
)

// A parsedWord is one distinct word of a column that reads as a quantity or a date.
type parsedWord struct {
	cell.Reading
	code, count int32 // its index in the column's words, and its number of cells
}

func (w *parsedWord) getValue() float64 { return w.Under(w.Only()) }

// A unitUsage describes the cells of a column that have one unit.
type unitUsage struct {
	cellCount     int
	fractionCount int // of cells within ±cell.MaxTypicalFraction
	minMagnitude  float64
	maxMagnitude  float64
	firstWord     string
}

func (u unitUsage) isMostlyFractions() bool { return 2*u.fractionCount > u.cellCount }

// chooseUnit returns a spelling with only the fields that give the quantities of c one unit.
// In a workbook, a percentage is a fraction with a display format.
func chooseUnit(c *draft.Column, words []parsedWord, isWorkbook bool) (s cell.Spelling) {
	if !slices.ContainsFunc(words, func(word parsedWord) bool { return word.Unit != "" }) {
		return s
	}
	usages := map[string]unitUsage{}
	unit := "" // the most frequent one
	for i := range words {
		word := &words[i]
		magnitude := math.Abs(word.getValue())
		if word.Unit == "" && magnitude == 0 { // zero suits every unit
			continue
		}
		usage := usages[word.Unit]
		if usage.cellCount == 0 {
			usage.firstWord = c.Words[word.code]
			usage.minMagnitude = magnitude
		}
		usage.cellCount += int(word.count)
		if magnitude <= cell.MaxTypicalFraction {
			usage.fractionCount += int(word.count)
		}
		usage.minMagnitude = min(usage.minMagnitude, magnitude)
		usage.maxMagnitude = max(usage.maxMagnitude, magnitude)
		usages[word.Unit] = usage
		if word.Unit != "" && (unit == "" || usage.cellCount > usages[unit].cellCount) {
			unit = word.Unit
		}
	}
	bare := usages[""]
	_, isMultiplier := cell.FindMultiplier(unit)
	clockCount := 0
	for _, clockUnit := range []string{cell.ClockUnit, cell.ShortClockUnit, cell.MinuteClockUnit} {
		clockCount += usages[clockUnit].cellCount
	}
	switch {
	case unit == "%" && (isWorkbook || bare.isMostlyFractions() && !usages[unit].isMostlyFractions()):
		s.Percent = true
	case unit == "%" || cell.Currency(unit):
		s.Unit = unit
	case isMultiplier && hasMultipliers(usages):
		s.Multipliers = true
	case usages[unit].cellCount < bare.cellCount: // among ages in years, 6 months is no age of 6
	case clockCount > 0 && cell.FindTimeUnit(unit) > 0:
		s.Unit = cell.SecondUnit
		s.MinutesFirst = hasMinutesFirst(usages)
	default:
		s.Unit = unit
	}
	return s
}

// hasMultipliers reports whether a column's values are plain numbers, abbreviated with multipliers.
// Otherwise its most frequent multiplier is its unit, as in 5.5 Lakh.
func hasMultipliers(usages map[string]unitUsage) bool {
	for unit, usage := range usages {
		multiplier, ok := cell.FindMultiplier(unit)
		isKelvin := strings.HasSuffix(usage.firstWord, " K") || unit == "K" && usage.minMagnitude >= 1000 // a lamp's 2700K
		if ok && !multiplier.IsAmbiguous && (multiplier.IsSymbol && !isKelvin || usages[""].cellCount > 0 && unit != "K") {
			return true
		}
	}
	return false
}

// hasMinutesFirst reports whether a column's clocks of two fields are minutes and seconds.
// They are if they cannot be times of day, or if the clocks of three fields are those few that reach an hour.
func hasMinutesFirst(usages map[string]unitUsage) bool {
	const hour = 60 * 60
	short, long := usages[cell.ShortClockUnit], usages[cell.ClockUnit]
	hasHours := strings.Count(long.firstWord, ":") == 2 && long.maxMagnitude < 10*hour
	fitsAnHour := short.cellCount > 0 && short.maxMagnitude < 60*hour
	return usages[cell.MinuteClockUnit].cellCount > 0 || fitsAnHour && (short.maxMagnitude >= 25*hour || hasHours)
}

// setUnit copies the fields that chooseUnit sets.
func (r *Rule) setUnit(from *cell.Spelling) {
	r.Unit = from.Unit
	r.Multipliers = from.Multipliers
	r.MinutesFirst = from.MinutesFirst
	r.Percent = from.Percent
}

// RecordScale sets the fields of s that decide the scale of a later percentage, from a column's values.
func RecordScale(s *cell.Spelling, values *draft.Numbers) {
	const maxRatio = 10 // a column of larger values holds no fractions
	low, high := values.Range()
	s.Fraction = s.Unit == "" && low >= 0 && high <= 1
	if !isPercentage(s) && (s.Unit != "" || s.Fraction || low >= maxRatio) {
		return
	}
	if magnitudes := estimateMagnitudes(values); isPercentage(s) || magnitudes.Median < maxRatio {
		s.Magnitudes = magnitudes
	}
}

// settlePercentScale gives all the percentages of a column the scale of most of them.
// They can differ in new data for bare numbers that may be either fractions or points.
func (r *Rule) settlePercentScale() {
	switch s := &r.survey; {
	case s.fractionCount == 0 || s.pointCount == 0:
	case s.fractionCount > s.pointCount:
		r.Percent = true
	default:
		r.Magnitudes = cell.Magnitudes{}
	}
}

func isPercentage(s *cell.Spelling) bool { return s.Percent || s.Unit == "%" }

// estimateMagnitudes takes its quantiles from evenly spaced rows. It returns zero if they are all zero or missing.
func estimateMagnitudes(values *draft.Numbers) cell.Magnitudes {
	const maxSampleSize = 41
	sample := make([]float64, 0, maxSampleSize)
	rowCount := values.Len()
	sampleSize := min(rowCount, maxSampleSize)
	for i := range sampleSize {
		if magnitude := math.Abs(values.At(i * rowCount / sampleSize)); magnitude > 0 {
			sample = append(sample, magnitude)
		}
	}
	if len(sample) == 0 {
		return cell.Magnitudes{}
	}
	// slices.Sort would add an instantiation to every program that only predicts.
	sort.Slice(sample, func(i, j int) bool { return sample[i] < sample[j] })
	low, high := values.Range()
	return cell.Magnitudes{Low: sample[len(sample)/20], Median: sample[len(sample)/2], Max: max(-low, high)}
}

// checkScale returns an error if most of the bare numbers in a column of percentages are off by a factor of 100.
// source is the column before its conversion to values. A batch after the first counts as at least minSampleSize numbers.
func (r *Rule) checkScale(source *draft.Column, values *draft.Numbers, minSampleSize int) *CellError {
	m := r.Magnitudes
	maxFraction := min(1.25*m.Max/100, m.Low)
	minPoints := max(2*m.Max, 1)
	bareCount, wrongCount, firstRow := 0, 0, 0
	for row := range values.Len() {
		magnitude := math.Abs(values.At(row))
		if !(magnitude > 0) || source.Kind == draft.Word && strings.ContainsAny(source.Text(row), "%％") {
			continue
		}
		bareCount++
		if r.Percent && magnitude > minPoints || !r.Percent && magnitude < maxFraction {
			if wrongCount == 0 {
				firstRow = row
			}
			wrongCount++
		}
	}
	if 2*wrongCount <= max(bareCount, minSampleSize) {
		return nil
	}
	return &CellError{Row: firstRow, Column: r.Name, Cell: source.Text(firstRow), Err: newScaleError(r.Percent, m.Median)}
}
