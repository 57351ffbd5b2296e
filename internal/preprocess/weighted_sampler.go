package preprocess

import "math/rand/v2"

// A weightedSampler draws indices in proportion to their weights, by inverting the cumulative distribution.
type weightedSampler struct {
	totalWeight       float64
	cumulativeWeights []float64
	// guideTable[i] is the first index whose cumulative weight reaches i/len(guideTable) of the total.
	// A search that starts there takes one or two steps on average.
	guideTable []int32
}

// newWeightedSampler returns a sampler of the indices in [0, count).
func newWeightedSampler(count int, getWeight func(index int) float64) *weightedSampler {
	s := &weightedSampler{cumulativeWeights: make([]float64, count), guideTable: make([]int32, count)}
	for index := range count {
		s.totalWeight += getWeight(index)
		s.cumulativeWeights[index] = s.totalWeight
	}
	index := 0
	for bucket := range count {
		index = s.searchFrom(index, s.totalWeight*float64(bucket)/float64(count))
		s.guideTable[bucket] = int32(index)
	}
	return s
}

func (s *weightedSampler) sampleIndex(random *rand.Rand) int {
	count := len(s.guideTable)
	fraction := random.Float64()
	bucket := min(int(fraction*float64(count)), count-1)
	return s.searchFrom(int(s.guideTable[bucket]), s.totalWeight*fraction)
}

// searchFrom returns the first index >= start whose cumulative weight reaches threshold, or else the last index.
func (s *weightedSampler) searchFrom(start int, threshold float64) int {
	index := start
	for index < len(s.cumulativeWeights)-1 && s.cumulativeWeights[index] < threshold {
		index++
	}
	return index
}
