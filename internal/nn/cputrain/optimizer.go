package cputrain

import (
	"cmp"

	"github.com/percept/percept/internal/nn"
	"github.com/percept/percept/internal/simd"
)

// methodRegistry holds the constructor of each update rule.
var methodRegistry = map[nn.Method]func(config nn.Optimizer, net *nn.Network) method{
	nn.Descent:  newSGD,
	nn.Momentum: newMomentum,
	nn.Nesterov: newMomentum,
	nn.Adam:     newAdam,
	nn.AdamW:    newAdam,
}

// A method is an update rule. Its state is the step count and the moments, which checkpoints store for it.
type method interface {
	// momentCount returns the length of parameter.moments.
	momentCount() int
	// prepareStep turns p.coefficients, which are those of plain descent, into the method's own. step counts from 1.
	prepareStep(p *parameter, step int, rate, l2 float64)
	// update updates a region of p, given that region of the summed gradient. Threads call it on disjoint regions.
	update(p *parameter, r region, gradient *simd.Matrix)
}

// A wholeUpdateMethod is a method that is not elementwise for some parameters.
type wholeUpdateMethod interface {
	method
	// needsWholeUpdate reports whether update must receive all of p in one call.
	needsWholeUpdate(p *parameter) bool
}

// An optimizer is the state of a method on one network.
type optimizer struct {
	config          nn.Optimizer
	method          method
	moments         []*nn.Network
	stepCount       int
	hasWholeUpdates bool
}

func newOptimizer(config nn.Optimizer, net *nn.Network) optimizer {
	o := optimizer{config: config, method: methodRegistry[config.Method](config, net)}
	for range o.method.momentCount() {
		o.moments = append(o.moments, net.ZerosLike())
	}
	return o
}

// initializeParameter sets the fields of p that depend on the method.
func (o *optimizer) initializeParameter(p *parameter) {
	p.LearningRateScale = cmp.Or(p.LearningRateScale, 1)
	for _, moment := range o.moments {
		p.moments = append(p.moments, p.valueIn(moment))
	}
	if method, ok := o.method.(wholeUpdateMethod); ok && method.needsWholeUpdate(p) {
		p.needsWholeUpdate = true
		o.hasWholeUpdates = true
	}
}

// beginStep sets each parameter's coefficients for a step on the summed gradient of rowCount rows.
func (o *optimizer) beginStep(parameters []parameter, rowCount int, baseRate float64) {
	o.stepCount++
	gradientScale := 1 / float32(rowCount)
	penaltyScale := 1.0
	if o.config.SumLoss {
		gradientScale = 1
		penaltyScale = float64(rowCount)
	}
	for i := range parameters {
		p := &parameters[i]
		rate := baseRate * p.LearningRateScale
		if p.L1 {
			p.l1Threshold = float32(rate * (o.config.L1 * penaltyScale))
		}
		l2 := 0.0
		if o.config.AppliesL2(&p.Parameter) {
			l2 = o.config.L2 * penaltyScale
		}
		p.coefficients = simd.UpdateCoefficients{Scale: gradientScale, L2: float32(l2), Step: float32(-rate), WeightScale: 1}
		o.method.prepareStep(p, o.stepCount, rate, l2)
	}
}

// update takes the step in a region of p, given that region of the summed gradient.
func (o *optimizer) update(p *parameter, r region, gradient *simd.Matrix) {
	o.method.update(p, r, gradient)
	if p.l1Threshold != 0 {
		value := r.of(p.Value)
		simd.SoftThreshold(&value, p.l1Threshold)
	}
	p.transposeRegion(r)
}
