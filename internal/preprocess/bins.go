package preprocess

import (
	"fmt"
	"math"
	"slices"

	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/split"
)

// roundingTolerance is the difference below which two values count as equal.
// Rounding error, as between sin 0 and sin π, must not be amplified.
const roundingTolerance = 1e-14

// LearnBins returns a piecewise-linear encoding of inputs, which e has encoded, learned from rows.
// Of sparse inputs it covers only the continuous ones, of which there must be some.
//
// Each input is standardized with winsorized statistics, and clipped. One with more than two values also gets
// a ramp for each of up to binCount quantile bins, which rises across that bin and is constant elsewhere.
// The first layer can then learn any piecewise-linear function of it.
func (e *Encoder) LearnBins(inputs *dataset.Inputs, rows []int32, binCount int) *dataset.Scaling {
	const sampleSize = 5000
	sampleRows := split.Sample(rows, sampleSize)
	scaling := &dataset.Scaling{Partial: e.Sparse}
	sourceIndices := dataset.MakeIndices(e.width)
	if e.Sparse {
		sourceIndices = e.ListContinuousInputs()
	}
	var values []float32
	for _, sourceIndex := range sourceIndices {
		values = values[:0]
		for _, row := range sampleRows {
			if value := inputs.GetCell(row, sourceIndex); !math.IsNaN(float64(value)) {
				values = append(values, value)
			}
		}
		if len(values) == 0 {
			values = append(values, 0)
		}
		slices.Sort(values)
		addBinnedInputs(scaling, values, binCount)
		for len(scaling.Source) < len(scaling.Fill) {
			scaling.Source = append(scaling.Source, sourceIndex)
		}
	}
	_ = scaling.Prepare(e.width) // valid by construction
	return scaling
}

// addBinnedInputs appends the inputs that replace one source input. A missing value is replaced by the median.
func addBinnedInputs(scaling *dataset.Scaling, sortedValues []float32, binCount int) {
	const (
		binaryRange = 2 // the difference between the two scaled values of a binary input
		clipLimit   = 4
	)
	median := float32(getQuantile(sortedValues, 0.5))
	low, high := computeWinsorBounds(sortedValues)
	mean, deviation := computeWinsorizedMoments(sortedValues, low, high)
	if distinctCount := len(slices.Compact(slices.Clone(sortedValues))); distinctCount <= 2 {
		scaling.Add(median, float32(mean), binaryRange*invertSpread(high-low), clipLimit)
		return
	}
	scaling.Add(median, float32(mean), invertSpread(deviation), clipLimit)
	edges := computeBinEdges(sortedValues, binCount)
	rampCount := len(edges) - 1
	if rampCount < 2 {
		return
	}
	amplitude := float32(2 / math.Sqrt(float64(rampCount))) // the norm of the ramps does not depend on their number
	for i := range rampCount {
		left, right := edges[i], edges[i+1]
		scaling.Add(median, float32((right+left)/2), 2*amplitude*invertSpread(right-left), amplitude)
	}
}

// getQuantile returns the value whose rank is nearest to the given fraction.
func getQuantile(sortedValues []float32, fraction float64) float64 {
	return float64(sortedValues[int(fraction*float64(len(sortedValues)-1)+0.5)])
}

// computeWinsorBounds returns the 1st and 99th percentiles, or the whole range if those are equal.
func computeWinsorBounds(sortedValues []float32) (low, high float64) {
	low, high = getQuantile(sortedValues, 0.01), getQuantile(sortedValues, 0.99)
	if high-low < roundingTolerance {
		low, high = getQuantile(sortedValues, 0), getQuantile(sortedValues, 1)
	}
	if high-low < roundingTolerance {
		high = low
	}
	return low, high
}

// computeWinsorizedMoments returns the mean and standard deviation of values clamped to [low, high], by Welford's algorithm.
func computeWinsorizedMoments(values []float32, low, high float64) (mean, deviation float64) {
	var sumOfSquares float64
	for i, value := range values {
		clamped := min(max(float64(value), low), high)
		delta := clamped - mean
		mean += delta / float64(i+1)
		sumOfSquares += delta * (clamped - mean)
	}
	return mean, math.Sqrt(sumOfSquares / float64(len(values)))
}

// computeBinEdges returns the distinct edges of binCount quantile bins.
func computeBinEdges(sortedValues []float32, binCount int) []float64 {
	edges := []float64{getQuantile(sortedValues, 0)}
	for bin := 1; bin <= binCount; bin++ {
		edges = append(edges, getQuantile(sortedValues, float64(bin)/float64(binCount)))
	}
	return slices.CompactFunc(edges, func(a, b float64) bool { return math.Abs(a-b) < roundingTolerance })
}

// BinNames returns the names of the inputs of a scaling from LearnBins, given the names of its source inputs.
func BinNames(sourceNames []string, scaling *dataset.Scaling) []string {
	var names []string
	bin := 0
	for i, sourceIndex := range scaling.Source {
		if i == 0 || sourceIndex != scaling.Source[i-1] {
			bin = 0
			names = append(names, sourceNames[sourceIndex])
			continue
		}
		bin++
		names = append(names, fmt.Sprintf("%s bin %d", sourceNames[sourceIndex], bin))
	}
	for _, sourceIndex := range scaling.OtherCells() {
		names = append(names, sourceNames[sourceIndex])
	}
	return names
}
