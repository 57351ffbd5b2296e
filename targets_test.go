package percept_test

import (
	"bytes"
	"fmt"
	"iter"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/percept/percept"
	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/target"
	"github.com/percept/percept/tune"
)

// regressors has an algorithm for each kind of learner.
var regressors = map[string]percept.Algorithm{
	"auto":        percept.Auto{},
	"mlp":         percept.Network{Hidden: []int{16}, Rate: 0.02},
	"bp":          percept.Backprop{Hidden: []int{8}},
	"delta":       percept.LinearUnit{},
	"batch delta": percept.LinearUnit{Batch: percept.All},
}

func listNumbers(table *data.Table, name string) []float64 {
	column := must(table.Find(name))
	values := make([]float64, column.Len())
	for row := range values {
		values[row] = column.Number(row)
	}
	return values
}

// deriveColumn returns table with a new or replaced column, whose cells compute derives from those of the column y.
func deriveColumn(table *data.Table, name string, compute func(row int, y float64) float64) *data.Table {
	values := listNumbers(table, "y")
	for row, y := range values {
		values[row] = compute(row, y)
	}
	columns := slices.DeleteFunc(slices.Clone(table.Columns), func(column *data.Column) bool { return column.Name == name })
	return must(data.NewTable(append(columns, data.Numbers(name, values))...))
}

func yieldTable(table *data.Table) iter.Seq2[*data.Table, error] {
	return func(yield func(*data.Table, error) bool) { yield(table, nil) }
}

func predictValues(t *testing.T, model *percept.Model, table *data.Table, targetIndex int) (values []float64) {
	t.Helper()
	predictions := must(model.PredictTable(t.Context(), table))
	for row := range table.Rows() {
		values = append(values, predictions.Outputs(row)[targetIndex])
	}
	return values
}

func assertAtMost(t *testing.T, what string, value, limit float64) {
	t.Helper()
	if !(value <= limit) {
		t.Errorf("%s: got %g, expected at most %g", what, value, limit)
	}
}

func drawPrice(signal float64, random *rand.Rand) float64 { return 20 + line(signal, random) }

// mistypeTargets multiplies y by 1000 in row 7 of every period rows.
func mistypeTargets(table *data.Table, period int) *data.Table {
	return deriveColumn(table, "y", func(row int, y float64) float64 {
		if row%period == 7 {
			return 1000 * y
		}
		return y
	})
}

func TestTargetOutliersAreLeftOutAndCounted(t *testing.T) {
	slow(t)
	table, test := mistypeTargets(synthetic(600, 1, drawPrice), 200), synthetic(600, 2, drawPrice)
	for name, algorithm := range regressors {
		model := must(percept.Fit(t.Context(), table, "y", algorithm, quick))
		summary := reloaded(model).Summary()
		assertAtMost(t, name+" test RMSE", must(model.Evaluate(t.Context(), test)).Metrics["rmse"], 1.2)
		assertAtMost(t, name+" reported RMSE", summary.Metrics["rmse"], 1.25)
		assertEqual(t, "outliers", summary.OutlierTargets, 3)
		assertEqual(t, "rows and dropped rows", [2]int{summary.Rows, summary.Dropped}, [2]int{597, 0})
		for _, text := range []string{"3 target values are outliers, and are left out of training and scores", "at row 408"} {
			assertEqual(t, text, strings.Contains(notes(model), text), true)
		}
	}
	assertAtMost(t, "the caller's table is unchanged", 1000, listNumbers(table, "y")[7])

	for _, options := range []percept.Options{{Textbook: true, Epochs: 1}, {Scale: percept.ScaleNone, Epochs: 1}} {
		summary := must(percept.Fit(t.Context(), table, "y", percept.LinearUnit{}, options)).Summary()
		assertEqual(t, "literal outliers and rows", [2]int{summary.OutlierTargets, summary.Rows}, [2]int{0, 600})
	}

	result := must(tune.CrossValidate(t.Context(), table, "y", percept.LinearUnit{}, quick, tune.Folds{Detailed: true}))
	assertAtMost(t, "cross-validated RMSE", result.Mean["rmse"], 1.1)
	assertEqual(t, "cross-validation counts them", strings.Contains(strings.Join(result.Notes, ""), "3 target values"), true)
}

