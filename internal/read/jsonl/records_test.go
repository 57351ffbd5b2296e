package jsonl_test

import (
	"testing"

	"github.com/percept/percept/internal/read/draft"
	"github.com/percept/percept/internal/read/jsonl"
)

func TestACellNeedsNoMemoryOfItsOwn(t *testing.T) {
	var records jsonl.Records
	if _, err := records.Parse([]byte(`{"a": 1.5, "b": 20, "c": null}`)); err != nil {
		t.Fatal(err)
	}
	var sheet draft.Sheet
	allocations := testing.AllocsPerRun(1000, func() {
		if err := records.Add(&sheet, 0); err != nil {
			t.Fatal(err)
		}
		sheet.Rows++
	})
	if allocations > 0 {
		t.Errorf("a record takes %v allocations", allocations)
	}
}
