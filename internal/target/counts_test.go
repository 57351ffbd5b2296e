package target

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/percept/percept/data"
)

func TestInferTaskTellsCountsFromClassCodes(t *testing.T) {
	for _, c := range []struct {
		name        string
		firstCode   int
		frequencies []int
		expected    Task
	}{
		{"digits", 0, []int{592, 674, 596, 613, 584, 542, 592, 627, 585, 595}, Classify},
		{"forest cover types", 1, []int{2118, 2833, 358, 27, 95, 174, 205}, Classify},
		{"codes from 1 by frequency", 1, []int{400, 250, 150, 100, 50, 30, 20}, Classify},
		{"codes from 0 by frequency", 0, []int{400, 250, 150, 100, 50, 30, 20}, Classify},
		{"three imbalanced classes", 0, []int{900, 80, 20}, Classify},
		{"three rising classes", 0, []int{20, 80, 900}, Classify},
		{"one dominant class", 1, []int{4913, 329, 28, 88, 115}, Classify},
		{"star ratings", 1, []int{100, 50, 80, 200, 570}, Classify},
		{"claims", 0, []int{9050, 905, 45}, Regress},
		{"children", 0, []int{574, 324, 240, 157, 25, 18}, Regress},
		{"heads in 5 tosses", 0, []int{31, 156, 312, 312, 156, 31}, Regress},
		{"party sizes", 1, []int{368, 368, 184, 61, 15, 3, 1}, Regress},
	} {
		var values []float64
		for i, frequency := range c.frequencies {
			values = append(values, slices.Repeat([]float64{float64(c.firstCode + i)}, frequency)...)
		}
		statistics := computeStatistics(data.Numbers("y", values))
		if task := statistics.InferTask(); task != c.expected {
			t.Errorf("%s: got %s, expected %s", c.name, task, c.expected)
		}
	}
}

func TestPoissonSamplesAreRegressed(t *testing.T) {
	const sampleCount = 100
	random := rand.New(rand.NewPCG(1, 2))
	for _, mean := range []float64{0.7, 1, 2, 3} {
		for _, rowCount := range []int{200, 600, 3000} {
			classifiedCount := 0
			for range sampleCount {
				counts := make([]float64, rowCount)
				for row := range counts {
					for elapsed := random.ExpFloat64(); elapsed < mean; elapsed += random.ExpFloat64() {
						counts[row]++
					}
				}
				if statistics := computeStatistics(data.Numbers("y", counts)); statistics.InferTask() == Classify {
					classifiedCount++
				}
			}
			if classifiedCount > 5 {
				t.Errorf("mean %g, %d rows: %d of %d samples are classified", mean, rowCount, classifiedCount, sampleCount)
			}
		}
	}
}