func TestAnOutlierLeavesTheOtherTargetsOfItsRow(t *testing.T) {
	table := deriveColumn(synthetic(600, 1, drawPrice), "double", func(_ int, y float64) float64 { return 2 * y })
	summary := must(percept.Fit(t.Context(), mistypeTargets(table, 50), "y,double", percept.LinearUnit{}, quick)).Summary()
	assertEqual(t, "outliers and rows", [2]int{summary.OutlierTargets, summary.Rows}, [2]int{12, 600})
	assertAtMost(t, "RMSE", summary.Metrics["rmse"], 1.9)
}

func TestTargetOutliersOnDiskAreLeftOut(t *testing.T) {
	const rowCount = 24_000
	test := synthetic(600, 2, drawPrice)
	for _, period := range []int{50, rowCount / 2} { // the sample has many of them, or none
		table := mistypeTargets(synthetic(rowCount, 1, drawPrice), period)
		options := percept.Options{Epochs: 2, Memory: littleMemory}
		for _, model := range []*percept.Model{
			must(percept.FitBatches(t.Context(), yieldTable(table), "y", percept.LinearUnit{}, options)),
			must(fitShares(t, unbroken, table, []int{9000}, percept.LinearUnit{}, percept.Options{Epochs: 2})),
		} {
			summary := model.Summary()
			assertEqual(t, "outliers", summary.OutlierTargets, rowCount/period)
			assertEqual(t, "dropped rows", summary.Dropped, 0)
			assertAtMost(t, "RMSE", must(model.Evaluate(t.Context(), test)).Metrics["rmse"], 1.1)
		}
	}
}

func drawClaim(signal float64, random *rand.Rand) float64 {
	if random.Float64() > 0.2 {
		return 0
	}
	return 1000 * math.Exp(0.5*signal+1.5*random.NormFloat64())
}

func computeMean(values []float64) (mean float64) {
	for _, value := range values {
		mean += value / float64(len(values))
	}
	return mean
}

func TestAHeavyTailKeepsItsMean(t *testing.T) {
	slow(t)
	table := synthetic(3000, 1, drawClaim)
	model := must(percept.Fit(t.Context(), table, "y", percept.Auto{}, quick))
	assertEqual(t, "outliers", model.Summary().OutlierTargets, 0)
	ratio := computeMean(predictValues(t, model, table, 0)) / computeMean(listNumbers(table, "y"))
	assertNear(t, "predicted over actual mean", []float64{ratio}, []float64{1}, 0.01)
}

func drawProduct(signal float64, random *rand.Rand) float64 {
	return 100 * math.Exp(signal) * (1 + 0.1*random.NormFloat64())
}

func usesLogLink(model *percept.Model) bool { return strings.Contains(notes(model), "log link") }

func TestAutoKeepsALogLinkOnlyIfItValidatesBetter(t *testing.T) {
	slow(t)
	table := synthetic(500, 1, drawProduct)
	model := must(percept.Fit(t.Context(), table, "y", percept.Auto{}, quick))
	assertEqual(t, "a product has a log link", usesLogLink(model), true)
	model = reloaded(model)
	predict := func(signal float64) float64 {
		return must(model.Predict(percept.Record{"signal": signal, "noise": 0})).Value
	}
	assertNear(t, "predictions", []float64{predict(-1), predict(2)}, []float64{100 / math.E, 100 * math.E * math.E}, 0.1)
	assertAtMost(t, "a prediction far out of range", predict(50), 3*slices.Max(listNumbers(table, "y")))

	sum := deriveColumn(table, "amount", func(row int, y float64) float64 { return y + float64(row%5) })
	assertEqual(t, "a sum has a log link", usesLogLink(must(percept.Fit(t.Context(), sum, "y", percept.Auto{}, quick))), false)
	literal := must(percept.Fit(t.Context(), table, "y", percept.Auto{}, percept.Options{Epochs: 1, Scale: percept.ScaleNone}))
	assertEqual(t, "an unscaled fit has a log link", usesLogLink(literal), false)
}

