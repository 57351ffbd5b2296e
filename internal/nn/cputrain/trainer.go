// Package cputrain trains the networks of package nn on the CPU.
//
// A step has two phases. In the first, each thread takes some rows forward and their gradients backward.
// In the second, each takes some tiles of the parameters, sums their gradient over all the rows, and updates them.
// No sum is split between threads, so the result does not depend on the thread count.
package cputrain

import (
	"slices"

	"github.com/percept/percept/internal/blas"
	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/nn"
	"github.com/percept/percept/internal/parallel"
	"github.com/percept/percept/internal/simd"
)

// A Trainer trains a network by backpropagation. A queue argument lists row indices
// in the order of use: a method reads its first rows, and prefetches the next ones.
type Trainer struct {
	net      *nn.Network
	data     *dataset.Dataset
	config   nn.TrainConfig
	strategy strategy

	parameters []parameter
	optimizer  optimizer
	decay      lazyWeightDecay
	dropout    *dropout       // nil without dropout
	average    *weightAverage // nil without averaging

	pool    *parallel.WorkerPool
	tuner   parallel.ThreadCountTuner
	workers []*worker

	chunk              chunk
	workspaces         []nn.Workspace // by layer
	evaluator          *nn.LossEvaluator
	batchLoss          nn.LossSum
	transposesAreStale bool

	gradient        *nn.Network // nil until a gradient must outlive its tile
	accumulatedRows int         // rows that AccumulateGradient has added to gradient

	storedUpdatePhase, wholeUpdatePhase phase
}

// A worker holds the buffers of one thread.
type worker struct {
	index   int
	bf16    *blas.BF16Workspace // nil for float32
	scratch simd.Matrix         // storage for a gradient tile that is applied while it is in cache
	tile    nn.GradientTile     // a local variable would escape to the heap through nn.Layer
	_       [128]byte           // prevents false sharing
}

// A phase is a job for the worker pool. Phases are bound once, since creating a method value allocates.
type phase = func(workerIndex, workerCount int)

// New returns a trainer that updates net in place. Call Close when done.
func New(net *nn.Network, data *dataset.Dataset, config nn.TrainConfig) *Trainer {
	t := &Trainer{
		net: net, data: data, config: config,
		optimizer: newOptimizer(config.Optimizer, net),
		decay:     newLazyWeightDecay(net),
		average:   newWeightAverage(net, config.AverageSteps),
		pool:      parallel.NewWorkerPool(config.Threads),
		tuner:     parallel.NewThreadCountTuner(config.Threads),
	}
	t.storedUpdatePhase = t.newUpdatePhase(storedGradient{})
	t.wholeUpdatePhase = t.updateWholeParameters
	for i := range config.Threads {
		w := &worker{index: i}
		if config.UseBF16 {
			w.bf16 = blas.NewBF16Workspace()
		}
		w.scratch = blas.NewTile(w.bf16)
		t.workers = append(t.workers, w)
	}
	t.strategy = chooseStrategy(t)
	t.allocateBuffers(t.strategy.maxChunkRows(config.Threads))
	return t
}

// allocateBuffers allocates what chunks of rowCount rows need.
func (t *Trainer) allocateBuffers(rowCount int) {
	t.workspaces = t.net.NewTrainingWorkspaces(t.net.SelectLayout(&t.data.Inputs), rowCount)
	t.evaluator = nn.NewLossEvaluator(t.config.Loss, t.net.OutputActivation(), t.data, rowCount)
	t.dropout = newDropout(t.config, t.net, rowCount)
	t.parameters = t.listParameters()
	t.transposesAreStale = true
	if t.config.BatchSize > t.strategy.maxChunkRows(1) || slices.ContainsFunc(t.parameters, t.alwaysStoresGradient) {
		t.allocateGradient()
	}
}

func (t *Trainer) allocateGradient() {
	if t.gradient == nil {
		t.gradient = t.net.ZerosLike()
	}
}

// Close stops the trainer's threads, and stores the final weights in the network.
func (t *Trainer) Close() {
	t.pool.Close()
	t.decay.flush()
	if t.average != nil {
		copy(t.net.Storage(), t.average.net.Storage())
	}
}

// Step trains on the first rowCount rows of queue, and returns their summed loss before the update.
func (t *Trainer) Step(queue []int32, rowCount int, rate float64) float64 {
	return t.strategy.step(queue, rowCount, rate)
}

// PrepareRowBlock announces that each of the first rowCount rows of queue is about to take a Step of its own.
// It returns how many of them must do so before any other call but AppendWeights and StoredWeights.
func (t *Trainer) PrepareRowBlock(queue []int32, rowCount int) int {
	return t.strategy.prepareRowBlock(queue, rowCount)
}

// EndEpoch returns false: a network cannot detect its own convergence.
func (t *Trainer) EndEpoch([]int32) bool { return false }

// ComputeLoss returns the mean loss of some rows, under the weights of AppendWeights.
func (t *Trainer) ComputeLoss(rows []int32) float64 {
	if !t.hasIndexedInputs() && t.decay.isPending() {
		// Scaling the weights once is cheaper than scaling each row's product.
		restore := t.decay.flushTemporarily()
		defer restore()
	}
	return t.runBatch(rows, len(rows), lossOnly) / float64(len(rows))
}

// ComputeCalibratedLoss is ComputeLoss after scaling the logits to fit the rows,
// so it ignores an overconfidence that calibration will correct.
func (t *Trainer) ComputeCalibratedLoss(rows []int32) float64 {
	net := t.getResultNetwork()
	if t.decay.isPending() {
		restore := t.decay.flushTemporarily()
		defer restore()
	}
	logits := nn.ComputeLogits(&t.data.Inputs, rows, nn.Member{Network: net})
	return nn.FitBlend([][]float32{logits}, []float64{1}, net.OutputActivation(), t.config.Loss, t.data, rows).Loss
}

// GetActivationsAndDeltas returns each layer's outputs and deltas in the last step, which must have had one row.
// A delta has the textbooks' sign: it is -∂loss/∂z.
func (t *Trainer) GetActivationsAndDeltas() (outputs, deltas [][]float32) {
	for i := range t.workspaces {
		output, gradient := t.strategy.getLayerResults(i)
		delta := gradient.AppendRow(nil, 0)
		for unit, derivative := range delta {
			delta[unit] = 0 - derivative // never -0
		}
		outputs = append(outputs, output.AppendRow(nil, 0))
		deltas = append(deltas, delta)
	}
	return outputs, deltas
}

// hasIndexedInputs reports whether the first layer reads category indices or sparse terms.
func (t *Trainer) hasIndexedInputs() bool { return t.net.SelectLayout(&t.data.Inputs).HasIndices() }

// isPlainDescent reports whether a step only adds a multiple of the gradient to decayed weights.
func (t *Trainer) isPlainDescent() bool {
	return t.config.Optimizer.Method == nn.Descent && t.config.Optimizer.L1 == 0 && t.average == nil
}
