package typing_test

import (
	"testing"

	"github.com/percept/percept/internal/read/typing"
)

func TestIDColumns(t *testing.T) {
	runInferenceCases(t, []inferenceCase{
		{
			name:         "named id",
			columnName:   "id",
			cells:        splitCells("17|4|99"),
			expectedType: typing.ID,
		},
		{
			name:         "named id, with strings",
			columnName:   "ID",
			cells:        splitCells("ab|cd|ef"),
			expectedType: typing.ID,
		},
		{
			name:         "row numbers from 0",
			cells:        generateCells("%d", 0, 1, 10),
			expectedType: typing.ID,
		},
		{
			name:         "row numbers from 1",
			cells:        generateCells("%d", 1, 1, 10),
			expectedType: typing.ID,
		},
		{
			name:         "distinct codes with digits",
			cells:        generateCells("%d-VHVEG", 7590, 13, 20),
			expectedType: typing.ID,
		},
		{
			name:         "distinct integers with an _id suffix",
			columnName:   "customer_id",
			cells:        generateCells("%d", 1000, 7, 20),
			expectedType: typing.ID,
		},
		{
			name:         "distinct integers with a camel-case suffix",
			columnName:   "customerID",
			cells:        generateCells("%d", 1000, 7, 20),
			expectedType: typing.ID,
		},
		{
			name:         "digits beyond float64 precision are kept",
			columnName:   "id",
			cells:        splitCells("12345678901234567891|12345678901234567892"),
			expectedType: typing.ID,
		},
	})
}

func TestColumnsThatAreNotIDs(t *testing.T) {
	runInferenceCases(t, []inferenceCase{
		{
			name:         "too few row numbers",
			cells:        generateCells("%d", 1, 1, 9),
			expectedType: typing.Number,
		},
		{
			name:         "a counter named like a measurement",
			columnName:   "day",
			cells:        generateCells("%d", 1, 1, 60),
			expectedType: typing.Number,
		},
		{
			name:         "distinct integers without an id name",
			cells:        generateCells("%d", 1000, 7, 60),
			expectedType: typing.Number,
		},
		{
			name:         "an upper-case name that ends in ID",
			columnName:   "COVID",
			cells:        generateCells("%d", 1000, 7, 20),
			expectedType: typing.Number,
		},
		{
			name:         "fractions",
			columnName:   "id",
			cells:        splitCells("0.5|1.5|2.5"),
			expectedType: typing.Number,
		},
		{
			name:         "repeated integers with an _id suffix are levels",
			columnName:   "store_id",
			cells:        repeatCells("11|12|13|14", 5),
			expectedType: typing.Category,
		},
		{
			name:         "dates",
			columnName:   "id",
			cells:        splitCells("2024-01-01|2024-01-02"),
			expectedType: typing.Date,
		},
		{
			name:         "KeepIDs",
			columnName:   "id",
			cells:        splitCells("17|4|99"),
			options:      typing.Options{KeepIDs: true},
			expectedType: typing.Number,
		},
		{
			name:         "a target",
			cells:        generateCells("%d", 1, 1, 10),
			options:      typing.Options{Targets: []string{"value"}},
			expectedType: typing.Number,
		},
	})
}

func TestRowNumbersThatAreTheOnlyInputStayNumbers(t *testing.T) {
	sheet := buildSheet([]string{"value", "label"}, generateCells("%d", 1, 1, 60), repeatCells("a|b", 30))
	fields, err := typing.Settle(sheet, &typing.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if fields[0].Type != typing.Number {
		t.Errorf("type = %d, expected Number", fields[0].Type)
	}
}
