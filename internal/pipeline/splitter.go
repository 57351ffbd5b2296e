package pipeline

import (
	"fmt"
	"slices"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/audit"
	"github.com/percept/percept/internal/config"
	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/model"
	"github.com/percept/percept/internal/preprocess"
	"github.com/percept/percept/internal/split"
	"github.com/percept/percept/internal/target"
)

// A SplitPlan is the rule that every partition of a table's rows obeys.
type SplitPlan struct {
	Splitter split.Splitter
	// Kind and Column are empty for a random split.
	Kind   model.SplitKind
	Column string
	// KeyCount is the number of groups, times or distinct rows, which limits the number of folds.
	KeyCount int
	// DuplicateCount is the number of duplicate rows, if Splitter keeps the copies of a row together, and otherwise 0.
	DuplicateCount int
}

// PlanSplits returns the plan for some rows of table, which obeys the group or time column of options.
// Without one, the split is random and keeps the copies of a row together. labels, unless nil, stratify it.
func PlanSplits(table *data.Table, rows, labels []int32, options config.Options) (SplitPlan, error) {
	switch {
	case options.GroupColumn != "":
		column, err := findKeyColumn(table, options.GroupColumn, rows)
		if err != nil {
			return SplitPlan{}, err
		}
		return planGroupedSplits(column, rows, labels, options.Seed), nil
	case options.TimeColumn != "":
		column, err := findTimeColumn(table, options.TimeColumn, rows)
		if err != nil {
			return SplitPlan{}, err
		}
		return planTimeOrderedSplits(column, rows), nil
	}
	return planRandomSplits(table, rows, labels, options)
}

func planGroupedSplits(column *data.Column, rows, labels []int32, seed uint64) SplitPlan {
	keys := split.NewKeys(rows, column.String)
	splitter := split.Grouped{Keys: keys, Labels: labels, Seed: seed}
	return SplitPlan{Splitter: splitter, Kind: model.Grouped, Column: column.Name, KeyCount: keys.Count}
}

func planTimeOrderedSplits(column *data.Column, rows []int32) SplitPlan {
	times := split.NewKeys(rows, column.Number)
	splitter := split.TimeOrdered{Times: times}
	return SplitPlan{Splitter: splitter, Kind: model.TimeOrdered, Column: column.Name, KeyCount: times.Count}
}

func planRandomSplits(table *data.Table, rows, labels []int32, options config.Options) (SplitPlan, error) {
	plan := SplitPlan{Splitter: split.Shuffled{Labels: labels, Seed: options.Seed}, KeyCount: len(rows)}
	if options.Format1Rules {
		return plan, nil
	}
	_, usedColumns, err := selectFeatures(table, nil, options)
	if err != nil {
		return plan, err
	}
	if keys, found := audit.FindCopies(usedColumns, rows); found {
		plan.Splitter = split.Grouped{Keys: keys, Labels: labels, Seed: options.Seed}
		plan.KeyCount = keys.Count
		// Copies may differ in an ignored column.
		plan.DuplicateCount = max(audit.CountDuplicates(table, rows), len(rows)-keys.Count)
	}
	return plan, nil
}

// DescribeDuplicates returns the notice for a plan whose DuplicateCount is not 0.
func (s SplitPlan) DescribeDuplicates() diagnostic.Diagnostic {
	return diagnostic.Infof(DuplicateRows, "duplicate rows: %d; the copies of a row stay in one fold", s.DuplicateCount)
}

// findTimeColumn is findKeyColumn for dates or numbers.
func findTimeColumn(table *data.Table, name string, rows []int32) (*data.Column, error) {
	column, err := findKeyColumn(table, name, rows)
	if err != nil || column.Type == data.Date {
		return column, err
	}
	numbers, err := preprocess.AsNumbers(table, column)
	if err != nil {
		return nil, fmt.Errorf("time must be dates or numbers: %w", err)
	}
	return numbers, nil
}

// findKeyColumn returns the column that name selects, which must have a scalar value in each of rows.
func findKeyColumn(table *data.Table, name string, rows []int32) (*data.Column, error) {
	columns, err := target.FindColumns(table, name)
	if err != nil {
		return nil, fmt.Errorf("cannot find the column to split by: %w", err)
	}
	column := columns[0]
	if len(columns) > 1 || column.Type == data.Vector {
		return nil, fmt.Errorf("a split needs one column of single values, and %q is not one", name)
	}
	if i := slices.IndexFunc(rows, func(row int32) bool { return column.Missing(int(row)) }); i >= 0 {
		return nil, fmt.Errorf("%s: column %q is empty, so the row has no fold", table.Where(int(rows[i])), column.Name)
	}
	return column, nil
}
