package preprocess

import (
	"math"
	"slices"
	"testing"

	"github.com/percept/percept/internal/dataset"
)

func TestBinsDoNotAmplifyRoundingError(t *testing.T) {
	for _, period := range []int{2, 8, 24} {
		sines := make([]float32, 240)
		for i := range sines {
			sines[i] = float32(math.Sin(2 * math.Pi * float64(i%period) / float64(period)))
		}
		inputs := dataset.DenseInputs(sines, 1, nil)
		encoder := &Encoder{width: 1}
		if maxScale := slices.Max(encoder.LearnBins(&inputs, dataset.MakeIndices(len(sines)), 32).Scale); maxScale >= 100 {
			t.Errorf("period %d: the largest scale is %g, expected < 100", period, maxScale)
		}
	}
}
