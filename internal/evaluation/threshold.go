package evaluation

import (
	"slices"

	"github.com/percept/percept/internal/config"
	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/metric"
)

// TuneThreshold returns the decision threshold that best meets goal on the compared rows. A tie with it is positive.
func (c Comparison) TuneThreshold(goal config.ThresholdGoal) (float64, error) {
	if goal.Kind == config.FixedThreshold {
		isOutOfRange := c.Rule.HasProbabilities() && (goal.Value < 0 || goal.Value > 1)
		const message = "%s on a probability must be from 0 to 1, got %g"
		return goal.Value, config.RejectIf(isOutOfRange, message, config.ThresholdOption, goal.Value)
	}
	s := c.newSeries()
	c.readClass(c.Rule.Target.Positive, s)
	ranking := metric.Rank(s.outputs, s.positive)
	positiveCount := ranking[len(ranking)-1].Positives
	if positiveCount == 0 {
		return 0, diagnostic.Errorf(NoPositiveRows, "no scored row is positive, so no threshold can be tuned").
			WithRemedy("give %s as a number", config.ThresholdOption)
	}
	best := ranking[0]
	for _, cut := range ranking {
		if computeUtility(goal, cut, positiveCount) > computeUtility(goal, best, positiveCount) {
			best = cut
		}
	}
	lowerScores := slices.DeleteFunc(s.outputs, func(score float64) bool { return score >= best.Threshold })
	if len(lowerScores) == 0 {
		return best.Threshold, nil
	}
	// Halfway to the next score, no row lies on the threshold, where another runtime's rounding would decide it.
	return (best.Threshold + slices.Max(lowerScores)) / 2, nil
}

// NoPositiveRows is the code of a threshold that cannot be tuned.
const NoPositiveRows diagnostic.Code = "no-positive-rows"

// computeUtility returns how well cut meets goal. Higher is better.
func computeUtility(goal config.ThresholdGoal, cut metric.Cut, positiveCount int) float64 {
	switch goal.Kind {
	case config.MaxF1:
		return float64(cut.Positives) / float64(cut.Positives+cut.Negatives+positiveCount)
	case config.MinCost:
		return goal.Value*float64(cut.Positives) - float64(cut.Negatives)
	}
	return min(float64(cut.Positives)/float64(positiveCount), goal.Value)
}
