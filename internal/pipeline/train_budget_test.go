package pipeline

import (
	"context"
	"testing"
	"time"

	"github.com/percept/percept/internal/estimator"
	"github.com/percept/percept/internal/execution"
)

// A budgetRecorder is an estimator that only records the time that its members could take.
type budgetRecorder struct {
	estimator.Network
	remaining *time.Duration
}

func (r budgetRecorder) Fit(_ context.Context, in estimator.RunInput) (estimator.RunResult, error) {
	*r.remaining = in.Runtime.Budget.Allocate(1)
	return estimator.RunResult{}, nil
}

func TestProbesAndFirstRunsLeaveTimeForTheFinalRun(t *testing.T) {
	var remaining time.Duration
	runtime := estimator.Runtime{Budget: execution.NewBudget(100*time.Hour, time.Now(), 0, &execution.Reporter{})}
	p := pipeline{request: Request{Estimator: budgetRecorder{remaining: &remaining}}, runtime: runtime}
	for expectedHours, input := range map[int]estimator.RunInput{4: {IsProbe: true}, 36: {}, 90: {IsFinal: true}} {
		input.Runtime = runtime
		if _, err := p.trainOnce(t.Context(), input, execution.Allocation{ThreadCount: 1, TimeFraction: 1}); err != nil {
			t.Fatal(err)
		}
		if expected := time.Duration(expectedHours) * time.Hour; remaining.Round(time.Hour) != expected {
			t.Errorf("IsProbe %t, IsFinal %t: got a budget of %v, expected %v", input.IsProbe, input.IsFinal, remaining, expected)
		}
	}
}
