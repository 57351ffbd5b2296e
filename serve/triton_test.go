//go:build interop

package serve_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"testing"

	"github.com/percept/percept/data"
	"github.com/percept/percept/serve"
)

func TestTritonsClientGetsTheLibrarysAnswers(t *testing.T) {
	table, columns := penguinTable(), map[string][]any{}
	for _, c := range table.Columns {
		for row := range c.Len() {
			var value any = c.String(row)
			if c.Type == data.Number && c.Missing(row) {
				value = nil
			} else if c.Type == data.Number {
				value = c.Number(row)
			}
			columns[c.Name] = append(columns[c.Name], value)
		}
	}
	address, _ := listen(t, newServer(t, serve.Options{Token: "sesame"}))
	client := exec.CommandContext(t.Context(), cmp.Or(os.Getenv("TRITON_PYTHON"), "python3"), "testdata/triton.py", address, "sesame")
	client.Stdin, client.Stderr = bytes.NewReader(must(json.Marshal(columns))), os.Stderr
	out, err := client.Output()
	if err != nil {
		t.Fatalf("the client failed: %v. Run .ci/serve, which installs it, or set TRITON_PYTHON to a Python that has it", err)
	}
	var answers map[string]struct {
		Classes       []string
		Probabilities [][]float64
	}
	if check(t, json.Unmarshal(out, &answers)); len(answers) != 3 {
		t.Fatalf("the client printed %.200s", out)
	}
	want := must(penguins().PredictTable(t.Context(), table))
	for way, got := range answers {
		for row := range want.Len() {
			if got.Classes[row] != want.Class(row) || !slices.Equal(got.Probabilities[row], want.Outputs(row)) {
				t.Fatalf("%s, row %d: got %s %v, want %v", way, row+1, got.Classes[row], got.Probabilities[row], want.At(row))
			}
		}
	}
}
