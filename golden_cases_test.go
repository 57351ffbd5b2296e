package percept_test

import (
	"slices"

	"github.com/percept/percept"
)

var (
	tabularSchema = goldenSchema{rowCount: 120, numberCount: 4, levelCount: 4}
	mixedSchema   = goldenSchema{rowCount: 120, numberCount: 3, levelCount: 4, hasDate: true, hasMissing: true}
	sparseSchema  = goldenSchema{rowCount: 120, sparseWidth: 120}
	textSchema    = goldenSchema{rowCount: 120, hasText: true}
	wideSchema    = goldenSchema{rowCount: 100, denseWidth: 130}
	planeSchema   = goldenSchema{rowCount: 12, numberCount: 2}
)

// spillMemory is an Options.Memory at which a table of spillRowCount rows does not fit.
const (
	spillMemory   = 1 << 16
	spillRowCount = 1500
)

func listGoldenCases() []goldenCase {
	cases := slices.Concat(listAutoCases(), listNetworkCases(), listTextbookCases(), listLargeNetworkCases())
	for _, input := range []struct {
		name   string
		schema goldenSchema
	}{{name: "dense", schema: tabularSchema}, {name: "sparse", schema: sparseSchema}} {
		for _, c := range slices.Concat(listOptimizerCases(), listLinearCases()) {
			c.name += "/" + input.name
			c.schema = input.schema
			cases = append(cases, c)
		}
		for _, c := range listModeCases(input.schema) {
			c.name += "/" + input.name
			cases = append(cases, c)
		}
	}
	return cases
}

// listModeCases runs each algorithm on schema in each mode: spilled, distributed, resumed, fine-tuned and updated online.
func listModeCases(schema goldenSchema) []goldenCase {
	newRows := schema.withRows(45)
	newRows.seed = 1
	newClassRows := newRows
	newClassRows.classCount = 4
	var cases []goldenCase
	for _, base := range listModeAlgorithms() {
		base.schema = schema
		base.options.Epochs = 3
		base.options.Seed = 7
		addCase := func(mode string, configure func(c *goldenCase)) {
			c := base
			c.name += "/" + mode
			configure(&c)
			cases = append(cases, c)
		}
		addCase("resumed", func(c *goldenCase) { c.interruptAfter = 2 })
		addCase("from", func(c *goldenCase) {
			c.fineTune = &fineTuneStep{schema: newRows, options: percept.Options{Epochs: 2, Rehearse: 40}}
		})
		addCase("from-new-class", func(c *goldenCase) {
			c.fineTune = &fineTuneStep{schema: newClassRows, options: percept.Options{Epochs: 2, Rehearse: 40}}
		})
		addCase("online", func(c *goldenCase) { c.onlineUpdates = new(newClassRows.withRows(10)) })
		if base.options.Holdout == percept.None { // the algorithm requires all rows in the memory of one process
			continue
		}
		spill := func(c *goldenCase) {
			c.schema.rowCount = spillRowCount
			c.options.Memory = spillMemory
			c.options.Epochs = 2
		}
		addCase("spilled", spill)
		addCase("ranks", func(c *goldenCase) { c.rankCount = 2 })
		addCase("ranks-sync-every", func(c *goldenCase) {
			c.rankCount = 2
			c.options.SyncEvery = 3
		})
		addCase("ranks-spilled", func(c *goldenCase) {
			spill(c)
			c.rankCount = 2
		})
	}
	return cases
}

