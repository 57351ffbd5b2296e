package config

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/target"
)

// Unbounded is the upper limit of CheckRange for an option that only needs to be finite.
const Unbounded = math.MaxFloat32

// RejectIf returns an invalid-setting error if condition holds, and nil otherwise.
func RejectIf(condition bool, format string, args ...any) error {
	if !condition {
		return nil
	}
	return diagnostic.SettingErrorf(format, args...)
}

// CheckChoice returns an error unless value is empty or among choices.
func CheckChoice[T ~string](option diagnostic.Option, value T, choices ...T) error {
	if value == "" || slices.Contains(choices, value) {
		return nil
	}
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = string(choice)
	}
	return diagnostic.SettingErrorf("%s %q is not one of %s", option, value, strings.Join(names, ", "))
}

// CheckRange returns an error unless 0 <= value < limit.
func CheckRange(option diagnostic.Option, value, limit float64) error {
	switch {
	case value >= 0 && value < limit:
		return nil
	case limit == Unbounded:
		return diagnostic.SettingErrorf("%s must be finite and >= 0, got %g", option, value)
	}
	return diagnostic.SettingErrorf("%s must be >= 0 and < %g, got %g", option, limit, value)
}

// CheckRangeOrNone is CheckRange for an option that may also be None.
func CheckRangeOrNone(option diagnostic.Option, value, limit float64) error {
	if value == None {
		return nil
	}
	return CheckRange(option, value, limit)
}

// Validate returns an error for options that are invalid for any data and any algorithm.
func (o Options) Validate() error {
	const maxRestarts, maxReplayRows = 1e6, 100_000_000
	for _, class := range slices.Sorted(maps.Keys(o.ClassWeights)) {
		if err := CheckRange(ClassWeightsOption, o.ClassWeights[class], Unbounded); err != nil {
			return fmt.Errorf("class %q: %w", class, err)
		}
	}
	_, thresholdErr := ParseThresholdGoal(o.Threshold)
	return cmp.Or(
		thresholdErr,
		RejectIf(o.Balanced && o.ClassWeights != nil, "%s and %s are mutually exclusive", BalancedOption, ClassWeightsOption),
		RejectIf(o.GroupColumn != "" && o.TimeColumn != "", "%s and %s are mutually exclusive", GroupOption, TimeOrderOption),
		CheckChoice(StopMetricOption, o.StopMetric, "accuracy", "log_loss", "auc", "pr_auc", "f1", "rmse", "mae", "r2"),
		RejectIf(o.TimeBudget < 0, "%s must be >= 0, got %v", TimeOption, o.TimeBudget),
		CheckChoice(TaskOption, o.Task, target.Classify, target.Regress, target.Multilabel),
		CheckChoice(ScaleOption, o.Scale, ScaleAuto, ScaleNone),
		CheckChoice(OrderOption, o.Order, Shuffled, FileOrder, RandomOrder),
		CheckChoice(PrecisionOption, o.Precision, Float32, BFloat16),
		CheckRangeOrNone(HoldoutOption, o.Holdout, 1),
		CheckRangeOrNone(EpochsOption, float64(o.Epochs), Unbounded),
		CheckRangeOrNone(PatienceOption, float64(o.Patience), Unbounded),
		RejectIf(o.RequestsEarlyStopping() && o.Holdout == None,
			"early stopping (%s, %s) requires validation rows, but %s leaves none",
			PatienceOption, StopMetricOption, HoldoutOption),
		CheckRange(ToleranceOption, o.Tolerance, Unbounded),
		CheckRange(RestartsOption, float64(o.Restarts), maxRestarts),
		RejectIf(o.ReplayRowCount < None || o.ReplayRowCount > maxReplayRows,
			"%s must be from 0 to %d, got %d", RehearseOption, maxReplayRows, o.ReplayRowCount),
		CheckRange(SyncEveryOption, float64(o.SyncInterval), Unbounded),
	)
}
