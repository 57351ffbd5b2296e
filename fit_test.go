package percept_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/percept/percept"
	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/simd"
)

func readCSV(text string) *data.Table { return must(data.Read(strings.NewReader(text), "t.csv")) }

func adelie() percept.Record {
	return percept.Record{"island": "Torgersen", "bill_length_mm": 39.1, "bill_depth_mm": 18.7, "flipper_length_mm": 181, "body_mass_g": 3750, "sex": "male"}
}

func TestInvalidSettingsAreSettingErrorsThatNameTheGoOption(t *testing.T) {
	for expected, c := range map[string]struct {
		percept.Algorithm
		percept.Options
	}{
		"no algorithm":           {},
		"Options.Holdout":        {percept.Network{}, percept.Options{Holdout: 1}},
		`Options.Order "sorted"`: {percept.Network{}, percept.Options{Order: "sorted"}},
		"Options.SyncEvery must be finite and >= 0, got -2": {percept.Network{}, percept.Options{SyncEvery: -2}},
		"Options.SyncEvery 4 requires Options.Cluster":      {percept.Network{}, percept.Options{SyncEvery: 4}},
		"rows must be":         {percept.Network{}, percept.Options{Rows: []int{344}}},
		"Network.Hidden":       {Algorithm: percept.Network{Hidden: []int{0}}},
		"past the limit":       {Algorithm: percept.Network{Hidden: []int{1e5, 1e5}}},
		"Network.Rate":         {Algorithm: percept.Network{Rate: math.NaN()}},
		"no gradient":          {Algorithm: percept.Network{Activation: percept.Step}},
		"Network.Loss":         {Algorithm: percept.Network{Output: percept.Identity, Loss: percept.CrossEntropy}},
		"Auto.Quantile":        {Algorithm: percept.Auto{Quantile: 0.9}},
		"Backprop.Lambda":      {Algorithm: percept.Backprop{L2: 1, Lambda: 0.5}},
		"LinearUnit.Optimizer": {Algorithm: percept.LinearUnit{Optimizer: percept.LBFGS, Rate: 1}},
		"Perceptron.Kernel":    {Algorithm: percept.Perceptron{Form: percept.Primal, Kernel: percept.RBF}},
		"Perceptron.Degree":    {Algorithm: percept.Perceptron{Degree: 2}},
		"can only classify":    {percept.Perceptron{}, percept.Options{Task: percept.Regress}},
		"Options.Restarts":     {percept.Backprop{}, percept.Options{Restarts: 2, Init: &percept.Weights{}}},
	} {
		_, err := percept.Fit(t.Context(), penguins(), "species", c.Algorithm, c.Options)
		assertSettingError(t, err, expected)
	}
}

func TestBadDataNamesItsCause(t *testing.T) {
	fit := func(target string, o percept.Options) error {
		_, err := percept.Fit(t.Context(), penguins(), target, percept.Network{}, o)
		return err
	}
	assertFails(t, fit("", percept.Options{}), "name the target", "bill_depth_mm")
	assertFails(t, fit("kind", percept.Options{}), "unknown target", "kind", "species")
	assertFails(t, fit("species", percept.Options{Rows: []int{0, 1, 2}}), "single class", "Adelie")
	assertFails(t, fit("species", percept.Options{Task: percept.Regress}), "line 2", "species", `"Adelie" is not a number`)
	assertFails(t, fit("sex", percept.Options{Positive: "other"}), "positive class", "female")
	assertFails(t, fit("sex", percept.Options{Rows: []int{3}}), "no row has")
	assertFails(t, fit("species,sex", percept.Options{}), "several targets")
	assertFails(t, fit("species", percept.Options{Init: &percept.Weights{Layers: []percept.LayerWeights{{Weights: [][]float32{{1}}}}}}), "do not fit")
}

func TestRowsWithoutATargetAreDroppedAndCounted(t *testing.T) {
	m := must(percept.Fit(t.Context(), penguins(), "sex", percept.LinearUnit{}, quick))
	e := must(m.Evaluate(t.Context(), penguins()))
	assertEqual(t, "rows", fmt.Sprint(m.Summary().Rows, m.Summary().Dropped, e.Rows, e.Dropped), "333 11 333 11")
}

