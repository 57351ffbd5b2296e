package cputrain

import (
	"github.com/percept/percept/internal/blas"
	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/nn"
	"github.com/percept/percept/internal/parallel"
	"github.com/percept/percept/internal/simd"
)

// deferredStrategy is rowStrategy for a first layer so large that visiting its weights W for each row is bound by the cache.
// After some rows have made the updates xᵀd, the next row's product is x'·W + Σ (x'·x)·d. So for a block of rows it
// computes every x·W and every x'·x in two matrix products, and applies all the updates at the end in a third.
type deferredStrategy struct {
	*rowStrategy
	inputs           []simd.Matrix // x [blockRows, inputs] by worker: gathering a copy is faster than sharing one
	transposedInputs simd.Matrix   // xᵀ [inputs, blockRows]
	products         simd.Matrix   // x·W [blockRows, units], with the W of the block's start
	gram             simd.Matrix   // x·xᵀ [blockRows, blockRows]
	updates          simd.Matrix   // d [blockRows, units] of the finished rows
	rowIndices       []int32       // from 0 to blockRows-1

	queue                   []int32
	rowCount, finishedCount int // in the current block

	beginBlockPhase, endBlockPhase phase
}

const blockRows = simd.Panel

// supportsDeferredStrategy is false if the layer stays in cache anyway, or if most inputs are zeros that rowStrategy skips.
func supportsDeferredStrategy(t *Trainer) bool {
	const minWeightCount, minInputCount, minDensity = 1 << 13, 64, 1.0 / 3
	if !supportsRowStrategy(t) || t.hasIndexedInputs() {
		return false
	}
	weight := &t.net.DenseLayers()[0].Weight
	return weight.Size() >= minWeightCount && weight.Rows >= minInputCount && t.data.Density() >= minDensity
}

func newDeferredStrategy(t *Trainer) *deferredStrategy {
	weight := &t.net.DenseLayers()[0].Weight
	s := &deferredStrategy{
		rowStrategy:      newRowStrategy(t),
		transposedInputs: simd.Blocked(weight.Rows, blockRows).New(),
		products:         simd.Blocked(blockRows, weight.Cols).New(),
		gram:             simd.Packed(blockRows, blockRows).New(),
		updates:          simd.Blocked(blockRows, weight.Cols).New(),
		rowIndices:       dataset.MakeIndices(blockRows),
	}
	for range t.config.Threads {
		s.inputs = append(s.inputs, simd.Blocked(blockRows, weight.Rows).New())
	}
	s.beginBlockPhase = s.computeProducts
	s.endBlockPhase = func(workerIndex, workerCount int) { s.addUpdates(weight, workerIndex, workerCount) }
	return s
}

// isInBlock reports whether a block has rows that have not taken their step.
func (s *deferredStrategy) isInBlock() bool { return s.finishedCount < s.rowCount }

func (s *deferredStrategy) prepareRowBlock(queue []int32, rowCount int) int {
	t := s.trainer
	s.queue = queue
	s.rowCount = min(rowCount, blockRows)
	s.finishedCount = 0
	t.pool.Run(t.tuner.NextThreadCount(), s.beginBlockPhase)
	t.tuner.RecordWork(s.rowCount)
	return s.rowCount
}

// computeProducts computes x·W for one worker's units. Worker 0, which has the fewest, also computes x·xᵀ.
func (s *deferredStrategy) computeProducts(workerIndex, workerCount int) {
	weight := &s.pass.Layers[0].Weight
	x := s.inputs[workerIndex].RowRange(0, s.rowCount)
	from, to := parallel.Partition(weight.Cols, simd.Panel, workerIndex, workerCount)
	if from < to || workerIndex == 0 {
		s.trainer.data.Gather(&x, s.queue)
	}
	if from < to {
		products := s.products.View(0, from, s.rowCount, to-from)
		columns := weight.View(0, from, weight.Rows, to-from)
		blas.Gemm(nil, &products, &x, &columns, blas.Zeros(), simd.NoLowerBound)
	}
	if workerIndex == 0 {
		gram := s.gram.RowRange(0, s.rowCount)
		simd.Transpose(&s.transposedInputs, &s.inputs[0])
		blas.Gemm(nil, &gram, &x, &s.transposedInputs, blas.Zeros(), simd.NoLowerBound)
	}
}

func (s *deferredStrategy) step(queue []int32, rowCount int, rate float64) float64 {
	if !s.isInBlock() {
		return s.rowStrategy.step(queue, rowCount, rate)
	}
	t := s.trainer
	t.data.Prefetch(queue)
	s.forwardNextRow()
	s.propagateAfterFirstLayer(queue)
	if t.config.Optimizer.L2 != 0 {
		appliedFactor := s.decayWeights(rate)
		simd.Scale(&s.products, appliedFactor)
		simd.Scale(&s.updates, appliedFactor)
	}
	s.recordUpdate(float32(-rate / t.decay.factor))
	if !s.isInBlock() {
		t.pool.Run(t.tuner.LastThreadCount(), s.endBlockPhase)
	}
	s.updateOtherParameters(rate)
	return t.evaluator.SumLosses(nn.Range{To: 1})
}

// forwardNextRow computes the first layer's z for the block's next row.
func (s *deferredStrategy) forwardNextRow() {
	row := s.finishedCount
	z := &s.pass.Outputs[0]
	dotProducts := simd.Row{Values: s.gram.Line(row, 0)[:row], Index: s.rowIndices[:row]}
	product := s.products.RowRange(row, row+1)
	simd.RowProduct(z, &dotProducts, &s.updates, &product, simd.NoLowerBound)
	s.pass.Layers[0].FinishRow(z, s.trainer.decay.factor)
}

// recordUpdate finishes that row with d = step·∂loss/∂z.
func (s *deferredStrategy) recordUpdate(step float32) {
	update := s.updates.RowRange(s.finishedCount, s.finishedCount+1)
	update.Clear()
	simd.AddScaled(&update, &s.gradients[0], step)
	s.finishedCount++
}

// addUpdates adds xᵀd of the finished rows to one worker's units of weight.
func (s *deferredStrategy) addUpdates(weight *simd.Matrix, workerIndex, workerCount int) {
	from, to := parallel.Partition(weight.Cols, simd.Panel, workerIndex, workerCount)
	if from == to || s.finishedCount == 0 {
		return
	}
	columns := weight.View(0, from, weight.Rows, to-from)
	x := s.inputs[workerIndex].RowRange(0, s.finishedCount)
	updates := s.updates.View(0, from, s.finishedCount, to-from)
	blas.GemmTransA(nil, &columns, &x, &updates, &columns)
}

func (s *deferredStrategy) getUpdatedNetwork() *nn.Network {
	if !s.isInBlock() {
		return s.trainer.net
	}
	net := s.trainer.net.Clone()
	s.addUpdates(&net.DenseLayers()[0].Weight, 0, 1)
	return net
}
