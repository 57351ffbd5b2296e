package main

// rowProduct describes out = max(lowerBound, start + x·w) for one sparse row x.
func rowProduct(b *builder) {
	b.overPanels("w", b.rowPanels, func(panel *register, panels int) {
		sums := b.loadRow("start", panel, panels)
		b.eachTerm(panel, func(weights, stride, value *register) {
			b.eachVector(weights, stride, panels, func(i int, a address) { b.addProduct(sums[i], value, a) })
		})
		lowerBound := b.broadcast(b.arguments["lowerBound"])
		b.eachVector(b.line("out", nil, panel), b.stride("out"), panels, func(i int, a address) {
			b.store(a, b.apply(atLeast, sums[i], lowerBound))
		})
	})
}

// addOuter describes w += xᵀ·(scale·y) for one sparse row x and one dense row y.
func addOuter(b *builder) {
	b.overPanels("w", b.rowPanels, func(panel *register, panels int) {
		y, scale := b.loadRow("y", panel, panels), b.broadcast(b.arguments["scale"])
		for i := range y {
			y[i] = b.apply(times, y[i], scale)
		}
		b.eachTerm(panel, func(weights, stride, value *register) {
			b.eachVector(weights, stride, panels, func(i int, a address) {
				w := b.load(a)
				b.addProduct(w, value, y[i])
				b.store(a, w)
			})
		})
	})
}

func (b *builder) loadRow(matrix string, panel *register, panels int) (row []*register) {
	b.eachVector(b.line(matrix, nil, panel), b.stride(matrix), panels, func(_ int, a address) {
		row = append(row, b.load(a))
	})
	return row
}

// eachTerm runs body for each entry of x, with its value and the line of w that it selects.
func (b *builder) eachTerm(panel *register, body func(weights, stride, value *register)) {
	first, stride := b.line("w", nil, panel), b.stride("w")
	values, index, count := b.member("x", "Row_Values"), b.member("x", "Row_Index"), b.member("x", "Row_Values+8")
	b.countDown(count, 1, func() {
		weights := b.loadInt32(at(index, 0))
		b.shift(weights, 6)
		b.add(weights, first)
		body(weights, stride, b.factor(at(values, 0)))
		b.add(values, 4)
		b.add(index, 4)
	})
}

// dots describes out = x·wᵀ for one dense row x: the dot product with each row of w.
// Meanwhile it fetches from next, moving on by pace bytes for each line of w.
func dots(b *builder) {
	rowsLeft := func(row *register) *register { return b.difference(b.rows("w"), row) }
	next := b.argument("next")
	b.inPieces(b.tileRows, rowsLeft, func(row *register, rows int) {
		step := b.integer(rows)
		b.multiply(step, b.argument("pace"))
		sums := make([][]*register, rows)
		for i := range sums {
			for range b.vectorsPerLine() {
				sums[i] = append(sums[i], b.zero())
			}
		}
		w, wStride, x, xStride := b.line("w", row, nil), b.stride("w"), b.line("x", nil, nil), b.stride("x")
		b.countDown(b.panels("w"), 1, func() {
			for v := range b.vectorsPerLine() {
				factor := b.load(b.lane(x, 0, v))
				for i := range sums {
					b.addProduct(sums[i][v], factor, b.lane(w, i*lineBytes, v))
				}
			}
			b.prefetch(at(next, 0))
			b.add(next, step)
			b.add(w, wStride)
			b.add(x, xStride)
		})
		b.prefetch(at(next, 0))
		out := b.argument("out")
		b.add(out, b.shifted(row, 2))
		for i := range sums {
			b.storeFirst(at(out, 4*i), b.reduce(plus, sums[i]))
		}
	})
}

