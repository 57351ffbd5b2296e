package cli

import (
	"cmp"
	"iter"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/parallel"
)

// readBatches starts to read a table that may be too large for the memory, or the rank's share of
// it. It returns the first batch in the task's table. Ctrl-C ends a read that waits.
func (a *app) readBatches(t *task, paths []string, reading data.Options, memory int64) error {
	const (
		program   = 30 << 20 // its code, and how far the collector may pass its limit
		perThread = 32 << 20 // of the memory, for each that parses
		rankHead  = 8 << 20  // every rank reads so much, to settle the columns
	)
	t.options.Memory = (memory - program) / 4 * 3 // the rest is for the collector to work in
	debug.SetMemoryLimit(min(memory-program, debug.SetMemoryLimit(-1)))
	reading.Threads = min(parallel.ResolveThreadCount(reading.Threads), int(memory/perThread))
	batching := data.Batching{Whole: t.options.Memory / 4}
	if a.world != nil {
		batching = data.Batching{Whole: min(batching.Whole, rankHead), Share: a.world.Rank(), Shares: a.world.Size()}
	}
	next := a.inBackground(data.ReadBatches(listSources(paths, a.in), batching, reading))
	batch, err := next()
	if t.table = batch; err != nil {
		return err
	}
	if batch.Rows() > 0 && a.world == nil {
		a.sayRead(batch)
	} else {
		heading := "reading " + count(len(batch.Columns), "column") + " in batches"
		a.say("%s", strings.Join(append([]string{heading}, renderNotes(batch)...), "\n"))
	}
	t.batches = func(yield func(*data.Table, error) bool) {
		notes := renderNotes(batch)
		for (batch != nil || err != nil) && yield(batch, err) && err == nil {
			notes = a.sayNewNotes(notes, renderNotes(batch))
			batch, err = next()
		}
		if a.world == nil {
			return
		}
		const separator = "\x00"
		for _, rankNotes := range a.world.Gather([]byte(strings.Join(notes, separator))) { // only the first rank prints
			notes = a.sayNewNotes(notes, strings.Split(string(rankNotes), separator))
		}
	}
	return nil
}

// sayNewNotes prints those of notes that printed lacks, and returns printed with them.
func (a *app) sayNewNotes(printed, notes []string) []string {
	for _, note := range notes {
		if note != "" && !slices.Contains(printed, note) {
			a.say("%s", note)
			printed = append(printed, note)
		}
	}
	return printed
}

// inBackground returns a function that gives each batch in turn, and then nil.
// It renders errors, because percept.FitBatches sends them to the other ranks as text.
func (a *app) inBackground(batches iter.Seq2[*data.Table, error]) (next func() (*data.Table, error)) {
	type result struct {
		batch *data.Table
		err   error
	}
	results := make(chan result)
	go func() {
		defer close(results)
		for batch, err := range batches {
			select {
			case results <- result{batch: batch, err: renderer.RenderError(err)}:
			case <-a.ctx.Done():
				return
			}
		}
	}()
	return func() (*data.Table, error) {
		select {
		case r := <-results:
			return r.batch, cmp.Or(r.err, a.ctx.Err())
		case <-a.ctx.Done():
			return nil, a.ctx.Err()
		}
	}
}
