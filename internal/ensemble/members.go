package ensemble

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/percept/percept/internal/config"
	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/estimator"
	"github.com/percept/percept/internal/execution"
	"github.com/percept/percept/internal/preprocess"
	"github.com/percept/percept/internal/train"
)

// A memberConfig is the design of one kind of ensemble member.
type memberConfig struct {
	network    estimator.Network
	epochCount int
	calibrated bool    // see estimator.EarlyStopping
	prior      float64 // its relative weight in the blend, before the out-of-fold predictions are seen
}

const (
	maxBinnedInputs      = 500
	maxSparseTableInputs = 5000 // a wider sparse table trains as text does
)

// chooseMemberConfigs returns the configurations for the run's data. The last is linear.
func (a Auto) chooseMemberConfigs(in estimator.RunInput) []memberConfig {
	encoder := in.Data.Encoder
	width := encoder.EffectiveWidth()
	base := a.newBaseConfig(in)
	linear := newLinearConfig(in, base)
	switch {
	case encoder.Sparse && (!encoder.IsTabular() || in.Data.Inputs.Cols > maxSparseTableInputs):
		return chooseTextConfigs(in, base, linear)
	case encoder.Sparse && !canBin(in):
		return []memberConfig{newSmoothConfig(in, base), linear}
	case encoder.Sparse:
	case width >= preprocess.MinWideVector && len(encoder.Features) == 1 || width > maxBinnedInputs:
		if encoder.IsTabular() { // measurements, of which few may matter
			return []memberConfig{newWideConfig(in, base), newSmoothConfig(in, base), linear}
		}
		return []memberConfig{newWideConfig(in, base), linear}
	case in.Options.Scale == config.ScaleNone:
		return []memberConfig{base, linear}
	}
	// A table may need fine detail, or few inputs with steps, or few inputs smoothly. The blend decides.
	binned := base
	binned.network.Bins = chooseBinCount(in)
	sparseBinned := newL1Config(in, base)
	sparseBinned.network.Bins = min(16, binned.network.Bins)
	sparseBinned.network.Dropout = 0.2
	return []memberConfig{binned, sparseBinned, newSmoothConfig(in, base), linear}
}

// canBin reports whether members may bin and clip any of the inputs.
func canBin(in estimator.RunInput) bool {
	encoder := in.Data.Encoder
	hasSparseBins := encoder.ListContinuousInputs() != nil && !in.Options.Format1Rules
	return in.Options.Scale != config.ScaleNone && (!encoder.Sparse || hasSparseBins)
}

// chooseBinCount returns the bins of each input, which are fewer in a wide table.
func chooseBinCount(in estimator.RunInput) int {
	encoder := in.Data.Encoder
	width := encoder.EffectiveWidth()
	if encoder.Sparse {
		width = len(encoder.ListContinuousInputs())
	}
	return min(max(2*maxBinnedInputs/width, 4), 32)
}

// newBaseConfig returns what all configurations share. The epoch count falls as the row count rises.
func (a Auto) newBaseConfig(in estimator.RunInput) memberConfig {
	const minSteps = 50
	rowCount := float64(in.CountEpochRows())
	n := estimator.Network{
		Hidden: []int{128, 128}, Activation: estimator.ReLU, Loss: a.Loss, Quantile: a.Quantile,
		Optimizer: estimator.AdamW, Beta2: 0.99, Rate: 0.01, Schedule: estimator.Cosine, L2: 0.05, Average: 2,
		BatchSize: min(max(int(1.5*math.Sqrt(rowCount))&^15, 16), 512),
	}.WithOutputFor(in.Data.Target.Task)
	if inputs := &in.Data.Inputs; inputs.IsSparse() { // Adam visits every weight in each step, so a batch should do as much work
		n.BatchSize = max(n.BatchSize, inputs.Cols/(4*inputs.TermsPerRow()))
	}
	if in.Options.Epochs > 0 { // Adam's first steps overshoot, and a very short run has no steps to recover in
		n.Rate *= min(float64(in.Options.Epochs)*math.Ceil(rowCount/float64(n.BatchSize))/minSteps, 1)
	}
	epochCount := min(max(int(90*math.Pow(rowCount/3000, -0.35)), 8), 300)
	if in.IsProbe {
		epochCount /= 2
	}
	return memberConfig{network: n, epochCount: epochCount, prior: 1}
}

