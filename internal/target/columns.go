package target

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/diagnostic"
)

// ErrNoTarget reports that neither the user nor the file named a target.
var ErrNoTarget = errors.New("name the target, the column to predict")

// Find is FindColumns for targets. An empty list selects the targets that the file marks.
func Find(table *data.Table, list string) ([]*data.Column, error) {
	list = cmp.Or(list, table.Target)
	if list == "" {
		const maxListedNames = 50
		var names []string
		for _, column := range table.Columns {
			names = append(names, column.Name)
		}
		return nil, fmt.Errorf("%w: one of %s", ErrNoTarget, diagnostic.QuoteListUpTo(names, maxListedNames))
	}
	targets, err := FindColumns(table, list)
	if err != nil {
		return nil, fmt.Errorf("unknown target: %w", err)
	}
	for _, column := range targets {
		if column.Type == data.Vector {
			return nil, fmt.Errorf("target %q is a vector, expected one class or number per row", column.Name)
		}
	}
	return targets, nil
}

// FindColumns returns the columns in a comma-separated list of names or 1-based positions.
// If the whole list is the name of a column, it returns that column.
func FindColumns(table *data.Table, list string) ([]*data.Column, error) {
	if column, err := table.Find(list); err == nil {
		return []*data.Column{column}, nil
	}
	var columns []*data.Column
	for item := range strings.SplitSeq(list, ",") {
		column, err := findColumn(table, strings.TrimSpace(item))
		if err != nil {
			return nil, err
		}
		if slices.Contains(columns, column) {
			return nil, fmt.Errorf("column %q is named twice", column.Name)
		}
		columns = append(columns, column)
	}
	return columns, nil
}

// findColumn returns the column with the given name or else at the given 1-based position.
func findColumn(table *data.Table, nameOrPosition string) (*data.Column, error) {
	column, err := table.Find(nameOrPosition)
	if err == nil {
		return column, nil
	}
	if position, _ := strconv.Atoi(nameOrPosition); position >= 1 && position <= len(table.Columns) {
		return table.Columns[position-1], nil
	}
	return nil, err
}

// DropUnlabelledRows returns the rows that have a value in at least one of the target columns.
func DropUnlabelledRows(columns []*data.Column, rows []int32) []int32 {
	return slices.DeleteFunc(slices.Clone(rows), func(row int32) bool {
		return !slices.ContainsFunc(columns, func(column *data.Column) bool { return !column.Missing(int(row)) })
	})
}

// FilterLabelledRows is DropUnlabelledRows, with an error if no row is left.
func FilterLabelledRows(columns []*data.Column, rows []int32) ([]int32, error) {
	labelledRows := DropUnlabelledRows(columns, rows)
	if len(labelledRows) == 0 {
		return nil, fmt.Errorf("no row has a value for the target %q", columns[0].Name)
	}
	return labelledRows, nil
}
