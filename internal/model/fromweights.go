package model

import (
	"cmp"
	"errors"
	"slices"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/modelfile"
	"github.com/percept/percept/internal/nn"
	"github.com/percept/percept/internal/preprocess"
	"github.com/percept/percept/internal/target"
)

// FromWeights returns the model that percept.FromWeights describes.
func FromWeights(w *Weights) (*Model, error) {
	if w != nil && (w.Partial || w.Members != nil) {
		return nil, errors.New(
			"these weights are only part of a trained model, without its preprocessing or its decision rule; use the model file")
	}
	if w == nil || len(w.Layers) == 0 || len(w.Layers[0].Weights) == 0 {
		return nil, errors.New("the weights have no layer of units")
	}
	encoder := w.newEncoder()
	spec := w.newTarget()
	if err := prepareEncoding(encoder, &spec); err != nil {
		return nil, err
	}
	var layers []modelfile.Layer
	for _, layer := range w.Layers {
		layers = append(layers, modelfile.Layer{
			Units: len(layer.Weights), Activation: cmp.Or(layer.Activation, nn.Step.String()),
		})
	}
	specs, err := decodeLayers(layers, &spec)
	if err != nil {
		return nil, err
	}
	values, err := w.Flatten(encoder.Width(), specs)
	if err != nil {
		return nil, err
	}
	network := nn.New(encoder.Width(), specs)
	network.SetWeights(values)
	scorer := NewScorer(spec, nn.Member{Network: network})
	return New(Spec{Algorithm: "hand-set", Fields: w.listFields(spec.Columns), Encoder: encoder, Scorer: scorer}), nil
}

// newEncoder returns the identity encoding of the named inputs, or else of one vector X.
func (w *Weights) newEncoder() *preprocess.Encoder {
	encoder := &preprocess.Encoder{Unscaled: true}
	if w.Inputs == nil {
		encoder.Features = []preprocess.Feature{{Column: "X", Vector: &preprocess.Vector{Width: len(w.Layers[0].Weights[0])}}}
	}
	for _, name := range w.Inputs {
		encoder.Features = append(encoder.Features, preprocess.Feature{Column: name, Number: preprocess.NewIdentityNumber()})
	}
	return encoder
}

// newTarget returns a classification if the weights name classes, and else an unscaled regression.
func (w *Weights) newTarget() target.Spec {
	spec := target.Spec{Task: target.Classify, Classes: slices.Clone(w.Classes), Positive: 1}
	if w.Classes == nil {
		unitCount := len(w.Layers[len(w.Layers)-1].Weights)
		spec = target.Spec{
			Task: target.Regress, Shift: make([]float64, unitCount), Spread: slices.Repeat([]float64{1}, unitCount),
		}
	}
	spec.Columns = slices.Clone(w.Targets)
	if w.Targets == nil {
		spec.Columns = target.MakeDefaultNames(max(len(spec.Shift), 1))
	}
	return spec
}

func (w *Weights) listFields(targetNames []string) (fields []data.Field) {
	for _, name := range w.Inputs {
		fields = append(fields, data.Field{Name: name, Type: data.Number})
	}
	targetType := data.Number
	if w.Classes != nil {
		targetType = data.Category
	}
	for _, name := range targetNames {
		fields = append(fields, data.Field{Name: name, Type: targetType, Target: true})
	}
	return fields
}
