package estimator

import (
	"cmp"
	"context"

	"github.com/percept/percept/internal/config"
	"github.com/percept/percept/internal/linear"
	"github.com/percept/percept/internal/model"
	"github.com/percept/percept/internal/target"
)

// Perceptron is the estimator of percept.Perceptron.
type Perceptron struct {
	Rule        Rule        `json:"rule,omitempty"`
	Form        Form        `json:"form,omitempty"`
	Kernel      Kernel      `json:"kernel,omitempty"`
	Degree      int         `json:"degree,omitempty"`
	Gamma       float64     `json:"gamma,omitempty"`
	Rate        float64     `json:"rate,omitempty"`
	Schedule    Schedule    `json:"schedule,omitempty"`
	Initializer Initializer `json:"start,omitempty"`
	Variant     Variant     `json:"variant,omitempty"`
}

// A Rule is the name of an update rule.
type Rule string

// A Form is primal or dual.
type Form string

// A Kernel is the name of the dual form's kernel function.
type Kernel string

// A Variant selects the weights of a run that does not converge.
type Variant string

// The choices.
const (
	MarginRule Rule = "margin"
	OutputRule Rule = "output"

	Primal Form = "primal"
	Dual   Form = "dual"

	LinearKernel Kernel = "linear"
	PolyKernel   Kernel = "poly"
	RBFKernel    Kernel = "rbf"

	Averaged Variant = "averaged"
	Pocket   Variant = "pocket"
	Last     Variant = "last"
)

var linearRules = map[Rule]linear.Rule{MarginRule: linear.Margin, OutputRule: linear.Output}

const perceptronPrefix optionPrefix = "Perceptron"

// Name implements Estimator.
func (Perceptron) Name() string { return "perceptron" }

func (p Perceptron) resolveForm() Form {
	if p.Kernel != "" {
		return cmp.Or(p.Form, Dual)
	}
	return cmp.Or(p.Form, Primal)
}

// Capabilities implements Estimator.
func (p Perceptron) Capabilities() Capabilities {
	c := Capabilities{
		DefaultTask:  target.Classify,
		SingleTarget: true,
		FixedSettings: perceptronPrefix.formatSettings(map[string]any{
			"Start": p.Initializer, "Form": p.Form, "Kernel": p.Kernel, "Degree": p.Degree, "Gamma": p.Gamma,
		}),
	}
	if p.resolveForm() == Dual {
		c.InMemoryFeature = "the dual form"
	} else if p.Variant == Pocket {
		c.InMemoryFeature = "the pocket"
	}
	return c
}

// Validate implements Estimator.
func (p Perceptron) Validate(options config.Options, hasInitialWeights bool) error {
	field, form := perceptronPrefix.qualify, p.resolveForm()
	startsFromZero := !hasInitialWeights && cmp.Or(p.Initializer, ZeroInit) == ZeroInit
	return cmp.Or(
		config.RejectIf(options.Task != target.Classify,
			"a perceptron can only classify; for the task %s, use the delta rule or a network", options.Task),
		checkKey(field("Rule"), p.Rule, linearRules),
		config.CheckChoice(field("Form"), p.Form, Primal, Dual),
		config.CheckChoice(field("Kernel"), p.Kernel, LinearKernel, PolyKernel, RBFKernel),
		checkKey(field("Schedule"), p.Schedule, trainSchedules),
		config.CheckChoice(field("Start"), p.Initializer, ZeroInit, RandomInit, UnitInit),
		config.CheckChoice(field("Variant"), p.Variant, Averaged, Pocket, Last),
		config.CheckRange(field("Rate"), p.Rate, config.Unbounded),
		config.CheckRange(field("Degree"), float64(p.Degree), model.MaxKernelDegree),
		config.CheckRange(field("Gamma"), p.Gamma, config.Unbounded),
		config.RejectIf(form == Primal && cmp.Or(p.Kernel, LinearKernel) != LinearKernel,
			"%s %s requires the dual form", field("Kernel"), p.Kernel),
		config.RejectIf(p.Degree != 0 && p.Kernel != PolyKernel, "%s applies only to the poly kernel", field("Degree")),
		config.RejectIf(p.Gamma != 0 && p.Kernel != RBFKernel, "%s applies only to the rbf kernel", field("Gamma")),
		config.RejectIf(form == Dual && !startsFromZero,
			"the dual form always starts from zero, so it takes no %s or %s", field("Start"), config.InitOption),
		p.Initializer.rejectWithInitialWeights(perceptronPrefix, hasInitialWeights),
		config.RejectIf(hasEarlyStoppingOptions(options),
			"early stopping (%s, %s) does not apply to a perceptron, which stops after an epoch "+
				"without mistakes", config.PatienceOption, config.StopMetricOption),
	)
}

// ForFineTuning implements Estimator.
func (p Perceptron) ForFineTuning(bool) Estimator {
	p.Initializer = ""
	return p
}

func (p Perceptron) withDefaults(in RunInput) Perceptron {
	p.Rule = cmp.Or(p.Rule, MarginRule)
	p.Form = p.resolveForm()
	p.Initializer = cmp.Or(p.Initializer, ZeroInit)
	p.Rate = cmp.Or(p.Rate, 1)
	p.Schedule = cmp.Or(p.Schedule, Constant)
	if in.Options.Textbook {
		p.Variant = cmp.Or(p.Variant, Last)
	}
	p.Variant = cmp.Or(p.Variant, Averaged)
	switch p.Kernel {
	case PolyKernel:
		p.Degree = cmp.Or(p.Degree, 3)
	case RBFKernel:
		p.Gamma = cmp.Or(p.Gamma, 1/float64(in.Data.Inputs.Cols))
	}
	return p
}

func (p Perceptron) buildKernel() linear.Kernel {
	return linear.Kernel{Degree: p.Degree, Gamma: float32(p.Gamma)}
}

// Fit implements Estimator.
func (p Perceptron) Fit(ctx context.Context, in RunInput) (RunResult, error) {
	run, err := newPerceptronRun(p.withDefaults(in), in)
	if err != nil {
		return RunResult{}, err
	}
	return run.train(ctx)
}
