package typing

import (
	"fmt"

	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/internal/read/draft"
	"github.com/percept/percept/internal/read/readcode"
)

// RecordRenderer renders errors for a caller that passes records. No data.Options apply to
// a record, so each remedy changes the value instead.
var RecordRenderer = diagnostic.Renderer{
	Remedies: map[diagnostic.Code]string{
		readcode.NotNumber:       "correct it, or give null (nil in Go)",
		readcode.UnexpectedUnit:  "remove the unit, or give null (nil in Go)",
		readcode.AmbiguousNumber: "give a number in place of the text",
		readcode.NotDate:         "write it like 2024-12-31, or give null (nil in Go)",
		readcode.AmbiguousDate:   "write it like 2024-12-31",
		readcode.WrongDateOrder:  "write it like 2024-12-31",
	},
}

// A CellError is a cell that cannot be converted to the type of its column.
type CellError struct {
	Row          int
	Column, Cell string
	Err          error
}

// Error returns the column, the cell and the cause.
func (e *CellError) Error() string {
	return fmt.Sprintf("column %s: %s %v", cell.Quote(e.Column), cell.Quote(e.Cell), e.Err)
}

// Unwrap returns the cause.
func (e *CellError) Unwrap() error { return e.Err }

// At returns the error as a draft.LocatedError. Unlike e, that does not refer to the reader's buffers.
func (e *CellError) At(origins draft.Origins) error {
	return &draft.LocatedError{
		Origin:       origins.Of(e.Row),
		QuotedColumn: cell.Quote(e.Column),
		Err:          fmt.Errorf("%s %w", cell.Quote(e.Cell), e.Err),
	}
}

const (
	missingOption diagnostic.Option = "data.Options.Missing"
	typesOption   diagnostic.Option = "data.Options.Types"
)

// The causes of a CellError that have no parameters. Each continues a sentence that starts with the cell.
var (
	errNotNumber = diagnostic.Errorf(readcode.NotNumber, "is not a number").
			WithRemedy("correct it, or have it read as missing with %v", missingOption)
	errUnexpectedUnit = diagnostic.Errorf(readcode.UnexpectedUnit, "is not a plain number").
				WithRemedy("remove the unit, or have it read as missing with %v", missingOption)
	errNotDate = diagnostic.Errorf(readcode.NotDate, "is not a date").
			WithRemedy("write it like 2024-12-31, or have it read as missing with %v", missingOption)
	errAmbiguousDate = diagnostic.Errorf(readcode.AmbiguousDate, "could have the day or the month first").
				WithRemedy("say which with %v or %v",
			diagnostic.Option(`data.Options.DateOrder = "dmy"`), diagnostic.Option(`data.Options.DateOrder = "mdy"`))
	errNotVector     = diagnostic.Errorf(readcode.NotVector, "is not a list of finite numbers, such as [0.5, 1]")
	errMostlyMissing = diagnostic.Errorf(readcode.MostlyMissing, "is a vector in a column that is nearly all missing").
				WithRemedy("leave the column out with %v", diagnostic.Option("data.Options.Types[COLUMN] = data.ID"))
)

func newAmbiguousNumberError(withPoint, withComma float64) error {
	pointText := cell.FormatNumber(withPoint)
	commaText := cell.FormatNumber(withComma)
	return diagnostic.Errorf(readcode.AmbiguousNumber, "could be %s or %s", pointText, commaText).
		WithRemedy("name the decimal mark with %v or %v",
			diagnostic.Option(`data.Options.Decimal = "point"`), diagnostic.Option(`data.Options.Decimal = "comma"`))
}

func newDateOrderError(columnOrder string) error {
	return diagnostic.Errorf(readcode.WrongDateOrder, "is not a date in the column's order, %s", columnOrder).
		WithRemedy("correct it, or set %v", diagnostic.Option("data.Options.DateOrder"))
}

// newScaleError returns the error for a bare number in a column of percentages whose median is given.
func newScaleError(takesFractions bool, median float64) error {
	scale, example := "percentage points, where 50% is 50", "a fraction"
	if takesFractions {
		scale, example = "fractions, where 50% is 0.5", "percentage points"
	}
	return diagnostic.Errorf(readcode.WrongScale,
		"is on the wrong scale: it looks like %s, but the column was trained on %s, with a median of %.3g",
		example, scale, median).
		WithRemedy("write it as a percentage with its %% sign, or rescale it by 100")
}

func newAmbiguousClassError(cellCount, rowCount int) error {
	return diagnostic.Errorf(readcode.AmbiguousClass, "is the target in %d of %d rows, and could be a class or a missing label",
		cellCount, rowCount).
		WithRemedy("keep it as a class with %v, or drop those rows with %v",
			diagnostic.Option(`data.Options.NotMissing = []string{"NA"}`),
			diagnostic.Option(`data.Options.Missing = []string{"NA"}`))
}

func newWidthError(actual, expected int) error {
	return diagnostic.Errorf(readcode.WrongWidth, "has %d numbers, and the column's vectors have %d", actual, expected)
}
