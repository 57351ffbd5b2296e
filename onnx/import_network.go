package onnx

import (
	"errors"
	"math"
	"slices"

	"github.com/percept/percept"
	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/numeric"
	"github.com/percept/percept/internal/simd"
)

// A network is some layers, whose outputs are then each multiplied by a scale and given an offset.
// Biases, scalers and batch normalization all gather there, until a layer takes them in.
// It never changes, since several nodes may read it.
type network struct {
	last          *layer // nil before the first
	scale, offset []float64
	logits        *network // the input of the sigmoid or softmax whose outputs these are, or nil
}

type layer struct {
	below      *layer
	scaling    *dataset.Scaling // of the first layer's inputs
	inputs     int
	weights    []float32 // a row for each unit
	biases     []float32 // nil until the layer has its activation
	activation percept.Activation
}

func (b *budget) newNetwork(last *layer, width int64) (*network, error) {
	if err := b.spend(4, width); err != nil {
		return nil, err
	}
	return &network{last: last, scale: slices.Repeat([]float64{1}, int(width)), offset: make([]float64, width)}, nil
}

func (n *network) width() int { return len(n.scale) }

// ends reports whether the outputs are those of such an activation, unchanged.
func (n *network) ends(activation percept.Activation) bool {
	return n.last != nil && n.last.activation == activation && n.isBare()
}

func (n *network) isBare() bool {
	return !slices.ContainsFunc(n.scale, func(x float64) bool { return x != 1 }) && !slices.ContainsFunc(n.offset, func(x float64) bool { return x != 0 })
}

// stretch multiplies each output by a number, and adds another.
func (b *budget) stretch(n *network, by func(output int) (times, plus float64)) (*network, error) {
	next, err := b.newNetwork(n.last, int64(n.width()))
	if err != nil {
		return nil, err
	}
	for i := range n.scale {
		times, plus := by(i)
		next.scale[i], next.offset[i] = n.scale[i]*times, n.offset[i]*times+plus
	}
	return next, nil
}

// connect adds a layer with no biases.
func (b *budget) connect(n *network, units int, weight func(unit, input int) float32) (*network, error) {
	const overhead = 256 // of a layer, in numbers
	if n.last != nil && n.last.activation == percept.Softmax {
		return nil, errors.New("only the last layer may be a softmax")
	}
	if err := b.spend(int64(n.width()+overhead/simd.Panel), int64(simd.Padded(units))); err != nil {
		return nil, err
	}
	l := &layer{below: n.last, inputs: n.width(), weights: make([]float32, 0, units*n.width()), activation: percept.Identity}
	next, err := b.newNetwork(l, int64(units))
	if err != nil {
		return nil, err
	}
	if n.last == nil && !n.isBare() {
		l.scaling, n = n.asScaling()
	}
	for unit := range units {
		for input := range l.inputs {
			w := float64(weight(unit, input))
			l.weights = append(l.weights, float32(w*n.scale[input]))
			next.offset[unit] += w * n.offset[input]
		}
	}
	return next, nil
}

// asScaling returns the steps before the first layer as a scaling, and what is left of them.
// Inside the weights, a large mean would cancel against the bias, and take the precision with it.
func (n *network) asScaling() (*dataset.Scaling, *network) {
	s, rest := &dataset.Scaling{}, &network{}
	for i, scale := range n.scale {
		shift := float32(-n.offset[i] / scale)
		if isWild(shift) {
			shift = 0
		}
		s.Add(shift, shift, float32(scale), math.MaxFloat32)
		rest.scale, rest.offset = append(rest.scale, 1), append(rest.offset, n.offset[i]+float64(shift)*scale)
	}
	return s, rest
}

// isWild reports whether x is infinite or NaN.
func isWild(x float32) bool { return !(math.Abs(float64(x)) <= math.MaxFloat32) }

// activate completes the last layer. If that is complete already, a new one passes each output on.
func (b *budget) activate(n *network, activation percept.Activation) (_ *network, err error) {
	if n.last == nil || n.last.biases != nil {
		if activation == percept.Identity && n.last != nil && n.isBare() {
			return n, nil
		}
		if n, err = b.connect(n, n.width(), diagonal); err != nil {
			return nil, err
		}
	}
	l := *n.last
	if err := b.spend(1, int64(len(l.weights))); err != nil {
		return nil, err
	}
	l.weights, l.biases, l.activation = slices.Clone(l.weights), numeric.Convert[float32](n.offset), activation
	for i, w := range l.weights {
		l.weights[i] = float32(float64(w) * n.scale[i/l.inputs])
	}
	return b.newNetwork(&l, int64(n.width()))
}

func diagonal(unit, input int) float32 {
	if unit == input {
		return 1
	}
	return 0
}

// mirrors reports whether n is to the first of two classes what other is to the second:
// 1 - p for a probability, or -s for a score.
func (n *network) mirrors(other *network) bool {
	sum := 0.0
	if other.ends(percept.Sigmoid) {
		sum = 1
	}
	return n.last == other.last && other.width() == 1 && n.scale[0] == -other.scale[0] && n.offset[0] == sum-other.offset[0]
}
