package percept_test

import (
	"math"
	"strings"
	"testing"

	"github.com/percept/percept"
	"github.com/percept/percept/data"
	"github.com/percept/percept/tune"
)

// generateWithInputOutliers returns a linear regression whose signal is 99,999,999 in outlierRows.
func generateWithInputOutliers(outlierRows ...int) *data.Table {
	table := synthetic(600, 1, line)
	signal := make([]float64, table.Rows())
	for row := range signal {
		signal[row] = table.Columns[0].Number(row)
	}
	for _, row := range outlierRows {
		signal[row] = 99_999_999
	}
	table.Columns[0] = data.Numbers("signal", signal)
	return table
}

func TestInputOutliersDoNotDamageAnyAlgorithm(t *testing.T) {
	slow(t)
	test := synthetic(600, 2, line)
	network := percept.Network{Hidden: []int{16}, Rate: 0.02}
	for _, algorithm := range []percept.Algorithm{percept.Auto{}, network, percept.LinearUnit{}} {
		fit := func(table *data.Table) (*percept.Model, float64) {
			model := must(percept.Fit(t.Context(), table, "y", algorithm, percept.Options{Epochs: 30}))
			return model, must(model.Evaluate(t.Context(), test)).Metrics["rmse"]
		}
		_, cleanRMSE := fit(generateWithInputOutliers())
		model, rmse := fit(generateWithInputOutliers(5, 100, 200, 300))
		if rmse > 1.25*cleanRMSE {
			t.Errorf("%s: RMSE is %g with outliers and %g without", percept.Name(algorithm), rmse, cleanRMSE)
		}
		assertEqual(t, "the notes count them", strings.Contains(notes(model), `column "signal" has 4 outliers`), true)
	}
}

// Each row is in the test rows of one fold, and in the training or validation rows of the others.
func TestAHeldOutInputOutlierDoesNotDominateTheScore(t *testing.T) {
	algorithm := percept.Network{Hidden: []int{8}, Rate: 0.02}
	options := percept.Options{Holdout: 0.5, Epochs: 30}
	table := generateWithInputOutliers(0)
	result := must(tune.CrossValidate(t.Context(), table, "y", algorithm, options, tune.Folds{Detailed: true}))
	for i, fold := range result.Folds {
		if r2 := math.Min(fold.Metrics["r2"], fold.Model.Summary().Metrics["r2"]); r2 < 0.8 {
			t.Errorf("fold %d: R² is %g, expected at least 0.8", i, r2)
		}
	}
}

func TestExtremeInputsThatTheTargetConfirmsAreKept(t *testing.T) {
	var quantities, totals []float64
	for row := range 500 {
		quantity := 1 + float64(row%20)
		if row%100 == 0 { // a wholesale order
			quantity = float64(1000 + 3*row)
		}
		quantities = append(quantities, quantity)
		totals = append(totals, 2.5*quantity+float64(row%7)/10)
	}
	table := must(data.NewTable(data.Numbers("quantity", quantities), data.Numbers("total", totals)))
	model := must(percept.Fit(t.Context(), table, "total", percept.LinearUnit{}, percept.Options{}))
	assertNear(t, "total", []float64{must(model.Predict(percept.Record{"quantity": 2000})).Value}, []float64{5000}, 0.02)
}

func TestExtremeInputsThatShareARareClassAreKept(t *testing.T) {
	var amounts []float64
	var classes []string
	for row := range 1000 {
		amount, class := 1+float64(row%97)/10, "ordinary"
		switch {
		case row%100 == 0:
			amount, class = float64(500+row), "fraud"
		case row%7 == 0:
			amount = math.NaN()
		}
		amounts = append(amounts, amount)
		classes = append(classes, class)
	}
	table := must(data.NewTable(data.Numbers("amount", amounts), data.Categories("y", classes)))
	model := must(percept.Fit(t.Context(), table, "y", smallNetwork, percept.Options{}))
	assertEqual(t, "notes name outliers", strings.Contains(notes(model), "outliers"), false)
	assertAtMost(t, "error rate", 1-computeMetric(t, model, table, "accuracy"), 0.002)
}
