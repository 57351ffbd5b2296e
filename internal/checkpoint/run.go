package checkpoint

import "time"

// A RunCheckpoint is one run's entry in a Store. It implements train.Checkpointer.
type RunCheckpoint struct {
	store       *Store
	runName     string
	lastPutTime time.Time
}

// OpenRun returns the entry of the run named runName.
func (s *Store) OpenRun(runName string) *RunCheckpoint {
	return &RunCheckpoint{store: s, runName: runName, lastPutTime: time.Now()}
}

// LatestState returns the state of the run, or nil if it has none.
func (c *RunCheckpoint) LatestState() []int32 {
	c.store.mutex.Lock()
	defer c.store.mutex.Unlock()
	return c.store.states[c.runName]
}

// IsDue reports whether the store has a file, and the save interval has elapsed since OpenRun or the last PutState.
func (c *RunCheckpoint) IsDue() bool {
	return c.store.path != "" && time.Since(c.lastPutTime) > c.store.getSaveInterval()
}

// PutState replaces the state of the run, and saves the store if the save interval has elapsed since its last save.
func (c *RunCheckpoint) PutState(state []int32) {
	store := c.store
	store.mutex.Lock()
	defer store.mutex.Unlock()
	store.states[c.runName] = state
	store.unsynchronizedStates[c.runName] = state
	if time.Since(store.lastSaveTime) >= store.getSaveInterval() {
		store.saveLocked()
	}
	c.lastPutTime = time.Now()
}
