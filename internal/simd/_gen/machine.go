package main

// A line is the 16 floats that one row has in one panel of a matrix.
const (
	lineFloats = 16
	lineBytes  = 64
)

// A target is an instruction set, with the sizes that suit it.
type target struct {
	name       string // ends its functions' names
	arch       string
	lanes      int // floats in a vector
	tileRows   int // the register tile of a matrix product
	tilePanels int
	rowPanels  int  // panels that a one-row kernel holds in registers
	hasBF16    bool // some of its CPUs have bfloat16
	machine    func(*program, *constants) machine
}

type (
	arithmetic int
	condition  int
)

const (
	plus arithmetic = iota
	minus
	times
	over
	atLeast // the larger operand, or NaN if the first is NaN
	atMost  // the smaller operand, or NaN if the first is NaN
	bitwiseAnd
	zipLow // interleave the low halves of each group of four lanes
	zipHigh
)

const (
	less condition = iota
	equal
	greater
)

// A machine emits the operations from which kernels are described. Those that
// return a register leave their operands alone; the others change their first.
type machine interface {
	// Integers and pointers. A value is an int, a register or an address.
	integer(value any) *register
	loadInt32(from address) *register
	add(r *register, value any)
	subtract(r *register, value any)
	multiply(r, by *register)
	and(r *register, mask int)
	shift(r *register, bits int) // left, or right when negative
	lower(r, limit *register)    // r = min(r, limit)
	storeInteger(to address, r *register)
	jumpIf(r *register, c condition, n int, to label)
	jump(to label)
	prefetch(from address)
	enter()
	leave()

	// Vectors of floats.
	zero() *register
	constant(bits uint32) operand
	load(from operand) *register
	loadQuads(from []address) *register // four floats from each address
	broadcast(from address) *register
	factor(from address) *register // a broadcast that only addProduct will use, as its a
	store(to address, v *register)
	storeFirst(to address, v *register)
	apply(op arithmetic, a *register, b operand) *register
	update(op arithmetic, a *register, b operand)
	across(op arithmetic, v *register) *register // every lane gets op over all lanes
	sqrt(v *register) *register
	toExponent(v *register) *register                    // shift each lane's low bits into its exponent
	addProduct(sum, a *register, b operand)              // sum += a*b, rounded once
	horner(p, x *register, c operand) *register          // p*x + c, rounded once; p is used up
	zeroUnlessAbove(v, a *register, b operand) *register // 0 where a <= b, else v
	replaceNaN(v *register, with operand) *register
}

// A compressor is a machine that can close the gaps in a vector.
type compressor interface {
	// storeNonZeros writes the non-zero lanes of v to values, and those of positions to index,
	// with anything after them. It returns how many there are. picks points to simd's table.
	storeNonZeros(values, index address, v, positions, picks *register) (count *register)
	// matches loads a byte for each lane, and is non-zero where that equals the integer in a or in b.
	matches(from address, a, b *register) *register
	addIntegers(v *register, n int)
}
