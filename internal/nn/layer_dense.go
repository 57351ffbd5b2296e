package nn

import (
	"math"
	"math/rand/v2"

	"github.com/percept/percept/internal/blas"
	"github.com/percept/percept/internal/simd"
)

// Dense is the kind of a fully connected layer. Model format 1 has no other, and so omits the name.
const Dense LayerKind = ""

// A DenseLayer computes z = x·Weight + Bias. It also applies ReLU, as a lower bound while z is in registers.
type DenseLayer struct {
	Weight     simd.Matrix // [inputs, units]
	Bias       simd.Matrix // [1, units]
	Activation Activation

	lowerBound float32
	isFirst    bool
}

// Indices in DenseLayer.Parameters.
const (
	denseWeight = iota
	denseBias
)

func newDenseLayer(spec LayerSpec, inputCount int, isFirst bool) (Layer, error) {
	l := &DenseLayer{
		Weight:     simd.Blocked(inputCount, spec.Units),
		Bias:       simd.Packed(1, spec.Units),
		Activation: spec.Activation,
		lowerBound: simd.NoLowerBound,
		isFirst:    isFirst,
	}
	if spec.Activation == ReLU {
		l.lowerBound = 0
	}
	return l, nil
}

// Parameters returns the weight and the bias. L1 applies to a first layer only, where it selects inputs.
func (l *DenseLayer) Parameters() []Parameter {
	return []Parameter{
		denseWeight: {
			Name: "weight", Value: &l.Weight, WeightDecay: true, L1: l.isFirst, RowSparse: l.isFirst, NeedsTranspose: !l.isFirst,
		},
		denseBias: {Name: "bias", Value: &l.Bias, IsVector: true},
	}
}

// Initialize draws uniform weights with He's variance for ReLU units, and Glorot's for the others.
func (l *DenseLayer) Initialize(random *rand.Rand) {
	fan := l.Weight.Rows + l.Weight.Cols
	if l.Activation == ReLU {
		fan = l.Weight.Rows
	}
	bound := float32(math.Sqrt(6 / float64(fan)))
	for input := range l.Weight.Rows {
		for unit := range l.Weight.Cols {
			*l.Weight.At(input, unit) = bound * (2*random.Float32() - 1)
		}
	}
}

// Forward computes z [rows, units] = x [rows, inputs] · Weight [inputs, units] + Bias [1, units].
func (l *DenseLayer) Forward(w *Workspace, rows Range, bf16 *blas.BF16Workspace) {
	if w.Input.HasIndices() || w.RowSparseScale != 1 {
		l.forwardParts(w, rows, bf16)
		return
	}
	x := rows.Of(&w.Input.Numeric)
	z := rows.Of(&w.Output)
	blas.Gemm(bf16, &z, &x, &l.Weight, &l.Bias, l.lowerBound)
}

// BackwardInput computes dx [rows, inputs] = dz [rows, units] · Weightᵀ [units, inputs].
func (l *DenseLayer) BackwardInput(w *Workspace, rows Range, bf16 *blas.BF16Workspace) {
	dx := rows.Of(&w.InputGradient)
	dz := rows.Of(&w.OutputGradient)
	blas.Gemm(bf16, &dx, &dz, &w.Transposed[denseWeight], blas.Zeros(), simd.NoLowerBound)
}

// ComputeGradient computes a tile of dWeight [inputs, units] = xᵀ [inputs, rows] · dz [rows, units],
// or of dBias [1, units], the sum of the rows of dz.
func (l *DenseLayer) ComputeGradient(w *Workspace, rows Range, bf16 *blas.BF16Workspace, tile *GradientTile) {
	dz := w.OutputGradient.View(rows.From, tile.Col, rows.Len(), tile.Gradient.Cols)
	switch {
	case tile.ParameterIndex == denseBias:
		w.sumRows(&tile.Gradient, &dz, tile.getStart())
	case w.Input.HasIndices():
		l.addGradientOfParts(w, rows, bf16, tile, &dz)
	default:
		x := w.Input.Numeric.View(rows.From, tile.Row, rows.Len(), tile.Gradient.Rows)
		blas.GemmTransA(bf16, &tile.Gradient, &x, &dz, tile.getStart())
	}
}

