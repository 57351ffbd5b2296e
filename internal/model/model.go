// Package model is a trained model: its specification, its predictions and its file.
// It is all that a program needs to predict, and has no part in training.
package model

import (
	"encoding/json"
	"sync"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/config"
	"github.com/percept/percept/internal/preprocess"
	"github.com/percept/percept/internal/target"
)

// A Spec is everything that a model file stores.
type Spec struct {
	Algorithm string
	Settings  json.RawMessage // of the algorithm, with its defaults filled in; nil for imported weights
	Options   config.Options
	Training  Summary

	Fields       []data.Field // of the training table
	Encoder      *preprocess.Encoder
	FeatureMeans []float32 // of the encoded training rows; nil for sparse inputs
	Scorer       Scorer

	// Fine-tuning needs these. Each may be nil.
	ReplayStatistics []preprocess.ReplayStatistics // for each class, or one for all rows
	Weighting        *target.Weighting
}

// A Model predicts by a Spec, which must not change. It is safe for concurrent use.
type Model struct {
	Spec
	OutputSchema []Output
	predictors   sync.Pool
}

// New returns the model of spec.
func New(spec Spec) *Model {
	return &Model{Spec: spec, OutputSchema: spec.Scorer.Rule.DescribeOutputs()}
}

// CountRowsSeen returns the number of rows that trained the model and the models that it was fine-tuned from.
func (m *Model) CountRowsSeen() int { return m.Training.EarlierRowCount + m.Training.RowCount }
