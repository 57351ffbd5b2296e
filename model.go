package percept

import (
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/atomicfile"
	"github.com/percept/percept/internal/model"
	"github.com/percept/percept/internal/parallel"
	"github.com/percept/percept/internal/pipeline"
)

// A Model predicts. It comes from [Fit], [Load] or [FromWeights], and its zero value is not usable.
// It is immutable, and safe for concurrent use.
type Model struct {
	model       *model.Model
	fit         *pipeline.Result // nil unless it was trained in this process
	threadLimit int              // 0 is all cores
}

// Load reads a model that Save wrote. It rejects a file that is truncated, altered or too new.
func Load(r io.Reader) (*Model, error) { return exportModel(model.Load(r)) }

// LoadFile reads a model from a file.
func LoadFile(path string) (*Model, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // it was only read
	m, err := Load(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

func exportModel(m *model.Model, err error) (*Model, error) {
	if err != nil {
		return nil, err
	}
	return &Model{model: m}, nil
}

// Save writes the model in its file format.
func (m *Model) Save(w io.Writer) error { return m.model.Save(w) }

// SaveFile writes the model to a file atomically: if it fails, an existing file is unchanged.
func (m *Model) SaveFile(path string) error { return atomicfile.Write(path, m.Save) }

// WithThreads returns the same model with a limit on the threads of PredictTable, Evaluate and
// Importance, and of their results' methods. A limit of 0 or less means all cores.
// A model from Fit has the limit Options.Threads, which its file does not store.
func (m *Model) WithThreads(limit int) *Model {
	return &Model{model: m.model, fit: m.fit, threadLimit: max(limit, 0)}
}

func (m *Model) getThreadCount() int { return parallel.ResolveThreadCount(m.threadLimit) }

func (m *Model) getRule() *model.DecisionRule { return &m.model.Scorer.Rule }

// Task returns the kind of prediction that the model makes.
func (m *Model) Task() Task { return Task(m.getRule().Target.Task) }

// Targets returns the names of the columns that the model predicts.
func (m *Model) Targets() []string { return slices.Clone(m.getRule().Target.Columns) }

// Classes returns a classifier's classes, in sort order.
func (m *Model) Classes() []string { return slices.Clone(m.getRule().Target.Classes) }

// HasProbabilities reports whether the model's outputs are probabilities, and not scores or values.
func (m *Model) HasProbabilities() bool { return m.getRule().HasProbabilities() }

// Expect returns the columns of the training table. Given to a reader as
// data.Options.Expect, they make it read new data as that table was read.
func (m *Model) Expect() []data.Field { return slices.Clone(m.model.Fields) }

// ExpectInputs is Expect for data that is only predicted on, whose target columns may hold anything.
func (m *Model) ExpectInputs() []data.Field {
	fields := m.Expect()
	for i, field := range fields {
		if field.Target {
			fields[i] = data.Field{Name: field.Name, Type: data.Category, Target: true}
		}
	}
	return fields
}

// ReadOptions returns the options for reading a file to predict on, so that each of its rows gets a prediction.
func (m *Model) ReadOptions() data.Options {
	return data.Options{Expect: m.ExpectInputs(), Predicting: true, Classes: m.Classes()}
}

// Levels returns the categories of a column that the model distinguishes, and nil for any other column.
func (m *Model) Levels(column string) []string {
	for _, feature := range m.model.Encoder.Features {
		if feature.Column == column && feature.Category != nil {
			return slices.Clone(feature.Category.Levels)
		}
	}
	return nil
}
