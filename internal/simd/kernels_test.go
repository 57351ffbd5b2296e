package simd

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

var expectedInstructionSet = flag.String("path", "", "instruction set that the CPU must select, for runs in an emulator")

var expectsBF16 = flag.Bool("bf16", false, "the instruction set must support bfloat16")

func TestSelectedInstructionSet(t *testing.T) {
	matchesFlag := *expectedInstructionSet == "" || GetInstructionSet().String() == *expectedInstructionSet
	if GetInstructionSet() != listInstructionSets()[0] || *expectsBF16 && !HasBF16() || !matchesFlag {
		t.Errorf("instruction set is %v, HasBF16 is %v", GetInstructionSet(), HasBF16())
	}
}

const sentinel = -12345

// A fixture hands out the same matrices on every run, each with sentinels around and within it.
type fixture struct {
	random  *rand.Rand
	buffers [][]float32
}

// matrix holds multiples of 1/8, so that sums of products are exact in any order.
func (b *fixture) matrix(rows, cols int) *Matrix {
	m := Matrix{Rows: rows, Cols: cols, Stride: (rows + 1) * Panel}
	m.Data = b.buffer(m.Size())
	for i, j := range m.cells {
		*m.At(i, j) = b.value()
	}
	return &m
}

func (b *fixture) value() float32 { return float32(b.random.IntN(49)-24) / 8 }

func (b *fixture) buffer(size int) []float32 {
	buffer := slices.Repeat([]float32{sentinel}, size+4*Panel)
	b.buffers = append(b.buffers, buffer)
	return buffer[2*Panel:][:size]
}

func (b *fixture) positive(rows, cols int) *Matrix {
	m := b.matrix(rows, cols)
	m.Apply(func(x float32) float32 { return x*x + 0.125 })
	return m
}

func (b *fixture) pairs(rows, cols int) *Matrix {
	m := b.matrix(rows, cols)
	packBF16Go(m, m, b.matrix(rows, cols))
	return m
}

func (b *fixture) sparseRow(size int) *Row {
	dense, r := make([]float32, size), NewRow(size)
	for i := range dense {
		dense[i] = b.value() * float32(b.random.IntN(2))
	}
	x := Vector(dense)
	r.Compress(&x)
	return &r
}

var (
	edgeRows         = []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 15, 16, 17, 23, 33}
	edgeCols         = []int{1, 15, 16, 17, 33, 64, 65, 96, 100, 128, 129, 150, 241}
	edgeDepth        = []int{1, 3, 4, 5, 15, 16, 17, 32, 39}
	testCoefficients = UpdateCoefficients{
		Scale: 0.5, L2: 0.01, Step: -0.1, Beta1: 0.9, Beta2: 0.99, Gain1: 0.1, Gain2: 0.01,
		GradientStep: -0.05, Epsilon: 1e-8, WeightScale: 0.999,
	}
)

