package estimator

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/percept/percept/internal/config"
	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/model"
	"github.com/percept/percept/internal/nn"
	"github.com/percept/percept/internal/simd"
	"github.com/percept/percept/internal/target"
	"github.com/percept/percept/internal/train"
)

// A NetworkRun trains one network by backpropagation. Every algorithm that has a network shares it.
type NetworkRun struct {
	Network       Network // with its layers, optimizer, batch size and rate filled in
	TypeName      string  // of the public algorithm, for messages
	DefaultEpochs int
	EarlyStopping EarlyStopping

	SumLoss      bool // a step descends the sum of its rows' losses, not their mean
	UnitPerClass bool // two classes get two output units, unless the initial weights have one
	// NoEarlyStopping ignores the validation rows.
	NoEarlyStopping bool
	// TrainingSet, if not nil, is the result of BuildTrainingSet on a superset of the run's rows.
	TrainingSet *TrainingSet
}

// Train performs the run.
func (r NetworkRun) Train(ctx context.Context, in RunInput) (RunResult, error) {
	r.Network.Hidden = slices.Clone(r.Network.Hidden)
	r.Network.Loss = cmp.Or(r.Network.Loss, SquaredError)
	r.Network.Schedule = cmp.Or(r.Network.Schedule, Constant)
	set, err := r.BuildTrainingSet(in)
	if err != nil {
		return RunResult{}, err
	}
	member, err := r.buildMember(in, &set.Dataset)
	if err != nil {
		return RunResult{}, err
	}
	learner, err := in.Runtime.Backend.NewLearner(member.Network, &set.Dataset, r.buildTrainConfig(in))
	if err != nil {
		return RunResult{}, err
	}
	defer learner.Close()

	in.restoreOnlineState(learner.SerializeMoments)
	result, err := r.buildLoop(in, set, member, learner).run(ctx, in)
	if errors.Is(err, train.ErrDiverged) && !r.SumLoss {
		return result, r.addDivergenceRemedy(err, in.Options.Scale)
	}
	member.OptimizerState = in.encodeOnlineState(learner.SerializeMoments)
	result.Scorer = r.Network.BuildScorer(set.Target, member)
	result.Settings = r.Network
	return result, err
}

func (r NetworkRun) addDivergenceRemedy(err error, scale config.Scale) error {
	if scale == config.ScaleNone {
		return diagnostic.AddRemedy(err, Diverged, "try a rate well under %g, or let the data be scaled", r.Network.Rate)
	}
	return diagnostic.AddRemedy(err, Diverged, "try a rate well under %g", r.Network.Rate)
}

// BuildTrainingSet checks the network against the data, and returns a training set that the caller may change.
func (r NetworkRun) BuildTrainingSet(in RunInput) (*TrainingSet, error) {
	if err := r.validateForData(in); err != nil {
		return nil, err
	}
	if r.TrainingSet != nil {
		return new(*r.TrainingSet), nil
	}
	set, err := in.buildTrainingSet(r.chooseTargetEncoding(in))
	if err != nil {
		return nil, err
	}
	return set, r.checkTargetRange(in, &set.Dataset)
}

// validateForData checks what depends on the task, the inputs or the initial weights.
func (r NetworkRun) validateForData(in RunInput) error {
	n, task := r.Network, in.Data.Target.Task
	field := optionPrefix(r.TypeName).qualify
	hasStepUnits := n.Activation == Step || n.Activation == Sign || n.Output == Step || n.Output == Sign
	isSparse := in.Data.Encoder.Sparse || in.Data.Inputs.IsSparse()
	return cmp.Or(
		config.CheckChoice(field("Activation"), n.Activation, hiddenActivations...),
		config.CheckChoice(field("Output"), n.Output, outputActivations...),
		config.RejectIf(hasStepUnits && in.Options.Epochs != config.None,
			"step and sign units have no gradient; train a perceptron, or give %s and no epochs", config.InitOption),
		config.RejectIf(n.Output == Exp && task != target.Regress, "an exp output requires the task regress, not %s", task),
		config.RejectIf(n.Output == Softmax && task != target.Classify,
			"a softmax output requires the task classify, not %s", task),
		config.RejectIf(n.Loss == CrossEntropy && n.Output != Softmax && n.Output != Sigmoid,
			"%s cross-entropy requires a softmax or sigmoid output, not %s", field("Loss"), n.Output),
		config.RejectIf(n.Loss.ImplyTask() != "" && task != target.Regress,
			"%s %s requires the task regress, not %s", field("Loss"), n.Loss, task),
		config.RejectIf(n.Loss == Poisson && n.Output != Exp,
			"%s poisson requires an exp output, not %s", field("Loss"), n.Output),
		config.RejectIf(n.Dropout > 0 && (n.Activation != ReLU || len(n.Hidden) == 0),
			"%s requires hidden relu units", field("Dropout")),
		config.RejectIf(n.Beta2 > 0 && !n.Optimizer.isAdam(),
			"%s applies only to adam and adamw, not %s", field("Beta2"), n.Optimizer),
		config.RejectIf(n.InputDropout > 0 && isSparse, "%s does not apply to sparse inputs", field("InputDropout")),
		config.RejectIf(n.Bins > 0 && isSparse && in.Data.Encoder.ListContinuousInputs() == nil,
			"%s does not apply to sparse inputs without a number or date column", field("Bins")),
	)
}

