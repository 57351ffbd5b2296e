// Package train is the training loop: the row order, the learning-rate schedule and the stopping rules.
package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"
)

// ErrDiverged reports that the loss or the weights grew without bound.
var ErrDiverged = errors.New("training diverged")

// divergenceSampleSize is the number of training rows whose loss is compared before and after training.
const divergenceSampleSize = 128

// Run trains learner. If ctx is canceled, it stops within one batch and returns Interrupted without an error.
func Run(ctx context.Context, learner Learner, config Config) (Result, error) {
	r := newRun(learner, config)
	err := r.train(ctx)
	return r.result, err
}

// A run is the state of one call of Run.
type run struct {
	config   Config
	result   Result
	position epochPosition

	learner      Learner
	accumulator  GradientAccumulator // nil if the learner does not implement it
	blockLearner RowBlockLearner     // nil if the learner does not implement it

	sampler       batchSampler
	epochRowCount int // summed over all ranks
	best          weightSnapshot
	annealer      *annealer // nil without annealing
	cycleDetector cycleDetector
	startTime     time.Time
}

func newRun(learner Learner, config Config) *run {
	r := &run{
		config:    config,
		learner:   learner,
		sampler:   newBatchSampler(config),
		best:      newEmptySnapshot(),
		startTime: time.Now(),
	}
	r.accumulator, _ = learner.(GradientAccumulator)
	r.blockLearner, _ = learner.(RowBlockLearner)
	r.epochRowCount = r.sampler.getRowCount()
	if config.Distribution != nil {
		r.joinRanks()
	}
	if config.Temperature > 0 {
		r.annealer = newAnnealer(config)
	}
	return r
}

func (r *run) train(ctx context.Context) error {
	sampleRows := r.config.TrainRows[:min(len(r.config.TrainRows), divergenceSampleSize)]
	maxLoss := 20*r.config.BaselineLoss + 10*r.learner.ComputeLoss(sampleRows)
	if err := r.restoreCheckpoint(); err != nil {
		return err
	}
	for r.result.Stop == "" {
		if len(r.result.History) == r.getLastEpoch() {
			r.result.Stop = EpochLimit
		} else if err := r.runEpoch(ctx); err != nil {
			return err
		}
	}
	r.saveCheckpoint()
	r.result.BestEpoch = len(r.result.History)
	if err := r.checkFinalLoss(sampleRows, maxLoss); err != nil {
		return err
	}
	r.restoreBestWeights()
	if slices.ContainsFunc(viewWeights(r.learner, r.best.weights[:0]), isNonFinite) {
		return fmt.Errorf("%w: the weights overflowed", ErrDiverged)
	}
	return nil
}

func (r *run) getLastEpoch() int {
	return min(cmp.Or(r.config.StopAfter, r.config.Epochs), r.config.Epochs)
}

// checkFinalLoss returns ErrDiverged if the loss of the last epoch or of sampleRows exceeds maxLoss.
func (r *run) checkFinalLoss(sampleRows []int32, maxLoss float64) error {
	history := r.result.History
	if len(history) == 0 || !(r.config.BaselineLoss > 0) {
		return nil
	}
	loss := max(history[len(history)-1].Loss, r.learner.ComputeLoss(sampleRows))
	if loss <= maxLoss { // false for NaN
		return nil
	}
	return fmt.Errorf("%w: the loss grew to %.3g", ErrDiverged, loss)
}

// restoreBestWeights gives the learner the best weights of validation, or else those of unfinished annealing.
func (r *run) restoreBestWeights() {
	if r.best.weights == nil && r.annealer.isActive(len(r.result.History)) {
		r.best = r.annealer.best
	}
	if r.best.weights != nil {
		r.learner.SetWeights(r.best.weights)
		r.result.BestEpoch = r.best.epoch
	}
}

func isNonFinite(x float32) bool { return !(math.Abs(float64(x)) <= math.MaxFloat32) }
