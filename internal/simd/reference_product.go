package simd

import (
	"math"
	"unsafe"
)

type line = [Panel]float32

func productGo(c, a, b, start *Matrix, startStep int, lowerBound float32) {
	sumProducts(c, a, b, start, startStep, lowerBound, false, false)
}

func transposedProductGo(c, a, b, start *Matrix, startStep int, lowerBound float32) {
	sumProducts(c, a, b, start, startStep, lowerBound, true, false)
}

func sumProducts(c, a, b, start *Matrix, startStep int, lowerBound float32, transposed, paired bool) {
	for p := range c.Panels() {
		for row := range c.Rows {
			sum := *start.Line(row*startStep/(4*Panel), p)
			for k := range b.Rows {
				i, j := row, k
				if transposed {
					i, j = k, row
				}
				if paired {
					addLineBF16(&sum, b.Line(k, p), *a.At(i, j))
				} else {
					addLine(&sum, b.Line(k, p), *a.At(i, j))
				}
			}
			storeLine(c.Line(row, p), &sum, lowerBound)
		}
	}
}

func rowProductGo(out *Matrix, x *Row, w, start *Matrix, lowerBound float32) {
	for p := range w.Panels() {
		sum := *start.Line(0, p)
		for i, k := range x.Index {
			addLine(&sum, w.Line(int(k), p), x.Values[i])
		}
		storeLine(out.Line(0, p), &sum, lowerBound)
	}
}

func addOuterGo(w *Matrix, x *Row, y *Matrix, scale float32) {
	for p := range w.Panels() {
		var scaled line
		addLine(&scaled, y.Line(0, p), scale)
		for i, k := range x.Index {
			addLine(w.Line(int(k), p), &scaled, x.Values[i])
		}
	}
}

func addLine(sum, terms *line, factor float32) {
	for j := 0; j < Panel; j += 4 {
		sum[j] += factor * terms[j]
		sum[j+1] += factor * terms[j+1]
		sum[j+2] += factor * terms[j+2]
		sum[j+3] += factor * terms[j+3]
	}
}

func storeLine(dst, src *line, lowerBound float32) {
	for j, v := range src {
		dst[j] = max(v, lowerBound)
	}
}

func dotsGo(out *float32, w, x *Matrix, _ *float32, _ int) {
	for row, sums := 0, unsafe.Slice(out, w.Rows); row < w.Rows; row++ {
		sums[row] = 0
		for p := range w.Panels() {
			weights := w.Line(row, p)
			for j, v := range x.Line(0, p) {
				sums[row] += v * weights[j]
			}
		}
	}
}

func squaresGo(out *float32, m *Matrix) {
	for row, sums := 0, unsafe.Slice(out, m.Rows); row < m.Rows; row++ {
		x := m.RowRange(row, row+1)
		dotsGo(&sums[row], &x, &x, nil, 0)
	}
}

func transposeGo(dst, src *Matrix) {
	for row := range Padded(dst.Cols) {
		for col := range Padded(src.Cols) {
			*dst.At(col, row) = *src.At(row, col)
		}
	}
}

func copyLinesGo(dst *Matrix, row int, src, _ *float32, lines int) {
	for p, values := 0, unsafe.Slice(src, lines*Panel); p < lines; p++ {
		*dst.Line(row, p) = line(values[p*Panel:])
	}
}

// Go cannot ask for a prefetch, and no result depends on one.
func prefetchGo(unsafe.Pointer, int)            {}
func prefetchRowGo(*int, *float32, *int32, int) {}

func compressGo(row *Row, count *int, x *Matrix, _ *[Panel]int32, _ *[256][8]uint8) {
	values, index, n := row.Values[:x.Cols], row.Index[:x.Cols], 0
	for i, v := range x.Data[:x.Cols] {
		values[n], index[n] = v, int32(i)
		if math.Float32bits(v)<<1 != 0 { // as integers, the test needs no branch
			n++
		}
	}
	*count = n
}
