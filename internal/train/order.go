package train

import (
	"math/bits"
	"math/rand/v2"
)

// An Order is the way in which an epoch samples its rows.
type Order uint8

// The orders.
const (
	Shuffled Order = iota
	Sequential
	// Random samples with replacement, so each misclassified row is equally likely to cause the next update.
	Random
)

// drawRows fills dst from rowIndices, for an order other than Sequential. Each epoch has its own random stream.
func (o Order) drawRows(dst, rowIndices []int32, seed uint64, epoch int) {
	source := rand.NewPCG(seed, uint64(epoch))
	drawIndex := func(length int) uint64 {
		index, _ := bits.Mul64(source.Uint64(), uint64(length))
		return index
	}
	switch o {
	case Shuffled: // inside-out Fisher-Yates
		for i, row := range rowIndices {
			j := drawIndex(i + 1)
			dst[i] = dst[j]
			dst[j] = row
		}
	case Random:
		for i := range dst {
			dst[i] = rowIndices[drawIndex(len(rowIndices))]
		}
	}
}
