package typing_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/internal/read/typing"
)

// A conversionCase is the cells of a column and their expected values, each separated by "|".
type conversionCase struct{ name, cells, expected string }

func runConversionCases(t *testing.T, columnType typing.Type, options typing.Options, cases []conversionCase) {
	var converted []inferenceCase
	for _, c := range cases {
		converted = append(converted, inferenceCase{
			name: c.name, cells: splitCells(c.cells), options: options,
			expectedType: columnType, expectedCells: splitCells(c.expected),
		})
	}
	runInferenceCases(t, converted)
}

// learnOptions returns the options that read new data as a training column of the given cells.
func learnOptions(t *testing.T, cells []string) typing.Options {
	fields, err := typing.Settle(buildSheet([]string{"value"}, cells), &typing.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return typing.Options{Expect: fields}
}

var quantityCases = []conversionCase{
	{"times of day", "10:30|11:45|10:30|9:00 PM", "37800|42300|37800|75600"},
	{"durations", "3h 22m|45m|2h", "12120|2700|7200"},
	{"a lead of over 24 is minutes", "4:13|31:02", "253|1862"},
	{"a few reach an hour", "4:13|12:01|1:05:00", "253|721|3900"},
	{"times that omit zero seconds", "10:30|18:45:10", "37800|67510"},
	{"single units take the most frequent", "30 min|45 min|2 h", "30|45|120"},
	{"multipliers", "5K|1.2M|950|3B", "5000|1200000|950|3000000000"},
	{"one multiplier", "565K|12K", "565000|12000"},
	{"kelvins", "300 K|273.15 K", "300|273.15"},
	{"color temperatures", "2700K|4000K|6500K", "2700|4000|6500"},
	{"a meridiem with points", "9:05 a.m.|12:30 P.M.|9 p.m.", "32700|45000|75600"},
	{"metres", "1.8m|1.65m", "1.8|1.65"},
	{"money", "€95.5M|€565K|€0", "95500000|565000|0"},
	{"a word is the unit", "5.5 Lakh|7 Lakh|1.58 Cr", "5.5|7|158"},
	{"a word among bare numbers", "5.5 Lakh|7 Lakh|95000", "550000|700000|95000"},
	{"a bare number has the unit", "5 kg|6.5|6.5 kg", "5|6.5|6.5"},
	{"a rare unit is not the bare numbers'", "25|31|47|6 months", "25|31|47|"},
	{"percentages among fractions", "0.5|96%|1.1", "0.5|0.96|1.1"},
	{"percentages among points", "50|96%|0.5%", "50|96|0.5"},
}

func TestQuantities(t *testing.T) {
	runConversionCases(t, typing.Number, typing.Options{}, quantityCases)
}

func TestPredictionReadsEachTrainingCellAlike(t *testing.T) {
	for _, c := range quantityCases {
		options := learnOptions(t, splitCells(c.cells))
		runConversionCases(t, typing.Number, options, []conversionCase{c})
		settler := typing.NewSettler(options.Expect)
		for i, text := range splitCells(c.cells) {
			sheet := buildSheet([]string{"value"}, []string{text})
			if err := settler.Settle(sheet); err != nil || sheet.Columns[0].Text(0) != splitCells(c.expected)[i] {
				t.Errorf("%s: %q alone is %q (%v)", c.name, text, sheet.Columns[0].Text(0), err)
			}
		}
	}
}

func TestUnparsedCellsOfNewData(t *testing.T) {
	valid := generateCells("%d.5", 1, 1, 20)
	runInferenceCases(t, []inferenceCase{
		{
			name:          "rare ones are missing, as in training",
			cells:         append(splitCells("300 g|ask"), valid...),
			options:       expectField(typing.Number, cell.Spelling{Unit: "kg"}),
			expectedType:  typing.Number,
			expectedCells: append(splitCells("|"), valid...),
		},
		{
			name:         "frequent ones are an error",
			cells:        append(splitCells("7|300 g|ask|ask"), valid...),
			options:      expectField(typing.Number, cell.Spelling{Unit: "kg"}),
			rejectedCell: "300 g",
		},
		{
			name:         "a legacy field accepts none",
			cells:        append(splitCells("7|5K"), valid...),
			options:      expectField(typing.Number, cell.Spelling{Legacy: true}),
			rejectedCell: "5K",
		},
	})
}

func TestScaleOfPercentages(t *testing.T) {
	points := learnOptions(t, generateCells("%d%%", 0, 2, 50))
	fractions := learnOptions(t, splitCells("0.12|55%|0.3"))
	runConversionCases(t, typing.Number, points, []conversionCase{{"points", "12|0.5|96%|0.3%|40", "12|0.5|96|0.3|40"}})
	runConversionCases(t, typing.Number, fractions, []conversionCase{{"fractions", "0.96|96%|250%", "0.96|0.96|2.5"}})
	runConversionCases(t, typing.Number, learnOptions(t, splitCells("-0.2|0.9|1.4|12")), []conversionCase{
		{"fractions outside 0 to 1", "96%|1%", "0.96|0.01"},
	})
	runConversionCases(t, typing.Number, learnOptions(t, splitCells("2|40|97")), []conversionCase{
		{"bare points", "96%|1%", "96|1"},
	})
	runConversionCases(t, typing.Number, learnOptions(t, splitCells("0.1|1.8|2.5|4")), []conversionCase{
		{"mostly fractions", "12%|180%|300%", "0.12|1.8|3"}, {"mostly points", "2%|3.5%|80%", "2|3.5|80"},
	})
	runInferenceCases(t, []inferenceCase{
		{name: "fractions for points", cells: splitCells("0|0.12|0.96|1"), options: points, rejectedCell: "0.12"},
		{name: "points for fractions", cells: splitCells("12%|96|55"), options: fractions, rejectedCell: "96"},
	})
}

func TestTimeZones(t *testing.T) {
	const berlin = "2024-01-31 10:00:00+01:00|2024-07-31 10:00:00+02:00"
	const tenOClock = "2024-01-31 10:00:00|2024-07-31 10:00:00"
	runConversionCases(t, typing.Date, typing.Options{}, []conversionCase{
		{"daylight saving", berlin, tenOClock},
		{"UTC among local times", "2024-01-31T10:00:00+09:00|2024-07-31T01:00:00Z", tenOClock},
		{"London", "2024-01-31T10:00:00Z|2024-07-31T10:00:00+01:00", tenOClock},
		{"several zones", "2024-01-31 10:00:00+09:00|2024-07-31 10:00:00-04:00", tenOClock},
	})
	runConversionCases(t, typing.Date, learnOptions(t, splitCells(berlin)), []conversionCase{
		{"the trained zone", berlin, tenOClock},
		{"other zones", "2024-01-31T09:00:00Z|2024-07-31 17:00:00+09:00", tenOClock},
		{"no zone", tenOClock, tenOClock},
		{"a later transition", "2031-03-30T00:59:00Z|2031-03-30T01:00:00Z", "2031-03-30 01:59:00|2031-03-30 03:00:00"},
	})
	runConversionCases(t, typing.Date, learnOptions(t, splitCells(tenOClock)), []conversionCase{
		{"a column without a zone", berlin, tenOClock},
	})
}

func TestTwoDigitYears(t *testing.T) {
	currentYear := time.Now().Year()
	newCase := func(name string, yearOffsets ...int) inferenceCase {
		c := inferenceCase{name: name, expectedType: typing.Date}
		for _, offset := range yearOffsets {
			c.cells = append(c.cells, fmt.Sprintf("31/01/%02d", (currentYear+offset)%100))
			c.expectedCells = append(c.expectedCells, fmt.Sprintf("%d-01-31", currentYear+offset))
		}
		return c
	}
	later := newCase("new data keeps the century", -98, -30)
	later.options = learnOptions(t, newCase("", -80, -20).cells)
	runInferenceCases(t, []inferenceCase{
		newCase("birth dates", -99, -80, -40, 0), newCase("an old cohort", -97, -93), newCase("due dates", -3, 0, 4), later,
	})
}

func TestCodesAreNotNumbers(t *testing.T) {
	var cases []inferenceCase
	for _, text := range []string{
		"008.45|250.01|401.90", "008.45|250|V45.1|038.9", "1|2|1,2", "1,3|2|2,3|4|1,4|3", "1,2,3|2,1|4", "2009-10|2010-11",
		"7AM|2PM|10PM", "08.5|81.54|00.66",
	} {
		cases = append(cases, inferenceCase{name: text, cells: repeatCells(text, 3), expectedType: typing.Category})
	}
	runInferenceCases(t, append(cases,
		inferenceCase{
			name: "fixed-width measurements", cells: generateCells("%03d.5", 1, 7, 30),
			expectedType: typing.Number, expectedCells: generateCells("%d.5", 1, 7, 30),
		},
		inferenceCase{
			name: "padded prices", cells: repeatCells("08.50|12.00|09.90", 3),
			expectedType: typing.Number, expectedCells: repeatCells("8.5|12|9.9", 3),
		},
		inferenceCase{
			name: "grades", cells: repeatCells("1|1,3|1,7|2|2,3|2,7|3", 3),
			expectedType: typing.Number, expectedCells: repeatCells("1|1.3|1.7|2|2.3|2.7|3", 3),
		},
		inferenceCase{
			name: "scores", cells: slices.Repeat(generateCells("21:%d", 9, 1, 20), 3), expectedType: typing.Category,
		},
		inferenceCase{
			name: "half steps", cells: repeatCells("1|1,5|2|4,5|5", 3),
			expectedType: typing.Number, expectedCells: repeatCells("1|1.5|2|4.5|5", 3),
		},
		inferenceCase{
			name: "heights", cells: repeatCells("1,6|1,7|1,8|2", 3),
			expectedType: typing.Number, expectedCells: repeatCells("1.6|1.7|1.8|2", 3),
		},
	))
}

func TestTargetsSpelledNA(t *testing.T) {
	targets := []string{"value"}
	regions := repeatCells("EU|NA|APAC", 10)
	runInferenceCases(t, []inferenceCase{
		{name: "a frequent one is ambiguous", cells: regions, options: typing.Options{Targets: targets}, rejectedCell: "NA"},
		{
			name: "NotMissing", cells: regions, options: typing.Options{Targets: targets, NotMissing: []string{"NA"}},
			expectedType: typing.Category,
		},
		{
			name: "Missing", cells: regions, options: typing.Options{Targets: targets, Missing: []string{"NA"}},
			expectedType: typing.Category, expectedCells: repeatCells("EU||APAC", 10),
		},
		{
			name: "a rare one is missing", cells: slices.Concat(repeatCells("EU|APAC", 10), []string{"NA"}),
			options:      typing.Options{Targets: targets},
			expectedType: typing.Category, expectedCells: slices.Concat(repeatCells("EU|APAC", 10), []string{""}),
		},
		{
			name: "among Booleans it is missing", cells: repeatCells("yes|NA|no", 10), options: typing.Options{Targets: targets},
			expectedType: typing.Category, expectedCells: repeatCells("yes||no", 10),
		},
	})
}
