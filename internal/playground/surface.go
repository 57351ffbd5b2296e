package playground

import (
	"context"
	"math"
	"slices"

	"github.com/percept/percept"
)

// A surface is a linear unit's error, ½ Σ (t - o)², over its first two parameters: w and b
// for a curve, and otherwise w₁ and w₂, with b held at its best.
type surface struct {
	Window window     `json:"window"`
	Errors []float32  `json:"errors"` // over a grid
	Lowest [2]float32 `json:"lowest"`
	Limit  float64    `json:"limit"` // the rate from which the batch rule diverges
}

func newSurface(ctx context.Context, r *run) (*surface, error) {
	// Left to itself, the batch rule takes half its limit as its rate.
	s, aside := &surface{}, *r
	aside.algorithm = percept.LinearUnit{Batch: percept.All}
	options := percept.Options{Textbook: true, Task: r.options.Task, Epochs: 1, Threads: 1}
	options.OnUpdate = func(u percept.Update) { s.Limit = 2 * u.Rate }
	if _, err := aside.fit(ctx, options, false); err != nil {
		return nil, err
	}
	aside.algorithm, options.Epochs, options.OnUpdate = percept.LinearUnit{Optimizer: percept.LBFGS}, 0, nil
	model, err := aside.fit(ctx, options, false)
	if err != nil {
		return nil, err
	}
	best := flat(model.Weights())
	s.Lowest = [2]float32(best)
	reach := max(0.85*math.Hypot(float64(best[0]), float64(best[1])), 0.5)
	for axis := range s.Window {
		middle := 0.6 * float64(best[axis]) // so that the start, at 0, is well inside
		s.Window[axis] = [2]float64{middle - reach, middle + reach}
	}
	for line := 0; line < plotGrid && err == nil; line++ {
		err = s.addLine(r.sample, best, line)
	}
	return s, err
}

// addLine adds a line of the grid, by running a layer that has a unit for each of its places.
func (s *surface) addLine(rows sample, best []float32, line int) error {
	layer, inputs := percept.LayerWeights{Activation: percept.Identity}, rows.from.inputs()
	for i := range plotGrid {
		unit := slices.Clone(best)
		unit[0], unit[1] = s.Window.at(0, i, plotGrid), s.Window.at(1, line, plotGrid)
		layer.Weights, layer.Biases = append(layer.Weights, unit[:inputs]), append(layer.Biases, unit[inputs])
	}
	units, err := outputs([]percept.LayerWeights{layer}, rows.inputs(0, rows.Training))
	for _, unit := range units {
		var squares float64
		for _, miss := range rows.misses(unit) {
			squares += miss * miss
		}
		s.Errors = append(s.Errors, float32(squares/2))
	}
	return err
}

// path returns the way over the surface that so many updates have taken.
func (r *run) path(updates int) (path [][2]float32) {
	for _, i := range spread(updates+1, 1000) {
		path = append(path, [2]float32(flat(r.weightsAfter(i))))
	}
	return path
}

// addMisses gives an update of the batch rule the terms of its sum.
func (r *run) addMisses(u *update) error {
	if u == nil || u.Deltas != nil {
		return nil
	}
	u.Inputs = r.sample.inputs(0, r.sample.Training)
	units, err := outputs(u.Before.Layers, u.Inputs)
	if err == nil {
		u.Misses = r.sample.misses(units[0])
	}
	return err
}

// misses returns t - o for a unit's outputs on the rows.
func (s sample) misses(outputs []float32) []float64 {
	misses := make([]float64, len(outputs))
	for row, o := range outputs {
		misses[row] = s.target(row) - float64(o)
	}
	return misses
}
