package onnx

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/onnx/internal/wire"
)

// A tracer runs a graph on its shapes and constants alone, and notes what happens to the rows.
type tracer struct {
	budget
	values map[string]value
	folder fs.FS
	files  map[string][]byte // those of the folder that have been read
}

// A value is a tensor: a constant, or else what a network makes of the rows.
type value struct {
	shape []int64

	floats  []float32
	ints    []int64
	strings []string

	net *network
	reading
}

// A reading is what a graph makes of a network's outputs. The zero value leaves them as they are.
type reading struct {
	made      bool // it is too late for more layers
	isLabel   bool // of a class, or yes and no
	isRowSum  bool // the sum of each row's probabilities, by which to divide them
	isClass   bool // the outputs are rivals
	classes   []string
	threshold *float64 // at which each output is a yes
}

// A budget keeps the memory that a file can claim in proportion to its size.
type budget struct{ files, spent int64 }

func (b *budget) allow(fileSize int) { b.files += int64(fileSize) }

// spend claims room for a matrix of numbers.
func (b *budget) spend(rows, cols int64) error {
	const free, perByte, most = 4 << 20, 16, 1 << 28 // numbers
	if rows > (min(free+perByte*b.files, most)-b.spent)/max(cols, 1) {
		return errors.New("the graph needs more memory than percept allows for a file of its size")
	}
	b.spent += rows * cols
	return nil
}

const mostDims = 8

// size returns the number of elements in a shape, or -1 for one that no tensor can have.
func size(shape []int64) int64 {
	const mostElements = 1 << 48
	product := int64(1)
	for _, n := range shape {
		if n < 0 || n > mostElements/max(product, 1) || len(shape) > mostDims {
			return -1
		}
		product *= n
	}
	return product
}

// trace returns the network behind the graph's outputs, and all that they say about reading it.
func (t *tracer) trace(graph *wire.Model) (result value, err error) {
	if err := checkOperators(graph.Nodes); err != nil {
		return result, err
	}
	for _, tensor := range graph.Initializers {
		if t.values[tensor.Name], err = t.constant(&tensor); err != nil {
			return result, fmt.Errorf("tensor %q: %w", tensor.Name, err)
		}
	}
	if err := t.start(graph.Inputs); err != nil {
		return result, err
	}
	for i, node := range graph.Nodes {
		if err := t.run(&node); err != nil {
			return result, fmt.Errorf("%s node %q: %w", node.Op, cmp.Or(node.Name, fmt.Sprint(i+1)), err)
		}
	}
	probabilities := t.indexByLogits(graph.Outputs)
	for _, output := range graph.Outputs {
		v := t.values[output.Name]
		if v.isLabel && v.isClass {
			v.net = cmp.Or(probabilities[v.net], v.net) // both have the same argmax
		}
		if v.net == nil || v.isRowSum || result.net != nil && v.net != result.net {
			return result, fmt.Errorf("the output %q does not come from the network's last layer; export only that layer's output", output.Name)
		}
		result.net, result.isClass, result.threshold = v.net, result.isClass || v.isClass, cmp.Or(result.threshold, v.threshold)
		if v.classes != nil {
			result.classes = v.classes
		}
	}
	return result, nil
}

// indexByLogits returns the networks of those outputs that are a sigmoid or a softmax, by its input.
func (t *tracer) indexByLogits(outputs []wire.Value) map[*network]*network {
	networks := map[*network]*network{}
	for _, output := range outputs {
		if net := t.values[output.Name].net; net != nil && net.logits != nil {
			networks[net.logits] = net
		}
	}
	return networks
}

func operatorName(node *wire.Node) string {
	if node.Domain == "" || node.Domain == "ai.onnx" {
		return node.Op
	}
	return node.Domain + "." + node.Op
}

func checkOperators(nodes []wire.Node) error {
	var unsupported []string
	for _, node := range nodes {
		if name := operatorName(&node); operatorFor(name) == nil {
			unsupported = append(unsupported, name)
		}
	}
	if slices.Sort(unsupported); unsupported == nil {
		return nil
	}
	return fmt.Errorf("unsupported ONNX operator %s: percept imports only dense layers with Relu, Sigmoid, Tanh or Softmax; run this model in an ONNX runtime",
		diagnostic.QuoteList(slices.Compact(unsupported)))
}

// start makes the graph's one input the beginning of a network.
func (t *tracer) start(inputs []wire.Value) error {
	const someRows = 7919 // stands for any number: a prime that no width is likely to be
	inputs = slices.DeleteFunc(inputs, func(v wire.Value) bool { _, isConstant := t.values[v.Name]; return isConstant })
	if len(inputs) != 1 {
		return fmt.Errorf("the graph has %d inputs; export it with one, a matrix of floats", len(inputs))
	}
	in, shape := inputs[0], inputs[0].Dims
	if len(shape) == 0 || in.Type != wire.Float && in.Type != wire.Double {
		return fmt.Errorf("the input %q is not a matrix of floats or doubles; export it as one", in.Name)
	}
	row := shape[1:]
	if shape[0] <= 0 {
		shape[0] = someRows
	} else if len(shape) == 1 { // a row by itself
		row = shape
	}
	if size(shape) < 1 {
		return fmt.Errorf("the rows of the input %q have no fixed size; export it with only its first dimension open", in.Name)
	}
	net, err := t.newNetwork(nil, size(row))
	t.values[in.Name] = value{shape: shape, net: net}
	return err
}

// A step is a node with the values of its inputs.
type step struct {
	*tracer
	*wire.Node
	args []value
}

func (t *tracer) run(node *wire.Node) error {
	s := step{t, node, nil}
	for _, name := range node.Inputs {
		v, known := t.values[name]
		if !known && name != "" {
			return fmt.Errorf("nothing before it makes its input %q; the file is damaged", name)
		}
		s.args = append(s.args, v)
	}
	result, err := operatorFor(operatorName(node))(s)
	if err == nil {
		s.give(0, result)
	}
	return err
}

func (s step) give(output int, v value) {
	if output < len(s.Outputs) && s.Outputs[output] != "" {
		s.values[s.Outputs[output]] = v
	}
}

// arg returns an input, or the zero value if it was left out.
func (s step) arg(i int) value {
	if i >= len(s.args) {
		return value{}
	}
	return s.args[i]
}

func (s step) attribute(name string) wire.Attribute {
	if i := slices.IndexFunc(s.Attributes, func(a wire.Attribute) bool { return a.Name == name }); i >= 0 {
		return s.Attributes[i]
	}
	return wire.Attribute{}
}

func firstOr[T any](values []T, otherwise T) T {
	if len(values) == 0 {
		return otherwise
	}
	return values[0]
}

func (s step) int(name string, otherwise int64) int64 {
	return firstOr(s.attribute(name).Ints, otherwise)
}

func (s step) float(name string, otherwise float32) float64 {
	return float64(firstOr(s.attribute(name).Floats, otherwise))
}

func (s step) text(name, otherwise string) string {
	return firstOr(s.attribute(name).Strings, otherwise)
}
