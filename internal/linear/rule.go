package linear

import "math"

// A Rule defines the correction of a unit, given its score s and its target t.
type Rule uint8

// The update rules.
const (
	Margin Rule = iota // t if t·s ≤ 0, and otherwise 0
	Output             // t - o, where o is 1 if s > 0 and otherwise -1
	Delta              // t - s, or 0 if t is missing (NaN)
)

func (r Rule) computeCorrection(score, target float32) float32 {
	switch {
	case r == Delta && math.IsNaN(float64(target)):
		return 0
	case r == Delta:
		return target - score
	case r == Margin && !(target*score > 0):
		return target
	case r == Output && score > 0:
		return target - 1
	case r == Output:
		return target + 1
	}
	return 0
}
