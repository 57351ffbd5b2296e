package pipeline

import (
	"context"
	"errors"
	"math/rand/v2"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/config"
	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/ensemble"
	"github.com/percept/percept/internal/estimator"
	"github.com/percept/percept/internal/execution"
	"github.com/percept/percept/internal/nn"
	"github.com/percept/percept/internal/train"
)

// newLinearTable returns rows of y = 3·x plus a little noise.
func newLinearTable(rowCount int) *data.Table {
	random := rand.New(rand.NewPCG(1, 1))
	x, y := make([]float64, rowCount), make([]float64, rowCount)
	for row := range rowCount {
		x[row] = random.NormFloat64()
		y[row] = 3*x[row] + random.NormFloat64()/10
	}
	return &data.Table{Columns: []*data.Column{data.Numbers("x", x), data.Numbers("y", y)}}
}

// A testBackend counts its learners, and delays or fails them.
type testBackend struct {
	learnerCount atomic.Int32
	stepDuration time.Duration
	err          error
}

type delayedLearner struct {
	estimator.NetworkLearner
	stepDuration time.Duration
}

func (l delayedLearner) Step(rows []int32, rowCount int, rate float64) float64 {
	time.Sleep(l.stepDuration)
	return l.NetworkLearner.Step(rows, rowCount, rate)
}

func (b *testBackend) NewLearner(network *nn.Network, set *dataset.Dataset, c nn.TrainConfig) (estimator.NetworkLearner, error) {
	if b.err != nil {
		return nil, b.err
	}
	b.learnerCount.Add(1)
	learner, err := estimator.CPUBackend{}.NewLearner(network, set, c)
	return delayedLearner{NetworkLearner: learner, stepDuration: b.stepDuration}, err
}

func TestEveryNetworkTrainsOnTheRequestedBackend(t *testing.T) {
	for expected, e := range map[int32]estimator.Estimator{2: estimator.Network{}, 20: ensemble.Auto{}} {
		backend := &testBackend{}
		request := Request{Estimator: e, TargetName: "y", Options: config.Options{Epochs: 1}, Backend: backend}
		if _, err := Fit(t.Context(), newLinearTable(50), request); err != nil || backend.learnerCount.Load() != expected {
			t.Errorf("%s: got %d learners, expected %d, with the error %v", e.Name(), backend.learnerCount.Load(), expected, err)
		}
		backend.err = errors.New("no device")
		if result, err := Fit(t.Context(), newLinearTable(50), request); result != nil || !errors.Is(err, backend.err) {
			t.Errorf("%s: a failing back end gives %v", e.Name(), err)
		}
	}
}

// fitOnBudget fits on a fake clock, on which each step takes a millisecond. It returns the elapsed time too.
func fitOnBudget(t *testing.T, table *data.Table, request Request) (*Result, time.Duration) {
	t.Helper()
	request.TargetName = "y"
	request.ThreadLimit = 1
	request.Backend = &testBackend{stepDuration: time.Millisecond}
	startTime := time.Now()
	result, err := Fit(t.Context(), table, request)
	if err != nil {
		t.Fatal(err)
	}
	return result, time.Since(startTime)
}

func TestTimeBudgetEndsTrainingAndLeavesTimeToRefit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		options := config.Options{TimeBudget: time.Second, Epochs: 1e6, Patience: config.None}
		result, elapsed := fitOnBudget(t, newLinearTable(200), Request{Estimator: estimator.Network{}, Options: options})
		training := result.Model.Training
		if elapsed > time.Second || training.StopReason != string(train.TimeLimit) || training.RowCount != 200 {
			t.Errorf("got %+v after %v", training, elapsed)
		}
	})
}

func TestSpareTimeBuysMoreEnsembleMembers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		table := newLinearTable(10)
		unlimited, defaultDuration := fitOnBudget(t, table, Request{Estimator: ensemble.Auto{}})
		options := config.Options{TimeBudget: 3 * defaultDuration}
		budgeted, elapsed := fitOnBudget(t, table, Request{Estimator: ensemble.Auto{}, Options: options})
		before, after := len(unlimited.Model.Scorer.Members), len(budgeted.Model.Scorer.Members)
		if after != 2*before || elapsed > options.TimeBudget {
			t.Errorf("got %d members after %v of %v, and %d by default", after, elapsed, options.TimeBudget, before)
		}
	})
}

func TestShortBudgetSubsamplesTheTrainingRowsAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		request := Request{Estimator: estimator.Network{}, ValidationRows: []int{5, 6, 7}}
		request.Options.TimeBudget = time.Millisecond
		table := newLinearTable(40_000)
		result, _ := fitOnBudget(t, table, request)
		training := result.Model.Training
		if training.RowCount > 13_000 || training.ScoredRowCount != 3 || result.Sample.Rows() != training.RowCount+3 {
			t.Fatalf("got %+v", training)
		}
		scored := result.Evaluation.Comparison.Rows[0]
		if result.Sample.Columns[0].Number(int(scored)) != table.Columns[0].Number(5) {
			t.Errorf("row %d of the sample is not the first validation row", scored)
		}
	})
}

func TestInterruptedRestartsReturnAFinishedRun(t *testing.T) {
	const epochCount = 5
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	finishedEpochs := 0
	request := Request{Estimator: estimator.Network{}, TargetName: "y", ThreadLimit: 1}
	request.Options = config.Options{Restarts: 3, Epochs: epochCount}
	request.OnProgress = func(execution.Progress) {
		finishedEpochs++
		if finishedEpochs == epochCount+1 {
			cancel()
		}
	}
	result, err := Fit(ctx, newLinearTable(50), request)
	if !errors.Is(err, context.Canceled) || result.Model.Training.EpochCount != epochCount {
		t.Errorf("got %+v, with the error %v", result.Model.Training, err)
	}
}

func TestInterruptedBaselineKeepsTheScores(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	request := Request{Estimator: estimator.Network{}, TargetName: "y", Options: config.Options{Epochs: 1}}
	request.OnDiagnostic = func(d diagnostic.Diagnostic) {
		if d.Code == TargetLeakage { // the audit comes between the metrics and the baselines
			cancel()
		}
	}
	result, err := Fit(ctx, newLinearTable(400), request)
	training := result.Model.Training
	if !errors.Is(err, context.Canceled) || training.ScoredRowCount != 80 || training.StopReason != string(train.Interrupted) {
		t.Errorf("got %+v, with the error %v", training, err)
	}
}
