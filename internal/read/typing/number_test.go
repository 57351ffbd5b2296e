package typing_test

import (
	"testing"

	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/internal/read/typing"
)

func TestNumberFormats(t *testing.T) {
	runInferenceCases(t, []inferenceCase{
		{
			name:          "plain",
			cells:         splitCells("1.5|-2|0|1e3|+4|.25"),
			expectedType:  typing.Number,
			expectedCells: splitCells("1.5|-2|0|1000|4|0.25"),
		},
		{
			name:         "float64 precision",
			cells:        splitCells("1700000000.125|0.1234567890123"),
			expectedType: typing.Number,
		},
		{
			name:          "negative notations",
			cells:         splitCells("(12)|12-|−12|7"),
			expectedType:  typing.Number,
			expectedCells: splitCells("-12|-12|-12|7"),
		},
		{
			name:          "surrounding spaces",
			cells:         splitCells(" 1.5|2.5 |3"),
			expectedType:  typing.Number,
			expectedCells: splitCells("1.5|2.5|3"),
		},
		{
			name:             "values in [0, 1] are a fraction",
			cells:            splitCells("0|0.25|1"),
			expectedType:     typing.Number,
			expectedSpelling: func(s cell.Spelling) bool { return s.Fraction },
		},
		{
			name:             "other values are no fraction",
			cells:            splitCells("0|0.25|1.5"),
			expectedType:     typing.Number,
			expectedSpelling: func(s cell.Spelling) bool { return !s.Fraction },
		},
	})
}

func TestDecimalMarks(t *testing.T) {
	runInferenceCases(t, []inferenceCase{
		{
			name:             "decimal comma",
			cells:            splitCells("1,5|2,25|3"),
			expectedType:     typing.Number,
			expectedCells:    splitCells("1.5|2.25|3"),
			expectedSpelling: func(s cell.Spelling) bool { return s.DecimalComma && s.Thousands == "" },
		},
		{
			name:             "comma between thousands",
			cells:            splitCells("1,234.5|2,000|7"),
			expectedType:     typing.Number,
			expectedCells:    splitCells("1234.5|2000|7"),
			expectedSpelling: func(s cell.Spelling) bool { return !s.DecimalComma && s.Thousands == "," },
		},
		{
			name:             "point between thousands",
			cells:            splitCells("1.234,5|2.000|7"),
			expectedType:     typing.Number,
			expectedCells:    splitCells("1234.5|2000|7"),
			expectedSpelling: func(s cell.Spelling) bool { return s.DecimalComma && s.Thousands == "." },
		},
		{
			name:          "space between thousands",
			cells:         splitCells("1 234,5|2 000,25"),
			expectedType:  typing.Number,
			expectedCells: splitCells("1234.5|2000.25"),
		},
		{
			name:          "apostrophe between thousands",
			cells:         splitCells("1'234.5|2'000"),
			expectedType:  typing.Number,
			expectedCells: splitCells("1234.5|2000"),
		},
		{
			name:          "two group separators",
			cells:         splitCells("1,234,567|2,000"),
			expectedType:  typing.Number,
			expectedCells: splitCells("1234567|2000"),
		},
	})
}

