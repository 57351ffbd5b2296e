package percept_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/percept/percept"
	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/numeric"
)

// generateSales returns rows of storeCount stores from firstStore on. Their effects have a deviation of 2, and the noise of 1.
func generateSales(rowCount, firstStore, storeCount int, seed uint64, formatStore func(store int) any) *data.Table {
	return generateTable(rowCount, seed, func(_ int, random *rand.Rand) percept.Record {
		store := firstStore + random.IntN(storeCount)
		x := random.NormFloat64()
		return percept.Record{"store": formatStore(store), "x": x, "y": 2*drawForKey(store, 1) + x + random.NormFloat64()}
	})
}

func formatStoreName(store int) any { return fmt.Sprint("store ", store) }

func formatStoreNumber(store int) any { return store }

func reloadModel(model *percept.Model) *percept.Model {
	return must(percept.Load(bytes.NewReader(saved(model))))
}

func countWarnings(t *testing.T, model *percept.Model, record percept.Record) int {
	t.Helper()
	return len(must(model.Predict(record)).Warnings)
}

func TestCategoryOfManyLevelsHelpsAndIsScoredTruthfully(t *testing.T) {
	slow(t)
	for name, c := range map[string]struct {
		algorithm   percept.Algorithm
		formatStore func(int) any
	}{
		"auto":          {algorithm: percept.Auto{}, formatStore: formatStoreName},
		"integer codes": {algorithm: percept.Auto{}, formatStore: formatStoreNumber},
		"mlp":           {algorithm: smallNetwork, formatStore: formatStoreName},
	} {
		t.Run(name, func(t *testing.T) {
			table := generateSales(15_000, 0, 1500, 1, c.formatStore)
			model := reloadModel(must(percept.Fit(t.Context(), table, "y", c.algorithm, percept.Options{Epochs: 3})))
			rmse := computeMetric(t, model, generateSales(3000, 0, 1500, 2, c.formatStore), "rmse")
			assertAtMost(t, "RMSE", rmse, 1.35)
			assertAtMost(t, "RMSE over the reported one", rmse/model.Summary().Metrics["rmse"], 1.05)
			unseenRMSE := computeMetric(t, model, generateSales(3000, 2000, 1500, 3, c.formatStore), "rmse")
			assertAtMost(t, "RMSE of unseen stores over that of their mean", unseenRMSE/math.Sqrt(5), 1.08)
		})
	}
}

func TestCategoryWithoutEffectIsLeftOut(t *testing.T) {
	slow(t)
	table := generateTable(3000, 1, func(_ int, random *rand.Rand) percept.Record {
		x := random.NormFloat64()
		return percept.Record{"user": fmt.Sprint("user ", random.IntN(5000)), "x": x, "y": x + random.NormFloat64()}
	})
	table.Columns[slices.IndexFunc(table.Columns, func(c *data.Column) bool { return c.Name == "user" })].Type = data.Category
	model := must(percept.Fit(t.Context(), table, "y", percept.Auto{}, percept.Options{Epochs: 3}))
	assertEqual(t, "a user is in the model file", bytes.Contains(saved(model), []byte("user 1")), false)
}

func TestMeasurementsAreNotCodes(t *testing.T) {
	slow(t)
	table := generateTable(3000, 1, func(_ int, random *rand.Rand) percept.Record {
		area := int(math.Exp(4 + random.NormFloat64()/2))
		return percept.Record{"area": area, "y": float64(area*area) * math.Exp(random.NormFloat64()/3)}
	})
	model := must(percept.Fit(t.Context(), table, "y", percept.Auto{}, percept.Options{Epochs: 1}))
	assertEqual(t, "a notice names codes", strings.Contains(notes(model), "act as codes"), false)
	assertEqual(t, "number of splits", len(model.Summary().Splits), 0)
}

func TestIntegersThatTrackAnotherNumberAreNotCodes(t *testing.T) {
	slow(t)
	for correlation, expected := range map[float64]bool{0: true, 1: false} {
		table := generateTable(1000, 1, func(_ int, random *rand.Rand) percept.Record {
			size := random.IntN(50)
			mass := correlation*float64(size) + random.NormFloat64()
			return percept.Record{"size": size, "mass": mass, "y": drawForKey(size, 1) + random.NormFloat64()}
		})
		model := must(percept.Fit(t.Context(), table, "y", percept.Auto{}, percept.Options{Epochs: 1}))
		assertEqual(t, "a notice names codes", strings.Contains(notes(model), "act as codes"), expected)
	}
}

