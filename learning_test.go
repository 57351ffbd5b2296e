package percept_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/percept/percept"
	"github.com/percept/percept/data"
)

// separable returns rows that a random plane splits, and Novikoff's bound (R/γ)² on the updates.
func separable(random *rand.Rand) (x *data.Dense, y []int, bound float64) {
	cols := 1 + random.IntN(20)
	plane, length := make([]float64, cols+1), 0.0
	for i := range plane {
		plane[i] = random.NormFloat64() / float64(1+3*(i/cols))
		length = math.Hypot(length, plane[i])
	}
	x = &data.Dense{Cols: cols}
	radius, margin := 0.0, math.Inf(1)
	for wanted := 10 + random.IntN(80); x.Rows < wanted || slices.Min(y) == slices.Max(y); {
		row, score, size := make([]float32, cols), plane[cols], 1.0
		for i := range row {
			row[i] = float32(2 * random.NormFloat64())
			score, size = score+plane[i]*float64(row[i]), math.Hypot(size, float64(row[i]))
		}
		if distance := math.Abs(score) / length; distance > 0.2 {
			x.Rows, x.Values, y = x.Rows+1, append(x.Values, row...), append(y, int(math.Copysign(1, score)))
			radius, margin = max(radius, size), min(margin, distance)
		}
	}
	return x, y, radius * radius / (margin * margin)
}

func TestPerceptronsConvergeWithinNovikoffsBound(t *testing.T) {
	for seed := range uint64(60) {
		x, y, bound := separable(rand.New(rand.NewPCG(seed, 0)))
		o := percept.Options{Epochs: int(bound) + 100, Seed: seed, Order: []percept.Order{percept.FileOrder, percept.Shuffled, percept.RandomOrder}[seed%3]}
		rule := []percept.Rule{percept.MarginRule, percept.OutputRule}[seed%2]
		var weights [][]float32
		for _, form := range []percept.Form{percept.Primal, percept.Dual} {
			m, updates := byTheBook(t, x, y, percept.Perceptron{Form: form, Rule: rule}, o)
			if s := m.Summary(); s.Stop != percept.Converged || float64(len(updates)) > bound || s.Metrics["mistakes"] != 0 || s.Metrics["margin"] < 0 {
				t.Fatalf("seed %d, %s: %d updates of at most %.0f; %+v", seed, form, len(updates), bound, s)
			}
			weights = append(weights, flat(m.Weights()))
		}
		assertNear(t, "the dual form's weights", weights[1], weights[0], 1e-4)
	}
}

func TestAPerceptronReturnsGoodWeightsOnNoisyRows(t *testing.T) {
	for _, rows := range []int{300, 1500} {
		x, y := blobs(rows, 2, 2)
		for row := rows - 1; row >= 0; row -= 9 {
			y[row] = 1 - y[row]
		}
		for _, p := range []percept.Perceptron{{}, {Variant: percept.Pocket}, {Form: percept.Dual}} {
			s := must(percept.FitMatrix(t.Context(), x, y, p, percept.Options{Holdout: percept.None})).Summary()
			if s.Stop == percept.Converged || s.Metrics["accuracy"] < 0.885 || !strings.Contains(fmt.Sprint(s.Notes), "no weights that separate") {
				t.Errorf("%+v on %d rows: %v, %v", p, rows, s.Metrics, s.Notes)
			}
		}
	}
}

