package pipeline

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"time"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/checkpoint"
	"github.com/percept/percept/internal/config"
	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/distributed"
	"github.com/percept/percept/internal/estimator"
	"github.com/percept/percept/internal/evaluation"
	"github.com/percept/percept/internal/model"
	"github.com/percept/percept/internal/preprocess"
	"github.com/percept/percept/internal/spill"
	"github.com/percept/percept/internal/target"
)

// A diskTable holds the rows of a problem whose table is only a sample.
type diskTable struct {
	store      *spill.Store
	statistics spill.Statistics // of all ranks
	checksum   uint32           // of this rank's batches, if the fit has a checkpoint file
}

// FitBatches is Fit for a table that comes in batches. If they exceed the memory limit or are divided
// among ranks, the problem's table is a sample of them, and only the training loop reads the rest.
func FitBatches(ctx context.Context, batches iter.Seq2[*data.Table, error], request Request) (*Result, error) {
	startTime := time.Now()
	request, err := request.Resolve()
	if err != nil {
		return nil, err
	}
	if batches == nil {
		return nil, errors.New("there are no batches")
	}
	request = request.withCheckpointRules()
	store := &spill.Store{Memory: cmp.Or(request.MemoryLimit, defaultMemoryLimit)}
	defer store.Close()
	zeroWeightCount := 0
	disk, err := readBatches(ctx, store, dropZeroWeights(batches, request, &zeroWeightCount), request)
	if err != nil {
		return nil, err
	}
	reporter := request.newReporter()
	zeroWeightCount = distributed.SumInt(request.Cluster, zeroWeightCount)
	if err := reportZeroWeights(zeroWeightCount, disk.statistics.Rows, reporter.Report); err != nil {
		return nil, err
	}
	fraction := chooseSampleFraction(disk.statistics, store.Memory, request)
	if fraction == 1 {
		disk = nil
	}
	if err := checkOutOfCore(request, disk != nil); err != nil {
		return nil, err
	}
	sample, isWholeBatch, err := store.Sample(ctx, request.Cluster, fraction, request.Options.Seed)
	if err != nil {
		return nil, err
	}
	problem, err := prepareProblem(sample, disk, request, reporter) // the store has validated each batch
	if err != nil {
		return nil, err
	}
	problem.isSample = !isWholeBatch || zeroWeightCount > 0
	return fitProblem(ctx, problem, request, reporter, startTime)
}

func readBatches(
	ctx context.Context, store *spill.Store, batches iter.Seq2[*data.Table, error], request Request,
) (*diskTable, error) {
	disk := &diskTable{store: store}
	err := store.Read(ctx, batches, func(batch *data.Table) ([]*data.Column, error) {
		if request.usesCheckpointFile() {
			disk.checksum = checkpoint.ComputeChecksum(batch.Columns, []int{int(disk.checksum)})
		}
		return findTargetColumns(batch, request)
	})
	if err = distributed.AgreeOnError(request.Cluster, err); err != nil {
		return nil, err
	}
	disk.statistics = store.GatherStatistics(request.Cluster)
	return disk, nil
}

// chooseSampleFraction returns the fraction of all rows that every rank keeps in memory.
func chooseSampleFraction(statistics spill.Statistics, memoryLimit int64, request Request) float64 {
	const (
		maxSampleRows     = 100_000 // enough to learn the preprocessing
		maxReplicatedRows = 20_000  // too few to be worth dividing among ranks
	)
	outputCount := statistics.Targets.Targets
	if request.chooseTask(&statistics.Targets) == target.Classify {
		outputCount = len(statistics.Targets.ClassNames())
	}
	bytesPerOutput := 16 // to score a row
	if request.hasIndependentRuns() {
		bytesPerOutput *= 3
	}
	copyCount := float64(memoryLimit) / (float64(statistics.Bytes) + float64(statistics.Rows*outputCount*bytesPerOutput) + 1)
	needsOneCopy := request.Cluster == nil && request.From == nil
	prefersAllRows := statistics.Rows <= maxReplicatedRows || request.hasIndependentRuns() || request.From != nil
	if needsOneCopy && copyCount >= 2 || prefersAllRows && copyCount >= 4 {
		return 1
	}
	return min(copyCount/4, maxSampleRows/float64(statistics.Rows), 0.25)
}

