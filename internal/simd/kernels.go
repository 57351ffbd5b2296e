package simd

import (
	"math"
	"unsafe"
)

const (
	// ExpLimit bounds the argument of every exponential: e⁻⁴⁰ is 4e-18. An exported graph must clamp at it too.
	ExpLimit = 40
	// tiny is the size below which weights, moments and deltas become 0. Left alone
	// they would decay into denormals, which cost some CPUs a hundred cycles each.
	tiny = 1e-20
)

// NoLowerBound is the lowerBound of a product that ReLU does not follow.
var NoLowerBound = float32(math.Inf(-1))

// Product sets c = max(lowerBound, start + a·b). start is as large as c, and may be c, or
// is one row that serves every row. Each cell adds its terms in order, so splitting
// a product in any direction leaves every bit of the result the same.
func Product(c, a, b, start *Matrix, lowerBound float32) {
	product(c, a, b, start, rowStep(start), lowerBound)
}

// TransposedProduct is Product with aᵀ in place of a.
func TransposedProduct(c, a, b, start *Matrix, lowerBound float32) {
	transposedProduct(c, a, b, start, rowStep(start), lowerBound)
}

func rowStep(start *Matrix) int {
	if start.Rows == 1 {
		return 0
	}
	return 4 * Panel
}

// Transpose sets dst = srcᵀ. It moves whole 16x16 blocks, padding included.
func Transpose(dst, src *Matrix) { transpose(dst, src) }

// RowProduct is Product for one sparse row, and gives the same bits.
func RowProduct(out *Matrix, x *Row, w, start *Matrix, lowerBound float32) {
	rowProduct(out, x, w, start, lowerBound)
}

// AddOuter adds scale·xᵀy to w, where y is one row.
func AddOuter(w *Matrix, x *Row, y *Matrix, scale float32) { addOuter(w, x, y, scale) }

// Dots sets out[i] to the dot product of x with row i of w. The padding of x must be 0.
func Dots(out []float32, w, x *Matrix) { dots(&out[:w.Rows][0], w, x, &out[0], 0) }

// DotsFetching is Dots that meanwhile loads next, a row as long as x, into the cache.
func DotsFetching(out []float32, w, x *Matrix, next []float32) {
	dots(&out[:w.Rows][0], w, x, &next[0], int(uint32(4*Panel+w.Rows-1)/uint32(w.Rows)))
}

// Squares sets out[i] to the sum of the squares in row i of m, whose padding must be 0.
func Squares(out []float32, m *Matrix) { squares(&out[:m.Rows][0], m) }

// Prefetch starts loading values into the cache.
func Prefetch[T any](values []T) {
	if len(values) > 0 {
		prefetch(unsafe.Pointer(&values[0]), lines(unsafe.Pointer(&values[0]), uintptr(len(values))*unsafe.Sizeof(values[0])))
	}
}

// PrefetchRow starts loading *start and the given number of terms of a sparse row.
// A constant number of terms avoids the branch mispredictions that the exact number would cause.
func PrefetchRow(start *int, values []float32, index []int32, terms int) {
	prefetchRow(start, unsafe.SliceData(values), unsafe.SliceData(index), terms/Panel+2)
}

// lines returns how many cache lines some bytes touch.
func lines(start unsafe.Pointer, bytes uintptr) int {
	return int((uintptr(start)%64 + bytes + 63) / 64)
}

// AddScaled adds scale·src to dst.
func AddScaled(dst, src *Matrix, scale float32) { addScaled(dst, src, scale) }

// Standardize sets each cell to (x - shift)·scale, kept within ±limit, where x is the
// cell or, for NaN, fill. All but m are single rows.
func Standardize(m, fill, shift, scale, limit *Matrix) { standardize(m, fill, shift, scale, limit) }

// Multiply multiplies each cell of dst by that of src.
func Multiply(dst, src *Matrix) { multiply(dst, src) }

// SoftThreshold moves each cell toward 0 by the given amount, and no further.
func SoftThreshold(m *Matrix, by float32) { softThreshold(m, by) }

// Exp replaces each cell x by eˣ, or by 0 from -40 down. x is at most 40.
func Exp(m *Matrix) { exp(m) }

// Sigmoid replaces each cell x by 1/(1 + e⁻ˣ).
func Sigmoid(m *Matrix) { sigmoid(m) }

// Tanh replaces each cell by its hyperbolic tangent.
func Tanh(m *Matrix) { tanh(m) }

// ReLUBackward multiplies delta by the derivative of ReLU units whose outputs are y.
func ReLUBackward(delta, y *Matrix) { reluBackward(delta, y) }

// SigmoidBackward multiplies delta by the derivative of sigmoid units whose outputs are y.
func SigmoidBackward(delta, y *Matrix) { sigmoidBackward(delta, y) }

// TanhBackward multiplies delta by the derivative of tanh units whose outputs are y.
func TanhBackward(delta, y *Matrix) { tanhBackward(delta, y) }

// pads holds 16 zeros and then -Inf, so that a window on it hides the padding of a line.
var pads = func() (p [2 * Panel]float32) {
	for i := Panel; i < len(p); i++ {
		p[i] = NoLowerBound
	}
	return p
}()

// Subtract sets dst = src - x, and the padding of dst to 0.
func Subtract(dst, src *Matrix, x float32) { subtract(dst, src, padOf(dst), x) }

// padOf returns a line that is 0 where m's last panel has columns, and -Inf in its padding.
func padOf(m *Matrix) *[Panel]float32 { return (*[Panel]float32)(pads[Padded(m.Cols)-m.Cols:]) }

// Softmax turns each row of logits into probabilities, and its padding into 0.
// A row's log-sum-exp is its entry in largest plus the logarithm of its entry in sums.
func Softmax(m *Matrix, largest, sums []float32) {
	subtractMax(m, padOf(m), &largest[:m.Rows][0])
	exp(m)
	divideBySum(m, (*[Panel]float32)(pads[:]), &sums[:m.Rows][0])
}
