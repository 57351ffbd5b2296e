//go:build mpi && linux

package cli

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/percept/percept"
)

// Debian's names for the launchers, with what they need to run more ranks than cores, and as root.
var launchers = map[string]string{
	"Open MPI": "timeout -k 5 200 mpirun.openmpi --allow-run-as-root --oversubscribe",
	"MPICH":    "timeout -k 5 200 mpirun.mpich",
}

func eachLauncher(t *testing.T, test func(t *testing.T, mpirun string)) {
	for name, mpirun := range launchers {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			for i, rows := range []int{30_000, 3, 300_000, 90} {
				writeRows(t, fmt.Sprint("part", i, ".csv"), rows)
			}
			test(t, mpirun)
		})
	}
}

func assertSameWeights(t *testing.T, paths ...string) {
	t.Helper()
	var weights [2][]float32
	for i, path := range paths {
		model, err := percept.LoadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, layer := range model.Weights().Layers {
			weights[i] = append(append(weights[i], slices.Concat(layer.Weights...)...), layer.Biases...)
		}
	}
	if !slices.EqualFunc(weights[0], weights[1], func(a, b float32) bool { return math.Abs(float64(a-b)) <= 1e-5 }) {
		t.Errorf("the weights are\n%v and\n%v", weights[0], weights[1])
	}
}

const tenSteps = " -t y -m mlp --hidden 8 --batch all --epochs 10 --rate 0.01 --scale none --holdout 0"

func TestMPIMatchesOneProcess(t *testing.T) {
	eachLauncher(t, func(t *testing.T, mpirun string) {
		for _, files := range []string{"part3.csv", "part*.csv", "part2.csv part2.csv"} {
			succeed(t, "percept train "+files+tenSteps+" -o one")
			for ranks := 2; ranks <= 3; ranks++ {
				output := succeed(t, fmt.Sprint(mpirun, " -n ", ranks, " percept train ", files, tenSteps, " --mpi -o many"))
				if assertSameWeights(t, "one", "many"); strings.Count(output, "Saved many") != 1 {
					t.Errorf("not just one rank wrote:\n%s", output)
				}
			}
		}
	})
}

func TestMPISpreadsRuns(t *testing.T) {
	eachLauncher(t, func(t *testing.T, mpirun string) {
		for _, command := range []string{
			"train part3.csv -t y --epochs 5 -o model", "train part3.csv -t y -m bp --epochs 5 --restarts 4 -o model",
			"tune part3.csv -t y -m mlp --epochs 5 --try rate=0.001,0.01,1e30 --json -o model", "cv part3.csv -t y -m delta --json",
		} {
			const results = " 2>log >out && grep -v '^Trained' out && cksum model && : >model"
			if one, many := succeed(t, "percept "+command+results), succeed(t, mpirun+" -n 3 percept "+command+" --mpi"+results); one != many {
				t.Errorf("%s gave\n%s\nand on three ranks\n%s", command, one, many)
			}
		}
	})
}

func TestMPIFailsTogether(t *testing.T) {
	eachLauncher(t, func(t *testing.T, mpirun string) {
		succeed(t, "echo 1,x,0,k1 >> part3.csv")
		output, _ := shell(t, mpirun+" -n 3 percept train part2.csv part2.csv part3.csv -t y -m mlp --batch all --epochs 1 --mpi")
		if !strings.Contains(output, "read as missing: 1, the first at part3.csv line 92") {
			t.Errorf("the output does not name the unparsed cell of another rank:\n%s", output)
		}
		succeed(t, "echo 1,2,3,k1,5,6 >> part3.csv")
		const cellError = "part3.csv line 93"
		other := map[bool]string{true: "libmpi.so.40", false: "libmpich.so.12"}[strings.Contains(mpirun, "mpich")]
		for line, message := range map[string]string{
			mpirun + " -n 3 percept train part2.csv part2.csv part3.csv -t y --mpi":                 cellError,
			mpirun + " -n 2 percept train part0.csv -t y --mpi -o no/model":                         "cannot write no/model",
			"PERCEPT_MPI_LIBRARY=" + other + " " + mpirun + " -n 2 percept cv part0.csv -t y --mpi": "the launcher does not match",
			"percept train part0.csv -t y --mpi":                                                    "no MPI launcher",
		} {
			if output, status := shell(t, line); status != 1 || !strings.Contains(output, message) {
				t.Errorf("%s\nended with %d, and printed:\n%s", line, status, output)
			}
		}
	})
}

