package cputrain

import (
	"math"

	"github.com/percept/percept/internal/nn"
	"github.com/percept/percept/internal/simd"
)

const adamEpsilon = 1e-8

// adam is Adam or AdamW. Its moments are the moving averages of the gradient and of its square.
type adam struct {
	beta1, beta2       float64
	logBeta1, logBeta2 float64 // math.Pow would be a measurable part of a small step
	decouplesDecay     bool

	// The bias corrections of one step: 1 - beta1^step and √(1 - beta2^step).
	correctionStep           int
	correction1, correction2 float64
}

func newAdam(config nn.Optimizer, _ *nn.Network) method {
	return &adam{
		beta1: config.Beta1, beta2: config.Beta2, logBeta1: math.Log(config.Beta1), logBeta2: math.Log(config.Beta2),
		decouplesDecay: config.Method == nn.AdamW,
	}
}

func (a *adam) momentCount() int { return 2 }

func (a *adam) prepareStep(p *parameter, step int, rate, l2 float64) {
	if step != a.correctionStep {
		a.correctionStep = step
		a.correction1 = -math.Expm1(float64(step) * a.logBeta1)
		a.correction2 = math.Sqrt(-math.Expm1(float64(step) * a.logBeta2))
	}
	c := &p.coefficients
	c.Step = float32(-rate * a.correction2 / a.correction1)
	c.Epsilon = float32(adamEpsilon * a.correction2)
	c.Beta1, c.Beta2 = float32(a.beta1), float32(a.beta2)
	c.Gain1, c.Gain2 = float32(1-a.beta1), float32(1-a.beta2)
	if a.decouplesDecay {
		c.L2 = 0
		c.WeightScale = float32(1 - rate*l2)
	}
}

func (a *adam) update(p *parameter, r region, gradient *simd.Matrix) {
	var value, mean, meanSquare simd.Matrix
	r.setView(&value, p.Value)
	r.setView(&mean, p.moments[0])
	r.setView(&meanSquare, p.moments[1])
	simd.UpdateAdam(&value, gradient, &mean, &meanSquare, &p.coefficients)
}