func TestVariantsAreWhatTheUpdatesImply(t *testing.T) {
	fit := func(v percept.Variant) (*percept.Model, []percept.Update) {
		return byTheBook(t, gate, xor, percept.Perceptron{Variant: v}, percept.Options{Epochs: 3})
	}
	averaged, updates := fit(percept.Averaged)
	mean := make([]float32, 3)
	for _, u := range updates { // on XOR, every step is an update
		for i, w := range flat(u.Weights) {
			mean[i] += w / float32(len(updates))
		}
	}
	assertNear(t, "averaged", flat(averaged.Weights()), mean, 1e-6)
	last, _ := fit("")
	assertNear(t, "last", flat(last.Weights()), flat(updates[11].Weights), 0)
	pocket, _ := byTheBook(t, dense(1, 1, 2, 3, 4, 5, 6), []int{-1, -1, 1, 1, 1, -1}, percept.Perceptron{Variant: percept.Pocket}, percept.Options{Epochs: 200, Order: percept.RandomOrder})
	assertEqual(t, "the pocket's mistakes", pocket.Summary().Metrics["mistakes"], 1)
}

func TestRoundingCannotPartDenseFromSparse(t *testing.T) {
	random, x, y := rand.New(rand.NewPCG(5, 5)), dense(40, make([]float32, 40*200)...), make([]int, 200)
	for i := range x.Values {
		x.Values[i], y[i/40] = float32(random.IntN(3))/10, random.IntN(2) // tenths make many near ties
	}
	o := percept.Options{Textbook: true, Epochs: 50}
	assertNear(t, "weights", flat(must(percept.FitMatrix(t.Context(), sparse(x), y, percept.Perceptron{}, o)).Weights()),
		flat(must(percept.FitMatrix(t.Context(), x, y, percept.Perceptron{}, o)).Weights()), 0)
}

func TestTheDeltaRuleFindsTheLineByItself(t *testing.T) {
	random, x, y := rand.New(rand.NewPCG(1, 1)), dense(2, make([]float32, 400)...), make([]float64, 200)
	for row := range y {
		a, b := 1000*random.Float64(), random.Float64()
		x.Values[2*row], x.Values[2*row+1], y[row] = float32(a), float32(b), 3*a-500*b+7e6
	}
	for _, u := range []percept.LinearUnit{{}, {Batch: percept.All}, {Batch: 16}, {Batch: percept.All, Momentum: 0.5}, {L2: 1e-7}} {
		m := must(percept.FitMatrix(t.Context(), x, y, u, percept.Options{}))
		assertNear(t, fmt.Sprint(u), []float64{must(m.Predict(percept.Record{"X": []float32{100, 0.5}})).Value - 7e6}, []float64{50}, 0.01)
	}
}

func TestEarlyStoppingReturnsTheBestWeights(t *testing.T) {
	x, y := blobs(120, 30, 2)
	for row := 0; row < len(y); row += 5 {
		y[row] = 1 - y[row]
	}
	s := must(percept.FitMatrix(t.Context(), x, y, percept.Network{}, percept.Options{Holdout: 0.3, Patience: 5})).Summary()
	best := slices.MinFunc(s.History, func(a, b percept.Epoch) int { return int(math.Copysign(1, a.ValidationLoss-b.ValidationLoss)) })
	assertEqual(t, "stop, epochs, kept, rows", fmt.Sprint(s.Stop, s.Epochs, s.Kept, s.Rows), fmt.Sprint(percept.EarlyStop, best.Number+5, best.Number, 84))
	assertNear(t, "log loss", []float64{s.Metrics["log_loss"]}, []float64{best.ValidationLoss}, 1e-5)
}

func TestAToleranceEndsBackpropagation(t *testing.T) {
	m, _ := byTheBook(t, gate, xor, percept.Backprop{Hidden: []int{4}, Batch: percept.All, Rate: 8, Start: percept.UnitStart}, percept.Options{Tolerance: 1e-7, Epochs: 50_000})
	assertEqual(t, "stop", m.Summary().Stop, percept.Converged)
	assertEqual(t, "classes", classes(t, m, gate), "-1 1 1 -1")
}

