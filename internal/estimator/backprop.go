package estimator

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/percept/percept/internal/config"
	"github.com/percept/percept/internal/target"
)

// Backprop is the estimator of percept.Backprop.
type Backprop Network

const backpropPrefix optionPrefix = "Backprop"

// Name implements Estimator.
func (Backprop) Name() string { return "bp" }

// Capabilities implements Estimator.
func (b Backprop) Capabilities() Capabilities {
	n := Network(b)
	n.BatchSize = cmp.Or(n.BatchSize, 1)
	return n.getCapabilities(backpropPrefix)
}

// Validate implements Estimator.
func (b Backprop) Validate(options config.Options, hasInitialWeights bool) error {
	return Network(b).validate(backpropPrefix, options, hasInitialWeights)
}

// ForFineTuning implements Estimator.
func (b Backprop) ForFineTuning(online bool) Estimator {
	return Backprop(Network(b).forFineTuning(online))
}

// Fit implements Estimator.
func (b Backprop) Fit(ctx context.Context, in RunInput) (RunResult, error) {
	const rowBudget = 2e6 // at a batch size of 1
	n := Network(b).WithInitialLayers(in)
	if n.Hidden == nil {
		n.Hidden = []int{32}
	}
	n.Activation = cmp.Or(n.Activation, Sigmoid)
	n.Optimizer = cmp.Or(n.Optimizer, SGD)
	n.Output = cmp.Or(n.Output, chooseTextbookOutput(n.Loss, in.Data.Target.Task))
	if n.Optimizer != LBFGS {
		n.BatchSize = cmp.Or(n.BatchSize, 1)
		n.Rate = cmp.Or(n.Rate, chooseTextbookRate(n, in.Data.Inputs.TermsPerRow()))
	}
	epochCount := in.ComputeEpochCount(rowBudget*math.Sqrt(float64(in.resolveBatchSize(n.BatchSize))), 1, 10, 10_000)
	return NetworkRun{Network: n, TypeName: string(backpropPrefix), DefaultEpochs: epochCount, UnitPerClass: true}.Train(ctx, in)
}

func chooseTextbookOutput(loss Loss, task target.Task) Activation {
	switch {
	case loss == Poisson:
		return Exp
	case task == target.Regress:
		return Identity
	}
	return Sigmoid
}

// chooseTextbookRate returns a learning rate for plain gradient descent on sigmoid units.
func chooseTextbookRate(n Network, termsPerRow int) float64 {
	switch {
	case n.Optimizer.isAdam():
		return 0.01
	case n.Output != Sigmoid || n.Loss == CrossEntropy || n.Activation != Sigmoid:
		// No sigmoid derivative damps these gradients, so the rate must suit the widest layer.
		return 1 / float64(10+slices.Max(append([]int{termsPerRow}, n.Hidden...)))
	case n.BatchSize == 1:
		return 0.3
	}
	return 2
}
