package percept

import (
	"encoding/json"
	"slices"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/model"
)

// Info describes a model.
type Info struct {
	Algorithm  string          `json:"algorithm"`
	Settings   json.RawMessage `json:"settings,omitempty"` // the algorithm's, with their defaults filled in
	Options    Options         `json:"options"`
	Task       Task            `json:"task"`
	Targets    []string        `json:"targets"`
	Classes    []string        `json:"classes,omitempty"`
	Positive   string          `json:"positive,omitempty"`
	Threshold  *float64        `json:"threshold,omitempty"` // on its probability or score
	Columns    []Input         `json:"columns"`
	Inputs     int             `json:"inputs"`
	Layers     []Layer         `json:"layers"`
	Networks   int             `json:"networks"` // above 1 in an ensemble, whose Layers are those of the first
	Parameters int             `json:"parameters"`
	Training   Summary         `json:"training"`
}

// An Input is a column that a model uses.
type Input struct {
	Name   string    `json:"name"`
	Type   data.Type `json:"type"`
	Inputs int       `json:"inputs"` // the width of its encoding
}

// A Layer describes one layer of a model.
type Layer struct {
	Units      int        `json:"units"`
	Activation Activation `json:"activation"`
}

// Info returns a description of the model.
func (m *Model) Info() Info {
	spec, rule := &m.model.Spec, m.getRule()
	info := Info{
		Algorithm: spec.Algorithm, Settings: slices.Clone(spec.Settings), Options: exportOptions(spec.Options),
		Task: m.Task(), Targets: m.Targets(), Classes: m.Classes(), Inputs: spec.Encoder.Width(),
		Networks: len(spec.Scorer.Members), Parameters: spec.Scorer.CountParameters(), Training: m.Summary(),
	}
	if len(info.Classes) == 2 {
		info.Positive = info.Classes[rule.Target.Positive]
		info.Threshold = new(rule.Head.Threshold)
	}
	for _, feature := range spec.Encoder.Features {
		info.Columns = append(info.Columns, Input{Name: feature.Column, Type: feature.Type(), Inputs: feature.Width()})
	}
	for _, layer := range spec.Scorer.Layers() {
		info.Layers = append(info.Layers, Layer{Units: layer.Units, Activation: Activation(layer.Activation.String())})
	}
	return info
}

// An Output is one named result of a prediction. The command, the server and the ONNX graph all have these.
type Output struct {
	Name   string // "prediction", "probabilities" or "score"
	Kind   OutputKind
	Labels []string // the class or target of each element; nil for a scalar
}

// An OutputKind is the meaning of an Output.
type OutputKind uint8

// The kinds of output.
const (
	ClassOutput       = OutputKind(model.ClassOutput)       // a class
	LabelOutput       = OutputKind(model.LabelOutput)       // 0 or 1 for each label
	ValueOutput       = OutputKind(model.ValueOutput)       // a float64 for each regression target
	ProbabilityOutput = OutputKind(model.ProbabilityOutput) // a float32 for each class or label
	ScoreOutput       = OutputKind(model.ScoreOutput)       // a float32 for the predicted class, or for each label
)

// OutputSchema lists the model's outputs. [Predictions.Element] returns their values.
func (m *Model) OutputSchema() (schema []Output) {
	for _, output := range m.model.OutputSchema {
		schema = append(schema, Output{Name: output.Name, Kind: OutputKind(output.Kind), Labels: slices.Clone(output.Labels)})
	}
	return schema
}
