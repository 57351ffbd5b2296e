package draft

import (
	"math"
	"math/bits"
	"runtime"
	"slices"

	"github.com/percept/percept/internal/parallel"
)

// Mix returns a hash with one more word in it.
func Mix(hash, word uint64) uint64 {
	high, low := bits.Mul64(hash^word^0xa0761d6478bd642f, 0x9e3779b97f4a7c15)
	return high ^ low
}

// Hash adds the values from start on to the hashes of their rows. Each column has a random key.
func (n *Numbers) Hash(hashes []uint64, start int, key uint64) {
	switch end := start + len(hashes); n.form {
	case byteUnits:
		addMultiples(hashes, n.bytes[start:end], key)
	case shortUnits:
		addMultiples(hashes, n.short[start:end], key)
	case longUnits:
		addMultiples(hashes, n.long[start:end], key)
	default:
		for i, v := range n.floats[start:end] {
			if math.IsNaN(v) {
				v = math.Inf(1)
			}
			hashes[i] += Mix(0, math.Float64bits(v+0)) * key // adding 0 makes -0 into 0
		}
	}
}

func addMultiples[T uint8 | int16 | int32](hashes []uint64, values []T, key uint64) {
	values = values[:len(hashes)]
	i := 0
	for ; i+4 <= len(values); i += 4 { // the loop would otherwise cost as much as its work
		h, v := hashes[i:i+4:i+4], values[i:i+4:i+4]
		h[0] += uint64(v[0]) * key
		h[1] += uint64(v[1]) * key
		h[2] += uint64(v[2]) * key
		h[3] += uint64(v[3]) * key
	}
	for ; i < len(values); i++ {
		hashes[i] += uint64(values[i]) * key
	}
}

// Distinct returns how many different values are present.
func (n *Numbers) Distinct() int {
	var set hashSet
	for i := range n.Len() {
		if v := n.At(i); !math.IsNaN(v) {
			set.add(Mix(0, Mix(0, math.Float64bits(v+0))))
		}
	}
	return set.count
}

// HashRow returns a hash of a row of a matrix. A dense row has no index.
func HashRow(values []float32, index []int32) (hash uint64) {
	for i, v := range values {
		if index != nil {
			i = int(index[i])
		}
		hash += Mix(uint64(i)<<32, uint64(math.Float32bits(v)))
	}
	return hash
}

// Duplicates returns how many rows have the hash of an earlier one. It calls hashRows, on all
// cores, to add to zeros the hashes of the rows from start on.
func Duplicates(rows int, hashRows func(hashes []uint64, start int)) int {
	workers := runtime.GOMAXPROCS(0)
	sets := make([]hashSet, workers)
	// A wave of rows at a time, so that the hashes stay in cache.
	wave := make([]uint64, min(rows, 32*hashBlock*workers))
	for first := 0; first < rows; first += len(wave) {
		hashes := wave[:min(len(wave), rows-first)]
		parallel.ForEachWorker(workers, func(worker int) {
			for start := worker * hashBlock; start < len(hashes); start += workers * hashBlock {
				block := hashes[start:min(start+hashBlock, len(hashes))]
				clear(block)
				hashRows(block, first+start)
			}
		})
		parallel.ForEachWorker(workers, func(worker int) { sets[worker].addShare(hashes, worker, workers) })
	}
	for _, set := range sets {
		rows -= set.count
	}
	return rows
}

const hashBlock = 2048

// A hashSet counts distinct hashes, several times quicker than a map does.
type hashSet struct {
	slots []uint64 // 0 is free
	count int
	_     [64]byte // keeps the sets of two workers off one cache line
}

func (s *hashSet) add(hash uint64) {
	if 2*s.count >= len(s.slots) {
		s.grow()
	}
	hash = max(hash, 1)
	for i, mask := hash>>16, uint64(len(s.slots)-1); s.slots[i&mask] != hash; i++ {
		if s.slots[i&mask] == 0 {
			s.slots[i&mask] = hash
			s.count++
			return
		}
	}
}

// addShare adds the hashes that fall in one of several equal ranges.
func (s *hashSet) addShare(hashes []uint64, share, shares int) {
	var own [hashBlock]uint64
	for block := range slices.Chunk(hashes, hashBlock) {
		n := 0
		for _, hash := range block { // gathered first, as that needs no branch
			if own[n] = hash; int(hash>>32*uint64(shares)>>32) == share {
				n++
			}
		}
		for _, hash := range own[:n] {
			s.add(hash)
		}
	}
}

func (s *hashSet) grow() {
	old := s.slots
	*s = hashSet{slots: make([]uint64, max(4*len(old), 64))}
	for _, hash := range old {
		if hash != 0 {
			s.add(hash)
		}
	}
}