// Two hidden units can learn XOR, but from some starts batch descent settles where they have not.
func TestEscapingALocalMinimum(t *testing.T) {
	batch := percept.Backprop{Hidden: []int{2}, Batch: percept.All, Rate: 8, Output: percept.Sigmoid}
	fit := func(b percept.Backprop, o percept.Options) (*percept.Model, float64) {
		o.Task, o.Scale, o.Holdout, o.Epochs = percept.Regress, percept.ScaleNone, percept.None, 6000
		if b.Optimizer == "" {
			b.Lambda = 0.9999 // keeps the minimum at finite weights, so that it is a true one
		}
		m := must(percept.FitMatrix(t.Context(), gate, []int{0, 1, 1, 0}, b, o))
		return m, m.Summary().Metrics["rmse"]
	}
	const trapped, free = 0.3, 0.2
	var stuck percept.Weights
	var seed uint64
	for ; stuck.Layers == nil; seed++ {
		if m, rmse := fit(batch, percept.Options{Seed: seed}); rmse > trapped {
			stuck = m.Weights()
		}
	}
	if _, rmse := fit(batch, percept.Options{Init: &stuck}); rmse < trapped {
		t.Fatalf("more batch descent got to %v", rmse)
	}
	annealed, stochastic := batch, batch
	annealed.Anneal, stochastic.Batch = 0.1, 1
	for name, escape := range map[string]func() (*percept.Model, float64){
		"restarts":  func() (*percept.Model, float64) { return fit(batch, percept.Options{Seed: seed - 1, Restarts: 6}) },
		"annealing": func() (*percept.Model, float64) { return fit(annealed, percept.Options{Init: &stuck}) },
		"stochastic": func() (*percept.Model, float64) {
			return fit(stochastic, percept.Options{Init: &stuck, Order: percept.RandomOrder})
		},
	} {
		if _, rmse := escape(); rmse > free {
			t.Errorf("%s ended at %v", name, rmse)
		}
	}
}

func TestSeveralTargetsComeBackInTheirOwnUnits(t *testing.T) {
	slow(t)
	var x, price, share, large, even []float64
	for i := range 200 {
		x, price, share = append(x, float64(i)), append(price, 1e6+1000*float64(i)), append(share, 1e-4*math.Sin(float64(i)/40))
		large, even = append(large, float64(i/100)), append(even, float64(1-i/50%2))
	}
	table := must(data.NewTable(data.Numbers("x", x), data.Numbers("price", price), data.Numbers("share", share), data.Numbers("large", large), data.Numbers("even", even)))
	for _, a := range []percept.Algorithm{percept.Auto{}, percept.Network{Rate: 0.003}} {
		p := must(must(percept.Fit(t.Context(), table, "price,3", a, percept.Options{Ignore: []string{"large,even"}})).Predict(percept.Record{"x": 60}))
		assertNear(t, "values", []float64{(p.Values["price"] - 1e6) / 1e5, p.Values["share"] * 1e4}, []float64{0.6, math.Sin(1.5)}, 0.05)

		m := must(percept.Fit(t.Context(), table, "large,even", a, percept.Options{Ignore: []string{"price", "share"}}))
		assertEqual(t, "task", m.Task(), percept.Multilabel)
		assertEqual(t, "labels", fmt.Sprint(must(m.Predict(percept.Record{"x": 125})).Labels, must(m.Predict(percept.Record{"x": 75})).Labels), "[large even] []")
	}
}

func TestDivergenceIsAnErrorWithAdvice(t *testing.T) {
	x, y := blobs(100, 3, 3)
	for _, n := range []percept.Network{{Optimizer: percept.SGD, Rate: 50}, {Rate: 1e4}, {Rate: 1e30, Batch: percept.All}} {
		m, err := percept.FitMatrix(t.Context(), x, y, n, percept.Options{Task: percept.Regress, Epochs: 1 + 20*min(n.Batch+1, 1)})
		assertErrorIs(t, err, percept.ErrDiverged)
		assertFails(t, err, "try a rate")
		if m != nil {
			t.Error("there is a model")
		}
	}
}
