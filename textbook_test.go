package percept_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/percept/percept"
	"github.com/percept/percept/data"
)

var (
	liHang, liHangLabels = dense(2, 3, 3, 4, 3, 1, 1), []int{1, 1, -1}
	gate                 = dense(2, 0, 0, 0, 1, 1, 0, 1, 1)
	and, or, xor         = []int{-1, -1, -1, 1}, []int{-1, 1, 1, 1}, []int{-1, 1, 1, -1}
)

// byTheBook fits with the textbook's settings, and returns every update too.
func byTheBook(t *testing.T, x *data.Dense, y []int, a percept.Algorithm, o percept.Options) (m *percept.Model, updates []percept.Update) {
	t.Helper()
	o.Textbook, o.OnUpdate = true, func(u percept.Update) { updates = append(updates, u) }
	return must(percept.FitMatrix(t.Context(), x, y, a, o)), updates
}

func classes(t *testing.T, m *percept.Model, x *data.Dense) string {
	t.Helper()
	p := must(m.PredictTable(t.Context(), must(data.NewTable(data.Vectors("X", x)))))
	var all []string
	for row := range p.Len() {
		all = append(all, p.Class(row))
	}
	return strings.Join(all, " ")
}

func TestLiHangsExampleInBothForms(t *testing.T) {
	for _, form := range []percept.Form{percept.Primal, percept.Dual} {
		m, updates := byTheBook(t, liHang, liHangLabels, percept.Perceptron{Form: form}, percept.Options{})
		var steps []string
		for _, u := range updates {
			steps = append(steps, fmt.Sprint(u.Rows[0]+1, flat(u.Weights)))
		}
		assertEqual(t, "updates", strings.Join(steps, " "), "1 [3 3 1] 3 [2 2 0] 3 [1 1 -1] 3 [0 0 -2] 1 [3 3 -1] 3 [2 2 -2] 3 [1 1 -3]")
		assertEqual(t, "stop", m.Summary().Stop, percept.Converged)
		assertNear(t, "margin", []float64{m.Summary().Metrics["margin"]}, []float64{0.70710678}, 1e-7)
		if w := m.Weights(); form == percept.Dual {
			assertEqual(t, "alpha, updates, Gram", fmt.Sprint(w.Alpha, w.Updates, m.Summary().Gram), "[2 0 5] [2 0 5] [[18 21 6] [21 25 7] [6 7 2]]")
		}
		p := must(m.PredictTable(t.Context(), must(data.NewTable(data.Vectors("X", liHang)))))
		assertNear(t, "distances", []float64{p.Distance(0), p.Distance(2)}, []float64{2.12132034, -0.70710678}, 1e-7)
	}
}

func TestGates(t *testing.T) {
	for _, c := range []struct {
		y       []int
		rule    percept.Rule
		rate    float64
		updates int
		weights []float32
	}{
		{and, percept.MarginRule, 1, 18, []float32{3, 2, -4}},
		{and, percept.MarginRule, 0.1, 18, []float32{0.3, 0.2, -0.4}},
		{and, percept.OutputRule, 0.5, 10, []float32{2, 1, -2}},
		{and, percept.OutputRule, 0.05, 10, []float32{0.2, 0.1, -0.2}},
		{or, percept.MarginRule, 1, 9, []float32{2, 2, -1}},
		{or, percept.OutputRule, 0.5, 4, []float32{1, 1, 0}},
	} {
		m, updates := byTheBook(t, gate, c.y, percept.Perceptron{Rule: c.rule, Rate: c.rate}, percept.Options{})
		assertEqual(t, "updates", len(updates), c.updates)
		assertNear(t, "weights", flat(m.Weights()), c.weights, 0)
		assertEqual(t, "classes", "["+classes(t, m, gate)+"]", fmt.Sprint(c.y))
	}
}

