package pipeline

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/preprocess"
	"github.com/percept/percept/internal/split"
)

// A trendRule says how to fit a trendLine.
type trendRule struct {
	column *data.Column
	// fraction is the last part of the training range from which the slope comes.
	fraction   float64
	isTrending []bool // for each target
}

// A seasonalFit is the least-squares fit of one target to time, with a change of slope at a knot, and to the calendar cycles.
type seasonalFit struct {
	date         *preprocess.Date
	knot         float64   // in the units of Date.ComputeElapsed
	coefficients []float64 // of appendRegressors
}

const (
	maxTrendRows = 20_000
	slopeIndex   = 1 // of the coefficient of the time after the knot
)

// appendRegressors appends 1, the time after and before the knot, and the sine and cosine of each cycle.
func (f seasonalFit) appendRegressors(dst []float64, seconds float64) []float64 {
	elapsed := float64(f.date.ComputeElapsed(seconds)) - f.knot
	dst = append(dst, 1, max(elapsed, 0), min(elapsed, 0))
	for _, cycle := range f.date.Cycles {
		sine, cosine := cycle.ComputePhase(seconds)
		dst = append(dst, sine, cosine)
	}
	return dst
}

func (f seasonalFit) predict(seconds float64) float64 {
	return floats.Dot(f.appendRegressors(nil, seconds), f.coefficients)
}

// A series is the Unix times and the values of one target, in a sample of the rows that have both.
type series struct{ times, values []float64 }

func (p problem) readSeries(column *data.Column, rows []int32, unit int) (s series) {
	for _, row := range split.Sample(rows, maxTrendRows) {
		value := p.targets.Values[int(row)*len(p.target.Columns)+unit]
		if !column.Missing(int(row)) && !math.IsNaN(value) {
			s.times = append(s.times, column.Number(int(row)))
			s.values = append(s.values, value)
		}
	}
	return s
}

// fitSeasonal returns the fit of s whose knot leaves the last fraction of the training range.
func fitSeasonal(s series, date *preprocess.Date, fraction float64) seasonalFit {
	const ridge = 1e-6 // relative to the row count; some regressors may be constant or equal
	knotSeconds := date.Trend.Max - fraction*(date.Trend.Max-date.Trend.Min)
	fit := seasonalFit{date: date, knot: float64(date.ComputeElapsed(knotSeconds))}
	regressors := fit.appendRegressors(nil, knotSeconds)
	width := len(regressors)
	x := mat.NewVecDense(width, regressors)
	gram := mat.NewSymDense(width, nil)
	moments := mat.NewVecDense(width, nil)
	for i, seconds := range s.times {
		fit.appendRegressors(regressors[:0], seconds)
		gram.SymRankOne(gram, 1, x)
		moments.AddScaledVec(moments, s.values[i], x)
	}
	for i := 1; i < width; i++ {
		gram.SetSym(i, i, gram.At(i, i)+ridge*float64(len(s.times)))
	}
	fit.coefficients = make([]float64, width)
	var cholesky mat.Cholesky
	if cholesky.Factorize(gram) { // it fails only without rows
		_ = cholesky.SolveVecTo(mat.NewVecDense(width, fit.coefficients), moments) // the error only warns of the condition number
	}
	return fit
}

// fitTrendLine returns the line of rule over rows, or nil if their dates are all equal.
func (p problem) fitTrendLine(rule trendRule, rows []int32) *trendLine {
	date := preprocess.LearnDate(p.table, rule.column, rows)
	if date == nil {
		return nil
	}
	line := &trendLine{column: rule.column, date: date}
	first, last := date.ComputeElapsed(date.Trend.Min), date.ComputeElapsed(date.Trend.Max)
	for unit, isTrending := range rule.isTrending {
		var slope float32
		if isTrending {
			slope = float32(fitSeasonal(p.readSeries(rule.column, rows, unit), date, rule.fraction).coefficients[slopeIndex])
		}
		line.Slopes = append(line.Slopes, slope)
		line.Intercepts = append(line.Intercepts, -max(slope*first, slope*last))
	}
	return line
}

