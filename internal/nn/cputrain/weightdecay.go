package cputrain

import (
	"slices"

	"github.com/percept/percept/internal/nn"
	"github.com/percept/percept/internal/simd"
)

// lazyWeightDecay is weight decay that the network's RowSparse parameter has not yet received: its true
// value is the stored one times factor. A step then touches only the rows that its inputs select.
type lazyWeightDecay struct {
	factor       float64
	value        *simd.Matrix // nil if the network has no such parameter, and then factor stays 1
	weightOffset int          // of the parameter in Network.AppendWeights
}

func newLazyWeightDecay(net *nn.Network) lazyWeightDecay {
	d := lazyWeightDecay{factor: 1}
	for _, p := range net.Parameters() {
		if p.RowSparse {
			d.value = p.Value
			break
		}
		d.weightOffset += p.Size()
	}
	return d
}

// isPending reports whether the stored value differs from the true one.
func (d *lazyWeightDecay) isPending() bool { return d.factor != 1 }

// multiply multiplies the true value by factor. It returns the factor that it applied to the stored value, usually 1.
func (d *lazyWeightDecay) multiply(factor float64) float64 {
	const minFactor = 1e-4 // keeps the stored value well within range
	d.factor *= factor
	if d.factor < minFactor {
		applied := d.factor
		d.flush()
		return applied
	}
	return 1
}

// flush stores the true value.
func (d *lazyWeightDecay) flush() {
	if d.isPending() {
		simd.Scale(d.value, d.factor)
		d.factor = 1
	}
}

// flushTemporarily is flush until the call of restore, which restores every bit.
func (d *lazyWeightDecay) flushTemporarily() (restore func()) {
	factor := d.factor
	stored := slices.Clone(d.value.Data)
	d.flush()
	return func() {
		d.factor = factor
		copy(d.value.Data, stored)
	}
}

// applyTo turns stored weights, in the order of Network.AppendWeights, into the true ones.
func (d *lazyWeightDecay) applyTo(weights []float32) {
	if !d.isPending() {
		return
	}
	values := weights[d.weightOffset:][:d.value.Rows*d.value.Cols]
	for i := range values {
		values[i] *= float32(d.factor)
	}
}
