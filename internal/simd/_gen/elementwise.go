package main

import (
	"math"
	"slices"
)

// eachCell runs body over matrices of the first one's shape, with the address of one
// vector in each. Those named in perColumn have a single row, which serves every row.
func (b *builder) eachCell(matrices, perColumn []string, body func(cells []address)) {
	b.eachCellTogether(1, matrices, perColumn, body)
}

// eachCellTogether is eachCell with so many vectors' instructions interleaved.
// More than a line's worth cannot go with perColumn.
func (b *builder) eachCellTogether(together int, matrices, perColumn []string, body func(cells []address)) {
	var cursors, jumps []*register
	rows := b.rows(matrices[0])
	for i, matrix := range append(matrices, perColumn...) {
		cursors, jumps = append(cursors, b.line(matrix, nil, nil)), append(jumps, b.stride(matrix))
		if i < len(matrices) {
			b.subtract(jumps[i], b.shifted(rows, 6))
		}
	}
	b.countDown(b.panels(matrices[0]), 1, func() {
		left := b.integer(rows)
		for _, lines := range slices.Compact([]int{max(together/b.vectorsPerLine(), 1), 1}) {
			b.countDown(left, lines, func() {
				for first := 0; first < lines*b.vectorsPerLine(); first += together {
					b.program.interleave(min(together, lines*b.vectorsPerLine()), func(v int) {
						cells := make([]address, len(cursors))
						for i, cursor := range cursors {
							cells[i] = b.lane(cursor, 0, first+v)
						}
						body(cells)
					})
				}
				for _, cursor := range cursors[:len(matrices)] {
					b.add(cursor, lines*lineBytes)
				}
			})
		}
		for i, cursor := range cursors {
			b.add(cursor, jumps[i])
		}
	})
}

// mapping describes m = f(m).
func mapping(f func(b *builder, x *register) *register) func(*builder) {
	return func(b *builder) {
		b.eachCellTogether(4, []string{"m"}, nil, func(m []address) { b.store(m[0], f(b, b.load(m[0]))) })
	}
}

// chainRule describes delta = f(delta, y), where y is a unit's output.
func chainRule(f func(b *builder, delta, y *register) *register) func(*builder) {
	return func(b *builder) {
		b.eachCell([]string{"delta", "y"}, nil, func(c []address) { b.store(c[0], f(b, b.load(c[0]), b.load(c[1]))) })
	}
}

// These agree with the constants of the same names in package simd.
const (
	ExpLimit = 40
	tiny     = 1e-20
)

// flush zeroes what is too small to matter, before it can turn denormal and slow.
func (b *builder) flush(v *register) *register {
	const allButSign = 1<<31 - 1
	return b.zeroUnlessAbove(v, b.apply(bitwiseAnd, v, b.constant(allButSign)), b.number(tiny))
}

// exponential returns q and a power of two such that eˣ = power·q + power.
// Keeping them apart lets tanh take eˣ - 1 without cancellation.
func (b *builder) exponential(x *register) (q, power *register) {
	const (
		rounder = 3<<22 + 127 // adding it leaves a biased integer in the low bits
		ln2High = 355.0 / 512 // short enough that its multiples are exact
	)
	x = b.apply(atMost, b.apply(atLeast, x, b.number(-ExpLimit)), b.number(ExpLimit))
	biased := b.horner(b.load(b.number(math.Log2E)), x, b.number(rounder))
	n := b.apply(minus, biased, b.number(rounder))
	b.addProduct(x, n, b.number(-ln2High))
	b.addProduct(x, n, b.number(ln2High-math.Ln2))
	series := b.load(b.number(1.0 / 720))
	for _, coefficient := range []float32{1.0 / 120, 1.0 / 24, 1.0 / 6, 1.0 / 2, 1} {
		series = b.horner(series, x, b.number(coefficient))
	}
	return b.apply(times, series, x), b.toExponent(biased)
}

// exp is eˣ, and exactly 0 from -ExpLimit down.
func exp(b *builder, x *register) *register {
	q, power := b.exponential(x)
	return b.zeroUnlessAbove(b.horner(q, power, power), x, b.number(-ExpLimit))
}

func sigmoid(b *builder, x *register) *register {
	q, power := b.exponential(b.apply(minus, b.zero(), x))
	return b.apply(over, b.load(b.number(1)), b.horner(q, power, b.apply(plus, power, b.number(1))))
}

