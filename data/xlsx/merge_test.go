package xlsx_test

import (
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/read/readtest"
)

func TestMergedCells(t *testing.T) {
	book := excelize.NewFile()
	addSheet(t, book, "Sheet1",
		[]any{"Sales report"},
		[]any{"region", "Sales", nil, "Cost"},
		[]any{nil, 2023, 2024, 2023, 2024},
		[]any{"north", 1.5, 2, 3, 4},
		[]any{nil, 5.5, 9, 7, 2},
		[]any{"south", 0.5, 1, 6, 8},
	)
	for first, last := range map[string]string{"B1": "F1", "B2": "B3", "C2": "D2", "E2": "F2", "B4": "B5"} {
		must(t, book.MergeCell("Sheet1", first, last))
	}
	table, err := read(t, book, data.Options{})
	readtest.Check(t, table, err, "region category north|north|south; Sales 2023 number 1.5|5.5|0.5; Sales 2024 number 2|9|1; "+
		"Cost 2023 number 3|7|6; Cost 2024 number 4|2|8")
}
