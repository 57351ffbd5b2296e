package pipeline

import (
	"cmp"
	"context"
	"slices"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/config"
	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/estimator"
	"github.com/percept/percept/internal/evaluation"
	"github.com/percept/percept/internal/execution"
	"github.com/percept/percept/internal/model"
	"github.com/percept/percept/internal/preprocess"
	"github.com/percept/percept/internal/split"
	"github.com/percept/percept/internal/target"
)

// A probe is a small fit whose test rows are later than its training rows, or in other groups.
// Its scores show what a random split hides, and it decides whether a trend continues.

const (
	minProbedRows     = 50
	maxProbesPerKind  = 2
	probeTimeFraction = 0.04 // of what remains of a time budget
)

// probeResults are the findings of a fit's probes.
type probeResults struct {
	scores []model.SplitScores
	trend  *trendRule // nil unless a probe supports one
}

// runProbes probes each column that could make a random split optimistic. If the fit's own split is time-ordered,
// it only tests the trend, on the fit's validation rows.
func (p pipeline) runProbes(ctx context.Context, validation split.Fold) (results probeResults, err error) {
	options := p.request.Options
	isValidated := options.Holdout != config.None
	if !isValidated || options.Format1Rules || p.problem.fineTuning != nil || len(p.problem.rows) < minProbedRows {
		return results, nil
	}
	for _, candidate := range p.listProbes(validation) {
		probe, err := p.runProbe(ctx, candidate)
		if ctx.Err() != nil {
			return results, ctx.Err()
		}
		if err != nil { // such as a fold in which every column is constant; the fit itself reports what applies to it
			continue
		}
		if candidate.kind != p.plan.Kind {
			results.scores = append(results.scores, probe.scores...)
		}
		if results.trend == nil {
			results.trend = probe.trend
		}
	}
	if results.trend != nil {
		p.runtime.Reporter.Report(diagnostic.Infof(TrendContinued,
			"the trend in %q held on later rows, so predictions continue it past the training range", results.trend.column.Name))
	}
	return results, nil
}

// A probeSplit is the partition of one probe.
type probeSplit struct {
	kind   model.SplitKind
	column *data.Column
	fold   split.Fold
}

func (p pipeline) listProbes(validation split.Fold) (probes []probeSplit) {
	const testFraction = 0.2
	if p.plan.Kind == model.TimeOrdered {
		if p.mayContinueTrend() && validation.Test != nil {
			column, _ := p.problem.table.Find(p.plan.Column) // the plan has found it
			probes = append(probes, probeSplit{kind: model.TimeOrdered, column: column, fold: validation})
		}
		return probes
	}
	addProbe := func(column *data.Column, planSplits func(rows []int32) SplitPlan) {
		rows := slices.DeleteFunc(slices.Clone(p.problem.rows), func(row int32) bool { return column.Missing(int(row)) })
		if len(rows) < minProbedRows {
			return
		}
		plan := planSplits(rows)
		if fold := plan.Splitter.Holdout(rows, testFraction); len(fold.Test) > 0 && 2*len(fold.Train) >= len(rows) {
			probes = append(probes, probeSplit{kind: plan.Kind, column: column, fold: fold})
		}
	}
	for _, column := range p.listTimeColumns() {
		addProbe(column, func(rows []int32) SplitPlan { return planTimeOrderedSplits(column, rows) })
	}
	for _, column := range p.listGroupColumns() {
		addProbe(column, func(rows []int32) SplitPlan {
			return planGroupedSplits(column, rows, p.problem.targets.Labels, p.request.Options.Seed)
		})
	}
	return probes
}

func (p pipeline) mayContinueTrend() bool {
	return p.problem.target.Task == target.Regress && p.request.Options.AdaptsToData() && p.problem.disk == nil
}

// listTimeColumns returns the date columns with the latest values, since a row's own time follows dates such as a birth.
func (p pipeline) listTimeColumns() []*data.Column {
	return p.selectColumns(func(column *data.Column) (priority float64, isCandidate bool) {
		if column.Type != data.Date {
			return 0, false
		}
		summary := preprocess.Summarize(column, p.problem.rows)
		return summary.Mean, summary.Deviation > 0
	})
}

// listGroupColumns returns the columns whose many levels explain most of the target. Ignored columns count too,
// since other columns may identify their levels.
func (p pipeline) listGroupColumns() []*data.Column {
	const minLevels, minZScore, minVarianceFraction, maxSampleSize = 15, 4, 0.01, 100_000
	if p.plan.Kind == model.Grouped {
		return nil
	}
	rows := split.Sample(p.problem.rows, maxSampleSize)
	targets := p.newEncoderTargets(rows)
	mayHaveCodes := preprocess.MayHaveCodes(p.problem.table.Columns)
	return p.selectColumns(func(column *data.Column) (priority float64, isCandidate bool) {
		if column.Type == data.Number && !mayHaveCodes {
			return 0, false
		}
		effect := preprocess.MeasureLevelEffect(column, rows, targets)
		fraction := effect.BetweenVariance / (effect.BetweenVariance + effect.WithinVariance)
		return fraction, effect.LevelCount >= minLevels && effect.ZScore >= minZScore && fraction >= minVarianceFraction
	})
}

