package pipeline

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/audit"
	"github.com/percept/percept/internal/config"
	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/estimator"
	"github.com/percept/percept/internal/evaluation"
	"github.com/percept/percept/internal/execution"
	"github.com/percept/percept/internal/model"
	"github.com/percept/percept/internal/target"
)

// A problem is what a fit must learn, and from which rows and columns.
type problem struct {
	table    *data.Table
	isSample bool       // table is not the caller's, but was sampled or joined
	disk     *diskTable // nil unless training needs more rows than table has

	fields   []data.Field   // of every column
	features []*data.Column // the candidate inputs

	rows            []int32 // those that have a target and a weight other than 0
	validationRows  []int   // as the user gave them, or nil
	droppedRowCount int     // for lack of a target; unknown until encoding if there is a disk table

	target     target.Spec
	targets    evaluation.Targets
	outliers   targetOutliers    // of table, in which they are missing
	fences     []audit.Interval  // for each target, outside which a value on disk is an outlier; may be nil
	trend      *trendLine        // already subtracted from targets, but not from the rows on disk; may be nil
	weighting  *target.Weighting // nil if all rows weigh the same
	weights    []float32
	fineTuning *estimator.FineTuning // nil when training from scratch
}

// prepareProblem selects the columns and rows of table, and learns the task, the classes and the row weights.
func prepareProblem(table *data.Table, disk *diskTable, request Request, reporter *execution.Reporter) (p problem, err error) {
	p = problem{table: table, disk: disk, validationRows: request.ValidationRows}
	targetColumns, err := findTargetColumns(table, request)
	if err != nil {
		return p, err
	}
	if p.fields, p.features, err = selectFeatures(table, targetColumns, request.Options); err != nil {
		return p, err
	}
	selected, err := selectWeightedRows(table, request.Rows, request.Options.WeightColumn, reporter.Report)
	if err != nil {
		return p, err
	}
	if p.rows, err = target.FilterLabelledRows(targetColumns, selected); err != nil {
		return p, err
	}
	if err := checkTargetsPresent(targetColumns, p.rows, request); err != nil {
		return p, err
	}
	if disk == nil {
		p.droppedRowCount = len(selected) - len(p.rows)
		reportDroppedRows(reporter, p.droppedRowCount, len(selected))
	}
	if p.target, p.fineTuning, err = p.learnTarget(targetColumns, request, reporter); err != nil {
		return p, err
	}
	if p.targets, err = evaluation.ReadTargets(&p.target, table, targetColumns); err != nil {
		return p, err
	}
	if p.target.Task == target.Regress && request.Options.AdaptsToData() {
		p = p.excludeTargetOutliers()
		p.target.NonNegative = p.findNonNegativeTargets()
	}
	if disk == nil {
		p.outliers.report(reporter.Report)
	}
	if p.weighting, err = p.learnWeighting(request); err != nil {
		return p, err
	}
	p.weights, err = p.weighting.ComputeWeights(p.table, p.targets.Labels, p.rows)
	return p, err
}

// checkTargetsPresent rejects a target that none of rows has, unless they are a subset of the table or fine-tune a model.
func checkTargetsPresent(columns []*data.Column, rows []int32, request Request) error {
	if request.Rows != nil || request.From != nil {
		return nil
	}
	for _, column := range columns {
		if _, err := target.FilterLabelledRows([]*data.Column{column}, rows); err != nil {
			return err
		}
	}
	return nil
}

func reportDroppedRows(reporter *execution.Reporter, droppedCount, rowCount int) {
	if droppedCount > 0 {
		reporter.Report(diagnostic.Infof(RowsDropped, "%d of %d rows have no target and are dropped", droppedCount, rowCount))
	}
}

