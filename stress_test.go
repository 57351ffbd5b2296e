package percept_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/percept/percept"
	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/leaktest"
)

// oddValues returns arguments of a type that no caller should give, beside one that any might.
func oddValues(t *testing.T, of reflect.Type, m *percept.Model, table *data.Table) (values []reflect.Value) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	nan := float32(math.NaN())
	record := recordsOf(table)[0]
	for _, v := range []any{
		t.Context(), cancelled, io.Discard, strings.NewReader("{}"),
		table, (*data.Table)(nil), &data.Table{}, &data.Table{Columns: []*data.Column{nil}}, table.Select(nil), table.Select([]int{0}), penguins(),
		&data.Table{Columns: table.Columns[1:]},
		0, 2, -1, math.MaxInt, "y", "", "\xff",
		[]int(nil), []int{}, []int{0, 0}, []int{-1}, []int{math.MaxInt},
		[]float32(nil), []float32{1}, []float32{nan, nan, nan, nan}, []float32{float32(math.Inf(1)), 3e38, -3e38, 0},
		[]byte(nil), []byte("[]"), []byte("[null]"), []byte(`{"x0": 1e999}`),
		record, percept.Record(nil), percept.Record{"x0": math.Inf(1), "x1": 1e308, "x2": new(int), "x3": make(chan int), "y": nil},
		percept.Record{"x0": -1e308, "x1": 1e308, "x2": nil, "x3": math.NaN(), "y": "a"},
		[]percept.Record(nil), []percept.Record{nil}, []percept.Record{record},
		percept.Perceptron{}, (*percept.Network)(nil), percept.Options{Epochs: 1}, percept.Options{From: m, Epochs: 1},
		(*percept.Weights)(nil), &percept.Weights{Layers: []percept.LayerWeights{{Weights: [][]float32{nil}}}},
	} {
		if reflect.TypeOf(v).AssignableTo(of) {
			values = append(values, reflect.ValueOf(v))
		}
	}
	if of == reflect.TypeFor[percept.Algorithm]() || of == reflect.TypeFor[any]() {
		values = append(values, reflect.Zero(of))
	}
	return values
}

func TestNoArgumentsCauseAPanic(t *testing.T) {
	table := noisy(30)
	m := must(percept.Fit(t.Context(), table, "y", percept.Perceptron{}, percept.Options{}))
	calls := map[string]reflect.Value{}
	for i, f := range []any{percept.Fit, percept.Check, percept.TaskOf, percept.Name, percept.FromWeights, percept.Load, percept.ReadWeights} {
		calls[fmt.Sprint("function ", i)] = reflect.ValueOf(f)
	}
	handSet := must(percept.FromWeights(&percept.Weights{Layers: []percept.LayerWeights{{Weights: [][]float32{{1, 1, 1, 1}}, Biases: []float32{0}}}}))
	for i, v := range []any{m, handSet, m.NewPredictor(), m.Summary(), percept.Summary{}, must(m.Evaluate(t.Context(), table)), &percept.Evaluation{}, percept.Metrics(nil)} {
		for method, bound := range reflect.ValueOf(v).Methods() {
			if method.Name != "SaveFile" {
				calls[fmt.Sprint(i, " ", method.Name)] = bound
			}
		}
	}
	for name, f := range calls {
		var try func(args []reflect.Value)
		try = func(args []reflect.Value) {
			if len(args) < f.Type().NumIn() {
				for _, v := range oddValues(t, f.Type().In(len(args)), m, table) {
					try(append(args, v))
				}
				return
			}
			defer func() {
				if problem := recover(); problem != nil {
					t.Errorf("%s%.200s: %v", name, fmt.Sprint(args), problem)
				}
			}()
			if f.Type().IsVariadic() {
				f.CallSlice(args)
			} else {
				f.Call(args)
			}
		}
		try(nil)
	}
}

// A countdown is a context that ends once it has been asked so many times.
type countdown struct {
	context.Context
	cancel func()
	lock   sync.Mutex
	left   int
}

func (c *countdown) Err() error {
	c.lock.Lock()
	defer c.lock.Unlock()
	if c.left--; c.left < 0 {
		c.cancel()
	}
	return c.Context.Err()
}

func TestAFitMayBeCancelledAtAnyPoint(t *testing.T) {
	defer leaktest.TakeSnapshot().AssertNoLeaks(t)
	table := noisy(40)
	for name, a := range algorithms {
		old := must(percept.Fit(t.Context(), table, "y", a, percept.Options{Epochs: 1}))
		for _, o := range []percept.Options{{Epochs: 1}, {Epochs: 1, From: old, Rehearse: 10}} {
			if o.From != nil && old.Weights().Alpha != nil {
				a = nil // the linear dual form goes on as the primal one
			}
			for left, err := 0, context.Canceled; err != nil; left += 1 + left/8 {
				ctx := &countdown{left: left}
				ctx.Context, ctx.cancel = context.WithCancel(t.Context())
				var m *percept.Model
				if m, err = percept.Fit(ctx, table, "y", a, o); err != nil && !errors.Is(err, context.Canceled) {
					t.Fatalf("%s, after %d: %v", name, left, err)
				}
				if m != nil {
					assertEqual(t, name+": rows", must(reloaded(m).PredictTable(t.Context(), table)).Len(), 40)
				}
			}
		}
	}
}

func TestManyGoroutinesShareATableAndAModel(t *testing.T) {
	table := penguins()
	table.Columns = append(table.Columns, data.Texts("note", strings.Split(strings.Repeat("a long bill,a short one,", table.Rows()), ",")[:table.Rows()]))
	fit := func() *percept.Model {
		return must(percept.Fit(t.Context(), table, "species", percept.Network{Hidden: []int{8}}, percept.Options{Epochs: 2}))
	}
	m, record := fit(), recordsOf(table)[0]
	use := func() string {
		return fmt.Sprint(
			[][]byte{saved(fit()), saved(must(m.Update(t.Context(), record))), saved(m)}, must(m.Predict(record)), must(m.Evaluate(t.Context(), table)).Metrics,
			must(m.Explain(t.Context(), table, 3)), must(m.Importance(t.Context(), table)),
		)
	}
	want := use()
	var all sync.WaitGroup
	for range 4 {
		all.Go(func() { assertEqual(t, "the same answers", use() == want, true) })
	}
	all.Wait()
}
