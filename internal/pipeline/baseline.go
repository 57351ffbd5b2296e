package pipeline

import (
	"context"
	"errors"
	"slices"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/config"
	"github.com/percept/percept/internal/ensemble"
	"github.com/percept/percept/internal/estimator"
	"github.com/percept/percept/internal/evaluation"
	"github.com/percept/percept/internal/execution"
	"github.com/percept/percept/internal/model"
	"github.com/percept/percept/internal/target"
	"github.com/percept/percept/internal/train"
)

// The keys of a model's baselines.
const (
	constantBaseline = "constant"
	linearBaseline   = "linear"
)

// scoreRunBaselines scores a constant and a linear model on the compared rows, after training them on the rows of a run.
func scoreRunBaselines(
	ctx context.Context, run estimator.RunInput, comparison evaluation.Comparison, outOfFold *estimator.OutOfFold,
) (map[string]model.Metrics, error) {
	const timeFraction = 0.1
	baselines := map[string]model.Metrics{constantBaseline: scoreConstant(comparison, run.TrainRows)}
	if outOfFold != nil {
		comparison.Predictions = &model.Predictions{Rule: comparison.Rule, Rows: outOfFold.Rows, Outputs: outOfFold.LinearOutputs}
		baselines[linearBaseline] = comparison.ComputeMetrics()
		return baselines, nil
	}
	d := run.Data
	sample := &estimator.Data{
		Table: d.Table, Encoder: d.Encoder, Inputs: d.Inputs, Target: d.Target, Targets: d.Targets, Weights: d.Weights,
	}
	input := newBaselineInput(sample, run.TrainRows, run.Options, run.ThreadCount)
	input.ValidationRows = run.ValidationRows
	input.TimeLimit = run.Runtime.Budget.Allocate(timeFraction)
	return baselines, addLinearBaseline(ctx, baselines, input, comparison)
}

// ScoreBaselines is percept.Evaluation.Baselines. table must be the one that was evaluated.
func ScoreBaselines(
	ctx context.Context, e *evaluation.Evaluation, table *data.Table, learnFrom []int,
) (map[string]model.Metrics, error) {
	m, comparison := e.Model, e.Comparison
	trainRows := slices.Clone(comparison.Rows)
	if learnFrom != nil {
		var err error
		if trainRows, _, err = evaluation.ReadLabelledRows(m, table, learnFrom); err != nil {
			return nil, err
		}
	}
	if labels := comparison.Targets.Labels; labels != nil {
		trainRows = slices.DeleteFunc(trainRows, func(row int32) bool { return labels[row] < 0 })
	}
	if len(trainRows) == 0 { // the model knows none of their classes
		return nil, nil
	}
	baselines := map[string]model.Metrics{constantBaseline: scoreConstant(comparison, trainRows)}
	if learnFrom == nil {
		return baselines, nil
	}
	bound, err := m.Encoder.Bind(table)
	if err != nil {
		return nil, err
	}
	matrix, err := bound.Encode(ctx, comparison.ThreadCount)
	if err != nil {
		return nil, err
	}
	d := &estimator.Data{
		Table: table, Encoder: m.Encoder, Inputs: m.Encoder.Inputs(matrix), Target: comparison.Rule.Target,
		Targets: comparison.Targets,
	}
	input := newBaselineInput(d, trainRows, m.Options, comparison.ThreadCount)
	return baselines, addLinearBaseline(ctx, baselines, input, comparison)
}

// newBaselineInput returns the input of a silent run in this process, which takes only the scaling and the seed from options.
func newBaselineInput(d *estimator.Data, trainRows []int32, options config.Options, threadCount int) estimator.RunInput {
	reporter := &execution.Reporter{}
	return estimator.RunInput{
		Data:        d,
		TrainRows:   trainRows,
		Seed:        options.Seed,
		Options:     config.Options{Scale: options.Scale, Order: config.Shuffled},
		ThreadCount: threadCount,
		Runtime: estimator.Runtime{
			Backend: estimator.CPUBackend{}, Reporter: reporter, Stage: reporter.NewStage("baseline", 1),
		},
	}
}

// addLinearBaseline trains a linear model on input, and adds its metrics on the compared rows unless it diverges.
func addLinearBaseline(
	ctx context.Context, baselines map[string]model.Metrics, input estimator.RunInput, comparison evaluation.Comparison,
) error {
	trained, err := ensemble.TrainLinearBaseline(ctx, input, comparison.Rule.Head.Quantile)
	if errors.Is(err, train.ErrDiverged) {
		return nil
	} else if err != nil {
		return err
	}
	predictions, err := trained.Scorer.PredictEncoded(ctx, input.Data.Table, &input.Data.Inputs, comparison.Rows,
		input.ThreadCount)
	if err != nil {
		return err
	}
	comparison.Predictions = predictions
	baselines[linearBaseline] = comparison.ComputeMetrics()
	return nil
}

// scoreConstant returns the metrics of the best constant prediction for trainRows, on the compared rows.
func scoreConstant(comparison evaluation.Comparison, trainRows []int32) model.Metrics {
	spec := comparison.Rule.Target
	rule := model.NewDecisionRule(spec, estimator.GetDefaultOutput(spec.Task).Parse(), estimator.CountOutputUnits(&spec))
	rule.Head.Quantile = comparison.Rule.Head.Quantile
	constant := make([]float64, rule.UnitCount)
	targets := comparison.Targets
	if spec.Task == target.Classify {
		for _, row := range trainRows {
			constant[targets.Labels[row]] += 1 / float64(len(trainRows))
		}
	} else {
		for unit := range constant {
			values := target.ListValues(targets.Values, rule.UnitCount, trainRows, unit)
			constant[unit] = computeMeanOrQuantile(values, rule.Head.Quantile)
		}
	}
	comparison.Predictions = &model.Predictions{
		Rule: &rule, Rows: comparison.Rows, Outputs: slices.Repeat(constant, len(comparison.Rows)),
	}
	return comparison.ComputeMetrics()
}

// computeMeanOrQuantile returns a quantile of values, or their mean if quantile is 0. It may sort them.
func computeMeanOrQuantile(values []float64, quantile float64) (mean float64) {
	if quantile > 0 && len(values) > 0 {
		slices.Sort(values)
		return values[min(int(quantile*float64(len(values))), len(values)-1)]
	}
	for _, value := range values {
		mean += value / float64(len(values))
	}
	return mean
}
