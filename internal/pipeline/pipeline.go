// Package pipeline is a whole fit: prepare, split, probe, encode, train, score and refit.
//
// Each step takes constant input and returns its result. Read [Fit], and then pipeline.run.
package pipeline

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/distributed"
	"github.com/percept/percept/internal/estimator"
	"github.com/percept/percept/internal/evaluation"
	"github.com/percept/percept/internal/execution"
	"github.com/percept/percept/internal/model"
	"github.com/percept/percept/internal/split"
	"github.com/percept/percept/internal/target"
	"github.com/percept/percept/internal/train"
)

// A Result is the outcome of a fit.
type Result struct {
	Model       *model.Model
	History     []train.Epoch
	Gram        [][]float32            // of a small dual perceptron
	Evaluation  *evaluation.Evaluation // behind the model's metrics; nil if the fit was interrupted before scoring
	Sample      *data.Table            // the table that Evaluation refers to, if that is not the caller's
	Diagnostics []diagnostic.Diagnostic
}

// Fit trains a model on table. If ctx ends after training has begun, it returns the best model so far and the context's error.
func Fit(ctx context.Context, table *data.Table, request Request) (*Result, error) {
	if request.Cluster != nil {
		return FitBatches(ctx, func(yield func(*data.Table, error) bool) { yield(table, nil) }, request)
	}
	startTime := time.Now()
	request, err := request.Resolve()
	if err != nil {
		return nil, err
	}
	if err := model.ValidateTable(table); err != nil {
		return nil, err
	}
	if request.From != nil {
		table = table.ConvertTo(request.From.Fields)
	}
	request = request.withCheckpointRules()
	reporter := request.newReporter()
	problem, err := prepareProblem(table, nil, request, reporter)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	return fitProblem(ctx, problem, request, reporter, startTime)
}

// InferTask returns the task that Fit would choose.
func InferTask(table *data.Table, request Request) (target.Task, error) {
	request, err := request.Resolve()
	if err = cmp.Or(err, model.ValidateTable(table)); err != nil {
		return "", err
	}
	problem, err := prepareProblem(table, nil, request, &execution.Reporter{})
	return problem.target.Task, err
}

// fitProblem joins the cluster and opens the checkpoint, runs the pipeline, and closes both.
func fitProblem(
	ctx context.Context, problem problem, request Request, reporter *execution.Reporter, startTime time.Time,
) (*Result, error) {
	request.Options.Task = problem.target.Task
	scheduler := newScheduler(problem, request)
	if request.Cluster != nil {
		scheduler.Group, ctx = distributed.Join(ctx, request.Cluster)
		defer scheduler.Group.RequestStop()
	}
	checkpoints, spent, err := openCheckpoints(problem, request, scheduler.RunParallel, reporter, startTime)
	if err != nil {
		return nil, err
	}
	scheduler.Checkpoints = checkpoints
	runtime := estimator.Runtime{
		Backend:   request.Backend,
		Scheduler: scheduler,
		Budget:    execution.NewBudget(request.Options.TimeBudget, startTime, spent, reporter),
		Reporter:  reporter,
		OnUpdate:  request.OnUpdate,
	}

	result, err := pipeline{problem: problem, request: request, runtime: runtime}.run(ctx)

	if checkpoints != nil {
		checkpoints.Save(err == nil || errors.Is(err, train.ErrDiverged))
	}
	err = distributed.AgreeOnError(request.Cluster, err)
	if result == nil || err != nil && !errors.Is(err, ctx.Err()) {
		return nil, err
	}
	result.Diagnostics = reporter.ListDiagnostics()
	return result, err
}

// A pipeline is the constant context of the steps of one fit.
type pipeline struct {
	problem problem
	request Request
	runtime estimator.Runtime
	plan    SplitPlan
	probes  probeResults
}

// run trains and scores a model. Unless that model is final, it then trains another on all rows, which keeps those scores.
func (p pipeline) run(ctx context.Context) (result *Result, err error) {
	if p.problem, err = p.subsampleForBudget(); err != nil {
		return nil, err
	}
	p.request.Options = p.inheritSplitColumn()
	if p.plan, err = p.planSplits(); err != nil {
		return nil, err
	}
	partition, err := p.partitionRows()
	if err != nil {
		return nil, err
	}
	p.request.Options.Holdout = partition.holdout
	if p.probes, err = p.runProbes(ctx, partition.Fold); err != nil {
		return nil, err
	}
	if trend := p.probes.trend; trend != nil {
		column, _ := p.problem.table.Find(trend.column.Name) // the probe has found it
		p.problem, _ = p.problem.excludeDateOutliers(column, p.runtime.Reporter.Report)
	}

	first, err := p.trainStage(ctx, stage{
		name: "training", fold: partition.Fold, isFinal: partition.isFinal, trend: p.probes.trend,
		report: p.runtime.Reporter.Report,
	})
	if err != nil {
		return nil, err
	}
	result = p.buildResult(first.spec, first.run, nil)
	if ctx.Err() != nil {
		return p.interrupt(ctx, result, nil)
	}

	scored, err := p.scoreModel(ctx, first.spec, first.input, first.run)
	if scored != nil {
		result = p.buildResult(scored.Model.Spec, first.run, scored)
	}
	if err = cmp.Or(distributed.AgreeOnError(p.request.Cluster, err), ctx.Err()); err != nil {
		return p.interrupt(ctx, result, err)
	}
	if partition.isFinal {
		return result, nil
	}

	refitted, err := p.refitOnAllRows(ctx, result, first.run)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return p.interrupt(ctx, result, err)
	}
	return refitted, nil
}

// refitOnAllRows repeats a run with the validation rows among the training rows. The result keeps the scores of first.
func (p pipeline) refitOnAllRows(ctx context.Context, first *Result, firstRun estimator.RunResult) (*Result, error) {
	refitted, err := p.trainStage(ctx, stage{
		name: "refitting", fold: split.Fold{Train: p.problem.rows}, isFinal: true, refit: &firstRun, trend: p.probes.trend,
		report: ignoreDiagnostic, // the first encoding has reported the same
	})
	if err != nil {
		return nil, err
	}
	spec := refitted.spec
	spec.Scorer = spec.Scorer.WithHead(first.Model.Scorer.Rule.Head)
	spec.Training.Scores = first.Model.Training.Scores
	return p.buildResult(spec, refitted.run, first.Evaluation), nil
}

// interrupt returns result, marked as interrupted, if ctx has ended and err is nil or the context's. Otherwise it returns err.
func (p pipeline) interrupt(ctx context.Context, result *Result, err error) (*Result, error) {
	if ctx.Err() == nil || err != nil && !errors.Is(err, ctx.Err()) {
		return nil, err
	}
	spec := result.Model.Spec
	if p.request.Options.Threshold != "" && spec.Training.Threshold == nil {
		p.runtime.Reporter.Report(diagnostic.Warningf(ThresholdNotTuned, "training ended before the threshold was set"))
	}
	spec.Training.StopReason = string(train.Interrupted)
	interrupted := *result
	interrupted.Model = model.New(spec)
	return &interrupted, ctx.Err()
}

func (p pipeline) buildResult(spec model.Spec, trained estimator.RunResult, scored *evaluation.Evaluation) *Result {
	result := &Result{Model: model.New(spec), History: trained.Training.History, Gram: trained.Gram, Evaluation: scored}
	if p.problem.isSample {
		result.Sample = p.problem.table
	}
	return result
}
