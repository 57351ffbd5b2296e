//go:build mpi && linux

package mpi

import (
	"cmp"
	"fmt"
	"os"

	"github.com/ebitengine/purego"
)

// A library holds the MPI functions and constants that percept uses.
type library struct {
	name string
	constants

	initThread func(argc, argv uintptr, required int32, provided *int32) int32
	commRank   func(comm uintptr, rank *int32) int32
	commSize   func(comm uintptr, size *int32) int32
	allreduce  func(send uintptr, receive *float32, count int32, datatype, op, comm uintptr) int32
	bcast      func(buffer *byte, count int32, datatype uintptr, root int32, comm uintptr) int32
	finalize   func() int32
}

// constants holds the predefined handles, which are integers in MPICH and pointers in Open MPI.
type constants struct {
	commWorld uintptr // MPI_COMM_WORLD
	floatType uintptr // MPI_FLOAT
	byteType  uintptr // MPI_BYTE
	sumOp     uintptr // MPI_SUM
	inPlace   uintptr // MPI_IN_PLACE
}

var mpichConstants = constants{
	commWorld: 0x44000000,
	floatType: 0x4c00040a,
	byteType:  0x4c00010d,
	sumOp:     0x58000003,
	inPlace:   ^uintptr(0),
}

// loadLibrary loads the first of names that the dynamic linker can open.
func loadLibrary(names []string) (*library, error) {
	// Otherwise Debian's MPICH replaces the SIGSEGV handler, which the Go runtime needs.
	if err := os.Setenv("UCX_ERROR_SIGNALS", ""); err != nil {
		return nil, err
	}
	var firstErr error
	for _, name := range names {
		// Open MPI's plug-ins resolve its symbols in the global namespace.
		handle, err := purego.Dlopen(name, purego.RTLD_NOW|purego.RTLD_GLOBAL)
		if err == nil {
			return bindSymbols(name, handle)
		}
		firstErr = cmp.Or(firstErr, err)
	}
	return nil, fmt.Errorf("cannot load the launcher's MPI library: %w; "+
		"add its directory to LD_LIBRARY_PATH, or set PERCEPT_MPI_LIBRARY to its path", firstErr)
}

func bindSymbols(name string, handle uintptr) (*library, error) {
	var firstErr error
	findSymbol := func(symbol string) uintptr {
		address, err := purego.Dlsym(handle, symbol)
		firstErr = cmp.Or(firstErr, err)
		return address
	}
	bindFunction := func(function any, symbol string) {
		if address := findSymbol(symbol); address != 0 {
			purego.RegisterFunc(function, address)
		}
	}
	l := &library{name: name, constants: mpichConstants}
	if commWorld, err := purego.Dlsym(handle, "ompi_mpi_comm_world"); err == nil {
		l.constants = constants{
			commWorld: commWorld,
			floatType: findSymbol("ompi_mpi_float"),
			byteType:  findSymbol("ompi_mpi_byte"),
			sumOp:     findSymbol("ompi_mpi_op_sum"),
			inPlace:   1,
		}
	}
	bindFunction(&l.initThread, "MPI_Init_thread")
	bindFunction(&l.commRank, "MPI_Comm_rank")
	bindFunction(&l.commSize, "MPI_Comm_size")
	bindFunction(&l.allreduce, "MPI_Allreduce")
	bindFunction(&l.bcast, "MPI_Bcast")
	bindFunction(&l.finalize, "MPI_Finalize")
	if firstErr != nil {
		return nil, fmt.Errorf("%s is neither Open MPI nor MPICH: %w", name, firstErr)
	}
	return l, nil
}
