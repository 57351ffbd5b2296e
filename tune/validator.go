package tune

import (
	"cmp"
	"slices"

	"github.com/percept/percept"
	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/config"
	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/pipeline"
	"github.com/percept/percept/internal/split"
	"github.com/percept/percept/internal/target"
)

// unseenClasses is the code of the warning that a fold tests a class that it did not train on.
const unseenClasses diagnostic.Code = "unseen-classes"

// A validator cross-validates algorithms on one partition of a table.
type validator struct {
	table       *data.Table
	target      string
	options     percept.Options
	folds       []split.Fold
	detailed    bool
	diagnostics []percept.Diagnostic // about the table as a whole
	cluster     percept.Cluster      // whose ranks each have the whole table, and make different fits
}

func newValidator(
	table *data.Table, targetName string, algorithm percept.Algorithm, options percept.Options, f Folds,
) (*validator, error) {
	f.K = cmp.Or(f.K, 5)
	f.Group = cmp.Or(f.Group, options.Group)
	f.Time = cmp.Or(f.Time, options.TimeOrder)
	options.Group, options.TimeOrder = f.Group, f.Time
	if err := f.validate(options); err != nil {
		return nil, err
	}
	s := &validator{table: table, target: targetName, options: options, detailed: f.Detailed}
	s.options.Cluster = nil
	if !f.Detailed { // models and evaluations cannot pass between ranks
		s.cluster = options.Cluster
	}
	// The whole table decides the task, so that no fold infers another. This validates the table too.
	var err error
	if s.options.Task, err = percept.TaskOf(table, targetName, algorithm, s.options); err != nil {
		return nil, err
	}
	rows, err := s.selectScoredRows()
	if err != nil {
		return nil, err
	}
	targetColumns, _ := target.Find(table, targetName) // TaskOf has found them
	plan, err := f.planSplits(table, targetColumns[0], rows, s.options)
	if err != nil {
		return nil, err
	}
	if plan.DuplicateCount > 0 {
		s.diagnostics = append(s.diagnostics, s.report(plan.DescribeDuplicates()))
	}
	s.folds = slices.Collect(plan.Splitter.Folds(rows, f.K))
	return s, nil
}

// selectScoredRows returns the rows that the folds divide, and makes the table's wild targets missing.
func (s *validator) selectScoredRows() (rows []int32, err error) {
	o := s.options
	options := config.Options{
		Task: target.Task(o.Task), WeightColumn: o.Weight, IgnoredColumns: o.Ignore,
		Scale: config.Scale(o.Scale), Textbook: o.Textbook,
	}
	s.table, rows, err = pipeline.SelectScoredRows(s.table, s.target, options, func(d diagnostic.Diagnostic) {
		s.diagnostics = append(s.diagnostics, s.report(d.WithPrefix("in cross-validation, ")))
	})
	return rows, err
}

// report passes d to the caller's callbacks, and returns its public form.
func (s *validator) report(d diagnostic.Diagnostic) percept.Diagnostic {
	if s.options.OnDiagnostic != nil {
		s.options.OnDiagnostic(percept.Diagnostic(d))
	}
	if s.options.OnNote != nil {
		s.options.OnNote(d.String())
	}
	return percept.Diagnostic(d)
}
