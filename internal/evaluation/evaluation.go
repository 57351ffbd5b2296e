// Package evaluation compares predictions with true targets: metrics, their confidence intervals, and decision thresholds.
package evaluation

import (
	"context"
	"errors"
	"fmt"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/model"
	"github.com/percept/percept/internal/preprocess"
)

// An Evaluation is a model's comparison on some rows of a table.
type Evaluation struct {
	Model      *model.Model
	Comparison Comparison
	// FoldRows are the rows that each fold's members predicted, if the predictions are out-of-fold. Otherwise it is nil.
	FoldRows [][]int32
}

// Evaluate predicts the labelled ones among the selected rows of table. nil selects all rows.
func Evaluate(ctx context.Context, m *model.Model, table *data.Table, selected []int, threadCount int) (*Evaluation, error) {
	spec := &m.Scorer.Rule.Target
	rows, targets, err := ReadLabelledRows(m, table, selected)
	if err != nil {
		return nil, err
	}
	predictions, err := m.PredictRows(ctx, table, rows, threadCount)
	if err != nil {
		return nil, err
	}
	if targets.Labels != nil {
		column, _ := table.Find(spec.Columns[0]) // the labels came from it
		predictions.Warnings = appendUnseenClassWarning(predictions.Warnings, table, column, targets.Labels, rows)
	}
	return &Evaluation{
		Model: m, Comparison: Comparison{Predictions: predictions, Targets: targets, ThreadCount: threadCount},
	}, nil
}

func appendUnseenClassWarning(
	warnings []preprocess.InputWarning, table *data.Table, column *data.Column, labels, rows []int32,
) []preprocess.InputWarning {
	warning := preprocess.InputWarning{Column: column.Name, Problem: "a class not seen in training, which counts as a mistake"}
	for _, row := range rows {
		if labels[row] >= 0 {
			continue
		}
		if warning.Cells == 0 {
			warning.Example = fmt.Sprintf("%q at %s", column.String(int(row)), table.Where(int(row)))
		}
		warning.Cells++
	}
	if warning.Cells == 0 {
		return warnings
	}
	return append(warnings, warning)
}

// CheckTable returns an error if table cannot be the one that was evaluated.
func (e *Evaluation) CheckTable(table *data.Table) error {
	if e == nil {
		return errors.New("the evaluation did not come from a model")
	}
	targets := e.Comparison.Targets
	rowCount := len(targets.Labels) + len(targets.Values)/len(e.Comparison.Rule.Target.Columns)
	if table.Rows() != rowCount {
		return fmt.Errorf("the table is not the one that was evaluated: it has %d rows, not %d", table.Rows(), rowCount)
	}
	return model.ValidateTable(table)
}
