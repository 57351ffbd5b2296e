package data_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/read/readcode"
	"github.com/percept/percept/internal/read/typing"
)

func TestEveryBatchHasADiagnosticForEachNote(t *testing.T) {
	rows := numberedRows("a,b,c,d\n", "%d,%v,%d,%d\n")
	for name, batching := range map[string]data.Batching{
		"one batch":            {Whole: 1 << 30},
		"a share of one batch": {Whole: 1 << 30, Share: 1, Shares: 2},
		"more than one batch":  {Whole: 1000},
	} {
		t.Run(name, func(t *testing.T) {
			var codes []diagnostic.Code
			for batch, err := range data.ReadBatches(partsOf(rows, "a,b,c,d\n"), batching) {
				if err != nil {
					t.Fatal(err)
				}
				var texts []string
				for _, note := range batch.Diagnostics {
					texts = append(texts, note.String())
					codes = append(codes, note.Code)
				}
				if !slices.Equal(texts, batch.Notes) {
					t.Errorf("Diagnostics are %q, but Notes are %q", texts, batch.Notes)
				}
			}
			if !slices.Contains(codes, readcode.InferredLayout) || !slices.Contains(codes, readcode.SkippedFile) {
				t.Errorf("got the codes %v, expected those of the layout and of the skipped file", codes)
			}
		})
	}
}

func TestRecordRendererReplacesRemediesThatNeedOptions(t *testing.T) {
	number := data.Field{Name: "v", Type: data.Number}
	date := data.Field{Name: "v", Type: data.Date}
	for _, c := range []struct {
		field data.Field
		value string
		code  diagnostic.Code
	}{
		{field: number, value: "big", code: readcode.NotNumber},
		{field: number, value: "3 kg", code: readcode.UnexpectedUnit},
		{field: number, value: "1,234", code: readcode.AmbiguousNumber},
		{field: date, value: "soon", code: readcode.NotDate},
		{field: date, value: "01/02/2024", code: readcode.AmbiguousDate},
	} {
		reader, err := data.NewRecordReader([]data.Field{c.field})
		if err != nil {
			t.Fatal(err)
		}
		_, err = reader.Read(map[string]any{"v": c.value}, 0)
		err = typing.RecordRenderer.RenderError(err)
		remedy, found := typing.RecordRenderer.Remedies[c.code]
		if !diagnostic.HasCode(err, c.code) || !found || !strings.HasSuffix(err.Error(), remedy) {
			t.Errorf("%q: got %v, expected the code %s and the remedy %q", c.value, err, c.code, remedy)
		}
	}
}
