// Package estimator performs one training run of one algorithm.
//
// The JSON keys of an estimator's fields belong to model format 1 and checkpoint format 1.
// The public type of the same name documents each field.
package estimator

import (
	"context"
	"slices"
	"time"

	"github.com/percept/percept/internal/config"
	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/execution"
	"github.com/percept/percept/internal/model"
	"github.com/percept/percept/internal/nn"
	"github.com/percept/percept/internal/split"
	"github.com/percept/percept/internal/target"
	"github.com/percept/percept/internal/train"
)

// An Estimator is an algorithm with its hyperparameters.
type Estimator interface {
	// Name returns the algorithm's name in a model file.
	Name() string
	Capabilities() Capabilities
	// Validate rejects hyperparameters that are invalid for any data.
	Validate(options config.Options, hasInitialWeights bool) error
	// Fit trains on input. If ctx ends after training has begun, it returns the best result so far and no error.
	Fit(ctx context.Context, input RunInput) (RunResult, error)
	// ForFineTuning returns the estimator that continues training a model that was saved with these hyperparameters.
	// online is true for a single pass over a few rows.
	ForFineTuning(online bool) Estimator
}

// Capabilities are all that shared code knows about an Estimator.
type Capabilities struct {
	DefaultTask  target.Task // if the hyperparameters imply one
	SingleTarget bool        // it cannot learn several target columns
	// PrefersClasses means that the hyperparameters suit classes, so that a target which may hold class codes does.
	PrefersClasses bool
	SupportsBF16   bool
	UsesBins       bool // it bins its continuous inputs
	// IsEnsemble means that it trains many networks of its own design, and validates them on its own folds.
	IsEnsemble bool
	// UsesRandomSearch means that it keeps the best of random trials, so that a refit would not repeat the result.
	UsesRandomSearch bool
	// InMemoryFeature names a chosen feature that needs all rows in the memory of one process, or is empty.
	InMemoryFeature string
	// FixedSettings are the hyperparameters that fine-tuning cannot change. One that is not set has no entry.
	FixedSettings map[diagnostic.Option]string
}

// RunInput is the read-only input of one run.
type RunInput struct {
	Data                      *Data
	TrainRows, ValidationRows []int32
	Splitter                  split.Splitter // for any further partition of TrainRows
	Seed                      uint64
	Options                   config.Options

	InitialWeights *model.Weights // may be nil
	FineTuning     *FineTuning    // nil when training from scratch
	Refit          *RunResult     // the run that this one repeats on all rows, or nil
	IsFinal        bool           // its result is the fit's model
	IsProbe        bool           // its result only estimates a score, so an ensemble trains few members

	ThreadCount int
	TimeLimit   time.Duration // 0 is none
	Runtime     Runtime
}

// FineTuning describes the model that a run continues to train.
type FineTuning struct {
	Model      *model.Model
	NewClasses []int      // the classes of Model that it has not been trained on
	Member     *nn.Member // the network that the run starts from; nil for a kernel machine or a whole ensemble
	Online     bool       // one pass over a few rows, which continues from the optimizer state of the last such pass
}

// Runtime is what the runs of a fit share.
type Runtime struct {
	Backend   Backend
	Scheduler execution.Scheduler
	Budget    *execution.Budget
	Reporter  *execution.Reporter
	Stage     *execution.Stage
	OnUpdate  func(Update) // called by the final run alone; may be nil
}

// RunResult is the output of one run.
type RunResult struct {
	Scorer   model.Scorer
	Settings Estimator // the hyperparameters, with their defaults filled in

	Training       train.Result
	PlannedEpochs  int  // the length of the learning-rate schedule
	UsedValidation bool // the validation rows influenced the weights
	// SelectionLoss compares restarts. It is +Inf unless the run was one and finished.
	SelectionLoss float64

	Gram       [][]float32 // of a small dual perceptron
	OutOfFold  *OutOfFold  // of an ensemble that validated its members
	MemberRuns []RunResult // of each member of an ensemble, which a refit repeats
}

// OutOfFold holds predictions for rows by members that did not train on them.
type OutOfFold struct {
	Folds         []split.Fold
	Rows          []int32   // all test rows of Folds, ascending
	Outputs       []float64 // of the ensemble: [len(Rows), output width]
	LinearOutputs []float64 // of its linear members alone
}

// An Update is percept.Update.
type Update struct {
	Number, Epoch       int
	Rows                []int32
	Rate, Loss          float64
	Scores              []float32
	Activations, Deltas [][]float32
	Weights             model.Weights
}

// DeriveSeed returns the seed of the index-th run from seed, far from those of its neighbours.
func DeriveSeed(seed uint64, index int) uint64 { return seed + uint64(index)*0x9e3779b97f4a7c15 }

// CountTrainRows returns the number of rows of the user's data that the run trains on.
func (in RunInput) CountTrainRows() int {
	if in.Data.Disk != nil {
		return in.Data.Disk.TrainRowCount
	}
	return len(in.TrainRows)
}

// CountEpochRows returns the number of rows in an epoch, replay rows included.
func (in RunInput) CountEpochRows() int { return in.CountTrainRows() + len(in.Data.ReplayRows) }

// ComputeEpochCount returns budget / (costPerRow * CountEpochRows), clamped to [minEpochs, maxEpochs].
func (in RunInput) ComputeEpochCount(budget, costPerRow float64, minEpochs, maxEpochs int) int {
	return int(min(max(budget/(costPerRow*float64(in.CountEpochRows())), float64(minEpochs)), float64(maxEpochs)))
}

// IsOnline reports whether the run is an online update.
func (in RunInput) IsOnline() bool { return in.FineTuning != nil && in.FineTuning.Online }

// getInitialMember returns the network that the run starts from, or nil.
func (in RunInput) getInitialMember() *nn.Member {
	if in.FineTuning == nil {
		return nil
	}
	return in.FineTuning.Member
}

// resolveBatchSize returns the rows in a step, for a setting that may be 0 or config.All.
func (in RunInput) resolveBatchSize(setting int) int {
	if setting == 0 || setting == config.All {
		return in.CountEpochRows()
	}
	return min(setting, in.CountEpochRows())
}

// listEpochRows returns the training rows and then the replay rows. The caller must not change them.
func (in RunInput) listEpochRows() []int32 {
	if in.Data.ReplayRows == nil {
		return in.TrainRows
	}
	return slices.Concat(in.TrainRows, in.Data.ReplayRows)
}
