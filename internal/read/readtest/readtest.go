// Package readtest has what the tests of the readers share.
package readtest

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/read/draft"
)

// Cells returns a column's cells as text, with a vector in brackets.
func Cells(c *data.Column) []string {
	cells := make([]string, c.Len())
	for row := range cells {
		if cells[row] = c.String(row); c.Type != data.Vector || c.Missing(row) {
			continue
		}
		if values, index := c.Matrix().Row(row); index == nil {
			cells[row] = fmt.Sprint(values)
		} else {
			cells[row] = fmt.Sprint(index, values)
		}
	}
	return cells
}

// Show returns a whole table on one line, as in "x number 1|2; y category a|b".
func Show(table *data.Table) string {
	var columns []string
	for _, c := range table.Columns {
		columns = append(columns, fmt.Sprintf("%s %s %s", c.Name, c.Type, strings.Join(Cells(c), "|")))
	}
	return strings.Join(columns, "; ")
}

const (
	errorPrefix   = "error: "
	codePrefix    = "error code: "
	partSeparator = " ... "
)

// ExpectError returns the argument for Check that matches an error by its code and its FormatLocation.
// The error's message must also contain each of values.
func ExpectError(code diagnostic.Code, location string, values ...string) string {
	return codePrefix + strings.Join(append([]string{string(code), location}, values...), partSeparator)
}

// FormatLocation returns the origin of a draft.LocatedError, as "t.csv" or "t.csv line 3", and "" for any other error.
func FormatLocation(err error) string {
	located, ok := errors.AsType[*draft.LocatedError](err)
	switch {
	case !ok:
		return ""
	case located.Origin.Line == 0:
		return located.Origin.File
	}
	return located.Origin.String()
}

func checkError(t testing.TB, err error, expected string) {
	t.Helper()
	code, rest, _ := strings.Cut(expected, partSeparator)
	location, values, _ := strings.Cut(rest, partSeparator)
	if !diagnostic.HasCode(err, diagnostic.Code(code)) || FormatLocation(err) != location {
		t.Fatalf("got the error %v, expected the code %s at %q", err, code, location)
	}
	Mentions(t, err.Error(), values)
}

// Check fails the test unless the table is valid and shows as want, or want is from ExpectError and matches err.
// For an error that has no code, want is "error: " and then parts of the message, which " ... " divides.
func Check(t testing.TB, table *data.Table, err error, want string) {
	t.Helper()
	if expected, ok := strings.CutPrefix(want, codePrefix); ok {
		checkError(t, err, expected)
		return
	}
	if parts, ok := strings.CutPrefix(want, errorPrefix); ok {
		if err == nil {
			t.Fatalf("got %s\nwant %s", Show(table), want)
		}
		Mentions(t, err.Error(), parts)
		return
	}
	if err == nil {
		err = table.Validate()
	}
	if err != nil {
		t.Fatalf("got error: %v\nwant %s", err, want)
	}
	if got := Show(table); got != want {
		t.Errorf("\ngot  %s\nwant %s\nnotes %q", got, want, table.Notes)
	}
}

// Mentions fails the test unless text holds each of the parts, which " ... " divides.
func Mentions(t testing.TB, text, parts string) {
	t.Helper()
	for part := range strings.SplitSeq(parts, partSeparator) {
		if !strings.Contains(text, part) {
			t.Errorf("%q does not mention %q", text, part)
		}
	}
}
