package train

import (
	"context"
	"iter"
	"slices"
	"testing"

	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/statecodec"
)

// A fakeLearner fits one weight to the mean of targets by gradient descent on (weight - target)²/2, and records its steps.
type fakeLearner struct {
	targets []float32
	weight  float32

	pendingGradient float32
	visitedTargets  []float32
	batchSizes      []int
	learningRates   []float64

	afterStep func()                  // optional
	endEpoch  func() (converged bool) // optional
}

// newFakeLearner returns a learner in which the target of row i is i.
func newFakeLearner(rowCount int) *fakeLearner { return &fakeLearner{targets: makeSequence(rowCount)} }

func makeSequence(length int) (values []float32) {
	for i := range length {
		values = append(values, float32(i))
	}
	return values
}

func (l *fakeLearner) Step(rowIndices []int32, rowCount int, learningRate float64) float64 {
	loss := l.AccumulateGradient(rowIndices, rowCount)
	l.ApplyGradient(func([]float32) {}, rowCount, learningRate)
	return loss
}

func (l *fakeLearner) AccumulateGradient(rowIndices []int32, rowCount int) float64 {
	for _, row := range rowIndices[:rowCount] {
		l.pendingGradient += l.weight - l.targets[row]
		l.visitedTargets = append(l.visitedTargets, l.targets[row])
	}
	return l.sumLosses(rowIndices[:rowCount])
}

func (l *fakeLearner) ApplyGradient(reduce func([]float32), rowCount int, learningRate float64) {
	gradient := []float32{l.pendingGradient}
	reduce(gradient)
	l.weight -= float32(learningRate) * gradient[0] / float32(rowCount)
	l.pendingGradient = 0
	l.batchSizes = append(l.batchSizes, rowCount)
	l.learningRates = append(l.learningRates, learningRate)
	if l.afterStep != nil {
		l.afterStep()
	}
}

func (l *fakeLearner) sumLosses(rowIndices []int32) (sum float64) {
	for _, row := range rowIndices {
		residual := float64(l.weight - l.targets[row])
		sum += residual * residual / 2
	}
	return sum
}

func (l *fakeLearner) ComputeLoss(rowIndices []int32) float64 {
	return l.sumLosses(rowIndices) / float64(len(rowIndices))
}

func (l *fakeLearner) EndEpoch([]int32) bool                 { return l.endEpoch != nil && l.endEpoch() }
func (l *fakeLearner) AppendWeights(dst []float32) []float32 { return append(dst, l.weight) }
func (l *fakeLearner) SetWeights(weights []float32)          { l.weight = weights[0] }

func (l *fakeLearner) SerializeState(codec *statecodec.Codec) { l.transformWeights(codec.Float32s) }

func (l *fakeLearner) AverageParameters(average func([]float32)) { l.transformWeights(average) }

func (l *fakeLearner) transformWeights(transform func([]float32)) {
	weights := l.AppendWeights(nil)
	transform(weights)
	l.SetWeights(weights)
}

// scriptWeights makes each epoch end with the next of weights.
func (l *fakeLearner) scriptWeights(weights ...float32) {
	l.endEpoch = func() bool {
		l.weight = weights[0]
		weights = weights[1:]
		return false
	}
}

// cancelAfterSteps returns a context that l cancels when it has taken stepCount steps.
func (l *fakeLearner) cancelAfterSteps(parent context.Context, stepCount int) context.Context {
	ctx, cancel := context.WithCancel(parent)
	l.afterStep = func() {
		if len(l.batchSizes) == stepCount {
			cancel()
		}
	}
	return ctx
}

// A fakeBlockSource gives learner its original targets in blocks of blockSize rows.
type fakeBlockSource struct {
	learner   *fakeLearner
	rowCount  int
	blockSize int
	err       error // if not nil, it replaces the second block

	openCount int // the number of iterators that have started and not returned
}

func (s *fakeBlockSource) RowCount() int { return s.rowCount }

func (s *fakeBlockSource) Blocks(bool, uint64) iter.Seq2[int, error] {
	return func(yield func(int, error) bool) {
		allTargets := s.learner.targets
		s.openCount++
		defer func() {
			s.learner.targets = allTargets
			s.openCount--
		}()
		for block := range slices.Chunk(allTargets, s.blockSize) {
			s.learner.targets = block
			if !yield(len(block), nil) {
				return
			}
			if s.err != nil {
				yield(0, s.err)
				return
			}
		}
	}
}

// A fakeCheckpointer records every state in memory.
type fakeCheckpointer struct {
	states    [][]int32
	alwaysDue bool
}

func (c *fakeCheckpointer) IsDue() bool            { return c.alwaysDue }
func (c *fakeCheckpointer) PutState(state []int32) { c.states = append(c.states, state) }

func (c *fakeCheckpointer) LatestState() []int32 {
	if len(c.states) == 0 {
		return nil
	}
	return c.states[len(c.states)-1]
}

func newConfig(rowCount, batchSize, epochCount int) Config {
	return Config{
		TrainRows:    dataset.MakeIndices(rowCount),
		BatchSize:    batchSize,
		Epochs:       epochCount,
		LearningRate: 0.125,
		Seed:         1,
	}
}

func mustRun(t *testing.T, learner Learner, config Config) Result {
	t.Helper()
	result, err := Run(t.Context(), learner, config)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func assertStop(t *testing.T, result Result, expectedStop Stop, expectedEpochCount int) {
	t.Helper()
	if result.Stop != expectedStop || len(result.History) != expectedEpochCount {
		t.Errorf("stopped with %q after %d epochs, expected %q after %d",
			result.Stop, len(result.History), expectedStop, expectedEpochCount)
	}
}

func assertSlicesEqual[T comparable](t *testing.T, name string, actual, expected []T) {
	t.Helper()
	if !slices.Equal(actual, expected) {
		t.Errorf("%s: got %v, expected %v", name, actual, expected)
	}
}

func sortValues(values []float32) []float32 { return slices.Sorted(slices.Values(values)) }

func listTrainingLosses(result Result) (losses []float64) {
	for _, epoch := range result.History {
		losses = append(losses, epoch.Loss)
	}
	return losses
}
