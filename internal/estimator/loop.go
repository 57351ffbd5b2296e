package estimator

import (
	"cmp"
	"context"
	"math"

	"github.com/percept/percept/internal/audit"
	"github.com/percept/percept/internal/config"
	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/evaluation"
	"github.com/percept/percept/internal/model"
	"github.com/percept/percept/internal/spill"
	"github.com/percept/percept/internal/statecodec"
	"github.com/percept/percept/internal/train"
)

// The codes of this package's diagnostics and errors.
const (
	Diverged        diagnostic.Code = "diverged"
	WeightsCycled   diagnostic.Code = "weights-cycled"
	NotSeparable    diagnostic.Code = "not-separable"
	UndefinedMetric diagnostic.Code = "undefined-stop-metric"
)

// A loop connects one learner to the training loop.
type loop struct {
	learner train.Learner
	set     *TrainingSet

	batchSize     int
	defaultEpochs int
	learningRate  float64
	schedule      Schedule
	temperature   float64 // of simulated annealing, or 0

	// earlyStopping is nil if the validation rows do not choose the epoch.
	earlyStopping *EarlyStopping
	// isPerceptron disables the test for divergence, and lets ranks average their weights only once an epoch.
	isPerceptron bool
	stopOnCycle  bool

	// computeValidationLoss, if not nil, replaces the learner's loss in choosing the epoch.
	computeValidationLoss func() float64
	// buildScorer returns a scorer with a copy of weights, which are as the learner lists them.
	buildScorer func(weights []float32) model.Scorer
	// describeUpdate fills in what the last step did. It reports false if that changed no weight.
	describeUpdate func(*Update) bool
}

// EarlyStopping adjusts how the validation rows choose the epoch.
type EarlyStopping struct {
	DefaultPatience int  // 0 chooses it from the batch size, and config.None never stops
	KeepOutliers    bool // validation rows with extreme inputs count too
	// Calibrated ignores overconfidence in the cross-entropy, for a network that is calibrated afterwards.
	Calibrated bool
}

// run trains the learner. The result lacks only the scorer and the settings.
func (l loop) run(ctx context.Context, in RunInput) (RunResult, error) {
	trainConfig := l.buildConfig(in)
	result := RunResult{PlannedEpochs: trainConfig.Epochs, UsedValidation: len(trainConfig.ValidationRows) > 0}
	onEpoch, onEnd := in.Runtime.Stage.TrackRun(cmp.Or(trainConfig.StopAfter, trainConfig.Epochs))
	trainConfig.OnEpoch = onEpoch
	var err error
	result.Training, err = train.Run(ctx, l.learner, trainConfig)
	onEnd()
	if err != nil {
		return result, err
	}
	if in.Options.StopMetric != "" && result.UsedValidation && math.IsNaN(l.computeStopMetric(in)) {
		return result, diagnostic.Errorf(UndefinedMetric, "%s %s is undefined for this model or these validation rows",
			config.StopMetricOption, in.Options.StopMetric)
	}
	if result.Training.CycleDetected && in.IsFinal {
		in.Runtime.Reporter.Report(diagnostic.Infof(WeightsCycled,
			"the weights returned to those of an earlier epoch, so they would cycle indefinitely"))
	}
	result.SelectionLoss = math.Inf(1)
	if in.Options.Restarts > 1 && ctx.Err() == nil {
		rows := in.TrainRows
		result.UsedValidation = len(in.ValidationRows) > 0
		if result.UsedValidation {
			rows = in.ValidationRows
		}
		result.SelectionLoss = in.Runtime.Scheduler.AgreeOn(l.learner.ComputeLoss(rows))
	}
	return result, nil
}

func (l loop) buildConfig(in RunInput) train.Config {
	c := train.Config{
		TrainRows:    in.listEpochRows(),
		BatchSize:    l.batchSize,
		Epochs:       max(cmp.Or(in.Options.Epochs, l.defaultEpochs), 0),
		LearningRate: l.learningRate,
		Schedule:     trainSchedules[l.schedule],
		Order:        trainOrders[in.Options.Order],
		Seed:         in.Seed,
		Tolerance:    in.Options.Tolerance,
		TimeLimit:    in.TimeLimit,
		Temperature:  l.temperature,
		StopOnRepeat: l.stopOnCycle,
		Distribution: l.configureDistribution(in),
	}
	if !l.isPerceptron {
		c.BaselineLoss = l.set.estimateBaselineLoss(in.TrainRows)
	}
	if in.Data.Disk != nil {
		c.BlockSource = &diskBlockSource{set: l.set, reader: spill.Reader{Pages: in.Data.Disk.Pages}}
	}
	if checkpointer := in.Runtime.Scheduler.OpenCheckpoint(in.Runtime.Stage, in.Seed); checkpointer != nil {
		c.Checkpointer = checkpointer
	}
	if l.earlyStopping != nil {
		l.configureEarlyStopping(in, &c)
	}
	if in.Runtime.OnUpdate != nil && in.IsFinal {
		c.OnStep = l.newUpdateTracer(in.Runtime.OnUpdate)
	}
	return c
}

