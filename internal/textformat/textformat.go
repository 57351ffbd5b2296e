// Package textformat formats metrics, counts and summaries, so that the command and the report show the same text.
package textformat

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/percept/percept"
)

// Undefined is the text of a metric that is NaN or absent.
const Undefined = "-"

// FormatNumber returns value with 4 decimals if it is 0, 1 or of a magnitude in [0.001, 1), as an integer if its
// magnitude is in [1e4, 1e15), and otherwise with 5 significant digits.
func FormatNumber(value float64) string {
	switch magnitude := math.Abs(value); {
	case math.IsNaN(value):
		return Undefined
	case magnitude >= 1e4 && magnitude < 1e15:
		return strconv.FormatFloat(value, 'f', 0, 64)
	case magnitude >= 0.001 && magnitude < 1 || value == 0 || value == 1:
		return FormatFourDecimals(value)
	}
	return strconv.FormatFloat(value, 'g', 5, 64)
}

// FormatFourDecimals returns value with 4 decimals, and without a sign if they are all 0.
func FormatFourDecimals(value float64) string {
	if math.Abs(value) < 0.00005 {
		value = 0
	}
	return strconv.FormatFloat(value, 'f', 4, 64)
}

var metricOrder = []string{
	"rows", "accuracy", "precision", "recall", "log_loss", "auc", "pr_auc", "f1", "calibration_error",
	"mistakes", "perceptron_loss", "margin", "quantile_loss", "rmse", "mae", "r2",
}

// metricsInTargetUnits have the scale of the target, so a small value of one is not rounded to 0.
var metricsInTargetUnits = []string{"quantile_loss", "rmse", "mae"}

// ListMetrics returns the names of metrics in display order. It omits an undefined log loss.
func ListMetrics(metrics percept.Metrics) []string {
	return slices.DeleteFunc(slices.Clone(metricOrder), func(name string) bool {
		value, found := metrics[name]
		return !found || math.IsNaN(value) && name == "log_loss"
	})
}

// FormatMetric returns the text of metrics[name].
func FormatMetric(metrics percept.Metrics, name string) string {
	value, found := metrics[name]
	switch {
	case !found:
		return Undefined
	case (name == "rows" || name == "mistakes") && value == math.Trunc(value):
		return strconv.Itoa(int(value))
	case !slices.Contains(metricsInTargetUnits, name) && math.Abs(value) < 0.001:
		return FormatFourDecimals(value)
	}
	return FormatNumber(value)
}

// FormatCount returns count and noun, which takes a plural "s" unless count is 1.
func FormatCount(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

var stopFormats = map[percept.Stop]string{
	percept.Converged:   "Converged after %s",
	percept.EpochLimit:  "Ran %s",
	percept.EarlyStop:   "Stopped early, after %s",
	percept.Interrupted: "Interrupted after %s",
	percept.TimeLimit:   "Reached the time limit after %s",
}

// DescribeStop returns a sentence with the reason that training stopped, the epoch count and the best epoch.
func DescribeStop(info percept.Info) string {
	summary := info.Training
	epochs := FormatCount(summary.Epochs, "epoch")
	if info.Networks > 1 {
		return fmt.Sprintf("Blended %s, trained for up to %s.", FormatCount(info.Networks, "network"), epochs)
	}
	sentence := fmt.Sprintf(stopFormats[summary.Stop], epochs)
	if info.Algorithm == "perceptron" && summary.Stop != percept.Converged {
		sentence += ", and did not converge"
	}
	if summary.Kept != summary.Epochs {
		sentence += fmt.Sprintf("; epoch %d did best", summary.Kept)
	}
	return sentence + "."
}
