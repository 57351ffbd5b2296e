package onnx

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/percept/percept"
	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/nn"
	"github.com/percept/percept/internal/preprocess"
)

func TestEveryLayerKindHasAnONNXForm(t *testing.T) {
	for _, kind := range nn.LayerKinds() {
		if layerExporters[kind] == nil {
			t.Errorf("the layer kind %q is missing from layerExporters", kind)
		}
	}
}

// The graph of a text column takes encoded rows, since ONNX has no operator for its hashes.
func TestEveryEncodingButTextHasAnONNXForm(t *testing.T) {
	const csv = "y,number,category,date,vector,text\n" +
		"a,1.5,red,2024-01-01,[1 2],one two three\nb,2.5,blue,2024-02-02,[3 5],one two four\n"
	types := map[string]data.Type{"category": data.Category, "text": data.Text}
	table, err := data.Read(strings.NewReader(csv), "t.csv", data.Options{Types: types})
	if err != nil {
		t.Fatal(err)
	}
	for _, kind := range preprocess.EncodingKinds() {
		column, err := table.Find(kind)
		if err != nil || column.Type.String() != kind {
			t.Fatalf("the test table needs a column of the kind %q: %v", kind, err)
		}
		pair := &data.Table{Columns: []*data.Column{table.Columns[0], column}}
		model, err := percept.Fit(t.Context(), pair, "y", percept.Perceptron{}, percept.Options{Epochs: 1})
		if err != nil {
			t.Fatal(err)
		}
		var expected error
		if kind == "text" {
			expected = ErrNeedsEncoded
		}
		if err := Export(io.Discard, model, ExportOptions{}); !errors.Is(err, expected) {
			t.Errorf("%s: got %v, expected %v", kind, err, expected)
		}
	}
}
