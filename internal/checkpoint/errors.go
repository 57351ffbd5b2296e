package checkpoint

import "github.com/percept/percept/internal/diagnostic"

// The codes of this package's errors.
const (
	NotCheckpoint    diagnostic.Code = "not-checkpoint"               // the file has another format, or is a model
	Unreadable       diagnostic.Code = "unreadable-checkpoint"        // truncated, corrupt, or an I/O error
	NewerVersion     diagnostic.Code = "newer-checkpoint-version"     // a later release wrote it
	IdentityMismatch diagnostic.Code = "checkpoint-identity-mismatch" // its cause is a *MismatchError
	Unfinished       diagnostic.Code = "unfinished-checkpoint"        // a cause of OverwriteRefused
	OverwriteRefused diagnostic.Code = "checkpoint-overwrite-refused" // its cause describes the existing file
)

// wrapError returns an Error with the given code whose message is prefix followed by that of cause.
func wrapError(code diagnostic.Code, prefix string, cause error) *diagnostic.Error {
	return &diagnostic.Error{Code: code, Message: diagnostic.Textf("%s%v", prefix, cause), Cause: cause}
}
