package percept_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/percept/percept"
	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/target"
)

// synthetic has the columns signal, noise and y, where y comes from the signal.
func synthetic(rows int, seed uint64, y func(signal float64, random *rand.Rand) float64, more ...*data.Column) *data.Table {
	random := rand.New(rand.NewPCG(seed, 0))
	var signals, noise, targets []float64
	for range rows {
		signal := random.NormFloat64()
		signals, noise, targets = append(signals, signal), append(noise, random.NormFloat64()), append(targets, y(signal, random))
	}
	return must(data.NewTable(append(more, data.Numbers("signal", signals), data.Numbers("noise", noise), data.Numbers("y", targets))...))
}

// rare is 1 in about one row of twenty.
func rare(signal float64, random *rand.Rand) float64 {
	return math.Floor(random.Float64() + 1/(1+math.Exp(4.4-2*signal)))
}

func notes(m *percept.Model) string { return strings.Join(m.Summary().Notes, "\n") }

func slow(t *testing.T) {
	if testing.Short() {
		t.Skip("too slow for the plain Go and emulated kernels")
	}
}

func TestAutoSolvesXORAndTakesTenRows(t *testing.T) {
	slow(t)
	for seed := range uint64(20) {
		assertEqual(t, "XOR", classes(t, must(percept.FitMatrix(t.Context(), gate, xor, percept.Auto{}, percept.Options{Seed: seed})), gate), "-1 1 1 -1")
	}
	m := must(percept.FitMatrix(t.Context(), dense(1, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10), []int{2, 4, 6, 8, 10, 12, 14, 16, 18, 20}, percept.Auto{}, percept.Options{}))
	assertNear(t, "ten rows", outputs(m, dense(1, 2.5, 7.5)), []float64{5, 15}, 0.1)
	assertEqual(t, "basis", m.Summary().Basis, percept.TrainingRows)
}

func TestAutoLearnsStepsThatALinearModelCannot(t *testing.T) {
	slow(t)
	steps := func(signal float64, _ *rand.Rand) float64 { return math.Mod(math.Floor(2*signal+100), 2) + 0.5 }
	m := must(percept.Fit(t.Context(), synthetic(1000, 1, steps), "y", percept.Auto{}, percept.Options{}))
	s, r2 := m.Summary(), must(m.Evaluate(t.Context(), synthetic(1000, 2, steps))).Metrics["r2"]
	if r2 < 0.8 || math.Abs(s.Metrics["r2"]-r2) > 0.1 || s.Baselines["linear"]["r2"] > 0.1 || math.Abs(s.Baselines["constant"]["r2"]) > 1e-9 || strings.Contains(notes(m), "no better") {
		t.Errorf("R² is %v on new rows; %v, %v, %s", r2, s.Metrics, s.Baselines, notes(m))
	}
}

func TestRareClassesStayCalibratedWhateverTheThreshold(t *testing.T) {
	slow(t)
	table, fresh := synthetic(3000, 1, rare), synthetic(20_000, 2, rare)
	evaluate := func(threshold string) *percept.Evaluation {
		m := must(percept.Fit(t.Context(), table, "y", percept.Auto{}, percept.Options{Threshold: threshold, Epochs: 8}))
		return must(must(percept.Load(strings.NewReader(string(saved(m))))).Evaluate(t.Context(), fresh))
	}
	plain := evaluate("")
	if m := plain.Metrics; m["auc"] < 0.88 || m["calibration_error"] > 0.012 {
		t.Errorf("got %v", m)
	}
	cost := func(e *percept.Evaluation) float64 { return float64(10*e.Confusion[1][0] + e.Confusion[0][1]) }
	for threshold, holds := range map[string]func(*percept.Evaluation) bool{
		"f1":         func(e *percept.Evaluation) bool { return e.Metrics["f1"] > plain.Metrics["f1"]+0.03 },
		"recall=0.9": func(e *percept.Evaluation) bool { return math.Abs(e.Parts[1].Metrics["recall"]-0.9) < 0.05 },
		"cost=10":    func(e *percept.Evaluation) bool { return cost(e) < 0.75*cost(plain) },
	} {
		if e := evaluate(threshold); !holds(e) || e.Metrics["log_loss"] != plain.Metrics["log_loss"] {
			t.Errorf("%s: %v, %v", threshold, e.Metrics, e.Confusion)
		}
	}
}

