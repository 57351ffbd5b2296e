package metric

import "math"

// RMSE returns the root of the mean squared error.
func RMSE(truth, predicted []float64) float64 {
	var largest, squares float64 // in units of the largest error, squares cannot overflow
	for i, y := range truth {
		largest = max(largest, math.Abs(y-predicted[i]))
	}
	for i := 0; i < len(truth) && largest > 0; i++ {
		e := (truth[i] - predicted[i]) / largest
		squares += e * e
	}
	return largest * math.Sqrt(squares/float64(len(truth)))
}

// MAE returns the mean absolute error.
func MAE(truth, predicted []float64) (mean float64) {
	for i, y := range truth {
		mean += math.Abs(y-predicted[i]) / float64(len(truth))
	}
	return mean
}

// QuantileLoss returns the mean pinball loss, which is least for predictions of that quantile.
func QuantileLoss(truth, predicted []float64, level float64) (mean float64) {
	for i, y := range truth {
		mean += max(level*(y-predicted[i]), (1-level)*(predicted[i]-y)) / float64(len(truth))
	}
	return mean
}

// R2 returns the share of the variance that the predictions explain.
func R2(truth, predicted []float64) float64 {
	var mean float64
	for i, y := range truth {
		mean += (y - mean) / float64(i+1)
	}
	constant := make([]float64, len(truth))
	for i := range constant {
		constant[i] = mean
	}
	deviation := RMSE(truth, constant)
	if deviation == 0 {
		return math.NaN()
	}
	return 1 - math.Pow(RMSE(truth, predicted)/deviation, 2)
}
