package onnx

import (
	"slices"

	"github.com/percept/percept"
)

// The operators here turn a network's outputs into classes and labels.

func (s step) classLabels() []string {
	labels := value{strings: s.attribute("classlabels_strings").Strings, ints: s.attribute("classlabels_ints").Ints}
	labels.ints = append(labels.ints, s.attribute("classlabels_int64s").Ints...)
	return labels.names()
}

func (s step) linearClassifier() (value, error) {
	x, err := s.linear()
	if err != nil {
		return x, err
	}
	x.reading = reading{made: true, isClass: true, classes: s.classLabels()}
	s.give(1, x)
	x.shape, x.isLabel = x.shape[:len(x.shape)-1], true
	return x, nil
}

// pair reads one output as two classes, if the other value is its mirror.
func pair(first, second value, axis int64) (value, error) {
	if !first.isOpen() || !second.isOpen() || !second.hasRowsAlong(axis) || !first.net.mirrors(second.net) {
		return second, errNotPlain
	}
	second.shape, second.reading = second.withWidth(2), reading{made: true, isClass: true}
	return second, nil
}

func (s step) argMax() (value, error) {
	x := s.arg(0)
	if !x.hasRowsAlong(s.int("axis", 0)) || x.shape[len(x.shape)-1] < 2 || s.int("select_last_index", 0) != 0 {
		return x, errNotPlain
	}
	x.shape, x.reading = x.withWidth(1), reading{made: true, isLabel: true, isClass: true}
	return x, nil
}

func (s step) nameClass() (value, error) {
	names, x := s.arg(0), s.arg(1)
	if names.net != nil || !x.isLabel || !x.isClass || x.classes != nil {
		return x, errNotPlain
	}
	x.classes = names.names()
	return x, s.spend(int64(len(x.classes)), 8)
}

func (s step) zipMap() (value, error) {
	x := s.arg(0)
	if !x.hasRowsAlong(-1) {
		return x, errNotPlain
	}
	x.made, x.classes = true, s.classLabels()
	return x, nil
}

// normalizer makes probabilities add up to 1, as a classifier does.
func (s step) normalizer() (value, error) {
	x := s.arg(0)
	if !x.isProbabilities() || s.text("norm", "MAX") != "L1" {
		return x, errNotPlain
	}
	x.made, x.isClass = true, true
	return x, nil
}

// isProbabilities reports whether each row is the unchanged output of a sigmoid or a softmax.
func (v value) isProbabilities() bool {
	return v.hasRowsAlong(-1) && (v.net.ends(percept.Sigmoid) || v.net.ends(percept.Softmax))
}

// absolute, reduceSum and divide are skl2onnx's normalizer for doubles, which the Normalizer operator does not output.
func (s step) absolute() (value, error) {
	if !s.arg(0).isProbabilities() {
		return value{}, errNotPlain
	}
	return s.arg(0), nil
}

func (s step) reduceSum() (value, error) {
	x := s.arg(0)
	axes := s.axes(func(int) int { return len(x.shape) })
	if !x.isProbabilities() || len(axes) != 1 || !x.hasRowsAlong(int64(axes[0])) || s.int("keepdims", 1) != 1 {
		return x, errNotPlain
	}
	x.shape = x.withWidth(1)
	x.reading = reading{made: true, isRowSum: true}
	return x, nil
}

func (s step) divide() (value, error) {
	x, divisor := s.arg(0), s.arg(1)
	if !divisor.isRowSum {
		return s.arithmetic("Div", x, divisor)
	}
	if x.net != divisor.net || !x.isProbabilities() || x.net.width() < 2 || !slices.Equal(divisor.shape, x.withWidth(1)) {
		return x, errNotPlain
	}
	x.made = true
	x.isClass = true
	return x, nil
}

func (s step) binarizer() (value, error) {
	x := s.arg(0)
	if !x.isOpen() || !x.net.ends(percept.Sigmoid) {
		return x, errNotPlain
	}
	x.reading = reading{made: true, isLabel: true, threshold: new(s.float("threshold", 0))}
	return x, nil
}