func TestDecimalStartingWeightsKeepTheirTies(t *testing.T) {
	// Ten times the weights and the rate are whole numbers, which cannot round, and must learn alike.
	learn := func(rule percept.Rule, rate float64, w ...float32) (*percept.Model, int) {
		start := &percept.Weights{Layers: []percept.LayerWeights{{Weights: [][]float32{w[:2]}, Biases: w[2:]}}}
		m, updates := byTheBook(t, gate, and, percept.Perceptron{Rule: rule, Rate: rate}, percept.Options{Init: start})
		return m, len(updates)
	}
	for i := range 125 {
		a, b, c := float32(i%5-2), float32(i/5%5-2), float32(i/25-1)
		for _, rule := range []percept.Rule{percept.MarginRule, percept.OutputRule} {
			whole, want := learn(rule, 1, a, b, c)
			m, got := learn(rule, 0.1, a/10, b/10, c/10)
			w := flat(whole.Weights())
			assertEqual(t, "updates", got, want)
			assertNear(t, "weights", flat(m.Weights()), []float32{w[0] / 10, w[1] / 10, w[2] / 10}, 1e-7)
			assertEqual(t, "classes", "["+classes(t, m, gate)+"]", fmt.Sprint(and))
		}
	}
}

func TestEachRuleKeepsItsTie(t *testing.T) {
	for rule, want := range map[percept.Rule]string{percept.MarginRule: "1", percept.OutputRule: "-1"} {
		m, _ := byTheBook(t, liHang, liHangLabels, percept.Perceptron{Rule: rule}, percept.Options{Epochs: percept.None})
		loaded := must(percept.Load(strings.NewReader(string(saved(m)))))
		assertEqual(t, "class at a score of 0", classes(t, loaded, dense(2, 5, 5)), want)
	}
}

func TestXORCyclesAndStops(t *testing.T) {
	m, updates := byTheBook(t, gate, xor, percept.Perceptron{}, percept.Options{})
	assertNear(t, "weights after a pass", flat(updates[3].Weights), []float32{0, 0, 0}, 0)
	if s := m.Summary(); s.Stop == percept.Converged || s.Epochs > 2 || !strings.Contains(fmt.Sprint(s.Notes), "cycle") {
		t.Errorf("got %+v", s)
	}
	m, _ = byTheBook(t, gate, xor, percept.Perceptron{}, percept.Options{Epochs: 7})
	assertEqual(t, "epochs, when they are given", m.Summary().Epochs, 7)
}

func TestAKernelSolvesXOR(t *testing.T) {
	x := dense(2, -1, -1, -1, 1, 1, -1, 1, 1)
	m, _ := byTheBook(t, x, xor, percept.Perceptron{Kernel: percept.Poly, Degree: 2}, percept.Options{})
	assertEqual(t, "alpha, bias, scores", fmt.Sprint(m.Weights().Alpha, m.Weights().Biases, outputs(m, x)), "[1 1 1 1] [0] [-8 8 8 -8]")
	m, _ = byTheBook(t, x, xor, percept.Perceptron{Kernel: percept.RBF, Gamma: 0.25}, percept.Options{})
	assertEqual(t, "classes", classes(t, m, x), "-1 1 1 -1")
	assertNear(t, "Gram", m.Summary().Gram[0], []float64{1, 0.36787944, 0.36787944, 0.13533528}, 1e-7)
}

func TestOneStepOfTheOutputRule(t *testing.T) {
	_, updates := byTheBook(t, dense(1, -0.8), []int{1}, percept.Perceptron{Rule: percept.OutputRule, Rate: 0.1}, percept.Options{})
	assertNear(t, "step", flat(updates[0].Weights), []float64{-0.16, 0.2}, 1e-7)
}

