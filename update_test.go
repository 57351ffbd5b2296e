package percept_test

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/percept/percept"
	"github.com/percept/percept/data"
)

// where returns the rows of a table for which a column's text passes a test.
func where(table *data.Table, column string, passes func(string) bool) *data.Table {
	var rows []int
	for row, c := 0, must(table.Find(column)); row < table.Rows(); row++ {
		if passes(c.String(row)) {
			rows = append(rows, row)
		}
	}
	return table.Select(rows)
}

func reloaded(m *percept.Model) *percept.Model { return must(percept.Load(bytes.NewReader(saved(m)))) }

func recordsOf(table *data.Table) (records []percept.Record) {
	for row := range table.Rows() {
		records = append(records, percept.Record{})
		for _, c := range table.Columns {
			records[row][c.Name] = c.String(row)
		}
	}
	return records
}

func TestLearningANewClassKeepsTheOld(t *testing.T) {
	x, y := blobs(240, 3, 3)
	table := asTable(x, y, same)
	for name, a := range algorithms {
		if testing.Short() && name == "auto" {
			continue
		}
		old := reloaded(must(percept.Fit(t.Context(), where(table, "y", func(y string) bool { return y != "b" }), "y", a, quick)))
		before := saved(old)
		m := reloaded(must(percept.Fit(t.Context(), where(table, "y", func(y string) bool { return y == "b" }), "", nil, percept.Options{From: old, Epochs: map[bool]int{false: 40, true: 400}[name == "accumulated"]})))
		if accuracy := must(m.Evaluate(t.Context(), table)).Metrics["accuracy"]; accuracy < 0.9 || !bytes.Equal(saved(old), before) {
			t.Errorf("%s: accuracy is %v, or the first model changed", name, accuracy)
		}
		assertEqual(t, "classes", strings.Join(m.Classes(), ""), "abc")
		assertEqual(t, "rows", [2]int{m.Summary().EarlierRows, m.Summary().Rows}, [2]int{old.Summary().Rows, m.Summary().Rows})
	}
}

// Here a class is a direction that many columns share, so columns drawn apart look like no old row.
func TestGoingOnRemembersColumnsThatVaryTogether(t *testing.T) {
	const rows, width, classes = 600, 40, 4
	random := rand.New(rand.NewPCG(1, 1))
	x, y := &data.Dense{Rows: rows, Cols: width}, make([]string, rows)
	for row := range y {
		light := 3 * random.NormFloat64()
		for col := range width {
			x.Values = append(x.Values, float32(light+0.1*random.NormFloat64()+float64(min(col%classes^row%classes, 1))/2))
		}
		y[row] = string(rune('a' + row%classes))
	}
	table := must(data.NewTable(data.Vectors("X", x), data.Categories("y", y)))
	m := must(percept.Fit(t.Context(), where(table, "y", func(y string) bool { return y < "c" }), "y", percept.Network{Hidden: []int{32}}, percept.Options{Epochs: 60}))
	for _, class := range []string{"c", "d"} {
		m = must(percept.Fit(t.Context(), where(table, "y", func(y string) bool { return y == class }), "", nil, percept.Options{From: reloaded(m), Epochs: 30}))
	}
	if accuracy := must(m.Evaluate(t.Context(), table)).Metrics["accuracy"]; accuracy < 0.95 {
		t.Errorf("accuracy is %v", accuracy)
	}
}

// In the book's way, to go on for some epochs, or row by row, is to have trained for longer.
func TestGoingOnIsTrainingLonger(t *testing.T) {
	table := noisy(30)
	for _, a := range []percept.Algorithm{
		percept.Perceptron{}, percept.Perceptron{Form: percept.Dual, Rate: 0.5}, percept.Perceptron{Kernel: percept.Poly, Degree: 2},
		percept.LinearUnit{Rate: 0.01}, percept.Backprop{Hidden: []int{3}},
	} {
		fit := func(a percept.Algorithm, epochs int, from *percept.Model) *percept.Model {
			return reloaded(must(percept.Fit(t.Context(), table, "y", a, percept.Options{Textbook: from == nil, Epochs: epochs, From: from})))
		}
		online := fit(a, 2, nil)
		for _, record := range recordsOf(table) {
			online = must(online.Update(t.Context(), record))
		}
		want := must(fit(a, 3, nil).PredictTable(t.Context(), table))
		for _, m := range []*percept.Model{fit(nil, 1, fit(a, 2, nil)), online} {
			for row, got := 0, must(m.PredictTable(t.Context(), table)); row < table.Rows(); row++ {
				assertNear(t, percept.Name(a), got.Outputs(row), want.Outputs(row), 1e-3)
			}
		}
	}
}

