package train

// trainRows trains on the next rowCount rows, and returns their summed loss.
// They form one batch, unless BatchSize is 1.
func (r *run) trainRows(rowCount int) float64 {
	if r.config.BatchSize == 1 {
		return r.trainSingleRows(rowCount)
	}
	rowIndices := r.sampler.peekRows()
	if len(rowIndices) < rowCount {
		return r.trainAcrossBlocks(rowCount)
	}
	loss := r.learner.Step(rowIndices, rowCount, r.position.learningRate)
	r.sampler.skipRows(rowCount)
	if r.config.OnStep != nil {
		r.reportStep(rowIndices[:rowCount], loss/float64(rowCount))
	}
	return loss
}

// trainSingleRows takes one step on each of the next rowCount rows, and returns their summed loss.
func (r *run) trainSingleRows(rowCount int) (lossSum float64) {
	for rowCount > 0 {
		rowIndices := r.sampler.peekRows()
		if len(rowIndices) == 0 {
			break
		}
		stepCount := min(rowCount, len(rowIndices))
		if r.blockLearner != nil {
			stepCount = r.blockLearner.PrepareRowBlock(rowIndices, stepCount)
		}
		for i := range stepCount {
			loss := r.learner.Step(rowIndices[i:], 1, r.position.learningRate)
			lossSum += loss
			if r.config.OnStep != nil {
				r.reportStep(rowIndices[i:i+1], loss)
			}
		}
		r.sampler.skipRows(stepCount)
		rowCount -= stepCount
	}
	return lossSum
}

// trainAcrossBlocks takes one step on a batch of rowCount rows that spans several blocks, and returns their summed loss.
func (r *run) trainAcrossBlocks(rowCount int) float64 {
	loss := r.accumulateGradient(rowCount)
	if r.sampler.err == nil {
		r.accumulator.ApplyGradient(func([]float32) {}, rowCount, r.position.learningRate)
	}
	return loss
}

// accumulateGradient accumulates the gradient of the next rowCount rows without applying it, and returns their summed loss.
func (r *run) accumulateGradient(rowCount int) (lossSum float64) {
	for rowCount > 0 {
		rowIndices := r.sampler.peekRows()
		if len(rowIndices) == 0 {
			break
		}
		availableCount := min(rowCount, len(rowIndices))
		lossSum += r.accumulator.AccumulateGradient(rowIndices, availableCount)
		r.sampler.skipRows(availableCount)
		rowCount -= availableCount
	}
	return lossSum
}

func (r *run) reportStep(rowIndices []int32, meanLoss float64) {
	r.config.OnStep(len(r.result.History)+1, rowIndices, r.position.learningRate, meanLoss)
}
