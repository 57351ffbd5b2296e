// Package dataset holds encoded rows and their targets, and loads them in the kernels' layout.
package dataset

import "github.com/percept/percept/internal/simd"

// A Dataset is inputs with their targets: a class label or a vector of values for each row.
type Dataset struct {
	Inputs
	OutputCount int
	Labels      []int32   // [Rows] index of the output whose target is 1
	OffValue    float32   // target of the other outputs
	Values      []float32 // [Rows, OutputCount] targets, used if Labels is nil
	Weights     []float32 // [Rows] sample weights with a mean of 1, or nil for equal weights
}

// Target returns the target of one output in one row.
func (s *Dataset) Target(row int32, output int) float32 {
	switch {
	case s.Labels == nil:
		return s.Values[int(row)*s.OutputCount+output]
	case int(s.Labels[row]) == output:
		return 1
	}
	return s.OffValue
}

// Weight returns the sample weight of a row.
func (s *Dataset) Weight(row int32) float64 {
	if s.Weights == nil {
		return 1
	}
	return float64(s.Weights[row])
}

// Prefetch starts loading the targets of the row that is prefetchDistance ahead in queue.
func (s *Dataset) Prefetch(queue []int32) {
	row := int(queue[min(prefetchDistance, len(queue)-1)])
	if s.Labels != nil {
		simd.Prefetch(s.Labels[row : row+1])
	} else {
		simd.Prefetch(s.Values[row*s.OutputCount:][:s.OutputCount])
	}
}

// MakeIndices returns the indices from 0 to n-1.
func MakeIndices(n int) []int32 {
	indices := make([]int32, n)
	for i := range indices {
		indices[i] = int32(i)
	}
	return indices
}
