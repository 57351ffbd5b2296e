package percept

import (
	"maps"
	"slices"
	"time"

	"github.com/percept/percept/internal/config"
	"github.com/percept/percept/internal/target"
)

// Options are the settings that every algorithm shares. A zero field means its default.
type Options struct {
	// Task is inferred from the target by default.
	Task Task `json:"task,omitempty"`
	// Positive is the positive class of two; by default, the later in sort order.
	Positive string `json:"positive,omitempty"`
	// Ignore names columns that the model must not use.
	Ignore []string `json:"ignore,omitempty"`
	// Rows limits the fit to the rows of the table with these indices.
	Rows []int `json:"-"`

	// Weight names a column of sample weights. It is not an input.
	Weight string `json:"weight,omitempty"`
	// ClassWeights weights the rows of some classes; others have the weight 1. With Balanced,
	// all classes have the same total weight. Either one also shifts the probabilities.
	ClassWeights map[string]float64 `json:"class-weights,omitempty"`
	Balanced     bool               `json:"balanced,omitempty"`
	// Threshold tunes the decision threshold between two classes, and leaves the probabilities unchanged:
	// "f1" for the best F1, "recall=0.9" for the highest threshold that reaches that recall, "cost=5" for
	// the lowest cost when a false negative costs 5 false positives, or a number such as "0.3".
	Threshold string `json:"threshold,omitempty"`

	// Holdout is the fraction of rows that only validate. By default some rows are held out
	// to choose the epoch and to score, and then every row trains the final model. With
	// None, every row trains, and exactly Epochs epochs run unless training converges.
	Holdout float64 `json:"holdout,omitempty"`
	// Validation lists the rows that only validate, instead of a Holdout.
	Validation []int `json:"-"`
	// Group names a column, such as a patient's id, whose rows stay on one side of every split. It is not an input.
	Group string `json:"group,omitempty"`
	// TimeOrder names a column of dates or numbers. Every split then validates on rows that are later than its training rows.
	TimeOrder string `json:"time-order,omitempty"`
	// StopMetric is the validation metric of early stopping; by default, the loss.
	StopMetric string `json:"stop-metric,omitempty"`
	// Time is a budget. Training fits its schedule to it, and Auto uses more of it for a better
	// model. The result then depends on the machine's speed.
	Time time.Duration `json:"time,omitempty"`
	// Epochs limits the passes over the data. None leaves the initial weights unchanged.
	Epochs int `json:"epochs,omitempty"`
	// Patience is the number of epochs without a better validation loss after which training stops, or None for no limit.
	Patience int `json:"patience,omitempty"`
	// Tolerance ends training when an epoch changes the mean training loss by less.
	Tolerance float64 `json:"tolerance,omitempty"`
	// Restarts is the number of runs from different random weights, of which the best is kept.
	Restarts int `json:"restarts,omitempty"`

	// Precision is that of a network's matrix products in training. The weights stay float32.
	Precision Precision `json:"precision,omitempty"`

	Scale Scale `json:"scale,omitempty"`
	Order Order `json:"order,omitempty"`
	// Textbook changes the defaults to the book's: no scaling, file order, no holdout, no
	// column dropped, zero initial weights for linear models, a constant rate and the last weights.
	Textbook bool `json:"textbook,omitempty"`
	// Init gives the initial weights.
	Init *Weights `json:"-"`

	// From is a model to fine-tune. It keeps its columns and their preprocessing, and gains
	// any class that is new. The algorithm may then be nil, and the target empty.
	From *Model `json:"-"`
	// Rehearse is the number of synthetic replay rows that keep From from forgetting its
	// earlier data. By default there are thousands; None disables replay.
	Rehearse int `json:"rehearse,omitempty"`

	// Checkpoint names a file that holds the whole training state, and is updated during the fit.
	Checkpoint string `json:"-"`
	// Resume names the checkpoint of a fit with the same data and settings, to continue from.
	// The model is that of an uninterrupted fit. If it is also the Checkpoint, it need not exist yet.
	Resume string `json:"-"`

	// Memory is the number of bytes that FitBatches may hold, besides the model; by default 1 GiB.
	Memory int64 `json:"-"`
	// Cluster makes the fit one of several ranks, which each have a part of the rows and return the same model.
	Cluster Cluster `json:"-"`
	// SyncEvery makes ranks average their weights at this interval of steps, instead of summing every gradient.
	SyncEvery int `json:"sync-every,omitempty"`

	Seed uint64 `json:"seed"`
	// Threads limits the threads of the fit, and those with which the resulting model scores tables
	// (see [Model.WithThreads]). By default all cores work. It never changes the result.
	Threads int `json:"-"`

	// OnDiagnostic receives each decision that the fit makes about the data, and each warning.
	// No two callbacks run at once.
	OnDiagnostic func(Diagnostic) `json:"-"`
	// OnNote receives the same as lines of text, for a log.
	OnNote func(note string) `json:"-"`
	// OnProgress is called after each epoch.
	OnProgress func(Progress) `json:"-"`
	// OnUpdate is called after each change to the final model's weights. It does not change the result.
	OnUpdate func(Update) `json:"-"`
}

