package onnx

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/percept/percept"
	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/modelfile"
	"github.com/percept/percept/internal/preprocess"
	"github.com/percept/percept/internal/target"
	"github.com/percept/percept/onnx/internal/wire"
)

// foreign returns another program's graph as the parts of a model file.
func (t *tracer) foreign(graph *wire.Model, options ImportOptions) (*modelfile.Design, modelfile.Tensors, error) {
	result, err := t.trace(graph)
	if err != nil {
		return nil, nil, err
	}
	if result.net.last == nil {
		return nil, nil, errors.New("the graph has no layer of weights")
	}
	units, ending := result.net.width(), percept.Identity
	if options.Classes != nil {
		if !result.isClass && result.net.last.activation == percept.Identity { // logits
			ending = map[bool]percept.Activation{true: percept.Sigmoid, false: percept.Softmax}[units == 1]
		}
		result.isClass, result.classes = true, options.Classes
	}
	net, err := t.activate(result.net, ending)
	if err != nil {
		return nil, nil, err
	}
	var layers []modelfile.Layer
	var weights [][]float32
	first := net.last
	for l := net.last; l != nil; l = l.below {
		if first = l; l.biases == nil { // the next layer took them in
			l.biases = make([]float32, len(l.weights)/l.inputs)
		}
		layers, weights = append(layers, modelfile.Layer{Units: len(l.biases), Activation: string(l.activation)}), append(weights, l.biases, l.weights)
	}
	slices.Reverse(layers)
	slices.Reverse(weights)
	flat := slices.Concat(weights...)
	if slices.ContainsFunc(flat, isWild) || first.scaling != nil && slices.ContainsFunc(first.scaling.Scale, isWild) {
		return nil, nil, errors.New("a weight is not finite; the network's training diverged, or the file is damaged")
	}
	d := &modelfile.Design{Algorithm: imported, Networks: []modelfile.Network{{Layers: layers}}, HasUnits: true}
	if err := cmp.Or(designInputs(d, first.inputs, first.scaling, options.Columns), designTarget(d, net, result.reading, options.Targets)); err != nil {
		return nil, nil, err
	}
	var names []string
	for _, field := range d.Columns {
		names = append(names, field.Name)
	}
	tensors := modelfile.Tensors{}
	specs, err := modelfile.DecodeLayers(layers)
	if err == nil {
		err = tensors.PutNetwork(0, first.inputs, specs, flat)
	}
	if err != nil {
		return nil, nil, err
	}
	if first.scaling != nil {
		tensors.Put(modelfile.FeatureMeansName, first.scaling.Shift)
	}
	return d, tensors, cmp.Or(distinct("columns and targets", names), distinct("classes", d.Target.Classes))
}

func designInputs(d *modelfile.Design, width int, scaling *dataset.Scaling, columns []string) error {
	d.Encoder = &preprocess.Encoder{Unscaled: scaling == nil, RejectMissing: true, Scaling: scaling}
	if columns == nil {
		d.Encoder.Features = []preprocess.Feature{{Column: "X", Vector: &preprocess.Vector{Width: width}}}
		d.Columns = []data.Field{{Name: "X", Type: data.Vector, Width: width}}
		return nil
	}
	if len(columns) != width {
		return fmt.Errorf("the network has %d inputs, and %d columns are named", width, len(columns))
	}
	for _, name := range columns {
		feature := preprocess.Feature{Column: name, Number: preprocess.NewIdentityNumber()}
		d.Encoder.Features = append(d.Encoder.Features, feature)
		d.Columns = append(d.Columns, data.Field{Name: name})
	}
	return nil
}

// designTarget settles the task. Like ArgMax and Binarizer, the head gives a tie to the first class, or to no.
func designTarget(d *modelfile.Design, net *network, r reading, names []string) error {
	t, units, kind := &d.Target, net.width(), data.Number
	sigmoid, targets := net.ends(percept.Sigmoid), units
	if sigmoid || net.ends(percept.Softmax) {
		d.Head.Threshold = *cmp.Or(r.threshold, new(0.5))
	}
	switch {
	case r.isClass || sigmoid && units == 1:
		t.Task, t.Classes, targets, kind = target.Classify, r.classes, 1, data.Category
		classes := max(units, 2)
		if t.Classes == nil {
			t.Classes = intsOf(sequence(0, classes)).names()
		}
		if len(t.Classes) != classes || units == 1 && net.ends(percept.Softmax) {
			return fmt.Errorf("the network's %d outputs do not suit %d classes", units, len(t.Classes))
		}
		if classes == 2 {
			t.Positive = 1
		}
	case sigmoid:
		t.Task = target.Multilabel
	default:
		t.Task, t.Shift, t.Spread = target.Regress, make([]float64, units), slices.Repeat([]float64{1}, units)
	}
	if t.Columns = names; names == nil {
		t.Columns = target.MakeDefaultNames(targets)
	}
	if len(t.Columns) != targets {
		return fmt.Errorf("the network has %d targets, and %d are named; if its outputs are the logits of classes, name the classes too", targets, len(names))
	}
	for _, name := range t.Columns {
		d.Columns = append(d.Columns, data.Field{Name: name, Type: kind, Target: true})
	}
	return nil
}

func distinct(what string, names []string) error {
	seen := map[string]bool{"": true}
	for _, name := range names {
		if seen[name] {
			return fmt.Errorf("the name %q is empty or used twice among the %s", name, what)
		}
		seen[name] = true
	}
	return nil
}