// proposeTrend returns the rule for the trends in column that are clear in fold.Train, that
// fold.Test does not contradict, and that stay clear with it. It returns nil if there are none.
func (p problem) proposeTrend(column *data.Column, fold split.Fold) *trendRule {
	const minImprovement = 1.2 // a shorter part of the range gives a noisier slope
	if !slices.Contains(p.features, column) {
		return nil
	}
	date := preprocess.LearnDate(p.table, column, fold.Train)
	allRows := slices.Concat(fold.Train, fold.Test)
	finalDate := preprocess.LearnDate(p.table, column, allRows)
	if date == nil || finalDate == nil {
		return nil
	}
	var best *trendRule
	bestScore := 0.0
	for _, fraction := range []float64{1, 0.5, 0.25} {
		rule := trendRule{column: column, fraction: fraction}
		totalScore := 0.0
		for unit := range p.target.Columns {
			earlier := p.readSeries(column, fold.Train, unit)
			fit := fitSeasonal(earlier, date, fraction)
			score := 0.0
			all := p.readSeries(column, allRows, unit)
			if fit.isClear(earlier) && fitSeasonal(all, finalDate, fraction).isClear(all) {
				score = fit.scoreContinuation(p.readSeries(column, fold.Test, unit), stat.Variance(earlier.values, nil))
			}
			rule.isTrending = append(rule.isTrending, score > 0)
			totalScore += score
		}
		if totalScore > minImprovement*bestScore {
			best, bestScore = &rule, totalScore
		}
	}
	return best
}

// isClear reports whether the line after the knot stands out from the noise, and is much larger than
// the slow deviations from it, unlike in a random walk.
func (f seasonalFit) isClear(s series) bool {
	const binCount, minRSquared, minZScore = 8, 0.95, 5
	var sums, counts [binCount]float64
	var squares, rowCount float64
	length := float64(f.date.ComputeElapsed(f.date.Trend.Max)) - f.knot
	for i, seconds := range s.times {
		elapsed := float64(f.date.ComputeElapsed(seconds)) - f.knot
		if elapsed < 0 {
			continue
		}
		bin := min(int(binCount*elapsed/length), binCount-1)
		residual := s.values[i] - f.predict(seconds)
		sums[bin] += residual
		counts[bin]++
		squares += residual * residual
		rowCount++
	}
	noiseVariance := squares / rowCount
	var slowVariance float64 // of the bins' means, less what the noise adds to that
	for bin, count := range counts {
		if count > 0 {
			slowVariance += (sums[bin]*sums[bin]/count - noiseVariance) / count / binCount
		}
	}
	const uniformVariance = 1.0 / 12
	rise := f.coefficients[slopeIndex] * length
	lineVariance := rise * rise * uniformVariance
	return rowCount*lineVariance > minZScore*minZScore*noiseVariance && lineVariance > minRSquared*(lineVariance+slowVariance)
}

// scoreContinuation returns variance over the fit's mean squared error on later rows.
// It is 0 if those rows contradict that the line goes on past the training range.
func (f seasonalFit) scoreContinuation(later series, variance float64) float64 {
	const minCoefficient = 0.6
	last := float64(f.date.ComputeElapsed(f.date.Trend.Max))
	var products, incrementSquares, errorSquares float64
	for i, seconds := range later.times {
		increment := f.coefficients[slopeIndex] * (float64(f.date.ComputeElapsed(seconds)) - last)
		residual := later.values[i] - f.predict(seconds)
		products += (residual + increment) * increment
		incrementSquares += increment * increment
		errorSquares += residual * residual
	}
	coefficient := products / incrementSquares // the least-squares multiple of the increments that the rows follow
	rowCount := float64(len(later.times))
	noiseVariance := max(errorSquares-(coefficient-1)*(coefficient-1)*incrementSquares, 0) / rowCount
	if standardError := math.Sqrt(noiseVariance / incrementSquares); coefficient+standardError >= minCoefficient {
		return variance / (errorSquares / rowCount)
	}
	return 0
}
