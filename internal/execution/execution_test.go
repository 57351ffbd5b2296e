package execution

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/train"
)

func TestBudgetReservesATenthAndDeductsTheResumedTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		budget := NewBudget(100*time.Second, time.Now(), 10*time.Second, &Reporter{})
		time.Sleep(20 * time.Second)
		if allocated := budget.Allocate(0.5); allocated != 30*time.Second {
			t.Errorf("got %v, expected half of 60s", allocated)
		}
		time.Sleep(time.Hour)
		if allocated := budget.Allocate(1); allocated != time.Nanosecond {
			t.Errorf("got %v after the deadline; 0 would mean no limit", allocated)
		}
	})
	if allocated := NewBudget(0, time.Now(), 0, nil).Allocate(1); allocated != 0 {
		t.Errorf("an unlimited budget allocates %v", allocated)
	}
}

func TestBudgetIsExtendedAfterSlowPreparation(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		reporter := &Reporter{}
		budget := NewBudget(100*time.Second, time.Now(), 0, reporter)
		time.Sleep(300 * time.Second)
		allocated := budget.Allocate(1)
		if diagnostics := reporter.ListDiagnostics(); allocated != 40*time.Second || diagnostics[0].Code != BudgetExceeded {
			t.Errorf("got %v and %v", allocated, diagnostics)
		}
	})
}

func TestReporterDropsRepeatedDiagnostics(t *testing.T) {
	var received []string
	reporter := &Reporter{OnDiagnostic: func(d diagnostic.Diagnostic) { received = append(received, d.String()) }}
	for _, number := range []int{1, 2, 1} {
		reporter.Report(diagnostic.Infof("test", "%d", number))
	}
	if !slices.Equal(received, []string{"1", "2"}) {
		t.Errorf("got %v", received)
	}
}

func TestStageCountsARunThatStopsEarlyAsDone(t *testing.T) {
	var fractions []float64
	reporter := &Reporter{OnProgress: func(p Progress) { fractions = append(fractions, p.FractionDone) }}
	stage := reporter.NewStage("training", 2)
	for range 2 {
		onEpoch, onEnd := stage.TrackRun(4)
		onEpoch(train.Epoch{Number: 1})
		onEnd()
	}
	if !slices.Equal(fractions, []float64{0.125, 0.625}) {
		t.Errorf("got %v", fractions)
	}
}

func TestSerialRunsGetAllThreadsAndAnEqualPartOfTheTime(t *testing.T) {
	var allocations []Allocation
	err := Scheduler{MaxConcurrentRuns: 1}.ForEachRun(t.Context(), 2, 4, func(_ context.Context, a Allocation) error {
		allocations = append(allocations, a)
		return nil
	})
	expected := []Allocation{{RunIndex: 0, ThreadCount: 4, TimeFraction: 0.5}, {RunIndex: 1, ThreadCount: 4, TimeFraction: 1}}
	if err != nil || !slices.Equal(allocations, expected) {
		t.Errorf("got %v, with the error %v", allocations, err)
	}
}
