package percept_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/percept/percept"
	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/pipeline"
)

// generatePayments returns rows in which about 2% of y are "yes", which depends on a lognormal amount.
func generatePayments(rowCount int, seed uint64) *data.Table {
	random := rand.New(rand.NewPCG(seed, 0))
	var amounts, noise []float64
	var labels []string
	for range rowCount {
		logAmount := 1.5 * random.NormFloat64()
		amounts = append(amounts, math.Exp(logAmount))
		noise = append(noise, random.NormFloat64())
		label := "no"
		if random.Float64() < 1/(1+math.Exp(4.3-0.6*logAmount)) {
			label = "yes"
		}
		labels = append(labels, label)
	}
	return must(data.NewTable(data.Numbers("amount", amounts), data.Numbers("noise", noise), data.Categories("y", labels)))
}

func computeMeanOutput(t *testing.T, model *percept.Model, table *data.Table, outputIndex int) (mean float64) {
	t.Helper()
	predictions := must(model.PredictTable(t.Context(), table))
	for row := range table.Rows() {
		mean += predictions.Outputs(row)[outputIndex] / float64(table.Rows())
	}
	return mean
}

func assertEffectsSum(t *testing.T, e *percept.Explanation) {
	t.Helper()
	total := e.Typical
	for _, column := range e.Columns {
		total += column.Effect
	}
	assertNear(t, "base value plus effects", []float64{total}, []float64{e.Output}, 1e-9)
}

func TestExplanationsStartFromTheMeanPredictionOfThePositiveClass(t *testing.T) {
	slow(t)
	table := generatePayments(2000, 1)
	fitted := must(percept.Fit(t.Context(), table, "y", percept.Auto{}, percept.Options{Epochs: 10}))
	model := must(percept.Load(bytes.NewReader(saved(fitted))))
	mean := computeMeanOutput(t, model, table, 1)
	for row := range 5 {
		fromTable := must(model.Explain(t.Context(), table, row))
		record := percept.Record{"amount": table.Columns[0].Number(row), "noise": table.Columns[1].Number(row)}
		fromRecord := must(model.ExplainRecord(t.Context(), record))
		for _, e := range []*percept.Explanation{fromTable, fromRecord} {
			assertEqual(t, "explained class", e.Of, "yes")
			assertNear(t, "output", []float64{e.Output}, []float64{must(model.Predict(record)).Probabilities["yes"]}, 1e-6)
			assertEffectsSum(t, e)
		}
		assertEqual(t, "background rows", [2]int{fromTable.BackgroundRows, fromRecord.BackgroundRows}, [2]int{2000, 0})
		assertNear(t, "base value of a table", []float64{fromTable.Typical}, []float64{mean}, 1e-6)
		assertNear(t, "base value of a record", []float64{fromRecord.Typical}, []float64{mean}, 0.15*mean)
		assertNear(t, "top effect", []float64{fromRecord.Columns[0].Effect}, []float64{fromTable.Columns[0].Effect}, mean/4)
	}
	_, err := model.ExplainRecord(t.Context(), percept.Record{"amount": 1})
	assertFails(t, err, "noise")
}

func TestOneRowOfTextOrSparseInputsStartsFromTheTrainingMean(t *testing.T) {
	var texts []string
	var targets []float64
	matrix := &data.Sparse{Rows: 300, Cols: 50, Start: []int{0}}
	for row := range matrix.Rows {
		texts = append(texts, fmt.Sprint([]string{"prize", "lunch", "meeting"}[row%3], " number ", row%10))
		targets = append(targets, 10.5*float64(1-min(row%3, 1)))
		matrix.Index = append(matrix.Index, int32(row%30))
		matrix.Values = append(matrix.Values, 1)
		matrix.Start = append(matrix.Start, row+1)
	}
	for _, column := range []*data.Column{data.Texts("x", texts), data.Vectors("x", matrix)} {
		table := must(data.NewTable(column, data.Numbers("y", targets)))
		model := must(percept.Fit(t.Context(), table, "y", percept.LinearUnit{}, percept.Options{Task: percept.Regress}))
		e := must(model.Explain(t.Context(), table.Select([]int{0}), 0))
		assertNear(t, "base value", []float64{e.Typical}, []float64{3.5}, 0.1)
		assertEffectsSum(t, e)
	}
}

