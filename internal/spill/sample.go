package spill

import (
	"context"
	"iter"
	"math/rand/v2"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/distributed"
)

// Sample returns the given fraction of the rows of all ranks as one table, which is the same on every rank.
// The sample is stratified by position, so each class of a sorted file keeps its proportion.
// isOriginal reports that the table is the only batch that Read received, and not a copy. cluster may be nil.
func (s *Store) Sample(
	ctx context.Context, cluster distributed.Cluster, fraction float64, seed uint64,
) (sample *data.Table, isOriginal bool, err error) {
	localSample := s.inMemoryBatch
	if localSample == nil || fraction < 1 {
		s.drawSampleRows(min(int(fraction*float64(s.Rows))+1, s.Rows), seed)
		localSample, err = data.Join(s.readSampledBatches(ctx))
	}
	if err := distributed.AgreeOnError(cluster, err); err != nil {
		return nil, false, err
	}
	if cluster == nil {
		return localSample, localSample == s.inMemoryBatch, nil
	}
	sample, err = s.gatherSamples(cluster, localSample)
	return sample, false, err
}

// drawSampleRows divides the rows into sampleSize equal ranges, and draws one row from each.
func (s *Store) drawSampleRows(sampleSize int, seed uint64) {
	random := rand.New(rand.NewPCG(seed, uint64(s.Rows)))
	for i := range int64(sampleSize) {
		start := int(i * int64(s.Rows) / int64(sampleSize))
		end := int((i + 1) * int64(s.Rows) / int64(sampleSize))
		s.sampledRows = append(s.sampledRows, start+random.IntN(end-start))
	}
}

// readSampledBatches yields the sampled rows of each batch.
func (s *Store) readSampledBatches(ctx context.Context) iter.Seq2[*data.Table, error] {
	return func(yield func(*data.Table, error) bool) {
		batchOffset := 0
		remainingRows := s.sampledRows
		for batch, err := range s.readBatches(ctx) {
			if err != nil {
				yield(nil, err)
				return
			}
			var selectedRows []int
			for len(remainingRows) > 0 && remainingRows[0] < batchOffset+batch.Rows() {
				selectedRows = append(selectedRows, remainingRows[0]-batchOffset)
				remainingRows = remainingRows[1:]
			}
			batchOffset += batch.Rows()
			if !yield(batch.Select(selectedRows), nil) {
				return
			}
		}
	}
}

// gatherSamples concatenates the samples of all ranks in rank order, and sets sampleOffset.
func (s *Store) gatherSamples(cluster distributed.Cluster, localSample *data.Table) (*data.Table, error) {
	localData, _ := localSample.AppendBinary(nil) // never fails
	rankData := cluster.Gather(localData)
	return data.Join(func(yield func(*data.Table, error) bool) {
		for rank := range rankData {
			rankSample := new(data.Table)
			err := rankSample.UnmarshalBinary(rankData[rank])
			rankData[rank] = nil // frees the memory early
			if rank < cluster.Rank() {
				s.sampleOffset += rankSample.Rows()
			}
			if !yield(rankSample, err) {
				return
			}
		}
	})
}

// findLocalRows converts row indices of the sample to row indices of s, and omits those that belong to other ranks.
func (s *Store) findLocalRows(sampleRows []int32) (localRows []int) {
	for _, row := range sampleRows {
		if i := int(row) - s.sampleOffset; i >= 0 && i < len(s.sampledRows) {
			localRows = append(localRows, s.sampledRows[i])
		}
	}
	return localRows
}
