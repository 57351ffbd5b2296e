// Package config declares the options that model files and checkpoints store, and validates them.
//
// The JSON keys here belong to model format 1 and checkpoint format 1. They are independent of
// the public Go names and of the command's flags, which document the meaning of each option.
package config

import (
	"maps"
	"time"

	"github.com/percept/percept/internal/target"
)

// Options are the stored fields of percept.Options. A zero field means its default.
type Options struct {
	Task           target.Task        `json:"task,omitempty"`
	PositiveClass  string             `json:"positive,omitempty"`
	IgnoredColumns []string           `json:"ignore,omitempty"`
	WeightColumn   string             `json:"weight,omitempty"`
	ClassWeights   map[string]float64 `json:"class-weights,omitempty"`
	Balanced       bool               `json:"balanced,omitempty"`
	Threshold      string             `json:"threshold,omitempty"`
	Holdout        float64            `json:"holdout,omitempty"`
	GroupColumn    string             `json:"group,omitempty"`
	TimeColumn     string             `json:"time-order,omitempty"`
	StopMetric     string             `json:"stop-metric,omitempty"`
	TimeBudget     time.Duration      `json:"time,omitempty"`
	Epochs         int                `json:"epochs,omitempty"`
	Patience       int                `json:"patience,omitempty"`
	Tolerance      float64            `json:"tolerance,omitempty"`
	Restarts       int                `json:"restarts,omitempty"`
	Precision      Precision          `json:"precision,omitempty"`
	Scale          Scale              `json:"scale,omitempty"`
	Order          Order              `json:"order,omitempty"`
	Textbook       bool               `json:"textbook,omitempty"`
	ReplayRowCount int                `json:"rehearse,omitempty"`
	SyncInterval   int                `json:"sync-every,omitempty"`
	Seed           uint64             `json:"seed"`

	// Format1Rules makes a fit prepare its data as when checkpoint format 1 was written, so that it can resume from that format.
	Format1Rules bool `json:"-"`
}

const (
	// None is the value of an option that is zero, where zero means the default.
	None = -1
	// All is the batch size of full-batch training.
	All = -1
)

// A Scale selects the scaling of inputs and targets.
type Scale string

// The scales.
const (
	ScaleAuto Scale = "auto"
	ScaleNone Scale = "none"
)

// An Order selects how an epoch samples its rows.
type Order string

// The orders.
const (
	Shuffled    Order = "shuffled"
	FileOrder   Order = "file"
	RandomOrder Order = "random"
)

// A Precision is the number format of a network's matrix products.
type Precision string

// The precisions.
const (
	Float32  Precision = "f32"
	BFloat16 Precision = "bf16"
)

// AdaptsToData reports whether the fit may choose encodings and corrections by their effect on the target.
func (o Options) AdaptsToData() bool { return !o.Textbook && o.Scale != ScaleNone && !o.Format1Rules }

// HasWeights reports whether rows or classes are weighted.
func (o Options) HasWeights() bool { return !o.HasSameWeights(Options{}) }

// HasSameWeights reports whether o and other weight rows and classes alike.
func (o Options) HasSameWeights(other Options) bool {
	return o.WeightColumn == other.WeightColumn && o.Balanced == other.Balanced && maps.Equal(o.ClassWeights, other.ClassWeights)
}

// RequestsEarlyStopping reports whether an option of early stopping is set.
func (o Options) RequestsEarlyStopping() bool { return o.Patience > 0 || o.StopMetric != "" }
