package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/percept/percept"
)

func Example() {
	main()
	// Output:
	// Gentoo, with probability 1.0
	// Adelie, with probability 1.0
}

func TestAFreshModelIsSafeOn64Goroutines(t *testing.T) {
	model, err := percept.Load(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	bird := func(i int) Penguin { return Penguin{"Dream", nil, 35 + float64(i)/4, 18, 190, 3700} }
	var answers [64]percept.Prediction
	var all sync.WaitGroup
	for i := range answers {
		all.Go(func() { answers[i], _ = model.PredictStruct(bird(i)) }) // an error leaves a wrong answer
	}
	all.Wait()
	for i, got := range answers {
		if want, err := model.PredictStruct(bird(i)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("goroutine %d got %v, want %v (%v)", i, got, want, err)
		}
	}
}

func goTool(t *testing.T, args ...string) string {
	command := exec.CommandContext(t.Context(), "go", args...)
	command.Env = append(os.Environ(), "CGO_ENABLED=0")
	out, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("go %v: %v\n%s", args, err, out)
	}
	return string(out)
}

func buildProgram(t *testing.T, directory string) (binary string, size int64) {
	binary = filepath.Join(t.TempDir(), "program")
	goTool(t, "build", "-buildvcs=false", "-o", binary, directory)
	info, err := os.Stat(binary)
	if err != nil {
		t.Fatal(err)
	}
	return binary, info.Size()
}

func TestPredictingAddsAbout4MBAndLinksNoTrainingCode(t *testing.T) {
	const maxAddedBytes = 4_200_000
	binary, size := buildProgram(t, ".")
	_, helloSize := buildProgram(t, "./testdata/hello")
	if added := size - helloSize; added >= maxAddedBytes {
		t.Errorf("%d bytes were added, expected under %d; `go tool nm -size -sort size` lists them", added, maxAddedBytes)
	}
	symbols := goTool(t, "tool", "nm", binary)
	for _, function := range []string{
		"pipeline.Fit", "estimator.NetworkRun", "train.Run", "cputrain.New", "preprocess.LearnEncoder",
	} {
		if strings.Contains(symbols, "/internal/"+function) {
			t.Error("a program that only predicts links", function)
		}
	}
}

func TestPredictingLinksNoHeavyModule(t *testing.T) {
	packages := goTool(t, "list", "-deps", ".")
	for _, heavy := range []string{"cobra", "parquet", "excelize", "xlsx", "protobuf", "prometheus", "purego", "net/http"} {
		if strings.Contains(packages, heavy) {
			t.Error("a program that only predicts links", heavy)
		}
	}
}
