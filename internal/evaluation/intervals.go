package evaluation

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/percept/percept/internal/model"
	"github.com/percept/percept/internal/parallel"
	"github.com/percept/percept/internal/target"
	"github.com/percept/percept/metric"
)

// ComputeIntervals returns a 95% confidence interval around each of the main metrics: Wilson's for accuracy,
// and otherwise a bootstrap interval.
func (c Comparison) ComputeIntervals(metrics model.Metrics) map[string][2]float64 {
	resampleSize := c.chooseResampleSize()
	resamples := c.bootstrapMetrics(resampleSize)
	sizeCorrection := math.Sqrt(float64(resampleSize) / float64(c.Len()))
	intervals := map[string][2]float64{}
	for _, name := range []string{"accuracy", "log_loss", "auc", "pr_auc", "f1", "quantile_loss", "rmse", "mae", "r2"} {
		values := collectFinite(resamples, name)
		if len(values) < len(resamples)/2 {
			continue
		}
		// Only the spread of the resamples counts: with few rows in a class, their F1 is biased low.
		slices.Sort(values)
		median := values[len(values)/2]
		tail := max((len(values)+1)/40-1, 0)
		low := clampMetric(name, metrics[name]+sizeCorrection*(values[tail]-median))
		high := clampMetric(name, metrics[name]+sizeCorrection*(values[len(values)-1-tail]-median))
		if low < high {
			intervals[name] = [2]float64{low, high}
		}
	}
	if c.Rule.Target.Task == target.Classify {
		low, high := metric.Wilson(metrics["accuracy"], c.Len())
		intervals["accuracy"] = [2]float64{low, high}
	}
	return intervals
}

func collectFinite(resamples []model.Metrics, name string) (values []float64) {
	for _, metrics := range resamples {
		if value, found := metrics[name]; found && !math.IsNaN(value) && !math.IsInf(value, 0) {
			values = append(values, value)
		}
	}
	return values
}

// chooseResampleSize returns at most 2,000 rows. A classification, whose rankings are slow, has
// at most 500, or more if it takes that to expect 20 rows of the rarest class.
func (c Comparison) chooseResampleSize() int {
	if c.Rule.Target.Task != target.Classify {
		return min(c.Len(), 2000)
	}
	size := min(c.Len(), 500)
	classSizes := make([]int, len(c.Rule.Target.Classes)+len(c.Targets.UnseenClasses))
	for i := range c.Rows {
		actual, _ := c.getClasses(i)
		classSizes[actual]++
	}
	for _, classSize := range classSizes {
		if classSize > 0 {
			size = max(size, min(20*c.Len()/classSize, c.Len(), 50_000/len(classSizes)))
		}
	}
	return size
}

// bootstrapMetrics returns the metrics of resamples of resampleSize rows. Many outputs make fewer resamples.
func (c Comparison) bootstrapMetrics(resampleSize int) []model.Metrics {
	const minResamples, maxResamples = 39, 200 // 39 is the minimum that has a 2.5% tail
	const outputBudget = 10_000_000
	resamples := make([]model.Metrics, min(max(outputBudget/(resampleSize*c.Rule.OutputWidth()), minResamples), maxResamples))
	workerCount := max(c.ThreadCount, 1)
	parallel.ForEachWorker(workerCount, func(workerIndex int) {
		sample := &model.Predictions{Rule: c.Rule}
		for i := workerIndex; i < len(resamples); i += workerCount {
			random := rand.New(rand.NewPCG(uint64(i), 0))
			sample.Rows, sample.Outputs = sample.Rows[:0], sample.Outputs[:0]
			for range resampleSize {
				index := random.IntN(c.Len())
				sample.Rows = append(sample.Rows, c.Rows[index])
				sample.Outputs = append(sample.Outputs, c.GetOutputs(index)...)
			}
			resamples[i] = Comparison{Predictions: sample, Targets: c.Targets}.ComputeMetrics()
		}
	})
	return resamples
}

// clampMetric limits value to the range of the named metric.
func clampMetric(name string, value float64) float64 {
	switch name {
	case "r2":
		return min(value, 1)
	case "log_loss", "quantile_loss", "rmse", "mae":
		return max(value, 0)
	}
	return min(max(value, 0), 1)
}
