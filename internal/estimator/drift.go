package estimator

import (
	"context"
	"math"
	"slices"

	"github.com/percept/percept/internal/model"
	"github.com/percept/percept/internal/parallel"
	"github.com/percept/percept/internal/split"
	"github.com/percept/percept/internal/target"
)

// ValidatesAcrossDrift reports whether the run is a regression that is validated on later rows. The level of those rows is
// one draw of the target's drift, which an epoch or a blend could match by luck that no refit would repeat.
func (in RunInput) ValidatesAcrossDrift() bool {
	return in.Options.TimeColumn != "" && in.Data.Target.Task == target.Regress && len(in.ValidationRows) > 0
}

// newDriftFreeLoss returns a stop metric for such a run: the squared error of the validation rows around
// the mean error of each time span, plus the squared mean error of each time span of the training rows.
func (l loop) newDriftFreeLoss(in RunInput) func() float64 {
	const validationSpanCount, trainSpanCount, maxTrainRows = 4, 16, 4000
	sortByTime := func(rows []int32) []int32 { return slices.Concat(slices.Collect(in.Splitter.Blocks(rows, 0))...) }
	validationRows := sortByTime(in.ValidationRows)
	trainRows := sortByTime(split.Sample(in.TrainRows, maxTrainRows))
	return func() float64 {
		scorer := l.buildScorer(l.learner.AppendWeights(nil))
		within, _ := in.decomposeError(scorer, validationRows, validationSpanCount)
		_, between := in.decomposeError(scorer, trainRows, trainSpanCount)
		return within + between
	}
}

// decomposeError divides the mean squared error of the standardized targets of rows
// into the parts within and between spanCount equal ranges of them.
func (in RunInput) decomposeError(scorer model.Scorer, rows []int32, spanCount int) (within, between float64) {
	predictions, err := scorer.PredictEncoded(context.Background(), in.Data.Table, &in.Data.Inputs, rows, in.ThreadCount)
	if err != nil {
		return math.Inf(1), math.Inf(1)
	}
	const minSpanRows = 10
	spanCount = max(min(spanCount, len(rows)/minSpanRows), 1)
	width := scorer.Rule.UnitCount
	for unit, spread := range scorer.Rule.Target.Spread {
		for span := range spanCount {
			var count, sum, squares float64
			start, end := parallel.Partition(len(rows), 1, span, spanCount)
			for i := start; i < end; i++ {
				residual := (in.Data.Targets.Values[int(rows[i])*width+unit] - predictions.Outputs[i*width+unit]) / spread
				if !math.IsNaN(residual) {
					count++
					sum += residual
					squares += residual * residual
				}
			}
			meanSquares := sum * sum / max(count, 1)
			between += meanSquares / float64(len(rows))
			within += (squares - meanSquares) / float64(len(rows))
		}
	}
	return within, between
}
