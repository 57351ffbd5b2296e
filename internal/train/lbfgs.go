package train

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"

	"github.com/percept/percept/internal/statecodec"
)

// A Differentiable is a Learner that can compute the gradient of its objective.
type Differentiable interface {
	Learner
	// ComputeGradient returns the objective over rowIndices, and appends its gradient to dst.
	ComputeGradient(dst []float32, rowIndices []int32) (float64, []float32)
}

// NewLBFGS returns a Learner whose Step is one L-BFGS iteration over all rows.
// It ignores the learning rate, and converges when the line search cannot decrease the loss.
func NewLBFGS(learner Differentiable) Learner { return &lbfgs{Differentiable: learner} }

const (
	lbfgsHistorySize        = 15
	maxLineSearchIterations = 50
)

// lbfgs stores its own correction pairs, because the state of gonum's L-BFGS cannot be serialized.
type lbfgs struct {
	Differentiable
	current     iterate
	corrections []iterate // the differences s (weights) and y (gradient) between consecutive iterates, oldest first
	converged   bool
	buffer      []float32
}

// An iterate is a point in weight space, with the loss and the gradient there.
type iterate struct {
	weights  []float64
	gradient []float64
	loss     float64
}

func (l *lbfgs) Step(rowIndices []int32, rowCount int, _ float64) float64 {
	rowIndices = rowIndices[:rowCount]
	initialWeights := l.AppendWeights(nil)
	if l.current.weights == nil {
		l.current = l.evaluateAt(convertFloats[float64](nil, initialWeights), rowIndices)
		if math.IsInf(l.current.loss, 0) {
			return l.current.loss
		}
	}
	initialLoss := l.current.loss
	next, found := l.searchLine(rowIndices)
	decreased := found && next.loss < initialLoss
	l.converged = !decreased
	if decreased {
		l.advanceTo(next)
	} else {
		l.SetWeights(initialWeights)
	}
	return initialLoss * float64(rowCount)
}

// advanceTo makes next the current iterate, and records the correction pair.
func (l *lbfgs) advanceTo(next iterate) {
	correction := iterate{weights: slices.Clone(next.weights), gradient: slices.Clone(next.gradient)}
	floats.Sub(correction.weights, l.current.weights)
	floats.Sub(correction.gradient, l.current.gradient)
	expiredCount := max(len(l.corrections)+1-lbfgsHistorySize, 0)
	l.corrections = append(l.corrections[expiredCount:], correction)
	l.current = next
}

// searchLine searches along the descent direction for an iterate that satisfies the Wolfe conditions.
func (l *lbfgs) searchLine(rowIndices []int32) (candidate iterate, found bool) {
	direction := l.computeDirection()
	derivative := floats.Dot(direction, l.current.gradient)
	if !(derivative < 0) {
		return candidate, false
	}
	stepSize := 1.0
	evaluatedStepSize := 0.0
	var search optimize.Bisection
	search.Init(l.current.loss, derivative, stepSize)
	for range maxLineSearchIterations {
		if stepSize != evaluatedStepSize {
			weights := floats.AddScaledTo(make([]float64, len(direction)), l.current.weights, stepSize, direction)
			candidate = l.evaluateAt(weights, rowIndices)
			evaluatedStepSize = stepSize
		}
		operation, nextStepSize, err := search.Iterate(candidate.loss, floats.Dot(direction, candidate.gradient))
		if err != nil || operation == optimize.MajorIteration {
			return candidate, err == nil
		}
		stepSize = nextStepSize
	}
	return candidate, false
}

// computeDirection returns -H·gradient by the two-loop recursion, where H estimates the inverse Hessian.
func (l *lbfgs) computeDirection() []float64 {
	direction := floats.ScaleTo(make([]float64, len(l.current.gradient)), -1, l.current.gradient)
	if len(l.corrections) == 0 {
		return floats.ScaleTo(direction, 1/floats.Norm(direction, 2), direction)
	}
	alphas := make([]float64, len(l.corrections))
	for i, correction := range slices.Backward(l.corrections) {
		alphas[i] = floats.Dot(correction.weights, direction) / floats.Dot(correction.weights, correction.gradient)
		floats.AddScaled(direction, -alphas[i], correction.gradient)
	}
	latest := l.corrections[len(l.corrections)-1]
	floats.Scale(floats.Dot(latest.weights, latest.gradient)/floats.Dot(latest.gradient, latest.gradient), direction)
	for i, correction := range l.corrections {
		beta := floats.Dot(correction.gradient, direction) / floats.Dot(correction.weights, correction.gradient)
		floats.AddScaled(direction, alphas[i]-beta, correction.weights)
	}
	return direction
}

// evaluateAt gives the learner weights, and computes the loss and the gradient over rowIndices.
func (l *lbfgs) evaluateAt(weights []float64, rowIndices []int32) iterate {
	l.buffer = convertFloats(l.buffer, weights)
	l.Differentiable.SetWeights(l.buffer)
	loss, gradient := l.ComputeGradient(l.buffer[:0], rowIndices)
	l.buffer = gradient
	if math.IsNaN(loss) || slices.ContainsFunc(gradient, isNonFinite) {
		loss = math.Inf(1) // makes the line search backtrack
	}
	return iterate{weights: weights, gradient: convertFloats[float64](nil, gradient), loss: loss}
}

func (l *lbfgs) EndEpoch([]int32) bool { return l.converged }

// SetWeights also discards the correction pairs, which describe the curvature near the old weights.
func (l *lbfgs) SetWeights(weights []float32) {
	l.Differentiable.SetWeights(weights)
	l.current = iterate{}
	l.corrections = nil
}

func (l *lbfgs) SerializeState(codec *statecodec.Codec) {
	l.Differentiable.SerializeState(codec)
	codec.Bools(&l.converged)
	l.current.serializeState(codec)
	statecodec.SliceLength(codec, &l.corrections)
	for i := range l.corrections {
		l.corrections[i].serializeState(codec)
	}
}

func (it *iterate) serializeState(codec *statecodec.Codec) {
	codec.Float64s(&it.loss)
	for _, vector := range []*[]float64{&it.weights, &it.gradient} {
		statecodec.SliceLength(codec, vector)
		for i := range *vector {
			codec.Float64s(&(*vector)[i])
		}
	}
}

// convertFloats returns src converted to another precision, in the storage of buffer if it is large enough.
func convertFloats[To, From float32 | float64](buffer []To, src []From) []To {
	converted := slices.Grow(buffer[:0], len(src))
	for _, x := range src {
		converted = append(converted, To(x))
	}
	return converted
}
