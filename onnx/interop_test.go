//go:build interop

package onnx_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/percept/percept"
	"github.com/percept/percept/data"
	"github.com/percept/percept/onnx"
)

// These lead to and from testdata/runtime.py.
var (
	requests *json.Encoder
	replies  *json.Decoder
)

func TestMain(m *testing.M) {
	python := exec.Command("python3", "testdata/runtime.py")
	python.Stderr = os.Stderr
	requests, replies = json.NewEncoder(must(python.StdinPipe())), json.NewDecoder(must(python.StdoutPipe()))
	if err := python.Start(); err != nil {
		log.Fatalf("%v; run these tests with .ci/onnx", err)
	}
	m.Run()
}

// run checks a model's graph, and gives its outputs for some records in ONNX Runtime.
func run(t *testing.T, m *percept.Model, records []percept.Record, encoded bool) (map[string][]any, error) {
	t.Helper()
	var inputs []any
	if encoded {
		var rows []float32
		for _, r := range records {
			rows = must(m.Encode(rows, r))
		}
		inputs = append(inputs, withNulls(rows))
	} else {
		for _, column := range m.Info().Columns {
			inputs = append(inputs, cellsOf(records, column))
		}
	}
	return feed(t, m, inputs, encoded)
}

func feed(t *testing.T, m *percept.Model, inputs []any, encoded bool) (map[string][]any, error) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "model.onnx")
	if err := os.WriteFile(file, exported(m, onnx.ExportOptions{Encoded: encoded}), 0o600); err != nil {
		t.Fatal(err)
	}
	var reply struct {
		Outputs map[string][]any
		Error   string
	}
	if err := errors.Join(requests.Encode(map[string]any{"file": file, "inputs": inputs}), replies.Decode(&reply)); err != nil {
		t.Fatalf("python3 with onnx and onnxruntime does not answer (%v); run these tests with .ci/onnx", err)
	}
	if reply.Error != "" {
		return nil, errors.New(reply.Error)
	}
	return reply.Outputs, nil
}

func withNulls(values []float32) []any {
	cells := make([]any, len(values))
	for i, x := range values {
		if !math.IsNaN(float64(x)) {
			cells[i] = x
		}
	}
	return cells
}

func cellsOf(records []percept.Record, column percept.Input) (cells []any) {
	for _, r := range records {
		switch cell := r[column.Name]; {
		case cell != nil || column.Type == data.Number:
			cells = append(cells, cell)
		case column.Type == data.Vector:
			cells = append(cells, make([]any, column.Inputs))
		default:
			cells = append(cells, "")
		}
	}
	return cells
}

// assertAgrees checks that the graph gives the library's label on every row, and its numbers.
func assertAgrees(t *testing.T, m *percept.Model, records []percept.Record, encoded bool) {
	t.Helper()
	got, err := run(t, m, records, encoded)
	if err != nil {
		t.Fatal(err)
	}
	p := must(m.PredictTable(t.Context(), must(data.FromRecords(records, data.Options{Expect: m.ExpectInputs()}))))
	var labels []any
	var numbers []float64
	for row := range p.Len() {
		outputs := p.Outputs(row)
		switch m.Task() {
		case percept.Classify:
			if labels = append(labels, p.Class(row)); !m.HasProbabilities() {
				outputs = []float64{p.Score(row)}
			}
		case percept.Multilabel:
			for target := range outputs {
				labels = append(labels, map[bool]float64{true: 1}[p.Label(row, target)])
			}
		}
		numbers = append(numbers, outputs...)
	}
	name := map[bool]string{true: "probabilities", false: "score"}[m.HasProbabilities()]
	if m.Task() == percept.Regress {
		name = "prediction"
	} else if !slices.Equal(got["prediction"], labels) {
		t.Errorf("got the labels %v, want %v", got["prediction"], labels)
	}
	var values []float64
	for _, x := range got[name] {
		values = append(values, x.(float64))
	}
	assertNear(t, name, values, numbers)
}

