package model

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/preprocess"
	"github.com/percept/percept/internal/read/typing"
)

// ErrTooManyRecords reports more records than the caller of PredictJSON allows.
var ErrTooManyRecords = errors.New("too many records")

// PredictRecords predicts some maps or structs, on the calling goroutine.
func (m *Model) PredictRecords[R any](ctx context.Context, records ...R) (Predictions, error) {
	result := Predictions{Rule: &m.Scorer.Rule}
	err := m.withRecordReader(func(p *Predictor) error {
		readRecord := func(index int) (*data.Table, error) { return p.reader.Read(records[index], index) }
		return p.predictRecords(ctx, &result, len(records), readRecord)
	})
	return result, err
}

// PredictJSON predicts a JSON record or an array of at most maxCount records. A maxCount of 0 is no limit.
func (m *Model) PredictJSON(ctx context.Context, text []byte, maxCount int) (Predictions, error) {
	result := Predictions{Rule: &m.Scorer.Rule}
	err := m.withRecordReader(func(p *Predictor) error {
		// A parser retains many times the size of its text, but a reader of many columns is slow to create.
		const maxRetainedBytes, bytesPerColumn = 64 << 10, 128
		if len(text) > maxRetainedBytes+bytesPerColumn*len(m.Fields) {
			defer func() { p.reader = nil }()
		}
		recordCount, err := p.reader.ParseJSON(text)
		if err != nil {
			return err
		}
		if maxCount > 0 && recordCount > maxCount {
			return fmt.Errorf("%w: there are %d, and the limit is %d", ErrTooManyRecords, recordCount, maxCount)
		}
		return p.predictRecords(ctx, &result, recordCount, p.reader.ReadJSON)
	})
	return result, err
}

// EncodeRecord appends the encoded inputs of record to dst.
func (m *Model) EncodeRecord(dst []float32, record map[string]any) ([]float32, error) {
	err := m.WithRecordTable(record, func(table *data.Table) error {
		bound, err := m.Encoder.Bind(table)
		if err != nil {
			return err
		}
		dst = bound.AppendRow(dst, 0)
		return nil
	})
	return dst, err
}

// WithRecordTable calls use with a table whose only row is record. The table is valid only during the call.
func (m *Model) WithRecordTable(record map[string]any, use func(*data.Table) error) error {
	return m.withRecordReader(func(p *Predictor) error {
		table, err := p.reader.Read(record, 0)
		if err != nil {
			return err
		}
		return use(table)
	})
}

// ReadLabelledRecords returns the table of some records, each of which must have every input and target.
// data.FromRecords alone would read a misspelt key as a missing cell.
func (m *Model) ReadLabelledRecords(records []map[string]any) (*data.Table, error) {
	table, err := data.FromRecords(records, data.Options{Expect: m.Fields})
	if err != nil {
		return nil, typing.RecordRenderer.RenderError(err)
	}
	targets, err := FindColumns(table, m.Scorer.Rule.Target.Columns)
	if err != nil {
		return nil, fmt.Errorf("an update needs the model's target: %w", err)
	}
	return table, m.withRecordReader(func(p *Predictor) error {
		for index, record := range records {
			if !slices.ContainsFunc(targets, func(c *data.Column) bool { return !c.Missing(index) }) {
				return fmt.Errorf("row %d has no value for the target %q", index+1, targets[0].Name)
			}
			if _, err := p.reader.Read(record, index); err != nil {
				return err
			}
		}
		return nil
	})
}

// withRecordReader calls use with a pooled predictor that has a reader, and gives its error the remedies for records.
func (m *Model) withRecordReader(use func(*Predictor) error) (err error) {
	p := m.AcquirePredictor()
	defer m.ReleasePredictor(p)
	if p.reader == nil {
		if p.reader, err = m.newRecordReader(); err != nil {
			return err
		}
	}
	return typing.RecordRenderer.RenderError(use(p))
}

// newRecordReader returns a reader with a field for each of the encoder's features, in their order.
func (m *Model) newRecordReader() (*data.RecordReader, error) {
	unused := make(map[string]data.Field, len(m.Fields))
	for _, field := range m.Fields {
		unused[field.Name] = field
	}
	var used []data.Field
	for _, feature := range m.Encoder.Features {
		field, found := unused[feature.Column]
		if !found { // the input vector of a model from FromWeights
			field = data.Field{Name: feature.Column, Type: feature.Type(), Width: feature.Width()}
		}
		used = append(used, field)
		delete(unused, field.Name)
	}
	return data.NewRecordReader(used, slices.Collect(maps.Keys(unused))...)
}

// predictRecords appends to result the outputs and warnings for recordCount records.
func (p *Predictor) predictRecords(
	ctx context.Context, result *Predictions, recordCount int, readRecord func(index int) (*data.Table, error),
) error {
	block := p.getBlock()
	return p.PredictGenerated(ctx, result, block, recordCount, func(index int) error {
		table, err := readRecord(index)
		if err != nil {
			return err
		}
		return block.AddRecord(table, func(w preprocess.InputWarning) { result.addRecordWarning(index, w) })
	})
}
