package blas

import (
	"math/rand/v2"
	"testing"

	"github.com/percept/percept/internal/simd"
)

// newIntegerMatrix returns random small integers, which are exact in bfloat16.
func newIntegerMatrix(random *rand.Rand, rows, cols int) simd.Matrix {
	m := simd.Blocked(rows, cols).New()
	m.Apply(func(float32) float32 { return float32(random.IntN(9) - 4) })
	return m
}

func TestGemmAcrossBlocks(t *testing.T) { testGemm(t, nil) }

func TestBFloat16GemmAcrossBlocks(t *testing.T) { testGemm(t, NewBF16Workspace()) }

func testGemm(t *testing.T, bf16 *BF16Workspace) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, shape := range [][3]int{
		{1, 1, 1}, {7, 40, 19}, {3, 16, 70}, {20, 59, 130}, {5, 32, 64}, {bf16Blocks.mc, bf16Blocks.kc, 1},
		{float32Blocks.mc + 1, bf16Blocks.kc + 3, 17}, {2*bf16Blocks.mc + 20, float32Blocks.kc + 1, 3},
	} {
		m, k, n := shape[0], shape[1], shape[2]
		a := newIntegerMatrix(random, m, k)
		b := newIntegerMatrix(random, k, n)
		bias := newIntegerMatrix(random, 1, n)
		product := simd.Blocked(m, n).New()
		Gemm(bf16, &product, &a, &b, &bias, 0)

		transposedA := simd.Blocked(k, m).New()
		simd.Transpose(&transposedA, &a)
		doubled := simd.Blocked(m, n).New()
		GemmTransA(bf16, &doubled, &transposedA, &b, Zeros())
		AddScaledGemmTransA(bf16, &doubled, &transposedA, &b, 1)
		AddScaledGemmTransA(bf16, &doubled, &transposedA, &b, -1)
		GemmTransA(bf16, &doubled, &transposedA, &b, &doubled)

		for i := range m {
			for j := range n {
				var sum float32
				for term := range k {
					sum += *a.At(i, term) * *b.At(term, j)
				}
				if *product.At(i, j) != max(sum+*bias.At(0, j), 0) || *doubled.At(i, j) != 2*sum {
					t.Fatalf("%v: cell %d,%d is %g and %g for a sum of %g",
						shape, i, j, *product.At(i, j), *doubled.At(i, j), sum)
				}
			}
		}
	}
}

func TestGemmPanicsOnInvalidOperands(t *testing.T) {
	matrix := func(rows, cols int) *simd.Matrix { return new(simd.Packed(rows, cols).New()) }
	truncated := matrix(3, 20)
	truncated.Data = truncated.Data[1:]
	for name, multiply := range map[string]func(){
		"m":          func() { Gemm(nil, matrix(2, 4), matrix(5, 3), matrix(3, 4), Zeros(), 0) },
		"k":          func() { Gemm(nil, matrix(2, 4), matrix(2, 5), matrix(3, 4), Zeros(), 0) },
		"n":          func() { Gemm(nil, matrix(2, 5), matrix(2, 3), matrix(3, 4), Zeros(), 0) },
		"k is 0":     func() { Gemm(nil, matrix(2, 4), matrix(2, 0), matrix(0, 4), Zeros(), 0) },
		"start cols": func() { Gemm(nil, matrix(2, 4), matrix(2, 3), matrix(3, 4), matrix(1, 3), 0) },
		"start rows": func() { Gemm(nil, matrix(2, 4), matrix(2, 3), matrix(3, 4), matrix(2, 4), 0) },
		"storage":    func() { Gemm(nil, matrix(2, 20), matrix(2, 3), truncated, Zeros(), 0) },
		"transposed": func() { GemmTransA(nil, matrix(2, 4), matrix(2, 3), matrix(3, 4), Zeros()) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if _, ok := recover().(ShapeError); !ok {
					t.Error("expected a panic with a ShapeError")
				}
			}()
			multiply()
		})
	}
}
