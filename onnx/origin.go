package onnx

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/percept/percept/internal/modelfile"
	"github.com/percept/percept/internal/numeric"
	"github.com/percept/percept/onnx/internal/wire"
)

// An origin is what an exported file holds, under the producer's name, so that percept can read it back.
// The weights are not in it, since the graph has them.
type origin struct {
	Version int             `json:"version"` // of the model file whose design this is
	Design  json.RawMessage `json:"design"`
	Typical []float32       `json:"typical,omitempty"`
	Places  map[string]int  `json:"places"` // of the model's tensors, among the graph's constants
	Digest  []byte          `json:"digest"`
}

// digest changes with what a graph computes or its origin says, and not with how a program has laid its file out.
func (o origin) digest(graph *wire.Model) []byte {
	hash := sha256.New() // which cannot fail
	_, _ = (&wire.Model{Nodes: graph.Nodes, Initializers: graph.Initializers}).WriteTo(hash)
	o.Digest = nil
	_ = json.NewEncoder(hash).Encode(o)
	return hash.Sum(nil)
}

func (e *exporter) addOrigin() error {
	design, err := json.Marshal(e.Design)
	if err != nil {
		return err
	}
	o := origin{
		Version: modelfile.Version, Design: design,
		Typical: e.tensors[modelfile.FeatureMeansName].Floats, Places: e.tensorIndices,
	}
	o.Digest = o.digest(&e.Model)
	text, err := json.Marshal(o)
	e.Metadata = append(e.Metadata, wire.Entry{Key: producer, Value: string(text)})
	return err
}

// own returns a graph that percept exported as the parts of a model file.
func (t *tracer) own(graph *wire.Model, options ImportOptions) (*modelfile.Design, modelfile.Tensors, error) {
	const wayOut = "use the .percept file that it came from, or an ONNX runtime"
	var o origin
	var design modelfile.Design
	switch i := slices.IndexFunc(graph.Metadata, func(e wire.Entry) bool { return e.Key == producer }); {
	case i < 0:
		return nil, nil, errors.New("this graph of percept's takes encoded rows, or has lost its metadata; " + wayOut)
	case json.Unmarshal([]byte(graph.Metadata[i].Value), &o) == nil && o.Version > modelfile.Version:
		return nil, nil, errors.New("a newer percept exported this graph; upgrade percept")
	case !slices.Equal(o.Digest, o.digest(graph)) || json.Unmarshal(o.Design, &design) != nil:
		return nil, nil, errors.New("the graph or its metadata has changed since percept exported it; " + wayOut)
	case options.Columns != nil || options.Targets != nil || options.Classes != nil:
		return nil, nil, errors.New("percept exported this graph with the names of its columns, targets and classes; give none")
	}
	tensors := modelfile.Tensors{}
	tensors.Put(modelfile.FeatureMeansName, o.Typical)
	for name, place := range o.Places {
		if place < 0 || place >= len(graph.Initializers) {
			return nil, nil, fmt.Errorf("it lacks the tensor %q; the file is damaged", name)
		}
		v, err := t.constant(&graph.Initializers[place])
		if err != nil {
			return nil, nil, fmt.Errorf("tensor %q: %w", name, err)
		}
		tensors[name] = modelfile.Tensor{Shape: numeric.Convert[int](v.shape), Floats: v.floats}
	}
	design.Algorithm = imported // its settings are not here
	return &design, tensors, nil
}
