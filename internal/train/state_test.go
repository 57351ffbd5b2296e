package train

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/statecodec"
)

func TestResumeFromAnyCheckpointMatchesAnUninterruptedRun(t *testing.T) {
	const rowCount = 100
	for name, configure := range map[string]func(*fakeLearner, *Config){
		"batches":     func(*fakeLearner, *Config) {},
		"single rows": func(_ *fakeLearner, config *Config) { config.BatchSize = 1 },
		"annealing":   func(_ *fakeLearner, config *Config) { config.Temperature = 0.5 },
		"early stopping": func(_ *fakeLearner, config *Config) {
			config.ValidationRows = []int32{0}
			config.Patience = 2
		},
		"block source": func(learner *fakeLearner, config *Config) {
			config.BlockSource = &fakeBlockSource{learner: learner, rowCount: rowCount, blockSize: 23}
		},
	} {
		t.Run(name, func(t *testing.T) {
			run := func(checkpointer Checkpointer) (*fakeLearner, Result) {
				learner := newFakeLearner(rowCount)
				config := newConfig(rowCount, 7, 5)
				config.Schedule = Cosine
				config.Checkpointer = checkpointer
				configure(learner, &config)
				return learner, mustRun(t, learner, config)
			}
			recorder := &fakeCheckpointer{alwaysDue: true}
			expectedLearner, expected := run(recorder)
			if len(recorder.states) < 3*len(expected.History) {
				t.Fatalf("got %d states in %d epochs, expected several in each", len(recorder.states), len(expected.History))
			}
			for i := range recorder.states {
				learner, actual := run(&fakeCheckpointer{states: [][]int32{recorder.states[i]}})
				assertStop(t, actual, expected.Stop, len(expected.History))
				assertSlicesEqual(t, "losses", listTrainingLosses(actual), listTrainingLosses(expected))
				assertSlicesEqual(t, "weights", learner.AppendWeights(nil), expectedLearner.AppendWeights(nil))
			}
		})
	}
}

func TestResumeAfterCancellationRepeatsNoRow(t *testing.T) {
	config := newConfig(10, 3, 3)
	expected := newFakeLearner(10)
	mustRun(t, expected, config)

	config.Checkpointer = new(fakeCheckpointer)
	interrupted := newFakeLearner(10)
	if _, err := Run(interrupted.cancelAfterSteps(t.Context(), 6), interrupted, config); err != nil {
		t.Fatal(err)
	}
	resumed := newFakeLearner(10)
	assertStop(t, mustRun(t, resumed, config), EpochLimit, 3)
	assertSlicesEqual(t, "rows after resuming", resumed.visitedTargets, expected.visitedTargets[16:])
	assertSlicesEqual(t, "weights", resumed.AppendWeights(nil), expected.AppendWeights(nil))
}

func TestResumeCountsOnlyTrainingTimeTowardTheTimeLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		config := newConfig(4, 4, 1000)
		config.TimeLimit = 10 * time.Second
		config.Checkpointer = new(fakeCheckpointer)
		run := func(stopAfter int) Result {
			learner := newFakeLearner(4)
			learner.afterStep = func() { time.Sleep(time.Second) }
			config.StopAfter = stopAfter
			return mustRun(t, learner, config)
		}
		assertStop(t, run(4), EpochLimit, 4)
		time.Sleep(time.Hour)
		assertStop(t, run(0), TimeLimit, 11)
	})
}

func TestResumeWithADifferentEpochCount(t *testing.T) {
	for _, test := range []struct {
		name         string
		schedule     Schedule
		temperature  float64
		epochCount   int
		expectedCode diagnostic.Code // empty for success
	}{
		{name: "more epochs", epochCount: 6},
		{name: "fewer epochs", epochCount: 3, expectedCode: PastEpochLimit},
		{name: "cosine schedule", schedule: Cosine, epochCount: 6, expectedCode: ScheduleMismatch},
		{name: "annealing", temperature: 1, epochCount: 6, expectedCode: ScheduleMismatch},
	} {
		t.Run(test.name, func(t *testing.T) {
			config := newConfig(4, 2, 4)
			config.Schedule = test.schedule
			config.Temperature = test.temperature
			config.Checkpointer = new(fakeCheckpointer)
			mustRun(t, newFakeLearner(4), config)
			config.Epochs = test.epochCount
			if test.expectedCode == "" {
				assertStop(t, mustRun(t, newFakeLearner(4), config), EpochLimit, test.epochCount)
			} else if _, err := Run(t.Context(), newFakeLearner(4), config); !diagnostic.HasCode(err, test.expectedCode) {
				t.Errorf("got %v, expected code %q", err, test.expectedCode)
			}
		})
	}
}

func TestResumeRejectsATruncatedState(t *testing.T) {
	checkpointer := new(fakeCheckpointer)
	config := newConfig(4, 2, 2)
	config.Checkpointer = checkpointer
	mustRun(t, newFakeLearner(4), config)
	state := checkpointer.LatestState()
	checkpointer.PutState(state[:len(state)-1])
	if _, err := Run(t.Context(), newFakeLearner(4), config); !errors.Is(err, statecodec.ErrLayoutMismatch) {
		t.Errorf("got %v, expected ErrLayoutMismatch", err)
	}
}
