package linear

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/percept/percept/internal/dataset"
)

// ComputeSquaredNorms returns the mean and the maximum of ‖x‖² over rowIndices, including the bias input of 1.
// The stochastic delta rule is stable at every learning rate below 2/maximum.
func ComputeSquaredNorms(inputs *dataset.Inputs, rowIndices []int32) (mean, maximum float64) {
	reader := dataset.NewRowReader(inputs.Cols)
	for i := range rowIndices {
		x := reader.Next(inputs, rowIndices[i:])
		squaredNorm := 1 + computeSquaredNorm(x)
		mean += squaredNorm / float64(len(rowIndices))
		maximum = max(maximum, squaredNorm)
	}
	return mean, maximum
}

// ComputeCurvature returns the largest eigenvalue of XᵀX, where X is the rows rowIndices and a column of ones.
// The batch delta rule is stable exactly at the learning rates below 2/eigenvalue.
func ComputeCurvature(ctx context.Context, inputs *dataset.Inputs, rowIndices []int32) (eigenvalue float64) {
	// Power iteration converges from below. A large dataset gets fewer iterations, and so a less precise result.
	const (
		termBudget        = 2e8
		minIterations     = 12
		maxIterations     = 500
		relativeTolerance = 1e-7
	)
	reader := dataset.NewRowReader(inputs.Cols)
	random := rand.New(rand.NewPCG(1, 1))
	biasIndex := inputs.Cols
	eigenvector := make([]float64, inputs.Cols+1)
	product := make([]float64, inputs.Cols+1) // XᵀX·eigenvector
	for i := range product {
		product[i] = 1 + random.NormFloat64()
	}
	productNorm := computeNorm(product)
	for range min(max(termBudget/(len(rowIndices)*inputs.TermsPerRow()), minIterations), maxIterations) {
		if ctx.Err() != nil && eigenvalue > 0 {
			break
		}
		for i := range eigenvector {
			eigenvector[i] = product[i] / productNorm
		}
		clear(product)
		for i := range rowIndices {
			x := reader.Next(inputs, rowIndices[i:])
			dot := eigenvector[biasIndex]
			for j, column := range x.Index {
				dot += eigenvector[column] * float64(x.Values[j])
			}
			for j, column := range x.Index {
				product[column] += dot * float64(x.Values[j])
			}
			product[biasIndex] += dot
		}
		productNorm = computeNorm(product)
		if productNorm <= eigenvalue*(1+relativeTolerance) {
			break
		}
		eigenvalue = productNorm
	}
	return eigenvalue
}

func computeNorm(vector []float64) float64 {
	var sumOfSquares float64
	for _, x := range vector {
		sumOfSquares += x * x
	}
	return math.Sqrt(sumOfSquares)
}
