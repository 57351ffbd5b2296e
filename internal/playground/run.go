package playground

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/percept/percept"
)

const (
	trainingFile   = "points.csv"
	validationFile = "validation.csv"
)

// A run is one fit, with every update that it made.
type run struct {
	Name      string       `json:"name"`
	Model     string       `json:"model"`
	Optimizer string       `json:"optimizer"`
	Command   string       `json:"command"`
	Validates bool         `json:"validates"`
	Updates   int          `json:"updates"`
	Stop      percept.Stop `json:"stop"`
	Kept      int          `json:"kept"` // the epoch
	Gram      [][]float32  `json:"gram"`
	Curves    curves       `json:"curves"`

	sample    sample
	algorithm percept.Algorithm
	options   percept.Options

	start   percept.Weights
	restart int // which of several starts did best
	tape    *tape
	times   []float64 // of its updates
	history []percept.Epoch
	model   *percept.Model // nil if it diverged
	basis   []float32      // of a kernel perceptron
}

const diverged percept.Stop = "diverged"

// newRun reads a run's flags as the command does.
func newRun(command Command, s sample, v variant, f flags) (r *run, err error) {
	r = &run{Name: v.name, Model: f["model"], Optimizer: cmp.Or(f["optimizer"], "sgd"), Validates: v.validates, sample: s}
	task := percept.Classify
	if s.from.isCurve() {
		task = percept.Regress
	}
	words := f.with(flags{"task": string(task)}).words()
	if v.validates {
		words = append(words, "--validation", validationFile)
	}
	if r.algorithm, r.options, err = command.Settings(words); err != nil {
		return nil, err
	}
	r.options.Threads = 1
	r.Command = command.Line(append([]string{"percept", "train", trainingFile, "--target", s.names.target()}, words...))
	return r, nil
}

// fit trains on the sample, and with validate, shows the fit the held-out rows too.
func (r *run) fit(ctx context.Context, options percept.Options, validate bool) (*percept.Model, error) {
	rows := r.sample.Training
	for ; validate && rows < len(r.sample.Order); rows++ {
		options.Validation = append(options.Validation, rows)
	}
	return percept.Fit(ctx, r.sample.table(0, rows), r.sample.names.target(), r.algorithm, options)
}

// stepwise reports whether the algorithm shows its updates. Auto trains many networks, and shows none.
func (r *run) stepwise() bool {
	_, auto := r.algorithm.(percept.Auto)
	return !auto
}

// begin finds the weights that the run starts from.
func (r *run) begin(ctx context.Context) error {
	if !r.stepwise() {
		return nil
	}
	options := r.options
	options.Epochs, options.Restarts = percept.None, 0
	model, err := r.fit(ctx, options, r.Validates)
	if err == nil {
		r.start = bare(model.Weights())
	}
	return err
}

// bare returns weights without the names that would make FromWeights read them as a classifier's.
func bare(w percept.Weights) percept.Weights {
	return percept.Weights{Layers: w.Layers, Alpha: w.Alpha, Biases: w.Biases}
}

// record trains, and keeps what happened. To diverge is one of the things that can happen.
func (r *run) record(ctx context.Context) (err error) {
	tapes, histories, options := []*tape{}, [][]percept.Epoch{}, r.options
	if r.stepwise() {
		options.OnUpdate = func(u percept.Update) {
			if u.Number == 1 {
				tapes, histories = append(tapes, &tape{}), append(histories, nil)
			}
			tapes[len(tapes)-1].add(u)
		}
		options.OnProgress = func(p percept.Progress) {
			if last := len(histories) - 1; last >= 0 && !tapes[last].cut {
				histories[last] = append(histories[last], p.Epoch)
			}
		}
	}
	if r.model, err = r.fit(ctx, options, r.Validates); err != nil && (!errors.Is(err, percept.ErrDiverged) || !r.stepwise()) {
		return err
	}
	if r.tape = (&tape{}); len(tapes) > 0 {
		r.restart = max(slices.IndexFunc(tapes, r.endsAsKept), 0)
		r.tape, r.history = tapes[r.restart], histories[r.restart]
		histories = slices.Delete(histories, r.restart, r.restart+1)
	}
	if r.Stop = diverged; r.tape.cut {
		r.model = nil
	} else if r.model != nil {
		summary := r.model.Summary()
		r.Stop, r.Kept, r.Gram = summary.Stop, summary.Kept, summary.Gram
	}
	r.Updates, r.times = r.tape.len(), r.tape.times()
	err = cmp.Or(r.watchHeldOut(ctx), r.findBasis(ctx))
	r.Curves = newCurves(r.history, histories)
	return err
}

// endsAsKept reports whether the last weights on a tape are the model's.
func (r *run) endsAsKept(t *tape) bool {
	return r.model != nil && t.len() > 0 && slices.Equal(flat(t.at(t.len()-1).Weights), flat(r.model.Weights()))
}

// turnsBack reports whether the model has other weights than the last, as after early stopping.
func (r *run) turnsBack() bool { return r.model != nil && r.Updates > 0 && !r.endsAsKept(r.tape) }

// watchHeldOut adds the loss on rows that the fit never saw. A fit that sees them returns its best
// epoch, so this takes a second one, which makes the same steps and whose model is dropped.
func (r *run) watchHeldOut(ctx context.Context) error {
	if r.Validates || r.sample.Training == len(r.sample.Order) {
		return nil
	}
	options := r.options
	options.Patience = percept.None
	options.OnProgress = func(p percept.Progress) {
		if p.Number <= len(r.history) {
			r.history[p.Number-1].ValidationLoss = p.ValidationLoss
		}
	}
	if _, err := r.fit(ctx, options, true); !errors.Is(err, percept.ErrDiverged) {
		return err
	}
	return nil
}

// weightsAfter returns the weights after so many updates.
func (r *run) weightsAfter(updates int) percept.Weights {
	if updates == 0 {
		return r.start
	}
	return r.tape.at(updates - 1).Weights
}
