// Package spill stores the rows of a fit on disk: first as they were read, and then encoded, in
// pages that are read back as shuffled blocks. Only a sample of the rows stays in memory.
package spill

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/distributed"
	"github.com/percept/percept/internal/parallel"
	"github.com/percept/percept/internal/preprocess"
	"github.com/percept/percept/internal/target"
)

// The codes of this package's errors.
const (
	NoBatches           diagnostic.Code = "no-batches"
	TemporaryFileFailed diagnostic.Code = "temporary-file-failed" // its cause is the error of the operating system
)

// A Store holds the batches of a table, or of one rank's part of it. The caller must call Close.
type Store struct {
	Memory     int64 // the memory limit of the fit, in bytes
	Statistics       // of this rank's rows

	inMemoryBatch *data.Table // replaces batchFile if there is one batch, and it needs at most half of Memory
	batchFile     recordFile

	sampledRows  []int // the indices of this rank's sampled rows, in ascending order
	sampleOffset int   // the number of rows that lower ranks contribute to the sample
}

// Statistics summarizes a set of rows.
type Statistics struct {
	Rows    int
	Bytes   int64 // the estimated memory that an in-memory fit would need
	Targets target.Statistics
}

// Read validates and stores all batches. findTargets returns the target columns of a batch.
func (s *Store) Read(
	ctx context.Context, batches iter.Seq2[*data.Table, error], findTargets func(*data.Table) ([]*data.Column, error),
) error {
	var buffer []byte
	for batch, err := range batches {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if err := s.updateStatistics(batch, findTargets); err != nil {
			return err
		}
		if err := s.storeBatch(batch, &buffer); err != nil {
			return err
		}
	}
	if s.inMemoryBatch == nil && s.batchFile.countRecords() == 0 {
		return diagnostic.Errorf(NoBatches, "the data has no rows")
	}
	return nil
}

func (s *Store) updateStatistics(batch *data.Table, findTargets func(*data.Table) ([]*data.Column, error)) error {
	if err := batch.Validate(); err != nil {
		return err
	}
	targetColumns, err := findTargets(batch)
	if err != nil {
		return err
	}
	s.Targets.Add(targetColumns, target.DropUnlabelledRows(targetColumns, dataset.MakeIndices(batch.Rows())))
	s.Rows += batch.Rows()
	s.Bytes += estimateFitBytes(batch)
	return nil
}

// GatherStatistics returns the Statistics of the rows of all ranks, and lowers Memory to the minimum over the ranks.
// cluster may be nil.
func (s *Store) GatherStatistics(cluster distributed.Cluster) (total Statistics) {
	if cluster == nil {
		return s.Statistics
	}
	s.Memory = slices.Min(distributed.AllGather(cluster, s.Memory))
	for _, rankStatistics := range distributed.AllGather(cluster, s.Statistics) {
		total.Rows += rankStatistics.Rows
		total.Bytes += rankStatistics.Bytes
		total.Targets.Merge(rankStatistics.Targets)
	}
	return total
}

// estimateFitBytes returns the approximate memory that a fit needs for the rows of table.
func estimateFitBytes(table *data.Table) int64 {
	const overheadPerRow = 160 // the target, and an entry in each list of row indices
	return table.Size() + preprocess.EstimateEncodedSize(table) + overheadPerRow*int64(table.Rows())
}

// storeBatch holds a small first batch in memory, until a second one moves it to the file.
func (s *Store) storeBatch(batch *data.Table, buffer *[]byte) error {
	if firstBatch := s.inMemoryBatch; firstBatch != nil {
		s.inMemoryBatch = nil
		if err := s.writeBatch(firstBatch, buffer); err != nil {
			return err
		}
	}
	if s.batchFile.countRecords() == 0 && s.Bytes <= s.Memory/2 {
		s.inMemoryBatch = batch
		return nil
	}
	return s.writeBatch(batch, buffer)
}

// writeBatch appends batch to the file, in chunks that each need at most about a quarter of Memory.
// It reuses the storage of *buffer.
func (s *Store) writeBatch(batch *data.Table, buffer *[]byte) error {
	chunkCount := min(int(estimateFitBytes(batch)/(s.Memory/4))+1, max(batch.Rows(), 1))
	for chunkIndex := range chunkCount {
		chunk := batch
		if chunkCount > 1 {
			start, end := parallel.Partition(batch.Rows(), 1, chunkIndex, chunkCount)
			chunk = batch.Select(distributed.StridedIndices(start, end, 1))
		}
		record, err := chunk.AppendBinary((*buffer)[:0])
		if err != nil {
			return err
		}
		*buffer = record
		if err := s.batchFile.appendRecord(record); err != nil {
			return err
		}
	}
	return nil
}

// readBatches yields the stored batches in order, and stops after an error.
func (s *Store) readBatches(ctx context.Context) iter.Seq2[*data.Table, error] {
	return func(yield func(*data.Table, error) bool) {
		if s.inMemoryBatch != nil {
			yield(s.inMemoryBatch, nil)
			return
		}
		var buffer []byte
		for index := range s.batchFile.countRecords() {
			batch := new(data.Table)
			err := ctx.Err()
			if err == nil {
				buffer, err = readRecord(&s.batchFile, index, buffer[:0])
			}
			if err == nil {
				err = batch.UnmarshalBinary(buffer)
			}
			if !yield(batch, err) || err != nil {
				return
			}
		}
	}
}

// Close releases the stored batches and deletes the file.
func (s *Store) Close() {
	s.inMemoryBatch = nil
	s.batchFile.close()
}
