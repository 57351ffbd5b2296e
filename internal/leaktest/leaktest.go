// Package leaktest fails a test that leaks goroutines:
//
//	defer leaktest.TakeSnapshot().AssertNoLeaks(t)
//
// It sees every goroutine of the process, so the test must not run in parallel with others, or in a synctest bubble.
package leaktest

import (
	"runtime/pprof"
	"slices"
	"strings"
	"testing"
	"time"
)

const (
	defaultTimeout  = 10 * time.Second
	maxPollInterval = 100 * time.Millisecond
)

// A Snapshot is the set of goroutines that existed at one time.
type Snapshot struct {
	goroutineIDs map[string]bool
	timeout      time.Duration
}

// TakeSnapshot returns the current goroutines.
func TakeSnapshot() Snapshot {
	snapshot := Snapshot{goroutineIDs: map[string]bool{}, timeout: defaultTimeout}
	for _, g := range listGoroutines("goroutine") {
		snapshot.goroutineIDs[g.id] = true
	}
	return snapshot
}

// AssertNoLeaks waits for the goroutines that started after the snapshot to exit, and otherwise fails t with their stacks.
// It fails as soon as the runtime proves that one is blocked forever, and after 10 seconds if one is running or sleeping.
func (s Snapshot) AssertNoLeaks(t testing.TB) {
	t.Helper()
	deadline := time.Now().Add(s.timeout)
	remaining := s.findNewGoroutines("goroutine")
	pollInterval := time.Millisecond
	for len(remaining) > 0 && !slices.ContainsFunc(remaining, goroutine.isBlockedForever) && time.Now().Before(deadline) {
		time.Sleep(pollInterval)
		pollInterval = min(2*pollInterval, maxPollInterval)
		remaining = s.findNewGoroutines("goroutineleak") // also runs the garbage collector's leak detection
	}
	if len(remaining) == 0 {
		return
	}
	var stacks []string
	for _, g := range remaining {
		stacks = append(stacks, g.stack)
	}
	t.Errorf("%d leaked goroutine(s):\n\n%s", len(remaining), strings.Join(stacks, "\n\n"))
}

func (s Snapshot) findNewGoroutines(profileName string) []goroutine {
	return slices.DeleteFunc(listGoroutines(profileName), func(g goroutine) bool { return s.goroutineIDs[g.id] })
}

type goroutine struct {
	id    string
	stack string // its first line has the form "goroutine 7 [chan receive (leaked)]:"
}

func (g goroutine) isBlockedForever() bool {
	firstLine, _, _ := strings.Cut(g.stack, "\n")
	return strings.Contains(firstLine, "(leaked)")
}

// listGoroutines returns all goroutines from the profile "goroutine" or "goroutineleak".
func listGoroutines(profileName string) (goroutines []goroutine) {
	const allStacksFormat = 2
	var profile strings.Builder
	_ = pprof.Lookup(profileName).WriteTo(&profile, allStacksFormat) // a strings.Builder never fails
	for stack := range strings.SplitSeq(strings.TrimSpace(profile.String()), "\n\n") {
		id, _, _ := strings.Cut(strings.TrimPrefix(stack, "goroutine "), " ")
		goroutines = append(goroutines, goroutine{id: id, stack: stack})
	}
	return goroutines
}
