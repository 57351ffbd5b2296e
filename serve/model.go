package serve

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/percept/percept"
	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/onnx"
)

// A model is a percept.Model under its name, with what every answer needs worked out once.
type model struct {
	*percept.Model
	name   string
	info   percept.Info
	loaded time.Time

	quoted       map[string][]byte // each class and target, in JSON
	inputs       []tensor          // one for each column
	inputIndices map[string]int    // by name
	outputs      []output
}

// version is the only one that a model has in the Open Inference Protocol: whichever is being served.
const version = "1"

// Set serves a model under a name, in place of any other. Requests in progress finish with the old one.
func (s *Server) Set(name string, m *percept.Model) error {
	if strings.Trim(name, ".") == "" || strings.Contains(name, "/") || !utf8.ValidString(name) {
		return fmt.Errorf("%q cannot name a model: a name is one part of a URL's path", name)
	}
	if m == nil {
		return errors.New("there is no model to serve")
	}
	served := &model{
		Model: m, name: name, info: m.Info(), loaded: time.Now(),
		quoted: map[string][]byte{}, inputIndices: map[string]int{},
	}
	for _, label := range slices.Concat(served.info.Classes, served.info.Targets) {
		served.quoted[label] = appendString(nil, label)
	}
	for i, name := range onnx.InputNames(m) {
		served.inputs = append(served.inputs, tensorOf(name, served.info.Columns[i]))
		served.inputIndices[name] = i
	}
	served.outputs = listOutputs(m)
	s.models.Store(name, served)
	s.metrics.loaded.WithLabelValues(name).SetToCurrentTime()
	return nil
}

func (s *Server) find(name, requestedVersion string) (*model, error) {
	m, ok := s.models.Load(name)
	if !ok {
		var names []string
		for _, m := range s.all() {
			names = append(names, m.name)
		}
		return nil, statusErrorf(http.StatusNotFound,
			"there is no model %s; the models are %s", cell.Quote(name), cell.List(names))
	}
	if requestedVersion != "" && requestedVersion != version {
		return nil, statusErrorf(http.StatusNotFound,
			"there is no version %s; ask for %s, or leave it out", cell.Quote(requestedVersion), version)
	}
	return m.(*model), nil
}

// all returns the models in order of name.
func (s *Server) all() (models []*model) {
	for _, m := range s.models.Range {
		models = append(models, m.(*model))
	}
	slices.SortFunc(models, func(a, b *model) int { return strings.Compare(a.name, b.name) })
	return models
}
