package report

import (
	"cmp"
	"math"
	"slices"

	"github.com/percept/percept"
	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/split"
	"github.com/percept/percept/metric"
)

// A pool is evaluations on different rows. It joins them by name, since a fold may lack a rare class.
type pool []*percept.Evaluation

func (p pool) rows() (rows int) {
	for _, e := range p {
		rows += e.Rows
	}
	return rows
}

// answers joins the answers for one class or target, without the rows that lack it.
// answers returns those of the rows that have a true value for the named class, label or target.
func (p pool) answers(name string) (all percept.Answers) {
	for _, e := range p {
		a := e.Answers(name)
		for i, actual := range a.Actual {
			if math.IsNaN(actual) {
				continue
			}
			all.Actual = append(all.Actual, actual)
			all.Outputs = append(all.Outputs, a.Outputs[i])
			if a.Chosen != nil {
				all.Chosen = append(all.Chosen, a.Chosen[i])
			}
		}
	}
	return all
}

// positives returns which rows truly have the class or label.
func positives(a percept.Answers) []bool {
	yes := make([]bool, len(a.Actual))
	for i, x := range a.Actual {
		yes[i] = x == 1
	}
	return yes
}

// confusion counts the rows of some classes, and then of any others.
func (p pool) confusion(known []string) (classes []string, sum metric.Confusion) {
	classes, place := slices.Clone(known), map[string]int{}
	for i, name := range known {
		place[name] = i
	}
	for _, e := range p {
		for _, part := range e.Parts {
			if _, ok := place[part.Name]; !ok {
				place[part.Name], classes = len(classes), append(classes, part.Name)
			}
		}
	}
	sum = metric.NewConfusion(len(classes))
	for _, e := range p {
		for i, counts := range e.Confusion {
			row := sum[place[e.Parts[i].Name]]
			for j, n := range counts {
				if n > 0 {
					row[place[e.Parts[j].Name]] += n
				}
			}
		}
	}
	return classes, sum
}

const calibrationBins = 10

func (p pool) calibration() metric.Calibration {
	bins := make(metric.Calibration, calibrationBins)
	for _, e := range p {
		for _, b := range e.Calibration {
			sum := &bins[min(max(int(math.Ceil(b.Predicted*calibrationBins))-1, 0), calibrationBins-1)]
			sum.Rows += b.Rows
			weight := float64(b.Rows) / float64(sum.Rows)
			sum.Predicted, sum.Observed = sum.Predicted+weight*(b.Predicted-sum.Predicted), sum.Observed+weight*(b.Observed-sum.Observed)
		}
	}
	return slices.DeleteFunc(bins, func(b metric.Bin) bool { return b.Rows == 0 })
}

// weakest returns at most so many of some names, in their order: those with the lowest scores.
func weakest(names []string, most int, score func(i int) float64) (chosen []string) {
	order, scores := dataset.MakeIndices(len(names)), make([]float64, len(names))
	for i := range scores {
		if scores[i] = score(i); math.IsNaN(scores[i]) {
			scores[i] = math.Inf(1)
		}
	}
	slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(scores[a], scores[b]) })
	for _, i := range slices.Sorted(slices.Values(first(order, most))) {
		chosen = append(chosen, names[i])
	}
	return chosen
}

// weakestTargets is weakest for targets or labels, by a metric's mean over the evaluations.
func (p pool) weakestTargets(names []string, most int, metric string) []string {
	return weakest(names, most, func(i int) float64 {
		var sum, count float64
		for _, e := range p {
			if x := e.Parts[i].Metrics[metric]; finite(x) {
				sum, count = sum+x, count+1
			}
		}
		return sum / count
	})
}

func first[T any](all []T, most int) []T { return all[:min(len(all), most)] }

// sample returns at most so many values, from the same places in any list of that length.
func sample[T any](all []T, most int) (some []T) {
	for _, i := range split.Sample(dataset.MakeIndices(len(all)), most) {
		some = append(some, all[i])
	}
	return some
}
