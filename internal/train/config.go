package train

import "time"

// A Config is the input of Run.
type Config struct {
	TrainRows      []int32
	BlockSource    BlockSource // if not nil, it supplies the training rows, and TrainRows is only a sample of them
	ValidationRows []int32     // if not empty, the result is the weights with the lowest loss on them
	BatchSize      int
	Epochs         int
	StopAfter      int // if > 0, the last epoch to run; the schedule still spans Epochs
	LearningRate   float64
	Schedule       Schedule
	Order          Order
	Seed           uint64

	// TimeLimit, if > 0, also ends training, and compresses the schedule so that it ends at the limit.
	TimeLimit    time.Duration
	Patience     int     // if > 0, stop after this many epochs without a lower validation loss
	Tolerance    float64 // stop when the training loss changes by less than this in an epoch
	StopOnRepeat bool    // stop when the weights equal those of an earlier epoch
	BaselineLoss float64 // the approximate loss of an uninformed prediction; if > 0, a final loss far above it is divergence
	Temperature  float64 // if > 0, use simulated annealing with this initial temperature

	// ComputeStopMetric, if not nil, replaces the validation loss in choosing the best epoch. Lower is better.
	ComputeStopMetric func() float64

	Checkpointer Checkpointer  // optional
	Distribution *Distribution // optional

	OnStep  func(epoch int, rowIndices []int32, learningRate, meanLoss float64) // optional
	OnEpoch func(Epoch)                                                         // optional
}
