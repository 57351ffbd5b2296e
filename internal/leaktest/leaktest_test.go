package leaktest

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// A failureRecorder records the message of Errorf instead of failing the test.
type failureRecorder struct {
	testing.TB
	message string
}

func (r *failureRecorder) Errorf(format string, args ...any) {
	r.message = fmt.Sprintf(format, args...)
}

func recordFailure(t *testing.T, snapshot Snapshot) string {
	recorder := &failureRecorder{TB: t}
	snapshot.AssertNoLeaks(recorder)
	return recorder.message
}

func blockForever() { <-make(chan struct{}) }

func spinUntil(stop *atomic.Bool) {
	for !stop.Load() {
		continue
	}
}

func sleepUntil(stop *atomic.Bool) {
	for !stop.Load() {
		time.Sleep(time.Millisecond)
	}
}

func TestBlockedGoroutineIsReportedAsLeaked(t *testing.T) {
	snapshot := TakeSnapshot()
	go blockForever()
	message := recordFailure(t, snapshot)
	if !strings.Contains(message, "blockForever") || !strings.Contains(message, "(leaked)") {
		t.Errorf("expected the stack of blockForever, marked as leaked, got %q", message)
	}
}

func TestLiveGoroutineIsReportedAfterTimeout(t *testing.T) {
	for name, work := range map[string]func(*atomic.Bool){"spinUntil": spinUntil, "sleepUntil": sleepUntil} {
		t.Run(name, func(t *testing.T) {
			snapshot := TakeSnapshot()
			snapshot.timeout = 20 * time.Millisecond
			var stop atomic.Bool
			go work(&stop)
			defer stop.Store(true)
			if message := recordFailure(t, snapshot); !strings.Contains(message, "leaktest."+name) {
				t.Errorf("expected the stack of %s, got %q", name, message)
			}
		})
	}
}

func TestExitingAndPreexistingGoroutinesAreNotReported(t *testing.T) {
	var stop atomic.Bool
	var preexisting sync.WaitGroup
	preexisting.Go(func() { sleepUntil(&stop) })
	defer preexisting.Wait()
	defer stop.Store(true)

	defer TakeSnapshot().AssertNoLeaks(t)
	go time.Sleep(10 * time.Millisecond)
}
