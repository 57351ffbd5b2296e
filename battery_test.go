package percept_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/percept/percept"
	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/leaktest"
	"github.com/percept/percept/internal/target"
)

// Every algorithm, and every path through one, belongs in this list.
var algorithms = map[string]percept.Algorithm{
	"auto":        percept.Auto{},
	"mlp":         percept.Network{Hidden: []int{40, 20}, Rate: 0.01},
	"nesterov":    percept.Network{Hidden: []int{20}, Optimizer: percept.Nesterov, Activation: percept.Tanh, Rate: 0.05},
	"lbfgs":       percept.Network{Hidden: []int{8}, Optimizer: percept.LBFGS, L2: 0.01},
	"standard":    percept.Backprop{Hidden: []int{8}, Lambda: 0.9999},
	"accumulated": percept.Backprop{Hidden: []int{8}, Batch: percept.All, Rate: 4},
	"annealed":    percept.Backprop{Hidden: []int{8}, Anneal: 0.1},
	"stochastic":  percept.LinearUnit{},
	"batch":       percept.LinearUnit{Batch: percept.All},
	"perceptron":  percept.Perceptron{},
	"pocket":      percept.Perceptron{Rule: percept.OutputRule, Variant: percept.Pocket, Start: percept.RandomStart},
	"dual":        percept.Perceptron{Form: percept.Dual},
	"poly":        percept.Perceptron{Kernel: percept.Poly, Degree: 2},
	"rbf":         percept.Perceptron{Kernel: percept.RBF},
}

var quick = percept.Options{Epochs: 20}

// blobs returns well-separated classes, the first of which is farthest along the first input.
func blobs(rows, cols, classes int) (*data.Dense, []int) {
	random := rand.New(rand.NewPCG(3, 4))
	x, y := dense(cols, make([]float32, rows*cols)...), make([]int, rows)
	for i := range x.Values {
		x.Values[i] = float32(random.NormFloat64() * float64(random.IntN(2)) / 2)
	}
	for row := range y {
		if y[row] = row % classes; y[row] < cols {
			x.Values[row*cols+y[row]] += 4
		}
	}
	return x, y
}

// asTable makes each column of x a column of numbers, after a change.
func asTable(x *data.Dense, y []int, change func(float64) float64, more ...*data.Column) *data.Table {
	labels := make([]string, len(y))
	for row, class := range y {
		labels[row] = string(rune('a' + class))
	}
	for col := range x.Cols {
		values := make([]float64, x.Rows)
		for row := range values {
			values[row] = change(float64(x.Values[row*x.Cols+col]))
		}
		more = append(more, data.Numbers(fmt.Sprint("x", col), values))
	}
	return must(data.NewTable(append(more, data.Categories("y", labels))...))
}

func same(x float64) float64 { return x }

func assertLearns(t *testing.T, table *data.Table, a percept.Algorithm) *percept.Model {
	t.Helper()
	m := must(percept.Fit(t.Context(), table, "y", a, quick))
	if accuracy := must(m.Evaluate(t.Context(), table)).Metrics["accuracy"]; accuracy < 0.95 {
		t.Errorf("accuracy is %v", accuracy)
	}
	return m
}

