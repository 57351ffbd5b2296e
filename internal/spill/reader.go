package spill

import (
	"iter"
	"math/rand/v2"
)

// A Reader reads Pages as blocks, for one training run.
type Reader struct {
	*Pages
	buffers [2]Block // one is in use while the other loads
}

// A pageSelector returns the index of the page in one slot of a block. The index may be past the last page.
type pageSelector func(blockIndex, slot int) int

// Blocks yields every row exactly once. Each Block is valid until the next is requested, which loads in the background.
// If sequential is true, the rows are in file order. Otherwise each block has one page from each segment of the file.
func (r *Reader) Blocks(sequential bool, seed uint64) iter.Seq2[*Block, error] {
	return func(yield func(*Block, error) bool) {
		blockCount := (r.file.countRecords() + r.pagesPerBlock - 1) / r.pagesPerBlock
		if blockCount == 0 {
			return
		}
		selectPage := func(blockIndex, slot int) int { return blockIndex*r.pagesPerBlock + slot }
		if !sequential {
			selectPage = r.newRandomSelector(blockCount, seed)
		}
		var loader backgroundTask
		defer loader.wait() //nolint:errcheck // it can only be the error of a block that is not used
		loader.start(func() error { return r.loadBlock(0, selectPage) })
		for blockIndex := range blockCount {
			err := loader.wait()
			if err == nil && blockIndex+1 < blockCount {
				loader.start(func() error { return r.loadBlock(blockIndex+1, selectPage) })
			}
			if !yield(&r.buffers[blockIndex%2], err) || err != nil {
				return
			}
		}
	}
}

// newRandomSelector assigns each slot a segment of blockCount consecutive pages, which it visits from a random offset.
func (r *Reader) newRandomSelector(blockCount int, seed uint64) pageSelector {
	random := rand.New(rand.NewPCG(seed, uint64(blockCount)))
	offsets := make([]int, r.pagesPerBlock)
	for slot := range offsets {
		offsets[slot] = random.IntN(blockCount)
	}
	return func(blockIndex, slot int) int { return slot*blockCount + (blockIndex+offsets[slot])%blockCount }
}

func (r *Reader) loadBlock(blockIndex int, selectPage pageSelector) error {
	block := &r.buffers[blockIndex%2]
	block.reset()
	for slot := range r.pagesPerBlock {
		pageIndex := selectPage(blockIndex, slot)
		if pageIndex >= r.file.countRecords() {
			continue
		}
		if err := block.readPage(&r.file, pageIndex); err != nil {
			return err
		}
	}
	return nil
}
