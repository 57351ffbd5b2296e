package cputrain

import (
	"math"
	"testing"

	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/nn"
	"github.com/percept/percept/internal/nn/nntest"
	"github.com/percept/percept/internal/simd"
)

// normalizedSGD divides the gradient of each matrix by its Frobenius norm, and so needs all of it at once.
type normalizedSGD struct{ sgd }

const normalizedMethod nn.Method = math.MaxUint8

func init() {
	methodRegistry[normalizedMethod] = func(nn.Optimizer, *nn.Network) method { return normalizedSGD{} }
}

func (normalizedSGD) needsWholeUpdate(p *parameter) bool { return !p.IsVector }

func (m normalizedSGD) update(p *parameter, r region, gradient *simd.Matrix) {
	if p.needsWholeUpdate {
		p.coefficients.Scale = float32(1 / computeNorm(gradient.Data))
	}
	m.sgd.update(p, r, gradient)
}

func computeNorm[T float32 | float64](values []T) float64 {
	sum := 0.0
	for _, x := range values {
		sum += float64(x) * float64(x)
	}
	return math.Sqrt(sum)
}

func TestWholeUpdateMethodReceivesEachWholeGradient(t *testing.T) {
	const rate = 0.1
	rows := dataset.MakeIndices(4)
	problem := nntest.NewProblem(len(rows), 12, crossEntropy, dense(70, nn.Tanh), dense(3, nn.Softmax))
	expected := problem.InitialWeights()
	for range 2 {
		gradient := problem.ComputeGradient(expected, rows)
		offset := 0
		for _, p := range problem.NewNetwork().Parameters() {
			part := gradient[offset:][:p.Size()]
			step := rate
			if !p.IsVector {
				step /= computeNorm(part)
			}
			for i, derivative := range part {
				expected[offset+i] -= step * derivative
			}
			offset += p.Size()
		}
	}
	for format, data := range problem.Datasets() {
		config := nn.TrainConfig{Optimizer: nn.Optimizer{Method: normalizedMethod}, BatchSize: len(rows), Threads: 3}
		trainer := newTestTrainer(t, problem, data, config)
		trainer.Step(rows, len(rows), rate)
		trainer.AccumulateGradient(rows, len(rows))
		trainer.ApplyGradient(func([]float32) {}, len(rows), rate)
		nntest.AssertClose(t, format, trainer.AppendWeights(nil), expected, 1e-5)
	}
}
