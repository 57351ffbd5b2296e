package playground

import (
	"slices"
	"sync"
)

// A cache keeps the recordings that were used last, so that a step costs no training.
type cache struct {
	mu      sync.Mutex
	entries []entry // the latest first
}

type entry struct {
	key       string
	recording *recording
}

const cachedRecordings = 8

// get returns the recording with a key, and makes it if it is not there.
func (c *cache) get(key string, record func() (*recording, error)) (rec *recording, err error) {
	matches := func(e entry) bool { return e.key == key }
	c.mu.Lock()
	if i := slices.IndexFunc(c.entries, matches); i >= 0 {
		rec = c.entries[i].recording
	}
	c.mu.Unlock()
	if rec == nil {
		if rec, err = record(); err != nil {
			return nil, err
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	others := slices.DeleteFunc(c.entries, matches)
	c.entries = append([]entry{{key, rec}}, others[:min(len(others), cachedRecordings-1)]...)
	return rec, nil
}
