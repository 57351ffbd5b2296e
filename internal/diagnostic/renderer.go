package diagnostic

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A Renderer words diagnostics and errors for the user of one front end.
type Renderer struct {
	// OptionNames maps a Go option to the front end's own, such as a flag.
	// A remedy that needs an option outside this map is omitted.
	OptionNames map[string]string
	// Remedies replaces the library's remedy for some codes.
	Remedies map[Code]string

	delimitsOptions bool // keeps every Go name, between two optionDelimiters
}

// RenderDiagnostic is Diagnostic.String in the front end's terms.
func (r Renderer) RenderDiagnostic(d Diagnostic) string {
	return d.withLevel(r.render(d.Code, d.Message, d.Remedy))
}

// RenderDiagnostics returns RenderDiagnostic of each element. The result is never nil.
func (r Renderer) RenderDiagnostics(diagnostics []Diagnostic) []string {
	lines := make([]string, len(diagnostics))
	for i, d := range diagnostics {
		lines[i] = r.RenderDiagnostic(d)
	}
	return lines
}

// RenderError returns an error that wraps err, and whose text is in the front end's terms.
// It returns err itself if that is nil or wraps no Error.
func (r Renderer) RenderError(err error) error {
	typed, ok := errors.AsType[*Error](err)
	if !ok {
		return err
	}
	// Wrappers such as fmt.Errorf hold the text of their cause verbatim. An error within typed is an argument of its Message.
	text := strings.Replace(err.Error(), typed.Error(), r.render(typed.Code, typed.Message, typed.Remedy), 1)
	return &renderedError{text: text, cause: err}
}

func (r Renderer) render(code Code, message, remedy Text) string {
	messageText, _ := r.renderText(message)
	if replacement, found := r.Remedies[code]; found {
		return joinRemedy(messageText, replacement, remedy.parenthesized)
	}
	remedyText, applicable := r.renderText(remedy)
	if !applicable {
		return messageText
	}
	return joinRemedy(messageText, remedyText, remedy.parenthesized)
}

// renderText formats t with the front end's name for each option.
// It reports false if OptionNames lacks one of them, which then keeps its Go name.
func (r Renderer) renderText(t Text) (message string, complete bool) {
	complete = true
	args := slices.Clone(t.args)
	for i, arg := range args {
		switch arg := arg.(type) {
		case Option:
			name, found := r.lookUpOption(arg)
			if found {
				args[i] = name
			}
			complete = complete && found
		case Text:
			nested, nestedComplete := r.renderText(arg)
			args[i] = nested
			complete = complete && nestedComplete
		case error:
			args[i] = r.RenderError(arg)
		}
	}
	return fmt.Sprintf(t.format, args...), complete
}

func (r Renderer) lookUpOption(option Option) (name string, found bool) {
	if r.delimitsOptions {
		return optionDelimiter + string(option) + optionDelimiter, true
	}
	name, found = r.OptionNames[string(option)]
	return name, found
}

type renderedError struct {
	text  string
	cause error
}

func (e *renderedError) Error() string { return e.text }
func (e *renderedError) Unwrap() error { return e.cause }
