package pipeline

import (
	"context"
	"math"
	"slices"

	"github.com/percept/percept/internal/estimator"
	"github.com/percept/percept/internal/model"
	"github.com/percept/percept/internal/split"
)

// computeMeanOutputs returns model.Scores.MeanOutputs from the scored predictions of a run, or from a sample of its training
// rows if that is larger. After fine-tuning it also averages over the earlier model's rows, or is nil if their means are unknown.
func (p pipeline) computeMeanOutputs(
	ctx context.Context, spec model.Spec, predictions *model.Predictions, input estimator.RunInput,
) []float64 {
	const sampleSize = 2000
	const minRowCount = 5 // a mean of fewer rows could reveal one of them
	if sample := split.Sample(input.TrainRows, sampleSize); len(sample) > predictions.Len() {
		sampled, err := model.New(spec).PredictRows(ctx, p.problem.table, sample, input.ThreadCount)
		if err == nil { // otherwise the scored rows suffice
			predictions = sampled
		}
	}
	means := make([]float64, predictions.Rule.OutputWidth())
	for i := range predictions.Len() {
		for j, output := range predictions.GetOutputs(i) {
			means[j] += output / float64(predictions.Len())
		}
	}
	var earlierMeans []float64
	if input.FineTuning != nil {
		earlierMeans = input.FineTuning.Model.Training.MeanOutputs
		if len(earlierMeans) != len(means) || input.FineTuning.NewClasses != nil {
			return nil
		}
		earlierRowCount := input.FineTuning.Model.CountRowsSeen()
		earlierWeight := float64(earlierRowCount) / float64(earlierRowCount+input.CountTrainRows())
		for j, earlier := range earlierMeans {
			means[j] += earlierWeight * (earlier - means[j])
		}
	}
	if predictions.Len() < minRowCount || slices.ContainsFunc(means, math.IsNaN) {
		return earlierMeans
	}
	return means
}