func (r NetworkRun) chooseTargetEncoding(in RunInput) targetEncoding {
	encoding := targetEncoding{singleBinaryUnit: !r.UnitPerClass, outputRange: target.Standard}
	if layers := in.listInitialLayers(); len(layers) > 0 {
		encoding.singleBinaryUnit = layers[len(layers)-1].Units == 1
	}
	switch r.Network.Output {
	case Softmax:
		encoding.singleBinaryUnit = false
	case Identity, Sign:
		encoding.offValue = -1
	case Tanh:
		encoding.offValue = -1
		encoding.outputRange = target.MinusToOne
	case Sigmoid, ReLU:
		encoding.outputRange = target.ZeroToOne
	case Exp:
		encoding.outputRange = target.MeanOne
	}
	return encoding
}

// checkTargetRange rejects a regression target outside the domain of the cross-entropy or Poisson loss.
func (r NetworkRun) checkTargetRange(in RunInput, set *dataset.Dataset) error {
	loss := r.Network.Loss
	if in.Data.Target.Task != target.Regress || loss != CrossEntropy && loss != Poisson {
		return nil
	}
	isOutOfRange := func(value float32) bool { return value < 0 || loss == CrossEntropy && value > 1 }
	for _, row := range in.TrainRows {
		if slices.ContainsFunc(set.Values[int(row)*set.OutputCount:][:set.OutputCount], isOutOfRange) {
			return fmt.Errorf("%s: the target is outside the range of the %s loss", in.Data.Table.Where(int(row)), loss)
		}
	}
	return nil
}

// buildMember returns the network with its initial weights, and gives set the network's input scaling.
func (r NetworkRun) buildMember(in RunInput, set *dataset.Dataset) (member nn.Member, err error) {
	initial := in.getInitialMember()
	if initial != nil {
		member.Scaling = initial.Scaling
	}
	if member.Scaling == nil && r.Network.Bins > 0 {
		member.Scaling = in.Data.Encoder.LearnBins(&set.Inputs, in.TrainRows, r.Network.Bins)
	}
	set.SetScaling(member.Scaling)
	specs, err := r.Network.listLayers(set.Cols, set.OutputCount)
	if err != nil {
		return member, err
	}
	if initial != nil {
		member.Network = initial.Clone()
		return member, config.RejectIf(!slices.Equal(specs, initial.Specs()),
			"the model of %s cannot be fine-tuned, since its hidden layers have different activations", config.FromOption)
	}
	member.Network = nn.New(set.Cols, specs)
	initializer := cmp.Or(r.Network.Initializer, ScaledInit)
	if initializer == ScaledInit && in.InitialWeights == nil {
		member.Randomize(in.newInitRandom())
		return member, nil
	}
	weights, err := in.buildInitialWeights(initializer, set.Cols, specs)
	if err == nil {
		member.SetWeights(weights)
	}
	return member, err
}

// listLayers returns the hidden layers and the output layer, unless they exceed maxParameters.
func (n Network) listLayers(inputCount, outputCount int) (specs []nn.LayerSpec, err error) {
	for _, width := range n.Hidden {
		specs = append(specs, nn.LayerSpec{Units: width, Activation: n.Activation.Parse()})
	}
	specs = append(specs, nn.LayerSpec{Units: outputCount, Activation: n.Output.Parse()})
	var paddedCount float64
	for _, spec := range specs {
		paddedCount += float64(inputCount+1) * float64(max(spec.Units, simd.Panel))
		inputCount = spec.Units
	}
	return specs, config.RejectIf(paddedCount > maxParameters,
		"the network would hold %.3g weights, past the limit of %d; make its layers narrower", paddedCount, maxParameters)
}