// strangers are new customers, some of whom are unlike any in training.
func strangers() []percept.Record {
	records := customers(300, 2)
	records[0]["plan"], records[1]["town"], records[2]["plan"], records[3]["town"] = "unheard of", "nowhere", "", "N/A"
	records[8]["plan"], records[9]["town"], records[10]["town"] = " basic", " town 3", " NA"
	records[4]["stamp"], records[5]["joined"], records[6]["joined"], records[7]["joined"] = nil, "1931-02-28", "2100-03-01T23:59", "NaT"
	return records
}

var algorithms = map[string]percept.Algorithm{
	"auto":       percept.Auto{},
	"mlp":        percept.Network{Hidden: []int{20, 10}, Rate: 0.01},
	"bins":       percept.Network{Hidden: []int{20}, Activation: percept.Tanh, Bins: 8, Rate: 0.01},
	"bp":         percept.Backprop{Hidden: []int{8}},
	"bp tanh":    percept.Backprop{Hidden: []int{8}, Output: percept.Tanh},
	"delta":      percept.LinearUnit{},
	"perceptron": percept.Perceptron{Rate: 0.3},
	"output":     percept.Perceptron{Rule: percept.OutputRule},
	"dual":       percept.Perceptron{Form: percept.Dual},
	"poly":       percept.Perceptron{Kernel: percept.Poly},
	"rbf":        percept.Perceptron{Kernel: percept.RBF},
}

func TestEveryKindOfModelAndTaskMatchesTheRuntime(t *testing.T) {
	for name, a := range algorithms {
		for _, target := range []string{"churn", "tier", "calls,mails", "spend", "spend,visits"} {
			if _, onlyClassifies := a.(percept.Perceptron); onlyClassifies && target != "churn" && target != "tier" {
				continue
			}
			t.Run(name+"/"+target, func(t *testing.T) { assertAgrees(t, fit(t, target, a, percept.Options{}, false), strangers(), false) })
		}
	}
	t.Run("a log link", func(t *testing.T) {
		model := fit(t, "spend", percept.Auto{}, percept.Options{}, false)
		if !strings.Contains(strings.Join(model.Summary().Notes, " "), "log link") {
			t.Error("expected a log link for a product of effects")
		}
		assertAgrees(t, model, strangers(), false)
	})
	t.Run("counts", func(t *testing.T) {
		assertAgrees(t, fit(t, "spend", percept.Network{Loss: percept.Poisson}, percept.Options{}, false), strangers(), false)
	})
}

func TestTheDecisionIsInTheGraph(t *testing.T) {
	for _, name := range []string{"mlp", "bp", "delta", "perceptron"} {
		for _, o := range []percept.Options{{Threshold: "0.2"}, {Positive: "no"}, {Positive: "no", Threshold: "cost=5"}} {
			t.Run(name, func(t *testing.T) { assertAgrees(t, fit(t, "churn", algorithms[name], o, false), strangers(), false) })
		}
	}
	// These rows chose the threshold, and so lie closest to it.
	for seed := range uint64(10) {
		assertAgrees(t, fit(t, "churn", algorithms["mlp"], percept.Options{Threshold: "f1", Holdout: 0.3, Seed: seed}, false), customers(500, 1), false)
	}
}

func TestEncodedRowsStandInForText(t *testing.T) {
	for _, name := range []string{"auto", "perceptron", "rbf"} {
		t.Run(name, func(t *testing.T) {
			assertAgrees(t, fit(t, "tier", algorithms[name], percept.Options{}, true), strangers()[:40], true)
		})
	}
}

