package train

import (
	"math"
	"testing"
)

// A doubleWellLearner minimizes min((w-1)² + 1, (w+3)²), which has a local minimum at 1 and the global one at -3.
type doubleWellLearner struct{ fakeLearner }

func (l *doubleWellLearner) ComputeLoss([]int32) float64 {
	weight := float64(l.weight)
	return min((weight-1)*(weight-1)+1, (weight+3)*(weight+3))
}

// Step jumps to the minimum of the current well.
func (l *doubleWellLearner) Step([]int32, int, float64) float64 {
	if l.weight > -1.125 {
		l.weight = 1
	} else {
		l.weight = -3
	}
	return l.ComputeLoss(nil)
}

func TestAnnealingEscapesALocalMinimum(t *testing.T) {
	config := newConfig(1, 1, 50)
	config.Tolerance = 1e-9
	learner := new(doubleWellLearner)
	assertStop(t, mustRun(t, learner, config), Converged, 2)
	assertSlicesEqual(t, "weights without annealing", learner.AppendWeights(nil), []float32{1})

	config.Temperature = 0.1
	learner = new(doubleWellLearner)
	result := mustRun(t, learner, config)
	assertSlicesEqual(t, "weights with annealing", learner.AppendWeights(nil), []float32{-3})
	if result.Stop != Converged || len(result.History) <= 40 {
		t.Errorf("stopped with %q after %d epochs, expected convergence after the 40 annealing epochs",
			result.Stop, len(result.History))
	}
}

func TestUnfinishedAnnealingReturnsUnperturbedWeights(t *testing.T) {
	config := newConfig(1, 1, 50)
	config.Temperature = 0.1
	config.StopAfter = 1
	learner := new(doubleWellLearner)
	mustRun(t, learner, config)
	assertSlicesEqual(t, "weights", learner.AppendWeights(nil), []float32{1})
}

func TestAnnealerAcceptsAHigherLossWithMetropolisProbability(t *testing.T) {
	const trialCount = 10_000
	a := newAnnealer(newConfig(1, 1, 50))
	a.accepted.loss = 2
	for loss, expected := range map[float64]float64{1: 1, 3: math.Exp(-1), 100: 0} {
		acceptedCount := 0
		for range trialCount {
			if a.shouldAccept(loss, 0.5) {
				acceptedCount++
			}
		}
		if actual := float64(acceptedCount) / trialCount; math.Abs(actual-expected) > 0.03 {
			t.Errorf("loss %v was accepted with probability %v, expected %v", loss, actual, expected)
		}
	}
}