func TestUnseenLevelGetsTheOverallRate(t *testing.T) {
	slow(t)
	generateOrders := func(firstMerchant int) (table *data.Table, positiveRate float64) {
		const rowCount = 6000
		table = generateTable(rowCount, 1, func(_ int, random *rand.Rand) percept.Record {
			merchant := firstMerchant + random.IntN(60)
			isFraud := random.Float64() < 1/(1+math.Exp(3.5-2*drawForKey(merchant, 1)))
			positiveRate += float64(numeric.Indicator(isFraud)) / rowCount
			return percept.Record{"merchant": fmt.Sprint("merchant ", merchant), "x": random.NormFloat64(), "y": isFraud}
		})
		return table, positiveRate
	}
	table, positiveRate := generateOrders(0)
	model := must(percept.Fit(t.Context(), table, "y", percept.Auto{}, percept.Options{Epochs: 10}))
	unseen, _ := generateOrders(1000)
	var meanProbability float64
	for _, probability := range predictValues(t, model, unseen, 1) {
		meanProbability += probability / float64(unseen.Rows())
	}
	assertAtMost(t, "relative error of the rate", math.Abs(meanProbability/positiveRate-1), 0.3)
}

func TestUnseenLevelWarnsOnlyWhereItIsUnusual(t *testing.T) {
	for storeCount, expectedWarnings := range map[int]int{10: 1, 150: 0} {
		table := generateSales(600, 0, storeCount, 1, formatStoreName)
		model := reloadModel(must(percept.Fit(t.Context(), table, "y", smallNetwork, percept.Options{Epochs: 2})))
		assertEqual(t, "warnings", countWarnings(t, model, percept.Record{"store": "new", "x": 0}), expectedWarnings)
	}
}

func TestFineTuningLearnsNewLevels(t *testing.T) {
	slow(t)
	for name, c := range map[string]struct {
		algorithm  percept.Algorithm
		storeCount int
	}{
		"auto, few levels":  {algorithm: percept.Auto{}, storeCount: 6},
		"auto, many levels": {algorithm: percept.Auto{}, storeCount: 120},
		"mlp, few levels":   {algorithm: smallNetwork, storeCount: 6},
		"mlp, many levels":  {algorithm: smallNetwork, storeCount: 120},
	} {
		t.Run(name, func(t *testing.T) {
			generate := func(firstStore int, seed uint64) *data.Table {
				return generateSales(2000, firstStore, c.storeCount, seed, formatStoreName)
			}
			options := percept.Options{Epochs: 8}
			options.From = reloadModel(must(percept.Fit(t.Context(), generate(0, 1), "y", c.algorithm, options)))
			original := saved(options.From)
			model := reloadModel(must(percept.Fit(t.Context(), generate(500, 2), "", nil, options)))
			assertAtMost(t, "RMSE on the new levels", computeMetric(t, model, generate(500, 3), "rmse"), 1.3)
			assertAtMost(t, "RMSE on the old levels", computeMetric(t, model, generate(0, 4), "rmse"), 1.3)
			assertEqual(t, "the first model is unchanged", bytes.Equal(saved(options.From), original), true)
		})
	}
}

func TestNumbersBesideTextGetBins(t *testing.T) {
	slow(t)
	generate := func(seed uint64) *data.Table {
		return generateTable(2000, seed, func(_ int, random *rand.Rand) percept.Record {
			amount := math.Exp(2 * random.NormFloat64())
			note := fmt.Sprintf("ordered item%d and item%d for door%d", random.IntN(50), random.IntN(50), random.IntN(50))
			return percept.Record{"note": note, "amount": amount, "y": math.Log(amount) + random.NormFloat64()/4}
		})
	}
	model := reloadModel(must(percept.Fit(t.Context(), generate(1), "y", percept.Auto{}, percept.Options{})))
	table := generate(2)
	assertAtMost(t, "RMSE", computeMetric(t, model, table, "rmse"), 0.45)

	record := percept.Record{"note": must(table.Find("note")).String(0), "amount": must(table.Find("amount")).Number(0)}
	denseOutputs := must(model.NewPredictor().Outputs(nil, must(model.Encode(nil, record))))
	assertNear(t, "output for a dense row", denseOutputs, predictValues(t, model, table, 0)[:1], 1e-6)
}

func TestDatesGiveDayOfMonthEffects(t *testing.T) {
	level := func(_ int, date time.Time) float64 {
		isPayday := date.Day() == 10 || date.AddDate(0, 0, 1).Day() == 1
		return 50 + 20*float64(numeric.Indicator(isPayday))
	}
	model := reloadModel(must(percept.Fit(t.Context(), generateSeries(0, 700, level), "y", smallNetwork, percept.Options{})))
	assertAtMost(t, "RMSE", computeMetric(t, model, generateSeries(700, 200, level), "rmse"), 1.8)
}

