package train

import (
	"errors"
	"math"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func TestRowOrders(t *testing.T) {
	const rowCount = 50
	allRows := makeSequence(rowCount)
	visitRows := func(order Order, batchSize int, seed uint64) (firstEpoch, secondEpoch []float32) {
		learner := newFakeLearner(rowCount)
		config := newConfig(rowCount, batchSize, 2)
		config.Order = order
		config.Seed = seed
		mustRun(t, learner, config)
		return learner.visitedTargets[:rowCount], learner.visitedTargets[rowCount:]
	}
	t.Run("sequential", func(t *testing.T) {
		first, second := visitRows(Sequential, 8, 1)
		assertSlicesEqual(t, "epoch 1", first, allRows)
		assertSlicesEqual(t, "epoch 2", second, allRows)
	})
	t.Run("shuffled", func(t *testing.T) {
		first, second := visitRows(Shuffled, 8, 1)
		assertSlicesEqual(t, "sorted epoch 1", sortValues(first), allRows)
		assertSlicesEqual(t, "sorted epoch 2", sortValues(second), allRows)
		sameSeed, _ := visitRows(Shuffled, 1, 1)
		assertSlicesEqual(t, "same seed, different batch size", sameSeed, first)
		otherSeed, _ := visitRows(Shuffled, 8, 2)
		if slices.Equal(first, second) || slices.Equal(first, otherSeed) {
			t.Error("expected a different permutation for each epoch and each seed")
		}
	})
	t.Run("random", func(t *testing.T) {
		first, _ := visitRows(Random, 8, 1)
		if distinctCount := len(slices.Compact(sortValues(first))); distinctCount == rowCount || distinctCount < rowCount/2 {
			t.Errorf("sampling with replacement drew %d distinct rows of %d", distinctCount, rowCount)
		}
	})
	t.Run("full batch", func(t *testing.T) {
		first, _ := visitRows(Random, rowCount, 1)
		assertSlicesEqual(t, "epoch 1", first, allRows)
	})
}

func TestCallbacksReportEveryStepAndEpoch(t *testing.T) {
	for batchSize, expectedSizes := range map[int][]int{1: {1, 1, 1, 1, 1}, 2: {2, 2, 1}, 9: {5}} {
		config := newConfig(5, batchSize, 1)
		var sizes []int
		var lossSum float64
		config.OnStep = func(_ int, rowIndices []int32, _, meanLoss float64) {
			sizes = append(sizes, len(rowIndices))
			lossSum += meanLoss * float64(len(rowIndices))
		}
		var epochs []Epoch
		config.OnEpoch = func(epoch Epoch) { epochs = append(epochs, epoch) }
		mustRun(t, newFakeLearner(5), config)
		assertSlicesEqual(t, "batch sizes", sizes, expectedSizes)
		if len(epochs) != 1 {
			t.Fatalf("OnEpoch was called %d times, expected once", len(epochs))
		}
		if epoch := epochs[0]; epoch.Number != 1 || math.Abs(epoch.Loss-lossSum/5) > 1e-9 || !math.IsNaN(epoch.ValidationLoss) {
			t.Errorf("got %+v, expected epoch 1 with loss %v and a NaN validation loss", epoch, lossSum/5)
		}
	}
}

func TestLearningRateSchedules(t *testing.T) {
	for _, test := range []struct {
		schedule        Schedule
		expectedFactors []float64 // two steps in each of two epochs
	}{
		{schedule: Constant, expectedFactors: []float64{1, 1, 1, 1}},
		{schedule: Inverse, expectedFactors: []float64{1, 1, 0.5, 0.5}},
		{schedule: Cosine, expectedFactors: []float64{1, 0.5 + math.Sqrt2/4, 0.5, 0.5 - math.Sqrt2/4}},
	} {
		learner := newFakeLearner(2 * rateUpdateInterval)
		config := newConfig(2*rateUpdateInterval, rateUpdateInterval, 2)
		config.Schedule = test.schedule
		mustRun(t, learner, config)
		matchesFactor := func(rate, factor float64) bool { return math.Abs(rate-config.LearningRate*factor) < 1e-12 }
		if !slices.EqualFunc(learner.learningRates, test.expectedFactors, matchesFactor) {
			t.Errorf("schedule %d: got rates %v, expected factors %v", test.schedule, learner.learningRates, test.expectedFactors)
		}
	}
}

func TestStopAfterDoesNotShortenTheSchedule(t *testing.T) {
	config := newConfig(4, 4, 10)
	config.Schedule = Cosine
	complete := newFakeLearner(4)
	assertStop(t, mustRun(t, complete, config), EpochLimit, 10)
	config.StopAfter = 3
	truncated := newFakeLearner(4)
	assertStop(t, mustRun(t, truncated, config), EpochLimit, 3)
	assertSlicesEqual(t, "learning rates", truncated.learningRates, complete.learningRates[:3])
}

func TestTimeLimitStopsTrainingAndCompressesTheSchedule(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		learner := newFakeLearner(4)
		learner.afterStep = func() { time.Sleep(time.Second) }
		config := newConfig(4, 4, 1000)
		config.Schedule = Cosine
		config.TimeLimit = 10 * time.Second
		assertStop(t, mustRun(t, learner, config), TimeLimit, 11)
		if rates := learner.learningRates; math.Abs(rates[5]-config.LearningRate/2) > 1e-12 || rates[10] != 0 {
			t.Errorf("got rates %v, expected half the initial rate at 5 s and 0 at 10 s", rates)
		}
	})
}

