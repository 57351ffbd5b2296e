package nn

import (
	"math"

	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/simd"
)

// A Loss is a loss function and its settings.
type Loss struct {
	Kind     LossKind
	Quantile float32 // the level q of the Quantile loss
}

// A LossKind is a formula, summed over the outputs. e is the output minus its target t.
// An output whose target is NaN has no loss and no gradient.
type LossKind uint8

const (
	// SquaredError is ½e².
	SquaredError LossKind = iota
	// CrossEntropy needs softmax or sigmoid outputs. It is computed
	// from the logits, so it stays exact where the outputs saturate.
	CrossEntropy
	// Absolute is |e|.
	Absolute
	// Huber is ½e² up to 1, and |e| - ½ beyond.
	Huber
	// Quantile is (1 - q)·e above the target, and -q·e below.
	Quantile
	// Poisson needs Exp outputs. It is half the deviance: e - t·log(output/t).
	Poisson
)

// A LossEvaluator computes a loss and its gradient for the rows of a workspace. Threads share it, each on a Range of its own.
type LossEvaluator struct {
	loss       Loss
	activation Activation
	data       *dataset.Dataset

	rowLosses       []rowLoss // [rows]
	maxLogits, sums []float32 // [rows] scratch
}

// NewLossEvaluator returns an evaluator for up to rowCount rows of a network with the given output activation.
func NewLossEvaluator(loss Loss, activation Activation, data *dataset.Dataset, rowCount int) *LossEvaluator {
	return &LossEvaluator{
		loss: loss, activation: activation, data: data,
		rowLosses: make([]rowLoss, rowCount), maxLogits: make([]float32, rowCount), sums: make([]float32, rowCount),
	}
}

// Evaluate replaces the logits y [rows, outputs] by the outputs, and sets gradient [rows, outputs] to ∂loss/∂logits.
// The targets are those of the first rows of queue. It records the losses for AddLosses, from index firstRow.
func (e *LossEvaluator) Evaluate(y, gradient *simd.Matrix, queue []int32, firstRow int) {
	rows := queue[:y.Rows]
	losses := e.rowLosses[firstRow:][:y.Rows]
	maxLogits := e.maxLogits[firstRow:]
	sums := e.sums[firstRow:]
	switch {
	case e.loss.Kind == SquaredError:
		e.activation.forwardOutput(y, maxLogits, sums)
		subtractTargets(gradient, y, e.data, rows)
		simd.Squares(sums, gradient)
		for i := range losses {
			losses[i] = rowLoss{term: sums[i] / 2, factor: 1}
		}
		e.activation.Backward(gradient, y)
	case e.loss.Kind != CrossEntropy:
		e.activation.forwardOutput(y, maxLogits, sums)
		e.evaluateElementwise(y, gradient, rows, losses)
	case e.activation == Softmax:
		for i, row := range rows {
			losses[i].term = getTargetLogit(y, i, e.data, row)
		}
		simd.Softmax(y, maxLogits, sums)
		for i := range losses {
			losses[i] = rowLoss{term: maxLogits[i] - losses[i].term, factor: sums[i]}
		}
		subtractTargets(gradient, y, e.data, rows)
	default:
		for i, row := range rows {
			losses[i] = rowLoss{term: computeLogisticLoss(y, i, e.data, row), factor: 1}
		}
		e.activation.forward(y)
		subtractTargets(gradient, y, e.data, rows)
	}
	if e.data.Weights != nil {
		e.applySampleWeights(gradient, rows, losses)
	}
}

// AddLosses adds the recorded losses of some rows to sum.
func (e *LossEvaluator) AddLosses(sum *LossSum, rows Range) {
	sum.addRows(e.rowLosses[rows.From:rows.To])
}

// SumLosses returns the sum of the recorded losses of some rows.
func (e *LossEvaluator) SumLosses(rows Range) float64 {
	sum := NewLossSum()
	e.AddLosses(&sum, rows)
	return sum.Total()
}

