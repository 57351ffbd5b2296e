package linear

import (
	"slices"

	"github.com/percept/percept/internal/blas"
	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/simd"
)

// A Kernel is (x·z + 1)^Degree, or exp(-Gamma·‖x - z‖²), or x·z when both are 0.
type Kernel struct {
	Degree int     `json:"degree,omitempty"`
	Gamma  float32 `json:"gamma,omitempty"`
}

// A Gram evaluates a kernel between any row x and each row z of a fixed set.
type Gram struct {
	kernel        Kernel
	squaredNorms  []float64   // ‖z‖² of each row
	transposed    simd.Matrix // [columnCount, rowCount], if the rows are dense
	sparseColumns []simd.Row  // the nonzeros of each column, indexed by row, if the rows are sparse
}

// NewGram returns the Gram of the rows of inputs.
func NewGram(inputs *dataset.Inputs, kernel Kernel) *Gram {
	g := &Gram{kernel: kernel, squaredNorms: make([]float64, inputs.Rows)}
	if inputs.IsSparse() {
		g.sparseColumns = make([]simd.Row, inputs.Cols)
	} else {
		g.transposed = simd.Packed(inputs.Cols, inputs.Rows).New()
	}
	reader := dataset.NewRowReader(inputs.Cols)
	rowIndices := dataset.MakeIndices(inputs.Rows)
	for row := range inputs.Rows {
		z := reader.Next(inputs, rowIndices[row:])
		g.squaredNorms[row] = computeSquaredNorm(z)
		for i, column := range z.Index {
			if g.sparseColumns == nil {
				*g.transposed.At(int(column), row) = z.Values[i]
				continue
			}
			nonzeros := &g.sparseColumns[column]
			nonzeros.Values = append(nonzeros.Values, z.Values[i])
			nonzeros.Index = append(nonzeros.Index, int32(row))
		}
	}
	return g
}

func computeSquaredNorm(x *simd.Row) (sum float64) {
	for _, value := range x.Values {
		sum += float64(value) * float64(value)
	}
	return sum
}

// Row sets dst, of shape [1, rowCount], to the kernel values between x and each row.
func (g *Gram) Row(dst *simd.Matrix, x *simd.Row) {
	values := dst.Data[:len(g.squaredNorms)]
	if g.sparseColumns == nil {
		simd.RowProduct(dst, x, &g.transposed, blas.Zeros(), simd.NoLowerBound)
	} else {
		g.computeSparseDots(values, x)
	}
	switch {
	case g.kernel.Degree > 0:
		applyPolynomialKernel(values, g.kernel.Degree)
	case g.kernel.Gamma > 0:
		g.convertToRBFExponents(values, x)
		simd.Exp(dst)
	}
}

func (g *Gram) computeSparseDots(dots []float32, x *simd.Row) {
	clear(dots)
	for i, column := range x.Index {
		nonzeros := &g.sparseColumns[column]
		for j, row := range nonzeros.Index {
			dots[row] = float32(float64(dots[row]) + float64(x.Values[i])*float64(nonzeros.Values[j]))
		}
	}
}

// applyPolynomialKernel replaces each x·z in values with (x·z + 1)^degree.
func applyPolynomialKernel(values []float32, degree int) {
	for i, dot := range values {
		values[i] = dot + 1
		for range degree - 1 {
			values[i] *= dot + 1
		}
	}
}

// convertToRBFExponents replaces each x·z in values with -Gamma·‖x - z‖².
func (g *Gram) convertToRBFExponents(values []float32, x *simd.Row) {
	const maxCancellationFactor = 16
	gamma := g.kernel.Gamma
	xSquaredNorm := float32(computeSquaredNorm(x))
	for row, dot := range values {
		zSquaredNorm := float32(g.squaredNorms[row])
		squaredDistance := abs((xSquaredNorm - dot) + (zSquaredNorm - dot)) // rounding can make the sum negative
		// The rounding error is proportional to the squared norms. It matters if they far exceed both the result and 1/gamma.
		errorScale := (xSquaredNorm + zSquaredNorm) / maxCancellationFactor
		isAccurate := errorScale <= squaredDistance || errorScale*gamma <= 1
		if !isAccurate {
			squaredDistance = g.computeSquaredDistance(x, row)
		}
		values[row] = -gamma * squaredDistance
	}
}

// computeSquaredDistance returns ‖x - z‖² for one row z, from the elementwise differences.
func (g *Gram) computeSquaredDistance(x *simd.Row, row int) float32 {
	var sum float64
	var overlap float64 // the part of ‖z‖² in the columns where x is nonzero
	for i, column := range x.Index {
		z := float64(g.getValue(row, column))
		difference := float64(x.Values[i]) - z
		sum += float64(difference * difference) // the conversion prevents a fused multiply-add
		overlap += z * z
	}
	return float32(sum + (g.squaredNorms[row] - overlap))
}

func (g *Gram) getValue(row int, column int32) float32 {
	if g.sparseColumns == nil {
		return *g.transposed.At(int(column), row)
	}
	if i, found := slices.BinarySearch(g.sparseColumns[column].Index, int32(row)); found {
		return g.sparseColumns[column].Values[i]
	}
	return 0
}
