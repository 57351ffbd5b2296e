package cputrain

import (
	"github.com/percept/percept/internal/nn"
	"github.com/percept/percept/internal/parallel"
	"github.com/percept/percept/internal/simd"
)

// rowStrategy is standard backpropagation through dense layers: plain descent on one row at a time. There is
// no gradient to sum, so it updates the weights in place, and only those whose input is not zero.
// Threads divide the units of the first layer, which is usually most of the work.
type rowStrategy struct {
	*batchStrategy
	pass           *nn.RowPass
	gradients      []simd.Matrix // ∂loss/∂z [1, units] of each layer
	firstLayerStep float32       // multiplies the gradient of the first layer's stored weights

	firstLayerForwardPhase, firstLayerUpdatePhase phase
}

func supportsRowStrategy(t *Trainer) bool {
	return t.config.BatchSize == 1 && t.isPlainDescent() && !usesDropout(t.config) && t.net.DenseLayers() != nil
}

func newRowStrategy(t *Trainer) *rowStrategy {
	s := &rowStrategy{batchStrategy: newBatchStrategy(t), pass: nn.NewRowPass(t.net.DenseLayers())}
	for _, output := range s.pass.Outputs {
		s.gradients = append(s.gradients, output.New())
	}
	s.firstLayerForwardPhase = s.forwardFirstLayer
	s.firstLayerUpdatePhase = s.updateFirstLayer
	return s
}

func (s *rowStrategy) step(queue []int32, _ int, rate float64) float64 {
	t := s.trainer
	t.data.Prefetch(queue)
	s.pass.Load(&t.data.Inputs, queue)
	t.pool.Run(t.tuner.NextThreadCount(), s.firstLayerForwardPhase)
	t.tuner.RecordWork(1)
	s.propagateAfterFirstLayer(queue)
	if t.config.Optimizer.L2 != 0 {
		s.decayWeights(rate)
	}
	s.firstLayerStep = float32(-rate / t.decay.factor)
	t.pool.Run(t.tuner.LastThreadCount(), s.firstLayerUpdatePhase)
	s.updateOtherParameters(rate)
	return t.evaluator.SumLosses(nn.Range{To: 1})
}

// forwardFirstLayer computes the first layer's z for one worker's units.
func (s *rowStrategy) forwardFirstLayer(workerIndex, workerCount int) {
	layer := s.pass.Layers[0]
	if workerCount == 1 {
		layer.ForwardRow(&s.pass.Outputs[0], s.pass.Inputs[0], s.trainer.decay.factor)
		return
	}
	if from, to := parallel.Partition(layer.Weight.Cols, simd.Panel, workerIndex, workerCount); from < to {
		units := layer.SliceUnits(from, to)
		z := s.pass.Outputs[0].View(0, from, 1, to-from)
		units.ForwardRow(&z, s.pass.Inputs[0], s.trainer.decay.factor)
	}
}

// propagateAfterFirstLayer continues from the first layer's z to the loss, and back to every layer's ∂loss/∂z.
func (s *rowStrategy) propagateAfterFirstLayer(queue []int32) {
	layers := s.pass.Layers
	last := len(layers) - 1
	s.trainer.evaluator.Evaluate(s.pass.ForwardRemaining(), &s.gradients[last], queue, 0)
	for i := last; i > 0; i-- {
		simd.Dots(s.gradients[i-1].Data, &layers[i].Weight, &s.gradients[i])
		layers[i-1].Activation.Backward(&s.gradients[i-1], &s.pass.Outputs[i-1])
	}
}

// decayWeights applies the L2 penalty, lazily in the first layer. It returns the result of lazyWeightDecay.multiply.
func (s *rowStrategy) decayWeights(rate float64) float64 {
	t := s.trainer
	factor := 1 - rate*t.config.Optimizer.L2
	for i := range t.parameters {
		if p := &t.parameters[i]; !p.RowSparse && t.config.Optimizer.AppliesL2(&p.Parameter) {
			simd.Scale(p.Value, factor)
		}
	}
	return t.decay.multiply(factor)
}

// updateFirstLayer updates the first layer's weights for one worker's units.
func (s *rowStrategy) updateFirstLayer(workerIndex, workerCount int) {
	weight := &s.pass.Layers[0].Weight
	if workerCount == 1 {
		simd.AddOuter(weight, s.pass.Inputs[0], &s.gradients[0], s.firstLayerStep)
		return
	}
	if from, to := parallel.Partition(weight.Cols, simd.Panel, workerIndex, workerCount); from < to {
		columns := weight.View(0, from, weight.Rows, to-from)
		gradient := s.gradients[0].View(0, from, 1, to-from)
		simd.AddOuter(&columns, s.pass.Inputs[0], &gradient, s.firstLayerStep)
	}
}

// updateOtherParameters updates every parameter but the first layer's weights.
func (s *rowStrategy) updateOtherParameters(rate float64) {
	step := float32(-rate)
	for i, layer := range s.pass.Layers {
		simd.AddScaled(&layer.Bias, &s.gradients[i], step)
		if i > 0 {
			simd.AddOuter(&layer.Weight, s.pass.Inputs[i], &s.gradients[i], step)
		}
	}
	s.trainer.transposesAreStale = true
}

func (s *rowStrategy) getLayerResults(layerIndex int) (output, gradient *simd.Matrix) {
	return &s.pass.Outputs[layerIndex], &s.gradients[layerIndex]
}
