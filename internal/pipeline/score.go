package pipeline

import (
	"context"

	"github.com/percept/percept/internal/config"
	"github.com/percept/percept/internal/estimator"
	"github.com/percept/percept/internal/evaluation"
	"github.com/percept/percept/internal/model"
	"github.com/percept/percept/internal/split"
)

// scoreModel returns the evaluation of a run, whose model is spec with its scores and its tuned threshold.
// It scores on rows that did not train the scoring weights, if there are any, and reports what makes the scores suspect.
// If only a baseline fails or is interrupted, it returns the evaluation with that error.
func (p pipeline) scoreModel(
	ctx context.Context, spec model.Spec, input estimator.RunInput, trained estimator.RunResult,
) (*evaluation.Evaluation, error) {
	folds := []split.Fold{{Train: input.TrainRows, Test: input.ValidationRows}}
	outOfFold := trained.OutOfFold
	if input.Options.Holdout == config.None {
		outOfFold = nil
	}
	if outOfFold != nil {
		folds = outOfFold.Folds
	}
	predictions, err := p.predictScoredRows(ctx, spec, input, outOfFold)
	if err != nil {
		return nil, err
	}
	comparison := evaluation.Comparison{Predictions: predictions, Targets: input.Data.Targets, ThreadCount: input.ThreadCount}
	if input.Options.Threshold != "" {
		if spec, err = tuneThreshold(spec, comparison, input.Options.Threshold); err != nil {
			return nil, err
		}
		predictions.Rule = new(spec.Scorer.Rule)
	}
	scores := &spec.Training.Scores
	scores.Basis = chooseBasis(input, trained, folds)
	scores.ScoredRowCount = comparison.Len()
	scores.Metrics = comparison.ComputeMetrics()
	scores.MeanOutputs = p.computeMeanOutputs(ctx, spec, predictions, input)
	if !input.Options.Textbook {
		ReportUnpredictedClasses(comparison, p.runtime.Reporter.Report)
	}
	p.auditColumns(input)
	if scores.Basis != model.TrainingRows {
		scores.Baselines, err = scoreRunBaselines(ctx, input, comparison, outOfFold)
	}
	scores.Splits = p.listSplitScores(*scores)
	if scores.Baselines != nil && err == nil {
		p.auditScores(spec, len(folds))
	}
	return &evaluation.Evaluation{
		Model: model.New(spec), Comparison: comparison, FoldRows: listFoldRows(folds, comparison.Len()),
	}, err
}

// listSplitScores returns the scores of the fit's own split, if that is not random, and those of its probes.
func (p pipeline) listSplitScores(own model.Scores) []model.SplitScores {
	if p.plan.Kind == "" || own.Basis == model.TrainingRows {
		return p.probes.scores
	}
	requested := model.SplitScores{
		Kind: p.plan.Kind, Column: p.plan.Column, Requested: true,
		ScoredRowCount: own.ScoredRowCount, Metrics: own.Metrics, Baselines: own.Baselines,
	}
	return append([]model.SplitScores{requested}, p.probes.scores...)
}

// predictScoredRows returns the out-of-fold predictions, or else those for the validation rows, or else for the training rows.
func (p pipeline) predictScoredRows(
	ctx context.Context, spec model.Spec, input estimator.RunInput, outOfFold *estimator.OutOfFold,
) (*model.Predictions, error) {
	if outOfFold != nil {
		return &model.Predictions{Rule: &spec.Scorer.Rule, Rows: outOfFold.Rows, Outputs: outOfFold.Outputs}, nil
	}
	rows := input.ValidationRows
	if rows == nil {
		rows = input.TrainRows
	}
	if spec.Encoder != input.Data.Encoder || spec.Encoder.HasStatistics() { // the run's inputs are not those of a prediction
		return model.New(spec).PredictRows(ctx, p.problem.table, rows, input.ThreadCount)
	}
	return spec.Scorer.PredictEncoded(ctx, input.Data.Table, &input.Data.Inputs, rows, input.ThreadCount)
}

// tuneThreshold returns spec with the threshold that best meets goalText on the compared rows.
func tuneThreshold(spec model.Spec, comparison evaluation.Comparison, goalText string) (model.Spec, error) {
	goal, _ := config.ParseThresholdGoal(goalText) // the options were validated
	threshold, err := comparison.TuneThreshold(goal)
	head := spec.Scorer.Rule.Head
	head.Threshold = threshold
	head.TiePositive = true
	spec.Scorer = spec.Scorer.WithHead(head)
	spec.Training.Threshold = &threshold
	return spec, err
}

func chooseBasis(input estimator.RunInput, trained estimator.RunResult, folds []split.Fold) model.Basis {
	switch {
	case folds[0].Test == nil:
		return model.TrainingRows
	case input.FineTuning != nil:
		return model.NewRows
	case trained.UsedValidation || input.Options.Threshold != "":
		return model.ValidationRows
	}
	return model.HeldOutRows
}

// listFoldRows returns the test rows of each fold, or nil if every fold tests the same rows.
func listFoldRows(folds []split.Fold, scoredRowCount int) (foldRows [][]int32) {
	for _, fold := range folds {
		if fold.Test == nil || len(fold.Test) == scoredRowCount {
			return nil
		}
		foldRows = append(foldRows, fold.Test)
	}
	return foldRows
}
