package serve

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/percept/percept/internal/diagnostic"
)

// The codes of the errors whose remedy in the library is an option of the server.
const (
	limitExceeded diagnostic.Code = "request-limit-exceeded"
	remotePeer    diagnostic.Code = "remote-peer"
	foreignHost   diagnostic.Code = "foreign-host"
)

// clientRenderer words errors for an HTTP client, which can change its request but no option.
var clientRenderer = diagnostic.Renderer{Remedies: map[diagnostic.Code]string{
	limitExceeded: "split the request",
	remotePeer:    "send the request from that machine, to localhost",
	foreignHost:   "use localhost in the URL",
}}

// getOperatorRemedy returns the option that would have allowed a rejected request, or nil.
// It is an error, so that a log handler prints its text, and the command can render it with flags.
func getOperatorRemedy(err error) error {
	typed, ok := errors.AsType[*diagnostic.Error](err)
	if !ok || clientRenderer.Remedies[typed.Code] == "" {
		return nil
	}
	return &diagnostic.Error{Code: typed.Code, Message: typed.Remedy}
}

// A statusError is an error with an HTTP status. Any other error has the status 400.
type statusError struct {
	status int
	cause  error
}

func statusErrorf(status int, format string, args ...any) error {
	return &statusError{status: status, cause: fmt.Errorf(format, args...)}
}

func (e *statusError) Error() string { return e.cause.Error() }
func (e *statusError) Unwrap() error { return e.cause }

// sendError responds with err, and returns the status that it sent.
func (c *requestContext) sendError(err error) int {
	status := http.StatusBadRequest
	if typed, ok := errors.AsType[*statusError](err); ok {
		status = typed.status
	}
	c.out = append(c.out[:0], `{"error":`...)
	c.out = appendString(c.out, clientRenderer.RenderError(err).Error())
	c.out = append(c.out, "}\n"...)
	c.send(status, jsonType)
	return status
}
