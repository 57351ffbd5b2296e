package percept

import (
	"github.com/percept/percept/internal/estimator"
)

// A Perceptron classifies by sign(w·x + b), and updates only on a mistake. With more
// than two classes, it has a one-against-the-rest unit for each.
type Perceptron struct {
	Rule Rule `json:"rule,omitempty"`
	// Form is Primal by default, and Dual when there is a Kernel.
	Form   Form    `json:"form,omitempty"`
	Kernel Kernel  `json:"kernel,omitempty"`
	Degree int     `json:"degree,omitempty"` // of Poly; 3 by default
	Gamma  float64 `json:"gamma,omitempty"`  // of RBF; by default 1 over the number of inputs

	Rate     float64  `json:"rate,omitempty"` // the learning rate; 1 by default
	Schedule Schedule `json:"schedule,omitempty"`
	Start    Start    `json:"start,omitempty"` // ZeroStart by default
	// Variant selects the weights to return if training does not converge.
	Variant Variant `json:"variant,omitempty"`
}

// A Rule is a perceptron's update rule. y is the row's class, as ±1.
type Rule string

// The rules.
const (
	// MarginRule, the default, adds rate·y·x when y·score ≤ 0. A score of 0 is the positive class.
	MarginRule Rule = "margin"
	// OutputRule adds rate·(y - output)·x. A score of 0 is the negative class.
	OutputRule Rule = "output"
)

// A Form is the representation of a perceptron's weights.
type Form string

// The forms.
const (
	Primal Form = "primal" // a weight for each input
	Dual   Form = "dual"   // a weight, α, for each training row
)

// A Kernel is the inner product of two rows in the dual form.
type Kernel string

// The kernels.
const (
	Linear Kernel = "linear" // x·z
	Poly   Kernel = "poly"   // (x·z + 1)^Degree
	RBF    Kernel = "rbf"    // exp(-Gamma·‖x - z‖²)
)

// A Variant selects the weights that a perceptron returns when its rows are not separable.
type Variant string

// The variants.
const (
	Averaged Variant = "averaged" // their mean over all steps; the default
	Pocket   Variant = "pocket"   // those that misclassified the fewest training rows
	Last     Variant = "last"     // the textbook's
)

func (p Perceptron) toEstimator() estimator.Estimator {
	return estimator.Perceptron{
		Rule: estimator.Rule(p.Rule), Form: estimator.Form(p.Form), Kernel: estimator.Kernel(p.Kernel),
		Degree: p.Degree, Gamma: p.Gamma, Rate: p.Rate, Schedule: estimator.Schedule(p.Schedule),
		Initializer: estimator.Initializer(p.Start), Variant: estimator.Variant(p.Variant),
	}
}

func exportPerceptron(p estimator.Perceptron) Perceptron {
	return Perceptron{
		Rule: Rule(p.Rule), Form: Form(p.Form), Kernel: Kernel(p.Kernel), Degree: p.Degree, Gamma: p.Gamma,
		Rate: p.Rate, Schedule: Schedule(p.Schedule), Start: Start(p.Initializer), Variant: Variant(p.Variant),
	}
}
