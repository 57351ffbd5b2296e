package percept_test

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/percept/percept"
	"github.com/percept/percept/data"
)

// testdata/reference.py made the expected values.

func readJSON[T any](path string) (value T) {
	err := json.Unmarshal(must(os.ReadFile(path)), &value)
	return must(value, err)
}

// measurements returns the penguins that have their four numbers, optionally divided by their means.
func measurements(relative bool) (x *data.Dense, species []string) {
	table := penguins()
	var values []float64
	var sums [4]float64
	for row := range table.Rows() {
		if !table.Columns[2].Missing(row) {
			species = append(species, table.Columns[0].String(row))
			for j, c := range table.Columns[2:6] {
				values, sums[j] = append(values, c.Number(row)), sums[j]+c.Number(row)
			}
		}
	}
	x = dense(4, make([]float32, len(values))...)
	for i, value := range values {
		if relative {
			value /= sums[i%4] / float64(len(species))
		}
		x.Values[i] = float32(value)
	}
	return x, species
}

func TestPerceptronMatchesScikitLearn(t *testing.T) {
	x, y := measurements(false)
	m := must(percept.FitMatrix(t.Context(), x, y, percept.Perceptron{}, percept.Options{Textbook: true, Epochs: 25}))
	assertNear(t, "weights", flat(m.Weights()), flat(readJSON[struct{ Perceptron percept.Weights }]("testdata/sklearn.json").Perceptron), 1e-5)
}

func TestTenStepsMatchPyTorch(t *testing.T) {
	x, y := measurements(true)
	want := readJSON[map[percept.Optimizer]*percept.Weights]("testdata/torch.json")
	for _, optimizer := range []percept.Optimizer{percept.SGD, percept.Nesterov, percept.Adam, percept.AdamW} {
		n := percept.Network{Optimizer: optimizer, Rate: 0.05, Momentum: 0.9, L2: 0.01, Batch: 35}
		m := must(percept.FitMatrix(t.Context(), x, y, n, percept.Options{Textbook: true, Epochs: 1, Init: want["start"]}))
		assertNear(t, string(optimizer), flat(m.Weights()), flat(*want[optimizer]), 1e-5)
	}
}
