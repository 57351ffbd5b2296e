package cputrain

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/nn"
	"github.com/percept/percept/internal/nn/nntest"
	"github.com/percept/percept/internal/simd"
)

var crossEntropy = nn.Loss{Kind: nn.CrossEntropy}

func dense(units int, activation nn.Activation) nn.LayerSpec {
	return nn.LayerSpec{Units: units, Activation: activation}
}

// newTestTrainer returns a trainer of the problem's initial network and loss, which is closed when the test ends.
func newTestTrainer(t *testing.T, problem *nntest.Problem, data *dataset.Dataset, config nn.TrainConfig) *Trainer {
	config.Loss = problem.Loss
	trainer := New(problem.NewNetwork(), data, config)
	t.Cleanup(trainer.Close)
	return trainer
}

func TestLossGradientsMatchFiniteDifferences(t *testing.T) {
	outputsByLoss := map[nn.Loss][]nn.Activation{
		{Kind: nn.SquaredError}:            {nn.Identity, nn.Sigmoid, nn.Tanh, nn.ReLU, nn.Softmax, nn.Exp},
		{Kind: nn.CrossEntropy}:            {nn.Sigmoid, nn.Softmax},
		{Kind: nn.Absolute}:                {nn.Identity, nn.Sigmoid},
		{Kind: nn.Huber}:                   {nn.Identity},
		{Kind: nn.Quantile, Quantile: 0.8}: {nn.Identity},
		{Kind: nn.Poisson}:                 {nn.Exp},
	}
	for loss, outputs := range outputsByLoss {
		for _, output := range outputs {
			for _, hidden := range []nn.Activation{nn.Identity, nn.Sigmoid, nn.Tanh, nn.ReLU} {
				t.Run(fmt.Sprintf("loss=%v/output=%v/hidden=%v", loss, output, hidden), func(t *testing.T) {
					problem := nntest.NewProblem(5, 3, loss, dense(17, hidden), dense(2, hidden), dense(18, output))
					if hidden == nn.Tanh {
						problem.Dense.Weights = []float32{0.5, 2, 0, 1, 1.5}
					}
					checkGradients(t, problem)
				})
			}
		}
	}
}

func checkGradients(t *testing.T, problem *nntest.Problem) {
	rows := dataset.MakeIndices(problem.Dense.Rows)
	initial := problem.InitialWeights()
	trainer := newTestTrainer(t, problem, problem.Dense, nn.TrainConfig{BatchSize: len(rows), Threads: 2})
	loss, gradient := trainer.ComputeGradient(nil, rows)
	nntest.AssertClose(t, "loss", []float64{loss}, []float64{problem.ComputeLoss(initial, rows)}, 1e-6)
	nntest.AssertClose(t, "gradient", gradient, problem.ComputeGradient(initial, rows), 2e-6)

	// At a learning rate of 1, the step of rowStrategy is the gradient.
	rowTrainer := newTestTrainer(t, problem, problem.Dense, nn.TrainConfig{BatchSize: 1, Threads: 1})
	rowTrainer.Step(rows, 1, 1)
	for i, weight := range rowTrainer.AppendWeights(nil) {
		gradient[i] = float32(initial[i]) - weight
	}
	nntest.AssertClose(t, "gradient of one row", gradient, problem.ComputeGradient(initial, rows[:1]), 2e-6)
}

func TestStepsMatchTheReference(t *testing.T) {
	const rowCount, rate = 14, 0.05
	problem := nntest.NewProblem(rowCount, 12, crossEntropy, dense(3, nn.Tanh), dense(3, nn.Softmax))
	for name, optimizer := range nntest.Optimizers {
		for _, batchSize := range []int{1, 4} {
			batches := slices.Collect(slices.Chunk(dataset.MakeIndices(rowCount), batchSize))
			expected := problem.Train(optimizer, rate, batches)
			for format, data := range problem.Datasets() {
				t.Run(fmt.Sprintf("%s/%d/%s", name, batchSize, format), func(t *testing.T) {
					net := problem.NewNetwork()
					config := nn.TrainConfig{Loss: crossEntropy, Optimizer: optimizer, BatchSize: batchSize, Threads: 2}
					trainer := New(net, data, config)
					for _, rows := range batches {
						trainer.Step(rows, len(rows), rate)
					}
					loss := trainer.ComputeLoss(batches[0])
					weights := trainer.AppendWeights(nil)
					trainer.Close()
					nntest.AssertClose(t, "loss", []float64{loss}, []float64{problem.ComputeLoss(expected, batches[0])}, 1e-5)
					nntest.AssertClose(t, "weights before Close", weights, expected, 1e-5)
					nntest.AssertClose(t, "weights after Close", net.AppendWeights(nil), expected, 1e-5)
				})
			}
		}
	}
}

func TestMixedInputsGiveTheBitsOfOneHotInputs(t *testing.T) {
	rows := dataset.MakeIndices(50)
	problem := nntest.NewProblem(len(rows), 70, crossEntropy, dense(40, nn.ReLU), dense(3, nn.Softmax))
	train := func(data *dataset.Dataset) []float32 {
		config := nn.TrainConfig{Optimizer: nntest.Optimizers["adamW"], BatchSize: len(rows), Dropout: 0.2, Threads: 2}
		trainer := newTestTrainer(t, problem, data, config)
		for range 3 {
			trainer.Step(rows, len(rows), 0.01)
		}
		return trainer.AppendWeights(nil)
	}
	if !slices.Equal(train(problem.Datasets()["mixed"]), train(problem.Dense)) {
		t.Error("the weights differ")
	}
}

