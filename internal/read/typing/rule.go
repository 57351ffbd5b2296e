// Package typing decides what each column of a sheet is, and converts its cells. It is
// the same for every format, so a table reads alike however it was saved.
package typing

import (
	"math"
	"strings"

	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/internal/read/draft"
	"github.com/percept/percept/internal/read/readcode"
)

// Type is data.Type.
type Type uint8

// The types, numbered as package data numbers them.
const (
	Number Type = iota
	Category
	Text
	Date
	Vector
	ID
)

// Field is data.Field.
type Field struct {
	Name   string
	Type   Type
	Target bool
	Width  int
	cell.Spelling
}

// A Rule is how to read one column.
type Rule struct {
	Field
	firm       bool // the type was given, so a cell that does not fit is an error
	convention cell.Convention
	points     draft.Points
	survey     survey
	counts     []int    // of each word, once they are needed
	profile    *profile // nil until getProfile
	reason     string   // for a guess that the user should hear of

	isTarget        bool
	isExpected      bool // the field is a training column's
	isRequested     bool // Options.Types has the column
	earlierRowCount int  // in the batches before this one

	// chooseUnit is nil for new data, so that a program that only predicts does not link it.
	chooseUnit func(c *draft.Column, words []parsedWord) cell.Spelling
}

func (r *Rule) countsOf(c *draft.Column) []int {
	if r.counts == nil {
		r.counts = c.Counts()
	}
	return r.counts
}

// A value is a number, or a wall-clock time with its UTC offset.
type value struct {
	number float64
	offset int
}

var missingValue = value{number: math.NaN(), offset: cell.NoOffset}

// read returns the value of a trimmed cell of a number or date column. With an error, the value is missing.
func (r *Rule) read(s string) (value, error) {
	if r.IsMissing(s) || cell.Placeholder(s) {
		return missingValue, nil
	}
	if r.Type == Date {
		reading, ok := r.ParseDate(s)
		return r.resolveDate(reading, ok)
	}
	number, err := r.parseNumber(s)
	if err != nil {
		return missingValue, err
	}
	return value{number: number}, nil
}

// parseQuantity reads a trimmed cell of a number column.
func (r *Rule) parseQuantity(s string) (cell.Reading, bool) {
	if r.Legacy {
		return cell.Number(s)
	}
	return cell.Quantity(s)
}

func (r *Rule) parseNumber(s string) (float64, error) {
	reading, ok := r.parseQuantity(s)
	if truth, is := cell.Truth(s); !ok && is && r.Fraction {
		if truth {
			return 1, nil
		}
		return 0, nil
	}
	if !ok {
		return 0, errNotNumber
	}
	convention := reading.Only()
	if reading.Ambiguous() {
		if convention = r.settleMark(s); convention == cell.Undecided {
			return 0, newAmbiguousNumberError(reading.Under(cell.Point), reading.Under(cell.Comma))
		}
	}
	if v, ok := r.Convert(reading.Under(convention), reading.Unit); ok {
		return v, nil
	}
	if r.Unit == "" {
		return 0, errUnexpectedUnit
	}
	return 0, diagnostic.Errorf(readcode.WrongUnit, "is not in %s, as the column is", r.Unit).WithRemedy("convert it")
}

// settleMark returns the convention for a cell such as 1,234 or 1.234.
func (r *Rule) settleMark(s string) cell.Convention {
	if !hasComma(s) && (r.points == draft.PointsMixed || r.points == draft.PointsLikely && r.convention == cell.Undecided) {
		return cell.Point
	}
	return r.convention
}

func hasComma(s string) bool { return strings.ContainsAny(s, ",，") }

// resolveDate applies the column's date order to the results of ParseDate.
func (r *Rule) resolveDate(reading cell.Reading, ok bool) (value, error) {
	convention := r.convention
	switch {
	case !ok:
		return missingValue, errNotDate
	case convention == cell.Undecided && reading.Ambiguous():
		return missingValue, errAmbiguousDate
	case convention == cell.Undecided:
		convention = reading.Only()
	case math.IsNaN(reading.Under(convention)):
		return missingValue, newDateOrderError(r.DateOrder)
	}
	return value{number: reading.Under(convention), offset: int(reading.Offset)}, nil
}

// level returns the level that a trimmed cell stands for, and "" if it is missing.
func (r *Rule) level(s string) string {
	if r.IsMissing(s) {
		return ""
	}
	if r.True != "" {
		if s == r.True || s == r.False {
			return s
		}
		if truth, ok := cell.Truth(s); ok && truth {
			return r.True
		} else if ok {
			return r.False
		}
	}
	// Spreadsheets strip the zeros from codes, and pandas adds a fraction to them.
	if digits := strings.TrimSuffix(s, ".0"); r.Digits > 0 && cell.Digits(digits) {
		return strings.Repeat("0", max(r.Digits-len(digits), 0)) + digits
	}
	return s
}
