package nn_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/nn"
	"github.com/percept/percept/internal/nn/nntest"
)

func TestFitBlendFindsTheInformativeModelAndItsTemperature(t *testing.T) {
	const rowCount = 4000
	random := rand.New(rand.NewPCG(1, 1))
	data := &dataset.Dataset{OutputCount: 1, Values: make([]float32, rowCount)}
	var noise, overconfident []float32
	for row := range rowCount {
		logit := 2 * random.NormFloat64()
		if random.Float64() < 1/(1+math.Exp(-logit)) {
			data.Values[row] = 1
		}
		noise = append(noise, float32(random.NormFloat64()))
		overconfident = append(overconfident, float32(1.25*logit))
	}
	logits := [][]float32{noise, overconfident}
	result := nn.FitBlend(logits, []float64{0.5, 0.5}, nn.Sigmoid, crossEntropy, data, dataset.MakeIndices(rowCount))
	nntest.AssertClose(t, "weights", result.Weights, []float64{0, 0.8}, 0.07)
}

func TestFitBlendOnASampleReturnsOutputsForAllRows(t *testing.T) {
	const rowCount, outputCount = 2000, 1024
	data := &dataset.Dataset{OutputCount: outputCount, Values: make([]float32, rowCount*outputCount)}
	logits := make([]float32, rowCount*outputCount)
	for i := range logits {
		logits[i] = float32(i % 7)
		data.Values[i] = 2 * logits[i]
	}
	result := nn.FitBlend([][]float32{logits}, []float64{1}, nn.Identity, nn.Loss{}, data, dataset.MakeIndices(rowCount))
	if result.Weights[0] != 2 || result.Loss != 0 || !slices.Equal(result.Outputs, data.Values) {
		t.Errorf("got weights %v, a loss of %v and %d outputs", result.Weights, result.Loss, len(result.Outputs))
	}
}
