package tune

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/percept/percept"
	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/numeric"
	"github.com/percept/percept/metric"
)

// A Result is how an algorithm did on each fold, and over all of them.
type Result struct {
	Folds     []Fold          `json:"folds"`
	Mean      percept.Metrics `json:"metrics"`
	Deviation percept.Metrics `json:"deviation"` // between folds
	// Baselines are the means of a constant guess and of a linear model, with [Folds.Detailed].
	Baselines map[string]percept.Metrics `json:"-"`
	// Diagnostics are what OnDiagnostic receives, with [Folds.Detailed], and Notes is their text.
	Diagnostics []percept.Diagnostic `json:"-"`
	Notes       []string             `json:"-"`
}

// A Fold is the score on the rows that one fit never saw.
type Fold struct {
	TrainRows int             `json:"train_rows"`
	Rows      int             `json:"rows"`
	Metrics   percept.Metrics `json:"metrics"`
	// Unseen is how many of its rows have a class that no training row had. They count as mistakes.
	Unseen int `json:"unseen_class_rows,omitempty"`

	// These need [Folds.Detailed].
	Model      *percept.Model      `json:"-"`
	Evaluation *percept.Evaluation `json:"-"`
	baselines  map[string]percept.Metrics
}

// CrossValidate fits the algorithm once for each fold, side by side, and scores it on the
// rows that it did not see. Of the callbacks, OnDiagnostic and OnNote follow the first fold, and OnProgress counts fits.
// With Options.Cluster, every rank needs the whole table, and they share the folds.
func CrossValidate(ctx context.Context, table *data.Table, target string, algorithm percept.Algorithm, options percept.Options, folds Folds) (*Result, error) {
	s, err := newValidator(table, target, algorithm, options, folds)
	if err != nil {
		return nil, err
	}
	return s.crossValidate(ctx, algorithm, make([]Fold, len(s.folds)))
}

// crossValidate scores an algorithm on every fold. It fits only those of the known folds that lack a model.
func (s *validator) crossValidate(ctx context.Context, algorithm percept.Algorithm, known []Fold) (*Result, error) {
	onFitDone := s.newProgressCounter(len(s.folds))
	attempts, ended, err := s.forEachFit(ctx, len(s.folds), onFitDone, func(i, threads int) (f Fold, err error) {
		if f = known[i]; f.Model == nil {
			f, err = s.fitFold(ctx, algorithm, i, threads, i == 0)
		}
		if err != nil || !s.detailed {
			return f.withoutModel(), err
		}
		f.baselines, err = f.Evaluation.Baselines(ctx, s.table, numeric.Convert[int](s.folds[i].Train))
		f.Evaluation = f.Evaluation.WithThreads(s.options.Threads) // it no longer runs beside the other folds
		return f, err
	})
	if err == nil && ended {
		err = cmp.Or(ctx.Err(), context.Canceled)
	}
	var scores []Fold
	for _, a := range attempts {
		if scores = append(scores, a.Fold); err == nil && a.Diverged != "" {
			err = a.Diverged
		}
	}
	if err != nil {
		return nil, err
	}
	result := summarize(scores)
	warnings := s.reportUnseenClasses(result)
	if !s.detailed {
		return result, nil
	}
	result.Baselines = meanBaselines(scores)
	result.Diagnostics = slices.Concat(s.diagnostics, warnings)
	for _, d := range scores[0].Model.Summary().Diagnostics {
		result.Diagnostics = append(result.Diagnostics, percept.Diagnostic(attributeToFirstFold(d)))
	}
	for _, d := range result.Diagnostics {
		result.Notes = append(result.Notes, d.String())
	}
	return result, nil
}

func attributeToFirstFold(d percept.Diagnostic) diagnostic.Diagnostic {
	return diagnostic.Diagnostic(d).WithPrefix("within the first fold's training rows: ")
}

