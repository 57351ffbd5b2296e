package execution

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/percept/percept/internal/checkpoint"
	"github.com/percept/percept/internal/distributed"
	"github.com/percept/percept/internal/parallel"
)

// A Scheduler assigns the runs of a fit to threads and ranks. The zero value runs them in one process, without checkpoints.
type Scheduler struct {
	Group *distributed.Group // nil in a single process
	// RunParallel makes ranks take different runs, each on all rows. Otherwise they divide the rows of every run.
	RunParallel bool
	// MaxConcurrentRuns limits the runs in one process. With 0, only the thread count does.
	MaxConcurrentRuns int

	Checkpoints *checkpoint.Store // nil unless the fit has a checkpoint file or is RunParallel
	SavesToFile bool              // Checkpoints has a file
}

// An Allocation is the resources of one run.
type Allocation struct {
	RunIndex     int
	ThreadCount  int
	TimeFraction float64 // of the remaining budget
}

// IsDataParallel reports whether several ranks train each run together.
func (s Scheduler) IsDataParallel() bool { return s.Group != nil && !s.RunParallel }

// LocalContext returns the context for work that this process does alone.
func (s Scheduler) LocalContext(ctx context.Context) context.Context {
	if s.Group == nil {
		return ctx
	}
	return s.Group.LocalContext()
}

// AgreeOn returns the first rank's value in a data-parallel fit, since the ranks' CPUs may round it differently.
func (s Scheduler) AgreeOn(value float64) float64 {
	if !s.IsDataParallel() {
		return value
	}
	return math.Float64frombits(distributed.AllGather(s.Group, math.Float64bits(value))[0])
}

// OpenCheckpoint returns the checkpoint of the run with that stage and seed, or nil if the fit keeps none.
func (s Scheduler) OpenCheckpoint(stage *Stage, seed uint64) *checkpoint.RunCheckpoint {
	if s.Checkpoints == nil {
		return nil
	}
	return s.Checkpoints.OpenRun(fmt.Sprintf("%s.%016x", stage.Name, seed))
}

// A RunFunc performs one run.
type RunFunc func(context.Context, Allocation) error

// ForEachRun performs runCount independent runs on threadCount threads. Every rank gets the result of every run.
func (s Scheduler) ForEachRun(ctx context.Context, runCount, threadCount int, run RunFunc) error {
	concurrency, rankCount := threadCount, 1
	if s.MaxConcurrentRuns > 0 {
		concurrency = min(concurrency, s.MaxConcurrentRuns)
	}
	if s.RunParallel {
		rankCount = s.Group.Size()
	}
	runLocally := func(ctx context.Context, indices []int) error {
		return parallel.For(len(indices), concurrency, func(i, slotCount int) error {
			remainingRuns := (runCount - indices[i] + rankCount - 1) / rankCount
			return run(ctx, Allocation{
				RunIndex:     indices[i],
				ThreadCount:  slotCount * threadCount / concurrency,
				TimeFraction: min(float64(concurrency)/float64(remainingRuns), 1),
			})
		})
	}
	if !s.RunParallel {
		return runLocally(ctx, distributed.StridedIndices(0, runCount, 1))
	}
	roundSize := runCount
	if s.SavesToFile { // so that the first rank soon has every run to save
		roundSize = rankCount * distributed.SumInt(s.Group, concurrency)
	}
	for start := 0; start < runCount && ctx.Err() == nil; start += roundSize {
		if err := s.runAcrossRanks(ctx, start, min(start+roundSize, runCount), runLocally); err != nil {
			return err
		}
	}
	return nil
}

// runAcrossRanks divides the runs from start to end among the ranks. Each rank then
// resumes the others' runs from their final states, which ends them at once.
func (s Scheduler) runAcrossRanks(ctx context.Context, start, end int, runLocally func(context.Context, []int) error) error {
	ownRank, rankCount := s.Group.Rank(), s.Group.Size()
	s.Checkpoints.MarkSynchronized()
	runErr := runLocally(s.Group.LocalContext(), distributed.StridedIndices(start+ownRank, end, rankCount))
	runErr = distributed.AgreeOnError(s.Group, runErr)
	if err := cmp.Or(runErr, s.Checkpoints.Synchronize(s.Group)); err != nil {
		return err
	}
	s.Group.AllReduce() // propagates a cancellation to ctx
	for rank := range rankCount {
		if rank == ownRank {
			continue
		}
		if err := runLocally(ctx, distributed.StridedIndices(start+rank, end, rankCount)); err != nil {
			return err
		}
	}
	return nil
}