func TestHandSetNetworks(t *testing.T) {
	for text, want := range map[string]string{
		`[{"weights": [[1, 1]], "thresholds": [1.5]}]`:                                                         "[0 0 0 1]",
		`[{"weights": [[1, 1]], "thresholds": [0.5]}]`:                                                         "[0 1 1 1]",
		`[{"weights": [[-0.6, 0]], "thresholds": [-0.5]}]`:                                                     "[1 1 0 0]",
		`[{"weights": [[1, -1], [-1, 1]], "thresholds": [0.5, 0.5]}, {"weights": [[1, 1]], "biases": [-0.5]}]`: "[0 1 1 0]",
		`[{"weights": [[1, -1]], "biases": [0], "activation": "step"}]`:                                        "[0 0 1 0]",
		`[{"weights": [[1, -1]], "biases": [0], "activation": "sign"}]`:                                        "[1 -1 1 1]",
		`[{"weights": [[2, -1]], "biases": [0], "activation": "relu"}]`:                                        "[0 0 2 1]",
		`[{"weights": [[0, 0]], "biases": [0], "activation": "sigmoid"}]`:                                      "[0.5 0.5 0.5 0.5]",
	} {
		m := must(percept.FromWeights(must(percept.ReadWeights(strings.NewReader(`{"layers": ` + text + "}")))))
		m = must(percept.Load(strings.NewReader(string(saved(m)))))
		assertEqual(t, text, fmt.Sprint(outputs(m, gate)), want)
	}
}

func TestSoftmaxOfLargeLogits(t *testing.T) {
	m := must(percept.FromWeights(&percept.Weights{Classes: []string{"a", "b", "c"}, Layers: []percept.LayerWeights{
		{Activation: percept.Softmax, Weights: [][]float32{{1000}, {1001}, {1002}}, Biases: []float32{0, 0, 0}},
	}}))
	assertNear(t, "probabilities", outputs(m, dense(1, 1)), []float64{0.090030573, 0.244728471, 0.665240956}, 1e-7)
}

func TestDeltaRule(t *testing.T) {
	fit := func(u percept.LinearUnit, epochs int) (*percept.Model, error) {
		return percept.FitMatrix(t.Context(), gate, and, u, percept.Options{Textbook: true, Task: percept.Regress, Epochs: epochs})
	}
	batch := func(rate float64) percept.LinearUnit { return percept.LinearUnit{Batch: percept.All, Rate: rate} }
	assertNear(t, "3 passes", flat(must(fit(batch(0.125), 3)).Weights()), []float64{17.0 / 128, 17.0 / 128, -15.0 / 32}, 0)
	assertNear(t, "stochastic", flat(must(fit(percept.LinearUnit{Rate: 0.125}, 1)).Weights()), []float64{197.0 / 2048, 169.0 / 2048, -283.0 / 2048}, 0)
	for _, u := range []percept.LinearUnit{batch(0.125), batch(0.31), batch(0), {Optimizer: percept.LBFGS}} {
		assertNear(t, "limit", flat(must(fit(u, 1000)).Weights()), []float64{1, 1, -1.5}, 1e-4)
	}
	for _, epochs := range []int{3, 100, 10_000} {
		_, err := fit(batch(0.32), epochs)
		assertErrorIs(t, err, percept.ErrDiverged)
		assertFails(t, err, "0.3139")
		assertEqual(t, "ErrDiverged", errors.Is(err, percept.ErrDiverged), true)
	}
	_, err := fit(percept.LinearUnit{Rate: 3}, 5)
	assertErrorIs(t, err, percept.ErrDiverged)
	assertFails(t, err, "0.6667")

	m, _ := byTheBook(t, gate, and, batch(0.125), percept.Options{Tolerance: 1e-6})
	assertEqual(t, "stop", m.Summary().Stop, percept.Converged)
	assertEqual(t, "thresholded", classes(t, m, gate), "-1 -1 -1 1")
}

