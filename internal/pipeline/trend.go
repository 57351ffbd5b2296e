package pipeline

import (
	"fmt"
	"math"
	"slices"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/estimator"
	"github.com/percept/percept/internal/model"
	"github.com/percept/percept/internal/modelfile"
	"github.com/percept/percept/internal/nn"
	"github.com/percept/percept/internal/preprocess"
)

// A trendLine is a straight line in a date, for each target of a regression. Networks see the date clamped to its
// training range, so they learn the targets less this line, and the model adds it back at any date.
type trendLine struct {
	column *data.Column
	date   *preprocess.Date
	// keepsSign means that the networks have exp outputs, so subtracting the line must make no target negative.
	keepsSign bool
	// Trend is in the units of the targets. It is at most 0 in the training range, so subtracting it makes no target negative.
	modelfile.Trend
}

// inheritTrendLine returns the line of the fine-tuned model, or nil.
func (p problem) inheritTrendLine() (*trendLine, error) {
	previous := p.fineTuning.Model
	trend := previous.Scorer.Trend
	if trend == nil {
		return nil, nil
	}
	bound, err := previous.Encoder.Bind(p.table)
	if err != nil {
		return nil, err
	}
	index := previous.Encoder.FindFeature(int(trend.Input))
	line := &trendLine{column: bound.Columns()[index], date: previous.Encoder.Features[index].Date}
	line.keepsSign = previous.Scorer.Rule.Activation == nn.Exp
	for unit, spread := range previous.Scorer.Rule.Target.Spread {
		line.Slopes = append(line.Slopes, trend.Slopes[unit]*float32(spread))
		line.Intercepts = append(line.Intercepts, trend.Intercepts[unit]*float32(spread))
	}
	return line, nil
}

// addTo adds factor times the line to values [len(rows), targets].
func (l *trendLine) addTo(values []float64, rows []int32, factor float64) {
	width := len(l.Slopes)
	for i, row := range rows {
		elapsed := l.date.ComputeElapsed(l.column.Number(int(row)))
		for unit := range width {
			values[i*width+unit] += factor * float64(l.Compute(elapsed, unit))
		}
	}
}

// subtractFrom subtracts the line from values [rows of l.column, targets].
func (l *trendLine) subtractFrom(values []float64) {
	originals := slices.Clone(values)
	l.addTo(values, dataset.MakeIndices(l.column.Len()), -1)
	for i, original := range originals {
		if l.keepsSign && original >= 0 {
			values[i] = max(values[i], 0)
		}
	}
}

// subtractTrend returns the problem with line subtracted from its targets.
func (p problem) subtractTrend(line *trendLine) problem {
	values := slices.Clone(p.targets.Values)
	line.subtractFrom(values)
	for unit, name := range p.target.Columns {
		p.table = replaceTargetColumn(p.table, name, values[unit:], len(p.target.Columns))
	}
	p.targets.Values = values
	p.trend = line
	p.target.NonNegative = nil // the bound applies to the sum of line and the networks
	return p
}

// subtractFromBatch subtracts the line from values [batch rows, targets].
func (l *trendLine) subtractFromBatch(batch *data.Table, values []float64) error {
	columns, err := model.FindColumns(batch, []string{l.column.Name})
	if err != nil {
		return err
	}
	batchLine := *l
	batchLine.column = columns[0]
	batchLine.subtractFrom(values)
	return nil
}

// excludeDateOutliers returns the problem, and its date column, with the outliers of that column missing.
// A line would multiply the error of such a date, where a network sees it clamped.
func (p problem) excludeDateOutliers(column *data.Column, report func(diagnostic.Diagnostic)) (problem, *data.Column) {
	config := preprocess.LearnConfig{AreGenuine: p.hasExtremeTargets, Report: report}
	inliers := preprocess.ExcludeDateOutliers(p.table, column, p.rows, config)
	replaceColumn := func(columns []*data.Column) []*data.Column {
		columns = slices.Clone(columns)
		if index := slices.Index(columns, column); index >= 0 {
			columns[index] = inliers
		}
		return columns
	}
	p.table = new(*p.table)
	p.table.Columns = replaceColumn(p.table.Columns)
	p.features = replaceColumn(p.features)
	return p, inliers
}

// attachTo returns spec, whose networks have learned the targets less l, with l as its trend.
func (l *trendLine) attachTo(spec model.Spec) (model.Spec, error) {
	index := slices.IndexFunc(spec.Encoder.Features, func(f preprocess.Feature) bool { return f.Column == l.column.Name })
	if index < 0 {
		return spec, fmt.Errorf("column %q has a trend, but is no input", l.column.Name)
	}
	date := spec.Encoder.Features[index].Date
	extension, err := spec.Encoder.AddElapsedInput(index, l.date.Horizon)
	if err != nil {
		return spec, err
	}
	spec = spec.WithInputs(extension)
	// The encoder may have other outliers than the line, and so other units of time.
	own, theirs := l.date.Trend, date.Trend
	trend := modelfile.Trend{Input: int32(slices.Index(extension.Sources, preprocess.NewInput))}
	for unit, spread := range spec.Scorer.Rule.Target.Spread {
		trend.Slopes = append(trend.Slopes, float32(float64(l.Slopes[unit])*theirs.Spread/own.Spread/spread))
		trend.Intercepts = append(trend.Intercepts, l.Compute(float32((theirs.Shift-own.Shift)/own.Spread), unit)/float32(spread))
	}
	spec.Scorer.Trend = &trend
	return spec, nil
}

// addToOutOfFold returns the out-of-fold predictions of the targets, given those of the targets less l.
func (l *trendLine) addToOutOfFold(detrended estimator.OutOfFold, nonNegative []bool) *estimator.OutOfFold {
	for _, outputs := range []*[]float64{&detrended.Outputs, &detrended.LinearOutputs} {
		*outputs = slices.Clone(*outputs)
		l.addTo(*outputs, detrended.Rows, 1)
		for i, output := range *outputs {
			if nonNegative != nil && nonNegative[i%len(nonNegative)] {
				(*outputs)[i] = math.Max(output, 0)
			}
		}
	}
	return &detrended
}
