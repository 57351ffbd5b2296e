package serve_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/percept/percept"
	"github.com/percept/percept/onnx"
	"github.com/percept/percept/serve"
)

// newConstantModel returns a model that always predicts value.
func newConstantModel(value int) *percept.Model {
	const weights = `{"inputs": ["x"], "layers": [{"weights": [[0]], "biases": [%d], "activation": "identity"}]}`
	return byHand(fmt.Sprintf(weights, value))
}

// getPrediction returns the output of the constant model that server has under the name "m".
func getPrediction(t *testing.T, server *serve.Server) (value int) {
	response := post(server, "/predict/m", `{"x": 0}`).Body.String()
	if _, err := fmt.Sscanf(response, `{"predictions":[{"prediction":%d,`, &value); err != nil {
		t.Error("the response is", response)
	}
	return value
}

// writeFile rewrites path in place. It advances the modification time, as the file system's clock
// may not tick between two writes in a synctest bubble.
func writeFile(path string, content []byte) error {
	if err := os.WriteFile(path, content, 0o600); err != nil {
		return err
	}
	return os.Chtimes(path, time.Now(), time.Now())
}

func TestReloadingUnderLoadDropsNoRequest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "m.percept")
		check(t, newConstantModel(1).SaveFile(path))
		server := serve.New(serve.Options{})
		check(t, server.Watch(t.Context(), "m", path, percept.LoadFile))

		var clients sync.WaitGroup
		defer clients.Wait()
		ctx, stopClients := context.WithCancel(t.Context())
		defer stopClients()
		for range 4 {
			clients.Go(func() {
				for previous := 0; ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
					current := getPrediction(t, server)
					if current < previous {
						t.Errorf("model %d responded after model %d", current, previous)
					}
					previous = current
				}
			})
		}

		write := func(content []byte) func() error { return func() error { return writeFile(path, content) } }
		corrupted := saved(newConstantModel(9))
		corrupted[len(corrupted)-1]++
		for _, step := range []struct {
			name     string
			change   func() error
			expected int
		}{
			{name: "replaced by rename", change: func() error { return newConstantModel(2).SaveFile(path) }, expected: 2},
			{name: "rewritten in place", change: write(saved(newConstantModel(3))), expected: 3},
			{name: "truncated", change: write(saved(newConstantModel(4))[:200]), expected: 3},
			{name: "completed", change: write(saved(newConstantModel(4))), expected: 4},
			{name: "corrupted", change: write(corrupted), expected: 4},
			{name: "deleted", change: func() error { return os.Remove(path) }, expected: 4},
			{name: "recreated", change: write(saved(newConstantModel(5))), expected: 5},
		} {
			check(t, step.change())
			time.Sleep(time.Second)
			if got := getPrediction(t, server); got != step.expected {
				t.Errorf("file %s: got model %d, expected %d", step.name, got, step.expected)
			}
		}
		expect(t, get(server, "/metrics"), 200,
			`percept_reloads_total{model="m",result="failed"} 3`, `percept_reloads_total{model="m",result="loaded"} 4`)
	})
}

func TestFileThatChangesDuringLoadIsReloaded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "m.percept")
		check(t, newConstantModel(1).SaveFile(path))
		server := serve.New(serve.Options{})
		loadCount := 0
		check(t, server.Watch(t.Context(), "m", path, func(string) (*percept.Model, error) {
			loadCount++
			switch loadCount {
			case 2:
				return newConstantModel(-1), writeFile(path, saved(newConstantModel(3)))
			case 3:
				expect(t, post(server, "/predict/m", `{"x": 0}`), 200, `"prediction":1,`)
			}
			return percept.LoadFile(path)
		}))
		check(t, newConstantModel(2).SaveFile(path))
		time.Sleep(time.Second)
		expect(t, post(server, "/predict/m", `{"x": 0}`), 200, `"prediction":3,`)
	})
}

func TestChangedONNXWeightsWaitTwoSecondsForTheGraph(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		directory := t.TempDir()
		check(t, os.CopyFS(directory, os.DirFS("../onnx/testdata")))
		path := filepath.Join(directory, "torch-two-files.onnx")
		server := serve.New(serve.Options{})
		load := func(path string) (*percept.Model, error) { return onnx.ImportFile(path, onnx.ImportOptions{}) }
		check(t, server.Watch(t.Context(), "m", path, load))
		predict := func() string { return post(server, "/predict/m", `{"X": [1, 2, 3, 4]}`).Body.String() }
		original := predict()

		check(t, writeFile(path+".data", make([]byte, must(os.Stat(path+".data")).Size())))
		time.Sleep(2 * time.Second)
		if predict() != original {
			t.Error("the weights were reloaded within 2 s")
		}
		time.Sleep(time.Second)
		if predict() == original {
			t.Error("the weights were not reloaded within 3 s")
		}
	})
}

func TestWatchReturnsErrorOfInitialLoad(t *testing.T) {
	server := serve.New(serve.Options{})
	loadError := errors.New("the file is corrupt")
	watch := func(path string) error {
		return server.Watch(t.Context(), "m", path, func(string) (*percept.Model, error) { return nil, loadError })
	}
	if err := watch("absent.percept"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v, expected fs.ErrNotExist", err)
	}
	if err := watch("watch.go"); !errors.Is(err, loadError) {
		t.Errorf("got %v, expected the error of load", err)
	}
	directory := t.TempDir()
	if err := watch(directory); err == nil || !strings.Contains(err.Error(), directory) {
		t.Errorf("got %v, expected an error that names the directory", err)
	}
}
