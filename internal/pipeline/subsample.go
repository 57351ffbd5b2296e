package pipeline

import (
	"slices"
	"time"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/evaluation"
	"github.com/percept/percept/internal/model"
	"github.com/percept/percept/internal/numeric"
	"github.com/percept/percept/internal/preprocess"
	"github.com/percept/percept/internal/split"
)

// subsampleForBudget returns the problem on a sample of its rows, if the time budget is too short for all of them.
func (p pipeline) subsampleForBudget() (problem, error) {
	full, request := p.problem, p.request
	if request.Options.TimeBudget == 0 || full.disk != nil || request.Cluster != nil || request.OnUpdate != nil {
		return full, nil
	}
	rowCount := full.countAffordableRows(request.Options.TimeBudget)
	if rowCount == len(full.rows) {
		return full, nil
	}
	given := split.Fold{Train: full.rows}
	if full.validationRows != nil {
		validationRows, err := model.SelectRows(full.table, full.validationRows)
		if err != nil {
			return full, err
		}
		given = split.Predefined(full.rows, validationRows)
	}
	splitter := split.Shuffled{Labels: full.targets.Labels, Seed: request.Options.Seed}
	sampled := splitter.Holdout(given.Train, 1-float64(rowCount)/float64(len(full.rows))).Train
	p.runtime.Reporter.Report(diagnostic.Infof(RowsSubsampled,
		"%v is too short for %d rows, so a sample of %d trains", request.Options.TimeBudget, len(given.Train), len(sampled)))
	sample, err := full.selectRows(slices.Concat(sampled, given.Test))
	if full.validationRows != nil {
		sample.validationRows = numeric.Convert[int](sample.rows[len(sampled):])
	}
	return sample, err
}

// countAffordableRows returns the number of rows that can be prepared in a quarter of budget.
// It depends on their size and not on a clock, so that a resumed fit has the same rows.
func (p problem) countAffordableRows(budget time.Duration) int {
	const timePerByte, minRows = 4 * time.Nanosecond, 10_000
	encodedBytes := preprocess.EstimateEncodedSize(&data.Table{Columns: p.features})
	bytesPerRow := float64(encodedBytes)/float64(max(p.table.Rows(), 1)) + 1
	return int(min(max(float64(budget/4/timePerByte)/bytesPerRow, minRows), float64(len(p.rows))))
}

// selectRows returns the problem on a new table of some of its labelled rows.
func (p problem) selectRows(rows []int32) (sample problem, err error) {
	sample = p
	sample.table = p.table.Select(numeric.Convert[int](rows))
	sample.isSample = true
	sample.rows = dataset.MakeIndices(len(rows))
	sample.features = make([]*data.Column, len(p.features))
	for i, column := range p.features {
		sample.features[i], _ = sample.table.Find(column.Name) // it has the same columns
	}
	targetColumns, _ := model.FindColumns(sample.table, p.target.Columns)
	if sample.targets, err = evaluation.ReadTargets(&p.target, sample.table, targetColumns); err != nil {
		return sample, err
	}
	sample.weights, err = p.weighting.ComputeWeights(sample.table, sample.targets.Labels, sample.rows)
	return sample, err
}
