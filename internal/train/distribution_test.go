package train

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"

	"github.com/percept/percept/internal/distributed"
	"github.com/percept/percept/internal/distributed/clustertest"
)

const clusterRowCount = 16

// A rankRun holds the arguments and the results of Run on one rank.
type rankRun struct {
	ctx     context.Context
	learner *fakeLearner
	config  Config
	result  Result
	err     error
}

// runTwoRanks trains on two ranks, after configure has adjusted each.
// It uses a synctest bubble, so mismatched collective calls fail the test instead of hanging it.
func runTwoRanks(t *testing.T, config Config, syncInterval int, configure func(rank int, run *rankRun)) (runs [2]rankRun) {
	synctest.Test(t, func(t *testing.T) {
		clustertest.Run(len(runs), func(cluster distributed.Cluster) {
			run := &runs[cluster.Rank()]
			*run = rankRun{ctx: t.Context(), learner: newFakeLearner(clusterRowCount), config: config}
			configure(cluster.Rank(), run)
			group, sharedContext := distributed.Join(run.ctx, cluster)
			defer group.RequestStop()
			run.config.Distribution = &Distribution{Group: group, SyncInterval: syncInterval}
			run.result, run.err = Run(sharedContext, run.learner, run.config)
		})
	})
	return runs
}

func TestRanksThatSumGradientsMatchOneProcess(t *testing.T) {
	config := newConfig(clusterRowCount, 4, 1) // so few steps are exact in float32
	config.Order = Sequential
	expected := newFakeLearner(clusterRowCount)
	mustRun(t, expected, config)
	for _, run := range runTwoRanks(t, config, 0, func(int, *rankRun) {}) {
		assertStop(t, run.result, EpochLimit, 1)
		assertSlicesEqual(t, "batch sizes", run.learner.batchSizes, expected.batchSizes)
		assertSlicesEqual(t, "weights", run.learner.AppendWeights(nil), expected.AppendWeights(nil))
	}
}

func TestRanksThatAverageWeightsVisitEveryRowAndAgree(t *testing.T) {
	for batchSize, syncInterval := range map[int]int{1: 0, 2: 3} {
		runs := runTwoRanks(t, newConfig(clusterRowCount, batchSize, 1), syncInterval, func(int, *rankRun) {})
		visited := slices.Concat(runs[0].learner.visitedTargets, runs[1].learner.visitedTargets)
		assertSlicesEqual(t, "sorted rows", sortValues(visited), makeSequence(clusterRowCount))
		assertSlicesEqual(t, "weights of rank 1", runs[1].learner.AppendWeights(nil), runs[0].learner.AppendWeights(nil))
		assertSlicesEqual(t, "losses of rank 1", listTrainingLosses(runs[1].result), listTrainingLosses(runs[0].result))
	}
}

func TestRanksConvergeOnlyTogether(t *testing.T) {
	runs := runTwoRanks(t, newConfig(clusterRowCount, clusterRowCount, 10), 0, func(rank int, run *rankRun) {
		run.learner.endEpoch = func() bool { return len(run.learner.batchSizes) >= 2+3*rank }
	})
	for _, run := range runs {
		assertStop(t, run.result, Converged, 5)
	}
}

func TestRanksUseTheStopMetricOfRankZero(t *testing.T) {
	config := newConfig(clusterRowCount, clusterRowCount, 10)
	config.ValidationRows = []int32{0}
	config.Patience = 2
	runs := runTwoRanks(t, config, 0, func(rank int, run *rankRun) {
		// The metric gets worse on rank 0, and better on rank 1.
		run.config.ComputeStopMetric = func() float64 { return float64((1 - 2*rank) * len(run.learner.batchSizes)) }
	})
	for _, run := range runs {
		assertStop(t, run.result, EarlyStop, 3)
	}
}

func TestCancelingOneRankInterruptsBoth(t *testing.T) {
	runs := runTwoRanks(t, newConfig(clusterRowCount, 4, 10), 0, func(rank int, run *rankRun) {
		if rank == 1 {
			run.ctx = run.learner.cancelAfterSteps(run.ctx, 5)
		}
	})
	for _, run := range runs {
		assertStop(t, run.result, Interrupted, 1)
	}
	assertSlicesEqual(t, "weights of rank 1", runs[1].learner.AppendWeights(nil), runs[0].learner.AppendWeights(nil))
}

func TestBlockSourceErrorOnOneRankFailsBoth(t *testing.T) {
	readErr := errors.New("read failed")
	runs := runTwoRanks(t, newConfig(clusterRowCount, 4, 10), 0, func(rank int, run *rankRun) {
		source := &fakeBlockSource{learner: run.learner, rowCount: clusterRowCount, blockSize: 5}
		if rank == 1 {
			source.err = readErr
		}
		run.config.BlockSource = source
	})
	if runs[0].err == nil || !errors.Is(runs[1].err, readErr) {
		t.Errorf("got errors %v and %v, expected %v on both ranks", runs[0].err, runs[1].err, readErr)
	}
}
