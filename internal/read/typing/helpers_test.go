package typing_test

import (
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/internal/read/draft"
	"github.com/percept/percept/internal/read/readtest"
	"github.com/percept/percept/internal/read/typing"
)

// firstDataLine is the line number of the row below the header.
const firstDataLine = 2

// An inferenceCase is the cells of the first column of a table, and what they must become.
type inferenceCase struct {
	name       string
	columnName string // "value" if empty
	cells      []string
	neighbor   []string // the cells of the second column; a constant if nil
	options    typing.Options

	expectedType     typing.Type
	expectedCells    []string // nil if the cells keep their text; "" for a missing cell
	expectedSpelling func(cell.Spelling) bool
	rejectedCell     string // if set, inference must fail on this cell
}

// runInferenceCases runs each case on a sheet of strings. It also runs it through the CSV
// reader, which parses plain columns as it reads them, and must give the same result.
func runInferenceCases(t *testing.T, cases []inferenceCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			if c.columnName == "" {
				c.columnName = "value"
			}
			if c.neighbor == nil {
				c.neighbor = slices.Repeat([]string{"k"}, len(c.cells))
			}
			if c.expectedCells == nil {
				c.expectedCells = c.cells
			}
			names := []string{c.columnName, "neighbor", "label"}
			columns := [][]string{c.cells, c.neighbor, slices.Repeat([]string{"a"}, len(c.cells))}
			sheet := buildSheet(names, columns...)
			fields, err := typing.Settle(sheet, &c.options)
			switch {
			case c.rejectedCell != "":
				checkRejection(t, c, err)
			case err != nil:
				t.Fatal(err)
			default:
				checkColumn(t, c, fields[0].Type, formatCells(sheet.Columns[0]))
				if c.expectedSpelling != nil && !c.expectedSpelling(fields[0].Spelling) {
					t.Errorf("unexpected spelling %+v", fields[0].Spelling)
				}
			}
			t.Run("CSV", func(t *testing.T) {
				table, err := data.Read(strings.NewReader(formatCSV(t, names, columns)), "t.csv", convertOptions(c.options))
				switch {
				case c.rejectedCell != "":
					checkRejection(t, c, err)
				case err != nil:
					t.Fatal(err)
				default:
					checkColumn(t, c, typing.Type(table.Columns[0].Type), readtest.Cells(table.Columns[0]))
				}
			})
		})
	}
}

func checkColumn(t *testing.T, c inferenceCase, actualType typing.Type, actualCells []string) {
	t.Helper()
	if actualType != c.expectedType {
		t.Errorf("type = %s, expected %s", data.Type(actualType), data.Type(c.expectedType))
	}
	if !slices.Equal(actualCells, c.expectedCells) {
		t.Errorf("cells = %q, expected %q", actualCells, c.expectedCells)
	}
}

func checkRejection(t *testing.T, c inferenceCase, err error) {
	t.Helper()
	located, ok := errors.AsType[*draft.LocatedError](err)
	if !ok {
		t.Fatalf("error = %v, expected a LocatedError", err)
	}
	expectedLine := firstDataLine + slices.Index(c.cells, c.rejectedCell)
	if located.Origin.Line != expectedLine || located.QuotedColumn != cell.Quote(c.columnName) {
		t.Errorf("error = %v, expected one at line %d of column %q", err, expectedLine, c.columnName)
	}
}

// buildSheet returns a sheet whose cells are all strings.
func buildSheet(names []string, columns ...[]string) *draft.Sheet {
	sheet := new(draft.Sheet)
	for i, cells := range columns {
		column := sheet.Column(names[i])
		for _, text := range cells {
			column.AddWord(text)
		}
	}
	sheet.AddRows(len(columns[0]), draft.Origin{Line: firstDataLine})
	return sheet
}

// formatCells returns the cells of a converted column as readtest.Cells does.
func formatCells(column *draft.Column) []string {
	cells := make([]string, column.Len())
	for row := range cells {
		if column.Kind != draft.Vector {
			cells[row] = column.Text(row)
		} else if vector := column.Vectors.Row(row); !draft.AllMissing(vector) {
			cells[row] = fmt.Sprint(vector)
		}
	}
	return cells
}

func formatCSV(t *testing.T, names []string, columns [][]string) string {
	records := [][]string{names}
	for row := range columns[0] {
		var record []string
		for _, cells := range columns {
			record = append(record, cells[row])
		}
		records = append(records, record)
	}
	var text strings.Builder
	if err := csv.NewWriter(&text).WriteAll(records); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// convertOptions returns the equivalent data.Options for a comma-separated file with a header.
func convertOptions(options typing.Options) data.Options {
	converted := data.Options{
		Delimiter:  ",",
		Header:     "yes",
		DateOrder:  options.DateOrder,
		Missing:    options.Missing,
		NotMissing: options.NotMissing,
		Targets:    options.Targets,
		KeepIDs:    options.KeepIDs,
	}
	switch options.Decimal {
	case cell.Point:
		converted.Decimal = "point"
	case cell.Comma:
		converted.Decimal = "comma"
	}
	if options.Types != nil {
		converted.Types = map[string]data.Type{}
	}
	for name, columnType := range options.Types {
		converted.Types[name] = data.Type(columnType)
	}
	for _, field := range options.Expect {
		converted.Expect = append(converted.Expect, data.Field{
			Name:     field.Name,
			Type:     data.Type(field.Type),
			Width:    field.Width,
			Spelling: data.Spelling(field.Spelling),
		})
	}
	return converted
}

// splitCells splits text at each "|".
func splitCells(text string) []string { return strings.Split(text, "|") }

// repeatCells repeats the cells of splitCells(text) count times.
func repeatCells(text string, count int) []string { return slices.Repeat(splitCells(text), count) }

// generateCells returns count cells that format the integers start, start+step and so on.
func generateCells(format string, start, step, count int) []string {
	cells := make([]string, count)
	for i := range cells {
		cells[i] = fmt.Sprintf(format, start+i*step)
	}
	return cells
}

// declareType returns the options that declare the type of the column "value".
func declareType(columnType typing.Type) typing.Options {
	return typing.Options{Types: map[string]typing.Type{"value": columnType}}
}

// expectField returns the options that read the column "value" as a training table had it.
func expectField(columnType typing.Type, spelling cell.Spelling) typing.Options {
	return typing.Options{Expect: []typing.Field{{Name: "value", Type: columnType, Spelling: spelling}}}
}
