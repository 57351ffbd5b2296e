package percept_test

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/percept/percept"
	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/checkpoint"
	"github.com/percept/percept/internal/modelfile"
	"github.com/percept/percept/internal/train"
)

// A fuse is a context that ends once it has been asked so many times, which breaks a fit at a chosen step.
type fuse struct {
	context.Context
	left atomic.Int64
}

func newFuse(length int64) *fuse {
	f := &fuse{Context: context.Background()}
	f.left.Store(length)
	return f
}

func (f *fuse) Err() error {
	if f.left.Add(-1) < 0 {
		return context.Canceled
	}
	return nil
}

// noisy returns classes that no weights separate, so that every algorithm keeps learning.
func noisy(rows int) *data.Table {
	x, y := blobs(rows, 4, 3)
	random := rand.New(rand.NewPCG(1, 1))
	for range rows / 5 {
		y[random.IntN(rows)] = random.IntN(3)
	}
	return asTable(x, y, same)
}

// assertResumes breaks a fit again and again, and compares its model with that of an unbroken one.
func assertResumes(t *testing.T, o percept.Options, fit func(context.Context, percept.Options) (*percept.Model, error)) {
	t.Helper()
	const endless = 1 << 60
	counter := newFuse(endless)
	want, steps := saved(must(fit(counter, o))), endless-counter.left.Load()
	o.Checkpoint = filepath.Join(t.TempDir(), "state")
	o.Resume = o.Checkpoint
	for breaks := 0; ; breaks++ {
		m, err := fit(newFuse(steps/7+int64(breaks*breaks)), o)
		if errors.Is(err, context.Canceled) {
			continue
		}
		if !bytes.Equal(saved(must(m, err)), want) || breaks < 2 {
			t.Errorf("after %d breaks, the model is not that of an unbroken fit", breaks)
		}
		return
	}
}

func TestResume(t *testing.T) {
	table := noisy(120)
	all := map[string]percept.Algorithm{
		"dropout": percept.Network{Hidden: []int{20}, Dropout: 0.2, InputDropout: 0.1, Average: 1, Bins: 4, Schedule: percept.Cosine},
		"decay":   percept.Backprop{Hidden: []int{4}, L2: 0.01, Schedule: percept.Decay},
	}
	for name, a := range algorithms {
		all[name] = a
	}
	for name, a := range all {
		t.Run(name, func(t *testing.T) {
			fit := func(ctx context.Context, o percept.Options) (*percept.Model, error) {
				return percept.Fit(ctx, table, "y", a, o)
			}
			if assertResumes(t, percept.Options{Epochs: 12}, fit); name == "mlp" || name == "pocket" {
				assertResumes(t, percept.Options{Epochs: 6, Restarts: 3}, fit)
			}
		})
	}
}

func TestResumeWithMoreEpochs(t *testing.T) {
	table, path := noisy(120), filepath.Join(t.TempDir(), "state")
	for _, holdout := range []float64{percept.None, 0} {
		must(percept.Fit(t.Context(), table, "y", percept.Network{}, percept.Options{Epochs: 4, Holdout: holdout, Checkpoint: path}))
		resumed := must(percept.Fit(t.Context(), table, "y", percept.Network{}, percept.Options{Epochs: 9, Holdout: holdout, Resume: path}))
		if !bytes.Equal(saved(resumed), saved(must(percept.Fit(t.Context(), table, "y", percept.Network{}, percept.Options{Epochs: 9, Holdout: holdout})))) {
			t.Error("the model is not that of nine unbroken epochs")
		}
	}
	_, err := percept.Fit(t.Context(), table, "y", percept.Network{}, percept.Options{Epochs: 2, Resume: path})
	assertCode(t, err, train.PastEpochLimit)

	cosine := percept.Network{Schedule: percept.Cosine}
	must(percept.Fit(t.Context(), table, "y", cosine, percept.Options{Epochs: 4, Checkpoint: path}))
	_, err = percept.Fit(t.Context(), table, "y", cosine, percept.Options{Epochs: 9, Resume: path})
	assertCode(t, err, train.ScheduleMismatch)
}

func TestCheckpointsAreGuarded(t *testing.T) {
	table, folder := noisy(120), t.TempDir()
	path, model := filepath.Join(folder, "state"), filepath.Join(folder, "model")
	fit := func(table *data.Table, a percept.Algorithm, o percept.Options) error {
		_, err := percept.Fit(t.Context(), table, "y", a, o)
		return err
	}
	m, _ := percept.Fit(newFuse(20), table, "y", percept.Network{}, percept.Options{Checkpoint: path})
	must(0, m.SaveFile(model))
	resume := percept.Options{Resume: path}
	assertFails(t, fit(noisy(121), percept.Network{}, resume), "checksum of the data")
	assertFails(t, fit(table, percept.Network{Rate: 0.5}, resume), "rate was the default and not 0.5")
	assertFails(t, fit(table, percept.Backprop{}, resume), "model was mlp and not bp")
	assertCode(t, fit(table, percept.Network{}, percept.Options{Resume: model}), checkpoint.NotCheckpoint)
	assertErrorIs(t, fit(table, percept.Network{}, percept.Options{Resume: path + "s"}), fs.ErrNotExist)
	assertCode(t, fit(table, percept.Network{}, percept.Options{Checkpoint: path}), checkpoint.Unfinished)
	assertCode(t, fit(table, percept.Network{}, percept.Options{Checkpoint: model}), checkpoint.OverwriteRefused)

	whole := must(os.ReadFile(path))
	must(0, os.WriteFile(path, whole[:len(whole)-1], 0o600))
	assertErrorIs(t, fit(table, percept.Network{}, resume), modelfile.ErrTruncated)
}

func TestResumeKeepsEveryRoundOfATimeBudget(t *testing.T) {
	path := filepath.Join(t.TempDir(), "state")
	o := percept.Options{Time: time.Second, Checkpoint: path, Resume: path}
	first := must(percept.Fit(t.Context(), noisy(30), "y", percept.Auto{}, o))
	if !bytes.Equal(saved(must(percept.Fit(t.Context(), noisy(30), "y", percept.Auto{}, o))), saved(first)) {
		t.Error("a finished fit resumed to another model")
	}
}

// A wide first layer takes single rows in runs, which neither a break nor a trace may shift.
func TestRunsOfSingleRows(t *testing.T) {
	x, y := blobs(150, 130, 3)
	a, o := percept.Backprop{Hidden: []int{70}, L2: 0.01}, percept.Options{Epochs: 8, Holdout: percept.None}
	fit := func(ctx context.Context, o percept.Options) (*percept.Model, error) {
		return percept.FitMatrix(ctx, x, y, a, o)
	}
	assertResumes(t, o, fit)

	plain, last := must(fit(t.Context(), o)), percept.Update{}
	o.OnUpdate = func(u percept.Update) { last = u }
	if !bytes.Equal(saved(must(fit(t.Context(), o))), saved(plain)) || last.Number != 8*150 {
		t.Errorf("the trace changed the model, or had %d updates", last.Number)
	}
	assertNear(t, "the last update's weights", flat(last.Weights), flat(plain.Weights()), 1e-6)
}
