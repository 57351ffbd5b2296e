// Package checkpoint stores the state of every training run of a fit, and saves it periodically.
//
// A fit is deterministic, so it is resumed by repeating it with each run restored from its state.
// Runs that had finished return immediately.
package checkpoint

import (
	"bytes"
	"errors"
	"io"
	"maps"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/percept/percept/internal/atomicfile"
	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/distributed"
)

const (
	minSaveInterval = time.Second
	// saveIntervalFactor is the ratio of the save interval to the duration of a save, so saving takes about 3% of the time.
	saveIntervalFactor = 30
)

// A Store holds the latest state of each run. Save and the methods of its RunCheckpoints are safe for concurrent use.
type Store struct {
	// StartTime is when the fit would have started if it had never been interrupted.
	StartTime time.Time

	path         string // empty if the store is not saved
	onSaveError  func(error)
	saveInterval atomic.Int64 // a time.Duration

	mutex                sync.Mutex
	header               header
	states               runStates
	unsynchronizedStates runStates // the states that other ranks do not have
	lastSaveTime         time.Time
}

// New returns an empty Store for the fit with the given identity.
// If a save fails, the store calls onSaveError and training continues, because it may still finish.
func New(identity map[string]string, onSaveError func(error)) *Store {
	s := &Store{
		onSaveError:          onSaveError,
		header:               header{Version: formatVersion, Identity: identity},
		states:               runStates{},
		unsynchronizedStates: runStates{},
	}
	s.saveInterval.Store(int64(minSaveInterval))
	return s
}

// Load replaces the states with those of the checkpoint at path, and returns the training time that it had used.
// The checkpoint must have the identity of s.
func (s *Store) Load(path string) (elapsed time.Duration, err error) {
	savedHeader, savedStates, err := readCheckpointFile(path)
	if err != nil {
		return 0, err
	}
	if err := checkIdentity(savedHeader.Identity, s.header.Identity); err != nil {
		return 0, err
	}
	s.header.Version = savedHeader.Version
	s.states = savedStates
	s.unsynchronizedStates = maps.Clone(savedStates)
	return savedHeader.Elapsed, nil
}

// SetPath sets the file that s saves to. An existing file must be empty, a finished checkpoint, or the one at resumedPath.
func (s *Store) SetPath(path, resumedPath string) error {
	if err := atomicfile.Check(path); err != nil {
		return err
	}
	if err := checkReplaceable(path, resumedPath); err != nil {
		return wrapError(OverwriteRefused, "will not write a checkpoint over "+path+": ", err)
	}
	s.path = path
	return nil
}

func checkReplaceable(path, resumedPath string) error {
	existingFile, err := os.Stat(path)
	if err != nil || existingFile.Size() == 0 {
		return nil
	}
	if resumedFile, err := os.Stat(resumedPath); err == nil && os.SameFile(existingFile, resumedFile) {
		return nil
	}
	existingHeader, _, err := readCheckpointFile(path)
	if err != nil {
		return err
	}
	if !existingHeader.Finished {
		return diagnostic.Errorf(Unfinished, "its training has not finished").
			WithRemedy("resume from it with %s, or remove it", diagnostic.Option("Options.Resume"))
	}
	return nil
}

// Save writes the file immediately, and records in it whether the fit has finished.
func (s *Store) Save(finished bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.header.Finished = finished
	s.saveLocked()
}

func (s *Store) saveLocked() {
	if s.path == "" || len(s.states) == 0 {
		return
	}
	saveStart := time.Now()
	s.header.Elapsed = saveStart.Sub(s.StartTime)
	err := atomicfile.Write(s.path, func(w io.Writer) error { return writeCheckpoint(w, s.header, s.states) })
	if err != nil {
		s.onSaveError(err)
	}
	s.lastSaveTime = time.Now()
	s.saveInterval.Store(int64(max(saveIntervalFactor*s.lastSaveTime.Sub(saveStart), minSaveInterval)))
}

func (s *Store) getSaveInterval() time.Duration { return time.Duration(s.saveInterval.Load()) }

// MarkSynchronized records that every rank has the current states. No run may be in progress.
func (s *Store) MarkSynchronized() { clear(s.unsynchronizedStates) }

// Synchronize gives every rank the states that any rank has stored or loaded since MarkSynchronized.
// No run may be in progress.
func (s *Store) Synchronize(cluster distributed.Cluster) error {
	var localData bytes.Buffer
	err := writeCheckpoint(&localData, s.header, s.unsynchronizedStates)
	for _, rankData := range cluster.Gather(localData.Bytes()) {
		_, rankStates, readErr := readCheckpoint(bytes.NewReader(rankData))
		maps.Copy(s.states, rankStates)
		err = errors.Join(err, readErr)
	}
	return err
}
