package checkpoint

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/distributed"
	"github.com/percept/percept/internal/distributed/clustertest"
	"github.com/percept/percept/internal/modelfile"
)

func assertNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newStore(t *testing.T) *Store {
	store := New(map[string]string{"model": "mlp"}, func(err error) { t.Errorf("the save failed: %v", err) })
	store.StartTime = time.Now()
	return store
}

func newStoreWithFile(t *testing.T) (store *Store, path string) {
	store = newStore(t)
	path = filepath.Join(t.TempDir(), "checkpoint")
	assertNoError(t, store.SetPath(path, ""))
	return store, path
}

func assertState(t *testing.T, store *Store, runName string, expected ...int32) {
	t.Helper()
	if actual := store.OpenRun(runName).LatestState(); !slices.Equal(actual, expected) {
		t.Errorf("run %q has state %v, expected %v", runName, actual, expected)
	}
}

func assertSavedState(t *testing.T, path, runName string, expected ...int32) {
	t.Helper()
	store := newStore(t)
	_, err := store.Load(path)
	assertNoError(t, err)
	assertState(t, store, runName, expected...)
}

// encodeFile returns a file in the container format, with description as its header.
func encodeFile(t *testing.T, description any) []byte {
	var file bytes.Buffer
	assertNoError(t, modelfile.Write(&file, description, modelfile.Tensors{"run": {Shape: []int{1}, Ints: []int32{1}}}))
	return file.Bytes()
}

func writeTemporaryFile(t *testing.T, content []byte) (path string) {
	path = filepath.Join(t.TempDir(), "file")
	assertNoError(t, os.WriteFile(path, content, 0o600))
	return path
}

func TestLoadRestoresStatesAndElapsedTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store, path := newStoreWithFile(t)
		store.OpenRun("a").PutState([]int32{1, -2})
		store.OpenRun("b").PutState([]int32{3})
		time.Sleep(time.Minute)
		store.Save(false)

		loaded := newStore(t)
		elapsed, err := loaded.Load(path)
		if err != nil || elapsed != time.Minute {
			t.Errorf("got elapsed time %v and error %v, expected %v", elapsed, err, time.Minute)
		}
		assertState(t, loaded, "a", 1, -2)
		assertState(t, loaded, "b", 3)
		assertState(t, loaded, "unknown")
	})
}

func TestSavesAreLimitedToTheSaveInterval(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store, path := newStoreWithFile(t)
		run := store.OpenRun("run")
		run.PutState([]int32{1})
		assertSavedState(t, path, "run", 1)

		time.Sleep(minSaveInterval - time.Nanosecond)
		run.PutState([]int32{2})
		assertSavedState(t, path, "run", 1)
		assertState(t, store, "run", 2)

		time.Sleep(minSaveInterval)
		if run.IsDue() {
			t.Error("IsDue is true before the save interval has been exceeded")
		}
		time.Sleep(time.Nanosecond)
		if !run.IsDue() {
			t.Error("IsDue is false after the save interval")
		}
		run.PutState([]int32{3})
		assertSavedState(t, path, "run", 3)
	})
}

func TestSlowFailingSaveIsReportedAndLengthensTheSaveInterval(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const saveDuration = 2 * time.Second
		failureCount := 0
		store := New(nil, func(error) {
			failureCount++
			time.Sleep(saveDuration)
		})
		directory := t.TempDir()
		assertNoError(t, store.SetPath(filepath.Join(directory, "checkpoint"), ""))
		assertNoError(t, os.Remove(directory))
		run := store.OpenRun("run")
		run.PutState([]int32{1})
		if failureCount != 1 {
			t.Errorf("onSaveError was called %d times, expected once", failureCount)
		}
		assertState(t, store, "run", 1)

		time.Sleep(saveIntervalFactor * saveDuration)
		if run.IsDue() {
			t.Error("IsDue is true before the longer interval has been exceeded")
		}
		time.Sleep(time.Nanosecond)
		if !run.IsDue() {
			t.Error("IsDue is false after the longer interval")
		}
	})
}

func TestStoreWithoutAFileIsNeverDue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		run := newStore(t).OpenRun("run")
		time.Sleep(time.Hour)
		if run.IsDue() {
			t.Error("IsDue is true without a file")
		}
	})
}

func TestLoadErrors(t *testing.T) {
	valid := encodeFile(t, header{Version: formatVersion})
	for _, test := range []struct {
		name         string
		content      []byte
		expectedCode diagnostic.Code
	}{
		{name: "text", content: []byte("x,y\n1,2\n3,4\n"), expectedCode: NotCheckpoint},
		{name: "model", content: encodeFile(t, map[string]string{"algorithm": "mlp"}), expectedCode: NotCheckpoint},
		{name: "newer version", content: encodeFile(t, header{Version: formatVersion + 1}), expectedCode: NewerVersion},
		{name: "truncated", content: valid[:len(valid)-1], expectedCode: Unreadable},
		{name: "different identity", content: valid, expectedCode: IdentityMismatch},
	} {
		if _, err := newStore(t).Load(writeTemporaryFile(t, test.content)); !diagnostic.HasCode(err, test.expectedCode) {
			t.Errorf("%s: got %v, expected code %q", test.name, err, test.expectedCode)
		}
	}
	if _, err := newStore(t).Load(filepath.Join(t.TempDir(), "missing")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("missing file: got %v, expected fs.ErrNotExist", err)
	}
}

func TestSetPathProtectsExistingFiles(t *testing.T) {
	unfinished := encodeFile(t, header{Version: formatVersion})
	for _, test := range []struct {
		name          string
		content       []byte
		resumed       bool
		expectedCause diagnostic.Code // empty for success
	}{
		{name: "empty file"},
		{name: "finished checkpoint", content: encodeFile(t, header{Version: formatVersion, Finished: true})},
		{name: "resumed checkpoint", content: unfinished, resumed: true},
		{name: "unfinished checkpoint", content: unfinished, expectedCause: Unfinished},
		{name: "text", content: []byte("x,y\n1,2\n3,4\n"), expectedCause: NotCheckpoint},
	} {
		t.Run(test.name, func(t *testing.T) {
			path := writeTemporaryFile(t, test.content)
			var resumedPath string
			if test.resumed {
				resumedPath = path
			}
			store := newStore(t)
			err := store.SetPath(path, resumedPath)
			if test.expectedCause == "" {
				assertNoError(t, err)
				return
			}
			if !diagnostic.HasCode(err, OverwriteRefused) || !diagnostic.HasCode(err, test.expectedCause) {
				t.Errorf("got %v, expected codes %q and %q", err, OverwriteRefused, test.expectedCause)
			}
			store.OpenRun("run").PutState([]int32{2})
			if content, err := os.ReadFile(path); err != nil || !bytes.Equal(content, test.content) {
				t.Errorf("the file changed after SetPath refused it (error %v)", err)
			}
		})
	}
}

func TestSynchronizeExchangesOnlyNewStates(t *testing.T) {
	runNames := []string{"rank 0", "rank 1"}
	clustertest.Run(len(runNames), func(cluster distributed.Cluster) {
		rank := int32(cluster.Rank())
		store := newStore(t)
		store.OpenRun("synchronized").PutState([]int32{rank})
		store.MarkSynchronized()
		store.OpenRun(runNames[rank]).PutState([]int32{10 + rank})
		if err := store.Synchronize(cluster); err != nil {
			t.Error(err)
		}
		assertState(t, store, "rank 0", 10)
		assertState(t, store, "rank 1", 11)
		assertState(t, store, "synchronized", rank)
	})
}
