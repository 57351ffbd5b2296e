package percept_test

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/percept/percept"
	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/checkpoint"
	"github.com/percept/percept/internal/pipeline"
	"github.com/percept/percept/internal/spill"
)

const littleMemory = 1 << 19

// sortedFile returns the text of overlapping classes, one after another, as CSV or as LIBSVM.
func sortedFile(rows int, libsvm bool) string {
	var text strings.Builder
	if !libsvm {
		text.WriteString("a,b,kind,weight,y\n")
	}
	random := rand.New(rand.NewPCG(5, 6))
	for row := range rows {
		class := row * 3 / rows
		a, b := float64(class)+random.NormFloat64()/3, float64(class%2)+random.NormFloat64()/3
		if libsvm {
			fmt.Fprintf(&text, "%d 1:%.3f 2:%.3f %d:1\n", class, a, b, 3+40*class+random.IntN(60))
		} else {
			fmt.Fprintf(&text, "%.3f,%.3f,k%d,%d,%d\n", a, b, random.IntN(3), 1+class, class)
		}
	}
	return text.String()
}

func inBatches(text string, share, shares int) iter.Seq2[*data.Table, error] {
	return data.ReadBatches([]data.Source{{Name: "rows", Reader: strings.NewReader(text)}}, data.Batching{Whole: 1 << 10, Share: share, Shares: shares})
}

func TestSpilledRowsFineTuneAModelWithATrend(t *testing.T) {
	model := must(percept.Fit(t.Context(), generateSeries(0, 600, computeRisingLevel), "y", smallNetwork, percept.Options{}))
	table := generateSeries(0, 800, computeRisingLevel)
	batches := func(yield func(*data.Table, error) bool) {
		for range 50 {
			if !yield(table, nil) {
				return
			}
		}
	}
	fineTuning := percept.Options{From: model, Epochs: 1, Memory: littleMemory}
	tuned := must(percept.FitBatches(t.Context(), batches, "", nil, fineTuning))
	assertAtMost(t, "RMSE", computeMetric(t, tuned, table, "rmse"), 2.5)
}

func TestSpilledFitsAreAsGood(t *testing.T) {
	for _, libsvm := range []bool{false, true} {
		text := sortedFile(20_000, libsvm)
		table := must(data.Read(strings.NewReader(text), "rows"))
		for _, name := range []string{"auto", "mlp", "standard", "stochastic", "perceptron"} {
			if name == "auto" && (testing.Short() || libsvm) {
				continue
			}
			o := percept.Options{Epochs: 2, Memory: littleMemory}
			if !libsvm {
				o.Ignore = []string{"weight"}
			}
			spilled := must(percept.FitBatches(t.Context(), inBatches(text, 0, 1), "y", algorithms[name], o))
			held := must(percept.Fit(t.Context(), table, "y", algorithms[name], o))
			got, want := must(spilled.Evaluate(t.Context(), table)).Metrics["accuracy"], must(held.Evaluate(t.Context(), table)).Metrics["accuracy"]
			if s := spilled.Summary(); got < want-0.01 || s.Rows+s.ScoredRows != table.Rows() || s.Sample.Rows() > table.Rows()/4 {
				t.Errorf("%s: accuracy %v against %v, from %d rows with %d held out", name, got, want, s.Rows, s.ScoredRows)
			}
		}
	}
}

// Unscaled and in a fixed order, a spilled fit takes the very steps of one in memory.
func TestSpilledStepsAreTheSame(t *testing.T) {
	for _, libsvm := range []bool{false, true} {
		text := sortedFile(20_000, libsvm)
		table := must(data.Read(strings.NewReader(text), "rows"))
		for _, a := range []percept.Algorithm{
			percept.Perceptron{}, percept.LinearUnit{Rate: 0.001}, percept.LinearUnit{Batch: percept.All, Rate: 1e-6},
			percept.Network{Hidden: []int{8}, Batch: 300, Optimizer: percept.SGD, L2: 0.1}, percept.Backprop{Hidden: []int{4}, Batch: percept.All},
		} {
			o := percept.Options{Epochs: 2, Memory: littleMemory, Textbook: true}
			spilled := must(percept.FitBatches(t.Context(), inBatches(text, 0, 1), "y", a, o))
			assertNear(t, fmt.Sprintf("%+v", a), flat(spilled.Weights()), flat(must(percept.Fit(t.Context(), table, "y", a, o)).Weights()), 2e-5)
		}
	}
}

