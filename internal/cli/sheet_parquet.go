package cli

import (
	"io"

	"github.com/parquet-go/parquet-go"
)

// parquetRowGroupCells bounds the cells that a parquetSheet buffers.
const parquetRowGroupCells = 1 << 21

// A parquetSheet writes batches of rows as one Parquet file, with string and double columns. Empty text is null.
type parquetSheet struct {
	output        io.Writer
	writer        *parquet.GenericWriter[any] // nil before the first batch
	values        []parquet.Value
	bufferedCells int
}

func (s *parquetSheet) write(columns []sheetColumn, rowCount int) error {
	if s.writer == nil {
		s.writer = parquet.NewGenericWriter[any](s.output, newParquetSchema(columns), parquet.Compression(&parquet.Snappy))
	}
	for i, columnWriter := range s.writer.ColumnWriters() {
		s.values = s.values[:0]
		for row := range rowCount {
			s.values = append(s.values, columns[i].getParquetValue(row, i))
		}
		if _, err := columnWriter.WriteRowValues(s.values); err != nil {
			return err
		}
	}
	s.bufferedCells += rowCount * len(columns)
	if s.bufferedCells < parquetRowGroupCells {
		return nil
	}
	s.bufferedCells = 0
	return s.writer.Flush()
}

func (s *parquetSheet) close() error {
	if s.writer == nil {
		return nil
	}
	return s.writer.Close()
}

func (c sheetColumn) getParquetValue(row, columnIndex int) parquet.Value {
	if c.text == nil {
		return parquet.DoubleValue(c.number(row)).Level(0, 0, columnIndex)
	}
	if text := c.text(row); text != "" {
		return parquet.ByteArrayValue([]byte(text)).Level(0, 1, columnIndex)
	}
	return parquet.NullValue().Level(0, 0, columnIndex)
}

func newParquetSchema(columns []sheetColumn) *parquet.Schema {
	var group orderedGroup
	for _, column := range columns {
		node := parquet.Leaf(parquet.DoubleType)
		if column.text != nil {
			node = parquet.Optional(parquet.Encoded(parquet.String(), &parquet.Plain))
		}
		group.fields = append(group.fields, parquet.Group{column.name: node}.Fields()...)
	}
	return parquet.NewSchema("predictions", group)
}

// An orderedGroup keeps its fields in order, where a parquet.Group sorts them by name.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

// Fields implements parquet.Node.
func (g orderedGroup) Fields() []parquet.Field { return g.fields }
