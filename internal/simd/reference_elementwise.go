package simd

import (
	"math"
	"unsafe"
)

// cells visits the row and column of each cell, padding included.
func (m *Matrix) cells(yield func(row, col int) bool) {
	for first := 0; first < m.Cols; first += Panel {
		for i := range m.Rows * Panel {
			if !yield(i/Panel, first+i%Panel) {
				return
			}
		}
	}
}

// Apply replaces each cell x by f(x).
func (m *Matrix) Apply(f func(x float32) float32) {
	for i, j := range m.cells {
		*m.At(i, j) = f(*m.At(i, j))
	}
}

func (m *Matrix) combine(other *Matrix, f func(x, y float32) float32) {
	for i, j := range m.cells {
		*m.At(i, j) = f(*m.At(i, j), *other.At(i, j))
	}
}

func flush(x float32) float32 {
	if -tiny <= x && x <= tiny {
		return 0
	}
	return x
}

func boundedExp(x float32) float32 {
	return float32(math.Exp(float64(min(max(x, -ExpLimit), ExpLimit))))
}

func expGo(m *Matrix) {
	m.Apply(func(x float32) float32 {
		if x <= -ExpLimit {
			return 0
		}
		return boundedExp(x)
	})
}

func sigmoidGo(m *Matrix) { m.Apply(func(x float32) float32 { return 1 / (1 + boundedExp(-x)) }) }
func tanhGo(m *Matrix)    { m.Apply(func(x float32) float32 { return float32(math.Tanh(float64(x))) }) }

func reluBackwardGo(delta, y *Matrix) {
	delta.combine(y, func(delta, y float32) float32 {
		if y <= 0 {
			return 0
		}
		return delta
	})
}

func sigmoidBackwardGo(delta, y *Matrix) {
	delta.combine(y, func(delta, y float32) float32 { return flush(delta * (y * (1 - y))) })
}

func tanhBackwardGo(delta, y *Matrix) {
	delta.combine(y, func(delta, y float32) float32 { return flush(delta * (1 - y*y)) })
}

func addScaledGo(dst, src *Matrix, scale float32) {
	dst.combine(src, func(x, y float32) float32 { return x + scale*y })
}

func multiplyGo(dst, src *Matrix) { dst.combine(src, func(x, y float32) float32 { return x * y }) }

func subtractGo(dst, src *Matrix, _ *[Panel]float32, x float32) {
	for i, j := range dst.cells {
		if *dst.At(i, j) = *src.At(i, j) - x; j >= dst.Cols {
			*dst.At(i, j) = 0
		}
	}
}

func softThresholdGo(m *Matrix, by float32) {
	m.Apply(func(x float32) float32 { return x - min(max(x, -by), by) })
}

func standardizeGo(m, fill, shift, scale, limit *Matrix) {
	for i, j := range m.cells {
		x := *m.At(i, j)
		if math.IsNaN(float64(x)) {
			x = *fill.At(0, j)
		}
		*m.At(i, j) = min(max((x-*shift.At(0, j))**scale.At(0, j), -*limit.At(0, j)), *limit.At(0, j))
	}
}

func subtractMaxGo(m *Matrix, pad *line, out *float32) {
	larger := func(a, b float32) float32 { return max(a, b) }
	rescaleRowsGo(m, pad, out, NoLowerBound, larger, func(a, b float32) float32 { return a - b })
}

func divideBySumGo(m *Matrix, pad *line, out *float32) {
	rescaleRowsGo(m, pad, out, 0, func(a, b float32) float32 { return a + b }, func(a, b float32) float32 { return a / b })
}

func rescaleRowsGo(m *Matrix, pad *line, out *float32, start float32, reduce, combine func(a, b float32) float32) {
	for i, totals := 0, unsafe.Slice(out, m.Rows); i < m.Rows; i++ {
		addLine(m.Line(i, m.Panels()-1), pad, 1)
		totals[i] = start
		for j := range Padded(m.Cols) {
			totals[i] = reduce(totals[i], *m.At(i, j))
		}
		for j := range Padded(m.Cols) {
			*m.At(i, j) = combine(*m.At(i, j), totals[i])
		}
	}
}

func updateSGDGo(w, g *Matrix, r *UpdateCoefficients) {
	w.combine(g, func(w, g float32) float32 { return flush(w + r.Step*(r.Scale*g+r.L2*w)) })
}

func updateMomentumGo(w, g, velocity *Matrix, r *UpdateCoefficients) {
	for i, j := range w.cells {
		w, v := w.At(i, j), velocity.At(i, j)
		gradient := r.Scale**g.At(i, j) + r.L2**w
		*v = flush(r.Beta1**v + gradient)
		*w = flush(*w + r.Step**v + r.GradientStep*gradient)
	}
}

func updateAdamGo(w, g, mean, square *Matrix, r *UpdateCoefficients) {
	for i, j := range w.cells {
		w, m, v := w.At(i, j), mean.At(i, j), square.At(i, j)
		gradient := r.Scale**g.At(i, j) + r.L2**w
		*m = flush(r.Beta1**m + r.Gain1*gradient)
		*v = r.Beta2**v + tiny*1e-12 + r.Gain2*gradient*gradient
		*w = flush(r.WeightScale**w + r.Step*(*m/(float32(math.Sqrt(float64(*v)))+r.Epsilon)))
	}
}
