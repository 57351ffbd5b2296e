package tune_test

import (
	"testing"

	"github.com/percept/percept"
	"github.com/percept/percept/data"
	"github.com/percept/percept/tune"
)

func TestDetailIsKeptOnlyOnRequest(t *testing.T) {
	table, err := data.ReadFile("../examples/penguins.csv")
	if err != nil {
		t.Fatal(err)
	}
	run := func(detailed bool) *tune.Result {
		r, err := tune.CrossValidate(t.Context(), table, "body_mass_g", percept.LinearUnit{}, percept.Options{}, tune.Folds{Detailed: detailed})
		if err != nil {
			t.Fatal(err)
		}
		return r
	}
	plain, detailed := run(false), run(true)
	if plain.Folds[0].Model != nil || len(plain.Baselines) > 0 || plain.Mean["rmse"] != detailed.Mean["rmse"] {
		t.Errorf("without detail: %+v", plain)
	}
	// A constant that learned from other rows does a little worse than these rows' own mean.
	constant, linear := detailed.Baselines["constant"]["r2"], detailed.Baselines["linear"]["r2"]
	if detailed.Folds[0].Evaluation == nil || len(detailed.Notes) == 0 || constant >= 0 || constant < -0.2 || linear < 0.8 {
		t.Errorf("with detail: %+v", detailed)
	}
}
