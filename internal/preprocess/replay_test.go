package preprocess

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/dataset"
)

const replayRowCount = 4000

func newSeededRandom() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func generateDenseReplayRows(encoder *Encoder, source ReplaySource) [][]float32 {
	return listDenseRows(encoder.GenerateReplayRows(replayRowCount, source, false, newSeededRandom()))
}

// computeMoments returns the mean and standard deviation of one input.
func computeMoments(rows [][]float32, inputIndex int) (mean, deviation float64) {
	var meanSquare float64
	for _, row := range rows {
		value := float64(row[inputIndex])
		mean += value / float64(len(rows))
		meanSquare += value * value / float64(len(rows))
	}
	return mean, math.Sqrt(meanSquare - mean*mean)
}

func TestReplayRowsAreValidEncodings(t *testing.T) {
	columns := generateColumnOfEachKind()
	encoder := learnDefaultEncoder(t, columns...)
	means := ComputeFeatureMeans(encodeColumns(t, encoder, columns...), dataset.MakeIndices(4))
	statistics := []ReplayStatistics{{Rows: 4, Vectors: slices.Concat(means, slices.Repeat([]float32{5}, len(means)))}}
	for name, source := range map[string]ReplaySource{
		"nothing":    {},
		"means":      {FeatureMeans: means},
		"statistics": {FeatureMeans: means, Statistics: statistics},
	} {
		t.Run(name, func(t *testing.T) {
			rows := generateDenseReplayRows(encoder, source)
			assertEqual(t, len(rows), replayRowCount)
			sparseRows := listDenseRows(encoder.GenerateReplayRows(replayRowCount, source, true, newSeededRandom()))
			if !reflect.DeepEqual(sparseRows, rows) {
				t.Error("the sparse rows differ from the dense rows of the same seed")
			}
			for _, row := range rows {
				assertValidEncoding(t, encoder, row)
				if t.Failed() {
					break
				}
			}
		})
	}
}

// assertValidEncoding checks a row of an encoder that was learned from generateColumnOfEachKind.
func assertValidEncoding(t *testing.T, encoder *Encoder, row []float32) {
	t.Helper()
	getInputs := func(featureIndex int) []float32 {
		return row[encoder.offsets[featureIndex]:][:encoder.Features[featureIndex].Width()]
	}
	for featureIndex, number := range map[int]*Number{0: encoder.Features[0].Number, 2: &encoder.Features[2].Date.Trend} {
		if input := getInputs(featureIndex)[0]; input < number.standardize(number.Min) || input > number.standardize(number.Max) {
			t.Errorf("feature %d: %g is outside the training range", featureIndex, input)
		}
	}
	assertEqual(t, slices.Sorted(slices.Values(getInputs(1))), []float32{0, 0, 1})
	assertClose(t, "squared norm of the text", computeDotProduct(getInputs(3), getInputs(3)), 1, 1e-5)
}

func TestIndependentReplayFollowsTheMarginalDistributions(t *testing.T) {
	encoder := learnDefaultEncoder(t,
		data.Categories("c", []string{"a", "b"}),
		data.Vectors("X", &data.Dense{Rows: 2, Cols: 1, Values: []float32{7, 13}}),
	)
	rows := generateDenseReplayRows(encoder, ReplaySource{FeatureMeans: []float32{0.8, 0.2, 10}})
	frequency, _ := computeMoments(rows, 0)
	assertClose(t, "frequency of level a", frequency, 0.8, 0.03)
	mean, deviation := computeMoments(rows, 2)
	assertClose(t, "mean of the vector", mean, 10, 0.2)
	assertClose(t, "deviation of the vector", deviation, 3, 0.2)
}

func TestUnscaledNumbersAreReplayedUniformly(t *testing.T) {
	encoder, _ := learnEncoder(t, LearnConfig{Unscaled: true}, data.Numbers("x", []float64{100, 101, 112}))
	mean, deviation := computeMoments(generateDenseReplayRows(encoder, ReplaySource{}), 0)
	assertClose(t, "mean", mean, 106, 0.2)
	assertClose(t, "deviation", deviation, math.Sqrt(12), 0.2)
}

func TestReplayKeepsBinaryNumbersBinaryAndReproducesMissingCells(t *testing.T) {
	encoder := learnDefaultEncoder(t,
		data.Numbers("binary", []float64{0, 1, 0, 1}),
		data.Numbers("x", []float64{1, 2, 3, math.NaN()}),
	)
	statistics := []ReplayStatistics{{Rows: 100, Vectors: []float32{0.5, 0, 0.25}}}
	rows := generateDenseReplayRows(encoder, ReplaySource{Statistics: statistics})
	if slices.ContainsFunc(rows, func(row []float32) bool { return row[0] != -1 && row[0] != 1 }) {
		t.Error("the binary input has a third value")
	}
	mean, _ := computeMoments(rows, 0)
	assertClose(t, "mean of the binary input", mean, 0.5, 0.05)
	missingFraction, _ := computeMoments(rows, 2)
	assertClose(t, "fraction of missing cells", missingFraction, 0.25, 0.03)
}

func TestReplayDrawsClassesByRowCountAndKeepsTheirCovariance(t *testing.T) {
	encoder := learnDefaultEncoder(t, data.Vectors("X", &data.Dense{Rows: 2, Cols: 2, Values: []float32{0, 0, 1, 1}}))
	rows := generateDenseReplayRows(encoder, ReplaySource{
		Statistics: []ReplayStatistics{
			{Rows: 300, Vectors: []float32{0, 0, 1, -2}},
			{Rows: 0, Vectors: []float32{50, 50}},
			{Rows: 100, Vectors: []float32{100, 100}},
		},
		AddVariation: func(row []float32) { row[1]++ },
	})
	firstClassRows := slices.DeleteFunc(rows, func(row []float32) bool { return slices.Equal(row, []float32{100, 101}) })
	assertClose(t, "fraction of the first class", float64(len(firstClassRows))/replayRowCount, 0.75, 0.03)
	if slices.ContainsFunc(firstClassRows, func(row []float32) bool { return math.Abs(float64(row[1]-1+2*row[0])) > 1e-5 }) {
		t.Error("a row of the first class is not on the line y = 1 - 2x")
	}
	_, deviation := computeMoments(firstClassRows, 0)
	assertClose(t, "deviation", deviation, 1, 0.05)
}
