package cputrain

import (
	"github.com/percept/percept/internal/nn"
	"github.com/percept/percept/internal/simd"
)

// batchStrategy is the general strategy: threads divide the rows in the first phase, and each parameter in the second.
type batchStrategy struct {
	trainer                     *Trainer
	chunkRows                   int
	propagatePhase, updatePhase phase
}

func newBatchStrategy(t *Trainer) *batchStrategy {
	// A chunk has enough rows to amortize a pass over the weights, and few enough to stay in cache.
	chunkRows := max(512, 64*t.config.Threads)
	if t.hasIndexedInputs() {
		chunkRows = 4096 // a batch of several chunks must store the whole row-sparse gradient
	}
	const minChunkRows = 128 // for ComputeLoss
	s := &batchStrategy{trainer: t, chunkRows: min(chunkRows, max(t.config.BatchSize, minChunkRows))}
	s.propagatePhase = s.propagateRows
	s.updatePhase = t.newUpdatePhase(s)
	return s
}

func (s *batchStrategy) step(queue []int32, rowCount int, rate float64) float64 {
	t := s.trainer
	t.optimizer.beginStep(t.parameters, rowCount, rate)
	loss := t.runBatch(queue, rowCount, fullStep)
	t.average.update(t.net, t.optimizer.stepCount)
	return loss
}

func (s *batchStrategy) prepareRowBlock(_ []int32, rowCount int) int { return rowCount }

func (s *batchStrategy) maxChunkRows(int) int { return s.chunkRows }

func (s *batchStrategy) propagate(workerCount int) {
	t := s.trainer
	t.pool.Run(workerCount, s.propagatePhase)
	t.evaluator.AddLosses(&t.batchLoss, t.chunk.rows)
}

func (s *batchStrategy) propagateRows(workerIndex, workerCount int) {
	t := s.trainer
	if rows := t.chunk.partition(workerIndex, workerCount); rows.Len() > 0 {
		t.propagateRows(t.workers[workerIndex], rows)
	}
}

func (s *batchStrategy) update(workerCount int) { s.trainer.pool.Run(workerCount, s.updatePhase) }

// computeTile implements gradientSource.
func (s *batchStrategy) computeTile(w *worker, p *parameter) {
	p.layer.ComputeGradient(p.workspace, s.trainer.chunk.rows, w.bf16, &w.tile)
}

func (s *batchStrategy) getUpdatedNetwork() *nn.Network { return s.trainer.net }

func (s *batchStrategy) getLayerResults(layerIndex int) (output, gradient *simd.Matrix) {
	workspace := &s.trainer.workspaces[layerIndex]
	return &workspace.Output, &workspace.OutputGradient
}
