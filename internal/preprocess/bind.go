package preprocess

import (
	"fmt"
	"slices"

	"github.com/percept/percept/data"
)

// A BoundEncoder is an Encoder whose features are matched to the columns of one table.
type BoundEncoder struct {
	*Encoder
	table    *data.Table
	columns  []*data.Column // of each feature
	bindings []binding      // of each feature
}

// A binding encodes the cells of one column.
type binding struct {
	encodeCell func(row int, out *writer)
	// encodeStrided is an optional, faster encodeCell for a dense matrix. It writes the inputs of rows[i] at dst[i*stride].
	encodeStrided func(dst []float32, stride int, rows []int32)
	// needsWarning reports whether a cell is outside the training distribution. It is nil if no cell is.
	needsWarning func(row int) bool
	// describeProblem returns InputWarning.Problem for such cells.
	describeProblem func() string

	// A feature with target statistics also has these.
	// findLevel returns a cell's index among the levels of the statistics, or UnknownLevel.
	findLevel      func(row int) int
	isUnknownLevel func(row int) bool // the level has neither statistics nor a one-hot input
	// withStatistics returns an encodeCell that takes the statistics from getStatistics, and may hide the cell's level.
	withStatistics func(getStatistics func(row int) (inputs []float32, isHidden bool)) func(row int, out *writer)
}

// Bind matches the encoder's features to the columns of table by name.
func (e *Encoder) Bind(table *data.Table) (*BoundEncoder, error) {
	bound := &BoundEncoder{
		Encoder:  e,
		table:    table,
		columns:  make([]*data.Column, len(e.Features)),
		bindings: make([]binding, len(e.Features)),
	}
	columnsByName := make(map[string]*data.Column, len(table.Columns))
	for _, column := range table.Columns {
		columnsByName[column.Name] = column
	}
	for i, feature := range e.Features {
		var err error
		column := columnsByName[feature.Column]
		if column == nil {
			column, err = e.findFallbackColumn(table, feature.Column)
			if err != nil {
				return nil, fmt.Errorf("the data lacks a column that the model needs: %w", err)
			}
		}
		bound.columns[i] = column
		bound.bindings[i], err = e.encodings[i].bind(table, column)
		if err != nil {
			return nil, err
		}
		if err := e.checkMissingCells(table, column); err != nil {
			return nil, err
		}
	}
	return bound, nil
}

// Columns returns the table's column for each feature.
func (b *BoundEncoder) Columns() []*data.Column { return b.columns }

// findFallbackColumn returns the column for a feature whose name has no exact match: one that
// Table.Find matches or, if the only feature is a vector, all input columns stacked.
func (e *Encoder) findFallbackColumn(table *data.Table, name string) (*data.Column, error) {
	column, err := table.Find(name)
	if err == nil && slices.ContainsFunc(e.Features, func(f Feature) bool { return f.Column == column.Name }) {
		err = fmt.Errorf("%q is another column of the model, not %q", column.Name, name)
	}
	if err == nil || !e.isSingleVector() {
		return column, err
	}
	stacked, stackErr := stackColumns(table, e.width)
	if stackErr != nil {
		return nil, fmt.Errorf("%w; and %w", err, stackErr)
	}
	return stacked, nil
}

// checkMissingCells returns an error if RejectMissing is set and column has a missing value.
func (e *Encoder) checkMissingCells(table *data.Table, column *data.Column) error {
	if !e.RejectMissing {
		return nil
	}
	for row := range column.Len() {
		if hasMissingValue(column, row) {
			return fmt.Errorf("%s, column %q: a value is missing, and an imported network cannot impute it; fill it in first",
				table.Where(row), column.Name)
		}
	}
	return nil
}

// hasMissingValue reports whether a cell is missing, or is a vector with a missing element.
func hasMissingValue(column *data.Column, row int) bool {
	if column.Type != data.Vector {
		return column.Missing(row)
	}
	values, _ := column.Matrix().Row(row)
	return HasNaN(values)
}
