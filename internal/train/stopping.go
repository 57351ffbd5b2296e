package train

import (
	"math"
	"slices"
)

// applyStoppingRules sets the stop reason if training ends after the epoch that was just recorded.
func (r *run) applyStoppingRules(epoch int, converged bool) {
	switch {
	case converged || r.isWithinTolerance():
		r.result.Stop = Converged
	case r.config.Patience > 0 && len(r.config.ValidationRows) > 0 && epoch-r.best.epoch >= r.config.Patience:
		r.result.Stop = EarlyStop
	case r.config.StopOnRepeat && r.cycleDetector.detectRepeat(r.learner, epoch):
		r.result.Stop = EarlyStop
		r.result.CycleDetected = true
	}
}

// isWithinTolerance reports whether the training losses of the last two epochs differ by less than Tolerance.
func (r *run) isWithinTolerance() bool {
	history := r.result.History
	last := len(history) - 1
	return last > 0 && math.Abs(history[last].Loss-history[last-1].Loss) < r.config.Tolerance
}

// A weightSnapshot is a copy of a learner's weights, with their loss and epoch.
type weightSnapshot struct {
	weights []float32 // nil until the first capture
	loss    float64
	epoch   int
}

func newEmptySnapshot() weightSnapshot { return weightSnapshot{loss: math.Inf(1)} }

func (s *weightSnapshot) capture(learner Learner, loss float64, epoch int) {
	*s = weightSnapshot{weights: learner.AppendWeights(s.weights[:0]), loss: loss, epoch: epoch}
}

func (s *weightSnapshot) captureIfBetter(learner Learner, loss float64, epoch int) {
	if loss < s.loss {
		s.capture(learner, loss, epoch)
	}
}

// A cycleDetector implements Brent's algorithm: it compares the weights with those of the latest of epochs 1, 2, 4, 8...
type cycleDetector struct {
	referenceWeights []float32
	currentWeights   []float32
}

func (d *cycleDetector) detectRepeat(learner Learner, epoch int) bool {
	d.currentWeights = learner.AppendWeights(d.currentWeights[:0])
	if slices.Equal(d.currentWeights, d.referenceWeights) {
		return true
	}
	isPowerOfTwo := epoch&(epoch-1) == 0
	if isPowerOfTwo {
		d.referenceWeights, d.currentWeights = d.currentWeights, d.referenceWeights
	}
	return false
}
