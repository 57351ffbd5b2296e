// Package execution holds what the concurrent runs of one fit share: its callbacks, its time budget,
// and their assignment to threads and ranks. It is the only mutable state of a fit.
package execution

import (
	"slices"
	"sync"

	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/train"
)

// A Reporter collects a fit's diagnostics, and never runs two callbacks at once. The zero value is silent.
type Reporter struct {
	OnDiagnostic func(diagnostic.Diagnostic)
	OnProgress   func(Progress)

	mutex       sync.Mutex
	diagnostics []diagnostic.Diagnostic
}

// Progress is percept.Progress.
type Progress struct {
	Epoch        train.Epoch
	EpochCount   int
	Stage        string
	FractionDone float64
}

// Report records d and passes it to OnDiagnostic, unless one with the same text was reported already.
func (r *Reporter) Report(d diagnostic.Diagnostic) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	text := d.String()
	isRepeat := func(old diagnostic.Diagnostic) bool { return old.Code == d.Code && old.String() == text }
	if slices.ContainsFunc(r.diagnostics, isRepeat) {
		return
	}
	r.diagnostics = append(r.diagnostics, d)
	if r.OnDiagnostic != nil {
		r.OnDiagnostic(d)
	}
}

// ListDiagnostics returns all that was reported, in order.
func (r *Reporter) ListDiagnostics() []diagnostic.Diagnostic {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return slices.Clone(r.diagnostics)
}

// A Stage sums the progress of the runs in one stage of a fit.
type Stage struct {
	Name     string // also part of the key of each run in a checkpoint
	reporter *Reporter
	runCount int
	runsDone float64
}

// NewStage returns a stage of runCount runs.
func (r *Reporter) NewStage(name string, runCount int) *Stage {
	return &Stage{Name: name, reporter: r, runCount: runCount}
}

// TrackRun returns the callbacks of a run of at most epochCount epochs.
// onEpoch is nil if nothing observes progress. Call onEnd once, when the run stops.
func (s *Stage) TrackRun(epochCount int) (onEpoch func(train.Epoch), onEnd func()) {
	r := s.reporter
	if r.OnProgress == nil {
		return nil, func() {}
	}
	reportedEpochs := 0
	onEpoch = func(epoch train.Epoch) {
		r.mutex.Lock()
		defer r.mutex.Unlock()
		s.runsDone += float64(epoch.Number-reportedEpochs) / float64(epochCount)
		reportedEpochs = epoch.Number
		r.OnProgress(Progress{
			Epoch: epoch, EpochCount: epochCount, Stage: s.Name, FractionDone: min(s.runsDone/float64(s.runCount), 1),
		})
	}
	onEnd = func() {
		r.mutex.Lock()
		defer r.mutex.Unlock()
		s.runsDone += 1 - float64(reportedEpochs)/float64(max(epochCount, 1))
	}
	return onEpoch, onEnd
}