func TestEachLossAimsAtItsOwnCentre(t *testing.T) {
	slow(t)
	table := synthetic(4000, 1, func(_ float64, random *rand.Rand) float64 { return random.ExpFloat64() })
	for want, a := range map[float64]percept.Auto{
		1: {}, 1.0001: {Loss: percept.Poisson}, 0.84: {Loss: percept.Huber}, math.Ln2: {Loss: percept.Absolute}, math.Ln10: {Loss: percept.Quantile, Quantile: 0.9},
	} {
		m := must(percept.Fit(t.Context(), table, "y", a, percept.Options{Epochs: 6}))
		assertNear(t, string(a.Loss), []float64{must(m.Predict(percept.Record{"signal": 0, "noise": 0})).Value}, []float64{want}, 0.08)
	}
	_, err := percept.Fit(t.Context(), table, "signal", percept.Network{Loss: percept.Poisson}, quick)
	assertFails(t, err, "row", "outside the range")
}

func TestWeightsCountLikeRepeatedRows(t *testing.T) {
	table := readCSV("x,w,y\n0.5,3,a\n0.5,1,b\n0.5,0,b\n")
	linear := percept.Network{Hidden: []int{}, Optimizer: percept.LBFGS}
	for want, o := range map[float64]percept.Options{
		0.75: {Weight: "w"}, 0.5: {Balanced: true, Ignore: []string{"w"}}, 0.6: {Weight: "w", ClassWeights: map[string]float64{"b": 2}},
	} {
		o.Textbook = true
		m := must(percept.Fit(t.Context(), table, "y", linear, o))
		assertNear(t, "probability", []float64{must(m.Predict(percept.Record{"x": 0.5})).Probabilities["a"]}, []float64{want}, 1e-3)
	}
	m := must(percept.Fit(t.Context(), table, "y", percept.Perceptron{}, percept.Options{Textbook: true, Weight: "w", Epochs: 1}))
	assertNear(t, "a perceptron's steps", flat(m.Weights()), []float64{-0.5, -1}, 1e-7)
	_, err := percept.Fit(t.Context(), readCSV("x,w,y\n1.5,1,a\n2.5,-1,b\n"), "y", linear, percept.Options{Weight: "w"})
	assertCode(t, err, target.InvalidRowWeight)
	assertFails(t, err, "line 3")
}

func line(signal float64, random *rand.Rand) float64 { return 3*signal + random.NormFloat64() }

func TestL1DropsAUselessInput(t *testing.T) {
	w := must(percept.Fit(t.Context(), synthetic(500, 1, line), "y", percept.LinearUnit{Batch: percept.All, L1: 0.1}, percept.Options{Textbook: true, Epochs: 200})).Weights()
	assertNear(t, "signal", w.Layers[0].Weights[0][:1], []float64{2.9}, 0.05)
	assertEqual(t, "noise", w.Layers[0].Weights[0][1], 0)
}

func TestTrainingSaysWhatMakesScoresSuspect(t *testing.T) {
	fit := func(table *data.Table) string {
		return notes(must(percept.Fit(t.Context(), table, "y", percept.Network{Hidden: []int{8}, Rate: 0.02}, percept.Options{Epochs: 30})))
	}
	clean := synthetic(300, 1, line)
	if said := fit(clean); strings.Contains(said, "warning") || !strings.Contains(said, "no better than a linear") {
		t.Errorf("of clean, linear data: %s", said)
	}
	assertContains := func(said, want string) {
		t.Helper()
		if !strings.Contains(said, want) {
			t.Errorf("want %q in: %s", want, said)
		}
	}
	assertContains(fit(synthetic(300, 1, func(_ float64, random *rand.Rand) float64 { return random.Float64() })), "no better than a constant")

	var later []float64
	var outcome []string
	labelled := synthetic(300, 1, rare)
	for row := range 300 {
		later, outcome = append(later, math.Exp(clean.Columns[2].Number(row))), append(outcome, fmt.Sprint(labelled.Columns[2].Number(row), row%3))
	}
	assertContains(fit(synthetic(300, 1, line, data.Numbers("later", later))), `target leakage: column "later"`)
	assertContains(fit(synthetic(300, 1, rare, data.Categories("outcome", outcome))), `target leakage: column "outcome"`)
}

