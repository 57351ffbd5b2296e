package onnx

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/percept/percept"
	"github.com/percept/percept/onnx/internal/wire"
)

// An operator returns a node's first output.
type operator func(step) (value, error)

// operatorFor returns nil for an operator that is not supported.
func operatorFor(name string) operator {
	const ml = wire.MLDomain + "."
	switch name {
	case "Gemm":
		return step.gemm
	case "MatMul":
		return func(s step) (value, error) { return s.multiply(s.arg(0), s.arg(1), false) }
	case "Div":
		return step.divide
	case "Add", "Sub", "Mul":
		return func(s step) (value, error) { return s.arithmetic(s.Op, s.arg(0), s.arg(1)) }
	case "BatchNormalization":
		return step.batchNormalization
	case ml + "Scaler":
		return step.scaler
	case ml + "LinearRegressor":
		return step.linear
	case "Relu":
		return activation(percept.ReLU)
	case "Sigmoid":
		return activation(percept.Sigmoid)
	case "Tanh":
		return activation(percept.Tanh)
	case "Exp":
		return activation(percept.Exp)
	case "Softmax", "LogSoftmax":
		return step.softmax

	case ml + "LinearClassifier":
		return step.linearClassifier
	case "ArgMax":
		return step.argMax
	case ml + "ArrayFeatureExtractor":
		return step.nameClass
	case ml + "ZipMap":
		return step.zipMap
	case ml + "Normalizer":
		return step.normalizer
	case "Abs":
		return step.absolute
	case "ReduceSum":
		return step.reduceSum
	case ml + "Binarizer":
		return step.binarizer

	case "Identity", "Dropout":
		return func(s step) (value, error) { return s.arg(0), nil }
	case "Constant":
		return step.literal
	case "Cast":
		return step.cast
	case "Shape":
		return step.shape
	case "Gather":
		return step.gather
	case "Concat":
		return step.concat
	case "Transpose":
		return step.transpose
	case "Reshape":
		return step.reshape
	case "Flatten":
		return step.flatten
	case "Squeeze":
		return step.squeeze
	case "Unsqueeze":
		return step.unsqueeze
	}
	return nil
}

var errNotPlain = errors.New("this use of it is no part of a plain dense network, whose layers follow one another with constant weights; run the model in an ONNX runtime")

// isOpen reports whether more layers can follow.
func (v value) isOpen() bool { return v.net != nil && !v.made }

// hasRowsAlong reports whether an axis is the last, and runs over just one row's numbers.
func (v value) hasRowsAlong(axis int64) bool {
	last := len(v.shape) - 1
	if v.net == nil || v.isLabel || v.isRowSum || last < 0 || axis != -1 && axis != int64(last) {
		return false
	}
	isPair := v.isClass && v.net.width() == 1 && v.shape[last] == 2
	return isPair || v.shape[last] == int64(v.net.width())
}

func (v value) withWidth(width int64) []int64 {
	return append(slices.Clone(v.shape[:len(v.shape)-1]), width)
}

// multiply adds a layer whose weights are a matrix with a row for each input, or else for each unit.
func (s step) multiply(x, w value, byUnit bool) (_ value, err error) {
	if !x.isOpen() || !x.hasRowsAlong(-1) || len(w.floats) == 0 || len(w.shape) != 2 {
		return x, errNotPlain
	}
	inputs, units := int(w.shape[0]), int(w.shape[1])
	weight := func(unit, input int) float32 { return w.floats[input*units+unit] }
	if byUnit {
		inputs, units = units, inputs
		weight = func(unit, input int) float32 { return w.floats[unit*inputs+input] }
	}
	if inputs != x.net.width() {
		return x, fmt.Errorf("it has weights for %d inputs, and gets %d; the file is damaged", inputs, x.net.width())
	}
	x.shape = x.withWidth(int64(units))
	x.net, err = s.connect(x.net, units, weight)
	return x, err
}

// stretchBy multiplies the rows, and adds to them, as a constant's numbers say.
func (s step) stretchBy(x, constant value, by func(c float64) (times, plus float64)) (_ value, err error) {
	if !x.isOpen() || len(constant.floats) == 0 {
		return x, errNotPlain
	}
	// Broadcasting lines the shapes up at their ends. The constant must be the same for every row.
	x.shape = append(slices.Repeat([]int64{1}, max(len(constant.shape)-len(x.shape), 0)), x.shape...)
	tail := x.shape[len(x.shape)-len(constant.shape):]
	for i, n := range constant.shape {
		if span := size(tail[i:]); n != 1 && (n != tail[i] || span < 1 || int64(x.net.width())%span != 0) {
			return x, errNotPlain
		}
	}
	x.net, err = s.stretch(x.net, func(output int) (times, plus float64) {
		rest, at, stride := int64(output), int64(0), int64(1)
		for i, n := range slices.Backward(constant.shape) {
			rest, at, stride = rest/tail[i], at+rest%n*stride, stride*n
		}
		return by(float64(constant.floats[at]))
	})
	return x, err
}

