// Package blas is the matrix-multiply driver. It checks the operands once, divides them into
// cache blocks, and runs the unchecked kernels of package simd on the blocks.
package blas

import (
	"fmt"

	"github.com/percept/percept/internal/simd"
)

// zeros is a row of any width: its stride is 0, so all its panels are the same line.
var zeros = simd.Matrix{Data: make([]float32, simd.Panel), Rows: 1}

// Zeros returns the start operand of a product that adds nothing.
func Zeros() *simd.Matrix { return &zeros }

// Gemm sets c = max(lowerBound, start + a·b). It computes in float32 if bf16 is nil, and panics if the shapes do not match.
//
//	c [m, n], a [m, k], b [k, n]; start is c itself, a row [1, n], or Zeros()
func Gemm(bf16 *BF16Workspace, c, a, b, start *simd.Matrix, lowerBound float32) {
	multiply(bf16, c, a, b, start, lowerBound, false)
}

// GemmTransA sets c = start + aᵀ·b, where a is [k, m]. The other arguments are those of Gemm.
func GemmTransA(bf16 *BF16Workspace, c, a, b, start *simd.Matrix) {
	multiply(bf16, c, a, b, start, simd.NoLowerBound, true)
}

// AddScaledGemmTransA adds scale·aᵀ·b to c. The block kernels take no scale, so a scale other than 1 runs as k rank-1 updates.
func AddScaledGemmTransA(bf16 *BF16Workspace, c, a, b *simd.Matrix, scale float32) {
	if scale == 1 {
		GemmTransA(bf16, c, a, b, c)
		return
	}
	checkOperands(c, a, b, c, true)
	for row := 0; row < c.Rows; row += simd.Panel {
		cBlock := c.RowRange(row, min(row+simd.Panel, c.Rows))
		for k := range b.Rows {
			aTerms := simd.Row{Values: a.Line(k, row/simd.Panel)[:cBlock.Rows], Index: panelIndices[:cBlock.Rows]}
			bRow := b.RowRange(k, k+1)
			simd.AddOuter(&cBlock, &aTerms, &bRow, scale)
		}
	}
}

// panelIndices are the column indices within one panel.
var panelIndices = simd.NewRow(simd.Panel).Index

func multiply(bf16 *BF16Workspace, c, a, b, start *simd.Matrix, lowerBound float32, transposeA bool) {
	checkOperands(c, a, b, start, transposeA)
	sizes := getBlockSizes(bf16)
	if c.Rows <= sizes.mc && b.Rows <= sizes.kc {
		multiplyBlock(bf16, c, a, b, start, lowerBound, transposeA)
		return
	}
	mc := computeBlockLength(c.Rows, sizes.mc)
	kc := computeBlockLength(b.Rows, sizes.kc)
	for row := 0; row < c.Rows; row += mc {
		cBlock := c.RowRange(row, min(row+mc, c.Rows))
		for k := 0; k < b.Rows; k += kc {
			bBlock := b.RowRange(k, min(k+kc, b.Rows))
			var aBlock simd.Matrix
			if transposeA {
				aBlock = a.View(k, row, bBlock.Rows, cBlock.Rows)
			} else {
				aBlock = a.View(row, k, cBlock.Rows, bBlock.Rows)
			}
			blockStart := start
			if k > 0 || start == c {
				blockStart = &cBlock
			}
			blockBound := simd.NoLowerBound
			if k+kc >= b.Rows {
				blockBound = lowerBound
			}
			multiplyBlock(bf16, &cBlock, &aBlock, &bBlock, blockStart, blockBound, transposeA)
		}
	}
}

func multiplyBlock(bf16 *BF16Workspace, c, a, b, start *simd.Matrix, lowerBound float32, transposeA bool) {
	switch {
	case bf16 != nil:
		bf16.multiplyBlock(c, a, b, start, lowerBound, transposeA)
	case transposeA:
		simd.TransposedProduct(c, a, b, start, lowerBound)
	default:
		simd.Product(c, a, b, start, lowerBound)
	}
}

// A ShapeError is the panic value of a product whose operands do not match. It indicates a programming error.
type ShapeError struct{ message string }

// Error returns the shape and the storage length of each operand.
func (e ShapeError) Error() string { return e.message }

// checkOperands panics unless the shapes match, k is at least 1, and each operand has storage for its shape.
func checkOperands(c, a, b, start *simd.Matrix, transposeA bool) {
	m, k := a.Rows, a.Cols
	if transposeA {
		m, k = k, m
	}
	shapesMatch := c.Rows == m && b.Rows == k && c.Cols == b.Cols && k > 0
	startMatches := start == c || start == &zeros || start.Rows == 1 && start.Cols == c.Cols && hasStorage(start)
	if !shapesMatch || !startMatches || !hasStorage(c) || !hasStorage(a) || !hasStorage(b) {
		panic(newShapeError(c, a, b, start, transposeA))
	}
}

// hasStorage reports whether m.Data reaches the last row of the last panel.
func hasStorage(m *simd.Matrix) bool { return len(m.Data) >= (m.Panels()-1)*m.Stride+m.Rows*simd.Panel }

func newShapeError(c, a, b, start *simd.Matrix, transposeA bool) ShapeError {
	describe := func(m *simd.Matrix) string { return fmt.Sprintf("[%d, %d] in %d floats", m.Rows, m.Cols, len(m.Data)) }
	return ShapeError{message: fmt.Sprintf("blas: invalid operands: c %s, a %s, b %s, start %s, transposeA=%t",
		describe(c), describe(a), describe(b), describe(start), transposeA)}
}
