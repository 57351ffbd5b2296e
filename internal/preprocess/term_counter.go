package preprocess

import "math/bits"

// A termCounter counts the terms of one text by vocabulary index, and lists them in index order without sorting.
type termCounter struct {
	counts       []int32
	presenceBits []uint64 // bit i is set if counts[i] > 0

	// Buffers that are reused from one text to the next.
	hashBuffer  []uint32
	indexBuffer []int32
	countBuffer []float64
}

func newTermCounter(vocabularySize int) *termCounter {
	return &termCounter{counts: make([]int32, vocabularySize), presenceBits: make([]uint64, (vocabularySize+63)/64)}
}

func (c *termCounter) addTerm(termIndex int) {
	c.counts[termIndex]++
	c.presenceBits[termIndex/64] |= 1 << (termIndex % 64)
}

// drainCounts resets the counter, and returns the indices that it had with their counts. They are valid until the next call.
func (c *termCounter) drainCounts() (termIndices []int32, counts []float64) {
	termIndices = c.indexBuffer[:0]
	counts = c.countBuffer[:0]
	for i, word := range c.presenceBits {
		for ; word != 0; word &= word - 1 {
			termIndex := 64*i + bits.TrailingZeros64(word)
			termIndices = append(termIndices, int32(termIndex))
			counts = append(counts, float64(c.counts[termIndex]))
			c.counts[termIndex] = 0
		}
	}
	clear(c.presenceBits)
	c.indexBuffer = termIndices
	c.countBuffer = counts
	return termIndices, counts
}
