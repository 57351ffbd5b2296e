package main

import "fmt"

var neon = target{
	name: "NEON", arch: "arm64", lanes: 4, tileRows: 6, tilePanels: 1, rowPanels: 4, hasBF16: true,
	machine: newARM(),
}

// arm is 64-bit Arm with NEON. Go's assembler lacks most of its float instructions,
// so they are encoded here, each with its text beside it for checking against a disassembler.
type arm struct {
	*program
	constants         *constants
	integers, vectors *bank
	factors           map[*register]bool // those that hold only their first lane
}

func newARM() func(*program, *constants) machine {
	integers, vectors := &bank{}, &bank{}
	for i := range 32 {
		if vectors.names = append(vectors.names, fmt.Sprint("F", i)); i < 16 { // the linker and Go reserve some of the others
			integers.names = append(integers.names, fmt.Sprint("R", i))
		}
	}
	return func(p *program, c *constants) machine { return &arm{p, c, integers, vectors, map[*register]bool{}} }
}

// An opcode is an instruction less its registers, and its text with them as d, n and m.
type opcode struct {
	bits uint32
	text string
}

func floats(mnemonic string, bits uint32) opcode {
	return opcode{bits, mnemonic + " v%d.4s, v%d.4s, v%d.4s"}
}

func bytewise(mnemonic string, bits uint32) opcode {
	return opcode{bits, mnemonic + " v%d.16b, v%d.16b, v%d.16b"}
}

var armArithmetic = []opcode{
	plus: floats("fadd", 0x4e20d400), minus: floats("fsub", 0x4ea0d400), times: floats("fmul", 0x6e20dc00),
	over: floats("fdiv", 0x6e20fc00), atLeast: floats("fmax", 0x4e20f400), atMost: floats("fmin", 0x4ea0f400),
	bitwiseAnd: bytewise("and", 0x4e201c00), zipLow: floats("zip1", 0x4e803800), zipHigh: floats("zip2", 0x4e807800),
}

// A word is an encoded instruction.
type word struct {
	opcode
	operands []*register
}

func (w word) registers() []*register { return w.operands }

func (w word) String() string {
	bits, numbers := w.bits, []any{}
	for i, r := range w.operands {
		bits, numbers = bits|uint32(r.number)<<[]int{0, 5, 16}[i], append(numbers, r.number)
	}
	return fmt.Sprintf("WORD $0x%08x // %s", bits, fmt.Sprintf(w.text, numbers...))
}

// encode emits an instruction and returns its result, which is its first operand.
func (a *arm) encode(op opcode, operands ...*register) *register {
	a.emit("%s", word{op, operands})
	return operands[0]
}

func (a *arm) vector() *register { return &register{bank: a.vectors} }

// move loads a new register.
func (a *arm) move(mnemonic string, from any, to *bank) *register {
	result := &register{bank: to}
	a.emit(mnemonic+" %s, %s", from, result)
	return result
}

func (a *arm) inRegister(o operand) *register {
	if r, ok := o.(*register); ok {
		return r
	}
	return a.load(o)
}

func (a *arm) integer(value any) *register          { return a.move("MOVD", immediate(value), a.integers) }
func (a *arm) loadInt32(from address) *register     { return a.move("MOVW", from, a.integers) }
func (a *arm) add(r *register, value any)           { a.emit("ADD %s, %s", immediate(value), r) }
func (a *arm) subtract(r *register, value any)      { a.emit("SUB %s, %s", immediate(value), r) }
func (a *arm) multiply(r, by *register)             { a.emit("MUL %s, %s", by, r) }
func (a *arm) and(r *register, mask int)            { a.emit("AND $%d, %s", mask, r) }
func (a *arm) storeInteger(to address, r *register) { a.emit("MOVD %s, %s", r, to) }
func (a *arm) jump(to label)                        { a.emit("B %s", to) }
func (a *arm) prefetch(from address)                { a.emit("PRFM %s, PLDL1KEEP", from) }
func (a *arm) leave()                               { a.emit("RET") }

func (a *arm) shift(r *register, bits int) {
	if bits < 0 {
		a.emit("ASR $%d, %s", -bits, r)
	} else {
		a.emit("LSL $%d, %s", bits, r)
	}
}

func (a *arm) lower(r, limit *register) {
	a.emit("CMP %s, %s", limit, r)
	a.emit("CSEL GT, %s, %s, %s", limit, r, r)
}