func TestAMistypedBackgroundRowDoesNotMoveTheBaseValue(t *testing.T) {
	clean := generateWithInputOutliers()
	model := must(percept.Fit(t.Context(), clean, "y", percept.LinearUnit{}, percept.Options{}))
	e := must(model.Explain(t.Context(), generateWithInputOutliers(7), 0))
	assertNear(t, "base value", []float64{e.Typical}, []float64{computeMeanOutput(t, model, clean, 0)}, 0.03)
}

func TestImportanceOfARareClassIsReweightedAndHasIntervals(t *testing.T) {
	slow(t)
	model := must(percept.Fit(t.Context(), generatePayments(4000, 1), "y", percept.Auto{}, percept.Options{Epochs: 5}))
	table := generatePayments(40_000, 2)
	logLoss := must(model.Evaluate(t.Context(), table)).Metrics["log_loss"]
	importance := must(model.Importance(t.Context(), table))
	assertNear(t, "log loss of the sample", []float64{importance.Score}, []float64{logLoss}, 0.02*logLoss)

	table.Columns[0] = generatePayments(40_000, 3).Columns[0]
	expected := must(model.Evaluate(t.Context(), table)).Metrics["log_loss"] - logLoss
	if interval := importance.Intervals["amount"]; expected < interval[0] || expected > interval[1] || interval[0] < expected/2 {
		t.Errorf("the interval of amount is %v, expected a narrow one around %g", interval, expected)
	}
	assertEqual(t, "most important column", importance.Columns[0].Column, "amount")
}

func TestAClassThatIsNeverPredictedIsReported(t *testing.T) {
	slow(t)
	table := generatePayments(2000, 1)
	for _, c := range []struct {
		options  percept.Options
		expected string // "" for no warning
	}{
		{percept.Options{}, "train with Options.Threshold f1"},
		{percept.Options{Positive: "no"}, `train with Options.Positive "yes" and Options.Threshold f1`},
		{percept.Options{Threshold: "recall=0.8"}, ""},
	} {
		c.options.Epochs = 10
		model := must(percept.Fit(t.Context(), table, "y", percept.Auto{}, c.options))
		evaluation := must(model.Evaluate(t.Context(), table))
		hasCode := func(d percept.Diagnostic) bool { return d.Code == pipeline.ClassNotPredicted }
		for _, diagnostics := range [][]percept.Diagnostic{model.Summary().Diagnostics, evaluation.Diagnostics} {
			index := slices.IndexFunc(diagnostics, hasCode)
			if (index >= 0) != (c.expected != "") || index >= 0 && !strings.Contains(diagnostics[index].String(), c.expected) {
				t.Errorf("got the diagnostics %v, expected %q", diagnostics, c.expected)
			}
		}
	}
}

func TestSummaryHasIntervalsUnlessItScoredTrainingRows(t *testing.T) {
	table := synthetic(300, 1, line)
	summary := must(percept.Fit(t.Context(), table, "y", percept.LinearUnit{}, percept.Options{Holdout: 0.3})).Summary()
	if interval, rmse := summary.Intervals()["rmse"], summary.Metrics["rmse"]; rmse <= interval[0] || rmse >= interval[1] {
		t.Errorf("the interval %v does not contain the RMSE %g", interval, rmse)
	}
	summary = must(percept.Fit(t.Context(), table, "y", percept.LinearUnit{}, percept.Options{Holdout: percept.None})).Summary()
	assertEqual(t, "intervals of training scores", len(summary.Intervals()), 0)
}
