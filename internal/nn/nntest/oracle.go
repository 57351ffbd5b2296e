// Package nntest provides a float64 reference implementation of networks and their training, for tests.
package nntest

import (
	"math"
	"slices"

	"github.com/percept/percept/internal/nn"
)

// A ReferenceLayer computes a layer's z from x. weights starts at the layer's own, in the order of AppendWeights.
type ReferenceLayer func(spec nn.LayerSpec, weights, x []float64) (z, remainingWeights []float64)

// ReferenceLayers holds the formula of each layer kind.
var ReferenceLayers = map[nn.LayerKind]ReferenceLayer{
	nn.Dense: forwardDense,
}

func forwardDense(spec nn.LayerSpec, weights, x []float64) (z, remainingWeights []float64) {
	z = slices.Clone(weights[spec.Units*len(x):][:spec.Units])
	for unit := range z {
		for i := range x {
			z[unit] += weights[unit*len(x)+i] * x[i]
		}
	}
	return z, weights[spec.Units*(len(x)+1):]
}

func activate(activation nn.Activation, z []float64) {
	total := 0.0
	for unit := range z {
		switch activation {
		case nn.Sigmoid:
			z[unit] = 1 / (1 + math.Exp(-z[unit]))
		case nn.Tanh:
			z[unit] = math.Tanh(z[unit])
		case nn.ReLU:
			z[unit] = max(z[unit], 0)
		case nn.Softmax, nn.Exp:
			z[unit] = math.Exp(z[unit])
		}
		total += z[unit]
	}
	if activation == nn.Softmax {
		for unit := range z {
			z[unit] /= total
		}
	}
}

// ComputeOutputs returns the network's outputs for one row.
func (p *Problem) ComputeOutputs(weights []float64, row int32) []float64 {
	x := Widen(p.Dense.RawRow(row))
	for layer, spec := range p.specs {
		if p.Masks != nil {
			for i := range x {
				x[i] *= float64(*p.Masks[layer].At(int(row), i))
			}
		}
		x, weights = ReferenceLayers[spec.Kind](spec, weights, x)
		activate(spec.Activation, x)
	}
	return x
}

// ComputeLoss returns the mean loss of some rows.
func (p *Problem) ComputeLoss(weights []float64, rows []int32) (loss float64) {
	for _, row := range rows {
		for unit, y := range p.ComputeOutputs(weights, row) {
			loss += p.Dense.Weight(row) * p.computeOutputLoss(y, float64(p.Dense.Target(row, unit)))
		}
	}
	return loss / float64(len(rows))
}

func (p *Problem) computeOutputLoss(y, target float64) float64 {
	e := y - target
	switch kind := p.Loss.Kind; {
	case kind == nn.SquaredError, kind == nn.Huber && math.Abs(e) < 1:
		return e * e / 2
	case kind == nn.Huber:
		return math.Abs(e) - 0.5
	case kind == nn.Absolute:
		return math.Abs(e)
	case kind == nn.Quantile:
		level := float64(p.Loss.Quantile)
		return max(-level*e, (1-level)*e)
	case kind == nn.Poisson:
		return e - target*math.Log(y/target)
	case p.Dense.Labels != nil:
		return -target * math.Log(y)
	}
	return -target*math.Log(y) - (1-target)*math.Log(1-y)
}

// ComputeGradient returns the gradient of ComputeLoss, by central differences.
func (p *Problem) ComputeGradient(weights []float64, rows []int32) []float64 {
	const h = 1e-7
	weights = slices.Clone(weights)
	gradient := make([]float64, len(weights))
	for i, weight := range weights {
		weights[i] = weight + h
		above := p.ComputeLoss(weights, rows)
		weights[i] = weight - h
		gradient[i] = (above - p.ComputeLoss(weights, rows)) / (2 * h)
		weights[i] = weight
	}
	return gradient
}

// Train returns the weights after one step on each batch, from the initial weights.
func (p *Problem) Train(optimizer nn.Optimizer, baseRate float64, batches [][]int32) []float64 {
	var parameters []nn.Parameter // by weight
	for _, parameter := range p.net.Parameters() {
		parameters = append(parameters, slices.Repeat([]nn.Parameter{parameter}, parameter.Size())...)
	}
	weights := p.InitialWeights()
	moments := make([]moments, len(weights))
	for step, rows := range batches {
		for i, gradient := range p.ComputeGradient(weights, rows) {
			rate := baseRate
			if parameters[i].LearningRateScale != 0 {
				rate *= parameters[i].LearningRateScale
			}
			l2 := 0.0
			if parameters[i].WeightDecay || optimizer.L2Biases {
				l2 = optimizer.L2
			}
			if optimizer.Method == nn.AdamW {
				weights[i] *= 1 - rate*l2
			} else {
				gradient += l2 * weights[i]
			}
			if optimizer.SumLoss {
				gradient *= float64(len(rows))
			}
			weights[i] -= rate * moments[i].computeDirection(optimizer, gradient, float64(step+1))
			if parameters[i].L1 {
				weights[i] = math.Copysign(max(math.Abs(weights[i])-rate*optimizer.L1, 0), weights[i])
			}
		}
	}
	return weights
}

// moments are an optimizer's state for one weight.
type moments struct{ first, second float64 }

// computeDirection updates the moments, and returns what the learning rate multiplies.
func (m *moments) computeDirection(o nn.Optimizer, gradient, step float64) float64 {
	switch o.Method {
	case nn.Momentum:
		m.first = o.Beta1*m.first + gradient
		return m.first
	case nn.Nesterov:
		m.first = o.Beta1*m.first + gradient
		return gradient + o.Beta1*m.first
	case nn.Adam, nn.AdamW:
		m.first = o.Beta1*m.first + (1-o.Beta1)*gradient
		m.second = o.Beta2*m.second + (1-o.Beta2)*gradient*gradient
		return m.first / (1 - math.Pow(o.Beta1, step)) / (math.Sqrt(m.second/(1-math.Pow(o.Beta2, step))) + 1e-8)
	}
	return gradient
}