func TestAStopMetricChoosesTheEpoch(t *testing.T) {
	table := synthetic(400, 1, line)
	o := percept.Options{Validation: []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}, StopMetric: "mae", Patience: percept.None}
	var maes []float64
	for o.Epochs = 1; o.Epochs <= 12; o.Epochs++ {
		s := must(percept.Fit(t.Context(), table, "y", percept.Network{Hidden: []int{8}, Rate: 0.1}, o)).Summary()
		maes = append(maes, -s.Metrics["mae"])
		assertEqual(t, "rows", fmt.Sprint(s.Rows, s.ScoredRows), "390 10")
	}
	if !slices.IsSorted(maes) || maes[0] == maes[11] {
		t.Errorf("more epochs to choose from gave %v", maes)
	}
}

func TestATimeBudgetEndsTraining(t *testing.T) {
	for _, a := range []percept.Algorithm{percept.Auto{}, percept.Network{}, percept.Perceptron{}} {
		m := must(percept.Fit(t.Context(), synthetic(200, 1, rare), "y", a, percept.Options{Time: time.Nanosecond, Epochs: 1e9}))
		assertEqual(t, "stop", m.Summary().Stop, percept.TimeLimit)
	}
}

func TestImportanceAndExplanationsFindTheSignal(t *testing.T) {
	words := data.Texts("words", slices.Repeat([]string{"one two three four five six seven", "red green and blue or yellow", "", "a", "b", "c", "d", "e", "f", "g"}, 30))
	for _, table := range []*data.Table{synthetic(300, 1, line), synthetic(300, 1, line, words)} {
		m := must(percept.Fit(t.Context(), table, "y", percept.Network{Hidden: []int{8}, Rate: 0.02}, quick))
		i := must(m.Importance(t.Context(), table))
		if i.Columns[0].Column != "signal" || i.Columns[0].Effect < 2.5 || math.Abs(i.Columns[1].Effect) > 0.2 || i.Metric != "rmse" {
			t.Errorf("got %+v", i)
		}
		signal, e := must(table.Find("signal")).Number(1), must(m.Explain(t.Context(), table, 1))
		total := e.Typical
		for _, c := range e.Columns {
			if total += c.Effect; c.Column == "signal" {
				assertNear(t, "the signal's effect", []float64{c.Effect}, []float64{3 * signal}, 0.4)
			}
		}
		assertNear(t, "the sum", []float64{total, e.Output}, slices.Repeat(must(m.PredictTable(t.Context(), table)).Outputs(1), 2), 1e-6)
	}
}

func TestIntervalsHaveTheirTextbookWidths(t *testing.T) {
	exact := must(percept.FromWeights(&percept.Weights{Inputs: []string{"signal"}, Layers: []percept.LayerWeights{{Activation: percept.Identity, Weights: [][]float32{{3}}, Biases: []float32{0}}}}))
	for _, rows := range []int{500, 20_000} {
		rmse := must(exact.Evaluate(t.Context(), synthetic(rows, 1, line))).Intervals()["rmse"]
		assertNear(t, "width", []float64{(rmse[1] - rmse[0]) * math.Sqrt(2*float64(rows))}, []float64{2 * 1.96}, 0.2)
	}
	m, _ := byTheBook(t, gate, and, percept.Perceptron{}, percept.Options{})
	accuracy := must(m.Evaluate(t.Context(), must(data.NewTable(data.Vectors("X", gate), data.Numbers("y", []float64{-1, -1, -1, 1}))))).Intervals()["accuracy"]
	assertNear(t, "Wilson's, for 4 of 4", accuracy[:], []float64{0.510109, 1}, 1e-6)
}