func TestSpilledTargets(t *testing.T) {
	text := sortedFile(20_000, false) + "9,9,k1,1,rare\n0,0,k1,1,\n"
	batches := data.ReadBatches([]data.Source{{Reader: strings.NewReader(text)}}, data.Batching{Whole: 1 << 10}, data.Options{Types: map[string]data.Type{"y": data.Category}})
	m := must(percept.FitBatches(t.Context(), batches, "y", percept.Network{}, percept.Options{Epochs: 1, Memory: littleMemory, Weight: "weight", Balanced: true}))
	assertEqual(t, "classes", strings.Join(m.Classes(), " "), "0 1 2 rare")
	assertEqual(t, "dropped rows", m.Summary().Dropped, 1)

	// With a constant input, least squares gives the weighted mean: (0·1 + 1·2 + 2·3)/6.
	o := percept.Options{Memory: littleMemory, Weight: "weight", Ignore: []string{"a,b"}, Task: percept.Regress, Epochs: 3}
	m = must(percept.FitBatches(t.Context(), inBatches(sortedFile(20_000, false), 0, 1), "y", percept.LinearUnit{}, o))
	if got := must(m.Predict(percept.Record{"kind": "k1"})).Value; math.Abs(got-8.0/6) > 0.05 {
		t.Errorf("the weighted mean is %v", got)
	}
}

func TestSpilledFitResumes(t *testing.T) {
	text := sortedFile(6000, false)
	assertResumes(t, percept.Options{Epochs: 3, Memory: littleMemory}, func(ctx context.Context, o percept.Options) (*percept.Model, error) {
		return percept.FitBatches(ctx, inBatches(text, 0, 1), "y", percept.Network{Hidden: []int{8}}, o)
	})
}

func TestSpillingFailsCleanly(t *testing.T) {
	folder, text := t.TempDir(), sortedFile(20_000, false)
	t.Setenv("TMPDIR", folder)
	t.Setenv("TMP", folder)
	fit := func(ctx context.Context, text string, a percept.Algorithm) error {
		_, err := percept.FitBatches(ctx, inBatches(text, 0, 1), "y", a, percept.Options{Memory: littleMemory, Epochs: 1})
		return err
	}
	assertFails(t, fit(t.Context(), text+"1,1\n", percept.Network{}), "rows line 20002", "expected 5 cells")
	assertSettingError(t, fit(t.Context(), text, percept.Perceptron{Kernel: percept.RBF}), "dual form")
	if err := fit(newFuse(30), text, percept.Network{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	must(0, fit(t.Context(), text, percept.Network{}))
	assertEqual(t, "files left", len(must(os.ReadDir(folder))), 0)

	t.Setenv("TMPDIR", filepath.Join(folder, "none"))
	t.Setenv("TMP", filepath.Join(folder, "none"))
	assertCode(t, fit(t.Context(), text, percept.Network{}), spill.TemporaryFileFailed)
}

func TestEveryRowHasASayInTheTaskAndTheCheckpoint(t *testing.T) {
	text, path := strings.ReplaceAll(sortedFile(20_000, false), ",2\n", ",1\n"), filepath.Join(t.TempDir(), "state")
	o := percept.Options{Epochs: 1, Memory: littleMemory, Checkpoint: path, Resume: path}
	m := must(percept.FitBatches(t.Context(), inBatches(text+"0,0,k1,1,174.25\n", 0, 1), "y", percept.LinearUnit{}, o))
	assertEqual(t, "task", m.Task(), percept.Regress)
	_, err := percept.FitBatches(t.Context(), inBatches(text+"0,0,k1,1,174.75\n", 0, 1), "y", percept.LinearUnit{}, o)
	assertCode(t, err, checkpoint.IdentityMismatch)
}

func TestSpilledRowsMustNotMakeAModelForget(t *testing.T) {
	old := must(percept.Fit(t.Context(), sortedTable(300, false), "y", percept.Network{}, percept.Options{Epochs: 1}))
	o, text := percept.Options{From: old, Epochs: 1, Memory: littleMemory}, strings.ReplaceAll(sortedFile(20_000, false), ",2\n", ",1\n")
	_, err := percept.FitBatches(t.Context(), inBatches(text, 0, 1), "", nil, o)
	assertCode(t, err, pipeline.MissingClasses)
	o.Rehearse = percept.None
	assertEqual(t, "earlier rows", must(percept.FitBatches(t.Context(), inBatches(text, 0, 1), "", nil, o)).Summary().EarlierRows, 300)
}

func TestNilBatches(t *testing.T) {
	_, err := percept.FitBatches(t.Context(), nil, "y", percept.Auto{}, percept.Options{})
	assertFails(t, err, "no batches")
}
