package target

import (
	"math"
	"slices"
)

// hasCountFrequencies reports whether consecutive integers are distributed like counts:
// their frequencies rise to one mode, and then decay until no row is expected.
// The frequencies of classes have no order, or end while they are still large.
func (s *Statistics) hasCountFrequencies() bool {
	codes := s.listSortedNumbers()
	if len(codes) < 3 {
		return false
	}
	frequencies := make([]float64, len(codes))
	for i, code := range codes {
		frequencies[i] = float64(s.Numbers[math.Float64bits(code)])
	}
	peak := slices.Max(frequencies)
	mode := slices.Index(frequencies, peak)
	rising := slices.Clone(frequencies[:mode+1])
	slices.Reverse(rising)
	if !isDecreasing(rising) || !isDecreasing(frequencies[mode:]) {
		return false
	}

	const maxDecayRatio = 0.6
	last := frequencies[len(codes)-1]
	decayRatio := min(last/frequencies[len(codes)-2], maxDecayRatio)
	expectedNext := last * decayRatio // rows of the first integer that does not occur
	switch {
	case codes[0] != 0: // most counts start at 0, and many class codes at 1
		return len(codes) >= 5 && last <= peak/30 && expectedNext <= 3
	case len(codes) == 3:
		return last <= peak/100 && decayRatio <= 0.15 || last <= peak/30 && expectedNext <= 1
	case len(codes) >= 5 && frequencies[0] <= peak/2 && last <= peak/4: // bell-shaped, as a binomial distribution is
		return true
	}
	return last <= peak/7 && expectedNext <= max(5, peak/50)
}

// isDecreasing reports whether no frequency exceeds an earlier one by more than sampling noise.
func isDecreasing(frequencies []float64) bool {
	const maxZScore = 2.5
	lowest := math.Inf(1)
	for _, frequency := range frequencies {
		if frequency-lowest > maxZScore*math.Sqrt(frequency+lowest) {
			return false
		}
		lowest = min(lowest, frequency)
	}
	return true
}