// listModeAlgorithms returns the algorithms of listModeCases. Those with no holdout cannot spill or use ranks.
func listModeAlgorithms() []goldenCase {
	return []goldenCase{
		{name: "auto", algorithm: percept.Auto{}},
		{name: "mlp", algorithm: percept.Network{Hidden: []int{12, 7}, Dropout: 0.1, Average: 1}},
		{
			name: "mlp/lbfgs", algorithm: percept.Network{Hidden: []int{5}, Optimizer: percept.LBFGS},
			options: percept.Options{Holdout: percept.None},
		},
		{name: "bp", algorithm: percept.Backprop{Hidden: []int{6}, L2: 0.01}},
		{name: "bp/accumulated", algorithm: percept.Backprop{Hidden: []int{6}, Batch: percept.All}},
		{name: "delta", algorithm: percept.LinearUnit{}},
		{name: "delta/batch", algorithm: percept.LinearUnit{Batch: percept.All}},
		{name: "perceptron", algorithm: percept.Perceptron{}},
		{
			name: "perceptron/pocket", algorithm: percept.Perceptron{Variant: percept.Pocket},
			options: percept.Options{Holdout: percept.None},
		},
		{
			name: "perceptron/rbf", algorithm: percept.Perceptron{Kernel: percept.RBF},
			options: percept.Options{Holdout: percept.None},
		},
	}
}

// listAutoCases covers each choice of members and folds.
func listAutoCases() []goldenCase {
	auto := percept.Auto{}
	short := percept.Options{Epochs: 2}
	return []goldenCase{
		{name: "auto/default-epochs", schema: tabularSchema.withRows(24), algorithm: auto},
		{
			name: "auto/classification", schema: mixedSchema, algorithm: auto, options: percept.Options{Epochs: 4, Seed: 3},
			hashesAnalysis: true,
		},
		{
			name: "auto/binary", schema: tabularSchema, target: "binary", algorithm: auto,
			options: percept.Options{Epochs: 2, Threshold: "f1", Balanced: true},
		},
		{name: "auto/regression", schema: mixedSchema, target: "value", algorithm: auto, options: short},
		{name: "auto/multilabel", schema: tabularSchema, target: "binary,label", algorithm: auto, options: short},
		{name: "auto/multi-target", schema: tabularSchema, target: "value,value2", algorithm: auto, options: short},
		{
			name: "auto/quantile", schema: tabularSchema, target: "value",
			algorithm: percept.Auto{Loss: percept.Quantile, Quantile: 0.8}, options: short,
		},
		{
			name: "auto/poisson", schema: tabularSchema, target: "count", algorithm: percept.Auto{Loss: percept.Poisson},
			options: short,
		},
		{name: "auto/text", schema: textSchema, algorithm: auto, options: short, hashesAnalysis: true},
		{name: "auto/text-default-epochs", schema: textSchema.withRows(40), target: "binary", algorithm: auto},
		{
			name: "auto/text-and-numbers", schema: goldenSchema{rowCount: 120, numberCount: 2, hasText: true}, algorithm: auto,
			options: short,
		},
		{
			name: "auto/many-levels-dense", schema: goldenSchema{rowCount: 300, numberCount: 2, levelCount: 60}, algorithm: auto,
			options: short,
		},
		{
			name: "auto/many-levels-sparse", schema: goldenSchema{rowCount: 3000, numberCount: 2, levelCount: 700},
			algorithm: auto, options: percept.Options{Epochs: 1, Holdout: 0.2},
		},
		{name: "auto/wide-vector", schema: wideSchema, algorithm: auto, options: short},
		{
			name: "auto/wide-table", schema: goldenSchema{rowCount: 40, numberCount: 510}, algorithm: auto,
			options: percept.Options{Epochs: 2, Holdout: 0.25},
		},
		{
			name: "auto/scale-none", schema: tabularSchema, algorithm: auto,
			options: percept.Options{Epochs: 2, Scale: percept.ScaleNone},
		},
		{name: "auto/under-20-rows", schema: tabularSchema.withRows(15), algorithm: auto, options: percept.Options{Epochs: 20}},
		{
			name: "auto/under-20-rows-regression", schema: tabularSchema.withRows(15), target: "value", algorithm: auto,
			options: short,
		},
		{
			name: "auto/over-40000-rows", schema: planeSchema.withRows(40_100), target: "binary", algorithm: auto,
			options: percept.Options{Epochs: 1, Scale: percept.ScaleNone},
		},
		{
			name: "auto/holdout-none", schema: tabularSchema, algorithm: auto,
			options: percept.Options{Epochs: 2, Holdout: percept.None},
		},
		{name: "auto/holdout", schema: tabularSchema, algorithm: auto, options: percept.Options{Epochs: 2, Holdout: 0.3}},
		{
			name: "auto/validation-rows", schema: tabularSchema, algorithm: auto,
			options: percept.Options{Epochs: 2, Validation: listIndices(0, 120, 4)},
		},
		{
			name: "auto/stop-metric", schema: tabularSchema, algorithm: auto,
			options: percept.Options{Epochs: 3, StopMetric: "accuracy", Weight: "weight"},
		},
		{
			name: "auto/bf16", schema: tabularSchema, algorithm: auto,
			options: percept.Options{Epochs: 2, Precision: percept.BFloat16},
		},
		{
			name: "auto/resumed-in-fifth-member", schema: tabularSchema, algorithm: auto, options: percept.Options{Epochs: 3},
			interruptAfter: 14,
		},
		{name: "auto/ranks-resumed", schema: tabularSchema, algorithm: auto, options: short, rankCount: 2, interruptAfter: 9},
		{
			name: "auto/from-text", schema: textSchema, algorithm: auto, options: short,
			fineTune: &fineTuneStep{schema: textSchema.withRows(30), options: percept.Options{Epochs: 1}},
		},
		{
			name: "auto/from-regression", schema: mixedSchema, target: "value", algorithm: auto,
			options:  percept.Options{Epochs: 2, Holdout: 0.2},
			fineTune: &fineTuneStep{schema: mixedSchema.withRows(30), options: percept.Options{Rehearse: 30}},
		},
	}
}

