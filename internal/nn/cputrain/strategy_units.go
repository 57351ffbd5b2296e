package cputrain

import (
	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/nn"
	"github.com/percept/percept/internal/parallel"
	"github.com/percept/percept/internal/simd"
)

// unitStrategy is for a dense first layer that has far more units than a chunk has rows. Threads that divide
// the rows would each read every weight just after other threads wrote it. Here they divide that layer's units
// instead: each loads all the rows for itself, and its weights stay in its cache.
type unitStrategy struct {
	*batchStrategy
	layer      *nn.DenseLayer
	workspaces []*nn.Workspace // see getWorkspace

	firstLayerPhase, remainingLayersPhase, unitUpdatePhase phase
}

func supportsUnitStrategy(t *Trainer) bool {
	layer, isDense := t.net.Layers()[0].(*nn.DenseLayer)
	return isDense && t.config.Threads > 1 && layer.Weight.Rows >= layer.Weight.Cols/2 && !t.hasIndexedInputs()
}

func newUnitStrategy(t *Trainer) *unitStrategy {
	s := &unitStrategy{
		batchStrategy: newBatchStrategy(t),
		layer:         t.net.Layers()[0].(*nn.DenseLayer),
		workspaces:    make([]*nn.Workspace, t.config.Threads),
	}
	s.firstLayerPhase = s.forwardUnits
	s.remainingLayersPhase = s.propagateRemainingLayers
	s.unitUpdatePhase = s.updateByUnits
	return s
}

// splitsChunk reports whether workerCount threads should divide the units for the current chunk.
// Otherwise the chunk runs as in batchStrategy, which gives the same bits.
func (s *unitStrategy) splitsChunk(workerCount int) bool {
	chunk := &s.trainer.chunk
	weight := &s.layer.Weight
	isBalanced := weight.Panels()%workerCount == 0 || weight.Panels() >= 8*workerCount
	return workerCount > 1 && isBalanced && weight.Cols >= 2*chunk.rows.Len() && chunk.mode != lossOnly
}

func (s *unitStrategy) propagate(workerCount int) {
	if !s.splitsChunk(workerCount) {
		s.batchStrategy.propagate(workerCount)
		return
	}
	t := s.trainer
	t.pool.Run(workerCount, s.firstLayerPhase)
	t.pool.Run(workerCount, s.remainingLayersPhase)
	t.evaluator.AddLosses(&t.batchLoss, t.chunk.rows)
}

// forwardUnits computes the first layer's z for one worker's units.
func (s *unitStrategy) forwardUnits(workerIndex, workerCount int) {
	t := s.trainer
	rows := t.chunk.rows
	workspace := s.getWorkspace(workerIndex)
	workspace.Input.Load(&t.data.Inputs, t.chunk.queue, rows.From, rows.To)
	t.dropout.apply(0, &workspace.Input.Numeric, rows)
	from, to := parallel.Partition(s.layer.Weight.Cols, simd.Panel, workerIndex, workerCount)
	workspace.Output = t.workspaces[0].Output.View(0, from, rows.To, to-from)
	units := s.layer.SliceUnits(from, to)
	units.Forward(workspace, rows, t.workers[workerIndex].bf16)
}

// getWorkspace returns a worker's copy of the first layer's workspace, which has an input batch of its own.
func (s *unitStrategy) getWorkspace(workerIndex int) *nn.Workspace {
	if s.workspaces[workerIndex] == nil {
		workspace := s.trainer.workspaces[0]
		workspace.Input = dataset.NewBatch(workspace.Input.Layout, min(s.chunkRows, s.layer.Weight.Cols/2))
		s.workspaces[workerIndex] = &workspace
	}
	return s.workspaces[workerIndex]
}

func (s *unitStrategy) propagateRemainingLayers(workerIndex, workerCount int) {
	t := s.trainer
	if rows := t.chunk.partition(workerIndex, workerCount); rows.Len() > 0 {
		t.propagateAfterFirstLayer(t.workers[workerIndex], rows)
	}
}

func (s *unitStrategy) update(workerCount int) {
	if !s.splitsChunk(workerCount) {
		s.batchStrategy.update(workerCount)
		return
	}
	s.trainer.pool.Run(workerCount, s.unitUpdatePhase)
}

func (s *unitStrategy) updateByUnits(workerIndex, workerCount int) {
	t := s.trainer
	w := t.workers[workerIndex]
	for i := range t.parameters {
		p := &t.parameters[i]
		if p.layerIndex == 0 {
			t.updateRegion(w, p, p.partitionColumns(workerIndex, workerCount), s)
		} else {
			t.updateRegion(w, p, p.partition(workerIndex, workerCount), s.batchStrategy)
		}
	}
}

// computeTile implements gradientSource for the first layer, from the worker's own copy of the input.
func (s *unitStrategy) computeTile(w *worker, _ *parameter) {
	s.layer.ComputeGradient(s.workspaces[w.index], s.trainer.chunk.rows, w.bf16, &w.tile)
}
