package explain

import (
	"math"
	"slices"

	"github.com/percept/percept/internal/evaluation"
	"github.com/percept/percept/internal/model"
	"github.com/percept/percept/internal/split"
)

// A stratum is a uniform sample of one part of the evaluated rows.
type stratum struct {
	weight float64 // the fraction of all rows that is in the part
	rows   []int32
	// batches partition rows. The variance of a metric among them gives its standard error.
	batches [][]int32
}

// sampleStrata returns at most maxCount of rows. Rare classes form a stratum of their own, with up to half of the sample,
// since a uniform sample would have few of the rows that cause most of the loss. labels is nil except for a classification.
func sampleStrata(rows, labels []int32, maxCount int) []stratum {
	rareRows, commonRows := partitionByRarity(rows, labels)
	if len(rows) <= maxCount || rareRows == nil || 2*len(rareRows) > len(rows) {
		return []stratum{newStratum(split.Sample(rows, maxCount), 1)}
	}
	rareWeight := float64(len(rareRows)) / float64(len(rows))
	rare := newStratum(split.Sample(rareRows, maxCount/2), rareWeight)
	return []stratum{rare, newStratum(split.Sample(commonRows, maxCount-len(rare.rows)), 1-rareWeight)}
}

// partitionByRarity separates the rows of the classes that have less than a quarter of the mean class size.
func partitionByRarity(rows, labels []int32) (rareRows, commonRows []int32) {
	if labels == nil {
		return nil, rows
	}
	classSizes := map[int32]int{}
	for _, row := range rows {
		classSizes[labels[row]]++
	}
	for _, row := range rows {
		if 4*classSizes[labels[row]]*len(classSizes) < len(rows) {
			rareRows = append(rareRows, row)
		} else {
			commonRows = append(commonRows, row)
		}
	}
	return rareRows, commonRows
}

func newStratum(rows []int32, weight float64) stratum {
	const minBatchSize, maxBatchCount = 3, 20
	batches := make([][]int32, min(max(len(rows)/minBatchSize, 1), maxBatchCount))
	for i, row := range rows {
		batches[i%len(batches)] = append(batches[i%len(batches)], row)
	}
	return stratum{weight: weight, rows: rows, batches: batches}
}

// A stratifiedScore is a metric of a stratified sample, and of each batch of each stratum.
type stratifiedScore struct {
	value   float64
	batches [][]float64
}

// newStratifiedScore returns the score 0 for strata.
func newStratifiedScore(strata []stratum) stratifiedScore {
	var score stratifiedScore
	for _, s := range strata {
		score.batches = append(score.batches, make([]float64, len(s.batches)))
	}
	return score
}

// addDifference adds factor * (a - b) to s.
func (s *stratifiedScore) addDifference(a, b stratifiedScore, factor float64) {
	s.value += factor * (a.value - b.value)
	for i, batches := range s.batches {
		for j := range batches {
			batches[j] += factor * (a.batches[i][j] - b.batches[i][j])
		}
	}
}

// A stratifiedScorer computes one metric from the predictions for a stratified sample.
// With several strata, the metric must be a mean over rows.
type stratifiedScorer struct {
	strata     []stratum
	targets    evaluation.Targets
	positions  map[int32]int // the index of each row in the predictions
	metricName string
}

func (s *stratifiedScorer) computeScore(predictions *model.Predictions) stratifiedScore {
	score := newStratifiedScore(s.strata)
	subset := &model.Predictions{Rule: predictions.Rule}
	computeMetric := func(rows []int32) float64 {
		subset.Rows = rows
		subset.Outputs = subset.Outputs[:0]
		for _, row := range rows {
			subset.Outputs = append(subset.Outputs, predictions.GetOutputs(s.positions[row])...)
		}
		return computeMetrics(subset, s.targets)[s.metricName]
	}
	for i, stratum := range s.strata {
		score.value += stratum.weight * computeMetric(stratum.rows)
		for j, batch := range stratum.batches {
			score.batches[i][j] = computeMetric(batch)
		}
	}
	return score
}

func computeMetrics(predictions *model.Predictions, targets evaluation.Targets) model.Metrics {
	return evaluation.Comparison{Predictions: predictions, Targets: targets, SkipRanking: true}.ComputeMetrics()
}

// computeMargin returns the half-width of the 95% confidence interval of score, by the method of batch means.
// It returns NaN if a stratum has too few batches.
func (s *stratifiedScorer) computeMargin(score stratifiedScore) float64 {
	const minBatchCount = 3
	var variance float64
	degreesOfFreedom := math.Inf(1)
	for i, stratum := range s.strata {
		values := slices.DeleteFunc(slices.Clone(score.batches[i]), math.IsNaN)
		if len(values) < minBatchCount {
			return math.NaN()
		}
		count := float64(len(values))
		var mean float64
		for _, value := range values {
			mean += value / count
		}
		for _, value := range values {
			deviation := stratum.weight * (value - mean)
			variance += deviation * deviation / (count * (count - 1))
		}
		degreesOfFreedom = min(degreesOfFreedom, count-1)
	}
	// This series is within 2% of the 97.5th percentile of Student's t distribution, from 2 degrees of freedom.
	quantile := 1.96 + (2.37+(2.82+3.6/degreesOfFreedom)/degreesOfFreedom)/degreesOfFreedom
	return quantile * math.Sqrt(variance)
}
