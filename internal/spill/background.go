package spill

import "sync"

// A backgroundTask runs one I/O operation at a time, concurrently with the caller's computation.
type backgroundTask struct {
	running sync.WaitGroup
	err     error
}

// start runs operation on a new goroutine. The caller must call wait before the next start, and before it returns.
func (t *backgroundTask) start(operation func() error) {
	t.running.Go(func() { t.err = operation() })
}

// wait waits for the last operation, if any, and returns its error.
func (t *backgroundTask) wait() error {
	t.running.Wait()
	return t.err
}
