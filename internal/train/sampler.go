package train

import (
	"iter"
	"slices"
)

// A BlockSource supplies training rows that do not fit in memory, one block at a time.
type BlockSource interface {
	// RowCount returns the number of rows in all blocks.
	RowCount() int
	// Blocks replaces the learner's dataset with each block in turn, and yields the block's row count.
	// If sequential is true, the rows are in file order. Otherwise each block is a random sample of them.
	Blocks(sequential bool, seed uint64) iter.Seq2[int, error]
}

// A batchSampler produces the row indices of each epoch, for this rank.
type batchSampler struct {
	rowIndices  []int32     // the training rows or, with a blockSource, 0, 1, 2... up to the largest block
	blockSource BlockSource // optional
	order       Order
	seed        uint64

	epoch         int
	blockNumber   int     // starts at 1 in each epoch; 0 without a blockSource
	orderBuffer   []int32 // the storage of remainingRows, unless order is Sequential
	remainingRows []int32 // of the current block
	nextBlock     func() (rowCount int, err error, ok bool)
	stopBlocks    func()
	err           error // from blockSource
}

func newBatchSampler(config Config) batchSampler {
	s := batchSampler{rowIndices: config.TrainRows, blockSource: config.BlockSource, order: config.Order, seed: config.Seed}
	if config.BlockSource != nil {
		s.rowIndices = nil
	} else if config.Distribution != nil {
		s.rowIndices = config.Distribution.selectLocalRows(config.TrainRows)
	}
	if config.Distribution == nil && config.BatchSize >= s.getRowCount() {
		s.order = Sequential // every batch has all rows
	}
	return s
}

func (s *batchSampler) getRowCount() int {
	if s.blockSource != nil {
		return s.blockSource.RowCount()
	}
	return len(s.rowIndices)
}

// beginEpoch starts an epoch and skips its first completedRows rows. The caller must call endEpoch.
func (s *batchSampler) beginEpoch(epoch, completedRows int) {
	s.epoch = epoch
	s.blockNumber = 0
	s.remainingRows = nil
	if s.blockSource == nil {
		s.orderRows(s.rowIndices)
	} else {
		s.nextBlock, s.stopBlocks = iter.Pull2(s.blockSource.Blocks(s.order == Sequential, s.seed+uint64(epoch)))
	}
	for completedRows > 0 && len(s.peekRows()) > 0 {
		skipCount := min(completedRows, len(s.remainingRows))
		s.skipRows(skipCount)
		completedRows -= skipCount
	}
}

func (s *batchSampler) endEpoch() {
	if s.blockSource != nil {
		s.stopBlocks()
	}
}

// orderRows sets remainingRows to rowIndices, in the order of the current epoch and block.
func (s *batchSampler) orderRows(rowIndices []int32) {
	if s.order == Sequential {
		s.remainingRows = rowIndices
		return
	}
	s.orderBuffer = slices.Grow(s.orderBuffer[:0], len(rowIndices))[:len(rowIndices)]
	s.order.drawRows(s.orderBuffer, rowIndices, s.seed+uint64(s.blockNumber), s.epoch)
	s.remainingRows = s.orderBuffer
}

// peekRows returns the remaining rows of the current block, and loads the next block if there are none.
// The result is empty only at the end of the epoch or after an error.
func (s *batchSampler) peekRows() []int32 {
	if len(s.remainingRows) == 0 && s.blockSource != nil {
		s.loadBlock()
	}
	return s.remainingRows
}

func (s *batchSampler) skipRows(rowCount int) { s.remainingRows = s.remainingRows[rowCount:] }

func (s *batchSampler) loadBlock() {
	rowCount, err, _ := s.nextBlock()
	if err != nil {
		s.err = err
		return
	}
	for len(s.rowIndices) < rowCount {
		s.rowIndices = append(s.rowIndices, int32(len(s.rowIndices)))
	}
	s.blockNumber++
	s.orderRows(s.rowIndices[:rowCount])
}
