package cli

import (
	"fmt"
	"io"
	"math"
	"math/bits"
	"os"
	"runtime"
	"slices"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"github.com/percept/percept/backend/mpi"
	"github.com/percept/percept/internal/distributed"
)

// A machine is what this process has of the computer.
type machine struct {
	world     *mpi.World // nil without --mpi
	neighbors int        // other ranks on it
	rivals    int        // those of them that have the same cores
}

// join makes the process one rank of several. All but the first fall silent.
func (a *app) join(paths []string) (err error) {
	if slices.Contains(paths, standard) {
		return usagef("--mpi needs files, since standard input reaches only one rank")
	}
	if a.world, err = mpi.Open(); err != nil {
		return err
	}
	if !a.leads() {
		a.out, a.log = io.Discard, io.Discard
	}
	type place struct{ Host, Cores string }
	host, _ := os.Hostname() // without a name, all count as neighbors
	own := place{host, allowedCores()}
	for rank, other := range distributed.AllGather(a.world, own) {
		if rank != a.world.Rank() && other.Host == own.Host {
			if a.neighbors++; other == own {
				a.rivals++
			}
		}
	}
	if a.rivals == 0 && a.neighbors > 0 && runtime.NumCPU() == 1 {
		a.say("each rank is bound to one core; to give it more, run mpirun with --bind-to none")
	}
	return nil
}

// leads reports whether this process is the one that writes files.
func (m *machine) leads() bool { return m.world == nil || m.world.Rank() == 0 }

// agree returns an error on every rank if any has one. An error crosses ranks as text, so it is rendered first.
func (m *machine) agree(err error) error {
	if m.world == nil {
		return err
	}
	return distributed.AgreeOnError(m.world, renderer.RenderError(err))
}

// threads returns the process's share of the cores, or 0 for all.
func (m *machine) threads() int {
	if m.rivals == 0 {
		return 0
	}
	return max(runtime.GOMAXPROCS(0)/(m.rivals+1), 1)
}

// memory returns the process's share of what the computer or its container has, or else of what --memory says.
func (m *machine) memory(flag string) (int64, error) {
	const least = 48 << 20
	if flag != "" {
		size, ok := parseBytes(flag)
		if !ok || size < least {
			return 0, usageError{fmt.Errorf("--memory is %q, but must be a size such as 500M or 20G, and at least 48M", flag)}
		}
		return size, nil
	}
	size := uint64(math.MaxInt64)
	for _, limit := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup} {
		if bytes, err := limit(); err == nil { // otherwise there is none
			size = min(size, bytes)
		}
	}
	// Rounded down, so that like machines agree on it, and one can resume what another began.
	size = max(size/uint64(m.neighbors+1), least)
	spare := bits.Len64(size) - 4
	return int64(size >> spare << spare), nil
}
