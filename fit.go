package percept

import (
	"cmp"
	"context"
	"iter"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/estimator"
	"github.com/percept/percept/internal/execution"
	"github.com/percept/percept/internal/model"
	"github.com/percept/percept/internal/numeric"
	"github.com/percept/percept/internal/pipeline"
	"github.com/percept/percept/internal/target"
)

// Fit trains a model that predicts a table's target from its other columns. target is a name or a
// 1-based position, or several with commas between them; it may be empty if the file marks its own.
//
// When ctx ends, Fit stops within a batch and returns the context's error, with the best model so far
// if training had begun.
func Fit(ctx context.Context, table *data.Table, target string, algorithm Algorithm, options Options) (*Model, error) {
	result, err := pipeline.Fit(ctx, table, newRequest(target, algorithm, options))
	return exportResult(result, options.Threads), exportError(err)
}

// FitBatches is Fit for a table that comes in batches, such as those of [data.ReadBatches].
//
// It reads them once. If they need more than Options.Memory, they are spilled to a temporary
// file, from which each epoch reads shuffled blocks. A random sample of the rows stays in
// memory, for preprocessing and validation.
func FitBatches(
	ctx context.Context, batches iter.Seq2[*data.Table, error], target string, algorithm Algorithm, options Options,
) (*Model, error) {
	result, err := pipeline.FitBatches(ctx, batches, newRequest(target, algorithm, options))
	return exportResult(result, options.Threads), exportError(err)
}

// FitMatrix is Fit for a matrix of inputs, which becomes the column "X", and a label or
// value for each of its rows, which become "y". It does not copy the matrix.
//
// Floats are regressed, unless Options.Task, a [Perceptron] or a setting for classes says otherwise.
// The task of integers is inferred from their values.
func FitMatrix[Y int | float32 | float64 | string](
	ctx context.Context, x data.Matrix, y []Y, algorithm Algorithm, options Options,
) (*Model, error) {
	request := newRequest("y", algorithm, options)
	var column *data.Column
	switch y := any(y).(type) {
	case []string:
		column = data.Categories("y", y)
	case []int:
		column = data.Numbers("y", numeric.Convert[float64](y))
	case []float32:
		column = data.Numbers("y", numeric.Convert[float64](y))
		request.HasFloatTarget = true
	case []float64:
		column = data.Numbers("y", y)
		request.HasFloatTarget = true
	}
	result, err := pipeline.Fit(ctx, &data.Table{Columns: []*data.Column{data.Vectors("X", x), column}}, request)
	return exportResult(result, options.Threads), exportError(err)
}

// Update returns a model that has also been trained on some records, in one pass and in their order.
// Each needs a target as well as the inputs, and may have a class that is new. A chain of
// updates keeps the optimizer's state, which a file does not.
//
// Like any online rule it favours the latest rows. To add many at once, call Fit with Options.From.
func (m *Model) Update(ctx context.Context, records ...Record) (*Model, error) {
	table, err := m.model.ReadLabelledRecords(records)
	if err != nil {
		return nil, err
	}
	request := newRequest("", nil, Options{From: m, Epochs: 1, Holdout: None, Order: FileOrder, Rehearse: None, Threads: 1})
	request.Online = true
	result, err := pipeline.Fit(ctx, table, request)
	if diagnostic.HasCode(err, target.AllWeightsZero) {
		return m, nil
	}
	return exportResult(result, m.threadLimit), exportError(err)
}

// Check returns a [SettingError] for settings that are invalid for any data, as Fit would.
func Check(algorithm Algorithm, options Options) error {
	_, err := newRequest("", algorithm, options).Resolve()
	return exportError(err)
}

// TaskOf returns the task that Fit would choose with the same arguments.
func TaskOf(table *data.Table, target string, algorithm Algorithm, options Options) (Task, error) {
	task, err := pipeline.InferTask(table, newRequest(target, algorithm, options))
	if err != nil {
		return "", exportError(err)
	}
	return Task(task), nil
}

func newRequest(target string, algorithm Algorithm, o Options) pipeline.Request {
	request := pipeline.Request{
		Estimator: convertAlgorithm(algorithm), TargetName: target, Options: convertOptions(o),
		Rows: o.Rows, ValidationRows: o.Validation, InitialWeights: convertWeights(o.Init),
		CheckpointPath: o.Checkpoint, ResumePath: o.Resume, MemoryLimit: o.Memory, ThreadLimit: o.Threads, Cluster: o.Cluster,
	}
	if o.From != nil {
		request.From = cmp.Or(o.From.model, &model.Model{}) // the pipeline rejects an empty model
	}
	request.OnDiagnostic = func(d diagnostic.Diagnostic) {
		if o.OnDiagnostic != nil {
			o.OnDiagnostic(Diagnostic(d))
		}
		if o.OnNote != nil {
			o.OnNote(d.String())
		}
	}
	if o.OnProgress != nil {
		request.OnProgress = func(p execution.Progress) {
			o.OnProgress(Progress{Epoch: Epoch(p.Epoch), Epochs: p.EpochCount, Stage: p.Stage, Done: p.FractionDone})
		}
	}
	if o.OnUpdate != nil {
		request.OnUpdate = func(u estimator.Update) { o.OnUpdate(exportUpdate(u)) }
	}
	return request
}

// exportResult returns the model of a fit, or nil for a nil result.
func exportResult(result *pipeline.Result, threadLimit int) *Model {
	if result == nil {
		return nil
	}
	return &Model{model: result.Model, fit: result, threadLimit: threadLimit}
}
