package model

import (
	"slices"

	"github.com/percept/percept/internal/modelfile"
	"github.com/percept/percept/internal/nn"
	"github.com/percept/percept/internal/numeric"
	"github.com/percept/percept/internal/target"
)

// A DecisionRule turns the last layer's values into outputs, and outputs into classes or labels.
// Package onnx expresses the same rules in its graphs.
type DecisionRule struct {
	Target     target.Spec
	Activation nn.Activation // of the last layer
	UnitCount  int           // of the last layer
	Head       modelfile.Head

	getWeightNorms func() []float64 // nil unless the model is a linear classifier
}

// NewDecisionRule returns the default rule, whose threshold is halfway between the two targets of an output unit.
// Two scores for two classes are compared by their difference, against 0.
func NewDecisionRule(spec target.Spec, activation nn.Activation, unitCount int) DecisionRule {
	rule := DecisionRule{Target: spec, Activation: activation, UnitCount: unitCount}
	if spec.Task == target.Classify && unitCount == 2 && !rule.HasProbabilities() {
		return rule
	}
	switch activation {
	case nn.Softmax, nn.Sigmoid, nn.Step, nn.ReLU:
		rule.Head.Threshold = 0.5
	case nn.Identity:
		rule.Head.TiePositive = true
	}
	return rule
}

// HasProbabilities reports whether the outputs are probabilities, and not scores or values.
func (r *DecisionRule) HasProbabilities() bool {
	return r.Target.Task != target.Regress && (r.Activation == nn.Softmax || r.Activation == nn.Sigmoid)
}

// OutputWidth returns the number of outputs of one row.
func (r *DecisionRule) OutputWidth() int {
	if r.Target.Task == target.Classify && r.HasProbabilities() {
		return len(r.Target.Classes)
	}
	return r.UnitCount
}

// AppendOutputs appends the outputs [rows, OutputWidth] for the last layer's values [rows, UnitCount].
func (r *DecisionRule) AppendOutputs[T float32 | float64](dst []T, values []float32) []T {
	spec := &r.Target
	isSigmoidClassifier := r.Activation == nn.Sigmoid && spec.Task == target.Classify
	switch {
	case spec.Task == target.Regress:
		for i, value := range values {
			dst = append(dst, T(spec.Unscale(value, i%r.UnitCount)))
		}
	case isSigmoidClassifier && r.UnitCount == 1:
		for _, probability := range values {
			pair := [2]T{T(1 - probability), T(1 - probability)}
			pair[spec.Positive] = T(probability)
			dst = append(dst, pair[:]...)
		}
	case isSigmoidClassifier:
		for row := range slices.Chunk(values, r.UnitCount) {
			dst = appendNormalized(dst, row)
		}
	case r.Head.Gain != 0:
		for _, score := range values {
			dst = append(dst, T(float32(r.Head.Gain*float64(score))))
		}
	default:
		for _, value := range values {
			dst = append(dst, T(value))
		}
	}
	return dst
}

// appendNormalized appends values divided by their sum.
func appendNormalized[T float32 | float64](dst []T, values []float32) []T {
	var sum float32
	for _, value := range values {
		sum += value
	}
	for _, value := range values {
		dst = append(dst, T(value/sum))
	}
	return dst
}

// PassesThreshold reports whether output predicts the positive class or a label.
func (r *DecisionRule) PassesThreshold(output float64) bool {
	return output > r.Head.Threshold || output == r.Head.Threshold && r.Head.TiePositive
}

// PredictClass returns the class index for one row's outputs. Of more than two classes, the first maximum wins.
func (r *DecisionRule) PredictClass(outputs []float64) int {
	switch {
	case len(r.Target.Classes) != 2:
		return numeric.ArgMax(outputs)
	case r.PassesThreshold(r.ComputeScore(outputs)):
		return r.Target.Positive
	}
	return 1 - r.Target.Positive
}

// ComputeScore returns the score of the positive class of two, or else the maximum of one row's outputs.
func (r *DecisionRule) ComputeScore(outputs []float64) float64 {
	switch positive := r.Target.Positive; {
	case len(outputs) != 2:
		return outputs[numeric.ArgMax(outputs)]
	case r.HasProbabilities():
		return outputs[positive]
	default:
		return outputs[positive] - outputs[1-positive]
	}
}

// ComputeClassScore returns the probability or score of one class, by which rows can be ranked.
func (r *DecisionRule) ComputeClassScore(outputs []float64, class int) float64 {
	switch {
	case len(r.Target.Classes) > 2 || r.HasProbabilities():
		return outputs[class]
	case class == r.Target.Positive:
		return r.ComputeScore(outputs)
	}
	return -r.ComputeScore(outputs)
}

// ComputeWeightNorms returns ‖w‖ for each unit of a linear classifier, and nil for any other model.
func (r *DecisionRule) ComputeWeightNorms() []float64 {
	if r.getWeightNorms == nil {
		return nil
	}
	return r.getWeightNorms()
}
