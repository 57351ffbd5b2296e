package target

import (
	"testing"
)

func TestValidateRejectsInconsistentSpecs(t *testing.T) {
	columns := []string{"y"}
	classes := []string{"a", "b"}
	for _, spec := range []Spec{
		{Task: Classify, Columns: columns, Classes: classes, Positive: 1},
		{Task: Regress, Columns: columns, Shift: []float64{0}, Spread: []float64{1}},
		{Task: Multilabel, Columns: columns},
	} {
		requireNoError(t, spec.Validate())
	}
	for _, spec := range []Spec{
		{Task: "rank", Columns: columns},
		{Task: Classify, Classes: classes},
		{Task: Classify, Columns: columns, Classes: classes[:1]},
		{Task: Classify, Columns: columns, Classes: classes, Positive: 2},
		{Task: Regress},
		{Task: Regress, Columns: columns, Shift: []float64{0}},
		{Task: Multilabel},
	} {
		if spec.Validate() == nil {
			t.Errorf("%+v: expected an error", spec)
		}
	}
}