func (l loop) configureDistribution(in RunInput) *train.Distribution {
	const singleRowSyncInterval = 16 // too few steps for ranks with different rows to drift apart
	if !in.Runtime.Scheduler.IsDataParallel() {
		return nil
	}
	distribution := &train.Distribution{Group: in.Runtime.Scheduler.Group, SyncInterval: in.Options.SyncInterval}
	if l.batchSize == 1 && !l.isPerceptron {
		distribution.SyncInterval = cmp.Or(distribution.SyncInterval, singleRowSyncInterval)
	}
	return distribution
}

// configureEarlyStopping lets the validation rows choose the epoch, or repeats their choice in a refit.
func (l loop) configureEarlyStopping(in RunInput, c *train.Config) {
	const minPatience, patienceSteps = 10, 300
	if in.Refit != nil {
		c.StopAfter = in.Refit.Training.BestEpoch
		c.Epochs = in.Refit.PlannedEpochs
	}
	c.ValidationRows = in.ValidationRows
	// One mistyped input can dominate the loss, and would then choose the epoch.
	keepOutliers := l.earlyStopping.KeepOutliers || in.Data.ExplicitValidation || in.Options.Scale == config.ScaleNone
	if !keepOutliers && len(in.ValidationRows) > 0 {
		c.ValidationRows = audit.ExcludeOutliers(&in.Data.Inputs, in.ValidationRows)
	}
	c.Patience = cmp.Or(in.Options.Patience, l.earlyStopping.DefaultPatience)
	if c.Patience == 0 && l.schedule != Cosine { // a cosine schedule improves most at its end
		c.Patience = max(minPatience, patienceSteps*c.BatchSize/in.CountEpochRows())
	}
	c.ComputeStopMetric = l.computeValidationLoss
	if in.Options.StopMetric != "" {
		c.ComputeStopMetric = func() float64 { return l.computeStopMetric(in) }
	} else if in.ValidatesAcrossDrift() {
		c.ComputeStopMetric = l.newDriftFreeLoss(in)
	}
}

// computeStopMetric returns Options.StopMetric on the validation rows, with the sign that makes lower better.
func (l loop) computeStopMetric(in RunInput) float64 {
	scorer := l.buildScorer(l.learner.AppendWeights(nil))
	predictions, err := scorer.PredictEncoded(context.Background(), in.Data.Table, &in.Data.Inputs, in.ValidationRows,
		in.ThreadCount)
	if err != nil {
		return math.Inf(1)
	}
	comparison := evaluation.Comparison{Predictions: predictions, Targets: in.Data.Targets, ThreadCount: in.ThreadCount}
	loss := comparison.ComputeMetrics().GetObjective(in.Options.StopMetric)
	if in.Options.StopMetric == "f1" && math.IsNaN(loss) {
		return -1 // no row is positive, and none is predicted positive
	}
	return loss
}

// newUpdateTracer returns the step callback that numbers and reports each change to the weights.
func (l loop) newUpdateTracer(onUpdate func(Update)) func(epoch int, rows []int32, rate, loss float64) {
	updateCount := 0
	return func(epoch int, rows []int32, rate, loss float64) {
		update := Update{Number: updateCount + 1, Epoch: epoch, Rows: rows, Rate: rate, Loss: loss}
		if l.describeUpdate(&update) {
			updateCount++
			onUpdate(update)
		}
	}
}

// restoreOnlineState passes serialize the state that the previous online update left, if there is any.
func (in RunInput) restoreOnlineState(serialize func(*statecodec.Codec)) {
	if member := in.getInitialMember(); in.IsOnline() && member != nil && member.OptimizerState != nil {
		_ = statecodec.Decode(member.OptimizerState, serialize) // a learner of the same shape encoded it
	}
}

// encodeOnlineState returns the state for the next online update, or nil if the run is not one.
func (in RunInput) encodeOnlineState(serialize func(*statecodec.Codec)) []int32 {
	member := in.getInitialMember()
	if !in.IsOnline() || member == nil {
		return nil
	}
	return statecodec.Encode(make([]int32, 0, len(member.OptimizerState)), serialize)
}
