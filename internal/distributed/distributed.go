// Package distributed provides the collective operations through which the processes of one job
// exchange results, and fail or stop together.
package distributed

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/percept/percept/internal/diagnostic"
)

// A Cluster connects the processes of a job. Every rank must call Sum and Gather in the same order.
type Cluster interface {
	// Rank returns the index of this process, in [0, Size).
	Rank() int
	// Size returns the number of processes.
	Size() int
	// Sum replaces each value with its sum over all ranks.
	Sum(values []float32)
	// Gather returns the localData of every rank, in rank order.
	Gather(localData []byte) [][]byte
}

// AllGather returns the localValue of every rank, in rank order. T must survive a JSON round trip.
func AllGather[T any](cluster Cluster, localValue T) []T {
	localJSON, err := json.Marshal(localValue)
	values := make([]T, cluster.Size())
	for rank, rankJSON := range cluster.Gather(localJSON) {
		err = errors.Join(err, json.Unmarshal(rankJSON, &values[rank]))
	}
	if err != nil {
		panic(err) // T does not support JSON, or the ranks run different programs
	}
	return values
}

// SumInt returns the exact sum of localValue over all ranks. A nil cluster is a single rank.
func SumInt(cluster Cluster, localValue int) (sum int) {
	if cluster == nil {
		return localValue
	}
	for _, value := range AllGather(cluster, localValue) {
		sum += value
	}
	return sum
}

// AgreeOnError returns an error on every rank if localErr is not nil on any: localErr itself, or else a copy of that of the
// lowest rank that failed. Any other error takes precedence over context.Canceled, which it may have caused.
// A nil cluster is a single rank.
func AgreeOnError(cluster Cluster, localErr error) error {
	if cluster == nil {
		return localErr
	}
	type status struct {
		Canceled bool
		Failure  *diagnostic.PortableError
	}
	local := status{Canceled: errors.Is(localErr, context.Canceled)}
	if localErr != nil && !local.Canceled {
		local.Failure = diagnostic.NewPortableError(localErr)
	}
	err := localErr
	for _, remote := range AllGather(cluster, local) {
		switch {
		case remote.Canceled && err == nil:
			err = context.Canceled
		case remote.Failure != nil && (err == nil || errors.Is(err, context.Canceled)):
			err = remote.Failure.Restore()
		}
	}
	return err
}

// StridedIndices returns start, start+stride, start+2*stride and so on, up to but excluding end.
func StridedIndices(start, end, stride int) (indices []int) {
	for index := start; index < end; index += stride {
		indices = append(indices, index)
	}
	return indices
}