// forwardParts is Forward for x = [numeric, one-hot, sparse]. Each part selects its own rows of Weight.
// The terms are added in the order of the inputs, so z equals that of the expanded x bit for bit.
func (l *DenseLayer) forwardParts(w *Workspace, rows Range, bf16 *blas.BF16Workspace) {
	in := &w.Input
	bias, lowerBound := &l.Bias, l.lowerBound
	if w.RowSparseScale != 1 {
		bias, lowerBound = blas.Zeros(), simd.NoLowerBound // FinishRow applies both
	}
	if in.NumericCount > 0 {
		x := rows.Of(&in.Numeric)
		z := rows.Of(&w.Output)
		weight := l.Weight.RowRange(0, in.NumericCount)
		blas.Gemm(bf16, &z, &x, &weight, bias, simd.NoLowerBound)
	}
	categoryWeight := l.Weight.RowRange(in.CategoryOffset(), in.SparseOffset())
	sparseWeight := l.Weight.RowRange(in.SparseOffset(), l.Weight.Rows)
	for row := rows.From; row < rows.To; row++ {
		z := w.Output.RowRange(row, row+1)
		start := bias
		if in.NumericCount > 0 {
			start = &z
		}
		if in.CategoryCount > 0 {
			x := in.CategoryTerms(row)
			simd.RowProduct(&z, &x, &categoryWeight, start, simd.NoLowerBound)
			start = &z
		}
		var x simd.Row
		if in.SparseCount > 0 {
			in.PrefetchSparse(row, rows.To)
			x = in.Sparse[row]
		}
		simd.RowProduct(&z, &x, &sparseWeight, start, lowerBound)
		if w.RowSparseScale != 1 {
			l.FinishRow(&z, w.RowSparseScale)
		}
	}
}

// addGradientOfParts adds tile.Scale · xᵀ [inputs, rows] · dz [rows, tile columns] to the tile, for the x of forwardParts.
func (l *DenseLayer) addGradientOfParts(w *Workspace, rows Range, bf16 *blas.BF16Workspace, tile *GradientTile, dz *simd.Matrix) {
	in := &w.Input
	if in.NumericCount > 0 {
		x := rows.Of(&in.Numeric)
		numericGradient := tile.Gradient.RowRange(0, in.NumericCount)
		blas.AddScaledGemmTransA(bf16, &numericGradient, &x, dz, tile.Scale)
	}
	categoryGradient := tile.Gradient.RowRange(in.CategoryOffset(), in.SparseOffset())
	sparseGradient := tile.Gradient.RowRange(in.SparseOffset(), l.Weight.Rows)
	for i := range rows.Len() {
		dzRow := dz.RowRange(i, i+1)
		if in.CategoryCount > 0 {
			x := in.CategoryTerms(rows.From + i)
			simd.AddOuter(&categoryGradient, &x, &dzRow, tile.Scale)
		}
		if in.SparseCount > 0 {
			simd.AddOuter(&sparseGradient, &in.Sparse[rows.From+i], &dzRow, tile.Scale)
		}
	}
}

// ForwardRow computes z [1, units] = weightScale · x [inputs] · Weight + Bias for a single row, with the bits of Forward.
func (l *DenseLayer) ForwardRow(z *simd.Matrix, x *simd.Row, weightScale float64) {
	if weightScale == 1 {
		simd.RowProduct(z, x, &l.Weight, &l.Bias, l.lowerBound)
		return
	}
	simd.RowProduct(z, x, &l.Weight, blas.Zeros(), simd.NoLowerBound)
	l.FinishRow(z, weightScale)
}

// FinishRow turns z [1, units] = x·Weight into the result of ForwardRow.
func (l *DenseLayer) FinishRow(z *simd.Matrix, weightScale float64) {
	simd.Scale(z, weightScale)
	simd.AddScaled(z, &l.Bias, 1)
	simd.RowProduct(z, &simd.Row{}, &l.Weight, z, l.lowerBound) // no terms: only the bound applies
}

// SliceUnits returns a layer that is a view of units [from, to). from is a multiple of simd.Panel.
func (l *DenseLayer) SliceUnits(from, to int) DenseLayer {
	slice := *l
	slice.Weight = l.Weight.View(0, from, l.Weight.Rows, to-from)
	slice.Bias = l.Bias.View(0, from, 1, to-from)
	return slice
}
