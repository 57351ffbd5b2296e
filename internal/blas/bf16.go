package blas

import "github.com/percept/percept/internal/simd"

// A BF16Workspace holds one thread's buffers for multiplying in bfloat16. Each block of the
// operands is converted just before it is used, and the sums stay float32.
//
// The kernels read terms in pairs. Term k is paired with term k+16 of the same group of 32, so that
// a pair of rows, or of columns, is two whole lines and needs no shuffle.
type BF16Workspace struct{ packedA, packedB []float32 }

// termGroup is the number of consecutive terms within which pairs are formed.
const termGroup = 2 * simd.Panel

// NewBF16Workspace returns a workspace for the largest block.
func NewBF16Workspace() *BF16Workspace {
	pairCount := bf16Blocks.kc / 2
	a := simd.Blocked(bf16Blocks.mc, pairCount)
	transposedA := simd.Blocked(pairCount, bf16Blocks.mc)
	b := simd.Blocked(pairCount, bf16Blocks.nc)
	return &BF16Workspace{packedA: make([]float32, max(a.Size(), transposedA.Size())), packedB: make([]float32, b.Size())}
}

// zeroBlock pairs with terms that have no partner. Its stride is 0, so it has any width.
var zeroBlock = simd.Matrix{Data: make([]float32, bf16Blocks.mc*simd.Panel)}

func (w *BF16Workspace) multiplyBlock(c, a, b, start *simd.Matrix, lowerBound float32, transposeA bool) {
	var packedA simd.Matrix
	if transposeA {
		packedA = packRowPairs(w.packedA, a)
	} else {
		packedA = packColumnPairs(w.packedA, a)
	}
	for col := 0; col < c.Cols; col += bf16Blocks.nc {
		colCount := min(bf16Blocks.nc, c.Cols-col)
		cStrip := c.View(0, col, c.Rows, colCount)
		startStrip := start.View(0, col, start.Rows, colCount)
		bStrip := b.View(0, col, b.Rows, colCount)
		packedB := packRowPairs(w.packedB, &bStrip)
		simd.ProductBF16(&cStrip, &packedA, &packedB, &startStrip, lowerBound, transposeA)
	}
}

// countPairs returns the number of pairs in termCount terms, including the pairs with a zero.
func countPairs(termCount int) int {
	return termCount/termGroup*simd.Panel + min(termCount%termGroup, simd.Panel)
}

// packColumnPairs converts m [rows, cols] to [rows, countPairs(cols)], stored in buffer.
func packColumnPairs(buffer []float32, m *simd.Matrix) simd.Matrix {
	packed := simd.Blocked(m.Rows, countPairs(m.Cols))
	packed.Data = buffer
	groupCount := m.Panels() / 2
	if groupCount > 0 {
		dst := packed.View(0, 0, m.Rows, groupCount*simd.Panel)
		evenPanels := *m
		evenPanels.Stride *= 2
		oddPanels := m.View(0, simd.Panel, m.Rows, m.Cols)
		oddPanels.Stride *= 2
		simd.PackBF16(&dst, &evenPanels, &oddPanels)
	}
	if m.Panels()%2 == 1 {
		dst := packed.View(0, groupCount*simd.Panel, m.Rows, simd.Panel)
		lastPanel := m.View(0, groupCount*termGroup, m.Rows, simd.Panel)
		simd.PackBF16(&dst, &lastPanel, &zeroBlock)
	}
	return packed
}

// packRowPairs converts m [rows, cols] to [countPairs(rows), cols], stored in buffer.
func packRowPairs(buffer []float32, m *simd.Matrix) simd.Matrix {
	const line = simd.Panel
	packed := simd.Blocked(countPairs(m.Rows), m.Cols)
	packed.Data = buffer
	groupCount := m.Rows / termGroup
	for col := 0; col < m.Cols && groupCount > 0; col += simd.Panel {
		// Within one panel, the 16-row blocks are evenly spaced, so the kernel can treat them as panels.
		dst := packed.View(0, col, line, groupCount*line)
		dst.Stride = line * line
		low := m.View(0, col, 0, 0)
		low.Stride = termGroup * line
		high := m.View(line, col, 0, 0)
		high.Stride = termGroup * line
		simd.PackBF16(&dst, &low, &high)
	}
	tailStart := groupCount * termGroup
	fullPairCount := max(m.Rows-tailStart-line, 0)
	if fullPairCount > 0 {
		dst := packed.RowRange(tailStart/2, tailStart/2+fullPairCount)
		low := m.RowRange(tailStart, m.Rows)
		high := m.RowRange(tailStart+line, m.Rows)
		simd.PackBF16(&dst, &low, &high)
	}
	if tailStart < m.Rows {
		dst := packed.RowRange(tailStart/2+fullPairCount, packed.Rows)
		low := m.RowRange(tailStart+fullPairCount, m.Rows)
		simd.PackBF16(&dst, &low, &zeroBlock)
	}
	return packed
}
