//go:build !mpi || !linux

package mpi

import (
	"errors"

	"github.com/percept/percept"
)

// A World is the set of processes that an MPI launcher started.
type World struct{ percept.Cluster }

// Open returns an error, because this build has no MPI support.
func Open() (*World, error) {
	return nil, errors.New("this build has no MPI; on Linux, use the release named percept-mpi, or build with -tags mpi")
}

// Close does nothing in a build without MPI support.
func (*World) Close() {}