func TestClearTrendContinues(t *testing.T) {
	slow(t)
	level := func(day int, _ time.Time) float64 {
		return 300 - float64(day)/4 + 10*math.Sin(float64(day)*2*math.Pi/365)
	}
	for name, c := range map[string]struct {
		algorithm percept.Algorithm
		options   percept.Options
	}{
		"auto":             {algorithm: percept.Auto{}, options: percept.Options{Epochs: 30}},
		"auto, time order": {algorithm: percept.Auto{}, options: percept.Options{Epochs: 30, TimeOrder: "when"}},
		"mlp":              {algorithm: smallNetwork},
	} {
		t.Run(name, func(t *testing.T) {
			model := reloadModel(must(percept.Fit(t.Context(), generateSeries(0, 800, level), "y", c.algorithm, c.options)))
			assertAtMost(t, "reported RMSE", model.Summary().Metrics["rmse"], 2.5)
			assertAtMost(t, "RMSE of the next 100 days", computeMetric(t, model, generateSeries(800, 100, level), "rmse"), 2.5)
			assertEqual(t, "prediction past the zero crossing", predictValues(t, model, generateSeries(1500, 1, level), 0)[0], 0)

			tuned := must(percept.Fit(t.Context(), generateSeries(800, 100, level), "", nil, percept.Options{From: model}))
			assertAtMost(t, "RMSE after fine-tuning", computeMetric(t, tuned, generateSeries(900, 60, level), "rmse"), 4)
		})
	}
}

func computeRisingLevel(day int, _ time.Time) float64 { return 100 + float64(day)/4 }

func TestMistypedDateDoesNotAffectATrend(t *testing.T) {
	table := generateSeries(0, 600, computeRisingLevel)
	future := generateSeries(600, 100, computeRisingLevel)
	dates := make([]time.Time, table.Rows())
	for row := range dates {
		dates[row] = time.Date(2021, time.January, 1+row, 0, 0, 0, 0, time.UTC)
	}
	dates[300] = dates[300].AddDate(180, 0, 0)
	table.Columns[slices.Index(table.Columns, must(table.Find("when")))] = data.Dates("when", dates)
	for _, timeOrder := range []string{"", "when"} {
		warningCount := 0
		options := percept.Options{TimeOrder: timeOrder, OnNote: func(note string) {
			warningCount += strings.Count(note, `column "when" has an outlier`)
		}}
		model := must(percept.Fit(t.Context(), table, "y", smallNetwork, options))
		assertEqual(t, "warnings of the outlier", warningCount, 1)
		assertAtMost(t, "reported RMSE", model.Summary().Metrics["rmse"], 2.5)
		assertAtMost(t, "RMSE of the next 100 days", computeMetric(t, model, future, "rmse"), 2.5)
	}
}

func TestPoissonModelWithATrendLearnsFromTargetsUnderTheTrend(t *testing.T) {
	network := percept.Network{Hidden: []int{8}, Loss: percept.Poisson}
	model := must(percept.Fit(t.Context(), generateSeries(0, 400, computeRisingLevel), "y", network, percept.Options{}))
	assertEqual(t, "the trend continues", strings.Contains(notes(model), "the trend"), true)
	must(model.Update(t.Context(), percept.Record{"when": "2022-06-01", "x": 0, "y": 0}))
}

func TestTrendThatHasEndedDoesNotContinue(t *testing.T) {
	level := func(day int, _ time.Time) float64 { return 100 + float64(min(day, 200)) }
	model := must(percept.Fit(t.Context(), generateSeries(0, 300, level), "y", smallNetwork, percept.Options{}))
	assertAtMost(t, "RMSE of the next 100 days", computeMetric(t, model, generateSeries(300, 100, level), "rmse"), 10)
}

func TestDateFarOutOfRangeWarns(t *testing.T) {
	model := must(percept.Fit(t.Context(), generateSeries(0, 400, stepLevel), "y", smallNetwork, percept.Options{Epochs: 2}))
	for date, expectedWarnings := range map[string]int{"2022-09-01": 0, "2031-01-01": 1, "1970-01-01": 1} {
		assertEqual(t, "warnings for "+date, countWarnings(t, model, percept.Record{"when": date, "x": 0}), expectedWarnings)
	}
}

func TestLevelsOfFewRowsHelpIfTheirEffectIsStrong(t *testing.T) {
	slow(t)
	const levelCount = 200
	for _, rowCount := range []int{3 * levelCount, 9 * levelCount / 2} {
		generateRows := func(seed uint64) *data.Table {
			return generateTable(rowCount, seed, func(row int, random *rand.Rand) percept.Record {
				level := row % levelCount
				return percept.Record{"store": fmt.Sprint("s", level), "y": 2*drawForKey(level, 1) + random.NormFloat64()/2}
			})
		}
		model := must(percept.Fit(t.Context(), generateRows(1), "y", percept.Auto{}, percept.Options{}))
		assertAtMost(t, "RMSE", computeMetric(t, model, generateRows(2), "rmse"), 0.9)
	}
}

func TestLevelsThatOnlyChangeASlopeKeepTheirInputs(t *testing.T) {
	generateRows := func(seed uint64) *data.Table {
		return generateTable(2000, seed, func(_ int, random *rand.Rand) percept.Record {
			store := random.IntN(120)
			x := random.NormFloat64()
			return percept.Record{"store": formatStoreName(store), "x": x, "y": 2*drawForKey(store, 1)*x + random.NormFloat64()/4}
		})
	}
	model := must(percept.Fit(t.Context(), generateRows(1), "y", percept.Network{}, percept.Options{}))
	assertAtMost(t, "RMSE", computeMetric(t, model, generateRows(2), "rmse"), 0.9)
}