func TestALogLinkCanBeFineTuned(t *testing.T) {
	slow(t)
	model := reloaded(must(percept.Fit(t.Context(), synthetic(500, 1, drawProduct), "y", percept.Auto{}, quick)))
	fineTune := func(table *data.Table, algorithm percept.Algorithm, replayRowCount int) float64 {
		options := percept.Options{From: model, Epochs: 20, Rehearse: replayRowCount}
		fineTuned := reloaded(must(percept.Fit(t.Context(), table, "", algorithm, options)))
		return must(fineTuned.Predict(percept.Record{"signal": -1, "noise": 0})).Value
	}
	table := synthetic(500, 2, drawProduct)
	withRefund := deriveColumn(table, "y", func(row int, y float64) float64 {
		if row == 0 {
			return -20
		}
		return y
	})
	expected := []float64{100 / math.E}
	assertNear(t, "the same loss", []float64{fineTune(table, nil, 500)}, expected, 0.15)
	assertNear(t, "another loss", []float64{fineTune(table, percept.Auto{Loss: percept.Huber}, 500)}, expected, 0.15)
	assertNear(t, "after a refund", []float64{fineTune(withRefund, nil, 0)}, expected, 0.2)
	lowered := deriveColumn(table, "y", func(_ int, y float64) float64 { return y - 200 })
	assertNear(t, "after negative targets", []float64{fineTune(lowered, nil, percept.None)}, []float64{100/math.E - 200}, 0.1)

	updated := must(model.Update(t.Context(), percept.Record{"signal": 0, "noise": 0, "y": -5}))
	value := must(updated.Predict(percept.Record{"signal": -1, "noise": 0})).Value
	assertNear(t, "after an update", []float64{value}, expected, 0.15)
}

func drawRectified(signal float64, random *rand.Rand) float64 { return max(line(signal, random), 0) }

func TestANonNegativeTargetHasNoNegativePrediction(t *testing.T) {
	slow(t)
	table := deriveColumn(synthetic(400, 1, drawRectified), "signed", func(_ int, y float64) float64 { return y - 1 })
	for name, algorithm := range regressors {
		model := must(percept.Fit(t.Context(), table, "y,signed", algorithm, quick))
		fineTuned := must(percept.Fit(t.Context(), table, "", nil, percept.Options{From: reloaded(model), Epochs: 2}))
		for _, m := range []*percept.Model{model, fineTuned} {
			assertAtMost(t, name+" y", 0, slices.Min(predictValues(t, m, table, 0)))
			assertAtMost(t, name+" signed", slices.Min(predictValues(t, m, table, 1)), -0.5)
		}
		assertAtMost(t, name+" scored", 0, slices.Min(model.Summary().Evaluation().Answers("y").Outputs))
	}

	record := percept.Record{"signal": -3, "noise": 0}
	options := percept.Options{Ignore: []string{"signed"}}
	model := must(percept.Fit(t.Context(), table, "y", percept.LinearUnit{}, options))
	assertEqual(t, "Predict", must(model.Predict(record)).Value, 0)
	assertEqual(t, "Outputs", must(model.NewPredictor().Outputs(nil, must(model.Encode(nil, record))))[0], 0)
	updated := must(model.Update(t.Context(), percept.Record{"signal": 0, "noise": 0, "y": -1}))
	assertAtMost(t, "after a negative target", must(updated.Predict(record)).Value, -1)
	options.Scale = percept.ScaleNone
	literal := must(percept.Fit(t.Context(), table, "y", percept.LinearUnit{}, options))
	assertAtMost(t, "unscaled", must(literal.Predict(record)).Value, -1)
}

func TestTheBoundAppliesToATrendAndItsNetworksTogether(t *testing.T) {
	slow(t)
	const dayCount = 500
	dates := make([]time.Time, dayCount)
	for day := range dates {
		dates[day] = time.Date(2022, 1, 1+day, 0, 0, 0, 0, time.UTC)
	}
	table := deriveColumn(synthetic(dayCount, 1, line, data.Dates("date", dates)), "y", func(day int, y float64) float64 {
		return float64(dayCount-day) + 10 + y
	})
	model := must(percept.Fit(t.Context(), table, "y", percept.Auto{}, quick))
	assertAtMost(t, "reported RMSE", model.Summary().Metrics["rmse"], 1.3)
	record := percept.Record{"date": dates[dayCount-1].AddDate(0, 0, 100), "signal": 0, "noise": 0}
	assertEqual(t, "past the end of a falling trend", must(reloaded(model).Predict(record)).Value, 0)
}

