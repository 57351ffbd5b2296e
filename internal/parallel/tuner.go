package parallel

import "time"

// A ThreadCountTuner finds the thread count that makes a repeated job fastest, by timing windows of consecutive runs.
// That count depends on the job size, the CPU topology and the system load, so it cannot be computed in advance.
// The result of the job must not depend on the thread count.
type ThreadCountTuner struct {
	maxCount     int
	bestCount    int
	currentCount int     // differs from bestCount during a trial
	bestCost     float64 // the time per unit of work with bestCount threads

	tryFewer          bool // the direction of the current or next trial
	warmedUp          bool // the trial is in its second window
	trialInterval     int  // the number of windows between trials
	windowsUntilTrial int

	windowStart    time.Time
	windowWork     int
	windowRunCount int
	nextClockCheck int // the windowRunCount at which to read the clock
}

const (
	windowDuration   = 2 * time.Millisecond // long enough for a reliable timing
	minTrialInterval = 2
	maxTrialInterval = 256
)

// NewThreadCountTuner returns a tuner that starts with maxThreadCount threads and never exceeds it.
func NewThreadCountTuner(maxThreadCount int) ThreadCountTuner {
	return ThreadCountTuner{
		maxCount:          maxThreadCount,
		bestCount:         maxThreadCount,
		currentCount:      maxThreadCount,
		trialInterval:     minTrialInterval,
		windowsUntilTrial: minTrialInterval,
	}
}

// NextThreadCount returns the thread count for the next run.
func (t *ThreadCountTuner) NextThreadCount() int {
	if t.maxCount > 1 && t.windowRunCount >= t.nextClockCheck {
		t.updateWindow(time.Now())
	}
	return t.currentCount
}

// LastThreadCount returns the latest result of NextThreadCount.
func (t *ThreadCountTuner) LastThreadCount() int { return t.currentCount }

// RecordWork records one run that did the given amount of work, in any consistent unit.
func (t *ThreadCountTuner) RecordWork(work int) {
	t.windowRunCount++
	t.windowWork += work
}

// updateWindow starts a new window if the current one is empty or has lasted windowDuration.
func (t *ThreadCountTuner) updateWindow(now time.Time) {
	if t.windowRunCount > 0 {
		elapsed := now.Sub(t.windowStart)
		if elapsed < windowDuration {
			t.nextClockCheck += t.windowRunCount/4 + 1
			return
		}
		t.recordWindowCost(float64(elapsed) / float64(t.windowWork))
	}
	t.windowStart = now
	t.windowWork = 0
	t.windowRunCount = 0
	t.nextClockCheck = 1
}

// recordWindowCost chooses the thread count of the next window, given the time per unit of work in the last one.
func (t *ThreadCountTuner) recordWindowCost(cost float64) {
	if t.currentCount != t.bestCount {
		t.evaluateTrial(cost)
		return
	}
	t.windowsUntilTrial--
	if t.windowsUntilTrial > 0 {
		t.bestCost = cost
		return
	}
	// A pause between runs can only increase a window's cost, so the lower of the last two is the better estimate.
	t.bestCost = min(t.bestCost, cost)
	t.startTrial()
}

func (t *ThreadCountTuner) startTrial() {
	t.tryFewer = t.bestCount == t.maxCount || t.tryFewer && t.bestCount > 1
	if t.tryFewer {
		t.currentCount = (t.bestCount + 1) / 2
	} else {
		t.currentCount = min(2*t.bestCount, t.maxCount)
	}
}

func (t *ThreadCountTuner) evaluateTrial(cost float64) {
	switch {
	case cost < 0.95*t.bestCost || cost < t.bestCost && !t.tryFewer: // fewer threads must win by more than the noise
		t.bestCount = t.currentCount
		t.trialInterval = minTrialInterval
	case !t.tryFewer && !t.warmedUp: // the added workers had to wake and fill their caches, so time a second window
		t.warmedUp = true
		return
	default:
		// Back off after each failed trial, until trials cost about 1% of the time.
		slowdown := max(cost/t.bestCost-1, 0.05)
		t.trialInterval = min(4*t.trialInterval, minTrialInterval+int(200*slowdown), maxTrialInterval)
		t.currentCount = t.bestCount
		t.tryFewer = !t.tryFewer
	}
	t.windowsUntilTrial = t.trialInterval
	t.warmedUp = false
}
