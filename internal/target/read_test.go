package target

import (
	"math"
	"testing"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/preprocess"
)

func TestReadLabels(t *testing.T) {
	labels := newClassificationSpec("cat", "dog").ReadLabels(data.Categories("y", []string{"dog", "CAT", "", "bird"}))
	assertEqual(t, labels, []int32{1, 0, preprocess.UnknownLevel, preprocess.UnknownLevel})
	assertEqual(t, newClassificationSpec("9", "10").ReadLabels(data.Numbers("y", []float64{10, 9})), []int32{1, 0})
}

func TestReadValuesConvertsBooleansInRowMajorOrder(t *testing.T) {
	table := newTable(data.Numbers("a", []float64{1, 0, math.NaN()}), data.Categories("b", []string{"No", "TRUE", "y"}))
	spec := &Spec{Task: Multilabel, Columns: []string{"a", "b"}}
	values, err := spec.ReadValues(table, table.Columns)
	requireNoError(t, err)
	assertClose(t, values, []float64{1, 0, 0, 1, math.NaN(), 1})
}

func TestReadValuesRejectsCellsThatDoNotSuitTheTask(t *testing.T) {
	for task, cell := range map[Task]string{Multilabel: "2", Regress: "yes"} {
		table := newTable(data.Categories("y", []string{"1", cell}))
		spec := &Spec{Task: task, Columns: []string{"y"}}
		if _, err := spec.ReadValues(table, table.Columns); err == nil {
			t.Errorf("%s accepted %q", task, cell)
		}
	}
}
