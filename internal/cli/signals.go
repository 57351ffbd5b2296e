package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"
)

// A signalError is the cause of a context that a signal ended.
type signalError struct{ signal os.Signal }

func (e signalError) Error() string { return e.signal.String() + " signal received" }
func (e signalError) Unwrap() error { return context.Canceled }

// catchSignals returns a context that ends when the process is asked to. It also turns a
// closed pipe into an error of the write, so that `| head` cannot cost a model.
func catchSignals() (ctx context.Context, release func()) {
	terminators := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		terminators = append(terminators, syscall.SIGHUP)
	}
	ctx, cancel := context.WithCancelCause(context.Background())
	received := make(chan os.Signal, 1)
	signal.Notify(received, terminators...)
	go func() {
		select {
		case s := <-received:
			cancel(signalError{signal: s})
		case <-ctx.Done():
		}
	}()
	release = func() {
		cancel(nil)
		signal.Stop(received)
	}
	// A later signal ends the process at once. One that comes right away is an echo, from a shell or a supervisor.
	context.AfterFunc(ctx, func() { time.AfterFunc(time.Second, release) })
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	return ctx, release
}

// await returns what work does. Once ctx has ended, it waits only a moment, and leaves work that is stuck.
func await[T any](ctx context.Context, work func() (T, error)) (none T, _ error) {
	const moment = 250 * time.Millisecond
	var result T
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = work()
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
	}
	select {
	case err := <-done:
		return result, err
	case <-time.After(moment):
		return none, ctx.Err()
	}
}

// An outlet is stdout or stderr. It remembers its first error, and a reader that has stalled cannot hold up Ctrl-C.
type outlet struct {
	ctx  context.Context
	to   io.Writer
	lock sync.Mutex
	err  error
}

func (o *outlet) Write(p []byte) (int, error) {
	o.lock.Lock()
	defer o.lock.Unlock()
	if errors.Is(o.err, context.Canceled) {
		return 0, o.err
	}
	n, err := await(o.ctx, func() (int, error) { return o.to.Write(p) })
	o.err = cmp.Or(o.err, err)
	return n, err
}

// statOf describes the file behind stdin or an outlet. It is nil if there is none.
func statOf(stream any) (info os.FileInfo) {
	if o, ok := stream.(*outlet); ok {
		stream = o.to
	}
	if file, ok := stream.(*os.File); ok {
		info, _ = file.Stat()
	}
	return info
}
