//go:build unix

package cli

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"testing"
)

// signalAt runs a command line, sends it a signal once it has printed a cue, and returns its exit
// status. Nothing reads its output after that, and its stdin stays open and silent.
func signalAt(t *testing.T, line, cue string, signal os.Signal) int {
	t.Helper()
	command := exec.CommandContext(t.Context(), "sh", "-c", "exec 2>&1; "+line)
	_, _ = command.StdinPipe() // Start would report the same failure
	output, _ := command.StdoutPipe()
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	for lines := bufio.NewScanner(output); lines.Scan() && !strings.Contains(lines.Text(), cue); {
	}
	if err := command.Process.Signal(signal); err != nil {
		t.Error(err)
	}
	t.Log(command.Wait())
	return command.ProcessState.ExitCode()
}

func TestEverySignalKeepsTheBestSoFar(t *testing.T) {
	t.Chdir(t.TempDir())
	writeRows(t, "rows.csv", 300)
	signals := []os.Signal{syscall.SIGINT, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // under nohup, the command ignores it too
		signals = append(signals, syscall.SIGHUP)
	}
	for _, sent := range signals {
		for line, cue := range map[string]string{
			"train rows.csv -t y -m mlp --holdout 0 --epochs 1000000":                         "epoch 1/",
			"tune rows.csv -t y -m bp --holdout 0 --epochs 200 --try hidden=2,1024x1024x1024": "cross-validating",
		} {
			if status := signalAt(t, "exec percept "+line, cue, sent); status != 130 {
				t.Errorf("%s: %v gave the status %d", line, sent, status)
			}
			succeed(t, "percept eval rows.percept rows.csv && rm rows.percept")
		}
	}
}

func TestAStalledPipeCannotHoldUpASignal(t *testing.T) {
	t.Chdir(t.TempDir())
	writeRows(t, "rows.csv", 20_000)
	succeed(t, "percept train rows.csv -t y -m mlp --hidden 2 --epochs 1 && mkfifo pipe")
	const silentPipe = "exec 4<&0; (exec 3>pipe; echo open; cat <&4) & exec "
	for line, cue := range map[string]string{
		"exec percept predict rows.percept rows.csv":     "prediction",
		silentPipe + "percept predict rows.percept pipe": "open",
		silentPipe + "percept eval pipe rows.csv":        "open",
	} {
		if status := signalAt(t, line, cue, syscall.SIGTERM); status != 130 {
			t.Errorf("%s ended with %d", line, status)
		}
	}
}

func TestAClosedPipeCostsNoFile(t *testing.T) {
	t.Chdir(t.TempDir())
	writeRows(t, "rows.csv", 300)
	r, w, err := os.Pipe()
	if err != nil || r.Close() != nil {
		t.Fatal(err)
	}
	defer w.Close() //nolint:errcheck // nothing got through
	run := func(line string) int {
		command := exec.CommandContext(t.Context(), "percept", strings.Fields(line)...)
		command.Stdout, command.Stderr = w, w
		t.Log(command.Run())
		return command.ProcessState.ExitCode()
	}
	if status := run("train rows.csv -t y -m bp --epochs 1000000000 --holdout 0 --trace -"); status != 141 {
		t.Errorf("a trace ended with %d", status)
	}
	succeed(t, "test ! -e rows.percept")
	if status := run("train rows.csv -t y -m delta --report rows.html"); status != 141 {
		t.Errorf("a summary ended with %d", status)
	}
	succeed(t, "test -s rows.percept && test -s rows.html")
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, syscall.ENOSPC }

func TestLostOutputIsAFailure(t *testing.T) {
	t.Chdir(t.TempDir())
	writeRows(t, "rows.csv", 300)
	if status := Main([]string{"inspect", "rows.csv"}, nil, fullDisk{}, io.Discard); status != 1 {
		t.Errorf("inspect ended with %d", status)
	}
	output, status := shell(t, "ulimit -f 16; percept train rows.csv -t y -m delta --epochs 5 --trace trace.csv")
	if status != 1 || !strings.Contains(output, "but not the trace") {
		t.Errorf("a trace ended with %d, and printed:\n%s", status, output)
	}
	succeed(t, "test -s rows.percept && test ! -e trace.csv")
}
