package onnx

import (
	"cmp"
	"fmt"

	"github.com/percept/percept"
	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/modelfile"
	"github.com/percept/percept/internal/nn"
	"github.com/percept/percept/internal/numeric"
	"github.com/percept/percept/internal/simd"
	"github.com/percept/percept/onnx/internal/wire"
)

// A layerExporter adds the nodes of one layer on the input x, and returns its values before the activation.
// getParameter adds one of the layer's parameters as a constant.
type layerExporter func(b *builder, x string, getParameter func(name string) string) string

// layerExporters has the ONNX form of each kind of layer.
var layerExporters = map[nn.LayerKind]layerExporter{nn.Dense: exportDenseLayer}

func exportDenseLayer(b *builder, x string, getParameter func(name string) string) string {
	return b.gemm(x, getParameter("weight"), getParameter("bias"))
}

// exportEnsemble returns the last layer's values for encoded rows. One network is an ensemble of one.
func (e *exporter) exportEnsemble(encoded string) string {
	var total string
	scaled := map[*dataset.Scaling]string{}
	for i, network := range e.Networks {
		scaling := cmp.Or(network.Scaling, e.Encoder.Scaling)
		if scaled[scaling] == "" {
			scaled[scaling] = e.scaleInputs(encoded, scaling)
		}
		logits := e.exportLogits(scaled[scaling], i)
		if i > 0 {
			logits = e.op("Add", total, logits)
		}
		total = logits
	}
	values := e.activate(total, e.lastLayer())
	if t := e.Trend; t != nil {
		line := e.op("Mul", e.pick(encoded, int64(t.Input)), list(&e.builder, t.Slopes...))
		values = e.op("Add", values, e.op("Add", line, list(&e.builder, t.Intercepts...)))
	}
	return values
}

// exportLogits returns one network's last values for the inputs x, before their activation.
func (e *exporter) exportLogits(x string, networkIndex int) string {
	layers := e.Networks[networkIndex].Layers
	for i, layer := range layers {
		if i > 0 {
			x = e.activate(x, layers[i-1])
		}
		getParameter := func(name string) string { return e.tensor(modelfile.FormatParameterName(networkIndex, i, name)) }
		x = layerExporters[layer.Kind](&e.builder, x, getParameter)
	}
	return x
}

func (e *exporter) lastLayer() modelfile.Layer {
	layers := e.Networks[0].Layers
	return layers[len(layers)-1]
}

// scaleInputs returns a network's inputs for encoded rows.
func (e *exporter) scaleInputs(encoded string, s *dataset.Scaling) string {
	if s == nil || !s.Partial {
		return e.scale(encoded, s)
	}
	x := e.scale(encoded, e.Encoder.Scaling)
	_ = s.Prepare(e.Encoder.Width()) // it is that of a valid model
	if s.OtherCells() == nil {
		return e.scale(x, s)
	}
	return e.join(e.scale(x, s), e.pick(x, numeric.Convert[int64](s.OtherCells())...))
}

func (e *exporter) scale(x string, s *dataset.Scaling) string {
	if s == nil {
		return x
	}
	b := &e.builder
	if e.Encoder.RejectMissing { // NaN goes through, as it did in the graph that was imported
		return b.op("Mul", b.op("Sub", x, list(b, s.Shift...)), list(b, s.Scale...))
	}
	if s.Source != nil {
		x = b.pick(x, numeric.Convert[int64](s.Source)...)
	}
	x = b.op("Where", b.op("IsNaN", x), list(b, s.Fill...), x)
	return b.clip(b.op("Mul", b.op("Sub", x, list(b, s.Shift...)), list(b, s.Scale...)), list(b, s.Limit...))
}

// tensor makes a constant of one of the model's tensors.
func (e *exporter) tensor(name string) string {
	t := e.tensors[name]
	e.tensorIndices[name] = len(e.Initializers)
	return constant(&e.builder, t.Floats, t.Shape...)
}

func (b *builder) activate(x string, l modelfile.Layer) string {
	switch percept.Activation(l.Activation) {
	case percept.Identity:
		return x
	case percept.Sigmoid:
		// Runtimes' own Sigmoid rounds small outputs to 0, and a classifier divides by their sum.
		return b.op("Reciprocal", b.op("Add", b.float(1), b.op("Exp", b.op("Neg", b.clip(x, b.float(simd.ExpLimit))))))
	case percept.Tanh:
		return b.op("Tanh", x)
	case percept.ReLU:
		return b.op("Relu", x)
	case percept.Softmax:
		return b.op("Softmax", x)
	case percept.Step:
		return b.cast(b.op("Greater", x, b.float(0)), wire.Float)
	case percept.Sign:
		return b.op("Where", b.op("Less", x, b.float(0)), b.float(-1), b.float(1))
	case percept.Exp:
		return b.exp(x)
	}
	panic(fmt.Sprintf("onnx: the activation %q has no graph", l.Activation)) // a model cannot hold any other
}

// exp is exactly 0 where the library's is, which decides ties far from a kernel perceptron's rows.
func (b *builder) exp(x string) string {
	return b.op("Where", b.op("Greater", x, b.float(-simd.ExpLimit)), b.op("Exp", b.op("Min", x, b.float(simd.ExpLimit))), b.float(0))
}

// exportKernelMachine returns a kernel perceptron's scores for encoded rows.
func (e *exporter) exportKernelMachine(encoded string) (string, error) {
	support := e.tensors.GetSupport(e.Encoder.Width())
	rows, cols := support.Dims()
	if rows > wire.MaxBytes/4/cols {
		return "", wire.ErrTooLarge
	}
	dense, squares := make([]float32, rows*cols), make([]float64, rows) // ONNX has no product with a sparse matrix
	for row := range rows {
		values, index := support.Row(row)
		for col, z := range values {
			if index != nil {
				col = int(index[col])
			}
			dense[row*cols+col] = z
			squares[row] += float64(z) * float64(z)
		}
	}
	e.tensors.PutSupport(&data.Dense{Rows: rows, Cols: cols, Values: dense})
	b := &e.builder
	x, z := e.scale(encoded, e.Encoder.Scaling), e.tensor(modelfile.SupportName)
	var kernelValues string
	if k := e.Kernel; k.Degree > 0 {
		base := b.op("Add", b.gemm(x, z), b.float(1))
		kernelValues = base
		for range k.Degree - 1 { // rounds as the library does, which Pow would not
			kernelValues = b.op("Mul", kernelValues, base)
		}
	} else { // in float32, the distance between two large rows would be lost in their squares
		wide := b.cast(x, wire.Double)
		own, dots := b.sumRows(b.op("Mul", wide, wide)), b.gemm(wide, b.cast(z, wire.Double))
		distance := b.cast(b.op("Add", b.op("Sub", own, dots), b.op("Sub", list(b, squares...), dots)), wire.Float)
		kernelValues = b.exp(b.op("Mul", b.op("Abs", distance), b.float(-k.Gamma)))
	}
	// The terms are large and cancel, so in float32 their order would decide the leading digits.
	weight, bias := modelfile.FormatParameterName(0, 0, "weight"), modelfile.FormatParameterName(0, 0, "bias")
	kernelValues = b.cast(kernelValues, wire.Double)
	scores := b.gemm(kernelValues, b.cast(e.tensor(weight), wire.Double), b.cast(e.tensor(bias), wire.Double))
	return b.cast(scores, wire.Float), nil
}