func TestOneNegativeTargetOnDiskLiftsTheBound(t *testing.T) {
	for _, value := range []float64{0, -0.5, -9_999_999} {
		table := deriveColumn(synthetic(20_000, 1, drawRectified), "y", func(row int, y float64) float64 {
			if row == 7 {
				return value
			}
			return y
		})
		options := percept.Options{Epochs: 1, Memory: littleMemory}
		model := must(percept.FitBatches(t.Context(), yieldTable(table), "y", percept.LinearUnit{}, options))
		prediction := must(model.Predict(percept.Record{"signal": -3, "noise": 0})).Value
		assertEqual(t, fmt.Sprint("negative after a target of ", value), prediction < 0, value == -0.5)
	}
}

func TestFloatTargetsAreRegressed(t *testing.T) {
	floats := []float64{-1, -1, -1, 1}
	for _, c := range []struct {
		algorithm percept.Algorithm
		options   percept.Options
		expected  percept.Task
	}{
		{algorithm: percept.LinearUnit{}, expected: percept.Regress},
		{algorithm: percept.LinearUnit{}, options: percept.Options{Task: percept.Classify}, expected: percept.Classify},
		{algorithm: percept.LinearUnit{}, options: percept.Options{Balanced: true}, expected: percept.Classify},
		{algorithm: percept.Network{Output: percept.Softmax}, expected: percept.Classify},
		{algorithm: percept.Perceptron{}, expected: percept.Classify},
	} {
		c.options.Epochs = 1
		model := must(percept.FitMatrix(t.Context(), gate, floats, c.algorithm, c.options))
		assertEqual(t, fmt.Sprintf("%+v", c.algorithm), model.Task(), c.expected)
	}
	fromIntegers := must(percept.FitMatrix(t.Context(), gate, and, percept.LinearUnit{}, quick))
	assertEqual(t, "integers", fromIntegers.Task(), percept.Classify)
}

// generateWithZeroWeights returns a table in which every third row has a weight of 0 and wild cells, and one without those rows.
func generateWithZeroWeights(rowCount int, isClassification bool) (padded, clean *data.Table) {
	text := [2]*bytes.Buffer{bytes.NewBufferString("x,kind,weight,y\n"), bytes.NewBufferString("x,kind,weight,y\n")}
	random := rand.New(rand.NewPCG(1, 2))
	for row := range rowCount {
		if row%3 == 0 {
			fmt.Fprintf(text[0], "%d,other,0,-999\n", 1_000_000+random.IntN(100))
			continue
		}
		x := random.NormFloat64()
		y := math.Round(100*drawPrice(x, random)) / 100
		if isClassification {
			y = math.Floor(min(y/20, 1))
		}
		record := fmt.Sprintf("%.3f,k%d,%d,%g\n", x, random.IntN(3), 1+row%2, y)
		text[0].WriteString(record)
		text[1].WriteString(record)
	}
	return readCSV(text[0].String()), readCSV(text[1].String())
}

func TestRowsOfWeightZeroHaveNoEffect(t *testing.T) {
	slow(t)
	options := percept.Options{Weight: "weight", Epochs: 3}
	for _, isClassification := range []bool{false, true} {
		padded, clean := generateWithZeroWeights(300, isClassification)
		for name, algorithm := range regressors {
			expected := must(percept.Fit(t.Context(), clean, "y", algorithm, options))
			model := must(percept.Fit(t.Context(), padded, "y", algorithm, options))
			assertNear(t, name, predictValues(t, model, padded, 0), predictValues(t, expected, padded, 0), 0)
			assertEqual(t, name+" scores", fmt.Sprint(model.Summary().Metrics), fmt.Sprint(expected.Summary().Metrics))
			assertEqual(t, "the notice", strings.Contains(notes(model), "100 of 300 rows have a weight of 0"), true)
			assertEqual(t, "evaluation", fmt.Sprint(must(model.Evaluate(t.Context(), padded)).Metrics),
				fmt.Sprint(must(model.Evaluate(t.Context(), clean)).Metrics))
		}
		crossValidate := func(table *data.Table) string {
			return fmt.Sprint(must(tune.CrossValidate(t.Context(), table, "y", percept.LinearUnit{}, options, tune.Folds{})).Mean)
		}
		assertEqual(t, "cross-validation", crossValidate(padded), crossValidate(clean))
	}

	padded, clean := generateWithZeroWeights(15_000, true)
	options.Memory = littleMemory
	model := must(percept.FitBatches(t.Context(), yieldTable(padded), "y", percept.LinearUnit{}, options))
	assertEqual(t, "spilled classes", strings.Join(model.Classes(), " "), "0 1")
	assertEqual(t, "spilled rows", model.Summary().Rows+model.Summary().ScoredRows, clean.Rows())
	assertAtMost(t, "spilled accuracy", 0.88, must(model.Evaluate(t.Context(), clean)).Metrics["accuracy"])
	updated := must(model.Update(t.Context(), percept.Record{"x": 9, "kind": "k1", "weight": 0, "y": 5}))
	assertEqual(t, "an update gives the same file", bytes.Equal(saved(updated), saved(model)), true)

	_, err := percept.FitBatches(t.Context(), yieldTable(padded.Select([]int{0, 3})), "y", percept.LinearUnit{}, options)
	assertCode(t, err, target.AllWeightsZero)
}

