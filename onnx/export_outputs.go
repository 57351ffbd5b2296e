package onnx

import (
	"math"
	"slices"

	"github.com/percept/percept"
	"github.com/percept/percept/internal/target"
	"github.com/percept/percept/onnx/internal/wire"
)

// declareOutputs declares each output of the model's schema, given the last layer's values.
// It follows the decision rule of package model.
func (e *exporter) declareOutputs(last string) {
	b := &e.builder
	outputs := e.exportOutputs(last)
	var score string // of a classifier's predicted class
	for _, output := range e.schema {
		var value string
		var elementType wire.Type
		switch output.Kind {
		case percept.ClassOutput:
			value, score = e.exportClass(outputs)
			elementType = wire.String
		case percept.LabelOutput:
			value = b.cast(e.exportThreshold(b.cast(outputs, wire.Double)), wire.Int64)
			elementType = wire.Int64
		case percept.ValueOutput:
			value, elementType = outputs, wire.Double
		case percept.ProbabilityOutput, percept.ScoreOutput:
			value, elementType = outputs, wire.Float
			if output.Labels == nil {
				value = b.cast(score, wire.Float)
			}
		}
		b.output(output.Name, value, elementType, max(len(output.Labels), 1), output.Labels == nil)
	}
}

func (e *exporter) hasProbabilities() bool {
	return slices.ContainsFunc(e.schema, func(output percept.Output) bool { return output.Kind == percept.ProbabilityOutput })
}

// exportOutputs returns the regression values, the probabilities or the scores, as percept.Predictor.Outputs does.
func (e *exporter) exportOutputs(last string) string {
	b, spec := &e.builder, &e.Target
	if spec.Task == target.Regress {
		return e.exportValues(last)
	}
	if e.Head.Gain != 0 {
		last = b.cast(b.op("Mul", b.cast(last, wire.Double), b.double(e.Head.Gain)), wire.Float)
	}
	layer := e.lastLayer()
	switch {
	case spec.Task != target.Classify || percept.Activation(layer.Activation) != percept.Sigmoid:
		return last
	case layer.Units > 1:
		return b.op("Div", last, b.sumRows(last))
	}
	complement := b.op("Sub", b.float(1), last)
	pair := []string{complement, complement}
	pair[spec.Positive] = last
	return b.join(pair...)
}

// exportValues returns the predictions of a regression, as target.Spec.Unscale does.
func (e *exporter) exportValues(last string) string {
	b, spec := &e.builder, &e.Target
	values := b.op("Add", b.op("Mul", b.cast(last, wire.Double), list(b, spec.Spread...)), list(b, spec.Shift...))
	if spec.Ceilings != nil {
		values = b.op("Min", values, list(b, spec.Ceilings...))
	}
	if spec.NonNegative == nil {
		return values
	}
	lowerBounds := make([]float64, len(spec.Columns))
	for i := range lowerBounds {
		if !spec.IsNonNegative(i) {
			lowerBounds[i] = -math.MaxFloat64
		}
	}
	return b.op("Max", values, list(b, lowerBounds...))
}

// exportClass returns the name of the predicted class and, for a model without probabilities, its score.
func (e *exporter) exportClass(outputs string) (name, score string) {
	b, positive := &e.builder, int64(e.Target.Positive)
	var class string
	if len(e.Target.Classes) == 2 {
		score = b.cast(outputs, wire.Double)
		if e.hasProbabilities() {
			score = b.pick(score, positive)
		} else if e.lastLayer().Units == 2 {
			score = b.op("Sub", b.pick(score, positive), b.pick(score, 1-positive))
		}
		class = b.op("Where", e.exportThreshold(score), scalar(b, positive), scalar(b, 1-positive))
	} else {
		class = b.opWith("ArgMax", integer("axis", 1), outputs) // the first maximum wins
		if !e.hasProbabilities() {
			score = b.opWith("GatherElements", integer("axis", 1), outputs, class)
		}
	}
	return b.op("Gather", list(b, e.Target.Classes...), class), score
}

// exportThreshold compares doubles with the decision threshold.
func (e *exporter) exportThreshold(x string) string {
	if e.Head.TiePositive {
		return e.op("GreaterOrEqual", x, e.double(e.Head.Threshold))
	}
	return e.op("Greater", x, e.double(e.Head.Threshold))
}
