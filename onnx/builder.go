package onnx

import (
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/percept/percept/onnx/internal/wire"
)

// A builder adds to a graph. Its methods take and return the names of tensors.
type builder struct {
	wire.Model
	taken map[string]bool
}

// claim returns a name that nothing else in the graph has: the given one, if it can.
func (b *builder) claim(name string) string {
	for name == "" || b.taken[name] {
		name += "_"
	}
	b.taken[name] = true
	return name
}

func (b *builder) input(name string, t wire.Type, width ...int64) string {
	b.Inputs = append(b.Inputs, wire.Value{Name: name, Type: t, Dims: append([]int64{wire.AnyRows}, width...)})
	return name
}

// output gives out x, of shape [N, width], and as [N] if it is flat.
func (b *builder) output(name, x string, t wire.Type, width int, flat bool) {
	dims := []int64{wire.AnyRows, int64(width)}
	if flat {
		x, dims = b.flat(x), dims[:1]
	}
	b.Nodes = append(b.Nodes, wire.Node{Op: "Identity", Inputs: []string{x}, Outputs: []string{name}})
	b.Outputs = append(b.Outputs, wire.Value{Name: name, Type: t, Dims: dims})
}

func (b *builder) op(op string, inputs ...string) string { return b.opWith(op, nil, inputs...) }

// settings are a node's attributes.
type settings []wire.Attribute

func (b *builder) opWith(op string, attributes settings, inputs ...string) string {
	name := b.claim(fmt.Sprint(strings.ToLower(op), "_", len(b.Nodes)))
	b.Nodes = append(b.Nodes, wire.Node{Name: name, Op: op, Inputs: inputs, Outputs: []string{name}, Attributes: attributes})
	return name
}

func (b *builder) lastNode() *wire.Node { return &b.Nodes[len(b.Nodes)-1] }

func integer(name string, value int64) settings {
	return settings{{Name: name, Kind: wire.OneInt, Ints: []int64{value}}}
}

func text(name, value string) settings {
	return settings{{Name: name, Kind: wire.OneString, Strings: []string{value}}}
}

type element interface {
	float32 | float64 | int64 | string
}

func constant[T element](b *builder, values []T, dims ...int) string {
	t := wire.Tensor{Name: b.claim(fmt.Sprint("constant_", len(b.Initializers)))}
	for _, size := range dims {
		t.Dims = append(t.Dims, int64(size))
	}
	switch values := any(values).(type) {
	case []float32:
		t.Type = wire.Float
	case []float64:
		t.Type = wire.Double
	case []int64:
		t.Type = wire.Int64
	case []string:
		t.Type, t.Strings = wire.String, values
	}
	if t.Type != wire.String {
		t.Raw, _ = binary.Append(nil, binary.LittleEndian, values) // numbers cannot fail
	}
	b.Initializers = append(b.Initializers, t)
	return t.Name
}

func scalar[T element](b *builder, value T) string { return constant(b, []T{value}) }

func list[T element](b *builder, values ...T) string { return constant(b, values, len(values)) }

func (b *builder) float(x float32) string  { return scalar(b, x) }
func (b *builder) double(x float64) string { return scalar(b, x) }

func (b *builder) cast(x string, t wire.Type) string {
	return b.opWith("Cast", integer("to", int64(t)), x)
}

// gemm multiplies rows by a matrix that has a row for each result, and adds any biases.
func (b *builder) gemm(inputs ...string) string {
	return b.opWith("Gemm", integer("transB", 1), inputs...)
}

// column turns [N] into [N, 1].
func (b *builder) column(x string) string { return b.op("Unsqueeze", x, list(b, int64(1))) }

// flat drops the second dimension, whose size is 1.
func (b *builder) flat(x string) string { return b.op("Squeeze", x, list(b, int64(1))) }

// stack makes each of some tensors of shape [N] a column of one matrix.
func (b *builder) stack(columns []string) string {
	if len(columns) == 1 {
		return b.column(columns[0])
	}
	byColumn := b.op("Reshape", b.opWith("Concat", integer("axis", 0), columns...), list(b, int64(len(columns)), -1))
	// Columns of unlike lengths would mix up the rows. They make Max fail, or else Expand.
	return b.op("Transpose", b.op("Expand", byColumn, b.op("Shape", b.op("Max", columns...))))
}

// join puts matrices side by side.
func (b *builder) join(parts ...string) string {
	if len(parts) == 1 {
		return parts[0]
	}
	return b.opWith("Concat", integer("axis", 1), parts...)
}

// pick returns some columns of a matrix.
func (b *builder) pick(x string, columns ...int64) string {
	return b.opWith("Gather", integer("axis", 1), x, list(b, columns...))
}

// sumRows turns [N, d] into [N, 1].
func (b *builder) sumRows(x string) string { return b.op("ReduceSum", x, list(b, int64(1))) }

// clip keeps x within ±limit. The operator Clip takes only one limit for all columns.
func (b *builder) clip(x, limit string) string {
	return b.op("Min", b.op("Max", x, b.op("Neg", limit)), limit)
}

// lookUp returns the value for each string of x that is among keys, and otherwise the last argument.
func (b *builder) lookUp(x string, keys []string, values []int64, otherwise int64) string {
	return b.lookUpKeys(x, wire.Attribute{Name: "keys_strings", Kind: wire.ManyStrings, Strings: keys}, values, otherwise)
}

// lookUpKeys is lookUp for keys of any type.
func (b *builder) lookUpKeys(x string, keys wire.Attribute, values []int64, otherwise int64) string {
	found := b.opWith("LabelEncoder", append(integer("default_int64", otherwise), keys,
		wire.Attribute{Name: "values_int64s", Kind: wire.ManyInts, Ints: values}), x)
	b.lastNode().Domain = wire.MLDomain
	return found
}

func sequence(from, count int) []int64 {
	numbers := make([]int64, count)
	for i := range numbers {
		numbers[i] = int64(from + i)
	}
	return numbers
}
