package execution

import (
	"sync"
	"time"

	"github.com/percept/percept/internal/diagnostic"
)

// BudgetExceeded is the code of the notice that preparing the data took too much of the time budget.
const BudgetExceeded diagnostic.Code = "time-budget-exceeded"

// A Budget is the time limit of a fit. A nil Budget is unlimited.
type Budget struct {
	getDeadline func() time.Time
}

// NewBudget returns a budget of limit from startTime, less what a resumed checkpoint had spent. A limit of 0 gives nil.
//
// Training is left at least half of limit, however long it took to prepare the data, since an untrained model is useless.
// The first call of Allocate marks the end of that preparation.
func NewBudget(limit time.Duration, startTime time.Time, spent time.Duration, reporter *Reporter) *Budget {
	if limit == 0 {
		return nil
	}
	return &Budget{getDeadline: sync.OnceValue(func() time.Time {
		scoringReserve := limit / 10
		extension := max(time.Since(startTime)-limit/2, 0)
		if extension > scoringReserve {
			reporter.Report(diagnostic.Infof(BudgetExceeded,
				"reading and preparing the data took over half of the time budget, so the fit runs past it"))
		}
		return startTime.Add(limit - scoringReserve + extension - spent)
	})}
}

// Allocate returns fraction of the remaining time, and at least 1 ns. An unlimited budget returns 0.
func (b *Budget) Allocate(fraction float64) time.Duration {
	if b == nil {
		return 0
	}
	return max(time.Duration(fraction*float64(time.Until(b.getDeadline()))), 1)
}

// Restrict returns the budget that ends after duration, which must come from Allocate. An unlimited budget stays unlimited.
func (b *Budget) Restrict(duration time.Duration) *Budget {
	if b == nil {
		return nil
	}
	deadline := time.Now().Add(duration)
	return &Budget{getDeadline: func() time.Time { return deadline }}
}
