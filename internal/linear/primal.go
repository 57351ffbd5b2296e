package linear

import (
	"math"

	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/simd"
)

// primal is the form with one weight for each input.
type primal struct {
	layer      *layer
	inputs     *dataset.Inputs
	denseRow   simd.Matrix // the current row, if inputs are dense
	currentRow simd.Row    // the current row, dense or sparse
	exactSigns bool        // recompute scores near 0 in float64
	maxAbsDot  float32     // the largest absolute dot product so far
}

func newPrimal(inputs *dataset.Inputs, parameters *layer, exactSigns bool) *primal {
	p := &primal{layer: parameters, inputs: inputs, exactSigns: exactSigns}
	if !inputs.IsSparse() {
		p.denseRow = simd.Packed(1, inputs.Cols).New()
		p.currentRow = simd.Row{Values: p.denseRow.Data, Index: dataset.MakeIndices(inputs.Cols)}
	}
	return p
}

func (p *primal) computeScores(scores []float32, rowIndices []int32) {
	if p.inputs.IsSparse() {
		p.currentRow = p.inputs.NextSparse(rowIndices)
		for unit := range scores {
			scores[unit] = p.currentRow.Dot(p.layer.unitWeights[unit].Data)
		}
	} else {
		if p.inputs.HasKernelLayout() {
			p.denseRow.Data = p.inputs.RawRow(rowIndices[0])
			p.currentRow.Values = p.denseRow.Data
		} else {
			p.inputs.Gather(&p.denseRow, rowIndices[:1])
		}
		simd.DotsFetching(scores, &p.layer.weights, &p.denseRow, p.inputs.GetPrefetchRow(rowIndices))
	}
	for unit, dot := range scores {
		scores[unit] += p.layer.biases[unit]
		if !p.exactSigns {
			continue
		}
		// One flipped sign changes all later weights. A score within the rounding error of 0 is therefore
		// recomputed in float64, which gives the same result for dense and sparse rows on every CPU.
		if absDot := abs(dot); absDot > p.maxAbsDot {
			p.maxAbsDot = absDot
		}
		if abs(scores[unit]) <= 1e-5*p.maxAbsDot {
			scores[unit] = p.computePreciseScore(unit)
		}
	}
}

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

func (p *primal) computePreciseScore(unit int) float32 {
	var dot float64
	for i, column := range p.currentRow.Index {
		dot += float64(*p.layer.unitWeights[unit].At(0, int(column))) * float64(p.currentRow.Values[i])
	}
	return float32(dot + float64(p.layer.biases[unit]))
}

func (p *primal) addCurrentRow(dst *layer, unit int, factor float32) {
	dst.biases[unit] += factor
	if p.inputs.IsSparse() {
		p.currentRow.AddTo(dst.unitWeights[unit].Data, factor)
	} else {
		simd.AddScaled(&dst.unitWeights[unit], &p.denseRow, factor)
	}
}