// listOptimizerCases covers the update rules of networks. The cases have no schema.
func listOptimizerCases() []goldenCase {
	hidden := []int{20, 9}
	short := percept.Options{Epochs: 3}
	return []goldenCase{
		{name: "mlp/sgd", algorithm: percept.Network{Hidden: hidden, Optimizer: percept.SGD}, options: short},
		{name: "mlp/momentum", algorithm: percept.Network{Hidden: hidden, Optimizer: percept.SGD, Momentum: 0.8}, options: short},
		{name: "mlp/nesterov", algorithm: percept.Network{Hidden: hidden, Optimizer: percept.Nesterov}, options: short},
		{name: "mlp/adam", algorithm: percept.Network{Hidden: hidden, Beta2: 0.9, Momentum: percept.None}, options: short},
		{name: "mlp/adamw", algorithm: percept.Network{Hidden: hidden, Optimizer: percept.AdamW, L2: 0.1}, options: short},
		{name: "mlp/lbfgs-l2", algorithm: percept.Network{Hidden: hidden, Optimizer: percept.LBFGS, L2: 0.01}, options: short},
		{
			name: "mlp/lbfgs-lambda", algorithm: percept.Network{Hidden: hidden, Optimizer: percept.LBFGS, Lambda: 0.99},
			options: short,
		},
		{name: "mlp/adam-l1", algorithm: percept.Network{Hidden: hidden, L1: 0.5}, options: short},
		{name: "mlp/adam-l2", algorithm: percept.Network{Hidden: hidden, L2: 0.01}, options: short},
		{name: "mlp/sgd-l1", algorithm: percept.Network{Hidden: hidden, Optimizer: percept.SGD, L1: 0.05}, options: short},
		{name: "mlp/sgd-l2", algorithm: percept.Network{Hidden: hidden, Optimizer: percept.SGD, L2: 0.05}, options: short},
		{name: "mlp/lambda", algorithm: percept.Network{Hidden: hidden, Optimizer: percept.SGD, Lambda: 0.99}, options: short},
		{name: "mlp/dropout", algorithm: percept.Network{Hidden: hidden, Dropout: 0.3}, options: short},
		{name: "mlp/average", algorithm: percept.Network{Hidden: hidden, Average: 2, Schedule: percept.Cosine}, options: short},
		{name: "mlp/anneal", algorithm: percept.Network{Hidden: hidden, Anneal: 0.1}, options: short},
		{name: "mlp/single-row", algorithm: percept.Network{Hidden: hidden, Batch: 1, Schedule: percept.Decay}, options: short},
		{name: "mlp/full-batch", algorithm: percept.Network{Hidden: hidden, Batch: percept.All}, options: short},
		{name: "mlp/default", algorithm: percept.Network{}, options: short, hashesAnalysis: true},
		{
			name: "mlp/bf16", algorithm: percept.Network{Hidden: hidden},
			options: percept.Options{Epochs: 3, Precision: percept.BFloat16},
		},
		{name: "mlp/restarts", algorithm: percept.Network{Hidden: hidden}, options: percept.Options{Epochs: 3, Restarts: 3}},
		{
			name: "mlp/row-weights", algorithm: percept.Network{Hidden: hidden},
			options: percept.Options{Epochs: 3, Weight: "weight"},
		},
		{name: "mlp/trace", algorithm: percept.Network{Hidden: []int{4}}, options: short, hashesTrace: true},
		{name: "bp/standard", algorithm: percept.Backprop{}, options: short, hashesAnalysis: true},
		{name: "bp/standard-l2", algorithm: percept.Backprop{Hidden: []int{5, 4}, L2: 0.01}, options: short, hashesTrace: true},
		{
			name: "bp/standard-lambda", algorithm: percept.Backprop{Lambda: 0.999},
			options: percept.Options{Epochs: 3, Weight: "weight"},
		},
		{name: "bp/momentum", target: "binary", algorithm: percept.Backprop{Momentum: 0.5}, options: short},
		{name: "bp/regression", target: "value", algorithm: percept.Backprop{Activation: percept.Tanh}, options: short},
		{
			name: "bp/adam", target: "binary,label", algorithm: percept.Backprop{Optimizer: percept.Adam, Batch: 16},
			options: short,
		},
		{name: "bp/accumulated", algorithm: percept.Backprop{Batch: percept.All}, options: percept.Options{Epochs: 10}},
	}
}

