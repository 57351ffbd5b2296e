package percept

import (
	"encoding/json"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/percept/percept/internal/model"
)

// Weights are a model's parameters in a human-readable form.
// They apply to the encoded inputs, which are scaled unless the fit had ScaleNone.
type Weights struct {
	Inputs  []string       `json:"inputs,omitempty"`
	Layers  []LayerWeights `json:"layers"`
	Targets []string       `json:"targets,omitempty"`
	Classes []string       `json:"classes,omitempty"`

	// Partial marks weights that do not reproduce their model's predictions by themselves, since it also
	// scales or encodes its columns, or has another decision rule. They can still initialize a fit.
	Partial bool `json:"partial,omitempty"`

	// Members are the networks of an ensemble, which has no layers of its own.
	// Their logits are summed, and then activated.
	Members []Weights `json:"members,omitempty"`

	// A dual perceptron has these for each row of its table, or of [Summary.Sample] if there is one, summed over its units.
	Alpha   []float32 `json:"alpha,omitempty"`
	Updates []int     `json:"updates,omitempty"`
	// Biases are those of a kernel perceptron, which has no layers.
	Biases []float32 `json:"biases,omitempty"`
}

// LayerWeights are the parameters of one layer.
type LayerWeights struct {
	Activation Activation  `json:"activation,omitempty"`
	Weights    [][]float32 `json:"weights"` // a row for each unit
	Biases     []float32   `json:"biases"`
	// Thresholds may be given instead of Biases. A threshold θ is the bias -θ.
	Thresholds []float32 `json:"thresholds,omitempty"`
}

// ReadWeights reads weights from their JSON.
func ReadWeights(r io.Reader) (*Weights, error) {
	var w Weights
	decoder := json.NewDecoder(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&w); err != nil {
		return nil, fmt.Errorf("cannot read the weights: %w", err)
	}
	return &w, nil
}

// Weights returns a copy of the model's weights.
func (m *Model) Weights() Weights {
	return exportWeights(m.model.Scorer.ExportWeights(m.model.Encoder))
}

// FromWeights returns a model with weights set by hand. Units are Step unless their layer says
// otherwise. It reads the columns that Inputs names or, without names, one vector of inputs.
// With Classes it classifies, and otherwise it gives the last layer's outputs.
func FromWeights(w *Weights) (*Model, error) {
	return exportModel(model.FromWeights(convertWeights(w)))
}

// convertWeights returns the internal form of w, which shares its numbers. nil gives nil.
func convertWeights(w *Weights) *model.Weights {
	if w == nil {
		return nil
	}
	return &model.Weights{
		Inputs: w.Inputs, Targets: w.Targets, Classes: w.Classes, Partial: w.Partial,
		Alpha: w.Alpha, UpdateCounts: w.Updates, Biases: w.Biases,
		Members: mapSlice(w.Members, func(member Weights) model.Weights { return *convertWeights(&member) }),
		Layers: mapSlice(w.Layers, func(l LayerWeights) model.LayerWeights {
			return model.LayerWeights{
				Activation: string(l.Activation), Weights: l.Weights, Biases: l.Biases, Thresholds: l.Thresholds,
			}
		}),
	}
}

// exportWeights is the inverse of convertWeights.
func exportWeights(w model.Weights) Weights {
	return Weights{
		Inputs: w.Inputs, Targets: w.Targets, Classes: w.Classes, Partial: w.Partial,
		Alpha: w.Alpha, Updates: w.UpdateCounts, Biases: w.Biases,
		Members: mapSlice(w.Members, exportWeights),
		Layers: mapSlice(w.Layers, func(l model.LayerWeights) LayerWeights {
			return LayerWeights{
				Activation: Activation(l.Activation), Weights: l.Weights, Biases: l.Biases, Thresholds: l.Thresholds,
			}
		}),
	}
}

// mapSlice returns convert of each item. It keeps the difference between nil and empty.
func mapSlice[From, To any](items []From, convert func(From) To) []To {
	if items == nil {
		return nil
	}
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
