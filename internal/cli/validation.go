package cli

import (
	"fmt"
	"slices"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/target"
)

// addValidation reads a file as eval would, and appends it to a task's table as the rows that only validate.
func (a *app) addValidation(t *task, path string, reading data.Options) error {
	reading.Expect = nil
	for _, c := range t.table.Columns {
		reading.Expect = append(reading.Expect, c.Field)
	}
	more, err := a.readData([]string{path}, reading)
	if err != nil {
		return err
	}
	for _, note := range renderNotes(more) {
		a.say("%s: %s", sourceName(path), note)
	}
	if more.Columns, err = t.alignedColumns(more); err != nil {
		return fmt.Errorf("%s cannot validate: %w", sourceName(path), err)
	}
	all, err := data.Join(func(yield func(*data.Table, error) bool) { _ = yield(t.table, nil) && yield(more, nil) })
	if err != nil {
		return err
	}
	for row := t.table.Rows(); row < all.Rows(); row++ {
		t.options.Validation = append(t.options.Validation, row)
	}
	copyNotes(all, t.table)
	t.table = all
	return nil
}

// alignedColumns returns another table's columns in the order of the task's. One that no model will read may be absent.
func (t *task) alignedColumns(other *data.Table) (columns []*data.Column, err error) {
	var ignored []*data.Column
	for _, names := range t.options.Ignore {
		found, _ := target.FindColumns(t.table, names) // Fit reports a wrong name
		ignored = append(ignored, found...)
	}
	for _, own := range t.table.Columns {
		c, err := other.Find(own.Name)
		if err != nil && own.Type != data.ID && !slices.Contains(ignored, own) {
			return nil, err
		} else if err != nil {
			filler := data.Table{Columns: []*data.Column{own}}
			c = filler.Select(make([]int, other.Rows())).Columns[0]
		}
		c.Name, columns = own.Name, append(columns, c)
	}
	return columns, nil
}
