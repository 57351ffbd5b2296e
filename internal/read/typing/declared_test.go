package typing_test

import (
	"slices"
	"testing"

	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/internal/read/typing"
)

func TestDeclaredTypes(t *testing.T) {
	runInferenceCases(t, []inferenceCase{
		{
			name:         "numbers as a category",
			cells:        splitCells("1|2.50|3"),
			options:      declareType(typing.Category),
			expectedType: typing.Category,
		},
		{
			name:         "words as text",
			cells:        splitCells("red|blue"),
			options:      declareType(typing.Text),
			expectedType: typing.Text,
		},
		{
			name:         "words as IDs",
			cells:        splitCells("red|red"),
			options:      declareType(typing.ID),
			expectedType: typing.ID,
		},
		{
			name:          "zero-padded codes as numbers",
			cells:         splitCells("007|012"),
			options:       declareType(typing.Number),
			expectedType:  typing.Number,
			expectedCells: splitCells("7|12"),
		},
		{
			name:         "row numbers as numbers",
			cells:        generateCells("%d", 1, 1, 10),
			options:      declareType(typing.Number),
			expectedType: typing.Number,
		},
		{
			name:          "numbers with a unit",
			cells:         repeatCells("2WD|4WD", 5),
			options:       declareType(typing.Number),
			expectedType:  typing.Number,
			expectedCells: repeatCells("2|4", 5),
		},
		{
			name:          "eight digits as dates",
			cells:         splitCells("20240131|20240201"),
			options:       declareType(typing.Date),
			expectedType:  typing.Date,
			expectedCells: splitCells("2024-01-31|2024-02-01"),
		},
		{
			name:         "lists of one element as vectors",
			cells:        splitCells("[1]|[2]"),
			options:      declareType(typing.Vector),
			expectedType: typing.Vector,
		},
		{
			name:         "selected by position",
			cells:        splitCells("1|2"),
			options:      typing.Options{Types: map[string]typing.Type{"1": typing.Category}},
			expectedType: typing.Category,
		},
		{
			name:         "a word among numbers is an error",
			cells:        splitCells("1.5|2.5|about 5|3.5"),
			options:      declareType(typing.Number),
			rejectedCell: "about 5",
		},
		{
			name:         "a word among dates is an error",
			cells:        splitCells("2024-01-31|soon"),
			options:      declareType(typing.Date),
			rejectedCell: "soon",
		},
		{
			name:         "a vector of another length is an error",
			cells:        splitCells("[1, 2]|[1, 2, 3]"),
			options:      declareType(typing.Vector),
			rejectedCell: "[1, 2, 3]",
		},
	})
}

func TestDeclaringAnUnknownColumnFails(t *testing.T) {
	sheet := buildSheet([]string{"other"}, splitCells("1|2"))
	if _, err := typing.Settle(sheet, new(declareType(typing.Number))); err == nil {
		t.Error("expected an error")
	}
}

func TestExpectedFields(t *testing.T) {
	runInferenceCases(t, []inferenceCase{
		{
			name:         "no type is inferred",
			cells:        splitCells("1|2"),
			options:      expectField(typing.Category, cell.Spelling{}),
			expectedType: typing.Category,
		},
		{
			name:          "the trained decimal comma",
			cells:         splitCells("1,234|5,678"),
			options:       expectField(typing.Number, cell.Spelling{DecimalComma: true}),
			expectedType:  typing.Number,
			expectedCells: splitCells("1.234|5.678"),
		},
		{
			name:          "the trained group separator",
			cells:         splitCells("1,234|5,678"),
			options:       expectField(typing.Number, cell.Spelling{Thousands: ","}),
			expectedType:  typing.Number,
			expectedCells: splitCells("1234|5678"),
		},
		{
			name:         "the cells override the trained decimal mark",
			cells:        splitCells("1.5|1.234"),
			options:      expectField(typing.Number, cell.Spelling{DecimalComma: true}),
			expectedType: typing.Number,
		},
		{
			name:          "the trained date order",
			cells:         splitCells("01/02/2024"),
			options:       expectField(typing.Date, cell.Spelling{DateOrder: "dmy"}),
			expectedType:  typing.Date,
			expectedCells: splitCells("2024-02-01"),
		},
		{
			name:          "the cells override the trained date order",
			cells:         splitCells("01/31/2024|01/02/2024"),
			options:       expectField(typing.Date, cell.Spelling{DateOrder: "dmy"}),
			expectedType:  typing.Date,
			expectedCells: splitCells("2024-01-31|2024-01-02"),
		},
		{
			name:          "the trained unit is optional",
			cells:         splitCells("3 kg|4"),
			options:       expectField(typing.Number, cell.Spelling{Unit: "kg"}),
			expectedType:  typing.Number,
			expectedCells: splitCells("3|4"),
		},
		{
			name:         "another unit is an error",
			cells:        splitCells("3 kg|400 g"),
			options:      expectField(typing.Number, cell.Spelling{Unit: "kg"}),
			rejectedCell: "400 g",
		},
		{
			name:          "a fraction accepts percentages and booleans",
			cells:         splitCells("25%|true|no|0.5"),
			options:       expectField(typing.Number, cell.Spelling{Fraction: true}),
			expectedType:  typing.Number,
			expectedCells: splitCells("0.25|1|0|0.5"),
		},
		{
			name:          "codes are padded again",
			cells:         splitCells("2208|501.0|10001"),
			options:       expectField(typing.Category, cell.Spelling{Digits: 5}),
			expectedType:  typing.Category,
			expectedCells: splitCells("02208|00501|10001"),
		},
		{
			name:          "booleans take the trained spelling",
			cells:         splitCells("true|0|Y"),
			options:       expectField(typing.Category, cell.Spelling{True: "Yes", False: "No"}),
			expectedType:  typing.Category,
			expectedCells: splitCells("Yes|No|Yes"),
		},
		{
			name:          "the trained sentinel",
			cells:         splitCells("-999|5"),
			options:       expectField(typing.Number, cell.Spelling{Missing: []string{"-999"}}),
			expectedType:  typing.Number,
			expectedCells: splitCells("|5"),
		},
		{
			name:         "a word among numbers is an error",
			cells:        splitCells("1.5|2.5|3.5|big"),
			options:      expectField(typing.Number, cell.Spelling{}),
			rejectedCell: "big",
		},
	})
}

func TestSettlerKeepsNoStateBetweenSheets(t *testing.T) {
	settler := typing.NewSettler([]typing.Field{{Name: "value", Type: typing.Number}})
	sheet := buildSheet([]string{"value"}, splitCells("1,5"))
	if err := settler.Settle(sheet); err != nil {
		t.Fatal(err)
	}
	if cells := formatCells(sheet.Columns[0]); !slices.Equal(cells, []string{"1.5"}) {
		t.Errorf("cells = %q, expected 1.5", cells)
	}
	// The decimal comma of the first sheet must not resolve this ambiguous cell.
	if err := settler.Settle(buildSheet([]string{"value"}, []string{"1,234"})); err == nil {
		t.Error("expected an error for 1,234")
	}
}
