package pipeline

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"strconv"
	"time"

	"github.com/percept/percept/internal/checkpoint"
	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/distributed"
	"github.com/percept/percept/internal/execution"
	"github.com/percept/percept/internal/numeric"
)

// openCheckpoints returns the store for the states of the fit's runs, and the time that a resumed fit has spent.
// The store is nil unless the fit has a checkpoint file, or its ranks exchange finished runs.
func openCheckpoints(
	problem problem, request Request, runParallel bool, reporter *execution.Reporter, startTime time.Time,
) (store *checkpoint.Store, spent time.Duration, err error) {
	var identity map[string]string
	if request.usesCheckpointFile() {
		identity = computeIdentity(problem, request)
	} else if !runParallel {
		return nil, 0, nil
	}
	store = checkpoint.New(identity, func(err error) {
		reporter.Report(diagnostic.Warningf(CheckpointNotSaved, "the checkpoint was not saved: %v", err))
	})
	cluster := request.Cluster
	if cluster == nil || cluster.Rank() == 0 {
		spent, err = attachFiles(store, request, reporter)
	}
	if err = distributed.AgreeOnError(cluster, err); err != nil {
		return nil, 0, err
	}
	if cluster != nil {
		err = store.Synchronize(cluster)
		spent = time.Duration(distributed.SumInt(cluster, int(spent)))
	}
	store.StartTime = startTime.Add(-spent)
	return store, spent, err
}

// withCheckpointRules returns r with the rules of the checkpoint that it resumes, which only the first rank reads.
func (r Request) withCheckpointRules() Request {
	if r.ResumePath == "" {
		return r
	}
	hasFormat1 := (r.Cluster == nil || r.Cluster.Rank() == 0) && checkpoint.HasFormat1(r.ResumePath)
	r.Options.Format1Rules = distributed.SumInt(r.Cluster, numeric.Indicator(hasFormat1)) > 0
	return r
}

// attachFiles loads the checkpoint to resume, and sets the file to save to.
func attachFiles(store *checkpoint.Store, request Request, reporter *execution.Reporter) (spent time.Duration, err error) {
	if request.ResumePath != "" {
		spent, err = store.Load(request.ResumePath)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist) && request.ResumePath == request.CheckpointPath:
		reporter.Report(diagnostic.Infof(CheckpointAbsent, "there is no checkpoint yet, so training starts from the beginning"))
	case err != nil:
		return 0, fmt.Errorf("cannot resume from %s: %w", request.ResumePath, err)
	}
	if request.CheckpointPath == "" {
		return spent, nil
	}
	return spent, store.SetPath(request.CheckpointPath, request.ResumePath)
}

// computeIdentity returns all that a fit must share with a checkpoint to resume it. The epoch count may differ.
// The keys and values belong to checkpoint format 1.
func computeIdentity(problem problem, request Request) map[string]string {
	options := request.Options
	options.Epochs = 0
	identity := checkpoint.FlattenSettings(request.Estimator, options)
	identity["model"] = request.Estimator.Name()
	identity["target"] = string(checkpoint.JSON(problem.target.Columns))

	initialWeights := checkpoint.JSON(request.InitialWeights)
	if problem.fineTuning != nil {
		previous := problem.fineTuning.Model
		initialWeights = append(initialWeights, checkpoint.JSON(previous.Scorer.ExportWeights(previous.Encoder))...)
	}
	identity["the checksum of the start"] = fmt.Sprintf("%08x", crc32.ChecksumIEEE(initialWeights))
	dataChecksum := checkpoint.ComputeChecksum(problem.table.Columns, request.Rows, request.ValidationRows)
	identity["the checksum of the data"] = fmt.Sprintf("%08x", dataChecksum)

	if request.Cluster != nil {
		identity["ranks"] = strconv.Itoa(request.Cluster.Size())
	}
	if disk := problem.disk; disk != nil {
		identity["memory, less the program's,"] = fmt.Sprintf("%dM", disk.store.Memory>>20)
		identity["the checksum of all rows"] = fmt.Sprintf("%08x",
			uint32(distributed.SumInt(request.Cluster, int(disk.checksum))))
	}
	return identity
}