// checkOutOfCore rejects what needs all rows in the memory of one process, if they are on disk or on several ranks.
func checkOutOfCore(request Request, isOnDisk bool) error {
	if !isOnDisk && request.Cluster == nil {
		return nil
	}
	const message = "%s needs all the rows in the memory of one process"
	feature := request.Estimator.Capabilities().InMemoryFeature
	return cmp.Or(
		config.RejectIf(feature != "", message, feature),
		config.RejectIf(request.OnUpdate != nil, message, config.OnUpdateOption),
		config.RejectIf(isOnDisk && request.Options.ReplayRowCount > 0, message, config.RehearseOption),
		config.RejectIf(isOnDisk && request.Options.GroupColumn != "", message, config.GroupOption),
		config.RejectIf(isOnDisk && request.Options.TimeColumn != "", message, config.TimeOrderOption),
		config.RejectIf(request.Rows != nil, message, config.RowsOption),
		config.RejectIf(request.ValidationRows != nil, message, config.ValidationOption),
	)
}

// encodeDiskRows writes all rows but validationRows to pages, and returns the number that were dropped for lack of a target.
// The caller must close the pages.
func (p pipeline) encodeDiskRows(
	ctx context.Context, encoder *preprocess.Encoder, validationRows []int32,
) (disk *estimator.Disk, droppedRowCount int, err error) {
	cluster, rowCount := p.request.Cluster, p.problem.countAllRows()
	var outliers targetOutliers
	outlierRowCount := 0
	encodeBatch := func(batch *data.Table, buffer *[]float32) (spill.EncodedBatch, error) {
		encoded, err := p.encodeBatch(encoder, batch, buffer)
		rows := p.problem.excludeBeyondFences(batch, encoded.LabelledRows, encoded.Values, &outliers)
		outlierRowCount += len(encoded.LabelledRows) - len(rows)
		encoded.LabelledRows = rows
		if err == nil && p.problem.trend != nil {
			err = p.problem.trend.subtractFromBatch(batch, encoded.Values)
		}
		return encoded, err
	}
	pages, err := p.problem.disk.store.Encode(p.runtime.Scheduler.LocalContext(ctx), p.problem.table, validationRows, encodeBatch)
	if err = distributed.AgreeOnError(cluster, err); err != nil {
		pages.Close()
		return nil, 0, err
	}
	disk = &estimator.Disk{Pages: pages, TrainRowCount: distributed.SumInt(cluster, pages.Rows)}
	outliers = outliers.gather(cluster)
	outliers.report(p.runtime.Reporter.Report)
	disk.OutlierCount = outliers.Count
	droppedRowCount = distributed.SumInt(cluster, pages.Dropped-outlierRowCount)
	reportDroppedRows(p.runtime.Reporter, droppedRowCount, rowCount)
	if cluster == nil {
		const message = "the %d rows would not fit in memory, so they are read from a temporary file; " +
			"%d stay in memory for preprocessing and scoring"
		p.runtime.Reporter.Report(diagnostic.Infof(RowsSpilled, message, rowCount, p.problem.table.Rows()))
	}
	if disk.TrainRowCount == 0 {
		pages.Close()
		return nil, 0, diagnostic.Errorf(TooFewRows, "none of the %d rows is left to train on", rowCount)
	}
	return disk, droppedRowCount, nil
}

func (p pipeline) encodeBatch(
	encoder *preprocess.Encoder, batch *data.Table, buffer *[]float32,
) (e spill.EncodedBatch, err error) {
	targetColumns, err := model.FindColumns(batch, p.problem.target.Columns)
	if err != nil {
		return e, err
	}
	targets, err := evaluation.ReadTargets(&p.problem.target, batch, targetColumns)
	if err != nil {
		return e, err
	}
	bound, err := encoder.Bind(batch)
	if err != nil {
		return e, err
	}
	e = spill.EncodedBatch{
		Inputs:       encoder.Inputs(bound.EncodeInto(buffer, p.getThreadCount())),
		LabelledRows: target.DropUnlabelledRows(targetColumns, dataset.MakeIndices(batch.Rows())),
		Labels:       targets.Labels,
		Values:       targets.Values,
	}
	e.Weights, err = p.problem.weighting.ComputeWeights(batch, targets.Labels, e.LabelledRows)
	return e, err
}
