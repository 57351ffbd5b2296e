package train

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/percept/percept/internal/distributed"
)

// An epochPosition is the progress within the current epoch. Row counts are summed over all ranks.
type epochPosition struct {
	completedRows  int
	nextRateUpdate int // the value of completedRows at which learningRate is recomputed
	lossSum        float64
	learningRate   float64
}

// rateUpdateInterval is the number of rows between evaluations of the schedule, which cost as much as a small step.
const rateUpdateInterval = 32

// runEpoch completes the current epoch, records it and decides whether training stops.
func (r *run) runEpoch(ctx context.Context) error {
	epoch := Epoch{Number: len(r.result.History) + 1, ValidationLoss: math.NaN()}
	if err := r.runRemainingSteps(ctx, epoch.Number); err != nil {
		return err
	}
	if ctx.Err() != nil {
		r.result.Stop = Interrupted
		return nil
	}
	epoch.Loss = r.position.lossSum / float64(r.position.completedRows)
	r.position = epochPosition{}
	if isNonFinite(float32(epoch.Loss)) {
		return fmt.Errorf("%w in epoch %d: the loss reached %.3g", ErrDiverged, epoch.Number, epoch.Loss)
	}
	converged := r.learner.EndEpoch(r.config.TrainRows)
	if len(r.config.ValidationRows) > 0 {
		epoch.ValidationLoss = r.validate(epoch.Number)
	}
	r.result.History = append(r.result.History, epoch)
	if r.config.OnEpoch != nil {
		r.config.OnEpoch(epoch)
	}
	if r.result.Stop == TimeLimit {
		return nil
	}
	if r.annealer.isActive(epoch.Number) {
		r.annealer.endEpoch(r.learner, epoch.Number)
	} else {
		r.applyStoppingRules(epoch.Number, converged)
	}
	return nil
}

// validate returns the validation loss, and captures the weights if they are the best so far.
func (r *run) validate(epoch int) float64 {
	loss := r.learner.ComputeLoss(r.config.ValidationRows)
	stopMetric := loss
	if r.config.ComputeStopMetric != nil {
		stopMetric = r.config.ComputeStopMetric()
	}
	r.best.captureIfBetter(r.learner, stopMetric, epoch)
	return loss
}

// runRemainingSteps trains from r.position to the end of the epoch.
func (r *run) runRemainingSteps(ctx context.Context, epoch int) error {
	position := &r.position
	r.sampler.beginEpoch(epoch, r.countLocalRows(position.completedRows))
	defer r.sampler.endEpoch()
	for r.hasRemainingSteps() && ctx.Err() == nil {
		if position.completedRows >= position.nextRateUpdate {
			if r.config.Checkpointer != nil && r.config.Checkpointer.IsDue() {
				r.saveCheckpoint()
			}
			r.updateLearningRate(epoch)
		}
		if r.config.Distribution != nil {
			position.completedRows += r.runDistributedRound()
			continue
		}
		rowCount := r.countNextRows()
		position.lossSum += r.trainRows(rowCount)
		if r.sampler.err != nil {
			break
		}
		position.completedRows += rowCount
	}
	if r.config.Distribution != nil && ctx.Err() != nil {
		return distributed.AgreeOnError(r.config.Distribution, r.sampler.err)
	}
	return r.sampler.err
}

// hasRemainingSteps reports whether the epoch has rows left, the run has not stopped, and the loss is finite.
func (r *run) hasRemainingSteps() bool {
	return r.position.completedRows < r.epochRowCount && r.result.Stop == "" && r.position.lossSum < math.MaxFloat64
}

// countNextRows returns the size of the next batch or, if BatchSize is 1, the number of rows until the next rate update.
func (r *run) countNextRows() int {
	if r.config.BatchSize == 1 {
		return min(r.position.nextRateUpdate, r.epochRowCount) - r.position.completedRows
	}
	return min(r.config.BatchSize, r.epochRowCount-r.position.completedRows)
}

// updateLearningRate evaluates the schedule, and stops the run if TimeLimit has elapsed.
func (r *run) updateLearningRate(epoch int) {
	epochFraction := float64(r.position.completedRows) / float64(r.epochRowCount)
	progress := (float64(epoch-1) + epochFraction) / float64(r.config.Epochs)
	if r.config.TimeLimit > 0 {
		progress = min(max(progress, r.measureTimeFraction()), 1)
		if progress == 1 {
			r.result.Stop = TimeLimit
		}
	}
	r.position.learningRate = r.config.LearningRate * r.config.Schedule.computeFactor(epoch, progress)
	r.position.nextRateUpdate = r.position.completedRows + rateUpdateInterval
}

// measureTimeFraction returns the elapsed fraction of TimeLimit. All ranks use the clock of rank 0.
func (r *run) measureTimeFraction() float64 {
	fraction := float64(time.Since(r.startTime)) / float64(r.config.TimeLimit)
	if r.config.Distribution == nil {
		return fraction
	}
	return r.config.Distribution.computeOnRoot(func() float64 { return fraction })
}
