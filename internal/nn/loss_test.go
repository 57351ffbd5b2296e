package nn

import (
	"math"
	"slices"
	"testing"

	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/simd"
)

func TestLogisticLossOfManyLabelsIsExact(t *testing.T) {
	const labelCount = 3000
	data := &dataset.Dataset{OutputCount: labelCount, Values: make([]float32, labelCount)}
	for _, z := range []float32{-60, -3, 0, 60} {
		logits := simd.Vector(slices.Repeat([]float32{z}, labelCount))
		expected := labelCount * math.Log1p(math.Exp(float64(z)))
		if loss := computeLogisticLoss(&logits, 0, data, 0); !(math.Abs(float64(loss)/expected-1) <= 1e-6) {
			t.Errorf("z=%g: the loss is %g, expected %g", z, loss, expected)
		}
	}
}