func TestMatricesMatchTheRuntime(t *testing.T) {
	const rows, cols = 120, 60
	random := rand.New(rand.NewPCG(1, 2))
	dense, sparse := &data.Dense{Rows: rows, Cols: cols}, &data.Sparse{Rows: rows, Cols: cols, Start: []int{0}}
	var records []percept.Record
	var y []int
	for row := range rows {
		x := make([]float32, cols)
		for _, col := range []int{row % 3, 3 + random.IntN(20), 30 + random.IntN(30)} {
			x[col] = 10 * random.Float32()
			sparse.Index, sparse.Values = append(sparse.Index, int32(col)), append(sparse.Values, x[col])
		}
		dense.Values, sparse.Start = append(dense.Values, x...), append(sparse.Start, len(sparse.Values))
		records, y = append(records, percept.Record{"X": x}), append(y, row%3)
	}
	for _, x := range []data.Matrix{dense, sparse} {
		for _, name := range []string{"auto", "mlp", "dual", "poly", "rbf"} {
			for _, scale := range []percept.Scale{percept.ScaleAuto, percept.ScaleNone} {
				t.Run(fmt.Sprintf("%T/%s/%s", x, name, scale), func(t *testing.T) {
					assertAgrees(t, must(percept.FitMatrix(t.Context(), x, y, algorithms[name], percept.Options{Epochs: 5, Scale: scale})), records, false)
				})
			}
		}
	}
}

func TestTiesFallTheSameWay(t *testing.T) {
	var grid []percept.Record
	for _, a := range []float64{-1000, -30, -1, 0, 1, 30, 1000} {
		for _, b := range []float64{-1000, -30, -1, 0, 1, 30, 1000} {
			grid = append(grid, percept.Record{"a": a, "b": b})
		}
	}
	for _, a := range []percept.Activation{percept.Step, percept.Sign, percept.Identity, percept.Sigmoid, percept.ReLU} {
		t.Run(string(a), func(t *testing.T) {
			assertAgrees(t, byHand(a, nil, []float32{1, -1}), grid, false)
			assertAgrees(t, byHand(a, []string{"no", "yes"}, []float32{1, -1}), grid, false)
			assertAgrees(t, byHand(a, []string{"no", "yes"}, []float32{1, 0}, []float32{0, 1}), grid, false)
			assertAgrees(t, byHand(a, []string{"x", "y", "z"}, []float32{1, 0}, []float32{0, 1}, []float32{1, 1}), grid, false)
		})
	}
	table := must(data.NewTable(data.Numbers("a", []float64{1, 0}), data.Numbers("b", []float64{0, 1}), data.Categories("y", []string{"no", "yes"})))
	for _, p := range []percept.Perceptron{{}, {Rule: percept.OutputRule}, {Kernel: percept.RBF}} {
		assertAgrees(t, must(percept.Fit(t.Context(), table, "y", p, percept.Options{Textbook: true})), grid, false)
	}
}

// fitColumn learns from one column, spelled as a file would.
func fitColumn(t *testing.T, name string, reading data.Options, cell func(row int) any) (m *percept.Model, records []percept.Record) {
	for row := range 400 {
		records = append(records, percept.Record{name: cell(row), "y": row % 7 % 3})
	}
	return must(percept.Fit(t.Context(), must(data.FromRecords(records, reading)), "y", algorithms["mlp"], percept.Options{Epochs: 5})), records
}

func TestColumnsAreReadAsInTraining(t *testing.T) {
	cycle := func(cells ...any) func(int) any { return func(row int) any { return cells[row%len(cells)] } }
	for _, c := range []struct {
		name    string
		reading data.Options
		cell    func(row int) any
	}{
		{"sentinel", data.Options{Missing: []string{"-999", "0"}}, cycle(1.5, -999, 3, 0, 8)},
		{"own words", data.Options{Missing: []string{"none"}, NotMissing: []string{"NA"}}, cycle("NA", "EU", "none", "?", "")},
		{"outliers", data.Options{}, func(row int) any { return cmp.Or(map[int]int{0: 1e8, 9: -1e6}[row], row%50) }},
		{"flag", data.Options{}, cycle("True", "False", "")},
		{"code", data.Options{Types: map[string]data.Type{"code": data.Category}}, cycle("1.0", "2.0", "3.0")},
		{"prediction", data.Options{}, cycle(1, 2.5)}, {"probabilities", data.Options{}, cycle("a", "b")},
		{"constant_0", data.Options{}, cycle(1, 2.5)}, {"unsqueeze_0", data.Options{}, cycle(1, 2.5)}, {"年龄 (岁)", data.Options{}, cycle(1, 2.5)},
	} {
		t.Run(c.name, func(t *testing.T) {
			m, records := fitColumn(t, c.name, c.reading, c.cell)
			assertAgrees(t, m, records, false)
			assertAgrees(t, m, records[:1], false)
		})
	}
}