func TestColumnsMatchByName(t *testing.T) {
	table := penguins()
	m := must(percept.Fit(t.Context(), table, "species", percept.Network{}, quick))
	want := must(m.PredictTable(t.Context(), table)).Outputs(0)

	slices.Reverse(table.Columns)
	table.Columns = append(table.Columns[:6], data.Numbers("extra", make([]float64, 344)))
	table.Columns[0].Name = "SEX"
	assertNear(t, "reordered", must(m.PredictTable(t.Context(), table)).Outputs(0), want, 0)

	record := adelie()
	assertEqual(t, "record", must(m.Predict(record)).Probabilities["Adelie"], want[0])
	assertNear(t, "encoded", must(m.NewPredictor().Outputs(nil, must(m.Encode(nil, record)))), want, 0)
	delete(record, "island")
	_, err := m.Predict(record)
	assertFails(t, err, "lacks a column", "island")
	_, err = m.NewPredictor().Outputs(nil, make([]float32, 5))
	assertFails(t, err, "not whole rows")
}

func TestStrangeCellsGiveAnAnswerAndAWarning(t *testing.T) {
	m := must(percept.Fit(t.Context(), penguins(), "species", percept.Network{}, quick))
	for column, c := range map[string]struct {
		value   any
		warning string
	}{
		"island": {"Atlantis", "not seen in training"}, "body_mass_g": {375_000, "far outside"},
		"sex": {" MALE", ""}, "bill_depth_mm": {nil, ""},
	} {
		record := adelie()
		record[column] = c.value
		p := must(m.Predict(record))
		if text := strings.Join(p.Warnings, ""); (text == "") != (c.warning == "") || text != "" && !strings.Contains(text, column) || !strings.Contains(text, c.warning) {
			t.Errorf("%s: %q", column, text)
		}
	}
}

func TestHeldOutRowsTeachThePreprocessingNothing(t *testing.T) {
	x, y := blobs(50, 2, 2)
	o := percept.Options{Epochs: 2, Holdout: 0.2}
	trained := map[int]bool{}
	o.OnUpdate = func(u percept.Update) {
		for _, row := range u.Rows {
			trained[row] = true
		}
	}
	before := must(percept.Fit(t.Context(), asTable(x, y, same), "y", percept.Perceptron{Start: percept.RandomStart}, percept.Options{Epochs: 2, Holdout: 0.2}))
	must(percept.Fit(t.Context(), asTable(x, y, same), "y", percept.Backprop{}, o))
	assertEqual(t, "training rows", len(trained), 40)
	probe := percept.Record{"x0": 1, "x1": 2}
	for row := range y {
		if !trained[row] {
			x.Values[2*row] = 1000
		}
	}
	after := must(percept.Fit(t.Context(), asTable(x, y, same), "y", percept.Perceptron{Start: percept.RandomStart}, percept.Options{Epochs: 2, Holdout: 0.2}))
	assertEqual(t, "score", must(after.Predict(probe)).Score, must(before.Predict(probe)).Score)
}

func TestEveryRowTrainsTheFinalModelByDefault(t *testing.T) {
	slow(t)
	for _, a := range []percept.Algorithm{percept.Auto{}, percept.Network{}, percept.Perceptron{}} {
		s := must(percept.Fit(t.Context(), penguins(), "species", a, quick)).Summary()
		if s.Rows != 344 || s.ScoredRows < 60 || s.Basis == percept.TrainingRows {
			t.Errorf("%T: %d rows, scored on %d %s rows", a, s.Rows, s.ScoredRows, s.Basis)
		}
	}
}

func TestClassesSortAsNumbersAndThePositiveOneCanBeChosen(t *testing.T) {
	x, y := dense(1, 0, 1, 2, 3), []int{10, 10, 9, 9}
	for positive, want := range map[string]string{"": "[9 10] 10 true", "9": "[9 10] 9 false"} {
		m := must(percept.FitMatrix(t.Context(), x, y, percept.Perceptron{}, percept.Options{Positive: positive}))
		assertEqual(t, "classes", fmt.Sprint(m.Classes(), " ", m.Info().Positive, " ", outputs(m, x)[0] > 0), want)
		assertEqual(t, "predictions", classes(t, m, x), "10 10 9 9")
	}
}

func TestAnUnseenClassCountsAsAMistake(t *testing.T) {
	m := must(percept.Fit(t.Context(), readCSV("x,y\n1.5,a\n2.5,a\n8.5,b\n9.5,b\n"), "y", percept.Perceptron{}, percept.Options{}))
	e := must(m.Evaluate(t.Context(), readCSV("x,y\n1.5,a\n9.5,b\n9.5,c\n1.5,A\n")))
	assertEqual(t, "accuracy, confusion", fmt.Sprint(e.Metrics["accuracy"], e.Confusion), "0.75 [[2 0 0] [0 1 0] [0 1 0]]")
	assertFails(t, errors.New(fmt.Sprint(e.Warnings)), `"c"`, "line 4")
}

