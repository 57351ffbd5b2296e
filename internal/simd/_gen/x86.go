package main

import (
	"fmt"
	"slices"
	"strings"
)

var (
	avx2 = target{
		name: "AVX2", arch: "amd64", lanes: 8, tileRows: 6, tilePanels: 1, rowPanels: 4,
		machine: newX86("Y", 16),
	}
	avx512 = target{
		name: "AVX512", arch: "amd64", lanes: 16, tileRows: 6, tilePanels: 4, rowPanels: 8, hasBF16: true,
		machine: newX86("Z", 32),
	}
)

// x86 is AVX2 with FMA, or AVX-512 F, DQ and VL.
type x86 struct {
	*program
	constants                *constants
	wide                     bool
	integers, vectors, masks *bank
}

func newX86(prefix string, count int) func(*program, *constants) machine {
	vectors := &bank{}
	for i := range count {
		vectors.names = append(vectors.names, fmt.Sprint(prefix, i))
	}
	// BP is the frame pointer, and dynamic linking overwrites R15.
	integers := &bank{strings.Fields("AX BX CX DX SI DI R8 R9 R10 R11 R12 R13 R14")}
	masks := &bank{strings.Fields("K1 K2 K3 K4 K5 K6 K7")}
	return func(p *program, c *constants) machine { return &x86{p, c, prefix == "Z", integers, vectors, masks} }
}

// quad is the first four lanes of a vector register.
type quad struct{ *register }

func (q quad) String() string { return fmt.Sprint("X", q.number) }

// define emits an instruction whose last operand is a new register.
func (x *x86) define(from *bank, mnemonic string, operands ...any) *register {
	result := &register{bank: from}
	x.emit(mnemonic+strings.Repeat(" %s,", len(operands))+" %s", append(operands, result)...)
	return result
}

func (x *x86) vector(mnemonic string, operands ...any) *register {
	return x.define(x.vectors, mnemonic, operands...)
}

func (x *x86) integer(value any) *register          { return x.define(x.integers, "MOVQ", immediate(value)) }
func (x *x86) loadInt32(from address) *register     { return x.define(x.integers, "MOVLQSX", from) }
func (x *x86) add(r *register, value any)           { x.emit("ADDQ %s, %s", immediate(value), r) }
func (x *x86) subtract(r *register, value any)      { x.emit("SUBQ %s, %s", immediate(value), r) }
func (x *x86) multiply(r, by *register)             { x.emit("IMULQ %s, %s", by, r) }
func (x *x86) and(r *register, mask int)            { x.emit("ANDQ $%d, %s", mask, r) }
func (x *x86) storeInteger(to address, r *register) { x.emit("MOVQ %s, %s", r, to) }
func (x *x86) jump(to label)                        { x.emit("JMP %s", to) }
func (x *x86) prefetch(from address)                { x.emit("PREFETCHT0 %s", from) }

func (x *x86) shift(r *register, bits int) {
	if bits < 0 {
		x.emit("SARQ $%d, %s", -bits, r)
	} else {
		x.emit("SHLQ $%d, %s", bits, r)
	}
}

func (x *x86) lower(r, limit *register) {
	x.emit("CMPQ %s, %s", r, limit)
	x.emit("CMOVQGT %s, %s", limit, r)
}

func (x *x86) jumpIf(r *register, c condition, n int, to label) {
	x.emit("CMPQ %s, $%d", r, n)
	x.emit([]string{less: "JLT", equal: "JEQ", greater: "JGT"}[c]+" %s", to)
}

func (x *x86) enter() {}

func (x *x86) leave() {
	x.emit("VZEROUPPER")
	x.emit("RET")
}

// A constantAddress is the address of a vector whose lanes are all equal.
type constantAddress struct{ address }

func (x *x86) constant(bits uint32) operand {
	return constantAddress{address{symbol: fmt.Sprintf("constants<>+%d(SB)", x.constants.offset(bits))}}
}

// emit appends an instruction. AVX-512 broadcasts one lane of a constant: the linker aligns
// data to only 32 bytes, so a load of the whole vector could span two cache lines.
func (x *x86) emit(format string, operands ...any) {
	readsConstant := slices.ContainsFunc(operands, func(operand any) bool {
		_, isConstant := operand.(constantAddress)
		return isConstant
	})
	switch mnemonic, rest, _ := strings.Cut(format, " "); {
	case !x.wide || !readsConstant:
	case mnemonic == "VMOVUPS":
		format = "VBROADCASTSS " + rest
	default:
		format = mnemonic + ".BCST " + rest
	}
	x.program.emit(format, operands...)
}

func (x *x86) zero() *register {
	v := &register{bank: x.vectors}
	x.emit("VXORPS %s, %s, %s", v, v, v)
	return v
}

func (x *x86) load(from operand) *register      { return x.vector("VMOVUPS", from) }
func (x *x86) broadcast(from address) *register { return x.vector("VBROADCASTSS", from) }
func (x *x86) factor(from address) *register    { return x.broadcast(from) }
func (x *x86) store(to address, v *register)    { x.emit("VMOVUPS %s, %s", v, to) }
func (x *x86) sqrt(v *register) *register       { return x.vector("VSQRTPS", v) }
func (x *x86) toExponent(v *register) *register { return x.vector("VPSLLD $23,", v) }

func (x *x86) storeFirst(to address, v *register) { x.emit("VMOVSS %s, %s", quad{v}, to) }

func (x *x86) loadQuads(from []address) *register {
	insert := "VINSERTF128"
	if x.wide {
		insert = "VINSERTF32X4"
	}
	v := &register{bank: x.vectors}
	x.emit("VMOVUPS %s, %s", from[0], quad{v})
	for i, a := range from[1:] {
		x.emit(insert+" $%d, %s, %s, %s", i+1, a, v, v)
	}
	return v
}