// selectColumns returns the maxProbesPerKind candidates of highest priority among the columns that are not targets or weights.
func (p pipeline) selectColumns(rate func(*data.Column) (priority float64, isCandidate bool)) (selected []*data.Column) {
	priorities := map[*data.Column]float64{}
	for _, column := range p.problem.table.Columns {
		if slices.Contains(p.problem.target.Columns, column.Name) || column.Name == p.request.Options.WeightColumn {
			continue
		}
		if priority, isCandidate := rate(column); isCandidate {
			priorities[column] = priority
			selected = append(selected, column)
		}
	}
	slices.SortStableFunc(selected, func(a, b *data.Column) int { return cmp.Compare(priorities[b], priorities[a]) })
	return selected[:min(len(selected), maxProbesPerKind)]
}

// runProbe scores a smaller model of the fit's kind on probe.fold. If a trend is likely, it also tries a model that has it.
func (p pipeline) runProbe(ctx context.Context, probe probeSplit) (results probeResults, err error) {
	var trend *trendRule
	if probe.kind == model.TimeOrdered && probe.column.Type == data.Date && p.mayContinueTrend() {
		p.problem, probe.column = p.problem.excludeDateOutliers(probe.column, ignoreDiagnostic)
		trend = p.problem.proposeTrend(probe.column, probe.fold)
	}
	if probe.kind == p.plan.Kind && trend == nil { // the fit scores that split itself
		return results, nil
	}
	p = p.newProbePipeline()
	scores, err := p.scoreProbe(ctx, probe, nil)
	if err != nil || trend == nil {
		return probeResults{scores: []model.SplitScores{scores}}, err
	}
	trendScores, err := p.scoreProbe(ctx, probe, trend)
	if name := scores.Metrics.GetMainName(); err == nil && trendScores.Metrics[name] < scores.Metrics[name] {
		return probeResults{scores: []model.SplitScores{trendScores}, trend: trend}, nil
	}
	return probeResults{scores: []model.SplitScores{scores}}, nil
}

func (p pipeline) scoreProbe(ctx context.Context, probe probeSplit, trend *trendRule) (model.SplitScores, error) {
	spec, err := p.trainProbe(ctx, probe.fold.Train, trend)
	if err != nil {
		return model.SplitScores{}, err
	}
	predictions, err := model.New(spec).PredictRows(ctx, p.problem.table, probe.fold.Test, p.getThreadCount())
	if err != nil {
		return model.SplitScores{}, err
	}
	comparison := evaluation.Comparison{Predictions: predictions, Targets: p.problem.targets, ThreadCount: p.getThreadCount()}
	return model.SplitScores{
		Kind: probe.kind, Column: probe.column.Name, ScoredRowCount: comparison.Len(), Metrics: comparison.ComputeMetrics(),
		Baselines: map[string]model.Metrics{constantBaseline: scoreConstant(comparison, probe.fold.Train)},
	}, nil
}

// newProbePipeline returns a silent pipeline in this process, on the rows in memory.
func (p pipeline) newProbePipeline() pipeline {
	p.problem.disk = nil
	p.problem.validationRows = nil
	p.request.Options.Restarts = 0
	p.runtime = estimator.Runtime{Backend: p.runtime.Backend, Budget: p.runtime.Budget, Reporter: &execution.Reporter{}}
	return p
}

// trainProbe returns a model of rows. Its encoder sees nearly all of them, and its weights a sample.
func (p pipeline) trainProbe(ctx context.Context, rows []int32, trend *trendRule) (model.Spec, error) {
	const maxRows, minRareRows, validationFraction = 20_000, 500, 0.15
	fold := split.Fold{Train: rows}
	sampleSize := max(maxRows, int(minRareRows/split.ComputeClassRatio(p.problem.targets.Labels, rows)))
	if p.plan.Kind != model.TimeOrdered { // the latest rows must train, or their trend could not be tested
		fold = p.plan.Splitter.Holdout(rows, validationFraction*min(float64(sampleSize)/float64(len(rows)), 1))
	}
	trained, err := p.trainStage(ctx, stage{
		name: "probing", fold: fold, trend: trend, probeRows: split.Sample(fold.Train, sampleSize), report: ignoreDiagnostic,
	})
	goal := p.request.Options.Threshold
	if err = cmp.Or(err, ctx.Err()); err != nil || goal == "" {
		return trained.spec, err
	}
	predictions, err := p.predictScoredRows(ctx, trained.spec, trained.input, trained.run.OutOfFold)
	if err != nil {
		return trained.spec, err
	}
	comparison := evaluation.Comparison{Predictions: predictions, Targets: p.problem.targets, ThreadCount: p.getThreadCount()}
	return tuneThreshold(trained.spec, comparison, goal)
}

func ignoreDiagnostic(diagnostic.Diagnostic) {}
