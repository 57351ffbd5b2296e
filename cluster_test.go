package percept_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/percept/percept"
	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/distributed"
	"github.com/percept/percept/internal/distributed/clustertest"
)

// fitShares fits a table that is cut among ranks at some rows. All must get the same model or error.
func fitShares(t *testing.T, ctx func(rank int) context.Context, table *data.Table, cuts []int, a percept.Algorithm, o percept.Options) (*percept.Model, error) {
	t.Helper()
	cuts = append(append([]int{0}, cuts...), table.Rows())
	models, errs := make([]*percept.Model, len(cuts)-1), make([]error, len(cuts)-1)
	clustertest.Run(len(models), func(c distributed.Cluster) {
		o, rank := o, c.Rank()
		o.Cluster, o.Threads = c, 1
		models[rank], errs[rank] = percept.Fit(ctx(rank), table.Select(distributed.StridedIndices(cuts[rank], cuts[rank+1], 1)),
			"y", a, o)
	})
	for rank := range models {
		if fmt.Sprint(errs[rank]) != fmt.Sprint(errs[0]) || errs[0] == nil && !bytes.Equal(saved(models[rank]), saved(models[0])) {
			t.Errorf("rank %d ended with %v, and the first with %v, or their models differ", rank, errs[rank], errs[0])
		}
	}
	return models[0], errs[0]
}

func unbroken(int) context.Context { return context.Background() }

func sortedTable(rows int, libsvm bool) *data.Table {
	return must(data.Read(strings.NewReader(sortedFile(rows, libsvm)), "rows"))
}

func TestRanksTakeTheStepsOfOneProcess(t *testing.T) {
	for _, table := range []*data.Table{sortedTable(90, false), sortedTable(21_000, false), sortedTable(21_000, true)} {
		for _, cuts := range [][]int{{45}, {0, 70}, {1, 1, 89}} {
			for _, a := range []percept.Algorithm{
				percept.Network{Hidden: []int{8}, Batch: percept.All, Rate: 0.01}, percept.Backprop{Hidden: []int{4}, Batch: percept.All, L2: 0.01},
				percept.LinearUnit{Batch: percept.All, Rate: 0.02 / float64(table.Rows())},
			} {
				o := percept.Options{Epochs: 10, Scale: percept.ScaleNone, Holdout: percept.None}
				m := must(fitShares(t, unbroken, table, cuts, a, o))
				assertNear(t, fmt.Sprintf("%v %+v", cuts, a), flat(m.Weights()), flat(must(percept.Fit(t.Context(), table, "y", a, o)).Weights()), 1e-5)
				assertEqual(t, "rows", m.Summary().Rows, table.Rows())
			}
		}
	}
}

func TestRanksLearn(t *testing.T) {
	for _, rows := range []int{600, 21_000} {
		x, y := blobs(rows, 4, 3)
		table := asTable(x, y, same)
		for name, a := range algorithms {
			o := percept.Options{Epochs: min(6000/rows+2, 30)}
			if name == "auto" && (rows > 600 || testing.Short()) || name == "accumulated" || name == "annealed" {
				continue
			}
			for _, o.SyncEvery = range []int{0, 5} {
				m, err := fitShares(t, unbroken, table, []int{0, rows / 4}, a, o)
				if name == "lbfgs" || name == "pocket" || name == "dual" || name == "poly" || name == "rbf" {
					assertSettingError(t, err, "one process")
				} else if accuracy := must(must(m, err).Evaluate(t.Context(), table)).Metrics["accuracy"]; accuracy < 0.97 {
					t.Errorf("%s on %d rows, syncing every %d: accuracy is %v", name, rows, o.SyncEvery, accuracy)
				}
			}
		}
	}
}

func TestSpreadRunsGiveTheModelOfOneProcess(t *testing.T) {
	table := noisy(150)
	for a, o := range map[percept.Algorithm]percept.Options{percept.Auto{}: {Epochs: 3}, percept.Perceptron{Start: percept.RandomStart}: {Epochs: 3, Restarts: 5}} {
		want := saved(must(percept.Fit(t.Context(), table, "y", a, o)))
		for _, o.Checkpoint = range []string{"", filepath.Join(t.TempDir(), "state")} {
			if !bytes.Equal(saved(must(fitShares(t, unbroken, table, []int{10, 100}, a, o))), want) {
				t.Errorf("%T: the models differ", a)
			}
		}
	}
}

func TestRanksStopTogetherAndResume(t *testing.T) {
	for name, rows := range map[string]int{"auto": 150, "mlp": 21_000, "perceptron": 21_000, "nesterov": 300} {
		table, o := noisy(rows), percept.Options{Epochs: 4}
		want := saved(must(fitShares(t, unbroken, table, []int{50}, algorithms[name], o)))
		o.Checkpoint = filepath.Join(t.TempDir(), "state")
		ctx, cancel := context.WithCancel(t.Context())
		broken := o
		broken.OnProgress = func(p percept.Progress) {
			if p.Number == 2 {
				cancel()
			}
		}
		_, err := fitShares(t, func(rank int) context.Context { return []context.Context{t.Context(), ctx}[rank] }, table, []int{50}, algorithms[name], broken)
		if o.Resume = o.Checkpoint; !errors.Is(err, context.Canceled) {
			t.Fatalf("%s: got %v", name, err)
		}
		if !bytes.Equal(saved(must(fitShares(t, unbroken, table, []int{50}, algorithms[name], o))), want) {
			t.Errorf("%s: the model is not that of an unbroken fit", name)
		}
	}
}

func TestOneRanksBadRowEndsAll(t *testing.T) {
	good := sortedFile(30_000, false)
	for bad, message := range map[string]string{"1,1\n": "expected 5 cells", "1,1,k1,-1,1\n": "missing or negative"} {
		clustertest.Run(3, func(c distributed.Cluster) {
			o := percept.Options{Cluster: c, Weight: "weight", Threads: 1}
			_, err := percept.FitBatches(t.Context(), inBatches(good+bad, c.Rank(), 3), "y", percept.Network{}, o)
			assertFails(t, err, "rows line 30002", message)
		})
	}
}

func TestALoneRankStops(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	epochs := 0
	o := percept.Options{Epochs: 50, OnProgress: func(percept.Progress) { epochs++; cancel() }}
	if _, err := fitShares(t, func(int) context.Context { return ctx }, noisy(60), nil, percept.Auto{}, o); !errors.Is(err, context.Canceled) || epochs != 1 {
		t.Errorf("got %v after %d epochs", err, epochs)
	}
}