func TestCancellationStopsAfterTheCurrentBatch(t *testing.T) {
	learner := newFakeLearner(10)
	result, err := Run(learner.cancelAfterSteps(t.Context(), 7), learner, newConfig(10, 2, 5))
	if err != nil || len(learner.batchSizes) != 7 {
		t.Errorf("got error %v after %d steps, expected none after 7", err, len(learner.batchSizes))
	}
	assertStop(t, result, Interrupted, 1)
}

// A fakeRowBlockLearner prepares at most 3 rows at a time.
type fakeRowBlockLearner struct {
	*fakeLearner
	preparedRows []int32
}

func (l *fakeRowBlockLearner) PrepareRowBlock(rowIndices []int32, maxRowCount int) int {
	l.preparedRows = append(l.preparedRows, rowIndices[0])
	return min(maxRowCount, 3)
}

func TestRowBlockLearnerChoosesItsBlockSize(t *testing.T) {
	learner := &fakeRowBlockLearner{fakeLearner: newFakeLearner(8)}
	config := newConfig(8, 1, 1)
	config.Order = Sequential
	mustRun(t, learner, config)
	assertSlicesEqual(t, "first row of each block", learner.preparedRows, []int32{0, 3, 6})
	assertSlicesEqual(t, "visited rows", learner.visitedTargets, makeSequence(8))
}

func TestBlockSourceMatchesInMemoryTraining(t *testing.T) {
	const rowCount = 50
	for _, batchSize := range []int{1, 4, 20, rowCount} {
		config := newConfig(rowCount, batchSize, 3)
		config.Order = Sequential
		expected := newFakeLearner(rowCount)
		mustRun(t, expected, config)

		actual := newFakeLearner(rowCount)
		config.BlockSource = &fakeBlockSource{learner: actual, rowCount: rowCount, blockSize: 7}
		mustRun(t, actual, config)
		assertSlicesEqual(t, "batch sizes", actual.batchSizes, expected.batchSizes)
		assertSlicesEqual(t, "weights", actual.AppendWeights(nil), expected.AppendWeights(nil))
	}
}

func TestBlockSourceShufflesEachBlockDifferently(t *testing.T) {
	const blockSize = 20
	learner := newFakeLearner(2 * blockSize)
	config := newConfig(2*blockSize, 3, 1)
	config.BlockSource = &fakeBlockSource{learner: learner, rowCount: 2 * blockSize, blockSize: blockSize}
	mustRun(t, learner, config)
	visited := learner.visitedTargets
	assertSlicesEqual(t, "sorted rows", sortValues(visited), makeSequence(2*blockSize))
	hasSameOffset := func(first, second float32) bool { return first+blockSize == second }
	if slices.EqualFunc(visited[:blockSize], visited[blockSize:], hasSameOffset) {
		t.Errorf("both blocks have the same permutation: %v", visited)
	}
}

func TestBlockSourceErrorEndsTraining(t *testing.T) {
	readErr := errors.New("read failed")
	for batchSize, expectedStepCount := range map[int]int{1: 7, 4: 1} {
		learner := newFakeLearner(50)
		source := &fakeBlockSource{learner: learner, rowCount: 50, blockSize: 7, err: readErr}
		config := newConfig(50, batchSize, 3)
		config.BlockSource = source
		if _, err := Run(t.Context(), learner, config); !errors.Is(err, readErr) {
			t.Errorf("BatchSize %d: got %v, expected %v", batchSize, err, readErr)
		}
		if len(learner.batchSizes) != expectedStepCount || source.openCount != 0 {
			t.Errorf("BatchSize %d: took steps %v and left %d iterators open", batchSize, learner.batchSizes, source.openCount)
		}
	}
}