func findTargetColumns(table *data.Table, request Request) ([]*data.Column, error) {
	if request.From == nil {
		return target.Find(table, request.TargetName)
	}
	names := request.From.Scorer.Rule.Target.Columns
	columns, err := model.FindColumns(table, names)
	if err != nil {
		return nil, fmt.Errorf("fine-tuning needs the model's target: %w", err)
	}
	named, _ := target.Find(table, request.TargetName) // an unknown name gives nil, which differs from columns
	return columns, config.RejectIf(request.TargetName != "" && !slices.Equal(named, columns),
		"the model of %s predicts %s, not %q", config.FromOption, diagnostic.QuoteList(names), request.TargetName)
}

// selectFeatures returns the field of every column, and the columns that are not targets, weights, groups or ignored.
func selectFeatures(
	table *data.Table, targetColumns []*data.Column, options config.Options,
) (fields []data.Field, features []*data.Column, err error) {
	excluded := slices.Clone(targetColumns)
	for _, name := range slices.Concat(options.IgnoredColumns, []string{options.WeightColumn, options.GroupColumn}) {
		if name == "" {
			continue
		}
		columns, err := target.FindColumns(table, name)
		if err != nil {
			return nil, nil, fmt.Errorf("cannot find a column to ignore, to weigh by or to group by: %w", err)
		}
		excluded = append(excluded, columns...)
	}
	for _, column := range table.Columns {
		field := column.Field
		field.Target = slices.Contains(targetColumns, column)
		fields = append(fields, field)
		if !slices.Contains(excluded, column) {
			features = append(features, column)
		}
	}
	return fields, features, nil
}

// learnTarget returns the task and the classes and, if the request has one, the model to fine-tune on them.
func (p problem) learnTarget(
	columns []*data.Column, request Request, reporter *execution.Reporter,
) (spec target.Spec, fineTuning *estimator.FineTuning, err error) {
	statistics := p.collectTargetStatistics(columns)
	spec.Task = request.chooseTask(statistics)
	if err := checkTask(spec.Task, len(columns), request); err != nil {
		return spec, nil, err
	}
	for _, column := range columns {
		spec.Columns = append(spec.Columns, column.Name)
	}
	if spec.Task == target.Classify {
		spec.AddClasses(target.FindClasses(columns[0], p.rows, reporter.Report))
	}
	if spec.Task == target.Classify && p.disk != nil { // the sample may lack the rarest classes
		spec.AddClasses(statistics.ClassNames())
	}
	if request.From != nil {
		spec, fineTuning, err = p.inheritTarget(spec.Classes, request, reporter)
	} else if spec.Task == target.Classify {
		err = spec.ValidateClasses(p.countAllRows(), request.Options.PositiveClass, request.Options.Textbook)
	}
	if err != nil {
		return spec, nil, err
	}
	if request.Options.Threshold != "" && len(spec.Classes) != 2 {
		return spec, nil, diagnostic.SettingErrorf("%s needs two classes, and there are %d",
			config.ThresholdOption, len(spec.Classes))
	}
	isInferred := request.Options.Task == "" && !request.HasFloatTarget
	reportTask(reporter, spec, isInferred && statistics.HasClassCodes())
	return spec, fineTuning, nil
}

// collectTargetStatistics returns the statistics of the rows in memory or on disk.
func (p problem) collectTargetStatistics(columns []*data.Column) *target.Statistics {
	if p.disk != nil {
		return &p.disk.statistics.Targets
	}
	statistics := new(target.Statistics)
	statistics.Add(columns, p.rows)
	return statistics
}

// chooseTask returns the task of the options, or else the one that the target and the other settings suggest.
func (r Request) chooseTask(statistics *target.Statistics) target.Task {
	expectsClasses := hasClassSettings(r.Options) || r.Estimator.Capabilities().PrefersClasses
	switch {
	case r.Options.Task != "":
		return r.Options.Task
	case expectsClasses && statistics.HasClassCodes():
		return target.Classify
	case r.HasFloatTarget:
		return target.Regress
	}
	return statistics.InferTask()
}

func hasClassSettings(o config.Options) bool {
	return o.PositiveClass != "" || o.Threshold != "" || o.Balanced || o.ClassWeights != nil
}

