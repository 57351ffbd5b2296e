package cputrain

import (
	"github.com/percept/percept/internal/nn"
	"github.com/percept/percept/internal/simd"
)

// A strategy is a way to divide the work of a step. batchStrategy suits any network.
// Each other strategy embeds it, and replaces the methods that it makes faster.
type strategy interface {
	// step implements Trainer.Step.
	step(queue []int32, rowCount int, rate float64) float64
	// prepareRowBlock implements Trainer.PrepareRowBlock.
	prepareRowBlock(queue []int32, rowCount int) int

	// maxChunkRows returns the number of rows that workerCount threads take through the network at once.
	maxChunkRows(workerCount int) int
	// propagate runs the first phase on Trainer.chunk, and adds its loss to Trainer.batchLoss.
	propagate(workerCount int)
	// update runs the second phase on Trainer.chunk.
	update(workerCount int)

	// getUpdatedNetwork returns Trainer.net, or a copy with the updates that the strategy has deferred.
	getUpdatedNetwork() *nn.Network
	// getLayerResults returns a layer's outputs and ∂loss/∂z in the last step.
	getLayerResults(layerIndex int) (output, gradient *simd.Matrix)
}

// chooseStrategy returns the fastest strategy that suits the trainer's network, data and settings.
func chooseStrategy(t *Trainer) strategy {
	switch {
	case supportsDeferredStrategy(t):
		return newDeferredStrategy(t)
	case supportsRowStrategy(t):
		return newRowStrategy(t)
	case supportsShardStrategy(t):
		return newShardStrategy(t)
	case supportsUnitStrategy(t):
		return newUnitStrategy(t)
	}
	return newBatchStrategy(t)
}