func (a *arm) jumpIf(r *register, c condition, n int, to label) {
	a.emit("CMP $%d, %s", n, r)
	a.emit([]string{less: "BLT", equal: "BEQ", greater: "BGT"}[c]+" %s", to)
}

func (a *arm) zero() *register                    { return a.encode(opcode{0x4f000400, "movi v%d.4s, #0x0"}, a.vector()) }
func (a *arm) loadQuads(from []address) *register { return a.load(from[0]) }
func (a *arm) store(to address, v *register)      { a.emit("FMOVQ %s, %s", v, to) }
func (a *arm) storeFirst(to address, v *register) { a.emit("FMOVS %s, %s", v, to) }

// R19 points to the constants, since a vector load cannot name a symbol.
func (a *arm) enter() { a.emit("MOVD $constants<>(SB), R19") }

func (a *arm) constant(bits uint32) operand {
	return address{symbol: fmt.Sprintf("%d(R19)", a.constants.offset(bits))}
}

func (a *arm) load(from operand) *register {
	if r, ok := from.(*register); ok {
		return a.encode(opcode{0x4ea01c00, "mov v%d.16b, v%[3]d.16b"}, a.vector(), r, r)
	}
	return a.move("FMOVQ", from, a.vectors)
}

func (a *arm) factor(from address) *register {
	v := a.move("FMOVS", from, a.vectors)
	a.factors[v] = true
	return v
}

func (a *arm) broadcast(from address) *register {
	return a.encode(opcode{0x4e040400, "dup v%d.4s, v%d.s[0]"}, a.vector(), a.factor(from))
}

func (a *arm) apply(op arithmetic, x *register, y operand) *register {
	return a.encode(armArithmetic[op], a.vector(), x, a.inRegister(y))
}

func (a *arm) update(op arithmetic, x *register, y operand) {
	a.encode(armArithmetic[op], x, x, a.inRegister(y))
}

func (a *arm) across(op arithmetic, v *register) *register {
	pairwise := []opcode{plus: floats("faddp", 0x6e20d400), atLeast: floats("fmaxp", 0x6e20f400)}[op]
	v = a.encode(pairwise, a.vector(), v, v)
	return a.encode(pairwise, a.vector(), v, v)
}

func (a *arm) sqrt(v *register) *register {
	return a.encode(opcode{0x6ea1f800, "fsqrt v%d.4s, v%d.4s"}, a.vector(), v)
}

func (a *arm) toExponent(v *register) *register {
	return a.encode(opcode{0x4f375400, "shl v%d.4s, v%d.4s, #23"}, a.vector(), v)
}

func (a *arm) addProduct(sum, x *register, y operand) {
	if a.factors[x] {
		a.encode(opcode{0x4f801000, "fmla v%d.4s, v%d.4s, v%d.s[0]"}, sum, a.inRegister(y), x)
	} else {
		a.encode(floats("fmla", 0x4e20cc00), sum, x, a.inRegister(y))
	}
}

func (a *arm) pair(low, high *register) *register {
	round, add := a.load(a.constant(roundingBit)), floats("add", 0x4ea08400)
	low, high = a.encode(add, a.vector(), low, round), a.encode(add, a.vector(), high, round)
	return a.encode(opcode{0x6f304400, "sri v%d.4s, v%d.4s, #16"}, high, low)
}

func (a *arm) addPairProducts(sum, x, y *register) {
	a.encode(opcode{0x4f40f000, "bfdot v%d.4s, v%d.8h, v%d.2h[0]"}, sum, y, x)
}

func (a *arm) horner(p, x *register, c operand) *register {
	sum := a.load(c)
	a.addProduct(sum, p, x)
	return sum
}

func (a *arm) zeroUnlessAbove(v, x *register, y operand) *register {
	atMost := a.encode(floats("fcmge", 0x6e20e400), a.vector(), a.inRegister(y), x)
	return a.encode(bytewise("bic", 0x4e601c00), a.vector(), v, atMost)
}

func (a *arm) replaceNaN(v *register, with operand) *register {
	ordered := a.encode(floats("fcmeq", 0x4e20e400), a.vector(), v, v)
	return a.encode(bytewise("bsl", 0x6e601c00), ordered, v, a.inRegister(with))
}
