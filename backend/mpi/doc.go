// Package mpi lets the processes that mpirun or srun has started train one model:
//
//	world, err := mpi.Open()
//	if err != nil {
//		return err
//	}
//	defer world.Close()
//	model, err := percept.Fit(ctx, localTable, "y", percept.Network{}, percept.Options{Cluster: world})
//
// It loads the system's Open MPI or MPICH, without cgo. That makes a program dynamically
// linked, so it needs the build tag mpi, and Linux; in any other build, Open returns an error.
package mpi
