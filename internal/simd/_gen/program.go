package main

import (
	"fmt"
	"slices"
	"strings"
)

// A bank is a CPU's registers of one kind, by their names in Go assembly.
type bank struct{ names []string }

// A register is virtual until the function is complete; then it gets a name from its bank.
type register struct {
	bank        *bank
	number      int
	first, last int // the instructions between which it holds a value
}

func (r *register) String() string         { return r.bank.names[r.number] }
func (r *register) registers() []*register { return []*register{r} }

// An operand is a register or a place in memory.
type operand interface {
	fmt.Stringer
	registers() []*register
}

// An address is an offset from a register, or a symbol such as an argument.
type address struct {
	base   *register
	offset int
	symbol string
}

func at(base *register, offset int) address { return address{base: base, offset: offset} }

// field names a struct's field by its offset in go_asm.h, such as Matrix_Rows.
func field(base *register, name string) address { return address{base: base, symbol: name} }

func (a address) String() string {
	switch {
	case a.base == nil:
		return a.symbol
	case a.symbol != "":
		return fmt.Sprintf("%s(%s)", a.symbol, a.base)
	}
	return fmt.Sprintf("%d(%s)", a.offset, a.base)
}

func (a address) registers() []*register {
	if a.base == nil {
		return nil
	}
	return []*register{a.base}
}

type label string

type instruction struct {
	format   string
	operands []any
}

// A program is the body of one function, written with as many registers as it likes.
type program struct {
	instructions []instruction
	labels       int
}

func (p *program) emit(format string, operands ...any) {
	p.instructions = append(p.instructions, instruction{format, operands})
}

func (p *program) newLabel(name string) label {
	p.labels++
	return label(fmt.Sprint(name, p.labels))
}

func (p *program) place(l label) { p.emit(string(l) + ":") }

// interleave emits n copies of straight-line code, taking their instructions in turn.
// A CPU then has independent work at hand while a long chain of one copy waits.
func (p *program) interleave(n int, body func(i int)) {
	start := len(p.instructions)
	for i := range n {
		body(i)
	}
	copies := slices.Clone(p.instructions[start:])
	for i := range copies {
		p.instructions[start+i] = copies[i%n*(len(copies)/n)+i/n]
	}
}

// lifetimes finds when each register holds a value, and returns them in order of first use.
func (p *program) lifetimes() (used []*register) {
	placed := map[label]int{}
	for now, in := range p.instructions {
		if name, ok := strings.CutSuffix(in.format, ":"); ok {
			placed[label(name)] = now
		}
		for _, o := range in.operands {
			switch o := o.(type) {
			case operand:
				for _, r := range o.registers() {
					if r.last = now; !slices.Contains(used, r) {
						r.first, used = now, append(used, r)
					}
				}
			case label: // what a loop reads from outside must last until its final jump
				for _, r := range used {
					if top, back := placed[o]; back && r.first < top && top <= r.last {
						r.last = now
					}
				}
			}
		}
	}
	return used
}

// allocate names the registers by linear scan. A kernel must fit without spilling.
func (p *program) allocate() error {
	used := p.lifetimes()
	for i, r := range used {
		taken := make([]bool, len(r.bank.names))
		for _, earlier := range used[:i] {
			if earlier.bank == r.bank && earlier.last > r.first {
				taken[earlier.number] = true
			}
		}
		if r.number = slices.Index(taken, false); r.number < 0 {
			return fmt.Errorf("out of registers at %q", p.instructions[r.first].format)
		}
	}
	return nil
}

func (p *program) String() string {
	var text strings.Builder
	for _, in := range p.instructions {
		if !strings.HasSuffix(in.format, ":") {
			text.WriteByte('\t')
		}
		fmt.Fprintf(&text, in.format+"\n", in.operands...)
	}
	return text.String()
}

// immediate marks an int as a constant, and leaves other operands as they are.
func immediate(value any) any {
	if n, ok := value.(int); ok {
		return fmt.Sprint("$", n)
	}
	return value
}
