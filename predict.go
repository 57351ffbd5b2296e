package percept

import (
	"context"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/model"
)

// A Record is one row, by column name. nil is a missing cell.
type Record = map[string]any

// Predict predicts one record. It must have every column that the model uses; others are ignored.
func (m *Model) Predict(record Record) (Prediction, error) { return m.PredictStruct(record) }

// PredictStruct is Predict for a struct, or a pointer to one. Its fields name columns as in [data.FromStructs].
func (m *Model) PredictStruct(record any) (Prediction, error) {
	result, err := m.model.PredictRecords(context.Background(), record)
	if err != nil {
		return Prediction{}, err
	}
	predictions := Predictions{result: result, schema: m.model.OutputSchema}
	return predictions.At(0), nil
}

// PredictRecords gives each record the prediction that Predict would, on one core.
func (m *Model) PredictRecords(ctx context.Context, records []Record) (*Predictions, error) {
	return m.exportPredictions(m.model.PredictRecords(ctx, records...))
}

// PredictJSON is PredictRecords for a JSON record or an array of at most maxRecords of them. 0 is no limit.
func (m *Model) PredictJSON(ctx context.Context, text []byte, maxRecords int) (*Predictions, error) {
	return m.exportPredictions(m.model.PredictJSON(ctx, text, maxRecords))
}

// PredictTable predicts every row of a table, in parallel. Columns match by name.
func (m *Model) PredictTable(ctx context.Context, table *data.Table) (*Predictions, error) {
	if err := model.ValidateTable(table); err != nil {
		return nil, err
	}
	result, err := m.model.PredictRows(ctx, table, dataset.MakeIndices(table.Rows()), m.getThreadCount())
	if err != nil {
		return nil, err
	}
	return m.exportPredictions(*result, nil)
}

// Encode appends a record's inputs to dst, as [Predictor.Outputs] takes them.
func (m *Model) Encode(dst []float32, record Record) ([]float32, error) {
	return m.model.EncodeRecord(dst, record)
}

// A Predictor is the fastest way to a model's outputs. Each goroutine needs its own.
type Predictor struct{ predictor *model.Predictor }

// NewPredictor returns a predictor for the model.
func (m *Model) NewPredictor() *Predictor { return &Predictor{predictor: m.model.NewPredictor()} }

// Outputs appends the outputs for encoded rows, which are contiguous in x: a probability for
// each class or label, a value for each target, or else a score for each unit.
// After its first batch, it allocates nothing if dst has the capacity.
//
// For a model of a matrix, an encoded row is a row like the matrix's own. For a model of
// a table, [Model.Encode] makes one.
func (p *Predictor) Outputs(dst, x []float32) ([]float32, error) {
	return p.predictor.AppendOutputs(dst, x)
}
