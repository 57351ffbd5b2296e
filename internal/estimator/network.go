package estimator

import (
	"cmp"
	"context"
	"slices"

	"github.com/percept/percept/internal/config"
	"github.com/percept/percept/internal/model"
	"github.com/percept/percept/internal/modelfile"
	"github.com/percept/percept/internal/nn"
	"github.com/percept/percept/internal/target"
)

// Network is the estimator of percept.Network.
type Network struct {
	Hidden       []int       `json:"hidden"` // nil means the default, and empty means none
	Activation   Activation  `json:"activation,omitempty"`
	Output       Activation  `json:"output,omitempty"`
	Loss         Loss        `json:"loss,omitempty"`
	Quantile     float64     `json:"quantile,omitempty"`
	Bins         int         `json:"bins,omitempty"`
	Optimizer    Optimizer   `json:"optimizer,omitempty"`
	Rate         float64     `json:"rate,omitempty"`
	Schedule     Schedule    `json:"schedule,omitempty"`
	BatchSize    int         `json:"batch,omitempty"`
	Momentum     float64     `json:"momentum,omitempty"`
	Beta2        float64     `json:"beta2,omitempty"`
	Initializer  Initializer `json:"start,omitempty"`
	Average      float64     `json:"average,omitempty"`
	Dropout      float64     `json:"dropout,omitempty"`
	InputDropout float64     `json:"input-dropout,omitempty"`
	L1           float64     `json:"l1,omitempty"`
	L2           float64     `json:"l2,omitempty"`
	Lambda       float64     `json:"lambda,omitempty"`
	Anneal       float64     `json:"anneal,omitempty"`
}

const networkPrefix optionPrefix = "Network"

// maxParameters keeps a mistyped width from exhausting memory.
const maxParameters = 1 << 29

// Name implements Estimator.
func (Network) Name() string { return "mlp" }

// Capabilities implements Estimator.
func (n Network) Capabilities() Capabilities { return n.getCapabilities(networkPrefix) }

func (n Network) getCapabilities(prefix optionPrefix) Capabilities {
	c := Capabilities{
		DefaultTask:      n.Loss.ImplyTask(),
		PrefersClasses:   n.Output == Softmax || n.Loss == CrossEntropy,
		SupportsBF16:     n.BatchSize != 1 && n.Optimizer != LBFGS,
		UsesBins:         n.Bins > 0,
		UsesRandomSearch: n.Anneal > 0,
		FixedSettings: prefix.formatSettings(map[string]any{
			"Hidden": n.Hidden, "Activation": n.Activation, "Output": n.Output, "Bins": n.Bins, "Start": n.Initializer,
		}),
	}
	if n.Optimizer == LBFGS {
		c.InMemoryFeature = "lbfgs"
	}
	return c
}

// Validate implements Estimator.
func (n Network) Validate(options config.Options, hasInitialWeights bool) error {
	return n.validate(networkPrefix, options, hasInitialWeights)
}

func (n Network) validate(prefix optionPrefix, options config.Options, hasInitialWeights bool) error {
	const maxBins = 1000
	field := prefix.qualify
	hasInvalidWidth := slices.ContainsFunc(n.Hidden, func(units int) bool { return units < 1 || units > maxParameters })
	hasNoHiddenLayers := n.Hidden != nil && len(n.Hidden) == 0
	hasStepSettings := n.Rate != 0 || n.Momentum != 0 || n.Schedule != "" || n.BatchSize > 0 ||
		n.Dropout+n.InputDropout+n.Average+n.L1 != 0
	return cmp.Or(
		config.RejectIf(hasInvalidWidth,
			"each width in %s must be from 1 to %d, got %v", field("Hidden"), maxParameters, n.Hidden),
		config.CheckChoice(field("Activation"), n.Activation, hiddenActivations...),
		config.RejectIf(hasNoHiddenLayers && cmp.Or(n.Activation, Identity) != Identity,
			"%s %s requires hidden layers; %s sets the last layer's", field("Activation"), n.Activation, field("Output")),
		config.CheckChoice(field("Output"), n.Output, outputActivations...),
		ValidateLoss(string(prefix), n.Loss, n.Quantile),
		checkKey(field("Optimizer"), n.Optimizer, optimizerMethods),
		checkKey(field("Schedule"), n.Schedule, trainSchedules),
		config.CheckChoice(field("Start"), n.Initializer, ScaledInit, RandomInit, UnitInit, ZeroInit),
		config.CheckRange(field("Rate"), n.Rate, config.Unbounded),
		config.RejectIf(n.BatchSize < config.All, "%s must be a number of rows, got %d", field("Batch"), n.BatchSize),
		config.CheckRangeOrNone(field("Momentum"), n.Momentum, 1),
		config.CheckRange(field("Bins"), float64(n.Bins), maxBins),
		config.RejectIf(n.Bins > 0 && options.Scale == config.ScaleNone,
			"%s requires scaled inputs, but %s is none", field("Bins"), config.ScaleOption),
		config.CheckRange(field("Beta2"), n.Beta2, 1),
		config.CheckRange(field("Average"), n.Average, config.Unbounded),
		config.CheckRange(field("Dropout"), n.Dropout, 1),
		config.CheckRange(field("InputDropout"), n.InputDropout, 1),
		config.CheckRange(field("L1"), n.L1, config.Unbounded),
		config.CheckRange(field("L2"), n.L2, config.Unbounded),
		config.RejectIf(!(n.Lambda >= 0 && n.Lambda <= 1), "%s must be above 0 and at most 1, got %g", field("Lambda"), n.Lambda),
		config.RejectIf(n.L2 != 0 && n.Lambda != 0, "%s and %s set the same penalty; choose one", field("L2"), field("Lambda")),
		config.CheckRange(field("Anneal"), n.Anneal, config.Unbounded),
		config.RejectIf(n.Optimizer == LBFGS && hasStepSettings,
			"%s lbfgs uses a full-batch line search, so it takes no rate, schedule, momentum, batch, dropout, average or l1",
			field("Optimizer")),
		n.Initializer.rejectWithInitialWeights(prefix, hasInitialWeights),
	)
}