func newLinearConfig(in estimator.RunInput, c memberConfig) memberConfig {
	const stepBudget = 3000
	c.prior = 0
	c.network.Hidden = []int{}
	c.network.Initializer = estimator.ZeroInit
	c.network.Rate = min(0.02, 0.2/math.Sqrt(float64(in.Data.Inputs.Cols)))
	if in.Data.Encoder.Sparse {
		c.network.Rate = min(0.1, 6/math.Sqrt(float64(in.CountEpochRows())))
		c.network.L2 = 0.001
	}
	c.epochCount = min(c.epochCount, in.ComputeEpochCount(stepBudget, 1/float64(c.network.BatchSize), 3, 100))
	return c
}

// newL1Config selects inputs by an L1 penalty. It is scaled to the mean gradient
// of a useless weight, which falls with the square root of the steps in an epoch.
func newL1Config(in estimator.RunInput, c memberConfig) memberConfig {
	c.network.Hidden = []int{96, 96}
	c.network.L1 = 0.8 / math.Sqrt(float64(in.CountEpochRows())/float64(c.network.BatchSize))
	c.epochCount = c.epochCount * 4 / 5
	return c
}

// newSmoothConfig is newL1Config on robustly scaled inputs, without bins.
func newSmoothConfig(in estimator.RunInput, base memberConfig) memberConfig {
	c := newL1Config(in, base)
	c.network.Dropout = 0.1
	c.network.Rate /= 2
	if canBin(in) {
		c.network.Bins = 1
	}
	return c
}

// newWideConfig suits pixels and embeddings.
func newWideConfig(in estimator.RunInput, c memberConfig) memberConfig {
	c.network.Hidden = []int{256, 128}
	c.network.Rate = 0.002
	c.network.Dropout = 0.1
	if !in.Data.Inputs.IsSparse() {
		c.network.InputDropout = 0.1
	}
	c.epochCount = c.epochCount * 6 / 5
	c.calibrated = true
	return c
}

func chooseTextConfigs(in estimator.RunInput, base, linear memberConfig) []memberConfig {
	linear.prior = 1
	text := base
	text.network.Hidden = []int{16}
	text.network.Rate = linear.network.Rate / 10
	text.network.Dropout = 0.1
	text.epochCount = linear.epochCount
	if !slices.ContainsFunc(in.Data.Encoder.Features, preprocess.Feature.IsTabular) {
		return []memberConfig{text, linear}
	}
	// The text member would overfit the text before it learned the other columns.
	mixed := newL1Config(in, base)
	mixed.network.Hidden = []int{16, 96}
	mixed.epochCount = linear.epochCount
	if canBin(in) {
		text.network.Bins = 1
		mixed.network.Bins = chooseBinCount(in)
	}
	return []memberConfig{text, mixed, linear}
}

// enlargeConfigs returns wider and longer versions of configs, for a later round.
func enlargeConfigs(configs []memberConfig, round int) (enlarged []memberConfig) {
	for _, c := range configs {
		c.network.Hidden = slices.Clone(c.network.Hidden)
		for i := range c.network.Hidden {
			c.network.Hidden[i] *= min(1+round, 3)
		}
		c.epochCount <<= min(round, 3)
		enlarged = append(enlarged, c)
	}
	return enlarged
}

// newRun returns the run of one member. Members clip their inputs, so outliers may validate.
func (c memberConfig) newRun() estimator.NetworkRun {
	return estimator.NetworkRun{
		Network: c.network, TypeName: typeName, DefaultEpochs: c.epochCount,
		EarlyStopping: estimator.EarlyStopping{KeepOutliers: true, Calibrated: c.calibrated},
	}
}

// newMemberInput returns the input of the memberIndex-th network of the ensemble that in describes.
func newMemberInput(in estimator.RunInput, memberIndex int, allocation execution.Allocation) estimator.RunInput {
	in.Seed = deriveMemberSeed(in.Seed, memberIndex)
	in.ThreadCount = allocation.ThreadCount
	in.TimeLimit = in.Runtime.Budget.Allocate(allocation.TimeFraction)
	in.IsFinal = false
	in.Refit = nil
	return in
}

func deriveMemberSeed(seed uint64, memberIndex int) uint64 {
	return estimator.DeriveSeed(seed, 1+memberIndex)
}

// trainMember performs run. The user did not choose its learning rate, so after divergence it retries with a tenth of it.
func trainMember(ctx context.Context, run estimator.NetworkRun, in estimator.RunInput) (estimator.RunResult, error) {
	const maxAttempts = 4
	for range maxAttempts {
		result, err := run.Train(ctx, in)
		if !errors.Is(err, train.ErrDiverged) {
			return result, err
		}
		run.Network.Rate /= 10
		in.Seed++ // the seed is the run's key in a checkpoint
	}
	const remedy = "let the data be scaled, or name a model and choose its rate"
	return estimator.RunResult{}, diagnostic.AddRemedy(train.ErrDiverged, estimator.Diverged, remedy)
}
