package onnx

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/percept/percept"
	"github.com/percept/percept/internal/modelfile"
	"github.com/percept/percept/onnx/internal/wire"
)

// ExportOptions are the choices in writing a graph. The zero value works.
type ExportOptions struct {
	// Encoded gives the graph one input, "encoded", in place of the columns:
	// rows of floats as [percept.Model.Encode] makes them.
	Encoded bool
	// OnNote hears what a caller of the graph must know, such as that an input had to be renamed.
	OnNote func(note string)
}

// ErrNeedsEncoded reports a column that ONNX cannot encode. [ExportOptions.Encoded] is the way out.
var ErrNeedsEncoded = errors.New("ONNX cannot express its encoding")

// An exporter builds the graph of one model.
type exporter struct {
	builder
	*modelfile.Design
	tensors       modelfile.Tensors
	tensorIndices map[string]int // of those tensors, among the graph's constants
	schema        []percept.Output
	note          func(note string)
}

// Export writes a graph that takes a model's columns and gives its predictions, with the
// preprocessing and the decision inside. It writes nothing if the model cannot be expressed.
func Export(w io.Writer, model *percept.Model, options ExportOptions) error {
	if model == nil {
		return errors.New("there is no model")
	}
	design, tensors, err := modelfile.ReadDesign(model.Save)
	if err != nil {
		return err
	}
	e := &exporter{
		builder: builder{taken: map[string]bool{}}, Design: design, tensors: tensors, tensorIndices: map[string]int{},
		schema: model.OutputSchema(), note: options.OnNote,
	}
	if e.note == nil {
		e.note = func(string) {}
	}
	if err := e.build(model, options.Encoded); err != nil {
		return err
	}
	_, err = e.WriteTo(w)
	return err
}

func (e *exporter) build(model *percept.Model, encoded bool) (err error) {
	var x string
	if e.claimOutputs(model); encoded {
		x = e.input(e.claim("encoded"), wire.Float, int64(e.Encoder.Width()))
	} else if x, err = e.encodeColumns(e.claimInputs(model)); err != nil {
		return err
	}
	if e.Kernel == nil {
		x = e.exportEnsemble(x)
	} else if x, err = e.exportKernelMachine(x); err != nil {
		return err
	}
	e.declareOutputs(x)
	if e.describe(); encoded {
		return nil
	}
	return e.addOrigin()
}

// describe fills in all but the graph, with the oldest versions that have its operators.
func (e *exporter) describe() {
	e.Producer, e.Name = producer, fmt.Sprint(producer, "_", e.Algorithm)
	e.Version, e.Opsets = 7, []wire.Opset{{Version: 13}}
	if slices.ContainsFunc(e.Nodes, func(n wire.Node) bool { return n.Op == "StringSplit" }) {
		e.Version, e.Opsets = 9, []wire.Opset{{Version: 20}}
	}
	if slices.ContainsFunc(e.Nodes, func(n wire.Node) bool { return n.Domain == wire.MLDomain }) {
		e.Opsets = append(e.Opsets, wire.Opset{Domain: wire.MLDomain, Version: 2})
	}
	e.addMetadata("targets", e.Target.Columns)
	if e.Target.Classes != nil {
		e.addMetadata("classes", e.Target.Classes)
	}
}

func (e *exporter) addMetadata(key string, names []string) {
	value, _ := json.Marshal(names) // strings cannot fail
	e.Metadata = append(e.Metadata, wire.Entry{Key: key, Value: string(value)})
}
