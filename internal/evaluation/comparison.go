package evaluation

import (
	"math"
	"slices"

	"github.com/percept/percept/internal/model"
	"github.com/percept/percept/internal/numeric"
	"github.com/percept/percept/internal/parallel"
	"github.com/percept/percept/internal/target"
	"github.com/percept/percept/metric"
)

// A Comparison pairs predictions with the targets of their table.
type Comparison struct {
	*model.Predictions
	Targets     Targets
	ThreadCount int  // 0 is 1
	SkipRanking bool // omits auc and pr_auc, which take the most time
}

// A Part is the metrics of one class or target.
type Part struct {
	Name    string
	Metrics model.Metrics
}

// ComputeMetrics returns the metrics that percept.Metrics lists.
func (c Comparison) ComputeMetrics() model.Metrics {
	if c.Rule.Target.Task == target.Classify {
		return c.computeClassMetrics()
	}
	metrics := averageParts(c.computeTargetParts())
	if c.Rule.Target.Task == target.Multilabel {
		return metrics
	}
	width := c.Rule.UnitCount
	actual := make([]float64, 0, len(c.Outputs))
	for _, row := range c.Rows {
		actual = append(actual, c.Targets.Values[int(row)*width:][:width]...)
	}
	metrics["rmse"] = metric.RMSE(dropMissingTargets(actual, c.Outputs))
	return metrics
}

// dropMissingTargets returns the pairs of actual and outputs in which actual is not NaN. It does not change its arguments.
func dropMissingTargets(actual, outputs []float64) (knownActual, knownOutputs []float64) {
	if !slices.ContainsFunc(actual, math.IsNaN) {
		return actual, outputs
	}
	for i, value := range actual {
		if !math.IsNaN(value) {
			knownActual = append(knownActual, value)
			knownOutputs = append(knownOutputs, outputs[i])
		}
	}
	return knownActual, knownOutputs
}

// ComputeParts returns the metrics of each class and the confusion matrix, or else the metrics of each target.
func (c Comparison) ComputeParts() ([]Part, metric.Confusion) {
	if c.Rule.Target.Task == target.Classify {
		return c.computeClassParts()
	}
	return c.computeTargetParts(), nil
}

// averageParts averages each metric over the parts that define it.
func averageParts(parts []Part) model.Metrics {
	means := model.Metrics{}
	for name := range parts[0].Metrics {
		var sum, count float64
		for _, part := range parts {
			if value := part.Metrics[name]; !math.IsNaN(value) {
				sum += value
				count++
			}
		}
		means[name] = sum / count
	}
	return means
}

// A series holds one class or target of every compared row. It is reused from one to the next.
type series struct {
	outputs  []float64
	actual   []float64 // nil for a classification
	positive []bool
}

func (c Comparison) newSeries() *series {
	s := &series{outputs: make([]float64, c.Len()), positive: make([]bool, c.Len())}
	if c.Rule.Target.Task != target.Classify {
		s.actual = make([]float64, c.Len())
	}
	return s
}

// scoreEach calls compute for each of names, in parallel if there are enough outputs.
func (c Comparison) scoreEach(names []string, compute func(index int, s *series) model.Metrics) []Part {
	const minOutputsPerThread = 50_000
	parts := make([]Part, len(names))
	workerCount := max(min(c.ThreadCount, len(names), len(c.Outputs)/minOutputsPerThread), 1)
	parallel.ForEachWorker(workerCount, func(workerIndex int) {
		s := c.newSeries()
		start, end := parallel.Partition(len(names), 1, workerIndex, workerCount)
		for i := start; i < end; i++ {
			parts[i] = Part{Name: names[i], Metrics: compute(i, s)}
		}
	})
	return parts
}

// computeTargetParts returns the metrics of each regression target or label, on the rows that have it.
func (c Comparison) computeTargetParts() []Part {
	return c.scoreEach(c.Rule.Target.Columns, func(index int, s *series) model.Metrics {
		c.readTarget(index, s)
		actual, outputs := dropMissingTargets(s.actual, s.outputs)
		computeMetrics := c.computeValueMetrics
		if c.Rule.Target.Task == target.Multilabel {
			computeMetrics = c.computeLabelMetrics
		}
		metrics := computeMetrics(&series{actual: actual, outputs: outputs, positive: s.positive[:len(actual)]})
		if len(actual) == 0 {
			for name := range metrics {
				metrics[name] = math.NaN()
			}
		}
		return metrics
	})
}

// computeValueMetrics scores the regression target in s.
func (c Comparison) computeValueMetrics(s *series) model.Metrics {
	metrics := model.Metrics{
		"rmse": metric.RMSE(s.actual, s.outputs), "mae": metric.MAE(s.actual, s.outputs), "r2": metric.R2(s.actual, s.outputs),
	}
	if quantile := c.Rule.Head.Quantile; quantile > 0 {
		metrics["quantile_loss"] = metric.QuantileLoss(s.actual, s.outputs, quantile)
	}
	return metrics
}

// readTarget fills s with the true and predicted values of one target.
func (c Comparison) readTarget(index int, s *series) {
	width := c.Rule.UnitCount
	for i, row := range c.Rows {
		s.actual[i] = c.Targets.Values[int(row)*width+index]
		s.outputs[i] = c.Outputs[i*width+index]
	}
}

// computeLabelMetrics scores the label in s. It overwrites s.actual with the likelihood of each row.
func (c Comparison) computeLabelMetrics(s *series) model.Metrics {
	counts := make(metric.Counts, 2)
	likelihoods := s.actual
	for i, value := range s.actual {
		counts.Add(int(value), numeric.Indicator(c.Rule.PassesThreshold(s.outputs[i])), 1)
		s.positive[i] = value == 1
		likelihoods[i] = math.Abs(1 - value - s.outputs[i])
	}
	metrics := c.computeRankingMetrics(s)
	metrics["accuracy"] = counts.Accuracy()
	metrics["f1"] = counts[1].F1()
	metrics["log_loss"] = c.computeLogLoss(likelihoods)
	return metrics
}

func (c Comparison) computeRankingMetrics(s *series) model.Metrics {
	if c.SkipRanking {
		return model.Metrics{}
	}
	ranking := metric.Rank(s.outputs, s.positive)
	return model.Metrics{"auc": ranking.AUC(), "pr_auc": ranking.AveragePrecision()}
}

func (c Comparison) computeLogLoss(likelihoods []float64) float64 {
	if !c.Rule.HasProbabilities() {
		return math.NaN()
	}
	return metric.LogLoss(likelihoods)
}

// ListOutcomes returns the fields of percept.Answers for the class, label or target with that name.
func (c Comparison) ListOutcomes(name string) (actual, outputs []float64, predicted []bool) {
	spec := &c.Rule.Target
	s := c.newSeries()
	if class := slices.Index(spec.Classes, name); class >= 0 {
		c.readClass(class, s)
		for i := range c.Rows {
			actual = append(actual, float64(numeric.Indicator(s.positive[i])))
			predicted = append(predicted, c.Rule.PredictClass(c.GetOutputs(i)) == class)
		}
		return actual, s.outputs, predicted
	}
	index := slices.Index(spec.Columns, name)
	if index < 0 || spec.Task == target.Classify {
		return nil, nil, nil
	}
	c.readTarget(index, s)
	if spec.Task == target.Multilabel {
		for _, output := range s.outputs {
			predicted = append(predicted, c.Rule.PassesThreshold(output))
		}
	}
	return s.actual, s.outputs, predicted
}
