package linear

import "math"

// EnableAveraging makes l track the mean of its weights over all steps.
// The current weights count as those of priorStepCount earlier steps.
func (l *Learner) EnableAveraging(priorStepCount int) {
	l.weightedUpdates = newLayer(l.layer.weights.Rows, l.layer.weights.Cols, l.layer.contiguousUnits)
	l.stepCount = priorStepCount
}

func (l *Learner) computeAverageWeights() []float32 {
	weights := l.AppendWeights(nil)
	for i, weightedUpdate := range l.weightedUpdates.appendParameters(nil) {
		weights[i] -= weightedUpdate / float32(l.stepCount)
	}
	return weights
}

// AverageParameters calls average on the weights and on the averaging state of a primal learner.
// average overwrites its argument with the mean over all ranks.
func (l *Learner) AverageParameters(average func(values []float32)) {
	average(l.layer.weights.Data)
	average(l.layer.biases)
	if l.weightedUpdates == nil {
		return
	}
	// The ranks differ in stepCount, so they average weightedUpdates/stepCount, the offset from the average weights.
	offsets := l.weightedUpdates.appendParameters(nil)
	scaleInPlace(offsets, 1/float32(max(l.stepCount, 1)))
	average(offsets)
	meanStepCount := []float32{float32(l.stepCount)}
	average(meanStepCount)
	l.stepCount = int(math.Round(float64(meanStepCount[0])))
	scaleInPlace(offsets, float32(l.stepCount))
	l.weightedUpdates.setParameters(offsets)
}

func scaleInPlace(values []float32, factor float32) {
	for i := range values {
		values[i] *= factor
	}
}
