package model

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"
)

// A Summary is the stored part of percept.Summary.
type Summary struct {
	RowCount        int    `json:"rows"`
	DroppedRowCount int    `json:"dropped_rows"`
	OutlierCount    int    `json:"outlier_targets,omitempty"`
	EarlierRowCount int    `json:"earlier_rows,omitempty"`
	EpochCount      int    `json:"epochs"`
	BestEpoch       int    `json:"kept_epoch"`
	StopReason      string `json:"stop"`
	Scores
}

// Scores are the results of validating a model. A refit on all rows keeps them.
type Scores struct {
	Basis          Basis              `json:"scored_on,omitempty"`
	ScoredRowCount int                `json:"scored_rows"`
	Metrics        Metrics            `json:"metrics,omitempty"`
	Baselines      map[string]Metrics `json:"baselines,omitempty"`
	Threshold      *float64           `json:"threshold,omitempty"` // nil unless it was tuned or given
	Splits         []SplitScores      `json:"splits,omitempty"`
	// MeanOutputs are the means of the outputs in training. An explanation without a table starts from them.
	MeanOutputs []float64 `json:"mean_outputs,omitempty"`
}

// A SplitKind is a percept.SplitKind.
type SplitKind string

// The kinds of split.
const (
	Grouped     SplitKind = "grouped"
	TimeOrdered SplitKind = "time-ordered"
)

// SplitScores are the stored part of percept.SplitScores.
type SplitScores struct {
	Kind           SplitKind          `json:"kind"`
	Column         string             `json:"column"`
	Requested      bool               `json:"requested,omitempty"`
	ScoredRowCount int                `json:"scored_rows"`
	Metrics        Metrics            `json:"metrics"`
	Baselines      map[string]Metrics `json:"baselines,omitempty"`
}

// A Basis names the rows on which a Summary's metrics were computed.
type Basis string

// The bases, as percept.Basis documents them.
const (
	TrainingRows   Basis = "training"
	ValidationRows Basis = "validation"
	HeldOutRows    Basis = "held-out"
	NewRows        Basis = "new"
)

// Metrics are scores by name. An undefined one is NaN, and null in JSON.
type Metrics map[string]float64

// GetMainName returns the name of the metric that best compares models.
func (m Metrics) GetMainName() string {
	for _, name := range []string{"quantile_loss", "rmse", "log_loss"} {
		if value, found := m[name]; found && !math.IsNaN(value) {
			return name
		}
	}
	return "accuracy"
}

// GetObjective returns a metric with the sign that makes lower better.
func (m Metrics) GetObjective(name string) float64 {
	if slices.Contains([]string{"accuracy", "auc", "pr_auc", "f1", "r2", "margin"}, name) {
		return -m[name]
	}
	return m[name]
}

// MarshalJSON writes an object, with null for each metric that is not finite.
func (m Metrics) MarshalJSON() ([]byte, error) {
	nullable := make(map[string]*float64, len(m))
	for name, value := range m {
		nullable[name] = &value
		if math.IsNaN(value) || math.IsInf(value, 0) {
			nullable[name] = nil
		}
	}
	return json.Marshal(nullable)
}

// UnmarshalJSON is the inverse of MarshalJSON.
func (m *Metrics) UnmarshalJSON(text []byte) error {
	var nullable map[string]*float64
	err := json.Unmarshal(text, &nullable)
	*m = make(Metrics, len(nullable))
	for name, value := range nullable {
		(*m)[name] = *cmp.Or(value, new(math.NaN()))
	}
	return err
}
