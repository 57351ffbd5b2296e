//go:build unix

package cli

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/percept/percept"
)

// writeRows makes a file of three overlapping classes, one after another.
func writeRows(t *testing.T, path string, rows int) {
	text, random := []byte("a,b,c,y\n"), rand.New(rand.NewPCG(1, uint64(rows)))
	for row := range rows {
		class := row * 3 / rows
		text = fmt.Appendf(text, "%.3f,%.3f,%.3f,k%d\n", float64(class)+random.NormFloat64()/3, float64(class%2)+random.NormFloat64()/3, random.Float64(), class)
	}
	if err := os.WriteFile(path, text, 0o600); err != nil {
		t.Fatal(err)
	}
}

// shell runs a command line, and returns what it printed and its exit status.
func shell(t *testing.T, line string) (string, int) {
	t.Helper()
	command := exec.CommandContext(t.Context(), "sh", "-c", line)
	output, err := command.CombinedOutput()
	if command.ProcessState == nil {
		t.Fatal(err)
	}
	return string(output), command.ProcessState.ExitCode()
}

func succeed(t *testing.T, line string) string {
	t.Helper()
	output, status := shell(t, line)
	if status != 0 {
		t.Fatalf("%s\nended with %d, and printed:\n%s", line, status, output)
	}
	return output
}

// breakAfterSave starts a command line, and calls strike once it has saved a newer checkpoint. It returns the exit status.
func breakAfterSave(t *testing.T, line, checkpoint string, strike func(*os.Process)) int {
	t.Helper()
	before, _ := os.ReadFile(checkpoint)
	command, ended := exec.CommandContext(t.Context(), "sh", "-c", "exec "+line), make(chan error, 1)
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	go func() { ended <- command.Wait() }()
	for now := before; bytes.Equal(now, before); now, _ = os.ReadFile(checkpoint) {
		select {
		case err := <-ended:
			t.Fatalf("%s\nended before it saved a checkpoint: %v", line, err)
		case <-time.After(5 * time.Millisecond):
		}
	}
	strike(command.Process)
	t.Log(<-ended)
	return command.ProcessState.ExitCode()
}

// epochsReached returns a number of epochs that a checkpoint has not passed.
func epochsReached(t *testing.T, line string) (epochs int) {
	output, _ := shell(t, line+" --epochs 0")
	_, number, _ := strings.Cut(output, "has reached epoch ")
	if _, err := fmt.Sscan(number, &epochs); err != nil {
		t.Fatal(output)
	}
	return epochs
}

func TestTrainingSurvivesSignals(t *testing.T) {
	t.Chdir(t.TempDir())
	writeRows(t, "rows.csv", 3000)
	const train = "percept train rows.csv -t y -m mlp --holdout 0 -q --threads 1"
	const endless = train + " --epochs 1000000 --checkpoint state --resume state"
	succeed(t, train+" --epochs 1 && cp rows.percept first")
	breakAfterSave(t, endless, "state", func(p *os.Process) { _ = p.Kill() })
	if status := breakAfterSave(t, endless, "state", func(p *os.Process) { _ = p.Signal(syscall.SIGINT) }); status != 130 {
		t.Errorf("Ctrl-C gave the status %d", status)
	}
	succeed(t, "cmp first rows.percept && percept inspect rows.interrupted.percept")
	all := fmt.Sprint(train, " --epochs ", epochsReached(t, train+" --resume state")+1)
	succeed(t, all+" -o unbroken && "+all+" --resume state -o resumed && cmp unbroken resumed")
}

// A limit on the size of files stands in for a full disk.
func TestAFullDiskDamagesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	writeRows(t, "rows.csv", 300)
	const train = "percept train rows.csv -t y -m mlp --holdout 0 --checkpoint state --resume state"
	succeed(t, train+" --epochs 1 && cp rows.percept model.old && cp state state.old")
	output, status := shell(t, "ulimit -f 8; "+train+" --epochs 2")
	if status != 1 || !strings.Contains(output, "the checkpoint was not saved: cannot write state") || !strings.Contains(output, "rows.percept") {
		t.Errorf("it ended with %d, and printed:\n%s", status, output)
	}
	succeed(t, "cmp rows.percept model.old && cmp state state.old")

	writeRows(t, "large.csv", 300_000)
	output, status = shell(t, "ulimit -f 8; TMPDIR=. percept train large.csv -t y --memory 48M")
	if status != 1 || !strings.Contains(output, "temporary file in .: file too large") {
		t.Errorf("it ended with %d, and printed:\n%s", status, output)
	}
	if left, _ := filepath.Glob("*percept-*"); left != nil {
		t.Errorf("it left %v", left)
	}
}

func TestAPipeLargerThanTheMemory(t *testing.T) {
	t.Chdir(t.TempDir())
	writeRows(t, "rows.csv", 300_000)
	output := succeed(t, "cat rows.csv | percept train - -t y -m mlp --hidden 8 --epochs 1 --memory 48M --report report.html")
	model, err := percept.LoadFile("model.percept")
	if err != nil || !strings.Contains(output, "the 300000 rows would not fit in memory") {
		t.Fatal(err, output)
	}
	if s := model.Summary(); s.Metrics["accuracy"] < 0.96 || s.Rows+s.ScoredRows != 300_000 {
		t.Errorf("the summary is %+v", s)
	}
}
