package parquet

import (
	"cmp"
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/percept/percept/internal/read/draft"
	"github.com/percept/percept/internal/read/sparkvector"
)

// findSparkVector returns the leaf for group, if it has the schema of Spark ML's VectorUDT.
func findSparkVector(group *parquet.Column) (leaf, bool) {
	hasName := func(field *parquet.Column, name string) bool { return field.Name() == name }
	if !slices.EqualFunc(group.Columns(), sparkvector.FieldNames, hasName) {
		return leaf{}, false
	}
	var leaves []leaf
	for i, kind := range []parquet.Kind{parquet.Int32, parquet.Int32, parquet.Double} {
		field := group.Columns()[i+1]
		if len(field.Columns()) == 1 {
			field = itemOf(field)
		}
		repetitionLevel := min(i, 1) // size is a scalar
		if !field.Leaf() || field.Type().Kind() != kind || field.MaxRepetitionLevel() != repetitionLevel {
			return leaf{}, false
		}
		leaves = append(leaves, leaf{index: field.Index(), list: i > 0})
	}
	values := leaves[2]
	values.sparseLeaves = leaves[:2]
	values.vectorBuilder = new(sparkvector.Builder)
	return values, true
}

// readSparkVectors appends the next rowCount rows to column. c is the cursor of the values.
func (c *cursor) readSparkVectors(column *draft.Column, rowCount int, s *scratch) error {
	const bytesPerCell = 4
	var row sparkvector.Row
	for range rowCount {
		row = sparkvector.Row{Indices: row.Indices[:0], Values: row.Values[:0]}
		err := cmp.Or(
			c.sparseCursors[0].visitRow(s, func(size parquet.Value) { row.IsSparse, row.Size = true, int64(size.Int32()) }),
			c.sparseCursors[1].visitRow(s, func(index parquet.Value) { row.Indices = append(row.Indices, index.Int32()) }),
			c.visitRow(s, func(value parquet.Value) { row.Values = append(row.Values, float32(value.Double())) }))
		if err != nil {
			return err
		}
		cellCount, err := c.vectorBuilder.Add(column, row)
		if err := cmp.Or(err, c.budget.spend(int64(cellCount-len(row.Values))*bytesPerCell)); err != nil {
			return err
		}
	}
	return nil
}

// visitRow passes the non-null values of the next row to visit.
func (c *cursor) visitRow(s *scratch, visit func(parquet.Value)) error {
	return c.scanRow(func(count int) error {
		for count > 0 {
			values, err := c.next(count, s)
			if err != nil {
				return err
			}
			for _, value := range values {
				if !value.IsNull() {
					visit(value)
				}
			}
			count -= len(values)
		}
		return nil
	})
}
