package ensemble

import (
	"context"

	"github.com/percept/percept/internal/estimator"
)

// TrainLinearBaseline trains the linear member alone, for a quantile or, with 0, for the task's default loss.
func TrainLinearBaseline(ctx context.Context, in estimator.RunInput, quantile float64) (estimator.RunResult, error) {
	var auto Auto
	if quantile > 0 {
		auto = Auto{Loss: estimator.Quantile, Quantile: quantile}
	}
	run := newLinearConfig(in, auto.newBaseConfig(in)).newRun()
	run.EarlyStopping = estimator.EarlyStopping{DefaultPatience: 5}
	return run.Train(ctx, in)
}
