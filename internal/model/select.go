package model

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/numeric"
)

// ValidateTable returns an error if table is nil or inconsistent.
func ValidateTable(table *data.Table) error {
	if table == nil {
		return errors.New("there is no table")
	}
	return table.Validate()
}

// FindColumns returns the columns of table with the given names.
func FindColumns(table *data.Table, names []string) ([]*data.Column, error) {
	columns := make([]*data.Column, len(names))
	for i, name := range names {
		column, err := table.Find(name)
		if err != nil {
			return nil, err
		}
		columns[i] = column
	}
	return columns, nil
}

// SelectRows checks row indices against table, and returns them sorted and distinct. nil selects all rows.
func SelectRows(table *data.Table, rows []int) ([]int32, error) {
	switch rowCount := table.Rows(); {
	case rowCount == 0 || rows != nil && len(rows) == 0:
		return nil, errors.New("the data has no rows")
	case rowCount > math.MaxInt32:
		return nil, fmt.Errorf("the data has %d rows, past the limit of %d", rowCount, math.MaxInt32)
	case rows == nil:
		return dataset.MakeIndices(rowCount), nil
	case slices.Min(rows) < 0 || slices.Max(rows) >= rowCount:
		return nil, diagnostic.SettingErrorf("rows must be from 0 to %d, got %d to %d",
			rowCount-1, slices.Min(rows), slices.Max(rows))
	}
	selected := numeric.Convert[int32](rows)
	slices.Sort(selected)
	return slices.Compact(selected), nil
}