func TestOnlineUpdatesLearnANewClass(t *testing.T) {
	x, y := blobs(900, 3, 3)
	table := asTable(x, y, same)
	for _, name := range []string{"auto", "mlp", "standard", "stochastic", "perceptron", "rbf"} {
		if testing.Short() && name == "auto" {
			continue
		}
		m := must(percept.Fit(t.Context(), where(table, "y", func(y string) bool { return y != "c" }), "y", algorithms[name], percept.Options{Epochs: 5}))
		for records := range slices.Chunk(recordsOf(table), 6) {
			m = must(m.Update(t.Context(), records...))
		}
		if accuracy := must(m.Evaluate(t.Context(), table)).Metrics["accuracy"]; accuracy < 0.95 {
			t.Errorf("%s: accuracy is %v", name, accuracy)
		}
	}
}

func TestGoingOnKeepsTheModelsDesign(t *testing.T) {
	table := where(penguins(), "species", func(s string) bool { return s != "Gentoo" })
	old := must(percept.Fit(t.Context(), table, "species", percept.Network{Hidden: []int{8}}, percept.Options{Threshold: "0.2", Epochs: 5}))
	from := percept.Options{From: old, Epochs: 1}
	assertEqual(t, "threshold", *must(percept.Fit(t.Context(), table, "species", percept.Network{Rate: 1e-4}, from)).Info().Threshold, 0.2)
	for message, a := range map[string]percept.Algorithm{
		"Network.Hidden cannot change": percept.Network{Hidden: []int{9}},
		"is mlp, not perceptron":       percept.Perceptron{},
	} {
		_, err := percept.Fit(t.Context(), table, "", a, from)
		assertSettingError(t, err, message)
	}
	_, err := percept.Fit(t.Context(), table, "island", nil, from)
	assertSettingError(t, err, `predicts "species"`)
	_, err = old.Update(t.Context(), percept.Record{"island": "Dream"})
	assertFails(t, err, "target")
	for key, message := range map[string]string{"bill_length_mm": `row 2 lacks a column that the model needs: "bill_length_mm"`, "species": "row 2 has no value for the target"} {
		records := recordsOf(table)[:2]
		records[1]["misspelt"] = records[1][key]
		delete(records[1], key)
		_, err = old.Update(t.Context(), records...)
		assertFails(t, err, message)
	}
	_, err = percept.Fit(t.Context(), table, "", nil, percept.Options{From: new(percept.Model)})
	assertSettingError(t, err, "Options.From")
}

func TestRegressionFollowsNewRows(t *testing.T) {
	x, _ := blobs(400, 2, 2)
	line := func(slope float32) (y []float32) {
		for row := range slices.Chunk(x.Values, 2) {
			y = append(y, slope*row[0]+row[1])
		}
		return y
	}
	for _, a := range []percept.Algorithm{percept.Auto{}, percept.Network{}, percept.LinearUnit{}} {
		old := reloaded(must(percept.FitMatrix(t.Context(), x, line(1), a, quick)))
		m := must(percept.FitMatrix(t.Context(), x, line(2), nil, percept.Options{From: old, Rehearse: percept.None, Epochs: 100}))
		assertNear(t, percept.Name(a), outputs(m, dense(2, 4, 0)), []float32{8}, 0.03)
	}
}

func TestOneRecordMovesAModelALittle(t *testing.T) {
	table := noisy(300)
	for name, a := range algorithms {
		m := must(percept.Fit(t.Context(), table, "y", a, percept.Options{Epochs: 10}))
		before := must(m.Evaluate(t.Context(), table)).Metrics["accuracy"]
		m = must(m.Update(t.Context(), percept.Record{"x0": 4, "x1": 0, "x2": 0, "x3": 0, "y": "a"}))
		if after := must(m.Evaluate(t.Context(), table)).Metrics["accuracy"]; after < before-0.02 {
			t.Errorf("%s: accuracy fell from %v to %v", name, before, after)
		}
	}
}

func TestAnUpdateKeepsTheUnitOfWeight(t *testing.T) {
	table := must(data.NewTable(data.Numbers("x", []float64{1, 2}), data.Numbers("w", []float64{3, 5}), data.Numbers("y", []float64{0, 0})))
	m := reloaded(must(percept.Fit(t.Context(), table, "y", percept.LinearUnit{Rate: 0.1}, percept.Options{Task: percept.Regress, Textbook: true, Weight: "w", Epochs: 1})))
	for weight, step := range map[float64]float32{0: 0, 4: 0.1, 12: 0.3} {
		assertNear(t, "weights", flat(must(m.Update(t.Context(), percept.Record{"x": 2, "w": weight, "y": 1})).Weights()), []float32{2 * step, step}, 1e-6)
	}
}
