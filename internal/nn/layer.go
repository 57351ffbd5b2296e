package nn

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/percept/percept/internal/blas"
	"github.com/percept/percept/internal/simd"
)

// A LayerKind names a type of layer in a model file.
type LayerKind string

// layerRegistry holds the constructor of each kind. A constructor sets the shapes of the
// layer's parameters and allocates nothing for them. isFirst tells whether the layer reads the network's inputs.
var layerRegistry = map[LayerKind]func(spec LayerSpec, inputCount int, isFirst bool) (Layer, error){
	Dense: newDenseLayer,
}

// LayerKinds returns the registered kinds in sorted order.
func LayerKinds() []LayerKind { return slices.Sorted(maps.Keys(layerRegistry)) }

// A LayerSpec describes a layer. The last layer of a network must be Dense.
type LayerSpec struct {
	Kind       LayerKind
	Units      int // number of outputs
	Activation Activation
}

// A Layer is a differentiable function z = f(x) with parameters. The network applies the activation to z.
//
// A layer holds nothing but its parameters: its operands are in a Workspace, so threads can call it at the same time.
// Its methods must not allocate, must keep the padding of what they write finite, and must add the terms of each sum
// in an order that does not depend on rows or tile. They may multiply in bfloat16 if bf16 is not nil.
type Layer interface {
	// Parameters returns the parameters in the order of the model file.
	Parameters() []Parameter
	// Initialize sets the initial values of the parameters, which are zero when it is called.
	Initialize(random *rand.Rand)
	// Forward computes some rows of w.Output from w.Input.
	Forward(w *Workspace, rows Range, bf16 *blas.BF16Workspace)
	// BackwardInput computes some rows of w.InputGradient from w.OutputGradient. It is not called on a first layer.
	BackwardInput(w *Workspace, rows Range, bf16 *blas.BF16Workspace)
	// ComputeGradient computes one tile of a parameter's gradient, summed over rows, from w.Input and w.OutputGradient.
	// It must not read the layer's parameters, since other threads are updating them.
	ComputeGradient(w *Workspace, rows Range, bf16 *blas.BF16Workspace, tile *GradientTile)
}

// A Parameter is a trainable matrix, and the settings by which an optimizer updates it.
type Parameter struct {
	Name     string       // unique within the layer, such as "weight"
	Value    *simd.Matrix // the layer sets its shape, and the network its Data
	IsVector bool         // Value is [1, n], and model files store it with the shape [n]

	WeightDecay       bool    // Optimizer.L2 applies
	L1                bool    // Optimizer.L1 applies
	LearningRateScale float64 // multiplies the learning rate; 0 means 1

	// RowSparse marks a matrix whose rows are selected by category indices or sparse terms. At most one
	// parameter has it, in the first layer. Only then does that layer receive such inputs unexpanded.
	// Plain gradient descent updates only the selected rows: see GradientTile.Scale and Workspace.RowSparseScale.
	RowSparse bool
	// NeedsTranspose asks for a copy of Valueᵀ in Workspace.Transposed. Value must have the shape of simd.Blocked.
	NeedsTranspose bool
}

// A GradientTile is a rectangle of one parameter's gradient.
type GradientTile struct {
	ParameterIndex int         // in the layer's Parameters
	Row, Col       int         // top left cell in the parameter; multiples of simd.Panel
	Gradient       simd.Matrix // destination, with the tile's shape; its padding columns must be 0
	Accumulate     bool        // add to Gradient instead of overwriting it

	// Scale multiplies the gradient. It is 1, except for a RowSparse parameter when the input has indices. Then
	// the tile has all the parameter's rows, Accumulate is set, and Gradient may be a view of the parameter itself.
	Scale float32
}

// getStart returns the matrix to which a product that computes the tile adds its terms.
func (t *GradientTile) getStart() *simd.Matrix {
	if t.Accumulate {
		return &t.Gradient
	}
	return blas.Zeros()
}

// newLayers constructs the layers of a network, with no storage for their parameters.
func newLayers(inputCount int, specs []LayerSpec) ([]Layer, error) {
	layers := make([]Layer, len(specs))
	for i, spec := range specs {
		newLayer, ok := layerRegistry[spec.Kind]
		if !ok {
			return nil, fmt.Errorf("layer %d has the unknown kind %q", i+1, spec.Kind)
		}
		if i == len(specs)-1 && spec.Kind != Dense {
			return nil, fmt.Errorf("the last layer must be dense, got the kind %q", spec.Kind)
		}
		layer, err := newLayer(spec, inputCount, i == 0)
		if err != nil {
			return nil, fmt.Errorf("layer %d: %w", i+1, err)
		}
		layers[i] = layer
		inputCount = spec.Units
	}
	return layers, nil
}
