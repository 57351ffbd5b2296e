//go:build mpi && linux

package mpi

import (
	"encoding/binary"
	"fmt"
	"runtime"
	"slices"
	"time"
)

// A World is the set of processes that an MPI launcher started. It implements percept.Cluster.
//
// It ignores MPI return codes: the standard makes an error on MPI_COMM_WORLD abort the whole job.
type World struct {
	library     *library
	rank, size  int32
	calls       chan func() // to the MPI thread
	completions chan struct{}
}

// maxElementsPerCall keeps the count argument of an MPI call within 32 bits.
const maxElementsPerCall = 1 << 28

// Open initializes MPI and connects to the other processes. A program may call it only once.
func Open() (*World, error) {
	launcher, err := detectLauncher()
	if err != nil {
		return nil, err
	}
	library, err := loadLibrary(launcher.libraryNames)
	if err != nil {
		return nil, err
	}
	w := &World{library: library, calls: make(chan func()), completions: make(chan struct{})}
	go w.serveCalls()
	w.runOnMPIThread(func() {
		const threadFunneled = 1 // MPI_THREAD_FUNNELED: only this thread makes MPI calls
		library.initThread(0, 0, threadFunneled, new(int32))
		library.commRank(library.commWorld, &w.rank)
		library.commSize(library.commWorld, &w.size)
	})
	// A library that is incompatible with the launcher gives each process a world of size 1.
	if w.Size() != launcher.rankCount {
		w.Close()
		return nil, fmt.Errorf("the launcher does not match the MPI library: %s is %d, but %s reports %d; "+
			"use the launcher of that library, or set PERCEPT_MPI_LIBRARY to the matching library",
			launcher.sizeVariable, launcher.rankCount, library.name, w.size)
	}
	return w, nil
}

func (w *World) serveCalls() {
	runtime.LockOSThread()
	for call := range w.calls {
		call()
		w.completions <- struct{}{}
	}
}

func (w *World) runOnMPIThread(call func()) {
	w.calls <- call
	<-w.completions
}

// Rank returns the index of this process, in [0, Size).
func (w *World) Rank() int { return int(w.rank) }

// Size returns the number of processes.
func (w *World) Size() int { return int(w.size) }

// Sum replaces each value with its sum over all processes.
func (w *World) Sum(values []float32) {
	l := w.library
	w.runOnMPIThread(func() {
		for chunk := range slices.Chunk(values, maxElementsPerCall) {
			l.allreduce(l.inPlace, &chunk[0], int32(len(chunk)), l.floatType, l.sumOp, l.commWorld)
		}
	})
}

// Gather returns the localData of every process, in rank order.
func (w *World) Gather(localData []byte) (messages [][]byte) {
	w.runOnMPIThread(func() {
		for root := range w.size {
			encodedLength := binary.LittleEndian.AppendUint64(nil, uint64(len(localData)))
			w.broadcastBytes(encodedLength, root)
			message := localData
			if root != w.rank {
				message = make([]byte, binary.LittleEndian.Uint64(encodedLength))
			}
			w.broadcastBytes(message, root)
			messages = append(messages, message)
		}
	})
	return messages
}

// broadcastBytes copies buffer from rank root to all other ranks. It must run on the MPI thread.
func (w *World) broadcastBytes(buffer []byte, root int32) {
	for chunk := range slices.Chunk(buffer, maxElementsPerCall) {
		w.library.bcast(&chunk[0], int32(len(chunk)), w.library.byteType, root, w.library.commWorld)
	}
}

// Close waits for the other processes and finalizes MPI. The launcher terminates all processes when one exits
// with an error, so each should write its error messages before it calls Close.
func (w *World) Close() {
	w.Sum(make([]float32, 1)) // a barrier
	// MPICH 4.0 over TCP can deadlock if one process finalizes while another is still in a call:
	// the first receives its reply, stops polling, and never replies to the second.
	time.Sleep(200 * time.Millisecond)
	w.runOnMPIThread(func() { w.library.finalize() })
	close(w.calls)
}
