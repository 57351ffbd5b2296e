package target

import (
	"fmt"
	"math"
	"strings"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/preprocess"
)

// ReadLabels returns each row's index in Classes, or preprocess.UnknownLevel if its cell is missing or is not a class.
func (s *Spec) ReadLabels(column *data.Column) []int32 {
	categories := preprocess.AsLevels(column)
	classIndices := preprocess.NewLevelIndex(s.Classes).MapLevels(categories)
	labels := make([]int32, categories.Len())
	for row := range labels {
		if categories.Missing(row) {
			labels[row] = preprocess.UnknownLevel
		} else {
			labels[row] = int32(classIndices[categories.Code(row)])
		}
	}
	return labels
}

// ReadValues returns the targets of a regression, or the 0s and 1s of a multilabel task, in row-major order.
// They are not scaled, and a missing one is NaN.
func (s *Spec) ReadValues(table *data.Table, columns []*data.Column) ([]float64, error) {
	convertColumn := preprocess.AsNumbers
	if s.Task == Multilabel {
		convertColumn = convertToIndicators
	}
	values := make([]float64, table.Rows()*len(columns))
	for columnIndex, column := range columns {
		numbers, err := convertColumn(table, column)
		if err != nil {
			return nil, err
		}
		for row := range numbers.Len() {
			values[row*len(columns)+columnIndex] = numbers.Number(row)
		}
	}
	return values, nil
}

// ListValues returns one column of values [rowCount, columnCount] in the given rows, without the missing ones.
func ListValues(values []float64, columnCount int, rows []int32, columnIndex int) []float64 {
	column := make([]float64, 0, len(rows))
	for _, row := range rows {
		if value := values[int(row)*columnCount+columnIndex]; !math.IsNaN(value) {
			column = append(column, value)
		}
	}
	return column
}

// convertToIndicators converts a column of booleans, in any spelling, to 0s and 1s.
func convertToIndicators(table *data.Table, column *data.Column) (*data.Column, error) {
	values := make([]float64, column.Len())
	for row := range values {
		if value := column.Number(row); column.Type == data.Number && (value == 0 || value == 1) {
			values[row] = value
			continue
		}
		switch strings.ToLower(column.String(row)) {
		case "":
			values[row] = math.NaN()
		case "1", "true", "yes", "t", "y":
			values[row] = 1
		case "0", "false", "no", "f", "n":
			values[row] = 0
		default:
			return nil, fmt.Errorf("%s, column %q: %q is not a boolean; several targets must be all numbers or all 0 or 1",
				table.Where(row), column.Name, column.String(row))
		}
	}
	return data.Numbers(column.Name, values), nil
}
