package cputrain

import (
	"github.com/percept/percept/internal/nn"
	"github.com/percept/percept/internal/simd"
)

// momentum is gradient descent with classical or Nesterov momentum. Its one moment is the velocity.
type momentum struct {
	beta       float64
	isNesterov bool
}

func newMomentum(config nn.Optimizer, _ *nn.Network) method {
	return &momentum{beta: config.Beta1, isNesterov: config.Method == nn.Nesterov}
}

func (m *momentum) momentCount() int { return 1 }

func (m *momentum) prepareStep(p *parameter, _ int, rate, _ float64) {
	c := &p.coefficients
	c.Beta1 = float32(m.beta)
	if m.isNesterov {
		c.GradientStep = c.Step
		c.Step = float32(-rate * m.beta)
	}
}

func (m *momentum) update(p *parameter, r region, gradient *simd.Matrix) {
	value := r.of(p.Value)
	velocity := r.of(p.moments[0])
	simd.UpdateMomentum(&value, gradient, &velocity, &p.coefficients)
}
