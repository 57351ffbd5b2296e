package model

import (
	"errors"
	"fmt"
	"slices"

	"github.com/percept/percept/internal/nn"
	"github.com/percept/percept/internal/numeric"
	"github.com/percept/percept/internal/preprocess"
)

// Weights are percept.Weights. A checkpoint of format 1 holds a checksum of their JSON.
type Weights struct {
	Inputs       []string       `json:"inputs,omitempty"`
	Layers       []LayerWeights `json:"layers"`
	Targets      []string       `json:"targets,omitempty"`
	Classes      []string       `json:"classes,omitempty"`
	Partial      bool           `json:"partial,omitempty"`
	Members      []Weights      `json:"members,omitempty"`
	Alpha        []float32      `json:"alpha,omitempty"`
	UpdateCounts []int          `json:"updates,omitempty"`
	Biases       []float32      `json:"biases,omitempty"`
}

// LayerWeights are percept.LayerWeights.
type LayerWeights struct {
	Activation string      `json:"activation,omitempty"`
	Weights    [][]float32 `json:"weights"` // [units, inputs]
	Biases     []float32   `json:"biases"`
	Thresholds []float32   `json:"thresholds,omitempty"` // negated biases
}

// ExportWeights returns a copy of the scorer's weights. encoder names the inputs.
func (s *Scorer) ExportWeights(encoder *preprocess.Encoder) Weights {
	w := Weights{Layers: []LayerWeights{}}
	for _, member := range s.Members {
		w.Members = append(w.Members, s.ExportMemberWeights(encoder, member, member.AppendWeights(nil)))
	}
	if len(w.Members) == 1 {
		w = w.Members[0]
	}
	if s.Machine != nil {
		values := s.Machine.Weights()
		w.Biases = numeric.Scale(values[len(values)-s.Rule.UnitCount:], s.Rule.Head.Gain)
	}
	if s.Alpha != nil {
		w.Alpha = slices.Clone(s.Alpha)
		w.UpdateCounts = numeric.Convert[int](s.UpdateCounts)
	}
	return w
}

// ExportMemberWeights cuts values, in the order of AppendWeights, into the layers of member. It takes ownership of values.
func (s *Scorer) ExportMemberWeights(encoder *preprocess.Encoder, member nn.Member, values []float32) Weights {
	const maxNamedInputs = 1000
	spec := &s.Rule.Target
	w := Weights{Targets: slices.Clone(spec.Columns), Classes: slices.Clone(spec.Classes)}
	w.Partial = !encoder.IsIdentity() || !s.Rule.isDefault()
	if encoder.Width() <= maxNamedInputs {
		w.Inputs = encoder.InputNames()
		if member.Scaling != nil {
			w.Inputs = preprocess.BinNames(w.Inputs, member.Scaling)
		}
	}
	if s.Rule.Head.Gain != 0 {
		values = numeric.Scale(values, s.Rule.Head.Gain)
	}
	layers := member.Specs()
	w.Layers = make([]LayerWeights, len(layers))
	for i, layer := range layers {
		w.Layers[i].Activation = layer.Activation.String()
	}
	parameters, _ := nn.DescribeParameters(member.InputCount(), layers) // the layers of a network have known kinds
	for _, p := range parameters {
		w.Layers[p.Layer].addParameter(p, values[:p.Size():p.Size()])
		values = values[p.Size():]
	}
	return w
}

// addParameter appends a vector to the biases, or the rows of a matrix to the weights.
func (l *LayerWeights) addParameter(p nn.ParameterInfo, values []float32) {
	if len(p.Shape) == 1 {
		l.Biases = append(l.Biases, values...)
		return
	}
	l.Weights = slices.AppendSeq(slices.Grow(l.Weights, p.Shape[0]), slices.Chunk(values, len(values)/p.Shape[0]))
}

// isDefault reports whether FromWeights would choose the same positive class, threshold and tie rule.
func (r *DecisionRule) isDefault() bool {
	if len(r.Target.Classes) == 2 && r.Target.Positive == 0 {
		return false
	}
	head := NewDecisionRule(r.Target, r.Activation, r.UnitCount).Head
	return r.Head.Threshold == head.Threshold && r.Head.TiePositive == head.TiePositive
}

// Flatten returns the weights in the order of AppendWeights, if they have the shape of the dense layers specs.
func (w *Weights) Flatten(inputCount int, specs []nn.LayerSpec) (values []float32, err error) {
	if w.Members != nil {
		return nil, errors.New("they are an ensemble's; give one of its members")
	}
	if len(w.Layers) != len(specs) {
		return nil, fmt.Errorf("the weights have %d layers, and the model has %d", len(w.Layers), len(specs))
	}
	for i, layer := range w.Layers {
		unitCount := specs[i].Units
		biases := append(numeric.Scale(layer.Thresholds, -1), layer.Biases...)
		if len(layer.Weights) != unitCount || len(biases) != unitCount || unitCount == 0 {
			return nil, fmt.Errorf("layer %d has %d rows of weights and %d biases; it needs one of each for %d units",
				i+1, len(layer.Weights), len(biases), unitCount)
		}
		for unit, row := range layer.Weights {
			if len(row) != inputCount {
				return nil, fmt.Errorf("unit %d of layer %d has %d weights, and %d inputs", unit+1, i+1, len(row), inputCount)
			}
			values = append(values, row...)
		}
		values = append(values, biases...)
		inputCount = unitCount
	}
	if numeric.FindNonFinite(values) >= 0 {
		return nil, errors.New("a weight is not finite")
	}
	return values, nil
}
