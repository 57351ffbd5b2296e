package target

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/diagnostic"
)

func newTable(columns ...*data.Column) *data.Table { return &data.Table{Columns: columns} }

// repeatCells returns each key of counts as many times as its value.
func repeatCells(counts map[string]int) []string {
	var cells []string
	for cell, count := range counts {
		cells = append(cells, slices.Repeat([]string{cell}, count)...)
	}
	return cells
}

func assertEqual[T comparable](t *testing.T, actual, expected []T) {
	t.Helper()
	if !slices.Equal(actual, expected) {
		t.Errorf("got %v, expected %v", actual, expected)
	}
}

// assertClose compares with a relative tolerance. NaN equals NaN.
func assertClose[T float32 | float64](t *testing.T, actual, expected []T) {
	t.Helper()
	isClose := func(a, b T) bool {
		x, y := float64(a), float64(b)
		return math.Abs(x-y) <= 1e-6*max(1, math.Abs(y)) || math.IsNaN(x) && math.IsNaN(y)
	}
	if !slices.EqualFunc(actual, expected, isClose) {
		t.Errorf("got %v, expected %v", actual, expected)
	}
}

// assertErrorCode checks that err has the code, and that its remedy names option unless that is "".
func assertErrorCode(t *testing.T, err error, code diagnostic.Code, option diagnostic.Option) {
	t.Helper()
	if !diagnostic.HasCode(err, code) || diagnostic.HasCode(err, diagnostic.InvalidSetting) {
		t.Fatalf("got the error %v, expected only the code %s", err, code)
	}
	if option == "" {
		return
	}
	renderer := diagnostic.Renderer{OptionNames: map[string]string{string(option): "--renamed"}}
	if text := renderer.RenderError(err).Error(); !strings.Contains(text, "--renamed") {
		t.Errorf("the remedy of %q does not name %s", text, option)
	}
}

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
