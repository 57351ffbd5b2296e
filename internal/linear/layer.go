package linear

import "github.com/percept/percept/internal/simd"

// A layer holds a row of weights and a bias for each unit.
type layer struct {
	weights     simd.Matrix   // [unitCount, width]
	unitWeights []simd.Matrix // a [1, width] view for each unit
	biases      []float32     // [unitCount]

	// contiguousUnits means that each view is a contiguous vector, as the sparse kernels require.
	// weights then only provides the storage, and its panel layout does not apply.
	contiguousUnits bool
}

func newLayer(unitCount, width int, contiguousUnits bool) *layer {
	l := &layer{
		weights:         simd.Packed(unitCount, width).New(),
		biases:          make([]float32, unitCount),
		contiguousUnits: contiguousUnits,
	}
	for unit := range unitCount {
		view := l.weights.RowRange(unit, unit+1)
		if contiguousUnits {
			view.Data = l.weights.Data[unit*simd.Padded(width):]
			view.Stride = simd.Panel
		}
		l.unitWeights = append(l.unitWeights, view)
	}
	return l
}

// appendParameters appends the weights of each unit to dst, and then the biases.
func (l *layer) appendParameters(dst []float32) []float32 {
	for _, view := range l.unitWeights {
		dst = view.AppendRow(dst, 0)
	}
	return append(dst, l.biases...)
}

// setParameters is the inverse of appendParameters.
func (l *layer) setParameters(parameters []float32) {
	width := l.weights.Cols
	for unit := range l.biases {
		row := parameters[unit*width:][:width]
		l.unitWeights[unit].SetRow(0, row, row)
	}
	copy(l.biases, parameters[len(l.biases)*width:])
}