func (e *LossEvaluator) evaluateElementwise(y, gradient *simd.Matrix, rows []int32, losses []rowLoss) {
	for i, row := range rows {
		losses[i] = rowLoss{factor: 1}
		for unit := range y.Cols {
			loss, derivative := e.loss.evaluateOutput(*y.At(i, unit), e.data.Target(row, unit))
			losses[i].term += loss
			*gradient.At(i, unit) = derivative
		}
	}
	if e.loss.Kind != Poisson {
		e.activation.Backward(gradient, y)
	}
}

func (e *LossEvaluator) applySampleWeights(gradient *simd.Matrix, rows []int32, losses []rowLoss) {
	for i, row := range rows {
		weight := e.data.Weights[row]
		losses[i] = rowLoss{term: weight * (losses[i].term + float32(math.Log(float64(losses[i].factor)))), factor: 1}
		gradientRow := gradient.RowRange(i, i+1)
		simd.Scale(&gradientRow, float64(weight))
	}
}

// evaluateOutput returns an elementwise loss and its derivative by the output. For Poisson, the derivative is by the logit.
func (l Loss) evaluateOutput(output, target float32) (loss, derivative float32) {
	e := output - target
	switch {
	case isMissing(target):
		return 0, 0
	case l.Kind == Poisson && target <= 0:
		return e, e
	case l.Kind == Poisson:
		return e - target*float32(math.Log(max(float64(output), 1e-18)/float64(target))), e
	case l.Kind == Huber:
		derivative = min(max(e, -1), 1)
		return derivative * (e - derivative/2), derivative
	case l.Kind == Quantile:
		derivative = applyThreshold(e, 0, l.Quantile) - l.Quantile
		return derivative * e, derivative
	default:
		derivative = applyThreshold(e, -1, 0)
		return derivative * e, derivative
	}
}

// getTargetLogit returns the logit in row i of the class of data's row, or the mean logit under its target probabilities.
func getTargetLogit(logits *simd.Matrix, i int, data *dataset.Dataset, row int32) (mean float32) {
	if data.Labels != nil {
		return *logits.At(i, int(data.Labels[row]))
	}
	for unit := range logits.Cols {
		mean += data.Target(row, unit) * *logits.At(i, unit)
	}
	return mean
}

// computeLogisticLoss returns Σ log(1 + eᶻ) - t·z over the logits z in row i, with the targets t of data's row.
func computeLogisticLoss(logits *simd.Matrix, i int, data *dataset.Dataset, row int32) float32 {
	// One logarithm serves the product of every 1 + e^-|z|. excess is that product minus 1, which preserves tiny terms.
	var sum, excess float64
	for unit := range logits.Cols {
		target := data.Target(row, unit)
		if isMissing(target) {
			continue
		}
		z := float64(*logits.At(i, unit))
		sum += max(z, 0) - float64(target)*z
		excess += (1 + excess) * math.Exp(-math.Abs(z))
		if excess > maxProduct {
			sum += math.Log1p(excess)
			excess = 0
		}
	}
	return float32(sum + math.Log1p(excess))
}

// subtractTargets sets dst = y - targets, or 0 where the target is missing. The padding of dst stays 0.
func subtractTargets(dst, y *simd.Matrix, data *dataset.Dataset, rows []int32) {
	if data.Labels != nil {
		simd.Subtract(dst, y, data.OffValue)
		for i, row := range rows {
			label := int(data.Labels[row])
			*dst.At(i, label) = *y.At(i, label) - 1
		}
		return
	}
	for col := 0; col < y.Cols; col += simd.Panel {
		panel := col / simd.Panel
		width := min(simd.Panel, y.Cols-col)
		for i, row := range rows {
			differences := dst.Line(i, panel)[:width]
			outputs := y.Line(i, panel)[:width]
			for j, target := range data.Values[int(row)*y.Cols+col:][:width] {
				if isMissing(target) {
					differences[j] = 0
				} else {
					differences[j] = outputs[j] - target
				}
			}
		}
	}
}

// isMissing reports whether target is NaN.
func isMissing(target float32) bool { return math.IsNaN(float64(target)) }
