package percept

import (
	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/model"
	"github.com/percept/percept/internal/train"
)

var (
	// ErrDiverged is the cause of a fit whose loss or weights grew without bound.
	ErrDiverged = train.ErrDiverged
	// ErrTooManyRecords is the cause of a [Model.PredictJSON] call with more records than its limit.
	ErrTooManyRecords = model.ErrTooManyRecords
)

// A SettingError reports a setting that is out of range, or that conflicts with another.
type SettingError struct {
	Problem string // names each setting as Go does
	Err     error  // the cause; may be nil
}

// Error returns the problem.
func (e *SettingError) Error() string { return e.Problem }

// Unwrap returns the cause.
func (e *SettingError) Unwrap() error { return e.Err }

// exportError returns a SettingError for an invalid setting, and any other error unchanged.
func exportError(err error) error {
	if diagnostic.HasCode(err, diagnostic.InvalidSetting) {
		return &SettingError{Problem: err.Error(), Err: err}
	}
	return err
}

// A Diagnostic is a decision that a fit made about its data, or a warning about its result.
type Diagnostic struct {
	Level   diagnostic.Level // "info" or "warning"
	Code    diagnostic.Code  // a stable name for its kind, such as "target-leakage"
	Message diagnostic.Text  // a fmt.Stringer
	Remedy  diagnostic.Text  // likewise; may be empty
}

// String returns the message and the remedy, after "warning: " for a warning.
func (d Diagnostic) String() string { return diagnostic.Diagnostic(d).String() }
