package percept

import (
	"github.com/percept/percept/internal/estimator"
)

// A Network is a multi-layer feed-forward network. By default it has ReLU units and is trained by
// Adam at a constant learning rate, with softmax cross-entropy to classify and squared error to regress.
type Network struct {
	// Hidden lists the widths of the hidden layers: 128 and 64 when nil, and none when empty.
	Hidden     []int      `json:"hidden"`
	Activation Activation `json:"activation,omitempty"` // of the hidden units
	Output     Activation `json:"output,omitempty"`
	Loss       Loss       `json:"loss,omitempty"`
	Quantile   float64    `json:"quantile,omitempty"` // that the Quantile loss estimates; 0.5 by default
	// Bins is the maximum number of quantile bins in a piecewise-linear encoding of each number,
	// beside its robustly scaled value. 1 is that value alone.
	Bins int `json:"bins,omitempty"`

	Optimizer Optimizer `json:"optimizer,omitempty"`
	Rate      float64   `json:"rate,omitempty"` // the learning rate
	Schedule  Schedule  `json:"schedule,omitempty"`
	Batch     int       `json:"batch,omitempty"` // rows in a step, or All
	// Momentum is 0 by default for SGD, and 0.9 for the others. For Adam it is β₁. None is 0.
	Momentum float64 `json:"momentum,omitempty"`
	Beta2    float64 `json:"beta2,omitempty"` // Adam's; 0.999 by default
	Start    Start   `json:"start,omitempty"`
	// Average is the span, in epochs, of a moving average of the weights that replaces the last ones.
	Average float64 `json:"average,omitempty"`

	// Dropout is the probability that a step zeroes a hidden unit, which must be ReLU.
	Dropout float64 `json:"dropout,omitempty"`
	// InputDropout is the same for the inputs, which must be dense.
	InputDropout float64 `json:"input-dropout,omitempty"`
	// L1 moves the first layer's weights toward 0 by Rate times L1 after each step. For SGD,
	// that is the penalty L1·Σ|w|. It leaves the weights of useless inputs at exactly 0.
	L1 float64 `json:"l1,omitempty"`
	// L2 adds ½·L2·Σw² to the mean loss. Biases are not penalised.
	L2 float64 `json:"l2,omitempty"`
	// Lambda, between 0 and 1, minimises λ·mean loss + (1 - λ)·Σw² instead, biases included.
	Lambda float64 `json:"lambda,omitempty"`
	// Anneal is the initial temperature of simulated annealing: a result whose loss is
	// higher by this fraction is accepted with probability 1/e.
	Anneal float64 `json:"anneal,omitempty"`
}

// Backprop is a Network with the textbook's defaults: one hidden layer of sigmoid units, one
// output for each class, squared error and plain gradient descent. A Batch of 1, the default, is
// standard backpropagation, and All is accumulated backpropagation.
type Backprop Network

// An Activation is the function that a unit applies to its weighted sum.
type Activation string

// The activations. Step and Sign have no gradient, so they suit only weights set by hand.
const (
	Identity Activation = "identity"
	Sigmoid  Activation = "sigmoid"
	Tanh     Activation = "tanh"
	ReLU     Activation = "relu"
	Softmax  Activation = "softmax" // for outputs only
	Step     Activation = "step"    // 1 above 0, else 0
	Sign     Activation = "sign"    // 1 from 0 up, else -1
	Exp      Activation = "exp"     // for outputs only
)

// A Loss is the function that training minimises.
type Loss string

// The losses.
const (
	SquaredError Loss = "squared" // ½ Σ (output - target)²
	CrossEntropy Loss = "cross-entropy"
	Absolute     Loss = "absolute" // estimates the median
	Huber        Loss = "huber"    // squared up to an error of 1 in the scaled target, and absolute beyond
	Quantile     Loss = "quantile"
	Poisson      Loss = "poisson" // for counts, with Exp outputs
)

// An Optimizer turns gradients into steps.
type Optimizer string

// The optimizers. The first four follow PyTorch's definitions.
const (
	SGD      Optimizer = "sgd"
	Nesterov Optimizer = "nesterov"
	Adam     Optimizer = "adam"
	AdamW    Optimizer = "adamw"
	LBFGS    Optimizer = "lbfgs" // full-batch, with no learning rate; for small problems
)

func (n Network) toEstimator() estimator.Estimator { return convertNetwork(n) }
func (b Backprop) toEstimator() estimator.Estimator {
	return estimator.Backprop(convertNetwork(Network(b)))
}

func convertNetwork(n Network) estimator.Network {
	return estimator.Network{
		Hidden: n.Hidden, Activation: estimator.Activation(n.Activation), Output: estimator.Activation(n.Output),
		Loss: estimator.Loss(n.Loss), Quantile: n.Quantile, Bins: n.Bins,
		Optimizer: estimator.Optimizer(n.Optimizer), Rate: n.Rate, Schedule: estimator.Schedule(n.Schedule), BatchSize: n.Batch,
		Momentum: n.Momentum, Beta2: n.Beta2, Initializer: estimator.Initializer(n.Start), Average: n.Average,
		Dropout: n.Dropout, InputDropout: n.InputDropout, L1: n.L1, L2: n.L2, Lambda: n.Lambda, Anneal: n.Anneal,
	}
}

func exportNetwork(n estimator.Network) Network {
	return Network{
		Hidden: n.Hidden, Activation: Activation(n.Activation), Output: Activation(n.Output),
		Loss: Loss(n.Loss), Quantile: n.Quantile, Bins: n.Bins,
		Optimizer: Optimizer(n.Optimizer), Rate: n.Rate, Schedule: Schedule(n.Schedule), Batch: n.BatchSize,
		Momentum: n.Momentum, Beta2: n.Beta2, Start: Start(n.Initializer), Average: n.Average,
		Dropout: n.Dropout, InputDropout: n.InputDropout, L1: n.L1, L2: n.L2, Lambda: n.Lambda, Anneal: n.Anneal,
	}
}