// fitFold fits and scores an algorithm on one fold.
func (s *validator) fitFold(
	ctx context.Context, algorithm percept.Algorithm, fold, threads int, reportsDiagnostics bool,
) (Fold, error) {
	o := s.options
	o.Rows = numeric.Convert[int](s.folds[fold].Train)
	o.Threads = threads
	o.OnDiagnostic, o.OnNote, o.OnProgress, o.OnUpdate = nil, nil, nil, nil
	if reportsDiagnostics {
		o.OnDiagnostic = func(d percept.Diagnostic) { s.report(attributeToFirstFold(d)) }
	}
	var e *percept.Evaluation
	model, err := percept.Fit(ctx, s.table, s.target, algorithm, o)
	if err == nil {
		e, err = model.Evaluate(ctx, s.table, numeric.Convert[int](s.folds[fold].Test)...)
	}
	if err != nil {
		return Fold{}, fmt.Errorf("fold %d: %w", fold+1, err)
	}
	f := Fold{
		TrainRows: len(o.Rows), Rows: e.Rows, Metrics: e.Metrics, Model: model.WithThreads(s.options.Threads), Evaluation: e,
	}
	if counts := metric.Confusion(e.Confusion).Counts(); len(counts) > len(model.Classes()) {
		for _, class := range counts[len(model.Classes()):] {
			f.Unseen += class.Actual
		}
		f.Metrics["f1"] = counts.MacroF1() // as in the other folds, even if this model has only two classes
	}
	return f, nil
}

// withoutModel returns the scores alone, so that the model can be freed.
func (f Fold) withoutModel() Fold {
	f.Model, f.Evaluation, f.baselines = nil, nil, nil
	return f
}

// reportUnseenClasses warns of the scored rows whose class their fold's model lacks, and returns that warning.
func (s *validator) reportUnseenClasses(r *Result) []percept.Diagnostic {
	unseenCount, rowCount := 0, 0
	for _, f := range r.Folds {
		unseenCount += f.Unseen
		rowCount += f.Rows
	}
	if unseenCount == 0 {
		return nil
	}
	const message = "%d of the %d scored rows have a class that their fold never trained on, and count as mistakes"
	return []percept.Diagnostic{s.report(diagnostic.Warningf(unseenClasses, message, unseenCount, rowCount))}
}

// newProgressCounter returns a function that reports the completion of one more fit, out of fits.
func (s *validator) newProgressCounter(fits int) func() {
	var lock sync.Mutex
	done := 0
	return func() {
		lock.Lock()
		defer lock.Unlock()
		if done++; s.options.OnProgress != nil {
			s.options.OnProgress(percept.Progress{Stage: "cross-validating", Done: float64(done) / float64(fits)})
		}
	}
}

// summarize averages each metric over the folds that define it.
func summarize(folds []Fold) *Result {
	r := &Result{Folds: folds, Mean: percept.Metrics{}, Deviation: percept.Metrics{}}
	for name := range folds[0].Metrics {
		var count, mean, squares float64
		for _, fold := range folds {
			if x := fold.Metrics[name]; !math.IsNaN(x) {
				count++
				step := x - mean
				mean += step / count
				squares += step * (x - mean)
			}
		}
		if r.Mean[name], r.Deviation[name] = mean, math.Sqrt(squares/(count-1)); count == 0 {
			r.Mean[name], r.Deviation[name] = math.NaN(), math.NaN()
		}
	}
	return r
}

// meanBaselines averages each baseline that every fold has.
func meanBaselines(folds []Fold) map[string]percept.Metrics {
	byName, means := map[string][]Fold{}, map[string]percept.Metrics{}
	for _, fold := range folds {
		for name, metrics := range fold.baselines {
			if byName[name] = append(byName[name], Fold{Metrics: metrics}); len(byName[name]) == len(folds) {
				means[name] = summarize(byName[name]).Mean
			}
		}
	}
	return means
}
