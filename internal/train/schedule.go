package train

import "math"

// A Schedule is a learning-rate schedule.
type Schedule uint8

// The schedules.
const (
	Constant Schedule = iota
	Inverse           // the learning rate divided by the epoch number
	Cosine            // cosine decay, which reaches 0 at the last step
)

// computeFactor returns the multiplier of the learning rate. progress is the completed fraction of training.
func (s Schedule) computeFactor(epoch int, progress float64) float64 {
	switch s {
	case Inverse:
		return 1 / float64(epoch)
	case Cosine:
		return (1 + math.Cos(math.Pi*progress)) / 2
	}
	return 1
}