func (x *x86) apply(op arithmetic, a *register, b operand) *register {
	return x.compute(op, &register{bank: x.vectors}, a, b)
}

func (x *x86) update(op arithmetic, a *register, b operand) { x.compute(op, a, a, b) }

func (x *x86) compute(op arithmetic, result *register, a, b operand) *register {
	// With a NaN these two return the operand written first, and only that one may be memory.
	if op == atLeast || op == atMost {
		if _, inRegister := b.(*register); !inRegister {
			b = x.load(b)
		}
		a, b = b, a
	}
	x.emit([]string{
		plus: "VADDPS", minus: "VSUBPS", times: "VMULPS", over: "VDIVPS", atLeast: "VMAXPS", atMost: "VMINPS",
		bitwiseAnd: "VANDPS", zipLow: "VUNPCKLPS", zipHigh: "VUNPCKHPS",
	}[op]+" %s, %s, %s", b, a, result)
	return result
}

func (x *x86) across(op arithmetic, v *register) *register {
	if x.wide {
		v = x.apply(op, v, x.vector("VSHUFF32X4 $0x4e,", v, v))
		v = x.apply(op, v, x.vector("VSHUFF32X4 $0xb1,", v, v))
	} else {
		v = x.apply(op, v, x.vector("VPERM2F128 $1,", v, v))
	}
	v = x.apply(op, v, x.vector("VSHUFPS $0x4e,", v, v))
	return x.apply(op, v, x.vector("VSHUFPS $0xb1,", v, v))
}

func (x *x86) addProduct(sum, a *register, b operand) { x.emit("VFMADD231PS %s, %s, %s", b, a, sum) }

func (x *x86) horner(p, v *register, c operand) *register {
	x.emit("VFMADD213PS %s, %s, %s", c, v, p)
	return p
}

func (x *x86) zeroUnlessAbove(v, a *register, b operand) *register {
	const notAtMost = "VCMPPS $0x16,"
	if x.wide {
		return x.vector("VMOVAPS.Z", v, x.define(x.masks, notAtMost, b, a))
	}
	return x.apply(bitwiseAnd, v, x.vector(notAtMost, b, a))
}

func (x *x86) replaceNaN(v *register, with operand) *register {
	const unordered = "VCMPPS $3,"
	if x.wide {
		return x.vector("VBLENDMPS", with, v, x.define(x.masks, unordered, v, v))
	}
	return x.vector("VBLENDVPS", x.vector(unordered, v, v), with, v)
}

func (x *x86) pair(low, high *register) *register {
	const upperFromFirst = "VPTERNLOGD $0xe4, %s, %s, %s" // mask ? destination : other
	round := x.constant(roundingBit)
	low, high = x.vector("VPSRLD $16,", x.vector("VPADDD", round, low)), x.vector("VPADDD", round, high)
	x.emit(upperFromFirst, x.constant(0xffff0000), low, high)
	return high
}

func (x *x86) addPairProducts(sum, a, b *register) { x.emit("%s", dotPairs{sum, a, b}) }

// dotPairs is VDPBF16PS, which Go's assembler lacks: EVEX.512.F3.0F38.W0 52 /r. Its text is for checking against a disassembler.
type dotPairs [3]*register

func (d dotPairs) registers() []*register { return d[:] }

func (d dotPairs) String() string {
	sum, a, b := d[0].number, d[1].number, d[2].number
	unset := func(n, bit int) int { return ^n >> bit & 1 } // the prefix holds register bits inverted
	prefix := 0x62 | (unset(sum, 3)<<7|unset(b, 4)<<6|unset(b, 3)<<5|unset(sum, 4)<<4|0b10)<<8 | (^a&15<<3|0b110)<<16 | (0x40|unset(a, 4)<<3)<<24
	return fmt.Sprintf("LONG $0x%08x; WORD $0x%02x52 // vdpbf16ps zmm%d,zmm%d,zmm%d", prefix, 0xc0|sum&7<<3|b&7, sum, a, b)
}

func (x *x86) addIntegers(v *register, n int) {
	x.emit("VPADDD %s, %s, %s", x.constant(uint32(n)), v, v)
}

func (x *x86) storeNonZeros(values, index address, v, positions, picks *register) *register {
	const unequal = "VCMPPS $4,"
	if x.wide {
		mask := x.define(x.masks, unequal, x.constant(0), v)
		x.store(values, x.vector("VCOMPRESSPS.Z", v, mask))
		x.store(index, x.vector("VCOMPRESSPS.Z", positions, mask))
		return x.define(x.integers, "POPCNTL", x.define(x.integers, "KMOVW", mask))
	}
	bits := x.define(x.integers, "VMOVMSKPS", x.vector(unequal, x.constant(0), v))
	order := &register{bank: x.vectors}
	x.emit("VPMOVZXBD (%s)(%s*8), %s", picks, bits, order)
	x.store(values, x.vector("VPERMPS", v, order))
	x.store(index, x.vector("VPERMPS", positions, order))
	return x.define(x.integers, "POPCNTL", bits)
}

func (x *x86) matches(from address, a, b *register) *register {
	bytes := x.vector("VPMOVZXBD", from)
	if x.wide {
		return x.vector("VPMOVM2D", x.define(x.masks, "KORW", x.define(x.masks, "VPCMPEQD", a, bytes), x.define(x.masks, "VPCMPEQD", b, bytes)))
	}
	return x.vector("VPOR", x.vector("VPCMPEQD", a, bytes), x.vector("VPCMPEQD", b, bytes))
}
