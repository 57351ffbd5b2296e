package percept_test

import (
	"bytes"
	"os"
	"regexp"
	"strconv"
	"testing"

	"github.com/percept/percept"
	"github.com/percept/percept/data"
)

// The files in these directories were written by commit 358780a and must never be regenerated.
const (
	autoModelDirectory      = "testdata/format1-auto/"
	autoCheckpointDirectory = "testdata/checkpoint1-auto/"
)

// assertRecordedPredictions compares the model's predictions for rows.csv with the output of "percept predict" at path.
func assertRecordedPredictions(t *testing.T, model *percept.Model, path string, tolerance float64) {
	t.Helper()
	table := must(data.ReadFile(autoModelDirectory+"rows.csv", model.ReadOptions()))
	predictions := must(model.PredictTable(t.Context(), table))
	recorded := must(data.ReadFile(path))
	if predictions.Len() != recorded.Rows() {
		t.Fatalf("predicted %d rows, but %s has %d", predictions.Len(), path, recorded.Rows())
	}
	for row := range recorded.Rows() {
		var expected []float64
		for _, class := range model.Classes() {
			expected = append(expected, must(recorded.Find("probability_"+class)).Number(row))
		}
		assertNear(t, "probabilities of row "+strconv.Itoa(row), predictions.Outputs(row), expected, tolerance)
		assertEqual(t, "class of row "+strconv.Itoa(row), predictions.Class(row), must(recorded.Find("prediction")).String(row))
	}
}

var versionPattern = regexp.MustCompile(`"(version|checksum)":"\w+"`)

// removeVersion returns a model file without its format version and its checksum.
func removeVersion(file []byte) []byte { return versionPattern.ReplaceAll(file, nil) }

// The models have sparse text beside a number, dates with bins, and a sparse category column.
func TestSavedAutoModelsReproduceRecordedPredictions(t *testing.T) {
	for _, name := range []string{"text", "dates", "levels"} {
		t.Run(name, func(t *testing.T) {
			content := must(os.ReadFile(autoModelDirectory + name + ".percept"))
			model := must(percept.Load(bytes.NewReader(content)))
			assertRecordedPredictions(t, model, autoModelDirectory+name+".csv", 1e-5)
			if !bytes.Equal(removeVersion(saved(model)), removeVersion(content)) {
				t.Error("Save wrote different bytes than Load read")
			}
		})
	}
}

// Of the ten members, the checkpoint has two that finished their four epochs and one that finished two.
func TestUnfinishedAutoCheckpointResumes(t *testing.T) {
	const checkpointEpochCount = 4 + 4 + 2
	table := must(data.ReadFile(autoModelDirectory+"rows.csv", data.Options{Types: map[string]data.Type{"note": data.Text}}))
	fitModel := func(resumePath string) (model *percept.Model, epochCount int) {
		options := percept.Options{
			Ignore: []string{"day", "size", "shop"}, Epochs: 4, Resume: resumePath,
			OnProgress: func(percept.Progress) { epochCount++ },
		}
		model = must(percept.Fit(t.Context(), table, "label", percept.Auto{}, options))
		return model, epochCount
	}
	_, totalEpochCount := fitModel("")
	resumed, resumedEpochCount := fitModel(autoCheckpointDirectory + "text.checkpoint")
	assertEqual(t, "epochs trained after resuming", resumedEpochCount, totalEpochCount-checkpointEpochCount)
	assertRecordedPredictions(t, resumed, autoCheckpointDirectory+"text.csv", 1e-3)
}