func TestColumnsMustBeOfOneLength(t *testing.T) {
	m := byHand(percept.Identity, nil, []float32{1, 1})
	for _, lengths := range [][2]int{{0, 0}, {3, 3}, {1, 3}, {2, 4}, {0, 2}} {
		_, err := feed(t, m, []any{make([]float64, lengths[0]), make([]float64, lengths[1])}, false)
		if (err == nil) != (lengths[0] == lengths[1]) {
			t.Errorf("columns of %v rows gave the error %v", lengths, err)
		}
	}
}

func TestDatesAreReadOrRefused(t *testing.T) {
	for _, layout := range []string{
		time.DateOnly, time.DateTime, time.RFC3339Nano, "2006-01-02T15:04-07:00", "2006-01-02 15:04:05-0700", "2006/1/2 15:04",
		"02/01/2006", "2.1.2006 15:04:05.000", "02-01-2006", "1/2/2006 15:04",
	} {
		t.Run(layout, func(t *testing.T) {
			m, records := fitColumn(t, "day", data.Options{}, func(row int) any {
				zone := time.FixedZone("", (row%3-1)*3600)
				return time.Date(1895, 1, 1+row*193, row%24, row%60, row%59, row*1e6, zone).Format(layout)
			})
			assertAgrees(t, m, append(records, percept.Record{"day": "2000-02-29"}, percept.Record{"day": nil}), false)
			for _, bad := range []string{"31 Jan 2024", "2024-13-01", "2023-02-29", "2024-04-31", "2024-01-31 9:00 PM", "13/13/2024"} {
				_, err := run(t, m, []percept.Record{records[0], {"day": bad}}, false)
				assertFails(t, err, `input "day" takes dates like 2024-12-31`)
			}
		})
	}
}

func TestOffsetsAreConvertedToTheColumnsZone(t *testing.T) {
	for _, name := range []string{"Europe/Berlin", "Asia/Kolkata", "UTC"} {
		location := must(time.LoadLocation(name))
		getInstant := func(row int) time.Time { return time.Unix(1_700_000_000+int64(row)*123_457, 0) }
		m, _ := fitColumn(t, "day", data.Options{}, func(row int) any { return getInstant(row).In(location) })
		layouts := []string{time.RFC3339, "2006-01-02 15:04-0700", "2006-01-02 15:04:05-07", time.DateTime, time.DateOnly}
		records := []percept.Record{{"day": "2024-03-31T00:59:59Z"}, {"day": "2024-03-31T01:00:00Z"}, {"day": nil}}
		for row := range 400 {
			zone := time.FixedZone("", (row%47-23)*1800)
			records = append(records, percept.Record{"day": getInstant(row).In(zone).Format(layouts[row%len(layouts)])})
		}
		assertAgrees(t, m, records, false)
	}
}

func TestAnImportedNetworkCanBeExported(t *testing.T) {
	m := must(onnx.ImportFile("testdata/sklearn-classes.onnx", onnx.ImportOptions{Columns: []string{"a", "b", "c", "d"}}))
	assertAgrees(t, m, []percept.Record{{"a": 1, "b": 2, "c": -2, "d": 4}, {"a": 0, "b": 3, "c": -1, "d": 9}}, false)
}
