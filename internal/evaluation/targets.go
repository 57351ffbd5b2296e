package evaluation

import (
	"fmt"
	"slices"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/model"
	"github.com/percept/percept/internal/target"
)

// Targets are the true targets of every row of a table.
type Targets struct {
	Labels []int32   // of a classification: a class index, or ^i for UnseenClasses[i]
	Values []float64 // of any other task: [rows, target columns], with NaN for a missing one

	UnseenClasses []string // those that the model lacks
}

// ReadTargets reads the target columns of table by spec.
func ReadTargets(spec *target.Spec, table *data.Table, columns []*data.Column) (Targets, error) {
	if spec.Task == target.Classify {
		return Targets{Labels: spec.ReadLabels(columns[0])}, nil
	}
	values, err := spec.ReadValues(table, columns)
	return Targets{Values: values}, err
}

// ReadLabelledRows returns those of the selected rows of table that have a target of m, and the targets. nil selects all rows.
// If table has the weight column of m, it omits the rows of weight 0.
func ReadLabelledRows(m *model.Model, table *data.Table, selected []int) (rows []int32, targets Targets, err error) {
	spec := &m.Scorer.Rule.Target
	if err := model.ValidateTable(table); err != nil {
		return nil, targets, err
	}
	if rows, err = model.SelectRows(table, selected); err != nil {
		return nil, targets, err
	}
	columns, err := model.FindColumns(table, spec.Columns)
	if err != nil {
		return nil, targets, fmt.Errorf("scoring needs the target: %w", err)
	}
	if rows, err = target.FilterLabelledRows(columns, rows); err != nil {
		return nil, targets, err
	}
	if _, err := table.Find(m.Options.WeightColumn); err == nil {
		if rows, err = target.DropZeroWeightRows(table, m.Options.WeightColumn, rows); err != nil {
			return nil, targets, err
		}
	}
	if len(rows) == 0 {
		return nil, targets, fmt.Errorf("every labelled row has a weight of 0 in column %q", m.Options.WeightColumn)
	}
	targets, err = ReadTargets(spec, table, columns)
	if targets.Labels != nil {
		targets.labelUnseenClasses(columns[0], rows)
	}
	return rows, targets, err
}

// labelUnseenClasses names the classes of rows that the model lacks. More than 30 count as one class.
func (t *Targets) labelUnseenClasses(column *data.Column, rows []int32) {
	const maxUnseenClasses = 30
	rows = slices.DeleteFunc(slices.Clone(rows), func(row int32) bool { return t.Labels[row] >= 0 })
	if len(rows) == 0 {
		return
	}
	unseen := target.InferClasses(column, rows)
	if len(unseen.Classes) > maxUnseenClasses {
		t.UnseenClasses = []string{"(unseen)"}
		return
	}
	labels := unseen.ReadLabels(column)
	for _, row := range rows {
		t.Labels[row] = ^labels[row]
	}
	t.UnseenClasses = unseen.Classes
}