var battery = map[string]func(*testing.T, percept.Algorithm){
	"empty data": func(t *testing.T, a percept.Algorithm) {
		_, err := percept.FitMatrix(t.Context(), dense(2), []int{}, a, quick)
		assertFails(t, err, "no rows")
		for _, table := range []*data.Table{nil, {}, {Columns: []*data.Column{nil}}} {
			_, err = percept.Fit(t.Context(), table, "y", a, quick)
			assertFails(t, err, "")
		}
	},
	"one row": func(t *testing.T, a percept.Algorithm) {
		_, err := percept.FitMatrix(t.Context(), dense(2, 1, 2), []int{1}, a, quick)
		assertCode(t, err, target.SingleClass)
		m := must(percept.FitMatrix(t.Context(), dense(2, 1, 2), []int{1}, a, percept.Options{Textbook: true, Epochs: 50}))
		assertEqual(t, "class", classes(t, m, dense(2, 1, 2)), "1")
	},
	"one feature": func(t *testing.T, a percept.Algorithm) {
		x, y := blobs(60, 1, 2)
		assertLearns(t, asTable(x, y, same), a)
	},
	"constant columns": func(t *testing.T, a percept.Algorithm) {
		x, y := blobs(60, 3, 3)
		constants := []*data.Column{
			data.Numbers("seven", slices.Repeat([]float64{7}, 60)), data.Numbers("empty", slices.Repeat([]float64{math.NaN()}, 60)),
			data.Categories("same", slices.Repeat([]string{"same"}, 60)), data.Vectors("ones", dense(2, slices.Repeat([]float32{1}, 120)...)),
		}
		assertLearns(t, asTable(x, y, same, constants...), a)
		_, err := percept.Fit(t.Context(), asTable(&data.Dense{}, y, same, constants[:3]...), "y", a, quick)
		assertFails(t, err, "no column to learn from")
	},
	"huge values": func(t *testing.T, a percept.Algorithm) {
		x, y := blobs(60, 3, 3)
		assertLearns(t, asTable(x, y, func(x float64) float64 { return 1.7e9 + x }), a)
		huge := asTable(x, y, func(x float64) float64 { return 1e300 * x })
		assertLearns(t, huge, a)
		_, err := percept.Fit(t.Context(), huge, "y", a, percept.Options{Scale: percept.ScaleNone})
		assertFails(t, err, "too large")

		p := must(assertLearns(t, asTable(x, y, same), a).PredictTable(t.Context(), huge))
		assertEqual(t, "warnings", len(p.Warnings), 3)
	},
	"inputs left unchanged": func(t *testing.T, a percept.Algorithm) {
		x, y := blobs(60, 3, 3)
		s := sparse(x)
		x.Values[4] = float32(math.NaN())
		before := fmt.Sprint(x, y, a, s)
		outputs(must(percept.FitMatrix(t.Context(), x, y, a, quick)), x)
		must(percept.FitMatrix(t.Context(), s, y, a, quick))
		assertEqual(t, "arguments", fmt.Sprint(x, y, a, s), before)
	},
	"save and load": func(t *testing.T, a percept.Algorithm) {
		table := penguins()
		m := must(percept.Fit(t.Context(), table, "species", a, percept.Options{Epochs: 3}))
		loaded := must(percept.Load(bytes.NewReader(saved(m))))
		before, after := must(m.PredictTable(t.Context(), table)), must(loaded.PredictTable(t.Context(), table))
		for row := range table.Rows() {
			if !reflect.DeepEqual(before.At(row), after.At(row)) {
				t.Fatalf("row %d was %v, and is %v", row, before.At(row), after.At(row))
			}
		}
		if !bytes.Equal(saved(m), saved(loaded)) || !reflect.DeepEqual(m.Weights(), loaded.Weights()) {
			t.Error("the loaded model is not the saved one")
		}
	},
	"alone or in a batch": func(t *testing.T, a percept.Algorithm) {
		x, y := blobs(250, 19, 3)
		m := must(percept.FitMatrix(t.Context(), x, y, a, percept.Options{Epochs: 2}))
		predictor, batch := m.NewPredictor(), outputs(m, x)
		var alone []float32
		for row := range slices.Chunk(x.Values, x.Cols) {
			alone = must(predictor.Outputs(alone, row))
		}
		assertNear(t, "outputs", alone, batch, 0)
		for _, rows := range []int{1, x.Rows} {
			assertEqual(t, "allocations", testing.AllocsPerRun(2, func() { must(predictor.Outputs(alone[:0], x.Values[:rows*x.Cols])) }), 0)
		}
	},
	"the same bytes on any threads": func(t *testing.T, a percept.Algorithm) {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
		x, y := blobs(300, 40, 3)
		fit := func(threads int) []byte {
			return saved(must(percept.FitMatrix(t.Context(), x, y, a, percept.Options{Epochs: 2, Threads: threads})))
		}
		if one := fit(1); !bytes.Equal(one, fit(2)) || !bytes.Equal(one, fit(3)) {
			t.Error("the models differ")
		}
	},
	"sparse like dense": func(t *testing.T, a percept.Algorithm) {
		for _, cols := range []int{5, 40} {
			x, y := blobs(60, cols, 3)
			for i := range x.Values {
				if cols > 5 && i%cols > 2 && i%7 > 0 {
					x.Values[i] = 0
				}
			}
			for _, scale := range []percept.Scale{percept.ScaleAuto, percept.ScaleNone} {
				o := percept.Options{Epochs: 4, Scale: scale, Holdout: percept.None}
				fromSparse := must(percept.Load(bytes.NewReader(saved(must(percept.FitMatrix(t.Context(), sparse(x), y, a, o))))))
				want := outputs(must(percept.FitMatrix(t.Context(), x, y, a, o)), x)
				assertNear(t, "outputs", outputs(fromSparse, x), want, 2e-5)
				p := must(fromSparse.PredictTable(t.Context(), must(data.NewTable(data.Vectors("X", sparse(x))))))
				assertNear(t, "outputs for a sparse row", p.Outputs(0), want[:3], 2e-5)
			}
		}
	},
	"tracing changes nothing": func(t *testing.T, a percept.Algorithm) {
		x, y := blobs(40, 3, 2)
		o, updates := percept.Options{Epochs: 3}, 0
		plain := must(percept.FitMatrix(t.Context(), x, y, a, o))
		o.OnUpdate = func(u percept.Update) { updates++ }
		traced, err := percept.FitMatrix(t.Context(), x, y, a, o)
		if _, auto := a.(percept.Auto); auto && err != nil {
			assertSettingError(t, err, "named model")
		} else if !bytes.Equal(saved(must(traced, err)), saved(plain)) || updates == 0 {
			t.Errorf("the model changed, in %d updates", updates)
		}
	},
	"cancellation": func(t *testing.T, a percept.Algorithm) {
		x, y := blobs(90, 3, 3)
		rand.New(rand.NewPCG(1, 1)).Shuffle(len(y), func(i, j int) { y[i], y[j] = y[j], y[i] })
		defer leaktest.TakeSnapshot().AssertNoLeaks(t)
		ctx, cancel := context.WithCancel(t.Context())
		epochs := 0
		m, err := percept.FitMatrix(ctx, x, y, a, percept.Options{Epochs: 1000, Threads: 1, OnProgress: func(percept.Progress) { epochs++; cancel() }})
		if !errors.Is(err, context.Canceled) || epochs != 1 || m.Summary().Stop != percept.Interrupted || len(outputs(m, x)) == 0 {
			t.Errorf("got %v after %d epochs", err, epochs)
		}
		if m, err = percept.FitMatrix(ctx, x, y, a, quick); m != nil || !errors.Is(err, context.Canceled) {
			t.Errorf("with a context that has ended, got %v", err)
		}
		must(percept.FitMatrix(t.Context(), x, y, a, percept.Options{Epochs: 1}))
	},
	"shared by goroutines": func(t *testing.T, a percept.Algorithm) {
		x, y := blobs(40, 2, 2)
		m, record := assertLearns(t, asTable(x, y, same), a), percept.Record{"x0": 4, "x1": 0.1}
		var all sync.WaitGroup
		for range 8 {
			all.Go(func() { assertEqual(t, "class", must(m.Predict(record)).Class, "a") })
		}
		all.Wait()
	},
}

func TestBattery(t *testing.T) {
	for name, algorithm := range algorithms {
		for check, run := range battery {
			if testing.Short() && name == "auto" {
				continue // too slow for the plain Go and emulated kernels
			}
			t.Run(name+"/"+check, func(t *testing.T) { run(t, algorithm) })
		}
	}
}