// listLinearCases covers the delta rule and the perceptron. The cases have no schema.
func listLinearCases() []goldenCase {
	short := percept.Options{Epochs: 4}
	return []goldenCase{
		{
			name: "delta/stochastic", target: "value", algorithm: percept.LinearUnit{}, options: short, hashesTrace: true,
			hashesAnalysis: true,
		},
		{
			name: "delta/stochastic-binary", target: "binary",
			algorithm: percept.LinearUnit{Rate: 0.01, Start: percept.RandomStart}, options: short,
		},
		{
			name: "delta/stochastic-weights", algorithm: percept.LinearUnit{Schedule: percept.Decay},
			options: percept.Options{Epochs: 9, Weight: "weight", Patience: 2},
		},
		{
			name: "delta/batch", target: "value,value2", algorithm: percept.LinearUnit{Batch: percept.All},
			options: percept.Options{Tolerance: 1e-3},
		},
		{name: "delta/minibatch", target: "binary,label", algorithm: percept.LinearUnit{Batch: 10}, options: short},
		{name: "delta/momentum", target: "value", algorithm: percept.LinearUnit{Momentum: 0.5}, options: short},
		{
			name: "delta/batch-momentum", target: "value", algorithm: percept.LinearUnit{Batch: percept.All, Momentum: 0.5},
			options: short,
		},
		{name: "delta/l1", target: "value", algorithm: percept.LinearUnit{L1: 0.01}, options: short},
		{name: "delta/l2", target: "value", algorithm: percept.LinearUnit{L2: 0.01}, options: short},
		{name: "delta/lbfgs", target: "value", algorithm: percept.LinearUnit{Optimizer: percept.LBFGS, L2: 0.01}},
		{name: "perceptron/averaged", algorithm: percept.Perceptron{}, options: short, hashesTrace: true, hashesAnalysis: true},
		{
			name: "perceptron/binary", target: "binary", algorithm: percept.Perceptron{Rate: 0.3},
			options: percept.Options{Epochs: 4, Threshold: "cost=3"},
		},
		{
			name: "perceptron/output-rule", algorithm: percept.Perceptron{Rule: percept.OutputRule, Variant: percept.Last},
			options: short,
		},
		{
			name: "perceptron/pocket", algorithm: percept.Perceptron{Variant: percept.Pocket, Schedule: percept.Decay},
			options: short,
		},
		{
			name: "perceptron/random-order", algorithm: percept.Perceptron{},
			options: percept.Options{Epochs: 4, Order: percept.RandomOrder, Weight: "weight"},
		},
		{
			name: "perceptron/restarts", algorithm: percept.Perceptron{Start: percept.UnitStart},
			options: percept.Options{Epochs: 4, Restarts: 3},
		},
		{
			name: "perceptron/dual", target: "binary", algorithm: percept.Perceptron{Form: percept.Dual}, options: short,
			hashesTrace: true,
		},
		{
			name: "perceptron/linear-kernel", algorithm: percept.Perceptron{Kernel: percept.Linear, Rule: percept.OutputRule},
			options: short,
		},
		{
			name: "perceptron/poly", algorithm: percept.Perceptron{Kernel: percept.Poly, Degree: 2, Variant: percept.Last},
			options: short,
		},
		{
			name: "perceptron/rbf", algorithm: percept.Perceptron{Kernel: percept.RBF, Gamma: 0.5, Variant: percept.Pocket},
			options: short, hashesAnalysis: true,
		},
	}
}

