package estimator

import (
	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/nn"
	"github.com/percept/percept/internal/nn/cputrain"
	"github.com/percept/percept/internal/statecodec"
	"github.com/percept/percept/internal/train"
)

// A Backend creates the learners that train networks. A device attaches here, below the shared training loop.
type Backend interface {
	// NewLearner returns a learner that trains network on set. The network has the final weights once the learner is closed.
	NewLearner(network *nn.Network, set *dataset.Dataset, config nn.TrainConfig) (NetworkLearner, error)
}

// A NetworkLearner trains one network by backpropagation.
type NetworkLearner interface {
	train.Differentiable
	// ComputeCalibratedLoss returns the mean loss on rows after temperature scaling.
	ComputeCalibratedLoss(rows []int32) float64
	// GetActivationsAndDeltas returns each layer's values in the last step, which had one row.
	GetActivationsAndDeltas() (activations, deltas [][]float32)
	// SerializeMoments encodes or decodes the optimizer's state alone.
	SerializeMoments(codec *statecodec.Codec)
	Close()
}

// CPUBackend trains on the CPU's SIMD kernels.
type CPUBackend struct{}

// NewLearner implements Backend.
func (CPUBackend) NewLearner(network *nn.Network, set *dataset.Dataset, config nn.TrainConfig) (NetworkLearner, error) {
	return cputrain.New(network, set, config), nil
}
