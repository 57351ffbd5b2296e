package preprocess

import (
	"maps"
	"math"
	"slices"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/numeric"
	"github.com/percept/percept/internal/split"
)

// A LevelEffect is a one-way random-effects analysis of variance of standardized targets, by the levels of a column.
// The variances are means over the target columns.
type LevelEffect struct {
	LevelCount      int
	BetweenVariance float64 // of the levels' true means
	WithinVariance  float64
	ZScore          float64 // of BetweenVariance, if the levels have no effect
}

// levelTotals are the row count and the sum of the standardized targets of each level.
type levelTotals struct {
	width  int
	counts []float64
	sums   []float64 // [levels, width]
}

func newLevelTotals(levelCount, width int) levelTotals {
	return levelTotals{width: width, counts: make([]float64, levelCount), sums: make([]float64, levelCount*width)}
}

func (t levelTotals) getSums(level int) []float64 { return t.sums[level*t.width:][:t.width] }

func (t levelTotals) getMean(level, column int) float64 {
	return t.sums[level*t.width+column] / t.counts[level]
}

// addRows adds each of rows to the level that getLevel returns, unless that is negative.
func (t levelTotals) addRows(targets *Targets, rows []int32, getLevel func(row int) int) {
	for _, row := range rows {
		if level := getLevel(int(row)); level >= 0 {
			t.counts[level]++
			targets.addStandardized(t.getSums(level), row)
		}
	}
}

// MeasureLevelEffect returns the effect of a column's levels on targets over rows. It is zero for a number column,
// unless that holds codes: repeated integers whose order says little about their effect.
func MeasureLevelEffect(column *data.Column, rows []int32, targets *Targets) LevelEffect {
	switch column.Type {
	case data.Category, data.Text:
		effect, _ := analyzeVariance(targets, rows, len(column.Levels()), column.Code)
		return effect
	case data.Number:
		return measureCodeEffect(column, rows, targets)
	}
	return LevelEffect{}
}

// MayHaveCodes reports whether the numbers among columns are few enough to be searched for codes.
// Many are measurements or pixels.
func MayHaveCodes(columns []*data.Column) bool {
	numberCount := 0
	for _, column := range columns {
		numberCount += numeric.Indicator(column.Type == data.Number)
		if numberCount == MinWideVector {
			return false
		}
	}
	return true
}

// tracksAnotherNumber reports whether a number column is strongly correlated with another of columns over rows.
// Its order then has a meaning, as that of a measurement has.
func tracksAnotherNumber(column *data.Column, columns []*data.Column, rows []int32) bool {
	const sampleSize, minCorrelation = 2000, 0.75
	rows = split.Sample(rows, sampleSize)
	own := Summarize(column, rows)
	return slices.ContainsFunc(columns, func(other *data.Column) bool {
		if other == column || other.Type != data.Number {
			return false
		}
		summary := Summarize(other, rows)
		var covariance float64
		for _, row := range rows {
			if product := (column.Number(int(row)) - own.Mean) * (other.Number(int(row)) - summary.Mean); !math.IsNaN(product) {
				covariance += product / float64(len(rows))
			}
		}
		return math.Abs(covariance) > minCorrelation*own.Deviation*summary.Deviation && summary.Deviation > 0
	})
}

// analyzeVariance returns the effect and the totals of the levels that getLevel assigns. A negative level is missing.
func analyzeVariance(targets *Targets, rows []int32, levelCount int, getLevel func(row int) int) (LevelEffect, levelTotals) {
	totals := newLevelTotals(levelCount, targets.width())
	var squares, fourthPowers float64
	for _, row := range rows {
		level := getLevel(int(row))
		if level < 0 {
			continue
		}
		totals.counts[level]++
		sums := totals.getSums(level)
		for column := range sums {
			z := targets.getStandardized(row, column)
			sums[column] += z
			squares += z * z
			fourthPowers += z * z * z * z
		}
	}
	var n, usedLevels, sumOfSquaredCounts, sumOfInverseCounts, levelSquares float64
	grandSums := make([]float64, totals.width)
	for level, count := range totals.counts {
		if count == 0 {
			continue
		}
		n += count
		usedLevels++
		sumOfSquaredCounts += count * count
		sumOfInverseCounts += 1 / count
		for column, sum := range totals.getSums(level) {
			levelSquares += sum * sum / count
			grandSums[column] += sum
		}
	}
	if usedLevels < 2 || n == usedLevels {
		return LevelEffect{}, totals
	}
	var grandSquares float64
	for _, sum := range grandSums {
		grandSquares += sum * sum / n
	}
	width := float64(totals.width)
	betweenDegrees, withinDegrees := usedLevels-1, n-usedLevels
	meanSquareBetween := (levelSquares - grandSquares) / betweenDegrees / width
	const minVariance = 1e-6
	meanSquareWithin := max((squares-levelSquares)/withinDegrees/width, minVariance)
	// With a heavy-tailed target or a rare class, levels of unequal size add to the variance of the F ratio.
	excessKurtosis := max(fourthPowers*n*width/(squares*squares+minVariance)-3, 0)
	sizeImbalance := max(sumOfInverseCounts-usedLevels*usedLevels/n, 0)
	degreeFactor := 1/betweenDegrees + 1/withinDegrees
	ratioVariance := (2*degreeFactor + excessKurtosis*sizeImbalance*degreeFactor*degreeFactor) / max(width-1, 1)
	effectiveCount := (n - sumOfSquaredCounts/n) / betweenDegrees
	return LevelEffect{
		LevelCount:      int(usedLevels),
		BetweenVariance: max(meanSquareBetween-meanSquareWithin, 0) / effectiveCount,
		WithinVariance:  meanSquareWithin,
		ZScore:          (meanSquareBetween/meanSquareWithin - 1) / math.Sqrt(ratioVariance),
	}, totals
}

