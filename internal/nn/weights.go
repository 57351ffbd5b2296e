package nn

import "github.com/percept/percept/internal/simd"

// A ParameterInfo describes one parameter tensor as AppendWeights lists it.
type ParameterInfo struct {
	Layer int    // index in the network
	Name  string // within the layer, such as "weight" or "bias"
	Shape []int  // row-major
}

// Size returns the number of values.
func (p ParameterInfo) Size() int {
	size := 1
	for _, length := range p.Shape {
		size *= length
	}
	return size
}

// DescribeParameters lists the parameters of New(inputCount, specs) in the order of AppendWeights, without allocating them.
// It returns an error for an invalid spec, such as one of an unknown kind.
func DescribeParameters(inputCount int, specs []LayerSpec) ([]ParameterInfo, error) {
	layers, err := newLayers(inputCount, specs)
	if err != nil {
		return nil, err
	}
	var infos []ParameterInfo
	for i, layer := range layers {
		for _, p := range layer.Parameters() {
			shape := []int{p.Value.Cols, p.Value.Rows}
			if p.IsVector {
				shape = shape[:1]
			}
			infos = append(infos, ParameterInfo{Layer: i, Name: p.Name, Shape: shape})
		}
	}
	return infos, nil
}

// Size returns the number of values in the parameter, without padding.
func (p *Parameter) Size() int { return p.Value.Rows * p.Value.Cols }

// ParameterCount returns the number of values in all parameters.
func (n *Network) ParameterCount() int {
	count := 0
	for _, p := range n.parameters {
		count += p.Size()
	}
	return count
}

// AppendWeights appends each parameter to dst in column-major order.
// For a dense layer, that is the weights of each unit and then the biases.
func (n *Network) AppendWeights(dst []float32) []float32 {
	offset := len(dst)
	dst = append(dst, make([]float32, n.ParameterCount())...)
	n.forEachColumn(dst[offset:], func(values, column []float32) {
		for i := range values {
			values[i] = column[i*simd.Panel]
		}
	})
	return dst
}

// SetWeights is the inverse of AppendWeights.
func (n *Network) SetWeights(weights []float32) {
	n.forEachColumn(weights, func(values, column []float32) {
		for i, value := range values {
			column[i*simd.Panel] = value
		}
	})
}

// forEachColumn calls visit for segments of each parameter's columns. values is the segment's part of
// weights, which has the order of AppendWeights. values[i] corresponds to column[i*simd.Panel].
func (n *Network) forEachColumn(weights []float32, visit func(values, column []float32)) {
	const segmentRows = 256 // this many rows of a panel stay in cache for all its columns
	for _, p := range n.parameters {
		m := p.Value
		for panelCol := 0; panelCol < m.Cols; panelCol += simd.Panel {
			for row := 0; row < m.Rows; row += segmentRows {
				rowCount := min(segmentRows, m.Rows-row)
				segment := m.View(row, panelCol, rowCount, simd.Panel)
				for col := panelCol; col < min(panelCol+simd.Panel, m.Cols); col++ {
					visit(weights[col*m.Rows+row:][:rowCount], segment.Data[col-panelCol:])
				}
			}
		}
		weights = weights[p.Size():]
	}
}