// listNetworkCases covers losses, activations, encodings and validation options.
func listNetworkCases() []goldenCase {
	hidden := []int{10}
	network := percept.Network{Hidden: hidden, Rate: 0.02}
	short := percept.Options{Epochs: 3}
	return []goldenCase{
		{name: "mlp/squared", schema: tabularSchema, target: "value", algorithm: percept.Network{Hidden: hidden}, options: short},
		{
			name: "mlp/absolute", schema: tabularSchema, target: "value",
			algorithm: percept.Network{Hidden: hidden, Loss: percept.Absolute}, options: short,
		},
		{
			name: "mlp/huber", schema: tabularSchema, target: "value",
			algorithm: percept.Network{Hidden: hidden, Loss: percept.Huber}, options: short,
		},
		{
			name: "mlp/poisson", schema: tabularSchema, target: "count",
			algorithm: percept.Network{Hidden: hidden, Loss: percept.Poisson}, options: short,
		},
		{
			name: "mlp/softmax-squared", schema: tabularSchema,
			algorithm: percept.Network{Hidden: hidden, Loss: percept.SquaredError}, options: short,
		},
		{
			name: "mlp/sigmoid-output", schema: tabularSchema, target: "binary",
			algorithm: percept.Network{Hidden: hidden, Output: percept.Sigmoid}, options: short,
		},
		{
			name: "mlp/sigmoid-regression", schema: tabularSchema, target: "value",
			algorithm: percept.Network{Hidden: hidden, Output: percept.Sigmoid}, options: short,
		},
		{
			name: "mlp/tanh", schema: tabularSchema,
			algorithm: percept.Network{Hidden: hidden, Activation: percept.Tanh, Output: percept.Tanh}, options: short,
		},
		{
			name: "mlp/identity", schema: tabularSchema, target: "binary",
			algorithm: percept.Network{Hidden: hidden, Activation: percept.Identity, Output: percept.Identity}, options: short,
		},
		{
			name: "mlp/relu-output", schema: tabularSchema, target: "value",
			algorithm: percept.Network{Hidden: hidden, Output: percept.ReLU, Start: percept.UnitStart}, options: short,
		},
		{
			name: "mlp/input-dropout", schema: tabularSchema,
			algorithm: percept.Network{Hidden: hidden, InputDropout: 0.2, Start: percept.RandomStart}, options: short,
		},
		{name: "mlp/bins-1", schema: tabularSchema, algorithm: percept.Network{Hidden: hidden, Bins: 1}, options: short},
		{
			name: "mlp/quantile", schema: tabularSchema, target: "value",
			algorithm: percept.Network{Hidden: hidden, Loss: percept.Quantile, Quantile: 0.2}, options: short,
			hashesAnalysis: true,
		},
		{
			name: "mlp/bins", schema: mixedSchema, target: "value", algorithm: percept.Network{Hidden: hidden, Bins: 6},
			options: short, hashesAnalysis: true,
		},
		{
			name: "mlp/multilabel", schema: tabularSchema, target: "binary,label", algorithm: network, options: short,
			hashesAnalysis: true,
		},
		{
			name: "mlp/multi-target", schema: tabularSchema, target: "value,value2", algorithm: network, options: short,
			hashesAnalysis: true,
		},
		{
			name: "mlp/text", schema: goldenSchema{rowCount: 120, numberCount: 2, levelCount: 5, hasText: true, hasDate: true},
			algorithm: network, options: short, hashesAnalysis: true,
		},
		{name: "mlp/no-hidden-layer", schema: tabularSchema, algorithm: percept.Network{Hidden: []int{}}, options: short},
		{name: "mlp/early-stopping", schema: tabularSchema, algorithm: network},
		{name: "mlp/patience", schema: tabularSchema, algorithm: network, options: percept.Options{Patience: 2, Holdout: 0.3}},
		{
			name: "mlp/tolerance", schema: tabularSchema, algorithm: network,
			options: percept.Options{Tolerance: 0.01, Holdout: percept.None, Order: percept.FileOrder},
		},
		{
			name: "mlp/row-subset", schema: tabularSchema, algorithm: network,
			options: percept.Options{Epochs: 3, Rows: listIndices(0, 120, 2), Ignore: []string{"x1"}},
		},
		{
			name: "mlp/validation-rows", schema: tabularSchema, algorithm: network,
			options: percept.Options{Epochs: 3, Validation: listIndices(0, 120, 5)},
		},
		{
			name: "mlp/stop-metric-auc", schema: tabularSchema, target: "binary", algorithm: network,
			options: percept.Options{Epochs: 8, StopMetric: "auc"},
		},
		{
			name: "mlp/stop-metric-mae", schema: tabularSchema, target: "value", algorithm: network,
			options: percept.Options{Epochs: 8, StopMetric: "mae"},
		},
		{
			name: "mlp/threshold-recall", schema: tabularSchema, target: "binary", algorithm: network,
			options: percept.Options{Epochs: 3, Threshold: "recall=0.9", Positive: "0"}, hashesAnalysis: true,
		},
		{
			name: "mlp/threshold-fixed", schema: tabularSchema, target: "binary", algorithm: network,
			options: percept.Options{Epochs: 3, Threshold: "0.3"},
		},
		{
			name: "mlp/class-weights", schema: tabularSchema, algorithm: network,
			options: percept.Options{Epochs: 3, ClassWeights: map[string]float64{"c1": 3}},
		},
		{name: "mlp/resumed-in-refit", schema: tabularSchema, algorithm: network, options: short, interruptAfter: 4},
		{
			name: "mlp/resumed-restarts", schema: tabularSchema, algorithm: network,
			options: percept.Options{Epochs: 3, Restarts: 3}, interruptAfter: 5,
		},
		{
			name: "mlp/resumed-anneal", schema: tabularSchema, algorithm: percept.Network{Hidden: hidden, Anneal: 0.1},
			options: short, interruptAfter: 2,
		},
		{
			name: "mlp/ranks-restarts", schema: tabularSchema, algorithm: network,
			options: percept.Options{Epochs: 3, Restarts: 3}, rankCount: 2,
		},
		{
			name: "mlp/ranks-stop-metric", schema: tabularSchema, algorithm: network,
			options: percept.Options{Epochs: 5, StopMetric: "f1"}, rankCount: 2,
		},
		{
			name:   "mlp/vector-with-missing-cells",
			schema: goldenSchema{rowCount: 120, numberCount: 1, denseWidth: 6, hasMissing: true}, algorithm: network,
			options: short, hashesAnalysis: true,
		},
		{
			name: "mlp/ranks-resumed", schema: tabularSchema, algorithm: network, options: percept.Options{Epochs: 20},
			rankCount: 2, interruptAfter: 3,
		},
		{
			name: "mlp/ranks-over-20000-rows", schema: planeSchema.withRows(20_100), algorithm: network,
			options: percept.Options{Epochs: 1}, rankCount: 2,
		},
		{
			name: "mlp/spilled-regression", schema: mixedSchema.withRows(spillRowCount), target: "value",
			algorithm: percept.Network{Hidden: hidden, Bins: 4},
			options:   percept.Options{Epochs: 2, Memory: spillMemory, Weight: "weight", Holdout: 0.02},
		},
		{
			name: "mlp/spilled-resumed", schema: tabularSchema.withRows(spillRowCount), algorithm: network,
			options: percept.Options{Epochs: 3, Memory: spillMemory}, interruptAfter: 1,
		},
		{
			name: "mlp/from-default-replay", schema: mixedSchema, algorithm: network,
			options:  percept.Options{Epochs: 3, Balanced: true},
			fineTune: &fineTuneStep{schema: mixedSchema.withRows(40), options: percept.Options{Epochs: 2}},
		},
		{
			name: "mlp/from-no-replay", schema: tabularSchema, target: "binary", algorithm: network,
			options: percept.Options{Epochs: 3, Threshold: "f1"},
			fineTune: &fineTuneStep{
				schema:  tabularSchema.withRows(40),
				options: percept.Options{Epochs: 2, Rehearse: percept.None},
			},
		},
		{
			name: "mlp/from-spilled", schema: tabularSchema, algorithm: network, options: short,
			fineTune: &fineTuneStep{
				schema:  tabularSchema.withRows(spillRowCount),
				options: percept.Options{Epochs: 2, Memory: spillMemory},
			},
		},
		{
			name: "mlp/online-regression", schema: tabularSchema, target: "value", algorithm: network, options: short,
			onlineUpdates: new(tabularSchema.withRows(10)),
		},
	}
}