func TestUnusedColumnsMayHoldAnything(t *testing.T) {
	m := must(percept.Fit(t.Context(), penguins(), "body_mass_g", &percept.LinearUnit{}, percept.Options{Epochs: 2, Ignore: []string{"bill_depth_mm"}}))
	record := adelie()
	record["species"] = "Adelie"
	want := must(m.Predict(record)).Value
	record["body_mass_g"], record["bill_depth_mm"] = "to do", "oops"
	assertEqual(t, "value", must(m.Predict(record)).Value, want)
}

func TestAPointerIsItsAlgorithm(t *testing.T) {
	fit := func(a percept.Algorithm) (*percept.Model, error) {
		return percept.FitMatrix(t.Context(), gate, and, a, quick)
	}
	assertEqual(t, "model", string(saved(must(fit(&percept.Backprop{})))), string(saved(must(fit(percept.Backprop{})))))
	_, err := fit((*percept.Network)(nil))
	assertSettingError(t, err, "no algorithm")
}

func TestGivenWeightsMatchInputsByName(t *testing.T) {
	start := &percept.Weights{Inputs: []string{"b", "a"}, Layers: []percept.LayerWeights{{Weights: [][]float32{{1, 2}}, Biases: []float32{3}}}}
	fit := func(table string) (*percept.Model, error) {
		return percept.Fit(t.Context(), readCSV(table), "y", percept.Perceptron{}, percept.Options{Textbook: true, Init: start, Epochs: percept.None})
	}
	assertNear(t, "weights", flat(must(fit("a,b,y\n0,1,1\n1,0,-1\n")).Weights()), []float64{2, 1, 3}, 0)
	_, err := fit("a,c,y\n0,1,1\n1,0,-1\n")
	assertFails(t, err, `lack "c"`)
}

func TestWeightsAloneAreAModelOnlyIfTheyGiveItsAnswers(t *testing.T) {
	alone := func(p percept.Perceptron, o percept.Options) (*percept.Model, error) {
		return percept.FromWeights(&percept.Weights{Partial: must(percept.FitMatrix(t.Context(), gate, and, p, o)).Weights().Partial, Layers: []percept.LayerWeights{{Weights: [][]float32{{1}}, Biases: []float32{0}}}})
	}
	must(alone(percept.Perceptron{}, percept.Options{Textbook: true}))
	for rule, o := range map[percept.Rule]percept.Options{"": {}, percept.OutputRule: {Textbook: true}, percept.MarginRule: {Textbook: true, Positive: "-1"}} {
		_, err := alone(percept.Perceptron{Rule: rule}, o)
		assertFails(t, err, "use the model file")
	}
}

func TestTheRefittedModelIsLikeTheScoredOne(t *testing.T) {
	slow(t)
	coin := func(signal float64, random *rand.Rand) float64 {
		return math.Floor(random.Float64() + 1/(1+math.Exp(-2*signal)))
	}
	for _, a := range []percept.Algorithm{percept.Network{}, percept.Network{Schedule: percept.Cosine, Rate: 0.01}, percept.Auto{}} {
		o := percept.Options{Epochs: 200}
		if percept.Name(a) == "auto" {
			o.Holdout = percept.None
		}
		m := must(percept.Fit(t.Context(), synthetic(200, 1, coin), "y", a, o))
		if loss := must(m.Evaluate(t.Context(), synthetic(2000, 2, coin))).Metrics["log_loss"]; loss > 0.55 {
			t.Errorf("%+v has a log loss of %v on new rows", a, loss)
		}
	}
}

func TestTheWinnerOfRandomTriesIsTheModel(t *testing.T) {
	for a, restarts := range map[*percept.Backprop]int{{Anneal: 0.1}: 0, {}: 2} {
		s := must(percept.Fit(t.Context(), penguins(), "species", a, percept.Options{Epochs: 5, Restarts: restarts})).Summary()
		assertEqual(t, "rows", s.Rows+s.ScoredRows, 344)
	}
}

func TestBFloat16(t *testing.T) {
	x, y := blobs(200, 20, 3)
	o := percept.Options{Precision: percept.BFloat16, Epochs: 5, Holdout: percept.None}
	for _, a := range []percept.Algorithm{percept.Perceptron{}, percept.Backprop{}, percept.Network{Batch: 1}} {
		assertSettingError(t, percept.Check(a, o), "Options.Precision bf16 applies")
	}
	network := percept.Network{Hidden: []int{40}, Rate: 0.01}
	m, err := percept.FitMatrix(t.Context(), x, y, network, o)
	if !simd.HasBF16() {
		assertSettingError(t, err, "needs a CPU with bfloat16")
		return
	}
	o.Precision = percept.Float32
	rounded, exact := outputs(must(m, err), x), outputs(must(percept.FitMatrix(t.Context(), x, y, network, o)), x)
	if assertNear(t, "probabilities", rounded, exact, 0.02); slices.Equal(rounded, exact) {
		t.Error("nothing was rounded")
	}
}
