package percept_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/percept/percept"
	"github.com/percept/percept/data"
	"github.com/percept/percept/tune"
)

// generateTable returns a table of rowCount records.
func generateTable(rowCount int, seed uint64, generateRecord func(row int, random *rand.Rand) percept.Record) *data.Table {
	random := rand.New(rand.NewPCG(seed, 17))
	records := make([]percept.Record, rowCount)
	for row := range records {
		records[row] = generateRecord(row, random)
	}
	return must(data.FromRecords(records))
}

// drawForKey returns a standard normal value that depends only on key and stream.
func drawForKey(key, stream int) float64 {
	return rand.New(rand.NewPCG(uint64(key), uint64(stream))).NormFloat64()
}

// generatePatients returns ten similar rows for each of 60 patients, whose labels are noise.
func generatePatients(formatID func(patient int) any) *data.Table {
	return generateTable(600, 1, func(row int, random *rand.Rand) percept.Record {
		patient := row % 60
		record := percept.Record{"who": formatID(patient), "y": fmt.Sprint("class ", drawForKey(patient, 9) > 0)}
		for i := range 4 {
			record[fmt.Sprint("x", i)] = drawForKey(patient, i) + random.NormFloat64()/20
		}
		return record
	})
}

func formatPatientName(patient int) any { return fmt.Sprint("patient ", patient) }

// generateSeries returns one row for each day from firstDay, whose target is level plus twice an input and noise of deviation 1.
func generateSeries(firstDay, dayCount int, level func(day int, date time.Time) float64) *data.Table {
	return generateTable(dayCount, uint64(firstDay), func(row int, random *rand.Rand) percept.Record {
		date := time.Date(2021, time.January, 1+firstDay+row, 0, 0, 0, 0, time.UTC)
		x := random.NormFloat64()
		y := level(firstDay+row, date) + 2*x + random.NormFloat64()
		return percept.Record{"when": date.Format(time.DateOnly), "x": x, "y": y}
	})
}

func findSplit(t *testing.T, model *percept.Model, kind percept.SplitKind, column string) percept.SplitScores {
	t.Helper()
	splits := model.Summary().Splits
	index := slices.IndexFunc(splits, func(s percept.SplitScores) bool { return s.Kind == kind && s.Column == column })
	if index < 0 {
		t.Fatalf("got the splits %+v, expected a %s one by %q", splits, kind, column)
	}
	return splits[index]
}

func computeMetric(t *testing.T, model *percept.Model, table *data.Table, name string) float64 {
	t.Helper()
	return must(model.Evaluate(t.Context(), table)).Metrics[name]
}

var smallNetwork = percept.Network{Hidden: []int{32}, Rate: 0.02}

func TestRepeatedGroupsAreScoredWithoutAnOption(t *testing.T) {
	for name, c := range map[string]struct {
		formatID func(int) any
		options  percept.Options
	}{
		"names":          {formatID: formatPatientName},
		"integers":       {formatID: func(patient int) any { return 1000 + patient }},
		"ignored column": {formatID: formatPatientName, options: percept.Options{Ignore: []string{"who"}}},
	} {
		t.Run(name, func(t *testing.T) {
			model := must(percept.Fit(t.Context(), generatePatients(c.formatID), "y", smallNetwork, c.options))
			assertAtMost(t, "error rate on a random split", 1-model.Summary().Metrics["accuracy"], 0.1)
			assertAtMost(t, "accuracy on unseen groups", findSplit(t, model, percept.Grouped, "who").Metrics["accuracy"], 0.8)
		})
	}
}

func TestIndependentRowsGetNoFurtherSplit(t *testing.T) {
	table := generateTable(600, 1, func(_ int, random *rand.Rand) percept.Record {
		age := 20 + random.IntN(40)
		return percept.Record{"age": age, "town": fmt.Sprint("town ", random.IntN(30)), "y": float64(age) + random.NormFloat64()}
	})
	model := must(percept.Fit(t.Context(), table, "y", smallNetwork, percept.Options{}))
	assertEqual(t, "number of splits", len(model.Summary().Splits), 0)
}

func TestGroupOptionGovernsEverySplit(t *testing.T) {
	slow(t)
	table := generatePatients(formatPatientName)
	for name, algorithm := range map[string]percept.Algorithm{"auto": percept.Auto{}, "mlp": smallNetwork} {
		t.Run(name, func(t *testing.T) {
			model := must(percept.Fit(t.Context(), table, "y", algorithm, percept.Options{Group: "who", Epochs: 20}))
			scores := findSplit(t, model, percept.Grouped, "who")
			assertEqual(t, "requested", scores.Requested, true)
			assertEqual(t, "training rows", model.Summary().Rows, 600)
			assertAtMost(t, "accuracy", model.Summary().Metrics["accuracy"], 0.8)
			folds := tune.Folds{K: 3, Group: "who"}
			result := must(tune.CrossValidate(t.Context(), table, "y", algorithm, percept.Options{Epochs: 20}, folds))
			assertAtMost(t, "cross-validated log loss", result.Mean["log_loss"], 1.5)
		})
	}
}

