package evaluation

import (
	"math"
	"slices"

	"github.com/percept/percept/internal/model"
	"github.com/percept/percept/internal/target"
	"github.com/percept/percept/metric"
)

// getClasses returns the true and predicted class of the row at index. Unseen classes follow the model's own.
func (c Comparison) getClasses(index int) (actual, predicted int) {
	actual = int(c.Targets.Labels[c.Rows[index]])
	if actual < 0 {
		actual = len(c.Rule.Target.Classes) + ^actual
	}
	return actual, c.Rule.PredictClass(c.GetOutputs(index))
}

// computeClassParts returns the metrics of each class, unseen ones last, and the confusion matrix in that order.
func (c Comparison) computeClassParts() (parts []Part, confusion metric.Confusion) {
	names := slices.Concat(c.Rule.Target.Classes, c.Targets.UnseenClasses)
	confusion = metric.NewConfusion(len(names))
	counts := make(metric.Counts, len(names))
	for i := range c.Rows {
		actual, predicted := c.getClasses(i)
		confusion[actual][predicted]++
		counts.Add(actual, predicted, 1)
	}
	for class, count := range counts {
		parts = append(parts, Part{Name: names[class], Metrics: count.Scores()})
	}
	return parts, confusion
}

// readClass fills s with each row's score for class, and whether the row has that class.
func (c Comparison) readClass(class int, s *series) {
	width := c.Rule.OutputWidth()
	for i, row := range c.Rows {
		s.outputs[i] = c.Rule.ComputeClassScore(c.Outputs[i*width:][:width], class)
		s.positive[i] = int(c.Targets.Labels[row]) == class
	}
}

// ComputeCalibration bins the rows by the probability of the positive class of two, or else of the predicted class.
// It returns nil unless the model is a classifier with probabilities.
func (c Comparison) ComputeCalibration() metric.Calibration {
	const binCount = 10
	spec := &c.Rule.Target
	if spec.Task != target.Classify || !c.Rule.HasProbabilities() {
		return nil
	}
	s := c.newSeries()
	if len(spec.Classes) == 2 {
		c.readClass(spec.Positive, s)
		return metric.Calibrate(s.outputs, s.positive, binCount)
	}
	for i := range c.Rows {
		actual, predicted := c.getClasses(i)
		s.outputs[i] = c.GetOutputs(i)[predicted]
		s.positive[i] = actual == predicted
	}
	return metric.Calibrate(s.outputs, s.positive, binCount)
}

func (c Comparison) computeClassMetrics() model.Metrics {
	spec := &c.Rule.Target
	metrics := c.averageClassRankings()
	counts := make(metric.Counts, len(spec.Classes)+len(c.Targets.UnseenClasses))
	likelihoods := make([]float64, c.Len())
	for i := range c.Rows {
		actual, predicted := c.getClasses(i)
		counts.Add(actual, predicted, 1)
		if actual < len(spec.Classes) && c.Rule.HasProbabilities() {
			likelihoods[i] = c.GetOutputs(i)[actual]
		}
	}
	metrics["accuracy"] = counts.Accuracy()
	metrics["log_loss"] = c.computeLogLoss(likelihoods)
	metrics["f1"] = counts.MacroF1()
	if len(spec.Classes) == 2 {
		metrics["f1"] = counts[spec.Positive].F1()
	}
	if calibration := c.ComputeCalibration(); calibration != nil {
		metrics["calibration_error"] = calibration.Gap()
	}
	if c.Rule.Head.Gain != 0 {
		c.addPerceptronMetrics(metrics)
	}
	return metrics
}

// averageClassRankings returns the ranking metrics of the positive class of two, or else their means over all classes.
func (c Comparison) averageClassRankings() model.Metrics {
	spec := &c.Rule.Target
	firstClass, names := 0, spec.Classes
	if len(names) == 2 {
		firstClass, names = spec.Positive, names[spec.Positive:][:1]
	}
	return averageParts(c.scoreEach(names, func(index int, s *series) model.Metrics {
		c.readClass(firstClass+index, s)
		return c.computeRankingMetrics(s)
	}))
}

// addPerceptronMetrics adds the mistake count, the loss -Σ y·score over the mistakes, and the margin min(y·score/‖w‖).
func (c Comparison) addPerceptronMetrics(metrics model.Metrics) {
	loss, margin := 0.0, math.Inf(1)
	norms := c.Rule.ComputeWeightNorms()
	for i, row := range c.Rows {
		for unit, score := range c.GetOutputs(i) {
			unitClass := unit
			if c.Rule.UnitCount == 1 {
				unitClass = c.Rule.Target.Positive
			}
			if int(c.Targets.Labels[row]) != unitClass {
				score = -score
			}
			loss += max(-score, 0)
			if norms != nil {
				margin = min(margin, score/norms[unit])
			}
		}
	}
	metrics["mistakes"] = math.Round((1 - metrics["accuracy"]) * float64(c.Len()))
	metrics["perceptron_loss"] = loss
	if norms != nil {
		metrics["margin"] = margin
	}
}
