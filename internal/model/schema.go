package model

import (
	"github.com/percept/percept/internal/numeric"
	"github.com/percept/percept/internal/target"
)

// An OutputKind is the meaning of an Output.
type OutputKind uint8

// The kinds of output.
const (
	ClassOutput       OutputKind = iota // a class name
	LabelOutput                         // 0 or 1 for each label
	ValueOutput                         // a float64 for each regression target
	ProbabilityOutput                   // a float32 for each class or label
	ScoreOutput                         // a float32 for the predicted class, or for each label
)

// An Output is one named result of a prediction.
type Output struct {
	Name   string
	Kind   OutputKind
	Labels []string // of its elements; nil for a scalar
}

// DescribeOutputs returns the output schema that the command, the server and the ONNX graph share.
func (r *DecisionRule) DescribeOutputs() []Output {
	prediction := Output{Name: "prediction"}
	confidence := Output{Name: "score", Kind: ScoreOutput}
	if r.HasProbabilities() {
		confidence = Output{Name: "probabilities", Kind: ProbabilityOutput, Labels: r.Target.Classes}
	}
	switch r.Target.Task {
	case target.Regress:
		prediction.Kind = ValueOutput
		if len(r.Target.Columns) > 1 {
			prediction.Labels = r.Target.Columns
		}
		return []Output{prediction}
	case target.Multilabel:
		prediction.Kind = LabelOutput
		prediction.Labels = r.Target.Columns
		confidence.Labels = r.Target.Columns
	}
	return []Output{prediction, confidence}
}

// ComputeElement returns element index of the output of some kind, for one row's outputs.
// A ClassOutput gives the class index.
func (r *DecisionRule) ComputeElement(outputs []float64, kind OutputKind, index int) float64 {
	switch {
	case kind == ClassOutput:
		return float64(r.PredictClass(outputs))
	case kind == LabelOutput:
		return float64(numeric.Indicator(r.PassesThreshold(outputs[index])))
	case kind == ScoreOutput && r.Target.Task == target.Classify:
		return r.ComputeScore(outputs)
	}
	return outputs[index]
}
