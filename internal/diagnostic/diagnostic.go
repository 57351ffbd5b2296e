// Package diagnostic defines the typed notices and errors of the library.
//
// Their text names Go options. The command, the server and the playground each pass them through
// a Renderer, which substitutes the option names and remedies that their own user has.
package diagnostic

import "errors"

// A Level is the severity of a Diagnostic.
type Level string

// The levels.
const (
	Info    Level = "info"    // a decision that was made for the user
	Warning Level = "warning" // a reason to distrust the result
)

// A Code identifies a kind of Diagnostic or Error. The package that raises it declares it.
type Code string

// InvalidSetting is the Code of an option that is out of range or conflicts with another.
const InvalidSetting Code = "invalid-setting"

// A Diagnostic is a notice that does not stop the operation.
type Diagnostic struct {
	Level   Level
	Code    Code
	Message Text
	Remedy  Text // optional
}

// Infof returns a Diagnostic of level Info.
func Infof(code Code, format string, args ...any) Diagnostic {
	return Diagnostic{Level: Info, Code: code, Message: Textf(format, args...)}
}

// Warningf returns a Diagnostic of level Warning.
func Warningf(code Code, format string, args ...any) Diagnostic {
	return Diagnostic{Level: Warning, Code: code, Message: Textf(format, args...)}
}

// WithRemedy returns d with a remedy.
func (d Diagnostic) WithRemedy(format string, args ...any) Diagnostic {
	d.Remedy = Textf(format, args...)
	return d
}

// WithOverride returns d with the remedy that option overrides the decision. That remedy is shown in parentheses.
func (d Diagnostic) WithOverride(option Option) Diagnostic {
	d.Remedy = Textf("%v overrides this", option)
	d.Remedy.parenthesized = true
	return d
}

// WithPrefix returns d with prefix before its message.
func (d Diagnostic) WithPrefix(prefix string) Diagnostic {
	d.Message = Textf("%s%v", prefix, d.Message)
	return d
}

// String returns the message and the remedy, after "warning: " for a warning.
func (d Diagnostic) String() string {
	return d.withLevel(joinRemedy(d.Message.String(), d.Remedy.String(), d.Remedy.parenthesized))
}

func (d Diagnostic) withLevel(text string) string {
	if d.Level == Warning {
		return "warning: " + text
	}
	return text
}

func joinRemedy(message, remedy string, parenthesized bool) string {
	switch {
	case remedy == "":
		return message
	case parenthesized:
		return message + " (" + remedy + ")"
	}
	return message + "; " + remedy
}

// An Error is a failure that a front end can identify by its Code and reword.
type Error struct {
	Code    Code
	Message Text
	Remedy  Text  // optional
	Cause   error // optional; its text is not appended
}

// Errorf returns an Error without a remedy or a cause.
func Errorf(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: Textf(format, args...)}
}

// SettingErrorf returns an Error with the code InvalidSetting.
func SettingErrorf(format string, args ...any) *Error { return Errorf(InvalidSetting, format, args...) }

// Wrapf returns an Error that wraps cause. Its message ends with a colon and the text of cause.
func Wrapf(cause error, code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: Textf("%v: %v", Textf(format, args...), cause), Cause: cause}
}

// AddRemedy returns an Error that wraps cause, repeats its text and adds a remedy.
func AddRemedy(cause error, code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: Textf("%v", cause), Remedy: Textf(format, args...), Cause: cause}
}

// WithRemedy returns a copy of e with a remedy.
func (e *Error) WithRemedy(format string, args ...any) *Error {
	return &Error{Code: e.Code, Message: e.Message, Remedy: Textf(format, args...), Cause: e.Cause}
}

// Error returns the message and the remedy, with the Go name of each option.
func (e *Error) Error() string {
	return joinRemedy(e.Message.String(), e.Remedy.String(), e.Remedy.parenthesized)
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Cause }

// HasCode reports whether err or one of its causes is an Error with the given code.
func HasCode(err error, code Code) bool {
	typed, ok := errors.AsType[*Error](err)
	return ok && (typed.Code == code || HasCode(typed.Cause, code))
}
