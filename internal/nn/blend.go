package nn

import (
	"math"
	"slices"

	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/simd"
	"github.com/percept/percept/internal/split"
)

// BlendResult is an ensemble's weights, and its outputs and mean loss on the rows to which they were fitted.
type BlendResult struct {
	Weights []float64
	Outputs []float32
	Loss    float64
}

// priorStrength is the cost, in twice the log-likelihood, of weights at a distance of 1 from the prior.
const priorStrength = 20

// FitBlend fits non-negative ensemble weights, regularized toward prior, to each model's
// out-of-fold logits [len(rows), outputs]. A total other than 1 calibrates the ensemble's confidence.
func FitBlend(
	logits [][]float32, prior []float64, output Activation, loss Loss, data *dataset.Dataset, rows []int32,
) BlendResult {
	const maxSearchCells, minSearchRows = 1 << 20, 1000 // the search evaluates hundreds of candidates, so it uses a sample
	allIndices := dataset.MakeIndices(len(rows))
	sample := split.Sample(allIndices, max(maxSearchCells/data.OutputCount, minSearchRows))
	b := newBlender(logits, output, loss, data, rows, sample)
	result := BlendResult{Weights: b.searchWeights(prior)}
	if len(sample) < len(rows) {
		b = newBlender(logits, output, loss, data, rows, allIndices)
	}
	result.Loss = b.computeLoss(result.Weights)
	for i := range rows {
		result.Outputs = b.outputs.AppendRow(result.Outputs, i)
	}
	return result
}

// A blender evaluates ensemble weights on fixed rows.
type blender struct {
	evaluator         *LossEvaluator
	rows              []int32
	logits            []simd.Matrix // [rows, outputs] of each model
	outputs, gradient simd.Matrix   // [rows, outputs]
}

// newBlender returns a blender for rows[i], for each i in indices.
func newBlender(logits [][]float32, output Activation, loss Loss, data *dataset.Dataset, rows, indices []int32) *blender {
	shape := simd.Blocked(len(indices), data.OutputCount)
	b := &blender{evaluator: NewLossEvaluator(loss, output, data, len(indices)), outputs: shape.New(), gradient: shape.New()}
	for _, index := range indices {
		b.rows = append(b.rows, rows[index])
	}
	for _, modelLogits := range logits {
		m := shape.New()
		for i, index := range indices {
			row := modelLogits[int(index)*data.OutputCount:][:data.OutputCount]
			m.SetRow(i, row, row)
		}
		b.logits = append(b.logits, m)
	}
	return b
}

// computeLoss sets b.outputs for some weights, and returns their mean loss.
func (b *blender) computeLoss(weights []float64) float64 {
	b.outputs.Clear()
	for i, weight := range weights {
		simd.AddScaled(&b.outputs, &b.logits[i], float32(weight))
	}
	b.evaluator.Evaluate(&b.outputs, &b.gradient, b.rows, 0)
	return b.evaluator.SumLosses(Range{To: len(b.rows)}) / float64(len(b.rows))
}

// computeCost returns the regularized objective of searchWeights.
func (b *blender) computeCost(weights, prior []float64) float64 {
	var squaredDistance float64
	for i, weight := range weights {
		squaredDistance += (weight - prior[i]) * (weight - prior[i])
	}
	return float64(len(b.rows))*math.Log(b.computeLoss(weights)+1e-3) + priorStrength*squaredDistance
}

// searchWeights is a pattern search from prior. A move raises one weight, lowers one, or does both; index -1 is neither.
func (b *blender) searchWeights(prior []float64) []float64 {
	weights := slices.Clone(prior)
	bestCost := b.computeCost(weights, prior)
	for step := 0.25; step > 0.01; {
		improved := false
		for raised := -1; raised < len(weights); raised++ {
			for lowered := -1; lowered < len(weights); lowered++ {
				if raised == lowered {
					continue
				}
				candidate := slices.Clone(weights)
				if raised >= 0 {
					candidate[raised] += step
				}
				if lowered >= 0 {
					candidate[lowered] = max(candidate[lowered]-step, 0)
				}
				if cost := b.computeCost(candidate, prior); cost < bestCost-1e-3 {
					weights = candidate
					bestCost = cost
					improved = true
				}
			}
		}
		if !improved {
			step /= 2
		}
	}
	return weights
}
