package serve

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/percept/percept"
)

// Polling sees what change notices miss: a swapped link, a mounted volume, a network drive.
const (
	pollInterval = 200 * time.Millisecond
	settleTime   = 50 * time.Millisecond // for which a changed file must stay as it is
	pairTime     = 2 * time.Second       // for which one of two files waits for the other to change too
)

// Watch serves the model in a file, and until ctx ends reloads it whenever the file changes.
// If the file goes bad or missing, the last good model stays. load is usually [percept.LoadFile].
// It also watches path + ".data", where PyTorch puts the weights of an ONNX network.
func (s *Server) Watch(ctx context.Context, name, path string, load func(path string) (*percept.Model, error)) error {
	w := &watcher{server: s, name: name, path: path, load: load}
	if w.tried = w.stat(); w.tried.model == nil {
		if _, err := os.Stat(path); err != nil {
			return err
		}
		return fmt.Errorf("%s is not a regular file, so it cannot be read again when it changes", path)
	}
	m, err := load(path)
	if err == nil {
		err = w.serve(m)
	}
	if err == nil {
		go w.run(ctx)
	}
	return err
}

type watcher struct {
	server     *Server
	name, path string
	load       func(path string) (*percept.Model, error)
	tried      files // as they were when the model last loaded, or failed to
}

func (w *watcher) run(ctx context.Context) {
	for pause(ctx, pollInterval) {
		if now := w.stat(); !now.equal(w.tried) && pause(ctx, w.getReloadDelay(now)) && now.equal(w.stat()) {
			w.reload(now)
		}
	}
}

// getReloadDelay returns how long to wait before reading changed files. Nothing in a graph and its weights
// shows whether they belong together, and one of each would load, and give wrong answers.
func (w *watcher) getReloadDelay(now files) time.Duration {
	if now.weights != nil && (same(now.model, w.tried.model) || same(now.weights, w.tried.weights)) {
		return pairTime
	}
	return settleTime
}

func (w *watcher) reload(now files) {
	var m *percept.Model
	err := fmt.Errorf("%s is gone, or is no longer a file", w.path)
	if now.model != nil {
		m, err = w.load(w.path)
	}
	if !now.equal(w.stat()) { // what was read may be part old and part new
		return
	}
	if w.tried = now; err == nil {
		err = w.serve(m)
	}
	result := "loaded"
	if err != nil {
		result = "failed"
		w.server.options.Log.Error("reload failed; the old model stays", "model", w.name, "error", err.Error())
	}
	w.server.metrics.reloads.WithLabelValues(w.name, result).Inc()
}

func (w *watcher) serve(m *percept.Model) error {
	err := w.server.Set(w.name, m)
	if err == nil {
		w.server.options.Log.Info("model loaded", "model", w.name, "file", w.path)
	}
	return err
}

// files describe those of a model at one time.
type files struct{ model, weights os.FileInfo }

func (w *watcher) stat() files { return files{regular(w.path), regular(w.path + ".data")} }

func (f files) equal(other files) bool {
	return same(f.model, other.model) && same(f.weights, other.weights)
}

// regular returns nil unless there is a regular file: to open a pipe could take for ever.
func regular(path string) os.FileInfo {
	if file, err := os.Stat(path); err == nil && file.Mode().IsRegular() {
		return file
	}
	return nil
}

func same(a, b os.FileInfo) bool {
	if a == nil || b == nil {
		return a == b
	}
	return os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime()) && a.Mode() == b.Mode()
}

// pause waits, and reports whether ctx is still live.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