func TestAmbiguousDecimalMarks(t *testing.T) {
	runInferenceCases(t, []inferenceCase{
		{
			name:         "a point defaults to the decimal mark",
			cells:        splitCells("1.234|5.678"),
			expectedType: typing.Number,
		},
		{
			name:         "a comma without evidence is an error",
			cells:        splitCells("1,234|5,678"),
			rejectedCell: "1,234",
		},
		{
			name:          "another cell shows a decimal comma",
			cells:         splitCells("1,234|5,5"),
			expectedType:  typing.Number,
			expectedCells: splitCells("1.234|5.5"),
		},
		{
			name:          "another column shows a decimal comma",
			cells:         splitCells("1,234|5,678"),
			neighbor:      splitCells("1,5|2,5"),
			expectedType:  typing.Number,
			expectedCells: splitCells("1.234|5.678"),
		},
		{
			name:          "another column shows a decimal point",
			cells:         splitCells("1,234|5,678"),
			neighbor:      splitCells("1.5|2.5"),
			expectedType:  typing.Number,
			expectedCells: splitCells("1234|5678"),
		},
		{
			name:          "another column makes a point a group separator",
			cells:         splitCells("1.234|5.678"),
			neighbor:      splitCells("1,5|2,5"),
			expectedType:  typing.Number,
			expectedCells: splitCells("1234|5678"),
		},
		{
			name:         "the column overrides another column",
			cells:        splitCells("1.234|5.5"),
			neighbor:     splitCells("1,5|2,5"),
			expectedType: typing.Number,
		},
		{
			name:         "conflicting cells are an error",
			cells:        splitCells("1,5|2.5|1,234"),
			rejectedCell: "1,234",
		},
		{
			name:          "Decimal is Point",
			cells:         splitCells("1,234|5,678"),
			options:       typing.Options{Decimal: cell.Point},
			expectedType:  typing.Number,
			expectedCells: splitCells("1234|5678"),
		},
		{
			name:          "Decimal is Comma",
			cells:         splitCells("1,234|5.678"),
			options:       typing.Options{Decimal: cell.Comma},
			expectedType:  typing.Number,
			expectedCells: splitCells("1.234|5678"),
		},
	})
}

func TestUnits(t *testing.T) {
	runInferenceCases(t, []inferenceCase{
		{
			name:             "currency prefix",
			cells:            splitCells("$12|$7.50|3"),
			expectedType:     typing.Number,
			expectedCells:    splitCells("12|7.5|3"),
			expectedSpelling: func(s cell.Spelling) bool { return s.Unit == "$" },
		},
		{
			name:             "currency suffix",
			cells:            splitCells("12 €|7,5 €"),
			expectedType:     typing.Number,
			expectedCells:    splitCells("12|7.5"),
			expectedSpelling: func(s cell.Spelling) bool { return s.Unit == "€" },
		},
		{
			name:             "a percentage is not divided by 100",
			cells:            splitCells("12%|0.5%|100%"),
			expectedType:     typing.Number,
			expectedCells:    splitCells("12|0.5|100"),
			expectedSpelling: func(s cell.Spelling) bool { return s.Unit == "%" },
		},
		{
			name:             "physical unit",
			cells:            splitCells("12.5 kg|3 kg|7 kg"),
			expectedType:     typing.Number,
			expectedCells:    splitCells("12.5|3|7"),
			expectedSpelling: func(s cell.Spelling) bool { return s.Unit == "kg" },
		},
		{
			name:         "a few repeated integers with a suffix are levels",
			cells:        repeatCells("2WD|4WD", 5),
			expectedType: typing.Category,
		},
		{
			name:         "mixed units are not numbers",
			cells:        splitCells("1.5 kg|2.5 kg|300 g|450 g"),
			expectedType: typing.Category,
		},
		{
			name:          "a rare other unit is missing",
			cells:         splitCells("1.5 kg|2.5 kg|3.5 kg|4.5 kg|300 g"),
			expectedType:  typing.Number,
			expectedCells: splitCells("1.5|2.5|3.5|4.5|"),
		},
	})
}

func TestNonNumericCellsAmongNumbers(t *testing.T) {
	runInferenceCases(t, []inferenceCase{
		{
			name:          "one among measurements is missing",
			cells:         splitCells("1.5|2.5|about 5|3.5"),
			expectedType:  typing.Number,
			expectedCells: splitCells("1.5|2.5||3.5"),
		},
		{
			name:         "one among a few repeated integers is a level",
			cells:        repeatCells("0|1|2|0|1|2|0|1|2|0|3+", 2),
			expectedType: typing.Category,
		},
		{
			name:         "many make a category",
			cells:        splitCells("1.5|2.5|low|high|medium"),
			expectedType: typing.Category,
		},
		{
			name:          "one frequent phrase among many measurements is missing",
			cells:         append(generateCells("%d.5", 1, 1, 15), repeatCells("not measured", 10)...),
			expectedType:  typing.Number,
			expectedCells: append(generateCells("%d.5", 1, 1, 15), repeatCells("", 10)...),
		},
	})
}
