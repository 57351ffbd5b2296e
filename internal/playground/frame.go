package playground

import (
	"slices"
	"sort"

	"github.com/percept/percept"
)

// A frame is every run of a recording at one step.
type frame struct {
	Step int    `json:"step"`
	Runs []pose `json:"runs"`
}

// A pose is one run at one step.
type pose struct {
	Updates  int             `json:"updates"`
	Epoch    int             `json:"epoch"`
	Ended    bool            `json:"ended"`
	Returned bool            `json:"returned"` // to the weights that the fit keeps, which are not its last
	Weights  percept.Weights `json:"weights"`
	Update   *update         `json:"update"` // that led here

	Loss       *float64 `json:"loss"` // of the epoch
	Validation *float64 `json:"validation"`
	Wrong      []int    `json:"wrong"` // rows

	// Field has the model's curve over the grid, or the lead of each class.
	Field [][]float32   `json:"field"`
	Units [][][]float32 `json:"units,omitempty"`
	Path  [][2]float32  `json:"path,omitempty"` // over the error surface
}

// An update has the numbers of one step's arithmetic.
type update struct {
	Rows int     `json:"rows"`
	Rate float64 `json:"rate"`
	Loss float64 `json:"loss"`
	// Before is nil for the first update of a later start, since the engine does not tell those weights.
	Before *percept.Weights       `json:"before"`
	Change []percept.LayerWeights `json:"change"`

	// Misses are each row's t - o, over an error surface. Inputs are then those of all the rows.
	Misses []float64 `json:"misses"`

	// An update from a single row has its signals too.
	Row         int         `json:"row"`
	Inputs      []float32   `json:"inputs"`
	Targets     []float64   `json:"targets"`
	Activations [][]float32 `json:"activations"`
	Deltas      [][]float32 `json:"deltas"`
}

// frame returns the nearest step that there is.
func (rec *recording) frame(step int) (f frame, err error) {
	f = frame{Step: min(max(step, 0), rec.Steps), Runs: make([]pose, len(rec.Runs))}
	for i, r := range rec.Runs {
		p := &f.Runs[i]
		if *p, err = r.pose(rec.clock[f.Step]); err != nil {
			return f, err
		}
		if rec.Surface != nil {
			p.Path = r.path(p.Updates)
			if err := r.addMisses(p.Update); err != nil {
				return f, err
			}
		}
		if rec.lesson.View == "network" || rec.lesson.View == "grid" {
			if p.Units, err = rec.Data.unitViews(p.Weights.Layers); err != nil {
				return f, err
			}
		}
	}
	return f, nil
}

func (r *run) pose(time float64) (pose, error) {
	p := pose{Updates: sort.Search(len(r.times), func(i int) bool { return r.times[i] > time })}
	if p.Weights, p.Ended = r.weightsAfter(p.Updates), p.Updates == r.Updates; p.Updates > 0 {
		p.Epoch, p.Update = int(r.tape.marks[p.Updates-1].epoch), r.update(p.Updates)
	}
	if p.Ended && r.Stop == percept.Converged {
		p.Epoch = len(r.history) // the clean pass, which made no update
	}
	if p.Ended && r.turnsBack() {
		if p.Returned = time > r.times[r.Updates-1]; p.Returned {
			p.Weights, p.Epoch, p.Update = bare(r.model.Weights()), r.Kept, nil
		}
		p.Ended = p.Returned
	}
	if p.Epoch > 0 && p.Epoch <= len(r.history) {
		p.Loss, p.Validation = finite(r.history[p.Epoch-1].Loss), finite(r.history[p.Epoch-1].ValidationLoss)
	}
	units, err := r.probe(p.Weights)
	if err != nil {
		return p, err
	}
	grid := len(units[0]) - len(r.sample.Order)
	if p.Wrong = []int{}; !r.sample.from.isCurve() {
		units = leads(units)
		for row := range r.sample.Training {
			if class := r.sample.class(row); r.isMistake(class, units[class][grid+row]) {
				p.Wrong = append(p.Wrong, row)
			}
		}
	}
	for _, values := range units {
		p.Field = append(p.Field, values[:grid])
	}
	return p, nil
}

// isMistake counts a tie as one, except that Mitchell's rule gives ties to the negative class.
func (r *run) isMistake(class int, lead float32) bool {
	p, _ := r.algorithm.(percept.Perceptron)
	return lead < 0 || lead == 0 && (p.Rule != percept.OutputRule || class != 0)
}

// update returns the arithmetic of an update, counted from 1.
func (r *run) update(number int) *update {
	mark, after := r.tape.marks[number-1], r.tape.at(number-1)
	u := &update{Rows: int(mark.rows), Rate: mark.rate, Loss: mark.loss}
	if number > 1 || r.restart == 0 {
		u.Before = new(r.weightsAfter(number - 1))
		u.Change = difference(after.Weights.Layers, u.Before.Layers)
	}
	if after.Deltas != nil {
		u.Row, u.Activations, u.Deltas = int(mark.row), after.Activations, after.Deltas
		u.Inputs, u.Targets = r.sample.inputs(u.Row, u.Row+1), r.targets(u.Row, len(u.Deltas[len(u.Deltas)-1]))
	}
	return u
}

// targets returns what each of so many output units should give for a row.
func (r *run) targets(row, units int) []float64 {
	if units == 1 {
		return []float64{r.sample.target(row)}
	}
	off := 0.0
	if r.start.Layers[len(r.start.Layers)-1].Activation == percept.Identity {
		off = -1
	}
	targets := slices.Repeat([]float64{off}, units)
	targets[r.sample.class(row)] = 1
	return targets
}

func difference(after, before []percept.LayerWeights) []percept.LayerWeights {
	subtract := func(a, b []float32) []float32 {
		d := slices.Clone(a)
		for i := range d {
			d[i] -= b[i]
		}
		return d
	}
	change := make([]percept.LayerWeights, len(after))
	for i, l := range after {
		change[i].Biases = subtract(l.Biases, before[i].Biases)
		for unit, weights := range l.Weights {
			change[i].Weights = append(change[i].Weights, subtract(weights, before[i].Weights[unit]))
		}
	}
	return change
}