func TestBatchOfSeveralChunksHasTheWholeGradient(t *testing.T) {
	rows := dataset.MakeIndices(4200)
	problem := nntest.NewProblem(len(rows), 2, nn.Loss{}, dense(2, nn.Sigmoid), dense(1, nn.Identity))
	config := nn.TrainConfig{Optimizer: nntest.Optimizers["decay"], BatchSize: len(rows), Threads: 2}
	expected := problem.Train(config.Optimizer, 0.5, [][]int32{rows, rows})
	for format, data := range problem.Datasets() {
		trainer := newTestTrainer(t, problem, data, config)
		trainer.Step(rows, len(rows), 0.5)
		trainer.Step(rows, len(rows), 0.5)
		nntest.AssertClose(t, format, trainer.AppendWeights(nil), expected, 1e-5)
	}
}

func TestAccumulatedGradientMatchesTheReference(t *testing.T) {
	rows := dataset.MakeIndices(9)
	problem := nntest.NewProblem(len(rows), 12, crossEntropy, dense(3, nn.Tanh), dense(3, nn.Softmax))
	optimizer := nntest.Optimizers["decay"]
	expected := problem.Train(optimizer, 0.1, [][]int32{rows[:1], rows})
	for format, data := range problem.Datasets() {
		for _, batchSize := range []int{1, len(rows)} {
			config := nn.TrainConfig{Optimizer: optimizer, BatchSize: batchSize, Threads: 2}
			trainer := newTestTrainer(t, problem, data, config)
			trainer.Step(rows, 1, 0.1)
			trainer.AccumulateGradient(rows, 4)
			trainer.AccumulateGradient(rows[4:], 5)
			trainer.ApplyGradient(func([]float32) {}, len(rows), 0.1)
			nntest.AssertClose(t, format, trainer.AppendWeights(nil), expected, 1e-5)
		}
	}
}

func TestStepAllocatesNothing(t *testing.T) {
	rows := dataset.MakeIndices(600)
	problem := nntest.NewProblem(len(rows), 20, crossEntropy, dense(20, nn.ReLU), dense(3, nn.Softmax))
	for name, optimizer := range nntest.Optimizers {
		for _, batchSize := range []int{1, 16, 600} {
			for format, data := range problem.Datasets() {
				config := nn.TrainConfig{Optimizer: optimizer, BatchSize: batchSize, Threads: 2}
				trainer := newTestTrainer(t, problem, data, config)
				if count := testing.AllocsPerRun(3, func() { trainer.Step(rows, batchSize, 1e-3) }); count != 0 {
					t.Errorf("%s, batch size %d, %s: %v allocations", name, batchSize, format, count)
				}
			}
		}
	}
}

func TestDropoutHasTheGradientOfTheMaskedNetwork(t *testing.T) {
	rows := dataset.MakeIndices(3)
	problem := nntest.NewProblem(len(rows), 4, crossEntropy, dense(40, nn.ReLU), dense(20, nn.ReLU), dense(3, nn.Softmax))
	weights := problem.InitialWeights()
	config := nn.TrainConfig{BatchSize: 3, Dropout: 0.25, InputDropout: 0.25, Threads: 2}
	trainer := newTestTrainer(t, problem, problem.Dense, config)
	nntest.AssertClose(t, "loss", []float64{trainer.ComputeLoss(rows)}, []float64{problem.ComputeLoss(weights, rows)}, 1e-6)
	_, gradient := trainer.ComputeGradient(nil, rows)
	for layerIndex, inputCount := range []int{4, 40, 20} {
		mask := simd.Blocked(len(rows), inputCount).New()
		mask.Apply(func(float32) float32 { return 1 })
		trainer.dropout.apply(layerIndex, &mask, nn.Range{To: len(rows)})
		problem.Masks = append(problem.Masks, mask)
	}
	if mask := problem.Masks[1].AppendRow(nil, 0); slices.Min(mask) != 0 || math.Abs(float64(slices.Max(mask))-4.0/3) > 1e-3 {
		t.Errorf("the mask is %v, expected values of 0 and 4/3", mask)
	}
	nntest.AssertClose(t, "gradient", gradient, problem.ComputeGradient(weights, rows), 2e-6)
}

func TestWeightAverageIsTheMeanOfRecentWeights(t *testing.T) {
	net := nn.New(1, []nn.LayerSpec{{Units: 1}})
	data := &dataset.Dataset{Inputs: dataset.DenseInputs([]float32{0, 0}, 1, nil), OutputCount: 1, Values: []float32{0, 1}}
	trainer := New(net, data, nn.TrainConfig{BatchSize: 1, AverageSteps: 100, Threads: 1})
	for step := range 3000 { // at a learning rate of 1, the bias becomes each target in turn
		trainer.Step([]int32{int32(step / averageInterval % 2)}, 1, 1)
	}
	trainer.Close()
	nntest.AssertClose(t, "bias", net.AppendWeights(nil)[1:], []float64{0.5}, 0.02)
}
