package ensemble

import (
	"cmp"
	"context"
	"slices"

	"github.com/percept/percept/internal/config"
	"github.com/percept/percept/internal/estimator"
	"github.com/percept/percept/internal/model"
	"github.com/percept/percept/internal/nn"
	"github.com/percept/percept/internal/split"
)

// fineTuneMembers continues training each member of an ensemble, as if it were the whole model.
func (a Auto) fineTuneMembers(ctx context.Context, in estimator.RunInput) (estimator.RunResult, error) {
	const patience = 4
	previous := in.FineTuning.Model.Scorer
	weights := normalizeEnsembleWeights(previous.Members)
	// Folds stop each member before it overfits the new rows.
	var folds []split.Fold
	validates := in.Options.Holdout != config.None && in.Options.TimeColumn == "" // the latest rows must train
	if validates && in.Data.Disk == nil && len(in.TrainRows) >= MinValidatedRows/2 {
		folds = slices.Collect(in.Splitter.Folds(in.TrainRows, defaultFoldCount))
	}
	results, err := runMembers(ctx, in, len(previous.Members), 0,
		func(ctx context.Context, in estimator.RunInput, index int) (estimator.RunResult, error) {
			in.FineTuning = isolateMember(*in.FineTuning, previous.Members[index], weights[index])
			in.ValidationRows = nil
			if folds != nil {
				fold := folds[index%len(folds)]
				in.TrainRows, in.ValidationRows = fold.Train, fold.Test
			}
			run := a.newFineTuningConfig(in).newRun()
			run.EarlyStopping.DefaultPatience = patience
			return trainMember(ctx, run, in)
		})
	if err != nil || slices.ContainsFunc(results, isSkipped) {
		return estimator.RunResult{}, cmp.Or(err, ctx.Err())
	}
	members := make([]nn.Member, len(results))
	for i, result := range results {
		members[i] = result.Scorer.Members[0]
		members[i].SetEnsembleWeight(weights[i])
	}
	scorer := model.NewScorer(in.Data.Target, members...)
	scorer.Rule.Head.Quantile = previous.Rule.Head.Quantile
	return estimator.RunResult{Scorer: scorer, Training: results[0].Training}, nil
}

// normalizeEnsembleWeights returns the members' weights with a sum of 1. The stored ones also calibrate, and so have another sum.
func normalizeEnsembleWeights(members []nn.Member) (weights []float64) {
	var total float64
	for _, member := range members {
		total += cmp.Or(member.EnsembleWeight, 1)
	}
	for _, member := range members {
		weights = append(weights, cmp.Or(member.EnsembleWeight, 1)/total)
	}
	return weights
}

// isolateMember returns fineTuning with a copy of member, whose logits are divided by its weight.
func isolateMember(fineTuning estimator.FineTuning, member nn.Member, weight float64) *estimator.FineTuning {
	member.Network = member.Clone()
	member.ScaleLogits(1 / weight)
	fineTuning.Member = &member
	return &fineTuning
}

func (a Auto) newFineTuningConfig(in estimator.RunInput) memberConfig {
	c := a.newBaseConfig(in)
	c.epochCount = max(c.epochCount/4, 4)
	c.network.Hidden = nil
	c.network.Output = ""
	c.network.Rate = 0.003
	c.network.Average = 0
	c.network = c.network.WithInitialLayers(in)
	if in.IsOnline() {
		c.network.BatchSize = 256
		c.network.Schedule = estimator.Constant
	}
	return c
}
