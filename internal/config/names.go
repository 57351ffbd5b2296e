package config

import (
	"github.com/percept/percept/internal/diagnostic"
)

// The Go names of the fields of percept.Options, as messages refer to them.
const (
	BalancedOption     diagnostic.Option = "Options.Balanced"
	CheckpointOption   diagnostic.Option = "Options.Checkpoint"
	ClassWeightsOption diagnostic.Option = "Options.ClassWeights"
	ClusterOption      diagnostic.Option = "Options.Cluster"
	EpochsOption       diagnostic.Option = "Options.Epochs"
	FromOption         diagnostic.Option = "Options.From"
	GroupOption        diagnostic.Option = "Options.Group"
	HoldoutOption      diagnostic.Option = "Options.Holdout"
	IgnoreOption       diagnostic.Option = "Options.Ignore"
	InitOption         diagnostic.Option = "Options.Init"
	MemoryOption       diagnostic.Option = "Options.Memory"
	OnUpdateOption     diagnostic.Option = "Options.OnUpdate"
	OrderOption        diagnostic.Option = "Options.Order"
	PatienceOption     diagnostic.Option = "Options.Patience"
	PositiveOption     diagnostic.Option = "Options.Positive"
	PrecisionOption    diagnostic.Option = "Options.Precision"
	RehearseOption     diagnostic.Option = "Options.Rehearse"
	RestartsOption     diagnostic.Option = "Options.Restarts"
	ResumeOption       diagnostic.Option = "Options.Resume"
	RowsOption         diagnostic.Option = "Options.Rows"
	ScaleOption        diagnostic.Option = "Options.Scale"
	StopMetricOption   diagnostic.Option = "Options.StopMetric"
	SyncEveryOption    diagnostic.Option = "Options.SyncEvery"
	TaskOption         diagnostic.Option = "Options.Task"
	ThreadsOption      diagnostic.Option = "Options.Threads"
	ThresholdOption    diagnostic.Option = "Options.Threshold"
	TimeOption         diagnostic.Option = "Options.Time"
	TimeOrderOption    diagnostic.Option = "Options.TimeOrder"
	ToleranceOption    diagnostic.Option = "Options.Tolerance"
	ValidationOption   diagnostic.Option = "Options.Validation"
)