// listTextbookCases covers Options.Textbook, Options.Init and the default epoch counts.
func listTextbookCases() []goldenCase {
	unit := &percept.Weights{Layers: []percept.LayerWeights{{Weights: [][]float32{{0.2, -0.35}}, Biases: []float32{0.1}}}}
	layers := &percept.Weights{Layers: []percept.LayerWeights{
		{Activation: percept.Tanh, Weights: [][]float32{{0.2, -0.3}, {0.5, 0.4}}, Biases: []float32{0.1, -0.1}},
		{Activation: percept.Sigmoid, Weights: [][]float32{{0.7, -0.6}}, Thresholds: []float32{0.2}},
	}}
	return []goldenCase{
		{
			name: "perceptron/textbook", schema: planeSchema, target: "binary", algorithm: percept.Perceptron{},
			options: percept.Options{Textbook: true}, hashesTrace: true,
		},
		{
			name: "perceptron/textbook-dual", schema: planeSchema, target: "binary",
			algorithm: percept.Perceptron{Form: percept.Dual}, options: percept.Options{Textbook: true}, hashesAnalysis: true,
		},
		{
			name: "perceptron/decimal-init", schema: planeSchema, target: "binary", algorithm: percept.Perceptron{Rate: 0.1},
			options: percept.Options{Textbook: true, Init: unit, Epochs: 9}, hashesTrace: true,
		},
		{name: "perceptron/default-epochs", schema: tabularSchema, algorithm: percept.Perceptron{}},
		{
			name: "delta/textbook", schema: planeSchema, target: "value", algorithm: percept.LinearUnit{},
			options: percept.Options{Textbook: true, Init: unit},
		},
		{
			name: "delta/textbook-batch", schema: planeSchema, target: "value", algorithm: percept.LinearUnit{Batch: percept.All},
			options: percept.Options{Textbook: true},
		},
		{
			name: "bp/textbook", schema: planeSchema, target: "binary", algorithm: percept.Backprop{},
			options: percept.Options{Textbook: true, Init: layers, Epochs: 5}, hashesTrace: true,
		},
		{name: "bp/default-epochs", schema: tabularSchema, algorithm: percept.Backprop{Hidden: []int{4}}},
		{
			name: "mlp/init", schema: planeSchema, target: "binary", algorithm: percept.Network{},
			options: percept.Options{Init: layers, Epochs: 5},
		},
		{
			name: "mlp/init-no-epochs", schema: planeSchema, target: "binary", algorithm: percept.Network{},
			options: percept.Options{Init: layers, Epochs: percept.None},
		},
	}
}

