package modelfile

import (
	"fmt"
	"slices"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/nn"
	"github.com/percept/percept/internal/numeric"
)

// A Tensor is a row-major array of float32 or of int32.
type Tensor struct {
	Shape  []int
	Floats []float32
	Ints   []int32
}

// Tensors are the tensors of a file, by name.
type Tensors map[string]Tensor

// The names of tensors that converters need.
const (
	FeatureMeansName = "typical"
	SupportName      = "support" // the support vectors of a kernel perceptron, if they are dense
)

// Put adds a vector, unless values is nil.
func (t Tensors) Put(name string, values []float32) {
	if values != nil {
		t[name] = Tensor{Shape: []int{len(values)}, Floats: values}
	}
}

// FormatParameterName returns the tensor name of one parameter of a layer.
func FormatParameterName(networkIndex, layerIndex int, parameter string) string {
	return fmt.Sprintf("networks.%d.layers.%d.%s", networkIndex, layerIndex, parameter)
}

// PutNetwork adds a tensor for each parameter of a network. weights is in the order of nn.Network.AppendWeights.
func (t Tensors) PutNetwork(networkIndex, inputCount int, specs []nn.LayerSpec, weights []float32) error {
	parameters, err := nn.DescribeParameters(inputCount, specs)
	for _, p := range parameters {
		t[FormatParameterName(networkIndex, p.Layer, p.Name)] = Tensor{Shape: p.Shape, Floats: weights[:p.Size()]}
		weights = weights[p.Size():]
	}
	return err
}

// GetNetwork is the inverse of PutNetwork.
func (t Tensors) GetNetwork(networkIndex, inputCount int, specs []nn.LayerSpec) ([]float32, error) {
	parameters, err := nn.DescribeParameters(inputCount, specs)
	if err != nil {
		return nil, err
	}
	var parts [][]float32
	for _, p := range parameters {
		name := FormatParameterName(networkIndex, p.Layer, p.Name)
		if !slices.Equal(t[name].Shape, p.Shape) || len(t[name].Floats) == 0 {
			return nil, fmt.Errorf("it lacks a tensor %q of shape %v", name, p.Shape)
		}
		parts = append(parts, t[name].Floats)
	}
	return slices.Concat(parts...), nil
}

// PutSupport adds the support vectors of a kernel perceptron.
func (t Tensors) PutSupport(support data.Matrix) {
	switch matrix := support.(type) {
	case *data.Dense:
		t[SupportName] = Tensor{Shape: []int{matrix.Rows, matrix.Cols}, Floats: matrix.Values}
	case *data.Sparse:
		t.Put("support.values", matrix.Values)
		t["support.index"] = Tensor{Shape: []int{len(matrix.Index)}, Ints: append([]int32{}, matrix.Index...)}
		t["support.start"] = Tensor{Shape: []int{len(matrix.Start)}, Ints: numeric.Convert[int32](matrix.Start)}
	}
}

// GetSupport is the inverse of PutSupport. It does not validate the matrix.
func (t Tensors) GetSupport(columnCount int) data.Matrix {
	starts := t["support.start"].Ints
	if starts == nil {
		values := t[SupportName].Floats
		return &data.Dense{Rows: len(values) / columnCount, Cols: columnCount, Values: values}
	}
	return &data.Sparse{
		Rows: len(starts) - 1, Cols: columnCount,
		Start: numeric.Convert[int](starts), Index: t["support.index"].Ints, Values: t["support.values"].Floats,
	}
}
