// Package report describes a model in one HTML file, with charts, that needs no network and runs no script.
package report

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/percept/percept"
	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/pipeline"
	"github.com/percept/percept/internal/textformat"
	"github.com/percept/percept/tune"
)

// A Report is what one run produced. A Table and the Model just fitted to it are enough.
type Report struct {
	// Table is the data that was fitted, evaluated or cross-validated. For a fit that kept
	// only a sample of its rows, it is [percept.Summary.Sample].
	Table *data.Table
	// Model may be nil when there are Folds.
	Model *percept.Model

	// Evaluation is the Model's on the Table. It takes the place of the fit's own scores.
	Evaluation *percept.Evaluation
	// Folds take their place too. They need [tune.Folds.Detailed].
	Folds *tune.Result
	// Search adds a search's candidates. The Model and any Folds should be its winner's.
	Search *tune.Outcome
	// NameOf names a candidate. By default, its settings are shown as JSON.
	NameOf func(percept.Algorithm) string

	// Source names the data, and Command is the one that repeats the run. Either may be empty.
	Source, Command string
	// OptionNames maps the Go name of an option, such as "data.Options.Header", to the name to show in notes,
	// such as a flag. A note omits a remedy whose option is absent. If the map is nil, notes keep the Go names.
	OptionNames map[string]string
}

// Write writes the report. If it cannot make one, it writes nothing.
func (r Report) Write(ctx context.Context, w io.Writer) error {
	s, err := newSubject(r)
	if err != nil {
		return err
	}
	p := page{Kind: s.kind, Title: s.title(), Facts: s.facts()}
	p.Warnings, s.notes = s.renderDiagnostics()
	for _, build := range []func(context.Context) (section, error){
		s.search, s.scores, s.learning, s.predictions, s.boundary, s.importance, s.data, s.reproduce,
	} {
		part, err := build(ctx)
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return err
		}
		if part.Title != "" {
			p.Sections = append(p.Sections, part)
		}
	}
	return p.write(w)
}

// A subject is a report, with what its kinds have in common worked out.
type subject struct {
	Report
	kind        string
	model       *percept.Model // Model, or else the first fold's
	info        percept.Info
	diagnostics []percept.Diagnostic
	notes       []string // rendered, without the warnings
	// sampled says that the Table is only some of the rows that were fitted.
	sampled bool
	// classes are the model's, or those of the fold that knows the most.
	classes []string

	scored    pool
	rows      string // which rows those are, such as "69 held-out rows"
	caution   string // how far to trust them
	metrics   percept.Metrics
	baselines map[string]percept.Metrics
}

var (
	errIncomplete    = errors.New("a report needs a table, and a model or folds")
	errNoFoldModels  = errors.New("a report on folds needs their models; cross-validate with Folds.Detailed")
	errNoPredictions = errors.New("the model holds no predictions, as it came from a file or was interrupted; " +
		"give the report an Evaluation")
)

func newSubject(r Report) (*subject, error) {
	s := &subject{Report: r, model: r.Model}
	if r.Folds != nil {
		if len(r.Folds.Folds) == 0 || slices.ContainsFunc(r.Folds.Folds, func(f tune.Fold) bool { return f.Model == nil || f.Evaluation == nil }) {
			return nil, errNoFoldModels
		}
		s.model = cmp.Or(r.Model, r.Folds.Folds[0].Model)
	}
	if s.model == nil || r.Table == nil {
		return nil, errIncomplete
	}
	s.info, s.classes = s.model.Info(), s.model.Classes()
	switch {
	case r.Folds != nil:
		s.fromFolds()
	case r.Evaluation != nil:
		s.fromEvaluation()
	default:
		if err := s.fromFit(); err != nil {
			return nil, err
		}
	}
	if r.Search != nil {
		s.kind, s.caution = "Search", "These are the winner's. "+s.caution+" The rows did choose the winner, so its scores are a little too good."
	}
	return s, r.Table.Validate()
}

