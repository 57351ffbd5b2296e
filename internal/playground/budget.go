package playground

import (
	"context"
	"strconv"

	"github.com/percept/percept"
)

// What one recording may hold.
const (
	mostEpochs  = 5000
	mostUpdates = 100_000
	mostNumbers = 4_000_000
)

// fitBudget finds each run's start, and plans again with fewer epochs if those asked for would not fit.
func (rec *recording) fitBudget(ctx context.Context, command Command, chosen flags) error {
	updates, numbers := 0, 0
	for _, r := range rec.Runs {
		if err := r.begin(ctx); err != nil {
			return err
		}
		updates += r.updatesPerEpoch()
		numbers += r.updatesPerEpoch() * r.numbersPerUpdate()
	}
	affordable := min(mostEpochs, mostUpdates/updates, mostNumbers/numbers)
	if rec.Runs[0].options.Epochs <= affordable {
		return nil
	}
	rec.Epochs, chosen = affordable, chosen.with(flags{"epochs": strconv.Itoa(affordable)})
	if err := rec.plan(command, chosen); err != nil {
		return err
	}
	return rec.fitBudget(ctx, command, chosen)
}

// updatesPerEpoch returns the most that there can be, over all starts.
func (r *run) updatesPerEpoch() int {
	rows, batch := r.sample.Training, 1
	switch a := r.algorithm.(type) {
	case percept.LinearUnit:
		batch = a.Batch
	case percept.Backprop:
		batch = a.Batch
	case percept.Network:
		batch = a.Batch
	}
	if batch == percept.All {
		batch = rows
	}
	return (rows + batch - 1) / batch * max(r.options.Restarts, 1)
}

// numbersPerUpdate returns the most that one puts on a tape.
func (r *run) numbersPerUpdate() int {
	const autosCost = 100 // it keeps no updates, but its networks are large
	if !r.stepwise() {
		return autosCost
	}
	numbers := len(flat(r.start)) + 2
	for _, l := range r.start.Layers {
		numbers += 2 * len(l.Biases)
	}
	return numbers
}
