package percept_test

import (
	"runtime"
	"runtime/metrics"
	"testing"

	"github.com/percept/percept"
	"github.com/percept/percept/internal/parallel"
)

// countCreatedGoroutines returns the number of goroutines that were started during work.
func countCreatedGoroutines(work func()) uint64 {
	runtime.GC() // starts the collector's own
	sample := []metrics.Sample{{Name: "/sched/goroutines-created:goroutines"}}
	metrics.Read(sample)
	before := sample[0].Value.Uint64()
	work()
	metrics.Read(sample)
	return sample[0].Value.Uint64() - before
}

func TestThreadsLimitScoring(t *testing.T) {
	if parallel.ResolveThreadCount(0) < 2 {
		t.Skip("there is only one core")
	}
	ctx, table := t.Context(), penguins()
	trained := must(percept.Fit(ctx, table, "species", percept.Network{Hidden: []int{4}}, percept.Options{Epochs: 1, Threads: 1}))
	for name, score := range map[string]func(*percept.Model){
		"PredictTable":        func(m *percept.Model) { must(m.PredictTable(ctx, table)) },
		"Importance":          func(m *percept.Model) { must(m.Importance(ctx, table)) },
		"Evaluate, Intervals": func(m *percept.Model) { must(m.Evaluate(ctx, table)).Intervals() },
		"Summary, Importance": func(m *percept.Model) { must(m.Summary().Evaluation().Importance(ctx, table, 100)) },
		"Baselines": func(m *percept.Model) {
			must(must(m.Evaluate(ctx, table)).Baselines(ctx, table, []int{0, 200, 300}))
		},
	} {
		limited := countCreatedGoroutines(func() { score(trained) })
		unlimited := countCreatedGoroutines(func() { score(trained.WithThreads(0)) })
		if limited != 0 || unlimited == 0 {
			t.Errorf("%s started %d goroutines with one thread, and %d with all", name, limited, unlimited)
		}
	}
}