func (s *subject) fromFit() error {
	fit := s.info.Training
	e := fit.Evaluation()
	if e == nil {
		return errNoPredictions
	}
	s.kind, s.scored, s.metrics, s.baselines, s.diagnostics = "Training", pool{e}, fit.Metrics, fit.Baselines, fit.Diagnostics
	s.sampled = fit.Sample != nil
	s.rows = rowsOf(fit)
	cvCommand := textformat.FormatCVCommand(fit, s.OptionNames)
	s.caution = map[percept.Basis]string{
		percept.TrainingRows: "The weights trained on these rows, so the scores are optimistic. " +
			cvCommand + " scores rows that a model did not train on.",
		percept.HeldOutRows: "Each row was predicted by weights that never trained on it.",
		percept.ValidationRows: "Each row was predicted by weights that never trained on it. " +
			"The rows helped to choose the model; the test rows of " + cvCommand + ", or new data, do not.",
		percept.NewRows: "This run did not train on these rows. The scores are optimistic if the model that it fine-tuned did.",
	}[fit.Basis]
	s.caution = strings.TrimSpace(s.caution + " " + textformat.DescribeScope(fit))
	return nil
}

func rowsOf(fit percept.Summary) string {
	return textformat.FormatCount(fit.ScoredRows, string(fit.Basis)+" row")
}

func (s *subject) fromEvaluation() {
	e := s.Evaluation
	s.kind, s.scored, s.metrics = "Evaluation", pool{e}, e.Metrics
	s.rows, s.caution = textformat.FormatCount(e.Rows, "evaluated row"), "They flatter the model if it trained on any of them."
	for _, w := range e.Warnings {
		// The example is omitted, since a level that training never saw may identify its row.
		warning := diagnostic.Warningf(pipeline.UnfamiliarInput, "column %q has %s in %s",
			w.Column, w.Problem, textformat.FormatCount(w.Cells, "row"))
		s.diagnostics = append(s.diagnostics, percept.Diagnostic(warning))
	}
	s.diagnostics = append(s.diagnostics, e.Diagnostics...)
	if e.Dropped > 0 {
		rowCount := textformat.FormatCount(e.Dropped, "row")
		dropped := diagnostic.Infof(pipeline.RowsDropped, "dropped for a missing target or a weight of 0: %s", rowCount)
		s.diagnostics = append(s.diagnostics, percept.Diagnostic(dropped))
	}
}

func (s *subject) fromFolds() {
	for _, fold := range s.Folds.Folds {
		s.scored = append(s.scored, fold.Evaluation)
		if classes := fold.Model.Classes(); len(classes) > len(s.classes) {
			s.classes = classes
		}
	}
	s.kind, s.metrics, s.baselines, s.diagnostics = "Cross-validation", s.Folds.Mean, s.Folds.Baselines, s.Folds.Diagnostics
	s.rows = fmt.Sprintf("%s of %d folds", textformat.FormatCount(s.scored.rows(), "test row"), len(s.scored))
	s.caution = "Each row was predicted by a model that never saw it."
}

func (s *subject) title() string {
	const most = 3
	names := s.info.Targets
	if _, err := strconv.Atoi(names[0]); err == nil && len(names) == 1 { // a file without a header
		return "Predicting column " + names[0]
	} else if len(names) > most {
		return fmt.Sprintf("Predicting %s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return "Predicting " + strings.Join(names, ", ")
}

func (s *subject) facts() []string {
	task := map[percept.Task]string{
		percept.Classify:   fmt.Sprintf("%d classes", len(s.classes)),
		percept.Multilabel: textformat.FormatCount(len(s.info.Targets), "label"),
		percept.Regress:    "regression",
	}[s.info.Task]
	return slices.DeleteFunc([]string{s.Source, s.tableRows(), task, "model " + s.info.Algorithm}, func(fact string) bool { return fact == "" })
}

func (s *subject) tableRows() string {
	if s.sampled {
		return "a sample of " + textformat.FormatCount(s.Table.Rows(), "row")
	}
	return textformat.FormatCount(s.Table.Rows(), "row")
}

func (s *subject) reproduce(context.Context) (section, error) {
	if s.Command == "" {
		return section{}, nil
	}
	return section{Title: "Reproduce", Cards: []card{{
		Wide: true, Code: s.Command,
		Note: "Run it in the same folder. The same data, build and kind of CPU give the same result, unless there is a time budget.",
	}}}, nil
}
