package estimator

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"math"
	"slices"

	"github.com/percept/percept/internal/config"
	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/linear"
	"github.com/percept/percept/internal/model"
	"github.com/percept/percept/internal/nn"
	"github.com/percept/percept/internal/numeric"
	"github.com/percept/percept/internal/target"
	"github.com/percept/percept/internal/train"
)

// LinearUnit is the estimator of percept.LinearUnit.
type LinearUnit struct {
	BatchSize   int         `json:"batch,omitempty"`
	Rate        float64     `json:"rate,omitempty"`
	Schedule    Schedule    `json:"schedule,omitempty"`
	Initializer Initializer `json:"start,omitempty"`
	Optimizer   Optimizer   `json:"optimizer,omitempty"`
	Momentum    float64     `json:"momentum,omitempty"`
	L1          float64     `json:"l1,omitempty"`
	L2          float64     `json:"l2,omitempty"`
}

const linearUnitPrefix optionPrefix = "LinearUnit"

// Name implements Estimator.
func (LinearUnit) Name() string { return "delta" }

// Capabilities implements Estimator.
func (u LinearUnit) Capabilities() Capabilities {
	return Capabilities{
		InMemoryFeature: u.toNetwork().Capabilities().InMemoryFeature,
		FixedSettings:   linearUnitPrefix.formatSettings(map[string]any{"Start": u.Initializer}),
	}
}

// Validate implements Estimator.
func (u LinearUnit) Validate(options config.Options, hasInitialWeights bool) error {
	return cmp.Or(
		config.CheckChoice(linearUnitPrefix.qualify("Optimizer"), u.Optimizer, SGD, LBFGS),
		config.CheckChoice(linearUnitPrefix.qualify("Start"), u.Initializer, ZeroInit, RandomInit, UnitInit),
		u.toNetwork().validate(linearUnitPrefix, options, hasInitialWeights),
	)
}

// ForFineTuning implements Estimator.
func (u LinearUnit) ForFineTuning(online bool) Estimator {
	u.Initializer = ""
	if u.Optimizer != LBFGS {
		return u
	}
	if online { // a line search would fit the few new rows alone
		return LinearUnit{L2: u.L2}
	}
	u.Schedule = ""
	return u
}

// toNetwork returns the equivalent network, which has no hidden layer.
func (u LinearUnit) toNetwork() Network {
	return Network{
		Hidden: []int{}, Activation: Identity, Output: Identity, Optimizer: u.Optimizer, Rate: u.Rate, Schedule: u.Schedule,
		BatchSize: u.BatchSize, Momentum: u.Momentum, Initializer: u.Initializer, L1: u.L1, L2: u.L2,
	}
}

// Fit implements Estimator.
func (u LinearUnit) Fit(ctx context.Context, in RunInput) (RunResult, error) {
	u.Initializer = cmp.Or(u.Initializer, ZeroInit)
	u.Optimizer = cmp.Or(u.Optimizer, SGD)
	if u.Optimizer == LBFGS {
		return u.trainAsNetwork(ctx, in, 1000)
	}
	u.BatchSize = cmp.Or(u.BatchSize, 1)
	batchSize := in.resolveBatchSize(u.BatchSize)
	isFullBatch := batchSize == in.CountEpochRows() && !in.IsOnline()
	hasFixedRate := u.Rate != 0 && !u.inheritsRate(in)
	if !hasFixedRate {
		u = u.withStableRate(ctx, in, isFullBatch)
	}
	u.Rate = in.Runtime.Scheduler.AgreeOn(u.Rate)
	u.Schedule = cmp.Or(u.Schedule, Constant)

	epochCount := in.ComputeEpochCount(2e6, 1, 10, 1000)
	if isFullBatch {
		epochCount = in.ComputeEpochCount(4e9, float64(in.Data.Inputs.TermsPerRow()+16), 100, 10_000)
	}
	trainUnit := u.trainAsNetwork
	if batchSize == 1 && u.Momentum <= 0 && u.L1+u.L2 == 0 {
		trainUnit = u.trainByRow
	}
	result, err := trainUnit(ctx, in, epochCount)
	result.Settings = u

	// The batch rule's limit is exact, so a rate above it is an error even before the loss shows it.
	hasExactLimit := isFullBatch && in.Data.Disk == nil && in.Data.Weights == nil && u.Schedule == Constant
	hasTrained := err == nil && ctx.Err() == nil && in.Options.Epochs != config.None
	if hasTrained && hasFixedRate && hasExactLimit && u.Rate >= u.computeRateLimit(ctx, in) {
		err = train.ErrDiverged
	}
	if errors.Is(err, train.ErrDiverged) {
		const remedy = "the rate is %g, and on this data the rule is stable under %.4g"
		return result, diagnostic.AddRemedy(err, Diverged, remedy, u.Rate, u.computeRateLimit(ctx, in))
	}
	return result, err
}

// inheritsRate reports whether the rate is that of the fine-tuned model, and so was chosen for other rows.
func (u LinearUnit) inheritsRate(in RunInput) bool {
	if in.FineTuning == nil || in.Options.Textbook {
		return false
	}
	return u.Rate == DecodeSettings[LinearUnit](in.FineTuning.Model).Rate
}

