package train

import (
	"math"

	"github.com/percept/percept/internal/distributed"
)

// A Distribution configures data-parallel training: several ranks train one model, each on its part of the rows.
// Every value that affects control flow is reduced over the ranks, so that all make the same collective calls.
type Distribution struct {
	*distributed.Group
	// SyncInterval is the number of local steps after which the ranks average their weights.
	// If it is 0, they sum the gradients of each step or, if BatchSize is 1, average their weights once per epoch.
	SyncInterval int
}

// selectLocalRows returns this rank's strided part of rowIndices, which must be the same on every rank.
func (d *Distribution) selectLocalRows(rowIndices []int32) (localRows []int32) {
	for i := d.Rank(); i < len(rowIndices); i += d.Size() {
		localRows = append(localRows, rowIndices[i])
	}
	return localRows
}

// computeOnRoot calls compute on rank 0 only, and returns its result on every rank.
func (d *Distribution) computeOnRoot(compute func() float64) (value float64) {
	if d.Rank() == 0 {
		value = compute()
	}
	d.AllReduce(&value)
	return value
}

// A distributedLearner reduces the loss and the convergence test of a Learner over all ranks.
type distributedLearner struct {
	Learner
	distribution *Distribution
}

func (l distributedLearner) EndEpoch(rowIndices []int32) bool {
	return l.distribution.AllTrue(l.Learner.EndEpoch(rowIndices))
}

func (l distributedLearner) ComputeLoss(rowIndices []int32) (loss float64) {
	if localRows := l.distribution.selectLocalRows(rowIndices); len(localRows) > 0 {
		loss = l.Learner.ComputeLoss(localRows) * float64(len(localRows)) / float64(len(rowIndices))
	}
	l.distribution.AllReduce(&loss)
	return loss
}

// joinRanks makes the learner, the row count and the stop metric of the run those of all ranks.
func (r *run) joinRanks() {
	distribution := r.config.Distribution
	r.learner = distributedLearner{Learner: r.learner, distribution: distribution}
	r.epochRowCount = distributed.SumInt(distribution, r.sampler.getRowCount())
	if computeMetric := r.config.ComputeStopMetric; computeMetric != nil {
		r.config.ComputeStopMetric = func() float64 { return distribution.computeOnRoot(computeMetric) }
	}
}

// countLocalRows returns how many of the first globalRowCount rows of an epoch belong to this rank.
func (r *run) countLocalRows(globalRowCount int) int {
	distribution := r.config.Distribution
	if distribution == nil {
		return globalRowCount
	}
	epochFraction := float64(globalRowCount) / float64(r.epochRowCount)
	// Each rank rounds at a different offset, so that the local counts of a small batch sum to about its size.
	roundingOffset := (float64(distribution.Rank()) + 0.5) / float64(distribution.Size())
	return int(float64(r.sampler.getRowCount())*epochFraction + roundingOffset)
}

// averagesParameters reports whether the ranks average their weights instead of summing their gradients.
func (r *run) averagesParameters() bool {
	return r.config.Distribution != nil && (r.config.Distribution.SyncInterval > 0 || r.config.BatchSize == 1)
}

// countRoundRows returns the number of rows, summed over all ranks, until the next synchronization.
func (r *run) countRoundRows() int {
	distribution := r.config.Distribution
	remainingCount := r.epochRowCount - r.position.completedRows
	switch {
	case distribution.SyncInterval > 0:
		rowsPerStep := max(r.config.BatchSize, distribution.Size())
		return int(min(float64(remainingCount), float64(distribution.SyncInterval)*float64(rowsPerStep)))
	case r.averagesParameters():
		return remainingCount
	}
	return min(remainingCount, r.config.BatchSize)
}

// runDistributedRound trains until the next synchronization, synchronizes, and returns countRoundRows.
func (r *run) runDistributedRound() int {
	distribution := r.config.Distribution
	roundRowCount := r.countRoundRows()
	localRowCount := r.countLocalRows(r.position.completedRows+roundRowCount) - r.countLocalRows(r.position.completedRows)
	var loss float64
	if r.averagesParameters() {
		loss = r.trainLocalRows(localRowCount)
	} else {
		loss = r.accumulateGradient(localRowCount)
	}
	if r.sampler.err != nil {
		distribution.RequestStop()
	}
	trainedRowCount := float64(localRowCount)
	distribution.AllReduce(&loss, &trainedRowCount)
	r.position.lossSum += loss
	if trainedRowCount == 0 {
		return roundRowCount
	}
	if r.averagesParameters() {
		r.averageParameters(float32(float64(localRowCount) / trainedRowCount))
	} else {
		r.accumulator.ApplyGradient(distribution.Sum, int(trainedRowCount), r.position.learningRate)
	}
	return roundRowCount
}

// averageParameters replaces the parameters with their weighted mean over all ranks. localWeight sums to 1 over the ranks.
func (r *run) averageParameters(localWeight float32) {
	r.learner.AverageParameters(func(values []float32) {
		for i := range values {
			values[i] *= localWeight
		}
		r.config.Distribution.Sum(values)
	})
}

// trainLocalRows trains on the next rowCount local rows without communication, and returns their summed loss.
// The local batch size is BatchSize times this rank's fraction of the rows.
func (r *run) trainLocalRows(rowCount int) (lossSum float64) {
	localBatchSize := float64(r.config.BatchSize) * float64(r.sampler.getRowCount()) / float64(r.epochRowCount)
	rowsPerCall := max(int(math.Round(localBatchSize)), 1)
	if r.config.BatchSize == 1 {
		rowsPerCall = rateUpdateInterval
	}
	for rowCount > 0 && r.sampler.err == nil && r.config.Distribution.LocalContext().Err() == nil {
		lossSum += r.trainRows(min(rowsPerCall, rowCount))
		rowCount -= rowsPerCall
	}
	return lossSum
}