func TestMPIResumesAfterAKilledRank(t *testing.T) {
	eachLauncher(t, func(t *testing.T, mpirun string) {
		train := mpirun + " -n 2 percept train part0.csv part1.csv -t y -m mlp --hidden 8 --batch 512 --holdout 0 --mpi"
		breakAfterSave(t, train+" --epochs 1000000 --checkpoint state", "state", func(*os.Process) {
			rank, _ := strconv.Atoi(strings.TrimSpace(succeed(t, "pgrep -n -f '^percept train part0.csv part1.csv'")))
			_ = syscall.Kill(rank, syscall.SIGKILL)
		})
		all := fmt.Sprint(train, " --epochs ", epochsReached(t, train+" --resume state")+1)
		succeed(t, all+" -o unbroken && "+all+" --resume state -o resumed && cmp unbroken resumed")
	})
}

// Each namespace is a host of its own, with a name and an address. A script stands in for ssh.
func TestMPIAcrossTwoHosts(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("network namespaces need root")
	}
	host := fmt.Sprint("percept", os.Getpid(), "-")
	t.Cleanup(func() { _ = exec.Command("sh", "-c", "ip netns delete "+host+"1; ip netns delete "+host+"2").Run() })
	succeed(t, strings.ReplaceAll(`set -e
		ip netns add @1; ip netns add @2
		ip link add wire netns @1 type veth peer name wire netns @2
		for n in 1 2; do ip -n @$n address add 192.0.2.$n/24 dev wire; ip -n @$n link set wire up; ip -n @$n link set lo up; done
		# The kernel reports a link's carrier up to a second late, and MPICH passes over one without.
		for n in 1 2; do timeout 20 sh -c "until ip -n @$n link show wire | grep -q 'state UP'; do sleep 0.1; done"; done`, "@", host))
	eachLauncher(t, func(t *testing.T, mpirun string) {
		login := "#!/bin/sh\nwhile [ \"${1#-}\" != \"$1\" ]; do shift; done\naddress=$1; shift\n" +
			"exec ip netns exec " + host + "${address##*.} unshare --uts sh -c \"hostname $address; $*\"\n"
		if err := os.WriteFile("login", []byte(login), 0o700); err != nil {
			t.Fatal(err)
		}
		hosts := " --mca plm_rsh_agent $PWD/login --mca btl tcp,self --mca pml ob1 --host 192.0.2.1,192.0.2.2"
		if strings.Contains(mpirun, "mpich") {
			hosts = " -launcher ssh -launcher-exec $PWD/login -genv UCX_TLS tcp,self -hosts 192.0.2.1,192.0.2.2"
		}
		sent := func() int {
			bytes, _ := strconv.Atoi(strings.TrimSpace(succeed(t, "./login 192.0.2.2 cat /sys/class/net/wire/statistics/tx_bytes")))
			return bytes
		}
		before := sent()
		succeed(t, "percept train part0.csv"+tenSteps+" -o one; ./login 192.0.2.1 "+mpirun+hosts+" -n 2 percept train part0.csv"+tenSteps+" --mpi -o many")
		if assertSameWeights(t, "one", "many"); sent()-before < 30_000 {
			t.Errorf("only %d bytes crossed the wire, too few for a sample of the rows", sent()-before)
		}
	})
}
