package playground_test

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"reflect"
	"strings"
	"testing"

	"github.com/percept/percept"
	"github.com/percept/percept/internal/cli"
)

// The script runs in a real shell, where percept is a function that prints its arguments for Main.
func TestTheCommandRepeatsEveryRun(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("there is no shell")
	}
	c := newClass(t)
	short := flags{"epochs": "12", "seed": "3"}
	questions := []question{c.question("overfit", "moons", short)}
	for _, l := range c.Lessons {
		questions = append(questions, c.question(l.Name, "", short))
	}
	for _, model := range []string{"perceptron", "delta", "bp", "auto"} {
		q := c.question("free", "", flags{"model": model, "epochs": "12", "variant": "pocket"})
		q.Data.Axes, q.Data.Classes = [2]string{"$(touch x)", "=1+1"}, []string{"'\nEND\n", "@a"}
		questions = append(questions, q)
	}
	for _, lesson := range [][2]string{{"kernel", "lihang"}, {"overfit", "moons"}} {
		for _, classes := range [][]string{{"big cat", "狗"}, {"2", "10"}, {"false", "true"}, {"b", "a"}} {
			q := c.question(lesson[0], lesson[1], short)
			q.Data.Axes, q.Data.Target, q.Data.Classes = [2]string{"weight (z)", "年龄"}, "kind of pet", classes
			questions = append(questions, q)
		}
	}
	for _, q := range questions {
		a := c.ask(q)
		for q.Run = range a.Recording.Runs {
			t.Run(q.Lesson+"/"+a.Recording.Runs[q.Run].Name, func(t *testing.T) { repeat(t, c, q, a.Frame.Runs[q.Run]) })
		}
	}
}

func repeat(t *testing.T, c *class, q question, shown pose) {
	t.Chdir(t.TempDir())
	shell := exec.Command("sh")
	shell.Stdin = strings.NewReader(`percept() { printf '%s\n' "$@"; }` + "\n" + string(fetch(t, c.server, "download/train.sh", q)))
	words, err := shell.Output()
	if err != nil {
		t.Fatal(err)
	}
	arguments, files := strings.Split(strings.TrimSpace(string(words)), "\n"), []string{"points.csv", "points.percept"}
	if shown.Weights.Layers != nil || shown.Weights.Alpha != nil {
		arguments, files = append(arguments, "--trace", "trace.csv"), append(files, "trace.csv")
	}
	var log bytes.Buffer
	if cli.Main(arguments, nil, io.Discard, &log) != 0 {
		t.Fatalf("%v: %s", arguments, &log)
	}
	weights := func(file []byte) percept.Weights {
		model, err := percept.Load(bytes.NewReader(file))
		if err != nil {
			t.Fatal(err)
		}
		return model.Weights()
	}
	for _, name := range files {
		downloaded := fetch(t, c.server, "download/"+name, q)
		written, err := os.ReadFile(name)
		same := bytes.Equal(written, downloaded)
		if name == "points.percept" {
			w := weights(written)
			same = reflect.DeepEqual(w, weights(downloaded))
			if len(shown.Weights.Layers) > 0 && !reflect.DeepEqual(w.Layers, shown.Weights.Layers) {
				t.Errorf("the command learns %v, and the page shows %v", w.Layers, shown.Weights.Layers)
			}
		}
		if err != nil || !same {
			t.Errorf("%s differs from the command's (%v)", name, err)
		}
	}
}

func TestDownloadsKeepPlainNames(t *testing.T) {
	c := newClass(t)
	for want, names := range map[string][5]string{
		"weight (z),年龄,kind [cat 狗]": {"weight (z)", "年龄", "kind", "cat", "狗"},
		"a,b,y [2 10]":               {"a", "b", "", "2", "10"},
		"a,b,c [-1 1]":               {"a", "b", "c", "NA", "yes"},
		"a,b,d [-1 1]":               {"a", "b", "d", "yes", "no"},
		"x1,x2,y [no yes]":           {"a", "A", "c", "no", "yes"},
		"x1,x2,y [-1 1]":             {"=1+1", "b", "c", "a,b", "c"},
	} {
		q := c.question("perceptron", "", nil)
		q.Data.Axes, q.Data.Target, q.Data.Classes = [2]string(names[:2]), names[2], names[3:]
		header, _, _ := strings.Cut(string(fetch(t, c.server, "download/points.csv", q)), "\n")
		model, err := percept.Load(bytes.NewReader(fetch(t, c.server, "download/points.percept", q)))
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(header, " ", model.Classes()); got != want || !strings.HasPrefix(header, model.Info().Columns[0].Name) {
			t.Errorf("got %s and %v, want %s", got, model.Info().Columns, want)
		}
	}
}

func TestADivergedRunHasATraceButNoModel(t *testing.T) {
	c := newClass(t)
	q := c.question("delta", "", flags{"rate": "0.085"})
	if lines := bytes.Count(fetch(t, c.server, "download/trace.csv", q), []byte("\n")); lines != 21 {
		t.Errorf("the trace of 20 updates has %d lines", lines)
	}
	refused(t, send(c.server, "download/points.percept", q), 400, "lower the rate")
}
