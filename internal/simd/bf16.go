package simd

import "math"

// HasBF16 reports whether this CPU multiplies bfloat16 numbers, at up to twice the rate of floats.
// Without that, the kernels for them run in plain Go.
func HasBF16() bool { return instructionSet == bf16InstructionSet }

// PackBF16 rounds each cell of low and of high to bfloat16, and packs the two in a cell of dst.
func PackBF16(dst, low, high *Matrix) {
	if HasBF16() {
		packBF16(dst, low, high)
	} else {
		packBF16Go(dst, low, high)
	}
}

// ProductBF16 is Product, or TransposedProduct if transposed is set, where a and b come from PackBF16.
// Each term is the product of their low bfloat16 values plus the product of their high ones.
func ProductBF16(c, a, b, start *Matrix, lowerBound float32, transposed bool) {
	switch {
	case HasBF16() && transposed:
		transposedProductBF16(c, a, b, start, rowStep(start), lowerBound)
	case HasBF16():
		productBF16(c, a, b, start, rowStep(start), lowerBound)
	case transposed:
		transposedProductBF16Go(c, a, b, start, rowStep(start), lowerBound)
	default:
		productBF16Go(c, a, b, start, rowStep(start), lowerBound)
	}
}

func packBF16Go(dst, low, high *Matrix) {
	round := func(x *float32) uint32 { return (math.Float32bits(*x) + 1<<15) >> 16 }
	for i, j := range dst.cells {
		*dst.At(i, j) = math.Float32frombits(round(high.At(i, j))<<16 | round(low.At(i, j)))
	}
}

func productBF16Go(c, a, b, start *Matrix, startStep int, lowerBound float32) {
	sumProducts(c, a, b, start, startStep, lowerBound, false, true)
}

func transposedProductBF16Go(c, a, b, start *Matrix, startStep int, lowerBound float32) {
	sumProducts(c, a, b, start, startStep, lowerBound, true, true)
}

func addLineBF16(sum, terms *line, factor float32) {
	low := func(pair float32) float32 { return math.Float32frombits(math.Float32bits(pair) << 16) }
	high := func(pair float32) float32 { return math.Float32frombits(math.Float32bits(pair) >> 16 << 16) }
	for j, term := range terms {
		sum[j] += high(factor) * high(term)
		sum[j] += low(factor) * low(term)
	}
}
