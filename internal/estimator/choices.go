package estimator

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/percept/percept/internal/config"
	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/nn"
	"github.com/percept/percept/internal/target"
	"github.com/percept/percept/internal/train"
)

// An Activation is the name of an nn.Activation.
type Activation string

// The activations.
const (
	Identity Activation = "identity"
	Sigmoid  Activation = "sigmoid"
	Tanh     Activation = "tanh"
	ReLU     Activation = "relu"
	Softmax  Activation = "softmax"
	Step     Activation = "step"
	Sign     Activation = "sign"
	Exp      Activation = "exp"
)

var (
	outputActivations = []Activation{Identity, Sigmoid, Tanh, ReLU, Softmax, Step, Sign, Exp}
	hiddenActivations = []Activation{Sigmoid, Tanh, ReLU, Identity, Step, Sign}
)

// Parse returns the nn.Activation of a validated name.
func (a Activation) Parse() nn.Activation {
	activation, _ := nn.ParseActivation(string(a))
	return activation
}

// GetDefaultOutput returns the usual output activation for task.
func GetDefaultOutput(task target.Task) Activation {
	switch task {
	case target.Classify:
		return Softmax
	case target.Multilabel:
		return Sigmoid
	}
	return Identity
}

// A Loss is the name of a loss function.
type Loss string

// The losses.
const (
	SquaredError Loss = "squared"
	CrossEntropy Loss = "cross-entropy"
	Absolute     Loss = "absolute"
	Huber        Loss = "huber"
	Quantile     Loss = "quantile"
	Poisson      Loss = "poisson"
)

var lossKinds = map[Loss]nn.LossKind{
	SquaredError: nn.SquaredError, CrossEntropy: nn.CrossEntropy,
	Absolute: nn.Absolute, Huber: nn.Huber, Quantile: nn.Quantile, Poisson: nn.Poisson,
}

// ImplyTask returns target.Regress for a loss that suits no other task, and otherwise no task.
func (l Loss) ImplyTask() target.Task {
	if l == "" || l == SquaredError || l == CrossEntropy {
		return ""
	}
	return target.Regress
}

// An Optimizer is the name of an optimization method.
type Optimizer string

// The optimizers.
const (
	SGD      Optimizer = "sgd"
	Nesterov Optimizer = "nesterov"
	Adam     Optimizer = "adam"
	AdamW    Optimizer = "adamw"
	LBFGS    Optimizer = "lbfgs"
)

// For L-BFGS, the learner only computes gradients.
var optimizerMethods = map[Optimizer]nn.Method{
	SGD: nn.Descent, Nesterov: nn.Nesterov, Adam: nn.Adam, AdamW: nn.AdamW, LBFGS: nn.Descent,
}

func (o Optimizer) isAdam() bool { return o == Adam || o == AdamW }

// A Schedule is the name of a learning-rate schedule.
type Schedule string

// The schedules.
const (
	Constant Schedule = "constant"
	Decay    Schedule = "decay"
	Cosine   Schedule = "cosine"
)

var trainSchedules = map[Schedule]train.Schedule{Constant: train.Constant, Decay: train.Inverse, Cosine: train.Cosine}

var trainOrders = map[config.Order]train.Order{
	config.Shuffled: train.Shuffled, config.FileOrder: train.Sequential, config.RandomOrder: train.Random,
}

// checkKey is config.CheckChoice for the keys of a table.
func checkKey[K ~string, V any](option diagnostic.Option, value K, table map[K]V) error {
	return config.CheckChoice(option, value, slices.Sorted(maps.Keys(table))...)
}

// An optionPrefix is the name of a public algorithm type, such as "Network".
type optionPrefix string

// qualify returns the Go name of one of the type's fields.
func (p optionPrefix) qualify(field string) diagnostic.Option {
	return diagnostic.Option(string(p) + "." + field)
}

// formatSettings returns the fields that are set, as Capabilities.FixedSettings lists them.
func (p optionPrefix) formatSettings(fields map[string]any) map[diagnostic.Option]string {
	settings := map[diagnostic.Option]string{}
	for field, value := range fields {
		if !reflect.ValueOf(value).IsZero() {
			settings[p.qualify(field)] = fmt.Sprint(value)
		}
	}
	return settings
}