func TestBackpropagationOnA222Network(t *testing.T) {
	start := &percept.Weights{Layers: []percept.LayerWeights{
		{Weights: [][]float32{{0.15, 0.20}, {0.25, 0.30}}, Biases: []float32{0.35, 0.35}},
		{Weights: [][]float32{{0.40, 0.45}, {0.50, 0.55}}, Biases: []float32{0.60, 0.60}},
	}}
	table := must(data.NewTable(
		data.Numbers("a", []float64{0.05, 0.9}), data.Numbers("b", []float64{0.10, 0.2}),
		data.Numbers("y", []float64{0.01, 0.99}), data.Numbers("z", []float64{0.99, 0.01}),
	))
	fit := func(b percept.Backprop, epochs int, rows ...int) (updates []percept.Update) {
		b.Rate, b.Output = 0.5, percept.Sigmoid
		m := must(percept.Fit(t.Context(), table, "y,z", b, percept.Options{
			Textbook: true, Init: start, Epochs: epochs, Rows: rows, OnUpdate: func(u percept.Update) { updates = append(updates, u) },
		}))
		assertNear(t, "the last update", flat(updates[len(updates)-1].Weights), flat(m.Weights()), 1e-7)
		assertEqual(t, "parameters", m.Info().Parameters, (2+2+1)*2+2)
		return updates
	}
	u := fit(percept.Backprop{}, 2, 0)
	assertNear(t, "errors", []float64{u[0].Loss, u[1].Loss}, []float64{0.298371109, 0.280471447}, 1e-6)
	assertNear(t, "e and g", slices.Concat(u[0].Deltas...), []float64{-0.008771355, -0.009954255, -0.138498562, 0.038098237}, 1e-7)
	assertNear(t, "one step", flat(u[0].Weights), []float64{
		.149780716, .199561432, .249751144, .299502287, .345614323, .345022873, .358916480, .408666186, .511301270, .561370121, .530750719, .619049118}, 1e-7)
	assertNear(t, "one step with λ", flat(fit(percept.Backprop{Lambda: 0.9}, 1, 0)[0].Weights), []float64{
		.134802645, .179605289, .224776029, .269552059, .311052890, .310520585, .323024832, .367799567, .460171143, .505233109, .477675647, .557144206}, 1e-6)
	assertNear(t, "a standard pass", flat(fit(percept.Backprop{}, 1)[1].Weights), []float64{
		.144641518, .198419388, .244352530, .298302595, .339904103, .339024413, .374447663, .424821280, .470439786, .518867171, .555512470, .553902640}, 1e-6)
	assertNear(t, "an accumulated step", flat(fit(percept.Backprop{Batch: percept.All}, 1)[0].Weights), []float64{
		.147318427, .199209176, .247154454, .299146451, .344949460, .344487973, .386110714, .436253504, .484951600, .534152349, .575963141, .576580899}, 1e-6)
}

func TestBackpropagationOnA321Network(t *testing.T) {
	start := &percept.Weights{Layers: []percept.LayerWeights{
		{Weights: [][]float32{{0.2, 0.4, -0.5}, {-0.3, 0.1, 0.2}}, Biases: []float32{-0.4, 0.2}},
		{Weights: [][]float32{{-0.3, -0.2}}, Biases: []float32{0.1}},
	}}
	for _, task := range []percept.Task{percept.Regress, percept.Classify} {
		m, _ := byTheBook(t, dense(3, 1, 0, 1), []int{1}, percept.Backprop{Rate: 0.9, Output: percept.Sigmoid}, percept.Options{Task: task, Init: start, Epochs: 1})
		assertNear(t, "weights", flat(m.Weights()), []float64{
			0.192147894, 0.4, -0.507852106, -0.305887877, 0.1, 0.194112123, -0.407852106, 0.194112123, -0.260828846, -0.138025068, 0.218052170}, 1e-6)
	}
}

func TestStartingWeights(t *testing.T) {
	for start, limits := range map[percept.Start][2]float32{percept.UnitStart: {0, 1}, percept.RandomStart: {-0.05, 0.05}} {
		for _, a := range []percept.Algorithm{percept.Backprop{Start: start}, percept.Perceptron{Start: start}, percept.LinearUnit{Start: start}} {
			m, _ := byTheBook(t, gate, xor, a, percept.Options{Epochs: percept.None})
			if w := flat(m.Weights()); slices.Min(w) <= limits[0] || slices.Max(w) >= limits[1] || slices.Min(w) == slices.Max(w) {
				t.Errorf("%T from %s: %v", a, start, w)
			}
		}
	}
}

func TestADecayingRate(t *testing.T) {
	_, updates := byTheBook(t, gate, and, percept.Perceptron{Rate: 0.6, Schedule: percept.Decay}, percept.Options{Epochs: 3})
	for _, u := range updates {
		assertNear(t, "rate", []float64{u.Rate}, []float64{0.6 / float64(u.Epoch)}, 1e-12)
	}
	assertEqual(t, "the last epoch", updates[len(updates)-1].Epoch, 3)
}
