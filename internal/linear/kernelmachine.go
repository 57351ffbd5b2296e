package linear

import (
	"slices"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/simd"
)

// A KernelMachine is a trained kernel perceptron. The score of a row is a weighted sum of its kernel values with Support.
type KernelMachine struct {
	Kernel    Kernel
	Support   data.Matrix     // scaled like the inputs
	unitTerms [][]supportTerm // for each unit, the support rows with a nonzero weight
	weights   []float32
	gram      *Gram
}

type supportTerm struct {
	row    int32
	weight float32
}

// NewKernelMachine returns a machine with the given weights: for each unit, one for each row of support, and then the biases.
func NewKernelMachine(kernel Kernel, support data.Matrix, unitCount int, weights []float32) *KernelMachine {
	inputs := dataset.NewInputs(support, nil)
	unitTerms := make([][]supportTerm, unitCount)
	for i, weight := range weights[:unitCount*inputs.Rows] {
		if weight != 0 {
			unit := i / inputs.Rows
			unitTerms[unit] = append(unitTerms[unit], supportTerm{row: int32(i % inputs.Rows), weight: weight})
		}
	}
	return &KernelMachine{
		Kernel:    kernel,
		Support:   support,
		unitTerms: unitTerms,
		weights:   slices.Clone(weights),
		gram:      NewGram(&inputs, kernel),
	}
}

// NewCompactMachine returns the machine for dualWeights over inputs, without the rows whose weights are all 0.
func NewCompactMachine(kernel Kernel, inputs *dataset.Inputs, unitCount int, dualWeights []float32) *KernelMachine {
	supportRows := findSupportRows(inputs.Rows, unitCount, dualWeights)
	if len(supportRows) == 0 {
		supportRows = []int32{0} // a matrix must have a row
	}
	var weights []float32
	for unit := range unitCount {
		for _, row := range supportRows {
			weights = append(weights, dualWeights[unit*inputs.Rows+int(row)])
		}
	}
	weights = append(weights, dualWeights[unitCount*inputs.Rows:]...)
	return NewKernelMachine(kernel, inputs.SelectRows(supportRows), unitCount, weights)
}

// Weights returns a copy of the weights, in the layout of NewKernelMachine.
func (m *KernelMachine) Weights() []float32 { return slices.Clone(m.weights) }

// A Predictor computes the scores of a KernelMachine. It is not safe for concurrent use.
type Predictor struct {
	*KernelMachine
	reader       *dataset.RowReader
	kernelValues simd.Matrix // [1, supportCount]
}

// NewPredictor returns a Predictor for m.
func (m *KernelMachine) NewPredictor() *Predictor {
	supportCount, columnCount := m.Support.Dims()
	return &Predictor{
		KernelMachine: m,
		reader:        dataset.NewRowReader(columnCount),
		kernelValues:  simd.Packed(1, supportCount).New(),
	}
}

// AppendOutputs appends the score of each unit for each of rowIndices to dst.
func (p *Predictor) AppendOutputs(dst []float32, inputs *dataset.Inputs, rowIndices []int32) []float32 {
	kernelValues := p.kernelValues.Data[:p.kernelValues.Cols]
	biases := p.weights[len(p.unitTerms)*len(kernelValues):]
	for i := range rowIndices {
		x := p.reader.Next(inputs, rowIndices[i:])
		p.gram.Row(&p.kernelValues, x)
		for unit, bias := range biases {
			// The terms are large and cancel, so the leading digits of a float32 sum would depend on their order.
			score := float64(bias)
			for _, term := range p.unitTerms[unit] {
				score += float64(term.weight) * float64(kernelValues[term.row])
			}
			dst = append(dst, float32(score))
		}
	}
	return dst
}
