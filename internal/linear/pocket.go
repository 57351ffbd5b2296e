package linear

import "slices"

// maxRowsForPocketPerUpdate is the largest row count for which the weights are evaluated after every update,
// which takes quadratic time. With more rows, they are evaluated only at the end of each epoch.
const maxRowsForPocketPerUpdate = 1000

// A pocket holds the weights that have misclassified the fewest of rowIndices so far.
type pocket struct {
	rowIndices []int32
	weights    []float32
	errorCount int
	scores     []float32 // a buffer, so that Learner.Scores is preserved
}

// EnablePocket makes l retain the weights that misclassify the fewest of rowIndices.
func (l *Learner) EnablePocket(rowIndices []int32) {
	l.pocket = &pocket{rowIndices: rowIndices, errorCount: len(rowIndices) + 1, scores: make([]float32, len(l.Scores))}
	l.updatePocket()
}

// updatePocket stores the current weights in the pocket if they make fewer errors than the stored ones.
func (l *Learner) updatePocket() {
	p := l.pocket
	errorCount := 0
	for i := 0; i < len(p.rowIndices) && errorCount < p.errorCount; i++ {
		l.form.computeScores(p.scores, p.rowIndices[i:])
		if !l.isCorrect(p.scores, p.rowIndices[i]) {
			errorCount++
		}
	}
	if errorCount < p.errorCount {
		p.weights = l.AppendWeights(p.weights[:0])
		p.errorCount = errorCount
	}
}

// isCorrect reports whether scores predict the class of row.
func (l *Learner) isCorrect(scores []float32, row int32) bool {
	if len(scores) > 1 {
		predictedClass := max(slices.Index(scores, slices.Max(scores)), 0)
		return l.dataset.Target(row, predictedClass) > 0
	}
	predictsPositive := scores[0] > 0 || scores[0] == 0 && l.rule == Margin
	return predictsPositive == (l.dataset.Target(row, 0) > 0)
}
