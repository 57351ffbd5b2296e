package pipeline

import (
	"math"

	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/model"
)

// auditScores warns of a model that does not beat its baselines.
func (p pipeline) auditScores(spec model.Spec, foldCount int) {
	scores, report := spec.Training.Scores, p.runtime.Reporter.Report
	metricName := scores.Metrics.GetMainName()
	switch {
	case p.problem.weights != nil: // the metrics are unweighted, unlike the model's loss
	case !beatsBaseline(scores, constantBaseline, foldCount):
		report(diagnostic.Warningf(NoBetterThanConstant,
			"on %d scored rows, the model's %s is no better than a constant prediction's", scores.ScoredRowCount, metricName))
	case len(spec.Scorer.Layers()) > 1 && !beatsBaseline(scores, linearBaseline, foldCount):
		report(diagnostic.Infof(NoBetterThanLinear,
			"on %d scored rows, the network's %s is no better than a linear model's", scores.ScoredRowCount, metricName))
	}
}

// beatsBaseline reports whether the main metric is better than a baseline's by more than early stopping could gain by chance.
func beatsBaseline(scores model.Scores, baselineName string, foldCount int) bool {
	baseline, found := scores.Baselines[baselineName]
	if !found {
		return true
	}
	name := scores.Metrics.GetMainName()
	relativeMargin := min(0.01+3*float64(foldCount)/float64(scores.ScoredRowCount), 0.5)
	return scores.Metrics.GetObjective(name) < baseline.GetObjective(name)-relativeMargin*math.Abs(baseline[name])
}
