package ensemble

import (
	"cmp"
	"context"
	"slices"

	"github.com/percept/percept/internal/estimator"
	"github.com/percept/percept/internal/nn"
)

// refitMembers repeats the run of each member of in.Refit on all rows, up to its best epoch, and keeps its weight.
func refitMembers(ctx context.Context, in estimator.RunInput) (estimator.RunResult, error) {
	firstRuns := in.Refit.MemberRuns
	results, err := runMembers(ctx, in, len(firstRuns), 0,
		func(ctx context.Context, in estimator.RunInput, index int) (result estimator.RunResult, err error) {
			in.Refit = &firstRuns[index]
			network := in.Refit.Settings.(estimator.Network)
			if in.Data.Encoder.Sparse { // the encoder of all rows may be wider than the first
				network.InputDropout = 0
			}
			if in.Data, err = encodeFold(ctx, in.Data, in.TrainRows, in.Seed); err != nil {
				return result, err
			}
			return trainMember(ctx, memberConfig{network: network}.newRun(), in)
		})
	if err != nil || slices.ContainsFunc(results, isSkipped) {
		return estimator.RunResult{}, cmp.Or(err, ctx.Err())
	}
	members := make([]nn.Member, len(results))
	for i, result := range results {
		members[i] = result.Scorer.Members[0]
		members[i].SetEnsembleWeight(in.Refit.Scorer.Members[i].EnsembleWeight)
	}
	scorer := results[0].Settings.(estimator.Network).BuildScorer(results[0].Scorer.Rule.Target, members...)
	return estimator.RunResult{Scorer: scorer, Training: results[0].Training}, nil
}
