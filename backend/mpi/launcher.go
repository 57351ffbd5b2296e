//go:build mpi && linux

package mpi

import (
	"errors"
	"os"
	"slices"
	"strconv"
)

// A launcher describes the program that started the ranks, as its environment variables identify it.
type launcher struct {
	sizeVariable string   // the environment variable that holds rankCount
	libraryNames []string // the MPI libraries that may be compatible, most likely first
	rankCount    int
}

func detectLauncher() (launcher, error) {
	openMPI := []string{"libmpi.so.40"}
	mpich := []string{"libmpich.so.12", "libmpi.so.12"}
	for _, candidate := range []launcher{
		{sizeVariable: "OMPI_COMM_WORLD_SIZE", libraryNames: openMPI},
		{sizeVariable: "PMI_SIZE", libraryNames: slices.Concat(mpich, openMPI)}, // MPICH's launcher, or Slurm's PMI-2
		{sizeVariable: "SLURM_STEP_NUM_TASKS", libraryNames: slices.Concat(openMPI, mpich)},
	} {
		rankCount, err := strconv.Atoi(os.Getenv(candidate.sizeVariable))
		if err != nil || rankCount <= 0 {
			continue
		}
		candidate.rankCount = rankCount
		if libraryName := os.Getenv("PERCEPT_MPI_LIBRARY"); libraryName != "" {
			candidate.libraryNames = []string{libraryName}
		}
		return candidate, nil
	}
	return launcher{}, errors.New("no MPI launcher started this process; run it with mpirun or srun")
}
