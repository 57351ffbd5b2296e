package parallel

import (
	"sync"
	"sync/atomic"
	"time"
)

// A WorkerPool runs the parts of a job concurrently, on goroutines that live until Close.
//
// A job may last only microseconds, so a waiting goroutine spins before it blocks. If a worker has not started its part
// when the caller finishes its own, the caller runs that part too, so a pool on busy cores is no slower than one thread.
type WorkerPool struct {
	slots   []workerSlot // slot i belongs to worker i+1; worker 0 is the caller
	workers sync.WaitGroup
}

// A workerSlot holds all state that the caller shares with one worker, padded to its own cache lines.
type workerSlot struct {
	state        atomic.Int32
	job          func(workerIndex, workerCount int)
	workerCount  int
	workerWaiter spinWaiter
	callerWaiter spinWaiter
	_            [128]byte
}

// The states of a workerSlot.
const (
	slotIdle int32 = iota
	slotPending
	slotRunning
	slotClosed
)

// NewWorkerPool returns a pool of size workers, including the caller of Run.
func NewWorkerPool(size int) *WorkerPool {
	pool := &WorkerPool{slots: make([]workerSlot, size-1)}
	for i := range pool.slots {
		slot := &pool.slots[i]
		slot.workerWaiter.wakeChannel = make(chan struct{}, 1)
		slot.callerWaiter.wakeChannel = make(chan struct{}, 1)
		pool.workers.Go(func() { slot.runWorker(i + 1) })
	}
	return pool
}

// Size returns the maximum workerCount of Run.
func (p *WorkerPool) Size() int { return len(p.slots) + 1 }

// Run calls job once for each workerIndex in [0, workerCount), and waits for all calls.
// The calls may run sequentially, so they must not wait for each other.
func (p *WorkerPool) Run(workerCount int, job func(workerIndex, workerCount int)) {
	slots := p.slots[:workerCount-1]
	for i := range slots {
		slot := &slots[i]
		slot.job = job
		slot.workerCount = workerCount
		slot.state.Swap(slotPending)
		slot.workerWaiter.wake()
	}
	job(0, workerCount)
	for i := range slots {
		state := &slots[i].state
		if state.Load() == slotPending && state.CompareAndSwap(slotPending, slotIdle) {
			job(i+1, workerCount)
		}
	}
	for i := range slots {
		slots[i].callerWaiter.waitWhile(&slots[i].state, slotRunning)
	}
}

// Close stops the workers and waits for them to exit.
func (p *WorkerPool) Close() {
	for i := range p.slots {
		p.slots[i].state.Swap(slotClosed)
		p.slots[i].workerWaiter.wake()
	}
	p.workers.Wait()
}

func (s *workerSlot) runWorker(workerIndex int) {
	for s.workerWaiter.waitWhile(&s.state, slotIdle) != slotClosed {
		if s.state.CompareAndSwap(slotPending, slotRunning) {
			s.job(workerIndex, s.workerCount)
			s.state.Swap(slotIdle)
			s.callerWaiter.wake()
		}
	}
}

const (
	spinDuration       = 100 * time.Microsecond // about the cost of blocking a thread and waking it
	spinsPerClockCheck = 2048
)

// A spinWaiter spins for spinDuration, and then blocks until wake is called.
//
// The waiter and the waker each write one flag and then read the other's. They write with Swap, because an Arm emulator
// on x86 may reorder a load before a plain store, which would lose the wake-up.
type spinWaiter struct {
	blocked     atomic.Bool
	wakeChannel chan struct{}
}

// waitWhile waits until state differs from value, and returns the new state.
func (w *spinWaiter) waitWhile(state *atomic.Int32, value int32) int32 {
	var spinStart time.Time
	for {
		for range spinsPerClockCheck {
			if current := state.Load(); current != value {
				return current
			}
		}
		if spinStart.IsZero() {
			spinStart = time.Now()
		} else if time.Since(spinStart) > spinDuration {
			w.blocked.Swap(true)
			// If the waker has already cleared the flag, its signal must be consumed.
			if state.Load() == value || !w.blocked.Swap(false) {
				<-w.wakeChannel
			}
			spinStart = time.Time{}
		}
	}
}

func (w *spinWaiter) wake() {
	if w.blocked.Load() && w.blocked.Swap(false) {
		w.wakeChannel <- struct{}{}
	}
}