// listLargeNetworkCases covers the step strategies that depend on the sizes of the batch and the first layer.
func listLargeNetworkCases() []goldenCase {
	twoThreads := percept.Options{Epochs: 2, Holdout: percept.None, Threads: 2}
	return []goldenCase{
		{
			name: "mlp/sharded-batch", schema: tabularSchema.withRows(2500),
			algorithm: percept.Network{Hidden: []int{20}, Batch: 1100, Dropout: 0.1}, options: twoThreads,
		},
		{
			name: "mlp/sharded-batch-bf16", schema: tabularSchema.withRows(2500),
			algorithm: percept.Network{Hidden: []int{20}, Batch: 1100},
			options:   percept.Options{Epochs: 2, Threads: 2, Precision: percept.BFloat16},
		},
		{
			name: "mlp/chunked-batch", schema: tabularSchema.withRows(1500),
			algorithm: percept.Network{Hidden: []int{20}, Batch: 700, Dropout: 0.1}, options: twoThreads,
		},
		{
			name: "mlp/chunked-batch-sparse", schema: sparseSchema.withRows(4500),
			algorithm: percept.Network{Hidden: []int{8}, Batch: percept.All, Optimizer: percept.SGD, L2: 0.01},
			options:   twoThreads,
		},
		{
			name: "mlp/wide-first-layer", schema: wideSchema,
			algorithm: percept.Network{Hidden: []int{256, 20}, Batch: 16, InputDropout: 0.1}, options: twoThreads,
		},
		{
			name: "mlp/wide-first-layer-bf16", schema: wideSchema, algorithm: percept.Network{Hidden: []int{256, 20}, Batch: 16},
			options: percept.Options{Epochs: 2, Threads: 2, Precision: percept.BFloat16},
		},
		{
			name: "bp/sharded-accumulated", schema: tabularSchema.withRows(1300), algorithm: percept.Backprop{Batch: percept.All},
			options: twoThreads,
		},
		{name: "bp/deferred", schema: wideSchema, algorithm: percept.Backprop{Hidden: []int{70}}, options: twoThreads},
		{
			name: "bp/deferred-l2", schema: wideSchema, algorithm: percept.Backprop{Hidden: []int{70}, L2: 0.01},
			options: percept.Options{Epochs: 3, Threads: 2},
		},
		{
			name: "bp/deferred-l2-rescaled", schema: wideSchema, algorithm: percept.Backprop{Hidden: []int{70}, L2: 0.5},
			options: twoThreads,
		},
		{
			name: "bp/deferred-trace", schema: wideSchema.withRows(40), algorithm: percept.Backprop{Hidden: []int{70}, L2: 0.01},
			options: twoThreads, hashesTrace: true,
		},
		{
			name: "bp/deferred-resumed", schema: wideSchema, algorithm: percept.Backprop{Hidden: []int{70}, L2: 0.01},
			options: twoThreads, interruptAfter: 1,
		},
	}
}
