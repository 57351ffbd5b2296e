package serve

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/percept/percept"
	"github.com/percept/percept/internal/diagnostic"
)

const (
	// smallBodyBytes is the size of the largest body that is scored without a semaphore or a timer.
	smallBodyBytes = 4 << 10
	// extraBodySlots is the number of bodies over maxPooledBytes that may be in memory, besides one for each core.
	extraBodySlots = 32
)

// A semaphore limits a resource to as many requests as the channel's capacity.
type semaphore chan struct{}

// acquire waits for a slot until ctx ends or the deadline passes. After a nil error, the caller must call release.
func (s semaphore) acquire(ctx context.Context, deadline time.Time) error {
	select {
	case s <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(time.Until(deadline)):
		return context.DeadlineExceeded
	}
}

func (s semaphore) release() { <-s }

// A predictFunc parses a request body and scores its rows.
type predictFunc func(ctx context.Context, body []byte) (*percept.Predictions, error)

// scoreRequest reads the body of c and passes it to predict, within the server's limits.
func (s *Server) scoreRequest(c *requestContext, predict predictFunc) (predictions *percept.Predictions, err error) {
	defer func() { err = s.convertLimitError(err) }()
	deadline := c.start.Add(s.options.Timeout)
	if err := s.readBody(c, deadline); err != nil {
		return nil, err
	}
	ctx := c.r.Context()
	if c.body.Len() > smallBodyBytes {
		// Parsing takes several times a body's size in memory, so only one request runs on each core.
		if err := s.scoringSlots.acquire(ctx, deadline); err != nil {
			return nil, err
		}
		defer s.scoringSlots.release()
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, deadline)
		defer cancel()
	}
	predictions, err = predict(ctx, c.body.Bytes())
	if err != nil {
		return nil, err
	}
	c.rowCount = predictions.Len()
	s.metrics.countWarnings(c.model.name, predictions.Warnings)
	return predictions, nil
}

// readBody fills c.body. It reads past maxPooledBytes only after it has acquired one of s.bodySlots.
func (s *Server) readBody(c *requestContext, deadline time.Time) error {
	if encoding := c.r.Header["Content-Encoding"]; len(encoding) > 0 && !strings.EqualFold(encoding[0], "identity") {
		return statusErrorf(http.StatusUnsupportedMediaType,
			"the header Content-Encoding is not supported; send the body uncompressed")
	}
	if c.r.ContentLength > s.options.MaxBody {
		return &http.MaxBytesError{Limit: s.options.MaxBody}
	}
	body := http.MaxBytesReader(c.w, c.r.Body, s.options.MaxBody)
	c.bodyPrefix = io.LimitedReader{R: body, N: maxPooledBytes}
	_, err := c.body.ReadFrom(&c.bodyPrefix)
	if err == nil && c.bodyPrefix.N == 0 {
		if err := s.bodySlots.acquire(c.r.Context(), deadline); err != nil {
			return err
		}
		c.hasBodySlot = true
		c.body.Grow(max(int(c.r.ContentLength)-maxPooledBytes, 0) + bytes.MinRead)
		_, err = c.body.ReadFrom(body)
	}
	if err != nil {
		return fmt.Errorf("the body could not be read: %w", err)
	}
	if c.body.Len() == 0 {
		return errors.New("the body is empty; send JSON")
	}
	return nil
}

// convertLimitError gives a status, a code and a remedy to an error that a limit caused. It returns any other unchanged.
func (s *Server) convertLimitError(err error) error {
	const statusClientClosedRequest = 499 // nginx's; no client receives it, but the metrics count it
	_, bodyTooLarge := errors.AsType[*http.MaxBytesError](err)
	switch {
	case bodyTooLarge:
		message := diagnostic.Textf("the body is over the limit of %d bytes", s.options.MaxBody)
		return newLimitError(http.StatusRequestEntityTooLarge, "serve.Options.MaxBody", message, err)
	case errors.Is(err, percept.ErrTooManyRecords):
		return newLimitError(http.StatusRequestEntityTooLarge, "serve.Options.MaxRows", diagnostic.Textf("%v", err), err)
	case errors.Is(err, os.ErrDeadlineExceeded):
		message := diagnostic.Textf("the body did not arrive within the timeout of %v", s.options.Timeout)
		return newLimitError(http.StatusRequestTimeout, "serve.Options.Timeout", message, err)
	case errors.Is(err, context.DeadlineExceeded):
		message := diagnostic.Textf("the request was not scored within the timeout of %v", s.options.Timeout)
		return newLimitError(http.StatusServiceUnavailable, "serve.Options.Timeout", message, err)
	case errors.Is(err, context.Canceled):
		return &statusError{status: statusClientClosedRequest, cause: err}
	}
	return err
}

func newLimitError(status int, limit diagnostic.Option, message diagnostic.Text, cause error) error {
	remedy := diagnostic.Textf("raise %s", limit)
	limitError := &diagnostic.Error{Code: limitExceeded, Message: message, Remedy: remedy, Cause: cause}
	return &statusError{status: status, cause: limitError}
}