// checkTask rejects the settings that do not apply to task.
func checkTask(task target.Task, targetCount int, request Request) error {
	o := request.Options
	isRegressionMetric := slices.Contains([]string{"rmse", "mae", "r2"}, o.StopMetric)
	return cmp.Or(
		config.RejectIf(request.Estimator.Capabilities().SingleTarget && targetCount > 1,
			"a %s takes one target, not %d; for several, use the delta rule or a network", request.Estimator.Name(), targetCount),
		config.RejectIf(task == target.Classify && targetCount > 1, "classification takes one target, not %d", targetCount),
		config.RejectIf(task != target.Classify && hasClassSettings(o),
			"%s, %s, %s and %s apply only to classification, and the task is %s",
			config.PositiveOption, config.ThresholdOption, config.BalancedOption, config.ClassWeightsOption, task),
		config.RejectIf(o.StopMetric != "" && isRegressionMetric != (task == target.Regress),
			"%s %s is not a metric of the task %s", config.StopMetricOption, o.StopMetric, task),
	)
}

func reportTask(reporter *execution.Reporter, spec target.Spec, isInferredFromCodes bool) {
	if spec.Task != target.Classify {
		reporter.Report(diagnostic.Infof(TaskChosen, "task: %s %s", spec.Task, diagnostic.QuoteList(spec.Columns)))
		if isInferredFromCodes {
			reporter.Report(diagnostic.Infof(TaskAmbiguous, "its values are distributed like counts, but could be class codes").
				WithRemedy("if so, set %s to classify", config.TaskOption))
		}
		return
	}
	reporter.Report(diagnostic.Infof(TaskChosen, "task: classify %q into %d classes: %s",
		spec.Columns[0], len(spec.Classes), diagnostic.QuoteList(spec.Classes)))
	if isInferredFromCodes && len(spec.Classes) > 2 {
		reporter.Report(diagnostic.Infof(TaskAmbiguous, "those numbers could also be counts or ratings").
			WithRemedy("if so, set %s to regress", config.TaskOption))
	}
}

// inheritTarget returns the target of request.From with the classes of the new rows, and that model with a unit for each.
func (p problem) inheritTarget(
	classes []string, request Request, reporter *execution.Reporter,
) (target.Spec, *estimator.FineTuning, error) {
	spec, newClasses, err := extendTarget(request.From, classes, p.countAllRows(), reporter)
	if err != nil {
		return spec, nil, err
	}
	expectsReplay := request.Options.ReplayRowCount != config.None && !request.Options.Textbook
	if len(classes) < len(spec.Classes) && p.disk != nil && expectsReplay {
		return spec, nil, diagnostic.Errorf(MissingClasses,
			"the new rows lack some of the model's classes, and are too many for replay").
			WithRemedy("add rows of those classes, or disable %s to let the model forget them", config.RehearseOption)
	}
	return spec, newFineTuning(request.From, spec, newClasses, request.Online), nil
}

// learnWeighting returns how rows are weighted, or nil if they are not.
func (p problem) learnWeighting(request Request) (weighting *target.Weighting, err error) {
	o := request.Options
	if !o.HasWeights() {
		return nil, nil
	}
	if f := p.fineTuning; f != nil && f.Model.Weighting != nil && o.HasSameWeights(f.Model.Options) {
		return f.Model.Weighting, nil // a weight keeps its meaning, however few the new rows are
	}
	weighting = &target.Weighting{Column: o.WeightColumn}
	if o.Balanced || o.ClassWeights != nil {
		if weighting.Factors, err = p.target.ClassFactors(o.ClassWeights, request.Rows != nil); err != nil {
			return nil, err
		}
	}
	return weighting, weighting.Learn(p.table, p.targets.Labels, p.rows, o.Balanced)
}

// countAllRows returns the number of rows in memory or on disk.
func (p problem) countAllRows() int {
	if p.disk != nil {
		return p.disk.statistics.Rows
	}
	return len(p.rows)
}