func tanh(b *builder, x *register) *register {
	q, power := b.exponential(b.apply(plus, x, x))
	expm1 := b.horner(q, power, b.apply(minus, power, b.number(1)))
	return b.apply(over, expm1, b.apply(plus, expm1, b.number(2)))
}

func reluBackward(b *builder, delta, y *register) *register {
	return b.zeroUnlessAbove(delta, y, b.number(0))
}

func sigmoidBackward(b *builder, delta, y *register) *register {
	return b.flush(b.apply(times, delta, b.apply(times, y, b.apply(minus, b.load(b.number(1)), y))))
}

func tanhBackward(b *builder, delta, y *register) *register {
	return b.flush(b.apply(times, delta, b.apply(minus, b.load(b.number(1)), b.apply(times, y, y))))
}

// addScaled describes dst += scale·src.
func addScaled(b *builder) {
	scale := b.broadcast(b.arguments["scale"])
	b.eachCell([]string{"dst", "src"}, nil, func(c []address) {
		sum := b.load(c[0])
		b.addProduct(sum, scale, c[1])
		b.store(c[0], sum)
	})
}

// standardize describes m = (m - shift)·scale, kept within ±limit, after fill replaces NaN.
func standardize(b *builder) {
	b.eachCell([]string{"m"}, []string{"fill", "shift", "scale", "limit"}, func(c []address) {
		x := b.apply(times, b.apply(minus, b.replaceNaN(b.load(c[0]), c[1]), c[2]), c[3])
		b.store(c[0], b.clamp(x, b.load(c[4])))
	})
}

func (b *builder) clamp(x, limit *register) *register {
	return b.apply(atMost, b.apply(atLeast, x, b.apply(minus, b.zero(), limit)), limit)
}

func multiply(b *builder) {
	b.eachCell([]string{"dst", "src"}, nil, func(c []address) { b.store(c[0], b.apply(times, b.load(c[0]), c[1])) })
}

// subtract describes dst = src - x, and then 0 in the last panel wherever pad is negative.
func subtract(b *builder) {
	x := b.broadcast(b.arguments["x"])
	b.eachCell([]string{"dst", "src"}, nil, func(c []address) { b.store(c[0], b.apply(minus, b.load(c[1]), x)) })
	last, pad := b.panels("dst"), b.argument("pad")
	b.subtract(last, 1)
	line := b.line("dst", nil, last)
	b.countDown(b.rows("dst"), 1, func() {
		b.eachVector(line, nil, 1, func(v int, a address) {
			b.store(a, b.zeroUnlessAbove(b.load(a), b.load(b.lane(pad, 0, v)), b.number(-1)))
		})
		b.add(line, lineBytes)
	})
}

func softThreshold(b *builder) {
	by := b.broadcast(b.arguments["by"])
	b.eachCell([]string{"m"}, nil, func(c []address) {
		x := b.load(c[0])
		b.store(c[0], b.apply(minus, x, b.clamp(x, by)))
	})
}

// rescaleRows describes one pass of softmax: it reduces each row of m to a value, stores
// that in out, and combines the row with it. pad is added to the last panel first.
func rescaleRows(reduction, combination arithmetic) func(*builder) {
	return func(b *builder) {
		row, stride, panels := b.line("m", nil, nil), b.stride("m"), b.panels("m")
		out, pad := b.argument("out"), b.argument("pad")
		b.subtract(panels, 1)
		last := b.integer(panels)
		b.multiply(last, stride)
		// earlier visits the row's panels before the last.
		earlier := func(visit func(i int, a address)) {
			cursor := b.integer(row)
			b.countDown(b.integer(panels), 1, func() {
				b.eachVector(cursor, nil, 1, visit)
				b.add(cursor, stride)
			})
		}
		b.add(last, row)
		b.countDown(b.rows("m"), 1, func() {
			var tail, partial []*register
			b.eachVector(last, nil, 1, func(v int, a address) {
				tail = append(tail, b.apply(plus, b.load(a), b.lane(pad, 0, v)))
				partial = append(partial, b.load(tail[v]))
			})
			earlier(func(v int, a address) { b.update(reduction, partial[v], a) })
			total := b.reduce(reduction, partial)
			b.storeFirst(at(out, 0), total)
			earlier(func(_ int, a address) { b.store(a, b.apply(combination, b.load(a), total)) })
			b.eachVector(last, nil, 1, func(v int, a address) { b.store(a, b.apply(combination, tail[v], total)) })
			b.add(row, lineBytes)
			b.add(last, lineBytes)
			b.add(out, 4)
		})
	}
}
