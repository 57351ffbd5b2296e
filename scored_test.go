package percept_test

import (
	"bytes"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/percept/percept"
	"github.com/percept/percept/data"
	"github.com/percept/percept/metric"
)

// Importance predicts the rows afresh, so it meets the fit's score only if it finds the same weights.
func TestAFitsEvaluationRestsOnTheWeightsThatScored(t *testing.T) {
	table := penguins()
	for name, run := range map[string]struct {
		percept.Algorithm
		percept.Options
	}{
		"folds":              {percept.Auto{}, percept.Options{}},
		"blend, held out":    {percept.Auto{}, percept.Options{Holdout: 0.3}},
		"blend, no hold-out": {percept.Auto{}, percept.Options{Holdout: percept.None}},
		"refitted":           {percept.Network{Hidden: []int{8}}, percept.Options{}},
		"perceptron":         {percept.Perceptron{}, percept.Options{}},
	} {
		run.Epochs = 4
		m := must(percept.Fit(t.Context(), table, "sex", run.Algorithm, run.Options))
		before, s := saved(m), m.Summary()
		e := s.Evaluation()
		importance := must(e.Importance(t.Context(), table, 400))
		assertEqual(t, name+": rows", importance.Rows, s.ScoredRows)
		assertNear(t, name+": score", []float64{importance.Score}, []float64{s.Metrics[importance.Metric]}, 1e-4)
		assertEqual(t, name+": accuracy", metric.Confusion(e.Confusion).Counts().Accuracy(), s.Metrics["accuracy"])
		must(e.Baselines(t.Context(), table, []int{0, 1, 2, 200, 201}))
		assertEqual(t, name+": the same bytes", bytes.Equal(saved(m), before), true)
		assertEqual(t, name+": once loaded", must(percept.Load(bytes.NewReader(before))).Summary().Evaluation(), nil)
	}
}

func TestAnIntervalHoldsItsScoreAmongManyClasses(t *testing.T) {
	const classes, rows = 300, 1200
	var x []float64
	var y []string
	for row := range rows {
		class := row % classes
		x, y = append(x, float64((class+row/classes%2)%classes)), append(y, fmt.Sprint("c", class)) // half look like the next class
	}
	w := &percept.Weights{Inputs: []string{"x"}, Classes: y[:classes], Layers: []percept.LayerWeights{{Activation: percept.Identity}}}
	for class := float32(0); class < classes; class++ { // the nearest wins
		l := &w.Layers[0]
		l.Weights, l.Biases = append(l.Weights, []float32{2 * class}), append(l.Biases, -class*class)
	}
	e := must(must(percept.FromWeights(w)).Evaluate(t.Context(), must(data.NewTable(data.Numbers("x", x), data.Categories("y", y)))))
	f1 := e.Intervals()["f1"]
	assertNear(t, "F1, and its interval's middle", []float64{e.Metrics["f1"], (f1[0] + f1[1]) / 2}, []float64{0.5, 0.5}, 0.01)
}

func TestAnswersAndBaselines(t *testing.T) {
	table := &data.Table{Columns: []*data.Column{data.Numbers("x", []float64{-2, -1, 1, 2}), data.Categories("y", []string{"no", "no", "no", "yes"})}}
	m := must(percept.Fit(t.Context(), table, "y", percept.Perceptron{}, percept.Options{Textbook: true}))
	e := m.Summary().Evaluation()
	yes, no := e.Answers("yes"), e.Answers("no")
	assertNear(t, "actual", no.Actual, []float64{1, 1, 1, 0}, 0)
	assertEqual(t, "chosen", [4]bool(yes.Chosen), [4]bool{3: true})
	assertEqual(t, "opposite scores", yes.Outputs[3] > 0 && yes.Outputs[3] == -no.Outputs[3], true)
	assertEqual(t, "an unknown name", len(e.Answers("y").Actual), 0)
	assertEqual(t, "the rows' own constant", must(e.Baselines(t.Context(), table, nil))["constant"]["accuracy"], 0.75)
	assertEqual(t, "a learned constant", must(e.Baselines(t.Context(), table, []int{3}))["constant"]["accuracy"], 0.25)

	_, certain := e.Intervals()["auc"]
	assertEqual(t, "an interval around a perfect AUC", certain, false)

	_, err := e.Importance(t.Context(), penguins(), 100)
	assertFails(t, err, "not the one that was evaluated")
	_, err = new(percept.Evaluation).Baselines(t.Context(), table, nil)
	assertFails(t, err, "did not come from a model")
}

func TestClassesThatAreAbsentOrUnseen(t *testing.T) {
	labelled := func(x []float64, y ...string) *data.Table {
		return &data.Table{Columns: []*data.Column{data.Numbers("x", x), data.Categories("y", y)}}
	}
	m := must(percept.Fit(t.Context(), labelled([]float64{-1, 1}, "no", "yes"), "y", percept.Perceptron{}, percept.Options{Textbook: true}))
	f1 := func(x ...float64) float64 {
		return must(m.Evaluate(t.Context(), labelled(x, "no", "no"))).Metrics["f1"]
	}
	assertEqual(t, "F1 is undefined without positives", math.IsNaN(f1(-1, -2)), true)
	assertEqual(t, "F1 with a false alarm", f1(-1, 2), 0)

	e := must(m.Evaluate(t.Context(), labelled([]float64{1, 1, -1, 1}, "yes", "soon", "maybe", "soon")))
	assertEqual(t, "unseen classes", e.Parts[2].Name+" "+e.Parts[3].Name, "maybe soon")
	assertEqual(t, "confusion", fmt.Sprint(e.Confusion), "[[0 0 0 0] [0 1 0 0] [1 0 0 0] [0 2 0 0]]")

	var many []string
	for i := range 31 {
		many = append(many, fmt.Sprint("class ", i))
	}
	e = must(m.Evaluate(t.Context(), labelled(make([]float64, 31), many...)))
	assertEqual(t, "too many to list", fmt.Sprintln(len(e.Parts), e.Parts[2].Name, e.Parts[2].Metrics["rows"]), "3 (unseen) 31\n")
}

func TestScoresAfterGoingOnAreNotCalledHeldOut(t *testing.T) {
	first := must(percept.Fit(t.Context(), penguins(), "species", percept.Network{}, percept.Options{Epochs: 1}))
	second := must(percept.Fit(t.Context(), penguins(), "", nil, percept.Options{Epochs: 1, From: first}))
	assertEqual(t, "basis", second.Summary().Basis, percept.NewRows)
}

func TestATypoInTheTargetIsNamed(t *testing.T) {
	rows := strings.Repeat("1,10.5\n2,20\n", 10)
	table := must(data.Read(strings.NewReader("ads,sales\n"+rows+"2,2000\n"+rows), "t.csv"))
	m := must(percept.Fit(t.Context(), table, "sales", percept.LinearUnit{}, percept.Options{Epochs: 1}))
	assertEqual(t, "a warning", strings.Contains(notes(m), `"sales" is 2000 at t.csv line 22`), true)
}
