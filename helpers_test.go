package percept_test

import (
	"bytes"
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/percept/percept"
	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/diagnostic"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func dense(cols int, values ...float32) *data.Dense {
	return &data.Dense{Rows: len(values) / cols, Cols: cols, Values: values}
}

func sparse(m *data.Dense) *data.Sparse {
	s := &data.Sparse{Rows: m.Rows, Cols: m.Cols, Start: []int{0}}
	for row := range slices.Chunk(m.Values, m.Cols) {
		for col, x := range row {
			if x != 0 {
				s.Values, s.Index = append(s.Values, x), append(s.Index, int32(col))
			}
		}
		s.Start = append(s.Start, len(s.Values))
	}
	return s
}

// flat lists weights layer by layer: each unit's, then the biases.
func flat(w percept.Weights) (all []float32) {
	for _, l := range w.Layers {
		all = append(append(all, slices.Concat(l.Weights...)...), l.Biases...)
	}
	return append(all, w.Biases...)
}

func outputs(m *percept.Model, x *data.Dense) []float32 {
	return must(m.NewPredictor().Outputs(nil, x.Values))
}

func saved(m *percept.Model) []byte {
	var file bytes.Buffer
	return must(&file, m.Save(&file)).Bytes()
}

func assertNear[A, B float32 | float64](t *testing.T, what string, got []A, want []B, tolerance float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
	for i := range want {
		if !(math.Abs(float64(got[i])-float64(want[i])) <= tolerance*max(1, math.Abs(float64(want[i])))) {
			t.Fatalf("%s: number %d is %v, want %v", what, i, got[i], want[i])
		}
	}
}

func assertEqual[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func assertFails(t *testing.T, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if err == nil || !bytes.Contains([]byte(err.Error()), []byte(word)) {
			t.Errorf("got the error %v, want one with %q", err, word)
		}
	}
}

func assertCode(t *testing.T, err error, expected diagnostic.Code) {
	t.Helper()
	if !diagnostic.HasCode(err, expected) {
		t.Errorf("got the error %v, expected the code %s", err, expected)
	}
}

// assertSettingError checks the type of err, and that its message names the setting.
func assertSettingError(t *testing.T, err error, setting string) {
	t.Helper()
	if _, ok := errors.AsType[*percept.SettingError](err); !ok {
		t.Errorf("got the error %v, expected a SettingError", err)
	}
	assertFails(t, err, setting)
}

func assertErrorIs(t *testing.T, err, expected error) {
	t.Helper()
	if !errors.Is(err, expected) {
		t.Errorf("got the error %v, expected %v", err, expected)
	}
}

func penguins() *data.Table { return must(data.ReadFile("examples/penguins.csv")) }
