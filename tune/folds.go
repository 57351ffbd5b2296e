// Package tune evaluates algorithms by cross-validation, and searches for the best of several.
// Everything that a fit learns, its preprocessing included, is learned inside each fold.
package tune

import (
	"cmp"
	"fmt"

	"github.com/percept/percept"
	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/config"
	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/model"
	"github.com/percept/percept/internal/pipeline"
	"github.com/percept/percept/internal/target"
)

// Folds configures the partition of the rows. The default is five shuffled, stratified folds.
type Folds struct {
	// K is the number of folds.
	K int
	// Unstratified shuffles the rows without regard to their classes.
	Unstratified bool
	// Group names a column, such as a patient's id, whose rows stay in one fold, and on one side of the splits
	// within each fit. It is not an input. The default is Options.Group.
	Group string
	// Time names a column of dates or numbers. Each fold tests one span of time after training
	// on all earlier rows, and so do the splits within each fit. The default is Options.TimeOrder.
	Time string
	// Detailed keeps each fold's model and evaluation, and scores baselines, as a report needs.
	// Every rank of a cluster then makes every fit. A [Search] has [Outcome.Detail] instead.
	Detailed bool
}

const (
	foldCountOption    diagnostic.Option = "tune.Folds.K"
	groupOption        diagnostic.Option = "tune.Folds.Group"
	timeOption         diagnostic.Option = "tune.Folds.Time"
	unstratifiedOption diagnostic.Option = "tune.Folds.Unstratified"
)

// validate checks f, and that options leave the choice of rows to it.
func (f Folds) validate(options percept.Options) error {
	isKeyed := f.Group != "" || f.Time != ""
	err := cmp.Or(
		config.RejectIf(f.K < 2, "cross-validation needs at least 2 folds, and %s is %d", foldCountOption, f.K),
		config.RejectIf(f.Group != "" && f.Time != "" || f.Unstratified && isKeyed,
			"only one of %s, %s and %s can be set", groupOption, timeOption, unstratifiedOption),
		config.RejectIf(options.Rows != nil, "cross-validation chooses the rows itself, so it takes no %s", config.RowsOption),
		config.RejectIf(options.Validation != nil,
			"cross-validation chooses the rows itself, so it takes no %s", config.ValidationOption),
		config.RejectIf(options.Checkpoint != "" || options.Resume != "",
			"%s holds one fit, and cross-validation makes many", config.CheckpointOption),
	)
	if err != nil {
		return &percept.SettingError{Problem: err.Error(), Err: err}
	}
	return nil
}

// planSplits returns the plan for some labelled rows of table. options must have its task, and the columns of f.
func (f Folds) planSplits(
	table *data.Table, targetColumn *data.Column, rows []int32, options percept.Options,
) (pipeline.SplitPlan, error) {
	var labels []int32
	if options.Task == percept.Classify && !f.Unstratified {
		labels = target.InferClasses(targetColumn, rows).ReadLabels(targetColumn)
	}
	plan, err := pipeline.PlanSplits(table, rows, labels, config.Options{
		GroupColumn: options.Group, TimeColumn: options.TimeOrder, IgnoredColumns: options.Ignore, WeightColumn: options.Weight,
		Seed: options.Seed,
	})
	switch {
	case err != nil:
	case plan.Kind == model.Grouped && plan.KeyCount < f.K:
		err = fmt.Errorf("column %q has %d groups, too few for %d folds", plan.Column, plan.KeyCount, f.K)
	case plan.Kind == model.TimeOrdered && plan.KeyCount <= f.K:
		err = fmt.Errorf("column %q has %d different times; %d folds need more", plan.Column, plan.KeyCount, f.K)
	case plan.KeyCount < f.K:
		err = fmt.Errorf("%d rows are too few for %d folds", plan.KeyCount, f.K)
	}
	return plan, err
}