var kernelCases = map[string]func(b *fixture, rows, cols, depth int){
	"Product": func(b *fixture, rows, cols, depth int) {
		Product(b.matrix(rows, cols), b.matrix(rows, depth), b.matrix(depth, cols), b.matrix(1, cols), 0)
	},
	"ProductAccumulates": func(b *fixture, rows, cols, depth int) {
		c := b.matrix(rows, cols)
		Product(c, b.matrix(rows, depth), b.matrix(depth, cols), c, NoLowerBound)
	},
	"TransposedProduct": func(b *fixture, rows, cols, depth int) {
		TransposedProduct(b.matrix(rows, cols), b.matrix(depth, rows), b.matrix(depth, cols), b.matrix(rows, cols), NoLowerBound)
	},
	"PackBF16": func(b *fixture, rows, cols, _ int) {
		low, high, both := b.matrix(rows, cols), b.matrix(rows, cols), b.matrix(rows, cols)
		low.Apply(func(x float32) float32 { return x / 7 })
		high.Apply(func(x float32) float32 { return x * 1.1 })
		PackBF16(both, low, high)
		both.Apply(func(x float32) float32 { return float32(math.Float32bits(x) % 65521) })
	},
	"ProductBF16": func(b *fixture, rows, cols, depth int) {
		ProductBF16(b.matrix(rows, cols), b.pairs(rows, depth), b.pairs(depth, cols), b.matrix(1, cols), 0, false)
		ProductBF16(b.matrix(rows, cols), b.pairs(depth, rows), b.pairs(depth, cols), b.matrix(rows, cols), NoLowerBound, true)
	},
	"Transpose": func(b *fixture, rows, cols, _ int) {
		Transpose(b.matrix(Padded(cols), rows), b.matrix(Padded(rows), cols))
	},
	"RowProduct": func(b *fixture, _, cols, depth int) {
		RowProduct(b.matrix(1, cols), b.sparseRow(depth), b.matrix(depth, cols), b.matrix(1, cols), -1)
	},
	"Compress": func(b *fixture, _, cols, _ int) {
		x := b.matrix(1, cols)
		x.Apply(func(x float32) float32 { return max(x, 0) })
		vector, row := Vector(x.AppendRow(nil, 0)), Row{b.buffer(Padded(cols)), make([]int32, Padded(cols))}
		row.Compress(&vector)
		clear(row.Values[len(row.Values):Padded(cols)]) // what follows the entries is not defined
		for i, position := range row.Index {
			row.Values[i] += float32(10 * position)
		}
	},
	"AddOuter": func(b *fixture, _, cols, depth int) {
		AddOuter(b.matrix(depth, cols), b.sparseRow(depth), b.matrix(1, cols), 0.25)
	},
	"Dots":    func(b *fixture, rows, cols, _ int) { Dots(b.buffer(rows), b.matrix(rows, cols), b.matrix(1, cols)) },
	"Squares": func(b *fixture, rows, cols, _ int) { Squares(b.buffer(rows), b.matrix(rows, cols)) },
	"SetRow": func(b *fixture, rows, cols, _ int) {
		values := b.matrix(1, cols).AppendRow(nil, 0)
		Prefetch(values)
		b.matrix(rows, cols).SetRow(rows-1, values, values)
	},
	"AddScaled": func(b *fixture, rows, cols, _ int) { AddScaled(b.matrix(rows, cols), b.matrix(rows, cols), 0.5) },
	"Standardize": func(b *fixture, rows, cols, _ int) {
		m := b.matrix(rows, cols)
		*m.At(rows-1, cols-1) = float32(math.NaN())
		Standardize(m, b.matrix(1, cols), b.matrix(1, cols), b.matrix(1, cols), b.positive(1, cols))
	},
	"Multiply":        func(b *fixture, rows, cols, _ int) { Multiply(b.matrix(rows, cols), b.matrix(rows, cols)) },
	"Subtract":        func(b *fixture, rows, cols, _ int) { Subtract(b.matrix(rows, cols), b.matrix(rows, cols), 0.25) },
	"SoftThreshold":   func(b *fixture, rows, cols, _ int) { SoftThreshold(b.matrix(rows, cols), 1) },
	"Exp":             func(b *fixture, rows, cols, _ int) { Exp(b.matrix(rows, cols)) },
	"Sigmoid":         func(b *fixture, rows, cols, _ int) { Sigmoid(b.matrix(rows, cols)) },
	"Tanh":            func(b *fixture, rows, cols, _ int) { Tanh(b.matrix(rows, cols)) },
	"ReLUBackward":    func(b *fixture, rows, cols, _ int) { ReLUBackward(b.matrix(rows, cols), b.matrix(rows, cols)) },
	"SigmoidBackward": func(b *fixture, rows, cols, _ int) { SigmoidBackward(b.matrix(rows, cols), b.matrix(rows, cols)) },
	"TanhBackward":    func(b *fixture, rows, cols, _ int) { TanhBackward(b.matrix(rows, cols), b.matrix(rows, cols)) },
	"Softmax":         func(b *fixture, rows, cols, _ int) { Softmax(b.matrix(rows, cols), b.buffer(rows), b.buffer(rows)) },
	"UpdateSGD": func(b *fixture, rows, cols, _ int) {
		UpdateSGD(b.matrix(rows, cols), b.matrix(rows, cols), &testCoefficients)
	},
	"UpdateMomentum": func(b *fixture, rows, cols, _ int) {
		UpdateMomentum(b.matrix(rows, cols), b.matrix(rows, cols), b.matrix(rows, cols), &testCoefficients)
	},
	"UpdateAdam": func(b *fixture, rows, cols, _ int) {
		UpdateAdam(b.matrix(rows, cols), b.matrix(rows, cols), b.matrix(rows, cols), b.positive(rows, cols), &testCoefficients)
	},
}

// runWithInstructionSet runs f with the kernels of instruction set p.
func runWithInstructionSet(p InstructionSet, f func()) {
	defer func(chosen InstructionSet) { instructionSet = chosen }(instructionSet)
	instructionSet = p
	f()
}

func runOnEachInstructionSet(t *testing.T, test func(t *testing.T)) {
	for _, p := range listInstructionSets() {
		runWithInstructionSet(p, func() { t.Run(p.String(), test) })
	}
}

func isClose(actual, expected, tolerance float32) bool {
	return actual == expected || math.Abs(float64(actual-expected)) <= float64(tolerance)
}

func TestKernelsMatchReference(t *testing.T) {
	for name, kernel := range kernelCases {
		t.Run(name, func(t *testing.T) {
			for i, rows := range edgeRows {
				for j, cols := range edgeCols {
					if testing.Short() && (i+2*j)%5 != 0 {
						continue
					}
					depth := edgeDepth[(i+j)%len(edgeDepth)]
					run := func(p InstructionSet) []float32 {
						b := &fixture{random: rand.New(rand.NewPCG(uint64(rows), uint64(cols)))}
						runWithInstructionSet(p, func() { kernel(b, rows, cols, depth) })
						return slices.Concat(b.buffers...)
					}
					expected := run(Go)
					for _, p := range listInstructionSets()[:len(listInstructionSets())-1] {
						for k, actual := range run(p) {
							tolerance := 1e-6 * max(1, expected[k], -expected[k])
							if !isClose(actual, expected[k], tolerance) || (actual == sentinel) != (expected[k] == sentinel) {
								t.Fatalf("%v, %d x %d x %d: float %d is %g, and %g in Go",
									p, rows, cols, depth, k, actual, expected[k])
							}
						}
					}
				}
			}
		})
	}
}

