package target

import (
	"errors"
	"math"
	"testing"

	"github.com/percept/percept/data"
)

func TestFindSelectsTargetsByNameOrPosition(t *testing.T) {
	values := []float64{1}
	vector := data.Vectors("X", &data.Dense{Rows: 1, Cols: 1, Values: []float32{1}})
	a := data.Numbers("a", values)
	b := data.Numbers("b", values)
	comma := data.Numbers("a,b", values)
	one := data.Numbers("1", values)
	table := newTable(a, b, comma, one, vector)
	if _, err := Find(table, ""); !errors.Is(err, ErrNoTarget) {
		t.Errorf("got the error %v, expected ErrNoTarget", err)
	}
	table.Target = "b"
	for list, expected := range map[string][]*data.Column{"": {b}, "b, a": {b, a}, "2": {b}, "a,b": {comma}, "1": {one}} {
		columns, err := Find(table, list)
		requireNoError(t, err)
		assertEqual(t, columns, expected)
	}
	for _, list := range []string{"c", "0", "6", "b,2", "X"} {
		if _, err := Find(table, list); err == nil {
			t.Errorf("%q: expected an error", list)
		}
	}
}

func TestFilterLabelledRows(t *testing.T) {
	columns := []*data.Column{
		data.Numbers("a", []float64{math.NaN(), math.NaN(), 3}), data.Categories("b", []string{"", "x", ""}),
	}
	allRows := []int32{0, 1, 2}
	rows, err := FilterLabelledRows(columns, allRows)
	requireNoError(t, err)
	assertEqual(t, rows, []int32{1, 2})
	assertEqual(t, allRows, []int32{0, 1, 2})
	if _, err := FilterLabelledRows(columns, allRows[:1]); err == nil {
		t.Error("expected an error when no row is left")
	}
}
