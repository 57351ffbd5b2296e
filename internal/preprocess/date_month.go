package preprocess

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"time"
)

// A Month encodes the day of the month: as a number from -1 to 1, and then by an indicator for each of Days.
type Month struct {
	// Days count from the start of the month if they are positive. -1 is its last day, and -2 the day before that.
	Days []int `json:"days"`
}

const (
	maxDaysFromEnd = 3
	// MiddleOfMonth is subtracted from the day of the month, and divides the result.
	MiddleOfMonth   = 16
	minMonthSeconds = 28 * secondsPerDay
)

// getDayOfMonth returns the day of a Unix time in its month, counted from the start and from the end as in Month.Days.
func getDayOfMonth(seconds float64) (fromStart, fromEnd int) {
	year, month, day := time.Unix(int64(math.Floor(seconds)), 0).UTC().Date()
	dayCount := time.Date(year, month+1, 0, 0, 0, 0, 0, time.UTC).Day()
	return day, day - dayCount - 1
}

func (m *Month) width() int {
	if m == nil {
		return 0
	}
	return 1 + len(m.Days)
}

func (m *Month) formatInputSuffix(inputIndex int) string {
	if inputIndex == 0 {
		return " day of month"
	}
	return " is day " + strconv.Itoa(m.Days[inputIndex-1])
}

// encode writes the inputs for a Unix time, from firstInput on.
func (m *Month) encode(seconds float64, firstInput int, out *writer) {
	fromStart, fromEnd := getDayOfMonth(seconds)
	out.setInput(firstInput, float32(fromStart-MiddleOfMonth)/MiddleOfMonth)
	for i, day := range m.Days {
		if day == fromStart || day == fromEnd {
			out.setInput(firstInput+1+i, 1)
		}
	}
}

// learnMonth returns the encoding of a date column whose range has the given length. It is nil unless the dates
// span two months and have many days of the month.
func learnMonth(input learnInput, spanSeconds float64) *Month {
	const minDistinctDays = 10
	if input.config.Format1Rules || input.config.Unscaled || spanSeconds < 2*minMonthSeconds {
		return nil
	}
	levelByDate := map[float64]int{}
	getDate := func(row int) float64 { return math.Floor(input.column.Number(row) / secondsPerDay) }
	for _, row := range input.rows {
		if !input.column.Missing(int(row)) {
			levelByDate[getDate(int(row))] = 0
		}
	}
	dates := slices.Sorted(maps.Keys(levelByDate))
	distinctDays := map[int]bool{}
	for level, date := range dates {
		levelByDate[date] = level
		day, _ := getDayOfMonth(date * secondsPerDay)
		distinctDays[day] = true
	}
	if len(distinctDays) < minDistinctDays {
		return nil
	}
	month := &Month{Days: []int{-1}}
	if targets := input.config.Targets; targets != nil {
		totals := newLevelTotals(len(dates), targets.width())
		totals.addRows(targets, input.rows, func(row int) int {
			if level, found := levelByDate[getDate(row)]; found {
				return level
			}
			return UnknownLevel
		})
		month.Days = selectDays(dates, totals)
	}
	return month
}

// selectDays returns the last day of the month, and each day on which the mean target clearly differs from that of nearby dates.
// totals has a level for each of dates, which count days since the Unix epoch.
func selectDays(dates []float64, totals levelTotals) []int {
	const minZScore = 3
	isSelected := map[int]bool{-1: true}
	for column := range totals.width {
		residuals := computeLocalResiduals(totals, column)
		sums, counts := map[int]float64{}, map[int]float64{}
		var meanSquare float64
		for level, date := range dates {
			fromStart, fromEnd := getDayOfMonth(date * secondsPerDay)
			for _, day := range []int{fromStart, fromEnd} {
				sums[day] += residuals[level]
				counts[day]++
			}
			meanSquare += residuals[level] * residuals[level] / float64(len(dates))
		}
		for day, sum := range sums {
			if day >= -maxDaysFromEnd && counts[day] > 1 && sum*sum > minZScore*minZScore*meanSquare*counts[day] {
				isSelected[day] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(isSelected))
}

// computeLocalResiduals returns each level's mean less the median of the means around it, times the square root of its count.
func computeLocalResiduals(totals levelTotals, column int) []float64 {
	const radius = 3
	residuals := make([]float64, len(totals.counts))
	var window []float64
	for level, count := range totals.counts {
		window = window[:0]
		for neighbor := max(level-radius, 0); neighbor <= min(level+radius, len(residuals)-1); neighbor++ {
			window = append(window, totals.getMean(neighbor, column))
		}
		slices.Sort(window)
		residuals[level] = (totals.getMean(level, column) - window[len(window)/2]) * math.Sqrt(count)
	}
	// The median of a skewed target is not its mean.
	var mean float64
	for _, residual := range residuals {
		mean += residual / float64(len(residuals))
	}
	for level := range residuals {
		residuals[level] -= mean
	}
	return residuals
}