func TestAFewRowsGiveNoCertainty(t *testing.T) {
	slow(t)
	x, y := blobs(10, 2, 2)
	assertNear(t, "probabilities", outputs(must(percept.FitMatrix(t.Context(), x, y, percept.Auto{}, percept.Options{})), x)[:2], []float64{11.0 / 12, 1.0 / 12}, 0.05)
}

func TestAQuantileModelIsJudgedByItsOwnLoss(t *testing.T) {
	slow(t)
	m := must(percept.Fit(t.Context(), synthetic(1000, 1, line), "y", percept.Network{Hidden: []int{}, Rate: 0.02, Loss: percept.Quantile, Quantile: 0.9}, quick))
	metrics := must(m.Evaluate(t.Context(), synthetic(4000, 2, line))).Metrics
	assertNear(t, metrics.Main(), []float64{metrics[metrics.Main()]}, []float64{0.1755}, 0.01) // the normal density at that quantile
	assertEqual(t, "warns", strings.Contains(notes(m), "warning"), false)
	for _, m := range []*percept.Model{m, must(percept.Fit(t.Context(), synthetic(1000, 1, line), "y", percept.Auto{Loss: percept.Quantile, Quantile: 0.9}, quick))} {
		assertNear(t, "the linear baseline", []float64{m.Summary().Baselines["linear"]["quantile_loss"]}, []float64{0.1755}, 0.03)
	}
	loss := must(m.Evaluate(t.Context(), synthetic(100, 2, line))).Intervals()["quantile_loss"]
	assertEqual(t, "an interval", loss[0] < loss[1], true)
	table := synthetic(5, 1, line)
	table.Columns[len(table.Columns)-1] = data.Numbers("y", []float64{10, 0, 0, 0, 0})
	constant := must(must(m.Evaluate(t.Context(), table)).Baselines(t.Context(), table, nil))["constant"]
	assertNear(t, "the loss of always saying 10", []float64{constant["quantile_loss"]}, []float64{0.8}, 1e-9)
}

func TestAShortBudgetTrainsASampleOfManyRows(t *testing.T) {
	const rows = 30_000
	table, held := synthetic(rows, 1, line), []int{3, rows - 1}
	m := must(percept.Fit(t.Context(), table, "y", percept.LinearUnit{}, percept.Options{Time: time.Microsecond, Validation: held}))
	s := m.Summary()
	assertEqual(t, "rows", [3]int{s.Rows, s.ScoredRows, s.Sample.Rows()}, [3]int{9999, 2, 10_001})
	y := must(table.Find("y"))
	assertNear(t, "the validation rows", s.Evaluation().Answers("y").Actual, []float64{y.Number(held[0]), y.Number(held[1])}, 0)
}

func TestAnExplanationDividesATextAmongItsWords(t *testing.T) {
	texts, y := []string{"Prize, for you: a prize!", "", "今天中奖"}, []float64{1.5, 0, 1.5}
	for i := range 200 {
		word := []string{"prize", "lunch", "中奖", "中午"}[i%4]
		texts, y = append(texts, fmt.Sprint([]string{"a ", "for you ", "今天"}[i%3], word)), append(y, 1.5*float64(1-i%2))
	}
	table := must(data.NewTable(data.Texts("note", texts), data.Numbers("y", y)))
	m := must(percept.Fit(t.Context(), table, "y", percept.LinearUnit{}, percept.Options{}))
	empty := must(m.Explain(t.Context(), table, 1))
	assertEqual(t, "words of an empty text", len(empty.Words), 0)
	for row, want := range map[int]string{0: "prize", 2: "奖"} {
		e, total := must(m.Explain(t.Context(), table, row)), empty.Output
		for _, w := range e.Words {
			total += w.Effect
		}
		assertNear(t, "the sum", []float64{total}, []float64{e.Output}, 1e-6)
		assertEqual(t, "words", fmt.Sprint(len(e.Words), e.Words[0].Word), fmt.Sprint(4, want))
	}
}

