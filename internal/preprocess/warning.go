package preprocess

import (
	"fmt"
	"math"
	"slices"

	"github.com/percept/percept/data"
)

// An InputWarning counts the cells of a column that are outside the training distribution.
type InputWarning struct {
	Column  string
	Problem string
	Cells   int
	Example string // the first such cell and its location
}

// missingCellProblem is the InputWarning.Problem of a missing cell in a column that had none in training.
const missingCellProblem = "an empty cell (it had none in training)"

// ReportWarnings calls report for each problem of each column in the given rows.
// It judges each cell alone, so that the result does not depend on how rows are divided into batches.
func (b *BoundEncoder) ReportWarnings(rows []int32, report func(InputWarning)) {
	for i := range b.bindings {
		feature := &b.Features[i]
		if b.wasComplete(feature) && b.columns[i].Summary().Missing > 0 {
			reportMissingCells(feature.Column, b.table, b.columns[i], rows, report)
		}
		if warning := b.bindings[i].collectWarning(b.table, b.columns[i], rows); warning.Cells > 0 {
			warning.Column = feature.Column
			report(warning)
		}
	}
}

// wasComplete reports whether the column of feature is known to have had no missing cell in training.
func (e *Encoder) wasComplete(feature *Feature) bool {
	switch {
	case feature.Complete != nil:
		return *feature.Complete
	case feature.Number != nil: // an older file records it only by the absence of an indicator input
		return !e.Unscaled && !feature.Number.Flag
	case feature.Date != nil:
		return !feature.Date.Trend.Flag
	}
	return feature.Category != nil && !feature.Category.Missing
}

// hasMissingCell reports whether column has a missing cell in any of rows.
func hasMissingCell(column *data.Column, rows []int32) bool {
	return column.Summary().Missing > 0 && slices.ContainsFunc(rows, func(row int32) bool { return column.Missing(int(row)) })
}

// reportMissingCells calls report if column, which the model knows by name, has a missing cell in rows.
func reportMissingCells(name string, table *data.Table, column *data.Column, rows []int32, report func(InputWarning)) {
	check := binding{needsWarning: column.Missing, describeProblem: func() string { return missingCellProblem }}
	if warning := check.collectWarning(table, column, rows); warning.Cells > 0 {
		warning.Column = name
		report(warning)
	}
}

// collectWarning returns the warning for rows of the bound column, without its Column. Cells is 0 if there is none.
func (b *binding) collectWarning(table *data.Table, column *data.Column, rows []int32) InputWarning {
	var warning InputWarning
	if b.needsWarning == nil {
		return warning
	}
	for _, row := range rows {
		if !b.needsWarning(int(row)) {
			continue
		}
		if warning.Cells == 0 {
			warning.Problem = b.describeProblem()
			warning.Example = table.Where(int(row))
			if !column.Missing(int(row)) {
				warning.Example = fmt.Sprintf("%q at %s", formatCell(column, int(row)), warning.Example)
			}
		}
		warning.Cells++
	}
	return warning
}

// formatCell returns a cell's text for a message. A very large number gets an exponent.
func formatCell(column *data.Column, row int) string {
	if value := column.Number(row); column.Type == data.Number && math.Abs(value) >= 1e21 {
		return fmt.Sprint(value)
	}
	return column.String(row)
}
