package cputrain

import (
	"github.com/percept/percept/internal/nn"
	"github.com/percept/percept/internal/simd"
)

// shardStrategy is for a large batch through a small network, which has far more activations than weights.
// Each thread computes the whole gradient of one shard of rows, so that threads exchange gradients instead
// of activations. Shards have a fixed size and are added in order, so the thread count still changes nothing.
type shardStrategy struct {
	*batchStrategy
	gradients []*nn.Network // by shard
	losses    []float64     // by shard
}

const shardRows = 256

func supportsShardStrategy(t *Trainer) bool {
	const minShardCount, maxParameterCount = 4, 1 << 16
	return t.config.BatchSize >= minShardCount*shardRows && t.net.ParameterCount() <= maxParameterCount && !t.hasIndexedInputs()
}

func newShardStrategy(t *Trainer) *shardStrategy {
	s := &shardStrategy{batchStrategy: newBatchStrategy(t), losses: make([]float64, t.config.Threads)}
	for range t.config.Threads {
		s.gradients = append(s.gradients, t.net.ZerosLike())
	}
	s.propagatePhase = s.propagateShard
	s.updatePhase = t.newUpdatePhase(s)
	return s
}

func (s *shardStrategy) maxChunkRows(workerCount int) int { return workerCount * shardRows }

// countShards returns the number of shards in the chunk.
func (s *shardStrategy) countShards() int {
	return (s.trainer.chunk.rows.Len() + shardRows - 1) / shardRows
}

func (s *shardStrategy) propagate(int) {
	t := s.trainer
	t.pool.Run(s.countShards(), s.propagatePhase)
	for _, loss := range s.losses[:s.countShards()] {
		t.batchLoss.Add(loss)
	}
}

func (s *shardStrategy) propagateShard(shard, _ int) {
	t := s.trainer
	w := t.workers[shard]
	rows := nn.Range{From: shard * shardRows, To: min((shard+1)*shardRows, t.chunk.rows.To)}
	t.propagateRows(w, rows)
	s.losses[shard] = t.evaluator.SumLosses(rows)
	if t.chunk.mode == lossOnly {
		return
	}
	for i := range t.parameters {
		p := &t.parameters[i]
		w.tile = nn.GradientTile{ParameterIndex: p.indexInLayer, Gradient: *p.valueIn(s.gradients[shard]), Scale: 1}
		p.layer.ComputeGradient(p.workspace, rows, w.bf16, &w.tile)
	}
}

// computeTile implements gradientSource by adding the shards' gradients.
func (s *shardStrategy) computeTile(w *worker, p *parameter) {
	tile := &w.tile
	if !tile.Accumulate {
		tile.Gradient.Clear()
	}
	for _, gradient := range s.gradients[:s.countShards()] {
		part := p.valueIn(gradient).View(tile.Row, tile.Col, tile.Gradient.Rows, tile.Gradient.Cols)
		simd.AddScaled(&tile.Gradient, &part, 1)
	}
}
