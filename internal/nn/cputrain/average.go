package cputrain

import (
	"github.com/percept/percept/internal/nn"
	"github.com/percept/percept/internal/simd"
)

// A weightAverage is an exponential moving average of a network's parameters. A nil one does nothing.
type weightAverage struct {
	net  *nn.Network
	span float64 // in steps
}

// averageInterval is the number of steps between samples. Consecutive steps differ little.
const averageInterval = 4

func newWeightAverage(net *nn.Network, span float64) *weightAverage {
	if span == 0 {
		return nil
	}
	return &weightAverage{net: net.Clone(), span: span}
}

// update moves the average toward net after a step. The span is at most a quarter
// of the steps so far, so that the initial weights lose their influence fast.
func (a *weightAverage) update(net *nn.Network, step int) {
	if a == nil || step%averageInterval != 0 && step > averageInterval {
		return
	}
	mean := simd.Packed(len(net.Storage())/simd.Panel, simd.Panel)
	mean.Data = a.net.Storage()
	latest := simd.Matrix{Data: net.Storage()}
	gain := min(averageInterval/min(a.span, float64(step)/4), 1)
	// mean += gain·(latest - mean)
	simd.UpdateSGD(&mean, &latest, &simd.UpdateCoefficients{Scale: -1, L2: 1, Step: float32(-gain)})
}
