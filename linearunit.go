package percept

import (
	"github.com/percept/percept/internal/estimator"
)

// A LinearUnit learns o = w·x + b by the delta rule, which descends ½ Σ (t - o)².
// To classify, it learns targets of ±1 and is thresholded at 0.
type LinearUnit struct {
	// Batch is 1 by default, for the stochastic rule, or All for the batch rule.
	// A step sums its rows' corrections; it does not average them.
	Batch int `json:"batch,omitempty"`
	// Rate is the learning rate; by default, one that is stable on the data.
	Rate float64 `json:"rate,omitempty"`
	// Schedule is Constant by default, except that a stochastic rule with the default
	// Rate follows Cosine, so that it converges to the minimum and not just near it.
	Schedule Schedule `json:"schedule,omitempty"`
	Start    Start    `json:"start,omitempty"` // ZeroStart by default

	Optimizer Optimizer `json:"optimizer,omitempty"` // SGD or LBFGS
	Momentum  float64   `json:"momentum,omitempty"`
	L1        float64   `json:"l1,omitempty"` // as for a Network
	L2        float64   `json:"l2,omitempty"`
}

func (u LinearUnit) toEstimator() estimator.Estimator {
	return estimator.LinearUnit{
		BatchSize: u.Batch, Rate: u.Rate, Schedule: estimator.Schedule(u.Schedule), Initializer: estimator.Initializer(u.Start),
		Optimizer: estimator.Optimizer(u.Optimizer), Momentum: u.Momentum, L1: u.L1, L2: u.L2,
	}
}

func exportLinearUnit(u estimator.LinearUnit) LinearUnit {
	return LinearUnit{
		Batch: u.BatchSize, Rate: u.Rate, Schedule: Schedule(u.Schedule), Start: Start(u.Initializer),
		Optimizer: Optimizer(u.Optimizer), Momentum: u.Momentum, L1: u.L1, L2: u.L2,
	}
}
