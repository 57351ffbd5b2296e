package cputrain

import "github.com/percept/percept/internal/simd"

// AccumulateGradient is Step without the update: it adds the rows' gradient to the one that ApplyGradient will use.
func (t *Trainer) AccumulateGradient(queue []int32, rowCount int) float64 {
	t.allocateGradient()
	loss := t.runBatch(queue, rowCount, gradientOnly)
	t.accumulatedRows += rowCount
	return loss
}

// ApplyGradient takes a step on the accumulated gradient, after allReduce has made it the sum over rowCount rows.
func (t *Trainer) ApplyGradient(allReduce func(gradient []float32), rowCount int, rate float64) {
	t.allocateGradient()
	if t.accumulatedRows == 0 {
		clear(t.gradient.Storage())
	}
	allReduce(t.gradient.Storage())
	t.accumulatedRows = 0
	t.optimizer.beginStep(t.parameters, rowCount, rate)
	t.chunk = chunk{isLast: true, mode: fullStep}
	t.decay.flush()
	workerCount := t.tuner.NextThreadCount()
	t.pool.Run(workerCount, t.storedUpdatePhase)
	t.finishWholeUpdates(workerCount)
	t.average.update(t.net, t.optimizer.stepCount)
}

// storedGradient is the gradientSource that adds nothing to Trainer.gradient.
type storedGradient struct{}

func (storedGradient) computeTile(*worker, *parameter) {}

// ComputeGradient returns the mean loss of some rows plus the L2 penalty, and
// appends its gradient to dst in the order of AppendWeights.
func (t *Trainer) ComputeGradient(dst []float32, rows []int32) (float64, []float32) {
	t.allocateGradient()
	loss := t.runBatch(rows, len(rows), gradientOnly) / float64(len(rows))
	for i := range t.parameters {
		p := &t.parameters[i]
		if t.config.Optimizer.AppliesL2(&p.Parameter) {
			loss += finishGradient(p.valueIn(t.gradient), p.Value, len(rows), t.config.Optimizer.L2)
		} else {
			finishGradient(p.valueIn(t.gradient), p.Value, len(rows), 0)
		}
	}
	return loss, t.gradient.AppendWeights(dst)
}

// finishGradient divides a summed gradient by rowCount, adds that of the L2 penalty on value, and returns the penalty.
func finishGradient(gradient, value *simd.Matrix, rowCount int, l2 float64) (penalty float64) {
	for i, x := range value.Data {
		gradient.Data[i] = gradient.Data[i]/float32(rowCount) + float32(l2)*x
		penalty += l2 / 2 * float64(x) * float64(x)
	}
	return penalty
}
