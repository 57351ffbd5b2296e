package pipeline

import (
	"iter"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/model"
	"github.com/percept/percept/internal/numeric"
	"github.com/percept/percept/internal/target"
)

// selectWeightedRows returns the selected rows of table, without those whose weight is 0. nil selects all rows.
func selectWeightedRows(
	table *data.Table, selected []int, weightColumn string, report func(diagnostic.Diagnostic),
) ([]int32, error) {
	allRows, err := model.SelectRows(table, selected)
	if err != nil {
		return nil, err
	}
	rows, err := target.DropZeroWeightRows(table, weightColumn, allRows)
	if err != nil {
		return nil, err
	}
	return rows, reportZeroWeights(len(allRows)-len(rows), len(rows), report)
}

// reportZeroWeights reports the rows that were dropped for a weight of 0. It returns an error if no other remains.
func reportZeroWeights(droppedCount, remainingCount int, report func(diagnostic.Diagnostic)) error {
	switch {
	case droppedCount == 0:
		return nil
	case remainingCount == 0:
		return target.NewAllWeightsZeroError()
	}
	const message = "%d of %d rows have a weight of 0, and are left out of training and scores"
	report(diagnostic.Infof(ZeroWeightRows, message, droppedCount, droppedCount+remainingCount))
	return nil
}

// dropZeroWeights returns batches without their rows of weight 0, which it adds to *droppedCount.
// If the request refers to rows by their indices, it returns batches, whose rows then stay in memory for prepareProblem.
func dropZeroWeights(batches iter.Seq2[*data.Table, error], request Request, droppedCount *int) iter.Seq2[*data.Table, error] {
	weightColumn := request.Options.WeightColumn
	if weightColumn == "" || request.Rows != nil || request.ValidationRows != nil || request.OnUpdate != nil {
		return batches
	}
	filterBatch := func(batch *data.Table) *data.Table {
		if model.ValidateTable(batch) != nil {
			return batch // the store reports it
		}
		rows, err := target.DropZeroWeightRows(batch, weightColumn, dataset.MakeIndices(batch.Rows()))
		if err != nil || len(rows) == batch.Rows() { // reading the weights reports err
			return batch
		}
		*droppedCount += batch.Rows() - len(rows)
		return batch.Select(numeric.Convert[int](rows))
	}
	return func(yield func(*data.Table, error) bool) {
		for batch, err := range batches {
			if err == nil {
				batch = filterBatch(batch)
			}
			if !yield(batch, err) {
				return
			}
		}
	}
}
