package train

import "github.com/percept/percept/internal/statecodec"

// A Learner is a model that the loop can train.
type Learner interface {
	// Step updates the weights from rowIndices[:rowCount], and returns the summed loss of those rows.
	// The rest of rowIndices are the rows that follow, which the learner may prefetch.
	Step(rowIndices []int32, rowCount int, learningRate float64) float64
	// EndEpoch is called after each epoch, and reports whether the learner has converged on rowIndices.
	EndEpoch(rowIndices []int32) (converged bool)
	// ComputeLoss returns the mean loss of rowIndices.
	ComputeLoss(rowIndices []int32) float64
	// AppendWeights appends all learned parameters to dst.
	AppendWeights(dst []float32) []float32
	// SetWeights is the inverse of AppendWeights.
	SetWeights(weights []float32)
	// SerializeState writes all state that later steps depend on to codec, or restores it if codec is decoding.
	SerializeState(codec *statecodec.Codec)
	// AverageParameters calls average on each slice of learned parameters, which it overwrites with the mean over all ranks.
	AverageParameters(average func(values []float32))
}

// A GradientAccumulator is a Learner that can take a step on a batch that spans several blocks or ranks.
// Every learner that trains on a BlockSource or a Distribution with BatchSize > 1 must implement it.
type GradientAccumulator interface {
	// AccumulateGradient is Step without the update: it adds the gradient of the rows to that of the next ApplyGradient.
	AccumulateGradient(rowIndices []int32, rowCount int) float64
	// ApplyGradient calls reduce, which turns the accumulated gradient into the sum over rowCount rows,
	// and then updates the weights.
	ApplyGradient(reduce func(gradient []float32), rowCount int, learningRate float64)
}

// A RowBlockLearner is a Learner whose single-row steps are faster if it prepares several consecutive rows at once.
type RowBlockLearner interface {
	// PrepareRowBlock prepares at most maxRowCount leading rows of rowIndices, and returns how many it prepared.
	PrepareRowBlock(rowIndices []int32, maxRowCount int) int
}

// viewWeights returns the weights of learner in any order. It copies them into buffer unless learner exposes its storage.
func viewWeights(learner Learner, buffer []float32) []float32 {
	if storage, ok := learner.(interface{ StoredWeights() []float32 }); ok {
		return storage.StoredWeights()
	}
	return learner.AppendWeights(buffer)
}
