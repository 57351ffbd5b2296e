package tune

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/percept/percept"
	"github.com/percept/percept/data"
)

// A Search picks the best of some algorithms. It runs them on one fold after another, and
// from the second on it drops the worse half after each.
type Search struct {
	// Candidates are the algorithms to compare. [Around] lists some.
	Candidates []percept.Algorithm
	Folds      Folds
	// Metric decides: by default, the main one that every candidate has.
	Metric string
	// Time, if given, ends the search; the best so far wins. Refitting it comes on top.
	Time time.Duration
}

// A Trial is how one candidate did, on the folds that it reached.
type Trial struct {
	Algorithm percept.Algorithm
	*Result         // nil if it finished none
	Failure   error // of one that diverged

	models []Fold // by fold; it keeps a model only where it led, which bounds the memory
}

// An Outcome is what a search found.
type Outcome struct {
	Trials []Trial // best first
	Metric string
	Model  *percept.Model // the best candidate, fitted to the whole table

	validator *validator
	chosen    bool // the search, not its caller, chooses the metric
}

// Run searches, and refits the winner.
//
// When ctx ends, Run returns its error. Once a candidate has finished a fold, it also returns the outcome
// so far, whose Model is one that the leader learned on a fold. That may be nil if another rank learned it.
func (s Search) Run(ctx context.Context, table *data.Table, target string, options percept.Options) (*Outcome, error) {
	if len(s.Candidates) == 0 {
		return nil, &percept.SettingError{Problem: "a search needs candidates"}
	}
	s.Folds.Detailed = false
	validator, err := newValidator(table, target, s.Candidates[0], options, s.Folds)
	if err != nil {
		return nil, err
	}
	o := &Outcome{Metric: s.Metric, validator: validator, chosen: s.Metric == ""}
	for _, candidate := range s.Candidates {
		o.Trials = append(o.Trials, Trial{Algorithm: candidate, models: make([]Fold, len(validator.folds))})
	}
	budget := ctx
	if s.Time > 0 {
		var cancel func()
		budget, cancel = context.WithTimeout(ctx, s.Time)
		defer cancel()
	}
	rounds, fits := make([]int, len(validator.folds)), 0
	for fold, alive := 0, len(o.Trials); fold < len(rounds); fold++ {
		if fold >= 2 {
			alive = min(alive, max((alive+1)/2, 2))
		}
		rounds[fold], fits = alive, fits+alive
	}
	done := validator.newProgressCounter(fits)
	for fold, alive := range rounds {
		if err := o.round(budget, o.Trials[:alive], fold, done); err != nil {
			return nil, err
		}
	}
	switch best := o.Trials[0]; {
	case ctx.Err() != nil:
		return o.soFar(), ctx.Err()
	case best.Failure != nil:
		return nil, best.Failure
	case best.Result == nil:
		return nil, fmt.Errorf("no candidate finished a fold in %v; allow more time", s.Time)
	case math.IsNaN(best.Mean[o.Metric]):
		return nil, fmt.Errorf("the folds leave %s undefined for every candidate; choose another metric, or other folds", o.Metric)
	}
	validator.reportUnseenClasses(o.Trials[0].Result)
	if o.Model, err = percept.Fit(ctx, table, target, o.Trials[0].Algorithm, validator.options); err == nil {
		return o, nil
	} else if ctx.Err() != nil {
		return o.soFar(), ctx.Err()
	}
	return nil, err
}

// soFar returns what an interrupted search has to show, or nil.
func (o *Outcome) soFar() *Outcome {
	best := o.Trials[0]
	if best.Result == nil || best.Failure != nil {
		return nil
	}
	o.Model = nil
	for _, fold := range best.models {
		o.Model = cmp.Or(fold.Model, o.Model)
	}
	return o
}

// Detail returns the winner's result on every fold as [Folds.Detailed] gives it, for a report.
// It fits again only the folds on which the winner was not in the lead.
func (o *Outcome) Detail(ctx context.Context) (*Result, error) {
	if o.validator == nil {
		return nil, errors.New("the outcome is not that of a search")
	}
	s := *o.validator
	s.detailed = true
	s.cluster = nil
	s.options.OnDiagnostic, s.options.OnNote = nil, nil
	return s.crossValidate(ctx, o.Trials[0].Algorithm, o.Trials[0].models)
}

// A bestFit is the best fit of a round so far.
type bestFit struct {
	sync.Mutex
	trial   int
	badness float64
	fold    Fold
}

func (l *bestFit) offer(trial int, badness float64, fold Fold) {
	l.Lock()
	defer l.Unlock()
	if l.fold.Model == nil || cmp.Or(cmp.Compare(badness, l.badness), cmp.Compare(trial, l.trial)) < 0 {
		l.trial, l.badness, l.fold = trial, badness, fold
	}
}

// round runs some trials on one more fold, and puts them in order.
func (o *Outcome) round(ctx context.Context, trials []Trial, fold int, done func()) error {
	var best bestFit
	attempts, ended, err := o.validator.forEachFit(ctx, len(trials), done, func(i, threads int) (Fold, error) {
		if trials[i].Failure != nil {
			return Fold{}, nil
		}
		score, err := o.validator.fitFold(ctx, trials[i].Algorithm, fold, threads, false)
		if err == nil {
			best.offer(i, trials[i].with(score).badness(cmp.Or(o.Metric, score.Metrics.Main())), score)
		}
		return score.withoutModel(), err
	})
	if err != nil || ended && fold > 0 { // a part of a round would compare unlike with unlike
		return err
	}
	trials[best.trial].models[fold] = best.fold
	for i, a := range attempts {
		if t, score := &trials[i], a.Fold; a.Diverged != "" {
			t.Failure = a.Diverged
		} else if score.Rows > 0 {
			*t = t.with(score)
			if main := score.Metrics.Main(); o.chosen && (o.Metric == "" || main == "accuracy") {
				o.Metric = main // one candidate without probabilities settles it for all
			}
			if x, ok := score.Metrics[o.Metric]; !ok || o.Metric == "log_loss" && math.IsNaN(x) {
				return &percept.SettingError{Problem: fmt.Sprintf("a candidate has no metric %q", o.Metric)}
			}
		}
	}
	slices.SortStableFunc(trials, func(a, b Trial) int { return cmp.Compare(a.badness(o.Metric), b.badness(o.Metric)) })
	return nil
}

// with returns the trial after one more fold.
func (t Trial) with(score Fold) Trial {
	t.Result = summarize(append(slices.Clip(cmp.Or(t.Result, &Result{}).Folds), score.withoutModel()))
	return t
}

func (t Trial) badness(metric string) float64 {
	if t.Failure != nil || t.Result == nil || math.IsNaN(t.Mean[metric]) {
		return math.Inf(1)
	}
	return t.Mean.Badness(metric)
}
