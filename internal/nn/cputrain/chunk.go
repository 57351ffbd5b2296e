package cputrain

import (
	"github.com/percept/percept/internal/nn"
	"github.com/percept/percept/internal/parallel"
)

// A chunk is the part of a batch that goes through the network at once.
type chunk struct {
	queue           []int32  // its row indices, and those that follow
	rows            nn.Range // in the workspaces, from 0
	isFirst, isLast bool     // in its batch
	mode            stepMode
}

// A stepMode says how much of a step to run.
type stepMode uint8

const (
	lossOnly     stepMode = iota // without dropout, in float32, with the averaged weights
	gradientOnly                 // into Trainer.gradient
	fullStep
)

// endsStep reports whether the chunk's second phase updates the parameters.
func (c *chunk) endsStep() bool { return c.isLast && c.mode == fullStep }

// isWholeStep reports whether each tile of the gradient is complete, and can be applied, as soon as it is computed.
func (c *chunk) isWholeStep() bool { return c.isFirst && c.endsStep() }

// partition returns one worker's rows, which may be none.
func (c *chunk) partition(workerIndex, workerCount int) nn.Range {
	from, to := parallel.Partition(c.rows.To, 1, workerIndex, workerCount)
	return nn.Range{From: from, To: to}
}

// runBatch runs the first rowCount rows of queue chunk by chunk, and returns their summed loss.
func (t *Trainer) runBatch(queue []int32, rowCount int, mode stepMode) float64 {
	if mode != lossOnly {
		t.refreshTransposes()
	}
	t.batchLoss = nn.NewLossSum()
	for done := 0; done < rowCount; done += t.chunk.rows.Len() {
		workerCount := t.chooseWorkerCount(rowCount-done, mode)
		chunkRows := min(rowCount-done, t.strategy.maxChunkRows(workerCount))
		batchOffset := t.accumulatedRows + done
		t.chunk = chunk{
			queue: queue[done:], rows: nn.Range{To: chunkRows},
			isFirst: batchOffset == 0, isLast: done+chunkRows == rowCount, mode: mode,
		}
		t.workspaces[0].RowSparseScale = t.decay.factor
		if mode == lossOnly {
			t.strategy.propagate(workerCount)
			continue
		}
		t.dropout.beginChunk(batchOffset)
		t.strategy.propagate(workerCount)
		t.tuner.RecordWork(chunkRows)
		t.updateChunk(workerCount)
	}
	return t.batchLoss.Total()
}

// chooseWorkerCount returns the number of threads for the next chunk. Only training runs are timed by the tuner.
func (t *Trainer) chooseWorkerCount(remainingRows int, mode stepMode) int {
	const minRowsPerWorker = 32
	if mode == lossOnly {
		return min(t.pool.Size(), (remainingRows+minRowsPerWorker-1)/minRowsPerWorker)
	}
	return t.tuner.NextThreadCount()
}
