// Package linear trains a single layer of units one row at a time: the perceptron,
// in its primal and dual forms, and the stochastic delta rule.
//
// Such a layer has few units and many inputs, so the weights of a unit are a matrix row and
// a score is a dot product. This is the transpose of a network's layout.
package linear

import (
	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/statecodec"
)

// A form is the representation of the weights: one for each input (primal), or one for each training row (dual).
type form interface {
	// computeScores sets the score of each unit for row rowIndices[0], which becomes the current row.
	// It may prefetch the rows that follow.
	computeScores(scores []float32, rowIndices []int32)
	// addCurrentRow adds factor times the current row to one unit of dst.
	addCurrentRow(dst *layer, unit int, factor float32)
	// serializeState serializes the state of the form, excluding its layer.
	serializeState(codec *statecodec.Codec)
}

// A Learner applies a Rule to each unit, one row at a time.
type Learner struct {
	dataset *dataset.Dataset
	rule    Rule
	form    form
	layer   *layer

	// Scores and Corrections hold the value of each unit for the row of the last step.
	Scores, Corrections []float32

	// weightedUpdates is the sum of each update times the number of steps before it, or nil without averaging.
	// The average weights are layer - weightedUpdates/stepCount.
	weightedUpdates *layer
	stepCount       int
	pocket          *pocket // nil unless EnablePocket was called
	updatedInEpoch  bool
}

// NewPrimal returns a learner with a weight of 0 for each input.
func NewPrimal(set *dataset.Dataset, rule Rule) *Learner {
	l := newLearner(set, rule, newLayer(set.OutputCount, set.Cols, set.IsSparse()))
	l.form = newPrimal(&set.Inputs, l.layer, rule != Delta)
	return l
}

// NewDual returns a learner with a weight α·t of 0 for each row of set.
func NewDual(set *dataset.Dataset, rule Rule, kernel Kernel) *Learner {
	l := newLearner(set, rule, newLayer(set.OutputCount, set.Rows, false))
	l.form = newDual(&set.Inputs, l.layer, kernel)
	return l
}

func newLearner(set *dataset.Dataset, rule Rule, parameters *layer) *Learner {
	return &Learner{
		dataset:     set,
		rule:        rule,
		layer:       parameters,
		Scores:      make([]float32, set.OutputCount),
		Corrections: make([]float32, set.OutputCount),
	}
}

// Step updates the weights from row rowIndices[0], and returns its loss times its row weight.
// The loss is half the squared error under Delta. Otherwise it is 1 if any unit was corrected, and 0 if none was.
func (l *Learner) Step(rowIndices []int32, _ int, learningRate float64) float64 {
	loss := l.evaluateRow(rowIndices)
	if loss != 0 {
		learningRate *= l.dataset.Weight(rowIndices[0])
		for unit, correction := range l.Corrections {
			if correction == 0 {
				continue
			}
			factor := float32(learningRate) * correction
			l.form.addCurrentRow(l.layer, unit, factor)
			if l.weightedUpdates != nil {
				l.form.addCurrentRow(l.weightedUpdates, unit, factor*float32(l.stepCount))
			}
		}
		l.updatedInEpoch = true
		if l.pocket != nil && len(l.pocket.rowIndices) <= maxRowsForPocketPerUpdate {
			l.updatePocket()
		}
	}
	l.stepCount++
	return loss
}

// evaluateRow sets Scores and Corrections for row rowIndices[0], and returns its loss.
func (l *Learner) evaluateRow(rowIndices []int32) float64 {
	l.dataset.Prefetch(rowIndices)
	l.form.computeScores(l.Scores, rowIndices)
	var squaredError float64
	for unit, score := range l.Scores {
		correction := l.rule.computeCorrection(score, l.dataset.Target(rowIndices[0], unit))
		l.Corrections[unit] = correction
		squaredError += float64(correction) * float64(correction)
	}
	if l.rule == Delta {
		return squaredError / 2 * l.dataset.Weight(rowIndices[0])
	}
	if squaredError > 0 {
		return l.dataset.Weight(rowIndices[0])
	}
	return 0
}

// EndEpoch reports whether a perceptron made no update in the epoch and classifies all of rowIndices correctly.
func (l *Learner) EndEpoch(rowIndices []int32) bool {
	updated := l.updatedInEpoch
	l.updatedInEpoch = false
	if l.pocket != nil {
		l.updatePocket()
	}
	// An epoch that samples with replacement may have skipped a misclassified row.
	return l.rule != Delta && !updated && l.ComputeLoss(rowIndices) == 0
}

// ComputeLoss returns the mean loss of rowIndices.
func (l *Learner) ComputeLoss(rowIndices []int32) float64 {
	var lossSum float64
	for i := range rowIndices {
		lossSum += l.evaluateRow(rowIndices[i:])
	}
	return lossSum / float64(len(rowIndices))
}

// AppendWeights appends the weights of each unit to dst, and then the biases.
func (l *Learner) AppendWeights(dst []float32) []float32 { return l.layer.appendParameters(dst) }

// SetWeights is the inverse of AppendWeights, for the primal form only.
func (l *Learner) SetWeights(weights []float32) { l.layer.setParameters(weights) }

// GetFinalWeights returns the pocket weights or the average weights if either is enabled, and otherwise the current weights.
func (l *Learner) GetFinalWeights() []float32 {
	switch {
	case l.pocket != nil:
		return l.pocket.weights
	case l.weightedUpdates != nil && l.stepCount > 0:
		return l.computeAverageWeights()
	}
	return l.AppendWeights(nil)
}
