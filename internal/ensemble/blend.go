package ensemble

import (
	"context"
	"math"
	"slices"

	"github.com/percept/percept/internal/estimator"
	"github.com/percept/percept/internal/nn"
	"github.com/percept/percept/internal/parallel"
	"github.com/percept/percept/internal/target"
)

// blendGroups weights the groups by their out-of-fold predictions, and returns their members as one ensemble.
func (c crossFit) blendGroups(ctx context.Context, groups []foldModels) (result estimator.RunResult, err error) {
	weights, hasMembers := computePriorWeights(groups)
	if !hasMembers {
		return result, ctx.Err()
	}
	switch {
	case ctx.Err() != nil:
	case c.in.ValidatesAcrossDrift():
		result.UsedValidation = true
	case c.hasTestRows():
		result.UsedValidation = true
		weights, result.OutOfFold = c.fitWeights(groups, weights)
	case c.set.Target.Task != target.Regress:
		for i, group := range groups {
			weights[i] *= c.computeLogitScale(group.listMembers())
		}
	}
	var members []nn.Member
	for i, group := range groups {
		for _, run := range group.results {
			if result.Training.Stop == "" || len(run.Training.History) > len(result.Training.History) {
				result.Training = run.Training // that of the longest run
			}
			if weights[i] > 0 {
				member := run.Scorer.Members[0]
				member.SetEnsembleWeight(weights[i] / float64(len(group.results)))
				members = append(members, member)
				result.MemberRuns = append(result.MemberRuns, run)
			}
		}
	}
	result.Scorer = groups[0].config.network.BuildScorer(c.set.Target, members...)
	return result, nil
}

// computePriorWeights normalizes the priors of the groups that have members. It reports false if they sum to 0.
func computePriorWeights(groups []foldModels) (weights []float64, hasMembers bool) {
	weights = make([]float64, len(groups))
	var total float64
	for i, group := range groups {
		if len(group.results) > 0 {
			weights[i] = group.config.prior
			total += group.config.prior
		}
	}
	for i := range weights {
		weights[i] /= total
	}
	return weights, total > 0
}

// computeLogitScale returns the factor that limits the confidence of unvalidated members:
// n training rows, all classified correctly, support odds of n+1 to 1.
func (c crossFit) computeLogitScale(members []nn.Member) float64 {
	rows := c.in.TrainRows
	var meanLogOdds float64
	for logits := range slices.Chunk(nn.ComputeLogits(&c.in.Data.Inputs, rows, members...), c.set.Dataset.OutputCount) {
		meanLogOdds += float64(max(slices.Max(logits), 0)-min(slices.Min(logits), 0)) / float64(len(members)*len(rows))
	}
	return min(math.Log(float64(len(rows)+1))/meanLogOdds, 1)
}

// fitWeights returns the weight of each group that minimizes the out-of-fold loss, and the predictions at those weights.
func (c crossFit) fitWeights(groups []foldModels, prior []float64) ([]float64, *estimator.OutOfFold) {
	var rows []int32
	for _, fold := range c.folds {
		rows = append(rows, fold.Test...)
	}
	slices.Sort(rows)
	rows = slices.Compact(rows)
	logits := make([][]float32, len(groups))
	parallel.ForEach(len(groups), c.in.ThreadCount, func(i int) {
		logits[i] = c.computeOutOfFoldLogits(groups[i].listMembers(), rows)
	})

	loss := groups[0].config.network.BuildLoss()
	rule := groups[0].results[0].Scorer.Rule
	linearIndex := slices.IndexFunc(groups, func(group foldModels) bool { return len(group.config.network.Hidden) == 0 })
	linear := nn.FitBlend(logits[linearIndex:][:1], []float64{1}, rule.Activation, loss, &c.set.Dataset, rows)
	blend := nn.FitBlend(logits, prior, rule.Activation, loss, &c.set.Dataset, rows)
	outOfFold := &estimator.OutOfFold{
		Folds:         c.folds,
		Rows:          rows,
		Outputs:       rule.AppendOutputs([]float64(nil), blend.Outputs),
		LinearOutputs: rule.AppendOutputs([]float64(nil), linear.Outputs),
	}
	if slices.Max(blend.Weights) == 0 {
		return prior, outOfFold
	}
	return blend.Weights, outOfFold
}

// computeOutOfFoldLogits returns the logits [len(rows), units], each averaged over the members whose fold tests its row.
func (c crossFit) computeOutOfFoldLogits(members []nn.Member, rows []int32) []float32 {
	unitCount := c.set.Dataset.OutputCount
	means := make([]float32, len(rows)*unitCount)
	counts := make([]float32, len(rows))
	for fold, member := range members {
		testRows := c.folds[fold].Test
		logits := nn.ComputeLogits(&c.foldData[fold].Inputs, testRows, member)
		for i, row := range testRows {
			index, _ := slices.BinarySearch(rows, row)
			counts[index]++
			rowMeans := means[index*unitCount:][:unitCount]
			for unit, logit := range logits[i*unitCount:][:unitCount] {
				rowMeans[unit] += (logit - rowMeans[unit]) / counts[index]
			}
		}
	}
	return means
}
