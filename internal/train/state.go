package train

import (
	"fmt"
	"time"

	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/statecodec"
)

// The codes of the errors that Run returns if Config.Epochs conflicts with the checkpoint.
const (
	ScheduleMismatch diagnostic.Code = "checkpoint-schedule-mismatch" // the schedule depends on Epochs, which has changed
	PastEpochLimit   diagnostic.Code = "checkpoint-past-epoch-limit"  // the checkpoint is past the last epoch
)

// A Checkpointer stores the state of a run, from which a later run can resume.
type Checkpointer interface {
	// LatestState returns the argument of the last PutState, or nil.
	LatestState() []int32
	// IsDue reports whether the loop should call PutState now.
	IsDue() bool
	// PutState replaces the stored state, and takes ownership of the slice.
	PutState(state []int32)
}

func (r *run) saveCheckpoint() {
	if r.config.Checkpointer == nil {
		return
	}
	if r.result.Stop == Interrupted && r.averagesParameters() {
		return // the ranks may have skipped rows of the last round
	}
	r.config.Checkpointer.PutState(statecodec.Encode(nil, r.serializeState))
}

// restoreCheckpoint continues from the latest state of the Checkpointer, if there is one.
func (r *run) restoreCheckpoint() error {
	if r.config.Checkpointer == nil || r.config.Checkpointer.LatestState() == nil {
		return nil
	}
	requestedEpochs := r.config.Epochs
	if err := statecodec.Decode(r.config.Checkpointer.LatestState(), r.serializeState); err != nil {
		return fmt.Errorf("cannot resume: %w", err)
	}
	savedEpochs := r.config.Epochs
	r.config.Epochs = requestedEpochs
	if savedEpochs != requestedEpochs && (r.config.Schedule == Cosine || r.annealer != nil) {
		return diagnostic.Errorf(ScheduleMismatch,
			"cannot resume with %d epochs: the checkpoint's schedule spans %d", requestedEpochs, savedEpochs)
	}
	startedEpochs := len(r.result.History) + min(r.position.completedRows, 1)
	if startedEpochs > r.getLastEpoch() {
		return diagnostic.Errorf(PastEpochLimit,
			"cannot resume with %d epochs: the checkpoint has reached epoch %d", r.getLastEpoch(), startedEpochs)
	}
	return nil
}

// serializeState writes the state of the run to codec, or restores it. The order is part of the checkpoint format.
func (r *run) serializeState(codec *statecodec.Codec) {
	// A run that was interrupted or reached its epoch limit can continue, so those reasons are not stored.
	for _, reason := range []Stop{Converged, EarlyStop, TimeLimit} {
		stopped := r.result.Stop == reason
		codec.Bools(&stopped)
		if stopped {
			r.result.Stop = reason
		}
	}
	codec.Bools(&r.result.CycleDetected)
	codec.Ints(&r.config.Epochs, &r.position.completedRows, &r.position.nextRateUpdate)
	codec.Float64s(&r.position.lossSum, &r.position.learningRate)
	r.serializeClock(codec)
	statecodec.SliceLength(codec, &r.result.History)
	for i := range r.result.History {
		epoch := &r.result.History[i]
		epoch.Number = i + 1
		codec.Float64s(&epoch.Loss, &epoch.ValidationLoss)
	}
	r.best.serializeState(codec)
	if r.annealer != nil {
		r.annealer.accepted.serializeState(codec)
		r.annealer.best.serializeState(codec)
		codec.RandomState(r.annealer.source)
	}
	codec.Float32Slice(&r.cycleDetector.referenceWeights)
	r.learner.SerializeState(codec)
}

func (r *run) serializeClock(codec *statecodec.Codec) {
	timeLimit := float64(r.config.TimeLimit)
	elapsed := float64(time.Since(r.startTime))
	codec.Float64s(&timeLimit, &elapsed)
	if codec.IsDecoding() {
		r.config.TimeLimit = time.Duration(timeLimit)
		r.startTime = time.Now().Add(-time.Duration(elapsed))
	}
}

func (s *weightSnapshot) serializeState(codec *statecodec.Codec) {
	codec.Float32Slice(&s.weights)
	codec.Float64s(&s.loss)
	codec.Ints(&s.epoch)
}
