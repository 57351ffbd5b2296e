package nn_test

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"testing"

	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/nn"
	"github.com/percept/percept/internal/nn/cputrain"
	"github.com/percept/percept/internal/nn/nntest"
)

const inputCount = 35

// layerCases holds, for each kind, hidden layers of inputCount inputs that use it in each position that it supports.
var layerCases = map[nn.LayerKind][]nn.LayerSpec{
	nn.Dense: {{Units: 5, Activation: nn.Tanh}, {Units: 17, Activation: nn.ReLU}},
	nn.ScaleKind: {
		{Kind: nn.ScaleKind, Units: inputCount},
		{Units: 18, Activation: nn.Tanh},
		{Kind: nn.ScaleKind, Units: 18, Activation: nn.ReLU},
	},
}

func init() {
	nntest.ReferenceLayers[nn.ScaleKind] = func(_ nn.LayerSpec, weights, x []float64) (z, remainingWeights []float64) {
		for i := range x {
			z = append(z, weights[i]*x[i])
		}
		return z, weights[len(x):]
	}
}

var crossEntropy = nn.Loss{Kind: nn.CrossEntropy}

// runOnEachKind runs test on a problem of rowCount rows for each registered kind, and fails for a kind that has no case.
func runOnEachKind(t *testing.T, rowCount int, test func(t *testing.T, problem *nntest.Problem)) {
	for _, kind := range nn.LayerKinds() {
		t.Run(fmt.Sprintf("kind=%q", kind), func(t *testing.T) {
			hasCase := slices.ContainsFunc(layerCases[kind], func(spec nn.LayerSpec) bool { return spec.Kind == kind })
			if !hasCase || nntest.ReferenceLayers[kind] == nil {
				t.Fatal("the kind needs an entry in layerCases and in nntest.ReferenceLayers")
			}
			specs := append(slices.Clone(layerCases[kind]), nn.LayerSpec{Units: 3, Activation: nn.Softmax})
			test(t, nntest.NewProblem(rowCount, inputCount, crossEntropy, specs...))
		})
	}
}

func TestLayerGradientsMatchFiniteDifferences(t *testing.T) {
	rows := dataset.MakeIndices(7)
	runOnEachKind(t, len(rows), func(t *testing.T, problem *nntest.Problem) {
		expected := problem.ComputeGradient(problem.InitialWeights(), rows)
		for format, data := range problem.Datasets() {
			config := nn.TrainConfig{Loss: crossEntropy, BatchSize: len(rows), Threads: 2}
			trainer := cputrain.New(problem.NewNetwork(), data, config)
			defer trainer.Close()
			_, gradient := trainer.ComputeGradient(nil, rows)
			nntest.AssertClose(t, format, gradient, expected, 2e-6)
		}
	})
}

func TestLayersTrainLikeTheReference(t *testing.T) {
	const rowCount, rate = 3, 0.05
	runOnEachKind(t, rowCount, func(t *testing.T, problem *nntest.Problem) {
		for _, name := range []string{"decay", "lasso", "momentum"} {
			for _, batchSize := range []int{1, 2} {
				config := nn.TrainConfig{Loss: crossEntropy, Optimizer: nntest.Optimizers[name], BatchSize: batchSize, Threads: 2}
				batches := slices.Collect(slices.Chunk(dataset.MakeIndices(rowCount), batchSize))
				expected := problem.Train(config.Optimizer, rate, batches)
				for format, data := range problem.Datasets() {
					net := problem.NewNetwork()
					trainer := cputrain.New(net, data, config)
					for _, rows := range batches {
						trainer.Step(rows, len(rows), rate)
					}
					trainer.Close()
					nntest.AssertClose(t, fmt.Sprint(name, " ", batchSize, " ", format), net.AppendWeights(nil), expected, 1e-5)
				}
			}
		}
	})
}