func TestAutoSurvivesARunOfAFewSteps(t *testing.T) {
	slow(t)
	var notes []string
	for i := range 48 {
		notes = append(notes, fmt.Sprintf("parcel %d went by the %s road", i, []string{"north", "old coast", "high"}[i%3]))
	}
	table := synthetic(len(notes), 1, line, data.Texts("note", notes))
	for _, o := range []percept.Options{{Epochs: 1}, {Epochs: 2, Holdout: percept.None}, {Time: time.Nanosecond}} {
		if m := must(percept.Fit(t.Context(), table, "y", percept.Auto{}, o)); o.Epochs > 0 && m.Summary().Metrics["r2"] < -0.5 {
			t.Errorf("%d epochs did harm: %v", o.Epochs, m.Summary().Metrics)
		}
	}
}

func TestAutoRestartsAMemberThatDiverges(t *testing.T) {
	slow(t)
	const rows, cols = 48, 2000 // inputs that are all alike add up their first steps
	x, y := dense(cols), make([]float64, rows)
	for row := range y {
		y[row] = math.Sin(float64(row))
		x.Values = append(x.Values, slices.Repeat([]float32{float32(y[row])}, cols)...)
	}
	x.Rows = rows
	o := percept.Options{Epochs: 1, Checkpoint: t.TempDir() + "/fit"}
	m := must(percept.FitMatrix(t.Context(), x, y, percept.Auto{}, o))
	o.Resume = o.Checkpoint
	assertNear(t, "resumed", outputs(must(percept.FitMatrix(t.Context(), x, y, percept.Auto{}, o)), x), outputs(m, x), 0)
}

func TestAutoKeepsItsSkillBesideManyLevelsOrManyColumns(t *testing.T) {
	slow(t)
	table := func(rows, levels, columns int, f func(float64) float64, seed uint64) *data.Table {
		random, all := rand.New(rand.NewPCG(seed, 0)), new(data.Table)
		y, shop := make([]float64, rows), make([]string, rows)
		for col := range columns {
			x := make([]float64, rows)
			for i := range x {
				if x[i], shop[i] = random.NormFloat64(), fmt.Sprint("s", random.IntN(levels)); col == 0 {
					y[i] = f(x[i])
				}
			}
			all.Columns = append(all.Columns, data.Numbers(fmt.Sprint("x", col), x))
		}
		all.Columns = append(all.Columns, data.Categories("shop", shop), data.Numbers("y", y))
		return all
	}
	wave, bend := func(x float64) float64 { return math.Sin(2.5 * x) }, func(x float64) float64 { return max(x, 0) }
	for name, c := range map[string]struct {
		rows, levels, columns int
		memory                int64
		f                     func(float64) float64
	}{"many levels": {600, 100, 2, 0, wave}, "no room to be dense": {600, 100, 2, 1 << 16, wave}, "many columns": {200, 1, 520, 0, bend}} {
		m := must(percept.Fit(t.Context(), table(c.rows, c.levels, c.columns, c.f, 1), "y", percept.Auto{}, percept.Options{Memory: c.memory}))
		if r2 := must(m.Evaluate(t.Context(), table(500, c.levels, c.columns, c.f, 2))).Metrics["r2"]; r2 < 0.8 {
			t.Errorf("%s: R² is %.3f", name, r2)
		}
	}
}

func TestAutoLearnsNumbersBesideIdleText(t *testing.T) {
	slow(t)
	table := func(seed uint64) *data.Table {
		random := rand.New(rand.NewPCG(seed, 0))
		a, b, y, remarks := make([]float64, 800), make([]float64, 800), make([]float64, 800), make([]string, 800)
		for i := range y {
			a[i], b[i] = random.NormFloat64(), random.NormFloat64()
			y[i] = a[i] * b[i]
			for range 8 {
				remarks[i] += fmt.Sprintf("w%x ", random.IntN(1000))
			}
		}
		return must(data.NewTable(data.Numbers("a", a), data.Numbers("b", b), data.Texts("remarks", remarks), data.Numbers("y", y)))
	}
	m := must(percept.Fit(t.Context(), table(1), "y", percept.Auto{}, percept.Options{}))
	if r2 := must(m.Evaluate(t.Context(), table(2))).Metrics["r2"]; r2 < 0.9 {
		t.Errorf("R² is %.3f", r2)
	}
}
