package pipeline

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/estimator"
	"github.com/percept/percept/internal/execution"
	"github.com/percept/percept/internal/model"
	"github.com/percept/percept/internal/replay"
	"github.com/percept/percept/internal/split"
	"github.com/percept/percept/internal/train"
)

// newRunInput returns the input that all runs of one stage share.
func (p pipeline) newRunInput(e encoding, s stage) estimator.RunInput {
	runtime := p.runtime
	runtime.Stage = runtime.Reporter.NewStage(s.name, max(p.request.Options.Restarts, 1))
	trainRows := s.fold.Train
	if s.probeRows != nil {
		trainRows = s.probeRows
	}
	return estimator.RunInput{
		Data:           e.data,
		TrainRows:      trainRows,
		ValidationRows: s.fold.Test,
		Refit:          s.refit,
		IsFinal:        s.isFinal,
		IsProbe:        s.probeRows != nil,
		Splitter:       p.plan.Splitter,
		Seed:           p.request.Options.Seed,
		Options:        p.request.Options,
		InitialWeights: p.request.InitialWeights,
		FineTuning:     e.fineTuning,
		ThreadCount:    p.getThreadCount(),
		Runtime:        runtime,
	}
}

// A stage is one pass of a fit from the table to a model.
type stage struct {
	name    string
	fold    split.Fold
	isFinal bool
	refit   *estimator.RunResult // the run to repeat, or nil
	trend   *trendRule           // may be nil
	// probeRows, unless nil, makes the stage a probe, whose weights train only on these of fold.Train.
	probeRows []int32
	report    func(diagnostic.Diagnostic) // receives the encoder's diagnostics
}

// A trainedStage is the result of a stage.
type trainedStage struct {
	spec  model.Spec // without scores
	input estimator.RunInput
	run   estimator.RunResult
}

// trainStage removes any trend from the targets, encodes the table, trains, and gives the model that trend.
func (p pipeline) trainStage(ctx context.Context, s stage) (result trainedStage, err error) {
	var line *trendLine
	switch {
	case p.problem.fineTuning != nil:
		line, err = p.problem.inheritTrendLine()
	case s.trend != nil:
		line = p.problem.fitTrendLine(*s.trend, s.fold.Train)
	}
	if err != nil {
		return result, err
	}
	if line == nil {
		return p.encodeAndTrain(ctx, s)
	}
	detrended := p
	detrended.problem = p.problem.subtractTrend(line)
	if result, err = detrended.encodeAndTrain(ctx, s); err != nil {
		return result, err
	}
	result.input.Data = new(*result.input.Data)
	result.input.Data.Table = p.problem.table
	result.input.Data.Targets = p.problem.targets
	result.input.Data.Target = p.problem.target
	result.spec.Scorer.Rule.Target.NonNegative = p.problem.target.NonNegative
	if result.run.OutOfFold != nil {
		result.run.OutOfFold = line.addToOutOfFold(*result.run.OutOfFold, p.problem.target.NonNegative)
	}
	if p.problem.fineTuning == nil { // a fine-tuned model has inherited it
		result.spec, err = line.attachTo(result.spec)
	}
	return result, err
}

func (p pipeline) encodeAndTrain(ctx context.Context, s stage) (result trainedStage, err error) {
	encoded, err := p.encodeTable(ctx, s.fold, s.report)
	if err != nil {
		return result, err
	}
	if disk := encoded.data.Disk; disk != nil {
		defer disk.Pages.Close()
	}
	result.input = p.newRunInput(encoded, s)
	if result.run, err = p.trainRestarts(ctx, result.input); err != nil {
		return result, err
	}
	if s.refit != nil && s.refit.UsedValidation { // its history shows how the epoch was chosen
		result.run.Training = s.refit.Training
	}
	result.spec = p.buildSpec(encoded, result.input, result.run)
	return result, nil
}

// trainRestarts runs the estimator once for each restart, and returns the run with the lowest loss.
// Divergence is an error only if every run diverges.
func (p pipeline) trainRestarts(ctx context.Context, input estimator.RunInput) (estimator.RunResult, error) {
	restartCount := input.Options.Restarts
	if restartCount <= 1 {
		return p.trainOnce(ctx, input, execution.Allocation{ThreadCount: input.ThreadCount, TimeFraction: 1})
	}
	results := make([]*estimator.RunResult, restartCount) // nil for a run that diverged or never began
	divergences := make([]error, restartCount)
	run := func(ctx context.Context, allocation execution.Allocation) error {
		result, err := p.trainOnce(ctx, input, allocation)
		if errors.Is(err, train.ErrDiverged) {
			divergences[allocation.RunIndex] = err
			return nil
		}
		results[allocation.RunIndex] = &result
		return err
	}
	if err := p.runtime.Scheduler.ForEachRun(ctx, restartCount, input.ThreadCount, run); err != nil {
		return estimator.RunResult{}, err
	}
	results = slices.DeleteFunc(results, func(result *estimator.RunResult) bool { return result == nil })
	if len(results) == 0 {
		return estimator.RunResult{}, cmp.Or(cmp.Or(divergences...), ctx.Err())
	}
	best := results[0]
	for _, result := range results {
		if result.SelectionLoss < best.SelectionLoss {
			best = result
		}
	}
	return *best, nil
}

