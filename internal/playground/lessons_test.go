package playground_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/percept/percept"
	"github.com/percept/percept/data"
)

func near(a, b, tolerance float64) bool { return math.Abs(a-b) <= tolerance }

func TestLiHangsExampleStepByStep(t *testing.T) {
	c := newClass(t)
	q := c.question("perceptron", "", nil)
	rows := []int{1, 3, 3, 3, 1, 3, 3}
	for step, want := range []string{"[3 3] 1", "[2 2] 0", "[1 1] -1", "[0 0] -2", "[3 3] -1", "[2 2] -2", "[1 1] -3"} {
		q.Step = step + 1
		for _, p := range c.ask(q).Frame.Runs {
			if l := p.Weights.Layers[0]; fmt.Sprint(l.Weights[0], l.Biases[0]) != want || p.Update.Row+1 != rows[step] {
				t.Errorf("step %d: row %d gave %v, not row %d and %s", q.Step, p.Update.Row+1, l, rows[step], want)
			}
		}
	}
	a := c.ask(q)
	if got := fmt.Sprint(a.Recording.Steps, a.Recording.Runs[1].Gram, a.Frame.Runs[1].Weights.Alpha); got != "7 [[18 21 6] [21 25 7] [6 7 2]] [2 0 5]" {
		t.Errorf("the steps, the Gram matrix and α are %s", got)
	}
}

func TestWhatEachRuleCanSeparate(t *testing.T) {
	c := newClass(t)
	for _, test := range []struct {
		lesson, data string
		settings     flags
		separates    bool
	}{
		{"perceptron", "and", flags{"rule": "output", "rate": "0.5"}, true}, // one row ends on the line
		{"perceptron", "blobs", nil, true},
		{"perceptron", "xor", nil, false},
		{"kernel", "xor", nil, true},
		{"kernel", "circles", nil, true},
		{"kernel", "spirals", flags{"kernel": "rbf", "gamma": "2"}, true},
		{"backprop", "xor", nil, true},
		{"backprop", "xor", flags{"hidden": "1"}, false},
		{"backprop", "circles", flags{"hidden": "4", "epochs": "150"}, true},
		{"free", "moons", nil, true},
	} {
		if wrong := c.outcome(test.lesson, test.data, test.settings)[0].Wrong; (len(wrong) == 0) != test.separates {
			t.Errorf("%v: the wrong rows are %v", test, wrong)
		}
	}
}

func TestTheFieldIsTheModelsOwn(t *testing.T) {
	c := newClass(t)
	for _, q := range []question{c.question("kernel", "moons", flags{"kernel": "rbf"}), c.question("kernel", "xor", nil), c.question("perceptron", "blobs", nil)} {
		a := c.ask(q)
		model, err := percept.Load(bytes.NewReader(fetch(t, c.server, "download/points.percept", q)))
		if err != nil {
			t.Fatal(err)
		}
		field, w := a.Frame.Runs[0].Field[1], a.Recording.Data.Window
		side := int(math.Sqrt(float64(len(field))))
		for i := 0; i < len(field); i += 97 {
			at := func(axis, i int) float64 { return w[axis][0] + (w[axis][1]-w[axis][0])*float64(i)/float64(side-1) }
			if p, err := model.Predict(percept.Record{"x1": at(0, i%side), "x2": at(1, i/side)}); err != nil || !near(p.Score, float64(field[i]), 1e-3) {
				t.Fatalf("%s on %s: the field has %g where the model scores %g (%v)", q.Lesson, q.Data.Name, field[i], p.Score, err)
			}
		}
	}
}

func TestTheDeltaRulesSurface(t *testing.T) {
	c := newClass(t)
	s := c.ask(c.question("delta", "and", nil)).Recording.Surface
	if !near(s.Lowest[0], 1, 1e-3) || !near(s.Lowest[1], 1, 1e-3) || !near(s.Limit, 0.3139, 1e-3) || !near(float64(slices.Min(s.Errors)), 0.5, 0.01) {
		t.Errorf("AND's least error is %g at %v, and its limit is %g", slices.Min(s.Errors), s.Lowest, s.Limit)
	}

	a := c.ask(c.question("delta", "", nil))
	lowest := a.Recording.Surface.Lowest
	distance := func(p pose) (farthest float64) {
		for _, place := range p.Path[len(p.Path)*19/20:] { // the last epoch
			farthest = max(farthest, math.Hypot(float64(place[0])-lowest[0], float64(place[1])-lowest[1]))
		}
		return farthest
	}
	if batch, stochastic := distance(a.Frame.Runs[0]), distance(a.Frame.Runs[1]); batch > 0.01 || stochastic < 5*batch || stochastic > 0.3 {
		t.Errorf("the batch rule should end at the minimum and the stochastic one near it; they are %g and %g away", batch, stochastic)
	}
	for _, rate := range []string{"0.085", "10", "1e30"} {
		if a := c.ask(c.question("delta", "", flags{"rate": rate})); a.Recording.Runs[0].Stop != "diverged" || distance(a.Frame.Runs[0]) < 1 {
			t.Errorf("at the rate %s the batch rule ends %q, %g from the minimum", rate, a.Recording.Runs[0].Stop, distance(a.Frame.Runs[0]))
		}
	}
}