// ValidateLoss checks the Loss and Quantile fields of the public type typeName.
func ValidateLoss(typeName string, loss Loss, quantile float64) error {
	field := optionPrefix(typeName).qualify
	return cmp.Or(
		checkKey(field("Loss"), loss, lossKinds),
		config.CheckRange(field("Quantile"), quantile, 1),
		config.RejectIf(quantile != 0 && loss != Quantile,
			"%s applies only when %s is quantile", field("Quantile"), field("Loss")),
	)
}

// Fit implements Estimator.
func (n Network) Fit(ctx context.Context, in RunInput) (RunResult, error) {
	const stepBudget = 20_000
	n = n.WithInitialLayers(in)
	if n.Hidden == nil {
		n.Hidden = []int{128, 64}
	}
	n.Activation = cmp.Or(n.Activation, ReLU)
	n.Optimizer = cmp.Or(n.Optimizer, Adam)
	n = n.WithOutputFor(in.Data.Target.Task)
	if n.Optimizer != LBFGS {
		rowCount := max(in.Data.LabelledRowCount, in.CountEpochRows())
		n.BatchSize = cmp.Or(n.BatchSize, min(max(rowCount/128, 32), 256))
		n.Rate = cmp.Or(n.Rate, n.getDefaultRate())
	}
	epochCount := in.ComputeEpochCount(stepBudget, 1/float64(in.resolveBatchSize(n.BatchSize)), 20, 2000)
	return NetworkRun{Network: n, TypeName: string(networkPrefix), DefaultEpochs: epochCount}.Train(ctx, in)
}

func (n Network) getDefaultRate() float64 {
	if n.Optimizer.isAdam() {
		return 0.001
	}
	return 0.01
}

// ForFineTuning implements Estimator.
func (n Network) ForFineTuning(online bool) Estimator { return n.forFineTuning(online) }

func (n Network) forFineTuning(online bool) Network {
	n.Initializer = ""
	n.Anneal = 0
	if n.Optimizer != LBFGS {
		return n
	}
	n.Schedule = ""
	if online { // a line search would fit the few new rows alone
		n.Optimizer = Adam
		n.Rate = 0.001
		n.BatchSize = 32
	}
	return n
}

// WithOutputFor fills in the output activation and the loss that suit task.
func (n Network) WithOutputFor(task target.Task) Network {
	if n.Loss == Poisson {
		n.Output = cmp.Or(n.Output, Exp)
	}
	n.Output = cmp.Or(n.Output, GetDefaultOutput(task))
	if task != target.Regress && (n.Output == Softmax || n.Output == Sigmoid) {
		n.Loss = cmp.Or(n.Loss, CrossEntropy)
	}
	n.Loss = cmp.Or(n.Loss, SquaredError)
	return n
}

// WithInitialLayers fills in the widths and activations of the dense layers that the run starts from, if there are any.
func (n Network) WithInitialLayers(in RunInput) Network {
	layers := in.listInitialLayers()
	if len(layers) == 0 {
		return n
	}
	layers = slices.DeleteFunc(layers, func(layer modelfile.Layer) bool { return layer.Kind != nn.Dense })
	hidden, last := layers[:len(layers)-1], layers[len(layers)-1]
	if n.Hidden == nil {
		n.Hidden = []int{}
		for _, layer := range hidden {
			n.Hidden = append(n.Hidden, layer.Units)
		}
	}
	if len(hidden) > 0 {
		n.Activation = cmp.Or(n.Activation, Activation(hidden[0].Activation))
	}
	n.Output = cmp.Or(n.Output, Activation(last.Activation))
	return n
}

// GetQuantile returns the quantile that the loss estimates, or 0 if it estimates none.
func (n Network) GetQuantile() float64 {
	if n.Loss == Quantile || n.Loss == Absolute {
		return cmp.Or(n.Quantile, 0.5)
	}
	return 0
}

// BuildLoss returns the loss function.
func (n Network) BuildLoss() nn.Loss {
	return nn.Loss{Kind: lossKinds[n.Loss], Quantile: float32(n.GetQuantile())}
}

// BuildScorer returns the scorer of members that were trained with n's loss.
func (n Network) BuildScorer(spec target.Spec, members ...nn.Member) model.Scorer {
	scorer := model.NewScorer(spec, members...)
	scorer.Rule.Head.Quantile = n.GetQuantile()
	return scorer
}
