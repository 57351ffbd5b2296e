package diagnostic

import (
	"errors"
	"strings"
)

// A PortableError is an error in a form that JSON can carry to another process, where it can still be rendered.
type PortableError struct {
	Code  Code
	Parts []string // literal text and option names, alternately
}

// optionDelimiter marks the option names in a rendered text.
const optionDelimiter = "\x00"

// NewPortableError returns the portable form of err, which must not be nil.
func NewPortableError(err error) *PortableError {
	text := Renderer{delimitsOptions: true}.RenderError(err).Error()
	portable := &PortableError{Parts: strings.Split(text, optionDelimiter)}
	if typed, ok := errors.AsType[*Error](err); ok {
		portable.Code = typed.Code
	}
	return portable
}

// Restore returns an Error with the text, the code and the options of the original.
func (p *PortableError) Restore() *Error {
	args := make([]any, len(p.Parts))
	for i, part := range p.Parts {
		args[i] = part
		if i%2 == 1 {
			args[i] = Option(part)
		}
	}
	return Errorf(p.Code, strings.Repeat("%s", len(args)), args...)
}
