// Package parallel runs work on several threads: a parallel-for, a worker pool for microsecond jobs, and a thread-count tuner.
package parallel

import (
	"cmp"
	"runtime"
	"sync"
	"sync/atomic"
)

// ResolveThreadCount returns requestedCount, limited to the number of threads that the process can run at once.
// A requestedCount of 0 selects that limit.
func ResolveThreadCount(requestedCount int) int {
	maxCount := min(runtime.GOMAXPROCS(0), runtime.NumCPU())
	return min(cmp.Or(requestedCount, maxCount), maxCount)
}

// ForEachWorker calls work concurrently for each workerIndex in [0, workerCount), and waits for all calls.
// Each call has its own goroutine; index 0 runs on the caller's.
func ForEachWorker(workerCount int, work func(workerIndex int)) {
	if workerCount <= 0 {
		return
	}
	var workers sync.WaitGroup
	for workerIndex := 1; workerIndex < workerCount; workerIndex++ {
		workers.Go(func() { work(workerIndex) })
	}
	work(0)
	workers.Wait()
}

// ForEach calls task for each index in [0, taskCount) on at most threadCount goroutines, and waits for all calls.
// Tasks start in index order. If threadCount <= 1, they all run on the caller's goroutine.
func ForEach(taskCount, threadCount int, task func(index int)) {
	var tasks taskCounter
	ForEachWorker(countWorkers(taskCount, threadCount), func(int) {
		for index := tasks.claimNext(); index < taskCount; index = tasks.claimNext() {
			task(index)
		}
	})
}

// For is ForEach for tasks that can fail or are parallel themselves. Each task receives its part of threadCount.
// No task starts after one has failed, and For returns the error of the failed task with the lowest index.
func For(taskCount, threadCount int, task func(index, taskThreadCount int) error) error {
	if taskCount == 1 {
		return task(0, threadCount)
	}
	workerCount := countWorkers(taskCount, threadCount)
	taskErrors := make([]error, taskCount)
	var tasks taskCounter
	ForEachWorker(workerCount, func(int) {
		// The tasks of an incomplete last round also get the threads of the idle workers.
		lastRoundSize := taskCount % workerCount
		for index := tasks.claimNext(); index < taskCount; index = tasks.claimNext() {
			taskThreadCount := threadCount / workerCount
			if index >= taskCount-lastRoundSize {
				taskThreadCount = threadCount / lastRoundSize
			}
			taskErrors[index] = task(index, taskThreadCount)
			if taskErrors[index] != nil {
				tasks.skipTo(taskCount)
			}
		}
	})
	return cmp.Or(taskErrors...)
}

func countWorkers(taskCount, threadCount int) int { return min(taskCount, max(threadCount, 1)) }

// A taskCounter gives each task index to exactly one worker.
type taskCounter struct{ next atomic.Int64 }

func (c *taskCounter) claimNext() int   { return int(c.next.Add(1)) - 1 }
func (c *taskCounter) skipTo(index int) { c.next.Store(int64(index)) }

// Partition splits [0, total) into partCount ranges at multiples of alignment, and returns range partIndex as [start, end).
func Partition(total, alignment, partIndex, partCount int) (start, end int) {
	if partCount == 1 {
		return 0, total
	}
	unitCount := (total + alignment - 1) / alignment
	start = min(unitCount*partIndex/partCount*alignment, total)
	end = min(unitCount*(partIndex+1)/partCount*alignment, total)
	return start, end
}