func (r NetworkRun) buildTrainConfig(in RunInput) nn.TrainConfig {
	n := r.Network
	batchSize := in.resolveBatchSize(n.BatchSize)
	c := nn.TrainConfig{
		Loss:         n.BuildLoss(),
		Optimizer:    r.buildOptimizer(),
		BatchSize:    batchSize,
		Dropout:      n.Dropout,
		InputDropout: n.InputDropout,
		AverageSteps: n.Average * float64(in.CountEpochRows()) / float64(batchSize),
		UseBF16:      in.Options.Precision == config.BFloat16,
		Seed:         in.Seed,
		Threads:      in.ThreadCount,
	}
	if n.Optimizer == LBFGS {
		c.BatchSize = max(batchSize, 2) // a single row would be updated in place, without a gradient
	}
	if in.IsOnline() {
		c.AverageSteps = 0
		c.Seed = uint64(in.FineTuning.Model.CountRowsSeen()) // other dropout masks in each update
	}
	return c
}

func (r NetworkRun) buildOptimizer() nn.Optimizer {
	n := r.Network
	optimizer := nn.Optimizer{
		Method: optimizerMethods[n.Optimizer],
		Beta1:  max(cmp.Or(n.Momentum, 0.9), 0), Beta2: cmp.Or(n.Beta2, 0.999),
		L1: n.L1, L2: n.L2, SumLoss: r.SumLoss,
	}
	if n.Optimizer == SGD && n.Momentum > 0 {
		optimizer.Method = nn.Momentum
	}
	if n.Lambda != 0 { // equivalent, once the learning rate is multiplied by λ
		optimizer.L2 = 2 * (1 - n.Lambda) / n.Lambda
		optimizer.L2Biases = true
	}
	return optimizer
}

func (r NetworkRun) buildLoop(in RunInput, set *TrainingSet, member nn.Member, learner NetworkLearner) loop {
	n := r.Network
	l := loop{
		learner:       learner,
		set:           set,
		batchSize:     in.resolveBatchSize(n.BatchSize),
		defaultEpochs: r.DefaultEpochs,
		learningRate:  r.chooseRate(in) * cmp.Or(n.Lambda, 1),
		schedule:      n.Schedule,
		temperature:   n.Anneal,
	}
	if n.Optimizer == LBFGS {
		l.learner = train.NewLBFGS(learner)
	}
	if !r.NoEarlyStopping {
		l.earlyStopping = &r.EarlyStopping
	}
	if r.EarlyStopping.Calibrated && n.Loss == CrossEntropy {
		l.computeValidationLoss = func() float64 { return learner.ComputeCalibratedLoss(in.ValidationRows) }
	}
	l.buildScorer = func(weights []float32) model.Scorer {
		snapshot := nn.Member{Network: member.ZerosLike(), Scaling: member.Scaling}
		snapshot.SetWeights(weights)
		return n.BuildScorer(set.Target, snapshot)
	}
	scorer := n.BuildScorer(set.Target, member)
	l.describeUpdate = func(update *Update) bool {
		update.Weights = scorer.ExportMemberWeights(in.Data.Encoder, member, learner.AppendWeights(nil))
		if len(update.Rows) == 1 {
			update.Activations, update.Deltas = learner.GetActivationsAndDeltas()
			update.Scores = update.Activations[len(update.Activations)-1]
		}
		return true
	}
	return l
}

// chooseRate returns the learning rate, reduced for an online update that has fewer rows than the usual batch.
func (r NetworkRun) chooseRate(in RunInput) float64 {
	n := r.Network
	if !in.IsOnline() || r.SumLoss {
		return n.Rate
	}
	usualBatchSize := n.BatchSize
	if usualBatchSize == config.All {
		usualBatchSize = in.FineTuning.Model.CountRowsSeen()
	}
	fraction := min(float64(in.CountEpochRows())/float64(usualBatchSize), 1)
	if n.Optimizer.isAdam() {
		fraction = math.Sqrt(fraction) // Adam has divided by the gradient's noise already
	}
	return n.Rate * fraction
}