func (s step) arithmetic(op string, x, y value) (value, error) {
	sign := 1.0
	if y.net != nil && op != "Div" {
		x, y, sign = y, x, -1
	}
	return s.stretchBy(x, y, func(c float64) (times, plus float64) {
		switch op {
		case "Add":
			return 1, c
		case "Sub":
			return sign, -sign * c
		case "Mul":
			return c, 0
		}
		return 1 / c, 0
	})
}

// A term is an operation with a constant.
type term struct {
	op       string
	constant value
}

func (s step) apply(x value, terms ...term) (_ value, err error) {
	for _, t := range terms {
		if x, err = s.arithmetic(t.op, x, t.constant); err != nil {
			break
		}
	}
	return x, err
}

func (s step) gemm() (value, error) {
	if s.int("transA", 0) != 0 {
		return value{}, errNotPlain
	}
	x, err := s.multiply(s.arg(0), s.arg(1), s.int("transB", 0) != 0)
	if err == nil {
		x, err = s.arithmetic("Mul", x, single(s.float("alpha", 1)))
	}
	if err != nil || len(s.args) < 3 || s.Inputs[2] == "" {
		return x, err
	}
	beta := s.float("beta", 1)
	return s.stretchBy(x, s.arg(2), func(bias float64) (times, plus float64) { return 1, beta * bias })
}

func (s step) batchNormalization() (value, error) {
	if s.int("training_mode", 0) != 0 {
		return value{}, errors.New("it was exported in training mode; call eval() on the model first")
	}
	if !s.arg(0).hasRowsAlong(1) {
		return value{}, errNotPlain
	}
	scale, bias, mean, variance, epsilon := s.arg(1), s.arg(2), s.arg(3), s.arg(4), s.float("epsilon", 1e-5)
	x, err := s.arithmetic("Sub", s.arg(0), mean)
	if err == nil {
		x, err = s.stretchBy(x, variance, func(v float64) (times, plus float64) { return 1 / math.Sqrt(v+epsilon), 0 })
	}
	if err != nil {
		return x, err
	}
	return s.apply(x, term{"Mul", scale}, term{"Add", bias})
}

func (s step) scaler() (value, error) {
	return s.apply(s.arg(0), term{"Sub", listOf(s.attribute("offset").Floats)}, term{"Mul", listOf(s.attribute("scale").Floats)})
}

// linear is the layer of a LinearRegressor or a LinearClassifier.
func (s step) linear() (value, error) {
	x, w, biases := s.arg(0), listOf(s.attribute("coefficients").Floats), s.attribute("intercepts").Floats
	if !x.isOpen() || len(w.floats)%x.net.width() != 0 {
		return x, errNotPlain
	}
	w.shape = []int64{int64(len(w.floats) / x.net.width()), int64(x.net.width())}
	x, err := s.multiply(x, w, true)
	if err == nil && biases != nil {
		x, err = s.arithmetic("Add", x, listOf(biases))
	}
	transform := s.text("post_transform", "NONE")
	a, known := map[string]percept.Activation{"NONE": percept.Identity, "LOGISTIC": percept.Sigmoid, "SOFTMAX": percept.Softmax}[transform]
	if err != nil || !known {
		return x, cmp.Or(err, fmt.Errorf("its post_transform %q is unsupported; run the model in an ONNX runtime", transform))
	}
	return s.activated(x, a)
}

func (s step) activated(x value, a percept.Activation) (_ value, err error) {
	if !x.isOpen() {
		return x, errNotPlain
	}
	input := x.net
	x.net, err = s.activate(input, a)
	if err == nil && (a == percept.Sigmoid || a == percept.Softmax) {
		x.net.logits = input
	}
	return x, err
}

func activation(a percept.Activation) operator {
	return func(s step) (value, error) { return s.activated(s.arg(0), a) }
}

// softmax also stands for its logarithm, since a classifier gives probabilities.
func (s step) softmax() (value, error) {
	if !s.arg(0).hasRowsAlong(s.int("axis", -1)) {
		return value{}, errNotPlain
	}
	x, err := s.activated(s.arg(0), percept.Softmax)
	x.made, x.isClass = true, true
	return x, err
}