func TestFunctionsAreAccurateOverTheirRange(t *testing.T) {
	functions := map[string]struct {
		kernel func(*Matrix)
		exact  func(float64) float64
	}{
		"exp":     {Exp, math.Exp},
		"sigmoid": {Sigmoid, func(x float64) float64 { return 1 / (1 + math.Exp(-x)) }},
		"tanh":    {Tanh, math.Tanh},
	}
	var inputs []float32
	for x := float32(1e-12); x < ExpLimit; x *= 1.01 {
		inputs = append(inputs, x, -x)
	}
	runOnEachInstructionSet(t, func(t *testing.T) {
		for name, f := range functions {
			m := Vector(inputs)
			f.kernel(&m)
			for i, x := range inputs {
				if expected := f.exact(float64(x)); math.Abs(float64(m.Data[i])/expected-1) > 7e-7 {
					t.Fatalf("%s(%g) = %g, expected %g", name, x, m.Data[i], expected)
				}
			}
		}
	})
}

func TestExtremesSaturateAndNaNSurvives(t *testing.T) {
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	one := Vector([]float32{1})
	relu := func(m *Matrix) {
		row, zero := *m, Packed(1, m.Cols).New()
		Product(m, &one, &row, &zero, 0)
	}
	runOnEachInstructionSet(t, func(t *testing.T) {
		for expected, kernel := range map[string]func(*Matrix){
			"[0.000 1.000 NaN]": Sigmoid, "[-1.000 1.000 NaN]": Tanh, "[0.000 +Inf NaN]": relu,
		} {
			m := Vector([]float32{-inf, inf, nan})
			kernel(&m)
			if actual := fmt.Sprintf("%.3f", m.Data[:3]); actual != expected {
				t.Errorf("got %s, expected %s", actual, expected)
			}
		}
	})
}

func TestSoftmaxOfLargeLogits(t *testing.T) {
	runOnEachInstructionSet(t, func(t *testing.T) {
		m := Vector([]float32{1000, 1001, 1002})
		Softmax(&m, make([]float32, 1), make([]float32, 1))
		for i, expected := range []float32{0.090030573, 0.244728471, 0.665240956, 0} {
			if !isClose(m.Data[i], expected, 1e-7) {
				t.Errorf("probability %d is %v, expected %v", i, m.Data[i], expected)
			}
		}
	})
}

func TestIdleUnitsNeverTurnDenormal(t *testing.T) {
	runOnEachInstructionSet(t, func(t *testing.T) {
		w, g, mean, square := Vector([]float32{1}), Packed(1, 1).New(), Vector([]float32{1}), Vector([]float32{1})
		for range 2000 {
			UpdateAdam(&w, &g, &mean, &square, &UpdateCoefficients{Beta1: 0.9, Beta2: 0.9, WeightScale: 0.9, Epsilon: 1e-8})
			for _, x := range []float32{w.Data[0], mean.Data[0], square.Data[0]} {
				if x != 0 && x < 0x1p-126 {
					t.Fatalf("%g is denormal", x)
				}
			}
		}
	})
}

func TestRowProductGivesTheBitsOfProduct(t *testing.T) {
	runOnEachInstructionSet(t, func(t *testing.T) {
		b := &fixture{random: rand.New(rand.NewPCG(1, 2))}
		x, w, bias := b.matrix(7, 50), b.matrix(50, 70), b.matrix(1, 70)
		x.Apply(func(x float32) float32 { return max(x/7, 0) })
		Tanh(w)
		batch, alone, row := Packed(7, 70).New(), Packed(1, 70).New(), NewRow(50)
		Product(&batch, x, w, bias, NoLowerBound)
		third := Vector(x.AppendRow(nil, 3))
		row.Compress(&third)
		RowProduct(&alone, &row, w, bias, NoLowerBound)
		if !slices.Equal(alone.AppendRow(nil, 0), batch.AppendRow(nil, 3)) {
			t.Error("a row alone differs from the same row in a batch")
		}
	})
}

func TestAppendEndsFindsEveryByte(t *testing.T) {
	runOnEachInstructionSet(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(1, 1))
		for _, size := range append(edgeCols, 0, 1<<18+50) {
			text, expected := make([]byte, size), []uint32{7}
			for i := range text {
				if text[i] = ",\n\xac\x8a\x00-1"[random.IntN(7)]; text[i] == ',' || text[i] == '\n' {
					expected = append(expected, uint32(i+1))
				}
			}
			room := slices.Repeat([]uint32{7}, len(expected)+Panel+1)
			actual := AppendEnds(room[:1:len(room)-1], text, ',', '\n')
			if !slices.Equal(actual, expected) || room[len(room)-1] != 7 {
				t.Fatalf("%d bytes: found %d ends, expected %d", size, len(actual), len(expected))
			}
		}
	})
}
