// Package audit detects what distorts validation scores: target leakage, duplicate rows and outliers.
package audit

import "github.com/percept/percept/internal/target"

// Targets holds the target of each row of a table: a class, or ColumnCount numbers.
type Targets struct {
	Labels      []int32
	Values      []float64 // [rowCount, ColumnCount], if Labels is nil; NaN is missing
	ColumnCount int
}

// Value returns the numeric target in the given row and column.
func (t Targets) Value(row int32, column int) float64 { return t.Values[int(row)*t.ColumnCount+column] }

// listValues returns the numeric targets of rows in one column, without the missing ones.
func (t Targets) listValues(rows []int32, column int) []float64 {
	return target.ListValues(t.Values, t.ColumnCount, rows, column)
}
