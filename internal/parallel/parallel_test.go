package parallel

import (
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestPartitionCoversTheRangeWithAlignedParts(t *testing.T) {
	const alignment = 16
	for total := range 70 {
		for partCount := 1; partCount < 7; partCount++ {
			previousEnd := 0
			for partIndex := range partCount {
				start, end := Partition(total, alignment, partIndex, partCount)
				if start != previousEnd || end < start || end != total && end%alignment != 0 {
					t.Fatalf("Partition(%d, %d, %d, %d) = [%d, %d)", total, alignment, partIndex, partCount, start, end)
				}
				previousEnd = end
			}
			if previousEnd != total {
				t.Fatalf("%d parts of %d end at %d", partCount, total, previousEnd)
			}
		}
	}
}

func TestForEachRunsEachTaskOnceWithinThreadCount(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for _, taskCount := range []int{0, 1, 12} {
			for _, threadCount := range []int{0, 1, 3, 20} {
				callCounts := make([]int, taskCount)
				start := time.Now()
				ForEach(taskCount, threadCount, func(index int) {
					callCounts[index]++
					time.Sleep(time.Second)
				})
				if !slices.Equal(callCounts, slices.Repeat([]int{1}, taskCount)) {
					t.Errorf("ForEach(%d, %d): call counts are %v", taskCount, threadCount, callCounts)
				}
				workerCount := max(threadCount, 1)
				expected := time.Duration((taskCount+workerCount-1)/workerCount) * time.Second
				if elapsed := time.Since(start); elapsed != expected {
					t.Errorf("ForEach(%d, %d) took %v of fake time, expected %v", taskCount, threadCount, elapsed, expected)
				}
			}
		}
	})
}

func TestForEachWorkerRunsAllIndicesConcurrently(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for workerCount := range 5 {
			callCounts := make([]int, workerCount)
			var barrier sync.WaitGroup
			barrier.Add(workerCount)
			ForEachWorker(workerCount, func(workerIndex int) {
				barrier.Done()
				barrier.Wait()
				callCounts[workerIndex]++
			})
			if !slices.Equal(callCounts, slices.Repeat([]int{1}, workerCount)) {
				t.Errorf("ForEachWorker(%d): call counts are %v", workerCount, callCounts)
			}
		}
	})
}

func TestForDividesThreadsAmongTasks(t *testing.T) {
	threadCounts := make([]int, 6)
	err := For(len(threadCounts), 4, func(index, taskThreadCount int) error {
		threadCounts[index] = taskThreadCount
		return nil
	})
	if expected := []int{1, 1, 1, 1, 2, 2}; err != nil || !slices.Equal(threadCounts, expected) {
		t.Errorf("got %v and error %v, expected %v", threadCounts, err, expected)
	}
}

func TestForReturnsTheErrorWithTheLowestIndex(t *testing.T) {
	taskErrors := []error{nil, errors.New("first"), errors.New("second")}
	for _, threadCount := range []int{1, 3} {
		var callCount atomic.Int64
		err := For(len(taskErrors), threadCount, func(index, _ int) error {
			callCount.Add(1)
			return taskErrors[index]
		})
		if !errors.Is(err, taskErrors[1]) {
			t.Errorf("%d threads: got %v, expected %v", threadCount, err, taskErrors[1])
		}
		if threadCount == 1 && callCount.Load() != 2 {
			t.Errorf("%d tasks ran, expected none after the first failure", callCount.Load())
		}
	}
}

func TestWorkerPoolRunsEachWorkerIndexOnce(t *testing.T) {
	pool := NewWorkerPool(4)
	defer pool.Close()
	var actual, expected [4]int
	for round := range 3000 {
		if round%500 == 0 {
			time.Sleep(5 * spinDuration) // the workers block; a fake clock would never advance while they spin
		}
		workerCount := round%4 + 1
		pool.Run(workerCount, func(workerIndex, workerCount int) { actual[workerIndex] += workerCount })
		for workerIndex := range workerCount {
			expected[workerIndex] += workerCount
		}
		if actual != expected {
			t.Fatalf("round %d: got %v, expected %v", round, actual, expected)
		}
	}
}

func TestThreadCountTunerConvergesToTheFastestCount(t *testing.T) {
	for _, fastestCount := range []int{1, 2, 8, 16} {
		tuner := NewThreadCountTuner(16)
		optimalWindowCount := 0
		for range 1000 {
			if tuner.currentCount == fastestCount {
				optimalWindowCount++
			}
			ratio := float64(tuner.currentCount) / float64(fastestCount)
			tuner.recordWindowCost(ratio + 1/ratio)
		}
		if optimalWindowCount < 940 {
			t.Errorf("%d threads are fastest, but ran in only %d of 1000 windows", fastestCount, optimalWindowCount)
		}
	}
}
