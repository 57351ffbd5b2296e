package percept

import (
	"reflect"

	"github.com/percept/percept/internal/ensemble"
	"github.com/percept/percept/internal/estimator"
	"github.com/percept/percept/internal/pipeline"
)

// An Algorithm is a learning algorithm with its hyperparameters: [Auto], [Network], [Backprop], [LinearUnit] or [Perceptron].
type Algorithm interface {
	toEstimator() estimator.Estimator
}

// Auto is the default algorithm: a few kinds of network and a linear model, each trained on
// several folds and blended by their out-of-fold predictions.
// Every row trains some member, and the blend's probabilities are calibrated.
type Auto struct {
	// Loss and Quantile are as for a Network.
	Loss     Loss    `json:"loss,omitempty"`
	Quantile float64 `json:"quantile,omitempty"`
}

func (a Auto) toEstimator() estimator.Estimator {
	return ensemble.Auto{Loss: estimator.Loss(a.Loss), Quantile: a.Quantile}
}

// Name returns what the command calls an algorithm: auto, mlp, bp, delta or perceptron. Nil has no name.
func Name(algorithm Algorithm) string {
	if e := convertAlgorithm(algorithm); e != nil {
		return e.Name()
	}
	return ""
}

// convertAlgorithm returns the estimator of algorithm, or nil for nil and for a nil pointer.
func convertAlgorithm(algorithm Algorithm) estimator.Estimator {
	if value := reflect.ValueOf(algorithm); !value.IsValid() || value.Kind() == reflect.Pointer && value.IsNil() {
		return nil
	}
	return algorithm.toEstimator()
}

// Algorithm returns the algorithm that continues training the model: the one that trained it, or
// a Network for imported weights.
func (m *Model) Algorithm() Algorithm {
	switch e := pipeline.RestoreEstimator(m.model, false).(type) {
	case ensemble.Auto:
		return Auto{Loss: Loss(e.Loss), Quantile: e.Quantile}
	case estimator.Backprop:
		return Backprop(exportNetwork(estimator.Network(e)))
	case estimator.LinearUnit:
		return exportLinearUnit(e)
	case estimator.Perceptron:
		return exportPerceptron(e)
	default:
		return exportNetwork(e.(estimator.Network))
	}
}

// A Schedule is how the learning rate changes during training.
type Schedule string

// The schedules.
const (
	Constant Schedule = "constant"
	Decay    Schedule = "decay"  // the rate divided by the epoch's number
	Cosine   Schedule = "cosine" // half a cosine wave, down to 0 at the last step
)

// A Start is the distribution of the initial weights.
type Start string

// The initial distributions.
const (
	ZeroStart   Start = "zero"
	RandomStart Start = "random" // uniform between -0.05 and 0.05
	UnitStart   Start = "unit"   // uniform between 0 and 1
	ScaledStart Start = "scaled" // He's for ReLU units and Glorot's for others
)
