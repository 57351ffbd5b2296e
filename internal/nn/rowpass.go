package nn

import (
	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/simd"
)

// A RowPass is the forward pass of a single row through dense layers. It skips the weights of inputs that are zero.
type RowPass struct {
	Layers  []*DenseLayer
	Inputs  []*simd.Row   // x of each layer
	Outputs []simd.Matrix // [1, units] of each layer: activations, or logits in the last
	reader  *dataset.RowReader
}

// NewRowPass returns a pass through the result of Network.DenseLayers.
func NewRowPass(layers []*DenseLayer) *RowPass {
	p := &RowPass{
		Layers:  layers,
		Inputs:  make([]*simd.Row, len(layers)),
		Outputs: make([]simd.Matrix, len(layers)),
		reader:  dataset.NewRowReader(layers[0].Weight.Rows),
	}
	for i, layer := range layers {
		p.Outputs[i] = layer.Bias.New()
		if i == 0 {
			continue
		}
		p.Inputs[i] = new(simd.NewRow(layer.Weight.Rows))
		if layers[i-1].Activation != ReLU { // few outputs are zero, so the row lists them all in place
			p.Inputs[i].Values = p.Outputs[i-1].Data[:layer.Weight.Rows]
		}
	}
	return p
}

// Load sets Inputs[0] to the first row of queue.
func (p *RowPass) Load(in *dataset.Inputs, queue []int32) { p.Inputs[0] = p.reader.Next(in, queue) }

// forward returns the logits of the first row of queue.
func (p *RowPass) forward(in *dataset.Inputs, queue []int32) *simd.Matrix {
	p.Load(in, queue)
	first := p.Layers[0]
	simd.RowProduct(&p.Outputs[0], p.Inputs[0], &first.Weight, &first.Bias, first.lowerBound)
	return p.ForwardRemaining()
}

// ForwardRemaining continues from the first layer's z in Outputs[0], and returns the logits.
func (p *RowPass) ForwardRemaining() *simd.Matrix {
	for i := 1; i < len(p.Layers); i++ {
		if activation := p.Layers[i-1].Activation; activation == ReLU {
			p.Inputs[i].Compress(&p.Outputs[i-1])
		} else {
			activation.forward(&p.Outputs[i-1])
		}
		layer := p.Layers[i]
		simd.RowProduct(&p.Outputs[i], p.Inputs[i], &layer.Weight, &layer.Bias, layer.lowerBound)
	}
	return &p.Outputs[len(p.Layers)-1]
}