// squares describes the sum of the squares in each row of m.
func squares(b *builder) {
	row, stride, panels, out := b.line("m", nil, nil), b.stride("m"), b.panels("m"), b.argument("out")
	b.countDown(b.rows("m"), 1, func() {
		cursor, sums := b.integer(row), []*register{}
		for range b.vectorsPerLine() {
			sums = append(sums, b.zero())
		}
		b.countDown(b.integer(panels), 1, func() {
			b.eachVector(cursor, nil, 1, func(v int, a address) {
				x := b.load(a)
				b.addProduct(sums[v], x, x)
			})
			b.add(cursor, stride)
		})
		b.storeFirst(at(out, 0), b.reduce(plus, sums))
		b.add(row, lineBytes)
		b.add(out, 4)
	})
}

// reduce gives every lane the sum, or the largest, of all the lanes of the vectors.
func (b *builder) reduce(op arithmetic, vectors []*register) *register {
	total := vectors[0]
	for _, v := range vectors[1:] {
		total = b.apply(op, total, v)
	}
	return b.across(op, total)
}

// copyLines describes spreading consecutive lines over the panels of a row of dst,
// while as many lines are fetched from next.
func copyLines(b *builder) {
	to, stride, from, next := b.line("dst", b.argument("row"), nil), b.stride("dst"), b.argument("src"), b.argument("next")
	b.countDown(b.argument("lines"), 1, func() {
		b.prefetch(at(next, 0))
		for v := range b.vectorsPerLine() {
			b.store(b.lane(to, 0, v), b.load(b.lane(from, 0, v)))
		}
		b.add(to, stride)
		b.add(from, lineBytes)
		b.add(next, lineBytes)
	})
	b.prefetch(at(next, 0)) // a row that starts within a line reaches into one more
}

// compress describes listing the non-zeros of the vector x in row, and counting them.
func compress(b *builder) {
	c := b.machine.(compressor)
	from, values, index := b.line("x", nil, nil), b.member("row", "Row_Values"), b.member("row", "Row_Index")
	picks, positions, total := b.argument("picks"), b.load(at(b.argument("positions"), 0)), b.integer(0)
	b.countDown(b.panels("x"), 1, func() {
		for v := range b.vectorsPerLine() {
			count := c.storeNonZeros(at(values, 0), at(index, 0), b.load(b.lane(from, 0, v)), positions, picks)
			c.addIntegers(positions, b.lanes)
			b.add(total, count)
			b.shift(count, 2)
			b.add(values, count)
			b.add(index, count)
		}
		b.add(from, lineBytes)
	})
	b.storeInteger(at(b.argument("count"), 0), total)
}

// findBytes describes listing the positions, counted from those given, of either of two bytes in a text.
func findBytes(b *builder) {
	c := b.machine.(compressor)
	text, found, delimiters := b.argument("text"), b.argument("found"), b.argument("delimiters")
	first, second := b.broadcast(at(delimiters, 0)), b.broadcast(at(delimiters, 4))
	picks, positions, total := b.argument("picks"), b.load(at(b.argument("positions"), 0)), b.integer(0)
	b.countDown(b.argument("size"), lineFloats, func() {
		for v := range b.vectorsPerLine() {
			// The matches themselves are of no use, so their positions overwrite them.
			count := c.storeNonZeros(at(found, 0), at(found, 0), c.matches(at(text, v*b.lanes), first, second), positions, picks)
			c.addIntegers(positions, b.lanes)
			b.add(total, count)
			b.shift(count, 2)
			b.add(found, count)
		}
		b.add(text, lineFloats)
	})
	b.storeInteger(at(b.argument("count"), 0), total)
}

func prefetch(b *builder) {
	from := b.argument("from")
	b.countDown(b.argument("lines"), 1, func() {
		b.prefetch(at(from, 0))
		b.add(from, lineBytes)
	})
}

func prefetchRow(b *builder) {
	b.prefetch(at(b.argument("start"), 0))
	values, index := b.argument("values"), b.argument("index")
	b.countDown(b.argument("lines"), 1, func() {
		for _, from := range []*register{index, values} {
			b.prefetch(at(from, 0))
			b.add(from, lineBytes)
		}
	})
}
