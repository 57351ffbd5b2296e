package target

import "github.com/percept/percept/internal/diagnostic"

// The codes of the package's errors. None is diagnostic.InvalidSetting, since each depends on the data.
const (
	// SingleClass reports a target with one class.
	SingleClass diagnostic.Code = "single-class"
	// TooManyClasses reports a target with too many classes for its rows.
	TooManyClasses diagnostic.Code = "too-many-classes"
	// PositiveNeedsTwoClasses reports a positive class for a target with more than two classes.
	PositiveNeedsTwoClasses diagnostic.Code = "positive-needs-two-classes"
	// UnknownPositiveClass reports a positive class that the target does not have.
	UnknownPositiveClass diagnostic.Code = "unknown-positive-class"
	// UnknownWeightedClass reports a weight for a class that the target does not have.
	UnknownWeightedClass diagnostic.Code = "unknown-weighted-class"
	// MultipleWeightColumns reports a list of several weight columns.
	MultipleWeightColumns diagnostic.Code = "multiple-weight-columns"
	// InvalidRowWeight reports a missing or negative cell in the weight column.
	InvalidRowWeight diagnostic.Code = "invalid-row-weight"
	// AllWeightsZero reports that no training row has a positive weight.
	AllWeightsZero diagnostic.Code = "all-weights-zero"
)

// The options that the remedies name.
const (
	taskOption         diagnostic.Option = "Options.Task"
	positiveOption     diagnostic.Option = "Options.Positive"
	weightOption       diagnostic.Option = "Options.Weight"
	classWeightsOption diagnostic.Option = "Options.ClassWeights"
)