// trainOnce runs the estimator with one allocation of threads and time.
func (p pipeline) trainOnce(
	ctx context.Context, input estimator.RunInput, allocation execution.Allocation,
) (estimator.RunResult, error) {
	input.Seed = estimator.DeriveSeed(input.Seed, allocation.RunIndex)
	input.ThreadCount = allocation.ThreadCount
	input.TimeLimit = p.runtime.Budget.Allocate(allocation.TimeFraction)
	switch {
	case input.IsProbe:
		input.TimeLimit = p.runtime.Budget.Allocate(probeTimeFraction)
	case !input.IsFinal:
		input.TimeLimit -= input.TimeLimit * 3 / 5 // reserved for the baseline and the refit
	}
	if !input.IsFinal { // an ensemble divides the budget among its members
		input.Runtime.Budget = p.runtime.Budget.Restrict(input.TimeLimit)
	}
	return p.request.Estimator.Fit(ctx, input)
}

// buildSpec returns the model of a run, without scores.
func (p pipeline) buildSpec(e encoding, input estimator.RunInput, trained estimator.RunResult) model.Spec {
	settings, _ := json.Marshal(trained.Settings) // validated numbers and strings cannot fail
	spec := model.Spec{
		Algorithm: p.request.Estimator.Name(),
		Settings:  settings,
		Options:   input.Options,
		Training: model.Summary{
			RowCount:        input.CountTrainRows(),
			DroppedRowCount: e.droppedRowCount,
			OutlierCount:    p.problem.countOutliers(e.data.Disk),
			EpochCount:      len(trained.Training.History),
			BestEpoch:       trained.Training.BestEpoch,
			StopReason:      string(trained.Training.Stop),
		},
		Fields:       e.fields,
		Encoder:      e.data.Encoder,
		FeatureMeans: e.featureMeans,
		Scorer:       trained.Scorer,
		Weighting:    p.problem.weighting,
	}
	spec.Options.Format1Rules = false // a later fit has its own rules
	if input.FineTuning != nil {
		spec = inheritSpec(spec, input.FineTuning)
	}
	if tracksReplayStatistics(spec, input) {
		examples := e.listReplayExamples(input.TrainRows)
		spec.ReplayStatistics = replay.UpdateStatistics(spec.ReplayStatistics, examples, spec.Scorer.CountParameters())
	}
	return spec
}

// inheritSpec adds to spec what it keeps of the fine-tuned model.
func inheritSpec(spec model.Spec, fineTuning *estimator.FineTuning) model.Spec {
	previous := fineTuning.Model
	spec.Training.EarlierRowCount = previous.CountRowsSeen()
	spec.ReplayStatistics = previous.ReplayStatistics
	spec.Scorer.Trend = previous.Scorer.Trend
	if fineTuning.NewClasses == nil {
		head := spec.Scorer.Rule.Head
		head.Threshold = previous.Scorer.Rule.Head.Threshold
		head.TiePositive = previous.Scorer.Rule.Head.TiePositive
		spec.Scorer = spec.Scorer.WithHead(head)
		spec.Training.Threshold = previous.Training.Threshold
	}
	if fineTuning.Online && previous.Settings != nil { // the settings for a few rows do not suit the next fit
		spec.Settings = previous.Settings
		spec.Options = previous.Options
	}
	return spec
}

// tracksReplayStatistics reports whether the run's rows are added to the model's replay statistics.
func tracksReplayStatistics(spec model.Spec, input estimator.RunInput) bool {
	hasDenseNetwork := !input.Data.Inputs.IsSparse() && spec.FeatureMeans != nil && spec.Scorer.Machine == nil
	lacksEarlierStatistics := input.FineTuning != nil && spec.ReplayStatistics == nil
	return hasDenseNetwork && !lacksEarlierStatistics && !input.IsOnline() && !input.IsProbe && !input.Options.Textbook
}