func TestBackpropagationsArithmeticAddsUp(t *testing.T) {
	c := newClass(t)
	q := c.question("backprop", "moons", flags{"hidden": "4,4", "epochs": "2", "order": "shuffled"})
	for _, q.Step = range []int{1, 2, 41, 80} {
		p := c.ask(q).Frame.Runs[0]
		u := p.Update
		for layer, inputs := range append([][]float32{u.Inputs}, u.Activations[:2]...) {
			for unit, delta := range u.Deltas[layer] {
				for i, input := range inputs {
					before, after := u.Before.Layers[layer].Weights[unit][i], p.Weights.Layers[layer].Weights[unit][i]
					if !near(float64(before+u.Rate*delta*input), float64(after), 1e-6) {
						t.Fatalf("step %d: %g + %g × %g × %g is not %g", q.Step, before, u.Rate, delta, input, after)
					}
				}
			}
		}
	}
}

func TestMoreHiddenUnitsFitBetter(t *testing.T) {
	runs := newClass(t).outcome("curve", "", nil)
	for i := 1; i < len(runs); i++ {
		if runs[i].Loss > 0.75*runs[i-1].Loss {
			t.Errorf("network %d has the error %g, and the smaller one %g", i+1, runs[i].Loss, runs[i-1].Loss)
		}
	}
}

func TestStandardBackpropagationIsAhead(t *testing.T) {
	c := newClass(t)
	if runs := c.outcome("batch", "", nil); len(runs[0].Wrong) > 0 || len(runs[1].Wrong) < 5 {
		t.Errorf("standard has %v wrong, and accumulated %v", runs[0].Wrong, runs[1].Wrong)
	}
	if late := c.outcome("batch", "", flags{"epochs": "1000"})[1]; len(late.Wrong) > 0 {
		t.Errorf("accumulated does not catch up: %v are wrong", late.Wrong)
	}
}

func TestOverfittingAndItsCures(t *testing.T) {
	runs := newClass(t).outcome("overfit", "", nil)
	for i, cured := range runs[1:] {
		if cured.Validation > runs[0].Validation/2 || cured.Loss < 2*runs[0].Loss {
			t.Errorf("cure %d has the errors %g and %g held out; left alone they are %g and %g", i+1, cured.Loss, cured.Validation, runs[0].Loss, runs[0].Validation)
		}
	}
	if !runs[1].Returned {
		t.Error("early stopping does not go back to its best epoch")
	}
	if hasty := newClass(t).outcome("overfit", "", flags{"patience": "2"})[1]; hasty.Validation < 1.5*runs[1].Validation {
		t.Errorf("with too little patience the held-out error is %g, and with enough %g", hasty.Validation, runs[1].Validation)
	}
}

func TestThreeWaysOutOfALocalMinimum(t *testing.T) {
	c := newClass(t)
	q := c.question("minima", "", nil)
	runs := c.ask(q).Frame.Runs
	stuck := runs[0]
	for i, way := range runs[1:] {
		if way.Loss > stuck.Loss/4 {
			t.Errorf("way %d ends at %g, and plain descent at %g", i+1, way.Loss, stuck.Loss)
		}
	}

	table, err := data.Read(bytes.NewReader(fetch(t, c.server, "download/points.csv", q)), "points.csv")
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 2))
	fromThere := func(b percept.Backprop, epochs int, nudge float32) float64 {
		var start percept.Weights
		text, _ := json.Marshal(stuck.Weights)
		_ = json.Unmarshal(text, &start)
		for _, layer := range start.Layers {
			for _, row := range append(layer.Weights, layer.Biases) {
				for i := range row {
					row[i] += nudge * (2*random.Float32() - 1)
				}
			}
		}
		b.Rate = 0.5
		model, err := percept.Fit(t.Context(), table, "y", b, percept.Options{Textbook: true, Order: percept.Shuffled, Task: percept.Regress, Init: &start, Epochs: epochs, Seed: 3})
		if err != nil {
			t.Fatal(err)
		}
		return model.Summary().History[epochs-1].Loss
	}
	for range 4 { // with more updates than stochastic descent made
		if loss := fromThere(percept.Backprop{Batch: percept.All}, 10_000, 0.1); !near(loss, stuck.Loss, stuck.Loss/100) {
			t.Errorf("it is no minimum: from a nudge, plain descent goes from %g to %g", stuck.Loss, loss)
		}
	}
	for _, way := range []percept.Backprop{{Batch: 1}, {Batch: percept.All, Anneal: 0.1}} {
		if loss := fromThere(way, 500, 0); loss > stuck.Loss/3 {
			t.Errorf("%+v does not leave the minimum itself: it ends at %g", way, loss)
		}
	}
}

func TestEveryLessonTakesEveryDataSet(t *testing.T) {
	c := newClass(t)
	three := dataset{Name: "three classes", Classes: []string{"a", "b", "c"}}
	for i := range 12 {
		three.Points = append(three.Points, [3]float64{float64(i % 3), float64(i) / 10, float64(i % 3)})
	}
	same := dataset{Name: "one place", Classes: []string{"a", "b"}, Points: [][3]float64{{0, 0, 0}, {0, 0, 0}, {0, 0, 1}, {0, 0, 1}}}
	for _, l := range c.Lessons {
		for _, d := range append(c.Datasets, three, same) {
			if l.Takes != "" && (l.Takes == "curve") != (len(d.Classes) == 0) {
				continue
			}
			if a := c.ask(question{l.Name, d, flags{"epochs": "2"}, end, 0}); a.Recording.Steps == 0 && (l.Name != "overfit" || len(d.Points) > 4) {
				t.Errorf("%s makes no step on %s", l.Name, d.Name)
			}
		}
	}
	for _, model := range []string{"perceptron", "delta", "bp", "mlp", "auto"} {
		if p := c.ask(question{"free", three, flags{"model": model, "epochs": "5"}, end, 0}).Frame.Runs[0]; len(p.Field) != 3 {
			t.Errorf("%s has a field for %d of 3 classes", model, len(p.Field))
		}
	}
}
