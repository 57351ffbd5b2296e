// Package nn defines feed-forward networks: their layers, losses and training settings, and prediction.
// Package cputrain trains them. A linear unit is a network with no hidden layer.
package nn

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/percept/percept/internal/hugepage"
	"github.com/percept/percept/internal/simd"
)

// A Network is a sequence of layers whose parameters are views of one buffer.
// A gradient and each optimizer moment are networks too, made by ZerosLike.
type Network struct {
	inputCount   int
	specs        []LayerSpec
	layers       []Layer
	parameters   []Parameter // of all layers, in order
	storage      []float32
	readsIndices bool // the first layer has a RowSparse parameter
}

// New returns a network whose parameters are all zero. It panics on specs for which DescribeParameters returns an error.
func New(inputCount int, specs []LayerSpec) *Network {
	layers, err := newLayers(inputCount, specs)
	if err != nil {
		panic(err)
	}
	n := &Network{inputCount: inputCount, specs: slices.Clone(specs), layers: layers}
	size := 0
	for i, layer := range layers {
		for _, p := range layer.Parameters() {
			if p.RowSparse && (i > 0 || n.readsIndices) {
				panic(fmt.Sprintf("nn: only one parameter, in layer 1, may be RowSparse; got %q in layer %d", p.Name, i+1))
			}
			n.readsIndices = n.readsIndices || p.RowSparse
			n.parameters = append(n.parameters, p)
			size += p.Value.Size()
		}
	}
	n.storage = hugepage.Make[float32](size, size)
	offset := 0
	for _, p := range n.parameters {
		end := offset + p.Value.Size()
		p.Value.Data = n.storage[offset:end:end]
		offset = end
	}
	return n
}

// ZerosLike returns a network of the same shape whose parameters are all zero.
func (n *Network) ZerosLike() *Network { return New(n.inputCount, n.specs) }

// Clone returns a copy.
func (n *Network) Clone() *Network {
	clone := n.ZerosLike()
	copy(clone.storage, n.storage)
	return clone
}

// InputCount returns the length of an input row.
func (n *Network) InputCount() int { return n.inputCount }

// OutputCount returns the width of the last layer.
func (n *Network) OutputCount() int { return n.specs[len(n.specs)-1].Units }

// OutputActivation returns the activation of the last layer.
func (n *Network) OutputActivation() Activation { return n.specs[len(n.specs)-1].Activation }

// Specs returns a copy of the specification of each layer.
func (n *Network) Specs() []LayerSpec { return slices.Clone(n.specs) }

// Layers returns the layers. The caller must not modify the slice.
func (n *Network) Layers() []Layer { return n.layers }

// DenseLayers returns the layers if all are dense, and otherwise nil.
func (n *Network) DenseLayers() []*DenseLayer {
	layers := make([]*DenseLayer, len(n.layers))
	for i, layer := range n.layers {
		dense, ok := layer.(*DenseLayer)
		if !ok {
			return nil
		}
		layers[i] = dense
	}
	return layers
}

// Parameters returns the parameters of all layers, in order. The caller must not modify the slice.
func (n *Network) Parameters() []Parameter { return n.parameters }

// Storage returns the buffer that holds all parameters, with their padding. Networks of one shape lay it out alike.
func (n *Network) Storage() []float32 { return n.storage }

// Randomize initializes every layer.
func (n *Network) Randomize(random *rand.Rand) {
	clear(n.storage)
	for _, layer := range n.layers {
		layer.Initialize(random)
	}
}

// ScaleLogits multiplies the last layer's z by factor.
func (n *Network) ScaleLogits(factor float64) {
	for _, p := range n.layers[len(n.layers)-1].Parameters() {
		simd.Scale(p.Value, factor)
	}
}

// ActivateHidden applies the activation of a hidden layer to z [rows, units], which its Forward computed.
func (n *Network) ActivateHidden(layerIndex int, z *simd.Matrix) {
	spec := &n.specs[layerIndex]
	if spec.Activation == ReLU && spec.Kind != Dense {
		simd.ReLUBackward(z, z) // keeps z where z > 0, which is ReLU
	}
	spec.Activation.forward(z)
}

// BackwardHidden turns gradient [rows, units] from ∂loss/∂y into ∂loss/∂z, where y is the result of ActivateHidden.
func (n *Network) BackwardHidden(layerIndex int, gradient, y *simd.Matrix) {
	n.specs[layerIndex].Activation.Backward(gradient, y)
}
