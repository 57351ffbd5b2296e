package playground

import (
	"math"
	"slices"

	"github.com/percept/percept"
)

// A tape holds the updates from one start. They all have one shape, so their numbers lie in one slice.
type tape struct {
	shape   percept.Update
	marks   []mark
	numbers []float32
	cut     bool // the weights grew too large to draw
}

// A mark is what a tape keeps of an update, beside its numbers.
type mark struct {
	epoch, row, rows int32
	rate, loss       float64
}

const largestWeight = 1e9

func (t *tape) len() int { return len(t.marks) }

func (t *tape) add(u percept.Update) {
	if t.len() == 0 {
		t.shape = u
	}
	if t.shape.Deltas == nil { // an epoch's last batch may happen to be a single row
		u.Scores, u.Activations, u.Deltas = nil, nil, nil
	}
	start := len(t.numbers)
	eachSlice(&u, func(s *[]float32) { t.numbers = append(t.numbers, *s...) })
	wild := func(x float32) bool { return !(math.Abs(float64(x)) <= math.MaxFloat32) }
	if t.cut = t.cut || wild(float32(u.Loss)) || slices.ContainsFunc(t.numbers[start:], wild) || tooLarge(u.Weights); t.cut {
		t.numbers = t.numbers[:start]
		return
	}
	t.marks = append(t.marks, mark{int32(u.Epoch), int32(u.Rows[0]), int32(len(u.Rows)), u.Rate, u.Loss})
}

func tooLarge(w percept.Weights) (large bool) {
	eachSlice(&percept.Update{Weights: w}, func(s *[]float32) {
		for _, x := range *s {
			large = large || x > largestWeight || x < -largestWeight
		}
	})
	return large
}

// at returns the signals and weights of an update, counted from 0. The caller must not change them.
func (t *tape) at(i int) percept.Update {
	u := percept.Update{
		Activations: slices.Clone(t.shape.Activations), Deltas: slices.Clone(t.shape.Deltas),
		Weights: percept.Weights{Layers: slices.Clone(t.shape.Weights.Layers), Alpha: t.shape.Weights.Alpha, Biases: t.shape.Weights.Biases},
	}
	for l := range u.Weights.Layers {
		u.Weights.Layers[l].Weights = slices.Clone(u.Weights.Layers[l].Weights)
	}
	rest := t.numbers[i*(len(t.numbers)/t.len()):]
	eachSlice(&u, func(s *[]float32) { *s, rest = rest[:len(*s):len(*s)], rest[len(*s):] })
	return u
}

// eachSlice visits the numbers of an update, in a fixed order.
func eachSlice(u *percept.Update, visit func(*[]float32)) {
	rows := func(matrix [][]float32) {
		for i := range matrix {
			visit(&matrix[i])
		}
	}
	rows(u.Activations)
	rows(u.Deltas)
	for i := range u.Weights.Layers {
		rows(u.Weights.Layers[i].Weights)
		visit(&u.Weights.Layers[i].Biases)
	}
	visit(&u.Weights.Alpha)
	visit(&u.Weights.Biases)
}

// flat lists some weights in one slice.
func flat(w percept.Weights) (all []float32) {
	eachSlice(&percept.Update{Weights: w}, func(s *[]float32) { all = append(all, *s...) })
	return all
}

// times returns when each update came, in epochs. Those of an epoch are evenly spaced within it.
func (t *tape) times() []float64 {
	times := make([]float64, 0, t.len())
	for first := 0; first < t.len(); first = len(times) {
		count := 1
		for first+count < t.len() && t.marks[first+count].epoch == t.marks[first].epoch {
			count++
		}
		for i := range count {
			times = append(times, float64(t.marks[first].epoch-1)+float64(i+1)/float64(count))
		}
	}
	return times
}