// withStableRate returns u with a rate that converges on the run's rows, and no higher than any that it has.
func (u LinearUnit) withStableRate(ctx context.Context, in RunInput, isFullBatch bool) LinearUnit {
	maxRate := cmp.Or(u.Rate, math.Inf(1))
	u.Rate = min(u.computeRateLimit(ctx, in)/2*(1-max(u.Momentum, 0)), maxRate)
	if isFullBatch {
		return u
	}
	meanSquaredNorm, _ := linear.ComputeSquaredNorms(&in.Data.Inputs, in.TrainRows)
	u.Rate = min(u.Rate, 0.2/meanSquaredNorm) // the gradient noise then adds about 10% to the loss
	if !in.Options.Textbook {
		u.Schedule = cmp.Or(u.Schedule, Cosine)
	}
	return u
}

// computeRateLimit returns a rate under which the rule converges. For the batch rule, it is the supremum.
func (u LinearUnit) computeRateLimit(ctx context.Context, in RunInput) float64 {
	batchSize, rowCount := in.resolveBatchSize(u.BatchSize), in.CountEpochRows()
	rows := in.listEpochRows()
	var curvature float64
	if batchSize < rowCount {
		_, curvature = linear.ComputeSquaredNorms(&in.Data.Inputs, rows)
	}
	if batchSize > 1 || rowCount == 1 {
		curvature += linear.ComputeCurvature(ctx, &in.Data.Inputs, rows) * float64(batchSize) / float64(len(rows))
	}
	if batchSize == rowCount {
		curvature /= 1 + max(u.Momentum, 0)
	}
	if in.Data.Weights != nil {
		curvature *= float64(slices.Max(in.Data.Weights))
	}
	return 2 / (curvature + u.L2*float64(batchSize))
}

// hasEarlyStoppingOptions reports whether the user asked for early stopping. By default the
// aim is the least-squares solution, and an earlier epoch that validates better is noise.
func hasEarlyStoppingOptions(options config.Options) bool {
	return options.Patience != 0 || options.StopMetric != ""
}

func (u LinearUnit) trainAsNetwork(ctx context.Context, in RunInput, defaultEpochs int) (RunResult, error) {
	return NetworkRun{
		Network: u.toNetwork(), TypeName: string(linearUnitPrefix), DefaultEpochs: defaultEpochs,
		SumLoss: u.Optimizer != LBFGS, NoEarlyStopping: !hasEarlyStoppingOptions(in.Options),
	}.Train(ctx, in)
}

// trainByRow runs the plain stochastic rule, which needs no network learner.
func (u LinearUnit) trainByRow(ctx context.Context, in RunInput, defaultEpochs int) (RunResult, error) {
	set, err := in.buildTrainingSet(targetEncoding{singleBinaryUnit: true, offValue: -1, outputRange: target.Standard})
	if err != nil {
		return RunResult{}, err
	}
	learner, err := in.newPrimalLearner(&set.Dataset, linear.Delta, u.Initializer)
	if err != nil {
		return RunResult{}, err
	}
	l := loop{learner: learner, set: set, batchSize: 1, defaultEpochs: defaultEpochs, learningRate: u.Rate, schedule: u.Schedule}
	if hasEarlyStoppingOptions(in.Options) {
		l.earlyStopping = &EarlyStopping{}
	}
	l.buildScorer = set.buildLinearScorer
	l.describeUpdate = func(update *Update) bool {
		update.setUnitValues(learner, 1)
		scorer := set.buildLinearScorer(learner.AppendWeights(nil))
		update.Weights = scorer.ExportWeights(in.Data.Encoder)
		return true
	}
	result, err := l.run(ctx, in)
	result.Scorer = set.buildLinearScorer(learner.AppendWeights(nil))
	return result, err
}

// newPrimalLearner returns a learner with a weight for each input, and its initial weights.
func (in RunInput) newPrimalLearner(set *dataset.Dataset, rule linear.Rule, initializer Initializer) (*linear.Learner, error) {
	weights, err := in.buildInitialWeights(initializer, set.Cols, []nn.LayerSpec{{Units: set.OutputCount}})
	if err != nil {
		return nil, err
	}
	learner := linear.NewPrimal(set, rule)
	learner.SetWeights(weights)
	return learner, nil
}

// buildLinearScorer returns the scorer of one layer of identity units.
func (s *TrainingSet) buildLinearScorer(weights []float32) model.Scorer {
	network := nn.New(s.Dataset.Cols, []nn.LayerSpec{{Units: s.Dataset.OutputCount}})
	network.SetWeights(weights)
	return model.NewScorer(s.Target, nn.Member{Network: network})
}

// setUnitValues fills in the scores and corrections of learner's last row. The scores are multiplied by gain.
func (u *Update) setUnitValues(learner *linear.Learner, gain float64) {
	u.Scores = numeric.Scale(learner.Scores, gain)
	u.Activations = [][]float32{u.Scores}
	u.Deltas = [][]float32{slices.Clone(learner.Corrections)}
}

// DecodeSettings returns the hyperparameters that m was trained with. A model without any gives the defaults.
func DecodeSettings[E Estimator](m *model.Model) (settings E) {
	_ = json.Unmarshal(m.Settings, &settings) // fails only for nil settings
	return settings
}
