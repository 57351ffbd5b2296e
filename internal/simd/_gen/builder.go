package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// A builder writes one kernel for one target. It adds loops and matrix addressing to a machine.
type builder struct {
	machine
	target
	program   *program
	arguments map[string]address
}

// vectorsPerLine is how many registers a line fills.
func (b *builder) vectorsPerLine() int { return lineFloats / b.lanes }

// lane returns the address of vector v in the line that starts offset bytes after base.
func (b *builder) lane(base *register, offset, v int) address {
	return at(base, offset+4*b.lanes*v)
}

func (b *builder) number(x float32) operand { return b.constant(math.Float32bits(x)) }

// argument loads the integer or pointer that the kernel was passed under that name.
func (b *builder) argument(name string) *register { return b.integer(b.arguments[name]) }

// member loads a field of the struct that an argument points to.
func (b *builder) member(argument, name string) *register {
	return b.integer(field(b.argument(argument), name))
}

func (b *builder) rows(matrix string) *register { return b.member(matrix, "Matrix_Rows") }

func (b *builder) panels(matrix string) *register {
	n := b.member(matrix, "Matrix_Cols")
	b.add(n, lineFloats-1)
	b.shift(n, -4)
	return n
}

// stride is the distance in bytes from one panel of a matrix to the next.
func (b *builder) stride(matrix string) *register {
	n := b.member(matrix, "Matrix_Stride")
	b.shift(n, 2)
	return n
}

// line points to where a row starts in a panel. A nil row or panel is the first.
func (b *builder) line(matrix string, row, panel *register) *register {
	pointer := b.member(matrix, "Matrix_Data")
	if panel != nil {
		offset := b.stride(matrix)
		b.multiply(offset, panel)
		b.add(pointer, offset)
	}
	if row != nil {
		b.add(pointer, b.shifted(row, 6))
	}
	return pointer
}

func (b *builder) shifted(r *register, bits int) *register {
	result := b.integer(r)
	b.shift(result, bits)
	return result
}

func (b *builder) difference(a, minus *register) *register {
	result := b.integer(a)
	b.subtract(result, minus)
	return result
}

// countDown runs body once for each whole step in count, and leaves the remainder there.
func (b *builder) countDown(count *register, step int, body func()) {
	top, end := b.program.newLabel("loop"), b.program.newLabel("end")
	b.jumpIf(count, less, step, end)
	b.program.place(top)
	body()
	b.subtract(count, step)
	b.jumpIf(count, greater, step-1, top)
	b.program.place(end)
}

// inPieces covers a range with pieces of at most the given size. It emits body once
// for each size; left says how much of the range remains after start, and 0 ends it.
// The last two pieces are evened out, since a thin tile cannot hide the latency of FMA.
func (b *builder) inPieces(most int, left func(start *register) *register, body func(start *register, size int)) {
	top, end := b.program.newLabel("next"), b.program.newLabel("end")
	sizes := make([]label, most+1)
	for size := 1; size <= most; size++ {
		sizes[size] = b.program.newLabel(fmt.Sprint("size", size, "_"))
	}
	start := b.integer(0)
	b.program.place(top)
	remaining := left(start)
	b.jumpIf(remaining, greater, 2*most-2, sizes[most])
	for n := 2*most - 2; n > 0; n-- {
		size := n
		if n > most {
			size = (n + 1) / 2
		}
		b.jumpIf(remaining, equal, n, sizes[size])
	}
	b.jump(end)
	for size := most; size > 0; size-- {
		b.program.place(sizes[size])
		body(start, size)
		b.add(start, size)
		b.jump(top)
	}
	b.program.place(end)
}

// overPanels covers a matrix's panels with pieces of at most the given size.
func (b *builder) overPanels(matrix string, most int, body func(panel *register, count int)) {
	b.inPieces(most, func(panel *register) *register { return b.difference(b.panels(matrix), panel) }, body)
}

// eachVector visits the vectors of one row in count panels, starting at pointer, which it moves.
func (b *builder) eachVector(pointer, stride *register, count int, visit func(i int, a address)) {
	for panel := range count {
		if panel > 0 {
			b.add(pointer, stride)
		}
		for v := range b.vectorsPerLine() {
			visit(panel*b.vectorsPerLine()+v, b.lane(pointer, 0, v))
		}
	}
}

// constants are the vectors in a file's read-only data, each a line of one repeated value.
type constants []uint32

func (c *constants) offset(bits uint32) int {
	if !slices.Contains(*c, bits) {
		*c = append(*c, bits)
	}
	return lineBytes * slices.Index(*c, bits)
}

func (c *constants) String() string {
	var text strings.Builder
	for i, bits := range *c {
		for offset := 0; offset < lineBytes; offset += 8 {
			fmt.Fprintf(&text, "DATA constants<>+%d(SB)/8, $0x%08x%08[2]x\n", i*lineBytes+offset, bits)
		}
	}
	fmt.Fprintf(&text, "GLOBL constants<>(SB), RODATA|NOPTR, $%d\n", lineBytes*len(*c))
	return text.String()
}
