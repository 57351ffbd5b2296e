package pipeline

import (
	"github.com/percept/percept/internal/config"
	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/evaluation"
	"github.com/percept/percept/internal/target"
	"github.com/percept/percept/metric"
)

// ClassNotPredicted is the code of the warning for a class that the model never or almost never predicts.
const ClassNotPredicted diagnostic.Code = "class-not-predicted"

// ReportUnpredictedClasses warns of classes that the compared rows have, but that are never or almost never predicted.
func ReportUnpredictedClasses(comparison evaluation.Comparison, report func(diagnostic.Diagnostic)) {
	const minRowCount = 20
	spec := &comparison.Rule.Target
	if spec.Task != target.Classify || comparison.Len() < minRowCount {
		return
	}
	counts := make(metric.Counts, len(spec.Classes))
	for i, row := range comparison.Rows {
		if label := comparison.Targets.Labels[row]; label >= 0 {
			counts.Add(int(label), comparison.Rule.PredictClass(comparison.GetOutputs(i)), 1)
		}
	}
	if len(counts) == 2 {
		reportUnpredictedBinaryClass(spec, counts, comparison.Len(), report)
		return
	}
	const minClassSize = 5 // fewer rows may all be missed by chance
	var names []string
	for class, count := range counts {
		if count.Predicted == 0 && count.Actual >= minClassSize {
			names = append(names, spec.Classes[class])
		}
	}
	if names != nil {
		const message = "on %d scored rows, the model never predicts %s"
		report(diagnostic.Warningf(ClassNotPredicted, message, comparison.Len(), diagnostic.QuoteList(names)).
			WithRemedy("to weight all classes equally, train with %s", config.BalancedOption))
	}
}

func reportUnpredictedBinaryClass(spec *target.Spec, counts metric.Counts, rowCount int, report func(diagnostic.Diagnostic)) {
	const maxRowsPerPrediction = 10
	for class, count := range counts {
		if count.Predicted*maxRowsPerPrediction >= count.Actual {
			continue
		}
		name := spec.Classes[class]
		warning := diagnostic.Warningf(ClassNotPredicted,
			"the model never predicts %q, the class of %d of the %d scored rows", name, count.Actual, rowCount)
		if count.Predicted > 0 {
			warning = diagnostic.Warningf(ClassNotPredicted, "the model almost never predicts %q: for %d of the %d scored rows, "+
				"though %d have that class", name, count.Predicted, rowCount, count.Actual)
		}
		const goals = "f1, recall=0.8 or cost=5"
		if class == spec.Positive {
			report(warning.WithRemedy("to tune the decision threshold, train with %s %s", config.ThresholdOption, goals))
		} else {
			report(warning.WithRemedy("to tune the decision threshold, train with %s %q and %s %s",
				config.PositiveOption, name, config.ThresholdOption, goals))
		}
	}
}
