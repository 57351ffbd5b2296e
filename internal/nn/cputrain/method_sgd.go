package cputrain

import (
	"github.com/percept/percept/internal/nn"
	"github.com/percept/percept/internal/simd"
)

// sgd is plain gradient descent.
type sgd struct{}

func newSGD(nn.Optimizer, *nn.Network) method { return sgd{} }

func (sgd) momentCount() int { return 0 }

func (sgd) prepareStep(*parameter, int, float64, float64) {}

func (sgd) update(p *parameter, r region, gradient *simd.Matrix) {
	value := r.of(p.Value)
	simd.UpdateSGD(&value, gradient, &p.coefficients)
}