func TestLayerStepsAreIndependentOfThreadCountAndAllocateNothing(t *testing.T) {
	rows := dataset.MakeIndices(1100)
	runOnEachKind(t, len(rows), func(t *testing.T, problem *nntest.Problem) {
		for format, data := range problem.Datasets() {
			for _, batchSize := range []int{37, 600, len(rows)} {
				train := func(threadCount int) []float32 {
					trainer := cputrain.New(problem.NewNetwork(), data, nn.TrainConfig{
						Loss: crossEntropy, Optimizer: nntest.Optimizers["adam"], BatchSize: batchSize,
						Dropout: 0.2, InputDropout: 0.1, AverageSteps: 10, Threads: threadCount,
					})
					defer trainer.Close()
					if count := testing.AllocsPerRun(2, func() { trainer.Step(rows, batchSize, 0.01) }); count != 0 {
						t.Errorf("%s, batch size %d: %v allocations in a step", format, batchSize, count)
					}
					return trainer.AppendWeights(nil)
				}
				if !slices.Equal(train(1), train(3)) {
					t.Errorf("%s, batch size %d: the thread count changed the weights", format, batchSize)
				}
			}
		}
	})
}

func TestPredictorMatchesTheReference(t *testing.T) {
	rows := dataset.MakeIndices(98) // one batch, and two single rows
	runOnEachKind(t, len(rows), func(t *testing.T, problem *nntest.Problem) {
		var expected []float64
		for _, row := range rows {
			expected = append(expected, problem.ComputeOutputs(problem.InitialWeights(), row)...)
		}
		predictor := nn.NewPredictor(nn.Member{Network: problem.NewNetwork()})
		firstRow := predictor.AppendOutputs(nil, &problem.Dense.Inputs, rows[:1])
		dense := predictor.AppendOutputs(nil, &problem.Dense.Inputs, rows)
		nntest.AssertClose(t, "outputs", dense, expected, 1e-6)
		if !slices.Equal(firstRow, dense[:len(firstRow)]) {
			t.Error("a single row differs from the same row in a batch")
		}
		datasets := problem.Datasets()
		for _, format := range slices.Sorted(maps.Keys(datasets)) {
			if !slices.Equal(predictor.AppendOutputs(nil, &datasets[format].Inputs, rows), dense) {
				t.Errorf("%s inputs differ from dense inputs", format)
			}
		}
	})
}

func TestDescribeParameters(t *testing.T) {
	specs := []nn.LayerSpec{{Kind: nn.ScaleKind, Units: 1}, {Units: 3}}
	expected := []nn.ParameterInfo{
		{Layer: 0, Name: "scale", Shape: []int{1}},
		{Layer: 1, Name: "weight", Shape: []int{3, 1}},
		{Layer: 1, Name: "bias", Shape: []int{3}},
	}
	if infos, err := nn.DescribeParameters(1, specs); err != nil || !reflect.DeepEqual(infos, expected) {
		t.Errorf("got %v and %v, expected %v", infos, err, expected)
	}
	for name, specs := range map[string][]nn.LayerSpec{
		"unknown kind":         {{Kind: "unknown", Units: 1}, {Units: 1}},
		"last is not dense":    {{Kind: nn.ScaleKind, Units: 1}},
		"constructor rejected": {{Kind: nn.ScaleKind, Units: 2}, {Units: 1}},
	} {
		if _, err := nn.DescribeParameters(1, specs); err == nil {
			t.Errorf("%s: expected an error", name)
		}
	}
}

func TestDensePenaltiesCoverOnlyWeights(t *testing.T) {
	var weightDecay, l1 []bool
	for _, p := range nn.New(2, []nn.LayerSpec{{Units: 2}, {Units: 1}}).Parameters() {
		weightDecay = append(weightDecay, p.WeightDecay)
		l1 = append(l1, p.L1)
	}
	if !slices.Equal(weightDecay, []bool{true, false, true, false}) || !slices.Equal(l1, []bool{true, false, false, false}) {
		t.Errorf("WeightDecay is %v and L1 is %v", weightDecay, l1)
	}
}