const (
	// None is the value of a setting that should be zero, where zero means the default.
	None = config.None
	// All is the batch size that takes every row in each step.
	All = config.All
)

// A Task is the kind of prediction that a model makes.
type Task string

// The tasks.
const (
	Classify   Task = "classify"   // one of several classes
	Regress    Task = "regress"    // a number for each target
	Multilabel Task = "multilabel" // yes or no for each target
)

// A Scale selects the scaling of inputs and targets.
type Scale string

// The scales.
const (
	ScaleAuto Scale = "auto" // inputs and targets are standardised
	ScaleNone Scale = "none" // each number is one input, unchanged
)

// An Order selects how an epoch samples its rows.
type Order string

// The orders.
const (
	Shuffled  Order = "shuffled"
	FileOrder Order = "file"
	// RandomOrder draws rows with replacement, so that a perceptron's next update is
	// on any of its mistakes with equal probability.
	RandomOrder Order = "random"
)

// A Precision is a number format.
type Precision string

// The precisions.
const (
	Float32  Precision = "f32"
	BFloat16 Precision = "bf16" // needs a CPU with AVX512-BF16, or Arm's BF16 under Linux
)

// A Cluster connects processes that train one model together, as the package backend/mpi does.
// They make the same calls in the same order, one at a time. A call that fails ends the process.
type Cluster interface {
	Rank() int // from 0
	Size() int
	// Sum replaces each value by its sum over the ranks.
	Sum(values []float32)
	// Gather returns each rank's argument, in rank order.
	Gather(own []byte) [][]byte
}

// convertOptions returns a deep copy of the options that a model stores.
func convertOptions(o Options) config.Options {
	return config.Options{
		Task: target.Task(o.Task), PositiveClass: o.Positive, IgnoredColumns: slices.Clone(o.Ignore),
		WeightColumn: o.Weight, ClassWeights: maps.Clone(o.ClassWeights), Balanced: o.Balanced, Threshold: o.Threshold,
		Holdout: o.Holdout, StopMetric: o.StopMetric, TimeBudget: o.Time, Epochs: o.Epochs, Patience: o.Patience,
		Tolerance: o.Tolerance, Restarts: o.Restarts, Precision: config.Precision(o.Precision), Scale: config.Scale(o.Scale),
		Order: config.Order(o.Order), Textbook: o.Textbook, ReplayRowCount: o.Rehearse, SyncInterval: o.SyncEvery, Seed: o.Seed,
		GroupColumn: o.Group, TimeColumn: o.TimeOrder,
	}
}

// exportOptions is the inverse of convertOptions.
func exportOptions(o config.Options) Options {
	return Options{
		Task: Task(o.Task), Positive: o.PositiveClass, Ignore: slices.Clone(o.IgnoredColumns),
		Weight: o.WeightColumn, ClassWeights: maps.Clone(o.ClassWeights), Balanced: o.Balanced, Threshold: o.Threshold,
		Holdout: o.Holdout, StopMetric: o.StopMetric, Time: o.TimeBudget, Epochs: o.Epochs, Patience: o.Patience,
		Tolerance: o.Tolerance, Restarts: o.Restarts, Precision: Precision(o.Precision), Scale: Scale(o.Scale),
		Order: Order(o.Order), Textbook: o.Textbook, Rehearse: o.ReplayRowCount, SyncEvery: o.SyncInterval, Seed: o.Seed,
		Group: o.GroupColumn, TimeOrder: o.TimeColumn,
	}
}
