package nn

import "math"

// A rowLoss is term + log(factor). A LossSum multiplies the factors, which saves a logarithm for each row.
type rowLoss struct{ term, factor float32 }

// maxProduct is the size at which a running product is replaced by its logarithm, before it can overflow.
const maxProduct = 1e200

// A LossSum accumulates losses. The result depends only on their order.
type LossSum struct{ terms, factors float64 }

// NewLossSum returns an empty sum.
func NewLossSum() LossSum { return LossSum{factors: 1} }

// Add adds a loss.
func (s *LossSum) Add(loss float64) { s.terms += loss }

func (s *LossSum) addRows(losses []rowLoss) {
	for _, loss := range losses {
		s.terms += float64(loss.term)
		s.factors *= float64(loss.factor)
		if s.factors > maxProduct {
			*s = LossSum{terms: s.Total(), factors: 1}
		}
	}
}

// Total returns the sum.
func (s *LossSum) Total() float64 {
	if s.factors == 1 {
		return s.terms
	}
	return s.terms + math.Log(s.factors)
}
