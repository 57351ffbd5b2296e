package audit

import (
	"math"
	"slices"

	"github.com/percept/percept/data"
)

// FindTargetOutliers returns the rows in which one numeric target is wild: a gap that no heavy tail would leave
// separates it from the other values, and none of inputs accounts for that.
//
// If rows are a sample of growth times as many, the values outside fences are the outliers among those.
// fences include every value of rows that is not an outlier.
func (t Targets) FindTargetOutliers(
	rows []int32, column int, inputs []*data.Column, growth float64,
) (outlierRows []int32, fences Interval) {
	values := t.listValues(rows, column)
	if len(values) < minValuesForOutliers {
		return nil, Interval{Low: math.Inf(-1), High: math.Inf(1)}
	}
	lower, upper := splitTails(values)
	lowRows, lowFence := t.findTailOutliers(lower, rows, column, inputs, growth)
	highRows, highFence := t.findTailOutliers(upper, rows, column, inputs, growth)
	outlierRows = slices.Concat(lowRows, highRows)
	slices.Sort(outlierRows)
	return outlierRows, Interval{Low: lowFence, High: highFence}
}

func (t Targets) findTailOutliers(
	side tail, rows []int32, column int, inputs []*data.Column, growth float64,
) (outlierRows []int32, fence float64) {
	count := side.countIsolated()
	if count == 0 {
		return nil, side.findFence(0, growth)
	}
	var candidates, labelledRows []int32
	for _, row := range rows {
		value := t.Value(row, column)
		if !math.IsNaN(value) {
			labelledRows = append(labelledRows, row)
		}
		if side.direction*value >= side.direction*side.values[count-1] {
			candidates = append(candidates, row)
		}
	}
	if !side.hasSentinels(count) {
		candidates = dropExplainedRows(candidates, labelledRows, inputs)
	}
	if len(candidates) < count { // some extreme values are real, so no fence separates them from errors
		return candidates, math.Inf(int(side.direction))
	}
	return candidates, side.findFence(count, growth)
}
