package playground

import (
	"context"
	"math"
	"slices"

	"github.com/percept/percept"
)

// How many values lie along a side of a grid.
const (
	plotGrid  = 56
	unitGrid  = 16
	curveGrid = 120
)

// grid returns inputs that cover the window: along a curve, or row by row from the bottom left.
func (d dataset) grid(side int) (x []float32) {
	if d.isCurve() {
		for i := range curveGrid {
			x = append(x, d.Window.at(0, i, curveGrid))
		}
		return x
	}
	for i := range side * side {
		x = append(x, d.Window.at(0, i%side, side), d.Window.at(1, i/side, side))
	}
	return x
}

// probes returns every input that a frame asks a model about: the plot's grid, and then the rows.
func (s sample) probes() []float32 {
	return append(s.from.grid(plotGrid), s.inputs(0, len(s.Order))...)
}

// outputs returns what the last of some layers gives for each input, with a slice for each unit.
func outputs(layers []percept.LayerWeights, x []float32) ([][]float32, error) {
	model, err := percept.FromWeights(&percept.Weights{Layers: layers})
	if err != nil {
		return nil, err
	}
	return outputsOf(model, x)
}

func outputsOf(model *percept.Model, x []float32) ([][]float32, error) {
	all, err := model.NewPredictor().Outputs(nil, x)
	units := make([][]float32, len(all)*model.Info().Inputs/len(x))
	for i, y := range all {
		units[i%len(units)] = append(units[i%len(units)], y)
	}
	return units, err
}

// probe returns the outputs for the probes of the run's model, were these its weights.
func (r *run) probe(w percept.Weights) ([][]float32, error) {
	switch {
	case !r.stepwise():
		return outputsOf(r.model, r.sample.probes())
	case r.basis != nil:
		return outputs([]percept.LayerWeights{{Activation: percept.Identity, Weights: [][]float32{w.Alpha}, Biases: []float32{0}}}, r.basis)
	}
	return outputs(w.Layers, r.sample.probes())
}

// findBasis lets a kernel perceptron, which has no layers, be replayed. Its score is Σ αᵢ·yᵢ(K(xᵢ, x) + 1),
// a linear unit with the weights α; and the input that αᵢ weighs is the score after one update on row i alone.
func (r *run) findBasis(ctx context.Context) error {
	if len(r.start.Layers) > 0 || !r.stepwise() {
		return nil
	}
	probes, rows := r.sample.probes(), r.sample.Training
	numbered := r.sample // a lone row can be fitted only if its class is ±1
	numbered.names = fixedNaming(numbered.from)
	r.basis = make([]float32, len(probes)/2*rows)
	for row, alpha := range r.weightsAfter(r.Updates).Alpha {
		if alpha == 0 {
			continue
		}
		model, err := percept.Fit(ctx, numbered.table(row, row+1), numbered.names.target(), r.algorithm, percept.Options{Textbook: true, Epochs: 1, Threads: 1})
		if err != nil {
			return err
		}
		scores, err := model.NewPredictor().Outputs(nil, probes)
		if err != nil {
			return err
		}
		for probe, score := range scores {
			r.basis[probe*rows+row] = score
		}
	}
	return nil
}

// leads returns, for each class, by how much it is ahead of the best other at each probe.
func leads(units [][]float32) [][]float32 {
	if len(units) == 1 { // one score for two classes, which the other opposes
		units = [][]float32{make([]float32, len(units[0])), units[0]}
	}
	ahead := make([][]float32, len(units))
	for class, own := range units {
		ahead[class] = slices.Clone(own)
		for i := range own {
			best := float32(math.Inf(-1))
			for other := range units {
				if other != class {
					best = max(best, units[other][i])
				}
			}
			ahead[class][i] -= best
		}
	}
	return ahead
}

// unitViews returns each unit's output over the window, by layer.
func (d dataset) unitViews(layers []percept.LayerWeights) (views [][][]float32, err error) {
	views, grid := make([][][]float32, len(layers)), d.grid(unitGrid)
	for i := 0; i < len(layers) && err == nil; i++ {
		views[i], err = outputs(layers[:i+1], grid)
	}
	return views, err
}
