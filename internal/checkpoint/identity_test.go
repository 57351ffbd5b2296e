package checkpoint

import (
	"errors"
	"maps"
	"math"
	"testing"

	"github.com/percept/percept/data"
)

func TestMismatchErrorNamesTheSetting(t *testing.T) {
	saved := map[string]string{"model": "mlp", "batch": "8"}
	for _, test := range []struct {
		current  map[string]string
		expected MismatchError
	}{
		{
			current:  map[string]string{"model": "bp", "batch": "16"},
			expected: MismatchError{Key: "model", SavedValue: "mlp", CurrentValue: "bp"},
		},
		{
			current:  map[string]string{"model": "mlp"},
			expected: MismatchError{Key: "batch", SavedValue: "8"},
		},
		{
			current:  map[string]string{"model": "mlp", "batch": "8", "rate": "0.5"},
			expected: MismatchError{Key: "rate", CurrentValue: "0.5"},
		},
	} {
		err := checkIdentity(saved, test.current)
		if actual, ok := errors.AsType[*MismatchError](err); !ok || *actual != test.expected {
			t.Errorf("got %v, expected %+v", err, test.expected)
		}
	}
	assertNoError(t, checkIdentity(saved, maps.Clone(saved)))
}

func TestFlattenSettingsMergesNonNullFields(t *testing.T) {
	actual := FlattenSettings(map[string]any{"hidden": []int{}, "init": nil}, map[string]any{"task": "classify"})
	if expected := map[string]string{"hidden": "[]", "task": `"classify"`}; !maps.Equal(actual, expected) {
		t.Errorf("got %v, expected %v", actual, expected)
	}
}

func TestChecksumDependsOnNamesValuesAndRows(t *testing.T) {
	computeChecksum := func(column *data.Column, rows ...int) uint32 { return ComputeChecksum([]*data.Column{column}, rows) }
	checksums := []uint32{
		computeChecksum(data.Numbers("x", []float64{1, 2})),
		computeChecksum(data.Numbers("x", []float64{1, 2}), 0),
		computeChecksum(data.Numbers("y", []float64{1, 2})),
		computeChecksum(data.Numbers("x", []float64{2, 1})),
		computeChecksum(data.Numbers("x", []float64{1, math.NaN()})),
		computeChecksum(data.Categories("x", []string{"a", "bc"})),
		computeChecksum(data.Categories("x", []string{"ab", "c"})),
		computeChecksum(data.Vectors("x", &data.Dense{Rows: 2, Cols: 1, Values: []float32{1, 2}})),
		computeChecksum(data.Vectors("x", &data.Dense{Rows: 2, Cols: 1, Values: []float32{1, 3}})),
	}
	caseIndices := map[uint32]int{}
	for i, checksum := range checksums {
		if previous, found := caseIndices[checksum]; found {
			t.Errorf("cases %d and %d have the same checksum", previous, i)
		}
		caseIndices[checksum] = i
	}
}
