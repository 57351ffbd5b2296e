package model

import (
	"context"
	"fmt"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/hugepage"
	"github.com/percept/percept/internal/parallel"
	"github.com/percept/percept/internal/preprocess"
)

// PredictRows predicts some rows of table on threadCount threads. It encodes them a block at a time.
func (m *Model) PredictRows(ctx context.Context, table *data.Table, rows []int32, threadCount int) (*Predictions, error) {
	bound, err := m.Encoder.Bind(table.ConvertTo(m.Fields))
	if err != nil {
		return nil, err
	}
	var inputs *dataset.Inputs // nil unless the table is a matrix that needs no encoding
	if matrix := bound.Matrix(); matrix != nil {
		inputs = new(m.Encoder.Inputs(matrix))
	}
	job := newTableJob(&m.Scorer.Rule, table, rows)
	err = job.forEachRange(threadCount, func(start, end int) error {
		p := m.AcquirePredictor()
		defer m.ReleasePredictor(p)
		return job.predictRange(ctx, start, end, func(rows []int32) ([]float32, int) {
			if inputs != nil {
				return p.scorer.scoreRows(inputs, rows)
			}
			block := p.getBlock()
			block.Reset()
			block.AddRows(bound, rows)
			return p.scoreInputs(block.Inputs())
		})
	})
	if err != nil {
		return nil, err
	}
	bound.ReportWarnings(rows, func(w preprocess.InputWarning) { job.result.Warnings = append(job.result.Warnings, w) })
	return job.result, nil
}

// PredictEncoded predicts some rows of inputs, which is the encoding of table, on threadCount threads.
func (s Scorer) PredictEncoded(
	ctx context.Context, table *data.Table, inputs *dataset.Inputs, rows []int32, threadCount int,
) (*Predictions, error) {
	job := newTableJob(&s.Rule, table, rows)
	return job.result, job.forEachRange(threadCount, func(start, end int) error {
		scorer := s.newBlockScorer()
		return job.predictRange(ctx, start, end, func(rows []int32) ([]float32, int) { return scorer.scoreRows(inputs, rows) })
	})
}

// A tableJob fills the predictions for some rows of a table, each thread in its own range.
type tableJob struct {
	table  *data.Table
	result *Predictions
}

func newTableJob(rule *DecisionRule, table *data.Table, rows []int32) tableJob {
	size := len(rows) * rule.OutputWidth()
	return tableJob{table: table, result: &Predictions{Rule: rule, Rows: rows, Outputs: hugepage.Make[float64](size, size)}}
}

func (j tableJob) forEachRange(threadCount int, work func(start, end int) error) error {
	rowCount := len(j.result.Rows)
	workerCount := min(threadCount, rowCount/blockRows+1)
	return parallel.For(workerCount, workerCount, func(workerIndex, _ int) error {
		return work(parallel.Partition(rowCount, 1, workerIndex, workerCount))
	})
}

// predictRange fills the outputs from index start to end. scoreRows is as for a blockScorer.
func (j tableJob) predictRange(ctx context.Context, start, end int, scoreRows func(rows []int32) ([]float32, int)) error {
	rule := j.result.Rule
	for ; start < end && ctx.Err() == nil; start += blockRows {
		rows := j.result.Rows[start:min(start+blockRows, end)]
		values, invalidIndex := scoreRows(rows)
		if invalidIndex >= 0 {
			return fmt.Errorf("%s: %w", j.table.Where(int(rows[invalidIndex])), ErrNotFinite)
		}
		rule.AppendOutputs(j.result.Outputs[start*rule.OutputWidth():][:0], values)
	}
	return ctx.Err()
}