// generateWithPartialTargets returns the targets a and b, of which each row has exactly one.
func generateWithPartialTargets(rowCount int, convert func(float64) float64) *data.Table {
	table := synthetic(rowCount, 1, line)
	for parity, name := range []string{"a", "b"} {
		table = deriveColumn(table, name, func(row int, y float64) float64 {
			if row%2 != parity {
				return math.NaN()
			}
			return convert(y * float64(1-2*parity))
		})
	}
	return table
}

func TestRowsTrainOnTheTargetsThatTheyHave(t *testing.T) {
	slow(t)
	table := generateWithPartialTargets(600, func(y float64) float64 { return y + 50 })
	options := percept.Options{Epochs: 20, Ignore: []string{"y"}}
	algorithms := map[string]percept.Algorithm{
		"huber": percept.Network{Hidden: []int{}, Rate: 0.05, Loss: percept.Huber},
		"lbfgs": percept.Network{Hidden: []int{}, Optimizer: percept.LBFGS},
	}
	maps.Copy(algorithms, regressors)
	for name, algorithm := range algorithms {
		model := must(percept.Fit(t.Context(), table, "a,b", algorithm, options))
		summary := model.Summary()
		assertEqual(t, name+" rows", summary.Rows, 600)
		assertAtMost(t, name+" reported RMSE", summary.Metrics["rmse"], 1.25)
		assertAtMost(t, name+" linear baseline", summary.Baselines["linear"]["rmse"], 1.3)
		assertNear(t, name+" constant baseline", []float64{summary.Baselines["constant"]["rmse"]}, []float64{3.16}, 0.15)
		assertAtMost(t, name+" MAE", must(model.Evaluate(t.Context(), table)).Metrics["mae"], 0.95)
	}

	result := must(tune.CrossValidate(t.Context(), table, "a,b", percept.LinearUnit{}, options, tune.Folds{}))
	assertAtMost(t, "cross-validated RMSE", result.Mean["rmse"], 1.1)

	model := must(percept.Fit(t.Context(), table, "a,b", percept.LinearUnit{}, options))
	onlyA := must(model.Evaluate(t.Context(), table, 0, 2, 4))
	assertEqual(t, "b has no MAE", math.IsNaN(onlyA.Parts[1].Metrics["mae"]), true)
	assertEqual(t, "the mean MAE", onlyA.Metrics["mae"], onlyA.Parts[0].Metrics["mae"])
	_, err := percept.Fit(t.Context(), table.Select([]int{0, 2, 4}), "a,b", percept.LinearUnit{}, options)
	assertFails(t, err, `no row has a value for the target "b"`)

	options.Epochs = 2
	options.Memory = littleMemory
	large := generateWithPartialTargets(20_000, func(y float64) float64 { return y })
	spilled := must(percept.FitBatches(t.Context(), yieldTable(large), "a,b", regressors["mlp"], options))
	assertAtMost(t, "spilled RMSE", must(spilled.Evaluate(t.Context(), large)).Metrics["rmse"], 1.15)
}

func TestRowsTrainOnTheLabelsThatTheyHave(t *testing.T) {
	slow(t)
	table := generateWithPartialTargets(600, func(y float64) float64 { return max(math.Copysign(1, y), 0) })
	for name, algorithm := range regressors {
		model := must(percept.Fit(t.Context(), table, "a,b", algorithm, percept.Options{Epochs: 20, Ignore: []string{"y"}}))
		assertEqual(t, name+" task", model.Task(), percept.Multilabel)
		assertAtMost(t, name+" accuracy", 0.85, must(model.Evaluate(t.Context(), table)).Metrics["accuracy"])
	}
}
