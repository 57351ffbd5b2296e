package pipeline

import (
	"github.com/percept/percept/internal/diagnostic"
)

// The codes of this package's diagnostics and errors.
const (
	TaskChosen             diagnostic.Code = "task-chosen"
	TaskAmbiguous          diagnostic.Code = "task-ambiguous"
	RowsDropped            diagnostic.Code = "rows-dropped"
	ZeroWeightRows         diagnostic.Code = "zero-weight-rows"
	NewClasses             diagnostic.Code = "new-classes"
	MissingClasses         diagnostic.Code = "missing-classes"
	ThresholdDropped       diagnostic.Code = "threshold-dropped"
	ThresholdNotTuned      diagnostic.Code = "threshold-not-tuned"
	TooFewRows             diagnostic.Code = "too-few-rows"
	RowsSubsampled         diagnostic.Code = "rows-subsampled"
	RowsSpilled            diagnostic.Code = "rows-spilled"
	HoldoutLimited         diagnostic.Code = "holdout-limited"
	UnfamiliarInput        diagnostic.Code = "unfamiliar-input"
	CheckpointAbsent       diagnostic.Code = "checkpoint-absent"
	CheckpointNotSaved     diagnostic.Code = "checkpoint-not-saved"
	TargetLeakage          diagnostic.Code = "target-leakage"
	TargetOutlier          diagnostic.Code = "target-outlier"
	TargetOutliersExcluded diagnostic.Code = "target-outliers-excluded"
	TrendContinued         diagnostic.Code = "trend-continued"
	DuplicateRows          diagnostic.Code = "duplicate-rows"
	NoBetterThanConstant   diagnostic.Code = "no-better-than-constant"
	NoBetterThanLinear     diagnostic.Code = "no-better-than-linear"
)