func TestSplitOptionsRejectUnusableColumns(t *testing.T) {
	table := readCSV("g,same,x,y\n" + strings.Repeat("a,1,1.5,2.5\n,1,2.5,1.5\n", 15))
	for expected, options := range map[string]percept.Options{
		"is empty":           {Group: "g"},
		"single value":       {TimeOrder: "same"},
		"mutually exclusive": {Group: "x", TimeOrder: "x"},
		"cannot find":        {TimeOrder: "absent"},
		"validation rows":    {Group: "x", Validation: []int{1}},
	} {
		_, err := percept.Fit(t.Context(), table, "y", smallNetwork, options)
		assertFails(t, err, expected)
	}
}

// stepLevel jumps on day 330, which is among the latest fifth of 400 days.
func stepLevel(day int, _ time.Time) float64 { return 50 + 20*float64(min(day/330, 1)) }

func TestLaterRowsAreScoredWithoutAnOption(t *testing.T) {
	model := must(percept.Fit(t.Context(), generateSeries(0, 400, stepLevel), "y", smallNetwork, percept.Options{}))
	assertAtMost(t, "RMSE on a random split", model.Summary().Metrics["rmse"], 5)
	assertAtMost(t, "least RMSE on later rows", 12, findSplit(t, model, percept.TimeOrdered, "when").Metrics["rmse"])
}

func TestTimeOrderValidatesOnLaterRowsAndThenLearnsThem(t *testing.T) {
	slow(t)
	table := generateSeries(0, 400, stepLevel)
	model := must(percept.Fit(t.Context(), table, "y", percept.Auto{}, percept.Options{TimeOrder: "when"}))
	assertEqual(t, "requested", findSplit(t, model, percept.TimeOrdered, "when").Requested, true)
	assertAtMost(t, "least RMSE on later rows", 12, model.Summary().Metrics["rmse"])
	assertEqual(t, "training rows", model.Summary().Rows, 400)
	assertAtMost(t, "RMSE on the latest rows", computeMetric(t, model, generateSeries(350, 50, stepLevel), "rmse"), 5)
}

func TestCopiesOfARowStayInOneFold(t *testing.T) {
	slow(t)
	drawClass := func(key int) string { return fmt.Sprint("class ", drawForKey(key, 9) > 0) }
	noise := generateTable(600, 1, func(row int, _ *rand.Rand) percept.Record {
		record := percept.Record{"y": drawClass(row % 200)}
		for i := range 8 {
			record[fmt.Sprint("x", i)] = drawForKey(row%200, i)
		}
		return record
	})
	model := must(percept.Fit(t.Context(), noise, "y", percept.Auto{}, percept.Options{Epochs: 30}))
	assertAtMost(t, "accuracy on repeated noise", model.Summary().Metrics["accuracy"], 0.65)
	if expected := fmt.Sprint("duplicate rows: ", noise.Duplicates()); !strings.Contains(notes(model), expected) {
		t.Errorf("got the notes %q, expected %q", notes(model), expected)
	}

	for name, generateRecord := range map[string]func(int, *rand.Rand) percept.Record{
		"parity": func(_ int, random *rand.Rand) percept.Record {
			a, b, c := random.IntN(2), random.IntN(2), random.IntN(2)
			return percept.Record{"a": a, "b": b, "c": c, "y": a ^ b ^ c}
		},
		"catalog": func(_ int, random *rand.Rand) percept.Record {
			key := random.IntN(25)
			return percept.Record{
				"product": fmt.Sprint("product ", key), "price": drawForKey(key, 1), "mass": drawForKey(key, 2),
				"y": drawClass(key),
			}
		},
	} {
		model := must(percept.Fit(t.Context(), generateTable(600, 1, generateRecord), "y", smallNetwork, percept.Options{}))
		assertEqual(t, "accuracy on "+name, model.Summary().Metrics["accuracy"], 1)
	}
}

func TestValidationSampleGrowsWithClassImbalance(t *testing.T) {
	slow(t)
	const rowCount = 150_000
	for positiveInterval, expectedRows := range map[int]int{2: 20_000, 500: rowCount / 5} {
		x := &data.Dense{Rows: rowCount, Cols: 1, Values: make([]float32, rowCount)}
		y := make([]int, rowCount)
		for row := range y {
			x.Values[row] = float32(row)
			y[row] = 1 - min(row%positiveInterval, 1)
		}
		linear := percept.Network{Hidden: []int{}, Batch: 4096}
		model := must(percept.FitMatrix(t.Context(), x, y, linear, percept.Options{Epochs: 1}))
		assertAtMost(t, "difference from the expected scored rows", math.Abs(float64(model.Summary().ScoredRows-expectedRows)), 2)
	}
}

func TestFineTuningInheritsTheGroupColumn(t *testing.T) {
	table := generatePatients(formatPatientName)
	model := must(percept.Fit(t.Context(), table, "y", smallNetwork, percept.Options{Group: "who", Epochs: 2}))
	options := percept.Options{From: model, Epochs: 2}
	findSplit(t, must(percept.Fit(t.Context(), table, "", nil, options)), percept.Grouped, "who")

	onePatient := generatePatients(func(int) any { return "patient 0" })
	assertEqual(t, "splits of one group", len(must(percept.Fit(t.Context(), onePatient, "", nil, options)).Summary().Splits), 0)
}
