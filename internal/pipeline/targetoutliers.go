package pipeline

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/audit"
	"github.com/percept/percept/internal/config"
	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/distributed"
	"github.com/percept/percept/internal/estimator"
	"github.com/percept/percept/internal/evaluation"
	"github.com/percept/percept/internal/target"
)

// targetOutliers counts and describes the wild targets that a fit treats as missing.
type targetOutliers struct {
	Count    int
	Examples []string // the first few
}

const maxOutlierExamples = 5

func (o *targetOutliers) add(table *data.Table, row int32, columnName string, value float64) {
	o.Count++
	if len(o.Examples) < maxOutlierExamples {
		o.Examples = append(o.Examples, fmt.Sprintf("%q is %.10g at %s", columnName, value, table.Where(int(row))))
	}
}

// gather returns the outliers of all ranks. cluster may be nil.
func (o *targetOutliers) gather(cluster distributed.Cluster) (total targetOutliers) {
	if cluster == nil {
		return *o
	}
	for _, local := range distributed.AllGather(cluster, *o) {
		total.Count += local.Count
		total.Examples = append(total.Examples, local.Examples...)
	}
	total.Examples = total.Examples[:min(len(total.Examples), maxOutlierExamples)]
	return total
}

func (o *targetOutliers) report(report func(diagnostic.Diagnostic)) {
	if o.Count == 0 {
		return
	}
	subject := fmt.Sprintf("%d target values are outliers, and are", o.Count)
	if o.Count == 1 {
		subject = "1 target value is an outlier, and is"
	}
	examples := strings.Join(o.Examples, "; ")
	if o.Count > len(o.Examples) {
		examples += fmt.Sprintf("; and %d more", o.Count-len(o.Examples))
	}
	report(diagnostic.Warningf(TargetOutliersExcluded, "%s left out of training and scores: %s", subject, examples).
		WithRemedy("correct any typos; to train on the values as written, set %s to none", config.ScaleOption))
}

// excludeTargetOutliers returns a regression problem in whose table, targets and rows the wild targets are missing.
func (p problem) excludeTargetOutliers() problem {
	targets := p.getAuditTargets()
	growth := max(float64(p.countAllRows())/float64(len(p.rows)), 1)
	p.targets.Values = slices.Clone(targets.Values)
	p.outliers = targetOutliers{}
	p.fences = nil
	for index, name := range p.target.Columns {
		outlierRows, fences := targets.FindTargetOutliers(p.rows, index, p.features, growth)
		p.fences = append(p.fences, fences)
		for _, row := range outlierRows {
			p.outliers.add(p.table, row, name, targets.Value(row, index))
			p.targets.Values[int(row)*targets.ColumnCount+index] = math.NaN()
		}
		if len(outlierRows) > 0 {
			p.table = replaceTargetColumn(p.table, name, p.targets.Values[index:], targets.ColumnCount)
		}
	}
	if p.outliers.Count > 0 {
		p.rows = dropRowsWithoutValues(p.rows, p.targets.Values, targets.ColumnCount)
	}
	return p
}

// replaceTargetColumn returns a copy of table whose named column holds every stride-th of values.
func replaceTargetColumn(table *data.Table, name string, values []float64, stride int) *data.Table {
	numbers := make([]float64, table.Rows())
	for row := range numbers {
		numbers[row] = values[row*stride]
	}
	replaced := *table
	replaced.Columns = slices.Clone(table.Columns)
	index := slices.IndexFunc(table.Columns, func(column *data.Column) bool { return column.Name == name })
	replaced.Columns[index] = data.Numbers(name, numbers)
	replaced.Columns[index].Spelling = table.Columns[index].Spelling
	return &replaced
}

// dropRowsWithoutValues returns the rows for which values [rowCount, width] are not all NaN.
func dropRowsWithoutValues(rows []int32, values []float64, width int) []int32 {
	return slices.DeleteFunc(slices.Clone(rows), func(row int32) bool {
		return !slices.ContainsFunc(values[int(row)*width:][:width], func(value float64) bool { return !math.IsNaN(value) })
	})
}

// excludeBeyondFences sets the values [batch rows, targets] outside p.fences to NaN, and adds them to outliers.
// It returns those of rows that still have a target.
func (p problem) excludeBeyondFences(batch *data.Table, rows []int32, values []float64, outliers *targetOutliers) []int32 {
	earlierCount := outliers.Count
	for _, row := range rows {
		for index, fences := range p.fences {
			if value := &values[int(row)*len(p.fences)+index]; fences.Excludes(*value) {
				outliers.add(batch, row, p.target.Columns[index], *value)
				*value = math.NaN()
			}
		}
	}
	if outliers.Count == earlierCount {
		return rows
	}
	return dropRowsWithoutValues(rows, values, len(p.fences))
}

// countOutliers returns the number of target values that are left out, of all rows on disk if that is not nil.
func (p problem) countOutliers(disk *estimator.Disk) int {
	if disk != nil {
		return disk.OutlierCount
	}
	return p.outliers.Count
}

// findNonNegativeTargets reports for each target whether it has never been negative, or returns nil if all have.
func (p problem) findNonNegativeTargets() []bool {
	targets := p.getAuditTargets()
	isNonNegative := make([]bool, targets.ColumnCount)
	for index := range isNonNegative {
		hasNegative := slices.ContainsFunc(p.rows, func(row int32) bool { return targets.Value(row, index) < 0 })
		if p.disk != nil {
			value := p.disk.statistics.Targets.LargestNegatives[index]
			hasNegative = hasNegative || value < 0 && !p.fences[index].Excludes(value)
		}
		isNonNegative[index] = !hasNegative && (p.fineTuning == nil || p.target.IsNonNegative(index))
	}
	if !slices.Contains(isNonNegative, true) {
		return nil
	}
	return isNonNegative
}

func (p problem) getAuditTargets() audit.Targets {
	return audit.Targets{Labels: p.targets.Labels, Values: p.targets.Values, ColumnCount: len(p.target.Columns)}
}

// SelectScoredRows returns the rows of table that a fit with options would use: those with a target that is no outlier
// and a weight other than 0. In the table that it returns, the outliers are missing. options.Task must be set.
func SelectScoredRows(
	table *data.Table, targetName string, options config.Options, report func(diagnostic.Diagnostic),
) (*data.Table, []int32, error) {
	p := problem{table: table, target: target.Spec{Task: options.Task}}
	columns, err := target.Find(table, targetName)
	if err != nil {
		return nil, nil, err
	}
	if _, p.features, err = selectFeatures(table, columns, options); err != nil {
		return nil, nil, err
	}
	if p.rows, err = selectWeightedRows(table, nil, options.WeightColumn, report); err != nil {
		return nil, nil, err
	}
	p.rows, err = target.FilterLabelledRows(columns, p.rows)
	if err != nil || options.Task != target.Regress || !options.AdaptsToData() {
		return table, p.rows, err
	}
	for _, column := range columns {
		p.target.Columns = append(p.target.Columns, column.Name)
	}
	if p.targets, err = evaluation.ReadTargets(&p.target, table, columns); err != nil {
		return nil, nil, err
	}
	p = p.excludeTargetOutliers()
	p.outliers.report(report)
	return p.table, p.rows, nil
}
