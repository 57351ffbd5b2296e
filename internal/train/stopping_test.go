package train

import (
	"errors"
	"math"
	"testing"
)

func TestLearnerConvergenceStopsTraining(t *testing.T) {
	learner := newFakeLearner(4)
	learner.endEpoch = func() bool { return len(learner.batchSizes) == 3 }
	assertStop(t, mustRun(t, learner, newConfig(4, 4, 10)), Converged, 3)
}

func TestValidationSelectsTheBestWeights(t *testing.T) {
	for _, test := range []struct {
		name               string
		patience           int
		useStopMetric      bool
		expectedStop       Stop
		expectedEpochCount int
		expectedBestEpoch  int
	}{
		{name: "no patience", expectedStop: EpochLimit, expectedEpochCount: 7, expectedBestEpoch: 6},
		{name: "patience expires", patience: 3, expectedStop: EarlyStop, expectedEpochCount: 5, expectedBestEpoch: 2},
		{name: "patience suffices", patience: 4, expectedStop: EpochLimit, expectedEpochCount: 7, expectedBestEpoch: 6},
		{name: "metric", patience: 2, useStopMetric: true, expectedStop: EarlyStop, expectedEpochCount: 3, expectedBestEpoch: 1},
	} {
		t.Run(test.name, func(t *testing.T) {
			weights := []float32{5, 2, 3, -2, 4, 1, 3} // epoch 4 ties with epoch 2, which is no improvement
			learner := newFakeLearner(4)
			learner.scriptWeights(weights...)
			config := newConfig(4, 4, len(weights))
			config.ValidationRows = []int32{0}
			config.Patience = test.patience
			if test.useStopMetric {
				config.ComputeStopMetric = func() float64 { return -float64(learner.weight) }
			}
			result := mustRun(t, learner, config)
			assertStop(t, result, test.expectedStop, test.expectedEpochCount)
			if result.BestEpoch != test.expectedBestEpoch || learner.weight != weights[test.expectedBestEpoch-1] {
				t.Errorf("got weight %v of epoch %d, expected epoch %d", learner.weight, result.BestEpoch, test.expectedBestEpoch)
			}
			if loss := result.History[0].ValidationLoss; loss != 12.5 {
				t.Errorf("the first validation loss is %v, expected 12.5", loss)
			}
		})
	}
}

func TestPatienceIsIgnoredWithoutValidationRows(t *testing.T) {
	config := newConfig(4, 4, 5)
	config.Patience = 1
	result := mustRun(t, newFakeLearner(4), config)
	assertStop(t, result, EpochLimit, 5)
	if result.BestEpoch != 5 {
		t.Errorf("BestEpoch is %d, expected the last epoch", result.BestEpoch)
	}
}

func TestToleranceStopsOnASmallLossChange(t *testing.T) {
	// The training losses are 32, 8, 2, 0.5, 0.125 and so on.
	learner := &fakeLearner{targets: []float32{8}}
	config := newConfig(1, 1, 100)
	config.LearningRate = 0.5
	config.Tolerance = 1.5
	assertStop(t, mustRun(t, learner, config), Converged, 5)
}

func TestCycleDetection(t *testing.T) {
	weights := []float32{9, 8, 1, 2, 3, 1, 2, 3, 1, 2}
	run := func(stopOnRepeat bool) Result {
		learner := newFakeLearner(4)
		learner.scriptWeights(weights...)
		config := newConfig(4, 4, len(weights))
		config.StopOnRepeat = stopOnRepeat
		result := mustRun(t, learner, config)
		if result.CycleDetected != stopOnRepeat {
			t.Errorf("CycleDetected is %v with StopOnRepeat %v", result.CycleDetected, stopOnRepeat)
		}
		return result
	}
	assertStop(t, run(true), EarlyStop, 7) // the first repeat of the reference epoch, 4
	assertStop(t, run(false), EpochLimit, len(weights))
}

func TestDivergenceIsAnError(t *testing.T) {
	for name, configure := range map[string]func(*fakeLearner, *Config){
		"the loss overflows": func(_ *fakeLearner, config *Config) { config.LearningRate = 1e30 },
		"the loss is NaN":    func(learner *fakeLearner, _ *Config) { learner.scriptWeights(float32(math.NaN())) },
		"the final loss is far above the baseline": func(_ *fakeLearner, config *Config) {
			config.LearningRate = 10
			config.BaselineLoss = 1
		},
		"infinite weights": func(learner *fakeLearner, _ *Config) { learner.scriptWeights(1, 1, float32(math.Inf(1))) },
	} {
		learner := newFakeLearner(4)
		config := newConfig(4, 4, 3)
		configure(learner, &config)
		if _, err := Run(t.Context(), learner, config); !errors.Is(err, ErrDiverged) {
			t.Errorf("%s: got %v, expected ErrDiverged", name, err)
		}
	}
}
