package playground

import (
	"math"

	"github.com/percept/percept"
)

// curves are a run's losses, as pairs of an epoch and a loss.
type curves struct {
	Training   [][2]float64   `json:"training"`
	Validation [][2]float64   `json:"validation"`
	Others     [][][2]float64 `json:"others"` // of the starts that did not do best
}

func newCurves(history []percept.Epoch, others [][]percept.Epoch) curves {
	training := func(e percept.Epoch) float64 { return e.Loss }
	c := curves{lossCurve(history, training), lossCurve(history, func(e percept.Epoch) float64 { return e.ValidationLoss }), [][][2]float64{}}
	for _, other := range others {
		c.Others = append(c.Others, lossCurve(other, training))
	}
	return c
}

func lossCurve(history []percept.Epoch, loss func(percept.Epoch) float64) [][2]float64 {
	pairs := [][2]float64{}
	for _, i := range spread(len(history), 500) {
		if y := finite(loss(history[i])); y != nil {
			pairs = append(pairs, [2]float64{float64(history[i].Number), *y})
		}
	}
	return pairs
}

// finite returns nil for a number that JSON cannot hold.
func finite(x float64) *float64 {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return nil
	}
	return &x
}

// spread returns up to so many of the indices under n, evenly spaced from the first to the last.
func spread(n, most int) []int {
	indices := make([]int, min(n, most))
	for i := 1; i < len(indices); i++ {
		indices[i] = i * (n - 1) / (len(indices) - 1)
	}
	return indices
}
