package main

// product describes c = max(lowerBound, start + a·b), or the same with a transposed.
// Each cell sums its terms in order, so no result depends on the tile it fell in.
func product(transposed bool) func(*builder) {
	return func(b *builder) {
		rowsLeft := func(row *register) *register {
			left := b.difference(b.rows("c"), row)
			if transposed { // these rows are columns of a, and a tile cannot cross its panels
				inPanel := b.integer(row)
				b.and(inPanel, lineFloats-1)
				b.lower(left, b.difference(b.integer(lineFloats), inPanel))
			}
			return left
		}
		b.overPanels("c", b.tilePanels, func(panel *register, panels int) {
			b.inPieces(b.tileRows, rowsLeft, func(row *register, rows int) {
				t := newTile(b, row, panel, rows, panels)
				if transposed {
					t.sumDownColumns()
				} else {
					t.sumAlongRows()
				}
				t.finish()
			})
		})
	}
}

// A tile is a block of c held in registers while its terms are summed.
type tile struct {
	*builder
	row, panel *register
	sums       [][]*register // by row, then vector
	right      []*register   // a cursor in each panel of b
}

func newTile(b *builder, row, panel *register, rows, panels int) *tile {
	t := &tile{builder: b, row: row, panel: panel, sums: make([][]*register, rows)}
	start, stride, step := b.line("start", nil, panel), b.stride("start"), b.argument("startStep")
	offset := b.integer(row)
	b.multiply(offset, step)
	b.add(start, offset)
	for i := range t.sums {
		b.eachVector(b.integer(start), stride, panels, func(_ int, a address) {
			t.sums[i] = append(t.sums[i], b.load(a))
		})
		b.add(start, step)
	}
	t.right = []*register{b.line("b", nil, panel)}
	for j := 1; j < panels; j++ {
		next := b.stride("b")
		b.add(next, t.right[j-1])
		t.right = append(t.right, next)
	}
	return t
}

// sumAlongRows reads a's rows, which go on in the next panel after every 16 terms.
func (t *tile) sumAlongRows() {
	left, depth, jump := t.line("a", t.row, nil), t.rows("b"), t.stride("a")
	t.subtract(jump, lineBytes)
	top := t.program.newLabel("panel")
	t.program.place(top)
	terms := t.integer(lineFloats)
	t.lower(terms, depth)
	t.sum(left, terms, lineBytes, 4)
	t.add(left, jump)
	t.subtract(depth, lineFloats)
	t.jumpIf(depth, greater, 0, top)
}

// sumDownColumns reads neighbouring columns of a, one line for each term.
func (t *tile) sumDownColumns() {
	left, column := t.line("a", nil, t.shifted(t.row, -4)), t.integer(t.row)
	t.and(column, lineFloats-1)
	t.add(left, t.shifted(column, 2))
	t.sum(left, t.rows("b"), 4, lineBytes)
}

// sum adds terms outer products, finding a's factors rowStep and termStep bytes apart.
func (t *tile) sum(left, terms *register, rowStep, termStep int) {
	for _, unroll := range []int{4, 1} {
		t.countDown(terms, unroll, func() {
			for k := range unroll {
				var factors []*register
				for _, cursor := range t.right {
					for v := range t.vectorsPerLine() {
						factors = append(factors, t.load(t.lane(cursor, k*lineBytes, v)))
					}
				}
				for i, sums := range t.sums {
					factor := t.factor(at(left, i*rowStep+k*termStep))
					for j, sum := range sums {
						t.addProduct(sum, factor, factors[j])
					}
				}
			}
			t.add(left, unroll*termStep)
			for _, cursor := range t.right {
				t.add(cursor, unroll*lineBytes)
			}
		})
	}
}

func (t *tile) finish() {
	lowerBound := t.broadcast(t.arguments["lowerBound"])
	t.eachVector(t.line("c", t.row, t.panel), t.stride("c"), len(t.right), func(j int, a address) {
		for i, sums := range t.sums {
			t.store(at(a.base, a.offset+i*lineBytes), t.apply(atLeast, sums[j], lowerBound))
		}
	})
}

// transpose describes dst = srcᵀ over whole 16x16 blocks.
func transpose(b *builder) {
	b.overPanels("src", 1, func(panel *register, _ int) {
		from, to := b.line("src", nil, panel), b.line("dst", b.shifted(panel, 4), nil)
		blocks, stride := b.panels("dst"), b.stride("dst")
		b.countDown(blocks, 1, func() {
			for column := 0; column < lineFloats; column += 4 {
				for v := range b.vectorsPerLine() {
					for i, line := range b.fourColumns(from, v*b.lanes, column) {
						b.store(b.lane(to, (column+i)*lineBytes, v), line)
					}
				}
			}
			b.add(from, lineFloats*lineBytes)
			b.add(to, stride)
		})
	})
}

// fourColumns loads four columns of a block as vectors, from the given row down.
func (b *builder) fourColumns(block *register, row, column int) (columns [4]*register) {
	for i := range columns {
		var quads []address
		for r := row + i; r < row+b.lanes; r += 4 {
			quads = append(quads, at(block, r*lineBytes+4*column))
		}
		columns[i] = b.loadQuads(quads)
	}
	for range 2 {
		columns = [4]*register{
			b.apply(zipLow, columns[0], columns[2]), b.apply(zipHigh, columns[0], columns[2]),
			b.apply(zipLow, columns[1], columns[3]), b.apply(zipHigh, columns[1], columns[3]),
		}
	}
	return columns
}