// measureCodeEffect is MeasureLevelEffect for a number column.
func measureCodeEffect(column *data.Column, rows []int32, targets *Targets) LevelEffect {
	const minZScore, minRoughFraction = 4, 0.6
	ranks := rankIntegers(column, rows)
	if ranks == nil {
		return LevelEffect{}
	}
	getRank := func(row int) int {
		if rank, found := ranks[column.Number(row)]; found {
			return rank
		}
		return UnknownLevel
	}
	effect, totals := analyzeVariance(targets.winsorize(), rows, len(ranks), getRank)
	if effect.ZScore < minZScore {
		return LevelEffect{}
	}
	variance, zScore := totals.measureRoughness(effect)
	if zScore < minZScore || variance < minRoughFraction*effect.BetweenVariance {
		return LevelEffect{}
	}
	effect, _ = analyzeVariance(targets, rows, len(ranks), getRank)
	return effect
}

// rankIntegers returns the rank of each value that is repeated in rows. It is nil unless the values are
// integers, at least minLevels are repeated, and nearly all rows have one of those.
func rankIntegers(column *data.Column, rows []int32) map[float64]int {
	const maxExactInteger, sampleSize, minLevels, minCoverage = 1 << 53, 100, 15, 0.8
	isFractional := func(row int32) bool {
		value := column.Number(int(row))
		return math.Abs(value-math.Trunc(value)) > 0 || math.Abs(value) > maxExactInteger
	}
	if slices.ContainsFunc(split.Sample(rows, sampleSize), isFractional) {
		return nil
	}
	counts := map[float64]int{}
	valueCount := 0
	for _, row := range rows {
		if isFractional(row) {
			return nil
		}
		if !column.Missing(int(row)) {
			counts[column.Number(int(row))]++
			valueCount++
		}
	}
	ranks := map[float64]int{}
	repeatedCount := 0
	for _, value := range slices.Sorted(maps.Keys(counts)) {
		if counts[value] > 1 {
			ranks[value] = len(ranks)
			repeatedCount += counts[value]
		}
	}
	if len(ranks) < minLevels || float64(repeatedCount) < minCoverage*float64(valueCount) {
		return nil
	}
	return ranks
}

// measureRoughness compares each level's mean with the mean of its two neighbors. It returns the variance of level effects that
// would explain those differences if the effects were independent, and its z-score. A smooth function has none.
// No level has much weight, so neither has a function with a few special values, such as 0.
func (t levelTotals) measureRoughness(effect LevelEffect) (variance, zScore float64) {
	const (
		differenceGain = 1.5 // the variance of x - (left+right)/2 for independent values of variance 1
		overlapFactor  = 2   // by which overlapping differences raise the variance of their mean square
		maxRatio       = 10  // of a squared difference to its expectation
	)
	var sumOfRatios, termCount, weightedExcess, sumOfWeights float64
	for level := 1; level < len(t.counts)-1; level++ {
		noiseVariance := effect.WithinVariance * (1/t.counts[level] + (1/t.counts[level-1]+1/t.counts[level+1])/4)
		codeVariance := noiseVariance + differenceGain*effect.BetweenVariance
		weight := 1 / (codeVariance * codeVariance)
		for column := range t.width {
			difference := t.getMean(level, column) - (t.getMean(level-1, column)+t.getMean(level+1, column))/2
			sumOfRatios += min(difference*difference/noiseVariance, maxRatio)
			termCount++
			weightedExcess += weight * (min(difference*difference, maxRatio*codeVariance) - noiseVariance)
			sumOfWeights += weight
		}
	}
	return weightedExcess / sumOfWeights / differenceGain, (sumOfRatios - termCount) / math.Sqrt(2*overlapFactor*termCount)
}
