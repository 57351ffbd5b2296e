package train

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/percept/percept/internal/statecodec"
)

// A quadraticLearner minimizes Σ 2^i·(w[i] - i)²/2, whose condition number is 2^(len(w)-1).
type quadraticLearner struct {
	Learner // nil; L-BFGS does not call the remaining methods
	weights []float32
}

func newQuadraticLearner() *quadraticLearner { return &quadraticLearner{weights: make([]float32, 10)} }

func (l *quadraticLearner) ComputeGradient(dst []float32, _ []int32) (float64, []float32) {
	var loss float64
	for i, weight := range l.weights {
		curvature := math.Exp2(float64(i))
		residual := float64(weight) - float64(i)
		loss += curvature * residual * residual / 2
		dst = append(dst, float32(curvature*residual))
	}
	return loss, dst
}

func (l *quadraticLearner) ComputeLoss([]int32) float64 {
	loss, _ := l.ComputeGradient(nil, nil)
	return loss
}

func (l *quadraticLearner) AppendWeights(dst []float32) []float32  { return append(dst, l.weights...) }
func (l *quadraticLearner) SetWeights(weights []float32)           { copy(l.weights, weights) }
func (l *quadraticLearner) SerializeState(codec *statecodec.Codec) { codec.Float32s(l.weights) }

func TestLBFGSMinimizesAnIllConditionedQuadratic(t *testing.T) {
	learner := newQuadraticLearner()
	result := mustRun(t, NewLBFGS(learner), newConfig(2, 2, 100)) // gradient descent would need thousands of steps
	if result.Stop != Converged {
		t.Errorf("stopped with %q, expected %q", result.Stop, Converged)
	}
	isClose := func(actual, expected float32) bool { return math.Abs(float64(actual-expected)) < 1e-4 }
	if expected := makeSequence(10); !slices.EqualFunc(learner.weights, expected, isClose) {
		t.Errorf("got weights %v, expected %v", learner.weights, expected)
	}
	losses := listTrainingLosses(result)
	for i := 1; i < len(losses); i++ {
		if losses[i] >= losses[i-1] {
			t.Errorf("the loss did not decrease in epoch %d: %v", i+1, losses)
		}
	}
}

func TestLBFGSResumesWithItsCorrectionPairs(t *testing.T) {
	config := newConfig(2, 2, lbfgsHistorySize+5)
	expected := newQuadraticLearner()
	mustRun(t, NewLBFGS(expected), config)

	config.Checkpointer = new(fakeCheckpointer)
	config.StopAfter = 7
	mustRun(t, NewLBFGS(newQuadraticLearner()), config)
	config.StopAfter = 0
	resumed := newQuadraticLearner()
	mustRun(t, NewLBFGS(resumed), config)
	assertSlicesEqual(t, "weights", resumed.weights, expected.weights)
}

func TestLBFGSReportsANonFiniteInitialLoss(t *testing.T) {
	learner := newQuadraticLearner()
	learner.weights[0] = float32(math.NaN())
	if _, err := Run(t.Context(), NewLBFGS(learner), newConfig(2, 2, 10)); !errors.Is(err, ErrDiverged) {
		t.Errorf("got %v, expected ErrDiverged", err)
	}
}
