package ensemble

import (
	"context"
	"slices"

	"github.com/percept/percept/internal/config"
	"github.com/percept/percept/internal/estimator"
	"github.com/percept/percept/internal/execution"
	"github.com/percept/percept/internal/nn"
	"github.com/percept/percept/internal/split"
)

// MinValidatedRows is the minimum number of rows from which any are held out by default.
const MinValidatedRows = 20

const defaultFoldCount = 5

// A crossFit trains member configurations on folds. It is read-only.
type crossFit struct {
	in       estimator.RunInput
	set      *estimator.TrainingSet
	folds    []split.Fold
	foldData []*estimator.Data // with the target statistics of each fold's training rows
}

func newCrossFit(ctx context.Context, in estimator.RunInput, set *estimator.TrainingSet) (crossFit, error) {
	c := crossFit{in: in, set: set, folds: chooseFolds(in)}
	for i, fold := range c.folds {
		if in.IsProbe { // its inputs have the statistics of more rows than it trains on
			c.foldData = append(c.foldData, in.Data)
			continue
		}
		foldData, err := encodeFold(ctx, in.Data, fold.Train, deriveMemberSeed(in.Seed, i))
		if err != nil {
			return c, err
		}
		c.foldData = append(c.foldData, foldData)
	}
	return c, nil
}

// encodeFold returns d with the target statistics of trainRows, if it has any.
func encodeFold(ctx context.Context, d *estimator.Data, trainRows []int32, seed uint64) (foldData *estimator.Data, err error) {
	if d.EncodeFold == nil {
		return d, nil
	}
	foldData = new(*d)
	foldData.Inputs, err = d.EncodeFold(ctx, trainRows, seed)
	return foldData, err
}

// foldModels are the members of one configuration.
type foldModels struct {
	config  memberConfig
	results []estimator.RunResult // by fold; fewer if the fit was interrupted
}

func (g foldModels) listMembers() (members []nn.Member) {
	for _, result := range g.results {
		members = append(members, result.Scorer.Members[0])
	}
	return members
}

// chooseFolds returns the rows of each member of a configuration.
func chooseFolds(in estimator.RunInput) (folds []split.Fold) {
	const largeRowCount = 40_000
	rowCount := len(in.TrainRows)
	given := []split.Fold{{Train: in.TrainRows, Test: in.ValidationRows}}
	switch {
	case in.IsProbe:
		return given
	case in.ValidationRows != nil || in.Data.Disk != nil || rowCount < MinValidatedRows:
	case in.Options.TimeColumn != "": // a time-ordered fold would keep the latest rows from its member
	case rowCount <= largeRowCount:
		folds = slices.Collect(in.Splitter.Folds(in.TrainRows, defaultFoldCount))
	default:
		folds = chooseLargeTableFolds(in)
	}
	if len(folds) < 2 {
		return slices.Repeat(given, 2)
	}
	return folds
}

// chooseLargeTableFolds returns two folds with small test sets, since members that each see more rows make better use of
// the time. If a class is rare, the test sets grow, and then multiply, until they have enough rows of it.
func chooseLargeTableFolds(in estimator.RunInput) (folds []split.Fold) {
	const minFoldCount, maxDivisor, minTestRows, minRareRows = 2, 50, 4000, 150
	testRowCount := minTestRows
	if !in.Options.Format1Rules {
		testRowCount = max(testRowCount, int(minRareRows/split.ComputeClassRatio(in.Data.Targets.Labels, in.TrainRows)))
	}
	divisor := min(max(len(in.TrainRows)/testRowCount, defaultFoldCount), maxDivisor)
	foldCount := max(min(minFoldCount*testRowCount*divisor/len(in.TrainRows), defaultFoldCount), minFoldCount)
	for fold := range in.Splitter.Folds(in.TrainRows, divisor) {
		folds = append(folds, fold)
		if len(folds) == foldCount {
			break
		}
	}
	return folds
}

func (c crossFit) hasTestRows() bool { return c.folds[0].Test != nil }

// hasTimeForRound reports whether a quarter of the time budget remains, or a resumed checkpoint has begun the next group.
func (c crossFit) hasTimeForRound(ctx context.Context, groupCount int) bool {
	if ctx.Err() != nil || c.in.Options.Epochs != 0 || !c.in.IsFinal { // a probe is small, and a refit needs the time
		return false
	}
	runtime := c.in.Runtime
	next := runtime.Scheduler.OpenCheckpoint(runtime.Stage, deriveMemberSeed(c.in.Seed, groupCount*len(c.folds)))
	hasBegun := next != nil && next.LatestState() != nil
	return runtime.Scheduler.Group.AllTrue(hasBegun || runtime.Budget.Allocate(1) > c.in.Options.TimeBudget/4)
}

// trainGroups trains each of configs on each fold, concurrently. firstGroup counts the groups of earlier rounds.
func (c crossFit) trainGroups(ctx context.Context, configs []memberConfig, firstGroup int) ([]foldModels, error) {
	foldCount := len(c.folds)
	results, err := runMembers(ctx, c.in, len(configs)*foldCount, firstGroup*foldCount,
		func(ctx context.Context, in estimator.RunInput, index int) (estimator.RunResult, error) {
			if ctx.Err() != nil {
				return estimator.RunResult{}, nil
			}
			fold := c.folds[index%foldCount]
			in.TrainRows, in.ValidationRows = fold.Train, fold.Test
			in.Data = c.foldData[index%foldCount]
			return trainMember(ctx, c.newFoldRun(configs[index/foldCount], in.Data), in)
		})
	groups := make([]foldModels, len(configs))
	for i, memberConfig := range configs {
		groups[i] = foldModels{config: memberConfig, results: slices.DeleteFunc(results[i*foldCount:][:foldCount], isSkipped)}
	}
	return groups, err
}

func (c crossFit) newFoldRun(member memberConfig, foldData *estimator.Data) estimator.NetworkRun {
	run := member.newRun()
	run.TrainingSet = new(*c.set)
	run.TrainingSet.Dataset.Inputs = foldData.Inputs
	run.EarlyStopping.DefaultPatience = max(member.epochCount/4, 4)
	if c.in.Options.Holdout == config.None {
		run.EarlyStopping.DefaultPatience = config.None
	}
	return run
}

// runMembers calls trainOne concurrently for memberCount members, whose seeds count from firstMember.
func runMembers(
	ctx context.Context, in estimator.RunInput, memberCount, firstMember int,
	trainOne func(ctx context.Context, in estimator.RunInput, index int) (estimator.RunResult, error),
) ([]estimator.RunResult, error) {
	in.Runtime.Stage = in.Runtime.Reporter.NewStage(in.Runtime.Stage.Name, memberCount)
	results := make([]estimator.RunResult, memberCount)
	run := func(ctx context.Context, allocation execution.Allocation) (err error) {
		index := allocation.RunIndex
		results[index], err = trainOne(ctx, newMemberInput(in, firstMember+index, allocation), index)
		return err
	}
	return results, in.Runtime.Scheduler.ForEachRun(ctx, memberCount, in.ThreadCount, run)
}

// isSkipped reports whether the fit was interrupted before a member began.
func isSkipped(result estimator.RunResult) bool { return result.Scorer.Members == nil }
