package cli

import (
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// Each folder holds files of one format version, and what they predicted then. Never write them again.
const fixtures, fixtureRows = "../../testdata/", "../../testdata/format1/rows.csv"

func assertPredicts(t *testing.T, model, rows, recorded string, tolerance float64) {
	t.Helper()
	cells := func(text string) []string {
		return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r < ' ' })
	}
	var out, log strings.Builder
	Main([]string{"predict", model, rows}, nil, &out, &log)
	then, err := os.ReadFile(recorded)
	got, want := cells(out.String()), cells(string(then))
	if err != nil || len(got) != len(want) {
		t.Fatalf("%s: %v %s", recorded, err, &log)
	}
	for i := range want {
		x, _ := strconv.ParseFloat(got[i], 64)
		y, err := strconv.ParseFloat(want[i], 64)
		if got[i] != want[i] && (err != nil || math.Abs(x-y) > tolerance*max(1, math.Abs(y))) {
			t.Errorf("%s: cell %d is %s, and was %s", recorded, i, got[i], want[i])
		}
	}
}

func TestSavedModelsStillPredictTheSameAndLearn(t *testing.T) {
	models, _ := filepath.Glob(fixtures + "format*/*.percept")
	if len(models) == 0 {
		t.Fatal("found no models")
	}
	for _, model := range models {
		rows := filepath.Join(filepath.Dir(model), "rows.csv")
		assertPredicts(t, model, rows, strings.TrimSuffix(model, "percept")+"csv", 1e-5)
		var log strings.Builder
		if Main([]string{"train", rows, "--from", model, "--epochs", "1", "--rehearse", "50", "-o", os.DevNull}, nil, &log, &log) != 0 {
			t.Errorf("%s: %s", model, &log)
		}
	}
}

// Each checkpoint has two epochs of a fit in fits.txt, and its predictions are those after four.
func TestSavedCheckpointsStillResume(t *testing.T) {
	lists, _ := filepath.Glob(fixtures + "checkpoint*/fits.txt")
	if len(lists) == 0 {
		t.Fatal("found no checkpoints")
	}
	for _, list := range lists {
		fits, _ := os.ReadFile(list)
		for fit := range strings.Lines(string(fits)) {
			words, model := strings.Fields(fit), filepath.Join(t.TempDir(), "model")
			name := filepath.Join(filepath.Dir(list), words[0])
			var log strings.Builder
			train := []string{"train", fixtureRows, "-t", "label", "--ignore", "note", "--holdout", "0", "--epochs", "4", "--resume", name + ".checkpoint", "-o", model}
			if Main(append(train, words[1:]...), nil, &log, &log) != 0 {
				t.Fatalf("%s: %s", name, &log)
			}
			assertPredicts(t, model, fixtureRows, name+".csv", 1e-3) // another CPU rounds the last epochs differently
		}
	}
}
