package main

// A bf16Machine is a machine that can multiply bfloat16 numbers, which lie in pairs where floats would.
type bf16Machine interface {
	// pair rounds the floats of two vectors, and packs each lane's two.
	pair(low, high *register) *register
	addPairProducts(sum, a, b *register) // sum += a.low*b.low + a.high*b.high
}

// roundingBit, added to a float's bits, makes its upper half the nearest bfloat16.
const roundingBit = 1 << 15

// packBF16 describes dst = the cells of low and high, as pairs.
func packBF16(b *builder) {
	b.eachCellTogether(4, []string{"dst", "low", "high"}, nil, func(c []address) {
		b.store(c[0], b.machine.(bf16Machine).pair(b.load(c[1]), b.load(c[2])))
	})
}

// withBF16Operands describes a product whose factors hold pairs.
func withBF16Operands(describe func(*builder)) func(*builder) {
	return func(b *builder) {
		b.machine = bf16ProductMachine{b.machine}
		describe(b)
	}
}

type bf16ProductMachine struct{ machine }

func (m bf16ProductMachine) addProduct(sum, a *register, b operand) {
	m.machine.(bf16Machine).addPairProducts(sum, a, b.(*register))
}
