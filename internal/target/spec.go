// Package target learns and reads what a model predicts: the task, the classes, the scaling and the row weights.
package target

import "fmt"

// A Spec describes what a model predicts.
type Spec struct {
	Task     Task     `json:"task"`
	Columns  []string `json:"columns"`
	Classes  []string `json:"classes,omitempty"`  // in sort order
	Positive int      `json:"positive,omitempty"` // the index of the positive class, if there are two classes
	// A regression learns (y - Shift)/Spread for each column.
	Shift  []float64 `json:"shift,omitempty"`
	Spread []float64 `json:"spread,omitempty"`
	// NonNegative marks the columns of a regression whose predictions are clipped at 0. It may be nil.
	NonNegative []bool `json:"non_negative,omitempty"`
	// Ceilings are the largest predictions for each column, which keep a log link from extrapolating wildly. It may be nil.
	Ceilings []float64 `json:"ceilings,omitempty"`
}

// IsNonNegative reports whether the predictions for one of Columns are clipped at 0.
func (s *Spec) IsNonNegative(columnIndex int) bool {
	return s.NonNegative != nil && s.NonNegative[columnIndex]
}

// Validate returns an error if the fields of a Spec, which may have come from a file, are inconsistent with its Task.
func (s *Spec) Validate() error {
	columnCount := len(s.Columns)
	switch s.Task {
	case Classify:
		if columnCount != 1 || len(s.Classes) < 2 {
			return fmt.Errorf("task classify needs 1 target and at least 2 classes, got %d and %d", columnCount, len(s.Classes))
		}
		if s.Positive != 0 && s.Positive != 1 {
			return fmt.Errorf("the index of the positive class must be 0 or 1, got %d", s.Positive)
		}
	case Regress:
		if len(s.Shift) != columnCount || len(s.Spread) != columnCount {
			return fmt.Errorf("task regress has %d targets, %d shifts and %d spreads", columnCount, len(s.Shift), len(s.Spread))
		}
		if s.NonNegative != nil && len(s.NonNegative) != columnCount {
			return fmt.Errorf("task regress has %d targets and %d non-negative flags", columnCount, len(s.NonNegative))
		}
		if s.Ceilings != nil && len(s.Ceilings) != columnCount {
			return fmt.Errorf("task regress has %d targets and %d ceilings", columnCount, len(s.Ceilings))
		}
	case Multilabel:
	default:
		return fmt.Errorf("unknown task %q", s.Task)
	}
	if columnCount == 0 {
		return fmt.Errorf("task %s needs at least 1 target", s.Task)
	}
	return nil
}

// MakeDefaultNames returns the names of count unnamed targets: y, or y1, y2 and so on.
func MakeDefaultNames(count int) []string {
	if count == 1 {
		return []string{"y"}
	}
	names := make([]string, count)
	for i := range names {
		names[i] = fmt.Sprint("y", i+1)
	}
	return names
}
