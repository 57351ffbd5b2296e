package percept

import (
	"math"

	"github.com/percept/percept/internal/model"
	"github.com/percept/percept/internal/numeric"
	"github.com/percept/percept/internal/preprocess"
	"github.com/percept/percept/internal/target"
)

// A Prediction is a model's result for one row.
type Prediction struct {
	Class  string   // of a classifier
	Labels []string // the targets that a multilabel model predicts
	// Probabilities are by class or label, if the model has any.
	Probabilities map[string]float64
	// Score is what a classifier without probabilities has instead: that of the positive
	// class of two, or the highest of several.
	Score float64

	Value  float64            // of a regression's first target
	Values map[string]float64 // of each of them

	Warnings []string // of a record; a table's are counted in [Predictions]
}

// A Warning counts the cells of a column that lie outside the training distribution.
type Warning struct {
	Column  string
	Problem string // such as "a category not seen in training"
	Cells   int
	Example string // the first such cell, and its location
}

// String returns the warning's message.
func (w Warning) String() string { return model.FormatWarning(preprocess.InputWarning(w)) }

func exportWarnings(warnings []preprocess.InputWarning) (exported []Warning) {
	for _, w := range warnings {
		exported = append(exported, Warning(w))
	}
	return exported
}

// Predictions are a model's results for the rows of a table, or for some records.
// Their methods take a row index from 0 to Len()-1.
type Predictions struct {
	Warnings []Warning
	result   model.Predictions
	schema   []model.Output
}

func (m *Model) exportPredictions(result model.Predictions, err error) (*Predictions, error) {
	if err != nil {
		return nil, err
	}
	return &Predictions{Warnings: exportWarnings(result.Warnings), result: result, schema: m.model.OutputSchema}, nil
}

// Len returns the number of rows.
func (p *Predictions) Len() int { return p.result.Len() }

// Outputs returns a row's outputs, as [Predictor.Outputs] describes them, without copying.
func (p *Predictions) Outputs(row int) []float64 { return p.result.GetOutputs(row) }

// Element returns one element of a row's output of some kind, as [Model.OutputSchema] lists them.
// index is 0 for a scalar. A ClassOutput gives the index in [Model.Classes].
func (p *Predictions) Element(row int, kind OutputKind, index int) float64 {
	return p.result.Rule.ComputeElement(p.Outputs(row), model.OutputKind(kind), index)
}

// Class returns the class that a classifier predicts for a row.
func (p *Predictions) Class(row int) string {
	rule := p.result.Rule
	if rule.Target.Task != target.Classify {
		return ""
	}
	return rule.Target.Classes[rule.PredictClass(p.Outputs(row))]
}

// Score returns a row's score, as [Prediction] describes it.
func (p *Predictions) Score(row int) float64 { return p.result.Rule.ComputeScore(p.Outputs(row)) }

// Label reports whether a multilabel model predicts one of its targets for a row.
func (p *Predictions) Label(row, target int) bool {
	return p.result.Rule.PassesThreshold(p.Outputs(row)[target])
}

// RecordWarnings returns the warnings about one record. A table's rows have none of their own.
func (p *Predictions) RecordWarnings(row int) []string { return p.result.RecordWarnings[row] }

// Distance returns a row's signed distance from a linear classifier's hyperplane, in the space of
// the encoded inputs. With several classes, that is the hyperplane of the predicted one.
// It is NaN for a model that has no hyperplane.
func (p *Predictions) Distance(row int) float64 {
	norms := p.result.Rule.ComputeWeightNorms()
	if norms == nil {
		return math.NaN()
	}
	outputs := p.Outputs(row)
	unit := numeric.ArgMax(outputs)
	return outputs[unit] / norms[unit]
}

// At returns the whole prediction for one row.
func (p *Predictions) At(row int) Prediction {
	prediction := Prediction{Warnings: p.RecordWarnings(row)}
	outputs := p.Outputs(row)
	for _, output := range p.schema {
		switch output.Kind {
		case model.ClassOutput:
			prediction.Class = p.Class(row)
		case model.LabelOutput:
			prediction.Labels = p.listLabels(row, output.Labels)
		case model.ValueOutput:
			prediction.Value = outputs[0]
			prediction.Values = mapByName(p.result.Rule.Target.Columns, outputs)
		case model.ProbabilityOutput:
			prediction.Probabilities = mapByName(output.Labels, outputs)
		case model.ScoreOutput:
			if output.Labels == nil {
				prediction.Score = p.Score(row)
			}
		}
	}
	return prediction
}

func (p *Predictions) listLabels(row int, names []string) (predicted []string) {
	for i, name := range names {
		if p.Label(row, i) {
			predicted = append(predicted, name)
		}
	}
	return predicted
}

func mapByName(names []string, values []float64) map[string]float64 {
	named := make(map[string]float64, len(names))
	for i, name := range names {
		named[name] = values[i]
	}
	return named
}
