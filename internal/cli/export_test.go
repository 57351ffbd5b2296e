package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestCommandsTakeONNXNetworks(t *testing.T) {
	fixtures := os.DirFS("../../onnx/testdata")
	folder := t.TempDir()
	if err := os.CopyFS(filepath.Join(folder, "nets"), fixtures); err != nil {
		t.Fatal(err)
	}
	t.Chdir(folder)
	const rows = "a,b,c,d,y\n-3,-4,-1,0,low\n3,5,-3,9,high\n"
	if err := os.WriteFile("rows.csv", []byte(rows), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, example := range []string{
		"inspect nets/sklearn-classes.onnx\nModel     onnx\nTask      classify y\nClasses   high, low, middle\n...",
		"predict nets/sklearn-classes.onnx rows.csv\nprediction,probability_high,probability_low,probability_middle\nlow,...\nhigh,...",
		`eval nets/sklearn-classes.onnx rows.csv --json` + "\n" + `..."accuracy":1,...`,
		"export nets/torch-two-files.onnx --columns d,c,b,a --classes low,high -o named.percept --json\n" + `{"file":"named.percept"}`,
		"predict named.percept rows.csv\nprediction,probability_low,probability_high\n...",
		"explain named.percept rows.csv\n...",
	} {
		checkExample(t, strings.Fields(example)[0], example)
	}
}
