package nntest

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/nn"
	"github.com/percept/percept/internal/simd"
)

// A Problem is a network with random initial weights, a loss, and random rows.
type Problem struct {
	Loss  nn.Loss
	Dense *dataset.Dataset
	Masks []simd.Matrix // by layer: dropout masks [rows, inputs], or nil

	specs      []nn.LayerSpec
	net        *nn.Network
	x          *data.Dense
	categories []dataset.CategoryColumn // their one-hot vectors start at the middle column of x
}

// Optimizers covers every method and penalty.
var Optimizers = map[string]nn.Optimizer{
	"descent":     {},
	"summed":      {SumLoss: true, L2: 0.1},
	"decay":       {L2: 0.3},
	"decayOfAll":  {L2: 0.3, L2Biases: true},
	"decayToZero": {L2: 19.99},
	"lasso":       {L1: 0.5},
	"momentum":    {Method: nn.Momentum, Beta1: 0.8, L2: 0.1},
	"nesterov":    {Method: nn.Nesterov, Beta1: 0.8},
	"adam":        {Method: nn.Adam, Beta1: 0.9, Beta2: 0.999, L2: 0.1},
	"adamW":       {Method: nn.AdamW, Beta1: 0.5, Beta2: 0.9, L2: 0.1},
}

// NewProblem returns a problem whose inputs are about half zeros. From 12 inputs up, five of them encode two categories.
func NewProblem(rowCount, inputCount int, loss nn.Loss, specs ...nn.LayerSpec) *Problem {
	random := rand.New(rand.NewPCG(7, uint64(rowCount)))
	p := &Problem{Loss: loss, specs: specs, net: nn.New(inputCount, specs)}
	p.generateInputs(random, rowCount, inputCount)
	p.Dense = &dataset.Dataset{Inputs: dataset.NewInputs(p.x, nil), OutputCount: p.net.OutputCount()}
	for range rowCount {
		if p.net.OutputActivation() == nn.Softmax {
			p.Dense.Labels = append(p.Dense.Labels, random.Int32N(int32(p.net.OutputCount())))
			continue
		}
		for range p.net.OutputCount() {
			p.Dense.Values = append(p.Dense.Values, random.Float32())
		}
	}
	weights := make([]float32, p.net.ParameterCount())
	for i := range weights {
		weights[i] = float32(random.NormFloat64() / 4)
	}
	p.net.SetWeights(weights)
	return p
}

func (p *Problem) generateInputs(random *rand.Rand, rowCount, inputCount int) {
	p.x = &data.Dense{Rows: rowCount, Cols: inputCount, Values: make([]float32, rowCount*inputCount)}
	for i := range p.x.Values {
		if random.IntN(2) == 1 {
			p.x.Values[i] = float32(random.NormFloat64())
		}
	}
	if inputCount < 12 {
		return
	}
	col := inputCount / 2
	for _, levelCount := range []int{2, 3} {
		column := dataset.CategoryColumn{LevelCount: levelCount}
		for row := range rowCount {
			level := random.IntN(levelCount)
			column.Levels = append(column.Levels, int32(level))
			oneHot := p.x.Values[row*inputCount+col:][:levelCount]
			clear(oneHot)
			oneHot[level] = 1
		}
		p.categories = append(p.categories, column)
		col += levelCount
	}
}

// NewNetwork returns a network with the initial weights.
func (p *Problem) NewNetwork() *nn.Network { return p.net.Clone() }

// InitialWeights returns the initial weights in the order of AppendWeights.
func (p *Problem) InitialWeights() []float64 { return Widen(p.net.AppendWeights(nil)) }

// Datasets returns the same rows in each storage format, by name.
func (p *Problem) Datasets() map[string]*dataset.Dataset {
	withInputs := func(inputs dataset.Inputs) *dataset.Dataset {
		set := *p.Dense
		set.Inputs = inputs
		return &set
	}
	numericCount := p.x.Cols / 2
	sparseOffset := numericCount
	for _, column := range p.categories {
		sparseOffset += column.LevelCount
	}
	var numbers []float32
	for row := range int32(p.x.Rows) {
		numbers = append(numbers, p.Dense.RawRow(row)[:numericCount]...)
	}
	numeric := dataset.DenseInputs(numbers, numericCount, nil)
	return map[string]*dataset.Dataset{
		"dense":  p.Dense,
		"sparse": withInputs(p.compressColumns(0)),
		"mixed":  withInputs(dataset.NewMixedInputs(p.x.Rows, numeric, p.categories, p.compressColumns(sparseOffset))),
	}
}

// compressColumns returns the columns from firstCol on as sparse inputs.
func (p *Problem) compressColumns(firstCol int) dataset.Inputs {
	m := &data.Sparse{Rows: p.x.Rows, Cols: p.x.Cols - firstCol, Start: []int{0}}
	for row := range int32(p.x.Rows) {
		for col, x := range p.Dense.RawRow(row)[firstCol:] {
			if x != 0 {
				m.Values = append(m.Values, x)
				m.Index = append(m.Index, int32(col))
			}
		}
		m.Start = append(m.Start, len(m.Values))
	}
	return dataset.NewInputs(m, nil)
}

// Widen converts values to float64.
func Widen(values []float32) []float64 {
	wide := make([]float64, len(values))
	for i, x := range values {
		wide[i] = float64(x)
	}
	return wide
}

// AssertClose fails the test unless each value is within tolerance·max(1, |expected|) of the expected one.
func AssertClose[T float32 | float64](t *testing.T, name string, actual []T, expected []float64, tolerance float64) {
	t.Helper()
	if len(actual) != len(expected) {
		t.Fatalf("%s: got %d values, expected %d", name, len(actual), len(expected))
	}
	for i := range expected {
		if !(math.Abs(float64(actual[i])-expected[i]) <= tolerance*max(1, math.Abs(expected[i]))) {
			t.Fatalf("%s: value %d is %g, expected %g", name, i, actual[i], expected[i])
		}
	}
}
