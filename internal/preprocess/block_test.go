package preprocess

import (
	"testing"

	"github.com/percept/percept/data"
)

func TestAddRecordMatchesEncode(t *testing.T) {
	table := newTable(generateColumnOfEachKind()...)
	encoder := learnDefaultEncoder(t, table.Columns...)
	expected := listDenseRows(encodeColumns(t, encoder, table.Columns...))
	for _, isSparse := range []bool{false, true} {
		block := encoder.NewBlock(isSparse)
		for row := range table.Rows() {
			err := block.AddRecord(table.Select([]int{row}), func(w InputWarning) { t.Errorf("unexpected warning %+v", w) })
			requireNoError(t, err)
		}
		assertEqual(t, listDenseRows(block.writer.getMatrix()), expected)
	}
}

func TestAddRecordReportsOutliersAndUnseenLevels(t *testing.T) {
	encoder := learnDefaultEncoder(t, data.Numbers("x", []float64{1, 2}), data.Categories("c", []string{"a", "b"}))
	record := newTable(data.Numbers("x", []float64{100}), data.Categories("c", []string{"z"}))
	var warnedColumns []string
	err := encoder.NewBlock(false).AddRecord(record, func(w InputWarning) { warnedColumns = append(warnedColumns, w.Column) })
	requireNoError(t, err)
	assertEqual(t, warnedColumns, []string{"x", "c"})
}

func TestAddRecordDoesNotAllocateForNumbersAndKnownLevels(t *testing.T) {
	table := newTable(data.Numbers("x", []float64{1, 2}), data.Categories("c", []string{"a", "b"}))
	block := learnDefaultEncoder(t, table.Columns...).NewBlock(false)
	record := table.Select([]int{1})
	allocationCount := testing.AllocsPerRun(10, func() {
		block.Reset()
		requireNoError(t, block.AddRecord(record, nil))
	})
	assertEqual(t, allocationCount, 0)
}
