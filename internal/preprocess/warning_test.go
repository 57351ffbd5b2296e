package preprocess

import (
	"math"
	"testing"
	"time"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/dataset"
)

// generateEmptyColumns returns the columns of generateColumnOfEachKind with one row of missing cells.
func generateEmptyColumns() []*data.Column {
	nan := float32(math.NaN())
	return []*data.Column{
		data.Numbers("number", []float64{math.NaN()}),
		data.Categories("category", []string{""}),
		data.Dates("date", []time.Time{{}}),
		data.Texts("text", []string{""}),
		data.Vectors("vector", &data.Dense{Rows: 1, Cols: 2, Values: []float32{nan, nan}}),
	}
}

// listWarnedColumns returns the columns with warnings for the only row of table, and checks that a record has the same.
func listWarnedColumns(t *testing.T, encoder *Encoder, table *data.Table) []string {
	t.Helper()
	var tableWarnings, recordWarnings []InputWarning
	bound, err := encoder.Bind(table)
	requireNoError(t, err)
	bound.ReportWarnings([]int32{0}, func(w InputWarning) { tableWarnings = append(tableWarnings, w) })
	err = encoder.NewBlock(false).AddRecord(table, func(w InputWarning) { recordWarnings = append(recordWarnings, w) })
	requireNoError(t, err)
	assertEqual(t, recordWarnings, tableWarnings)
	var names []string
	for _, warning := range tableWarnings {
		names = append(names, warning.Column)
	}
	return names
}

func TestMissingCellsWarnOnlyInColumnsThatWereComplete(t *testing.T) {
	training := newTable(generateColumnOfEachKind()...)
	empty := newTable(generateEmptyColumns()...)
	for _, config := range []LearnConfig{{}, {Unscaled: true}} {
		encoder, _ := learnEncoder(t, config, training.Columns...)
		assertEqual(t, listWarnedColumns(t, encoder, empty), []string{"date", "text", "vector"})
		encoder, _ = learnEncoder(t, config, training.Select([]int{0, 1, 2}).Columns...)
		assertEqual(t, listWarnedColumns(t, encoder, empty), []string{"number", "category", "date", "text", "vector"})
	}
}

func TestOlderFilesInferCompletenessFromIndicatorInputs(t *testing.T) {
	training := newTable(generateColumnOfEachKind()...)
	for rowCount, expected := range map[int][]string{3: {"number", "category", "date"}, 4: {"date"}} {
		encoder := learnDefaultEncoder(t, training.Select([]int{0, 1, 2, 3}[:rowCount]).Columns...)
		for i := range encoder.Features {
			encoder.Features[i].Complete = nil
		}
		assertEqual(t, listWarnedColumns(t, encoder, newTable(generateEmptyColumns()...)), expected)
	}
}

func TestEachProblemOfAColumnIsCountedSeparately(t *testing.T) {
	encoder := learnDefaultEncoder(t, data.Numbers("x", []float64{1, 2}))
	bound, err := encoder.Bind(newTable(data.Numbers("x", []float64{100, math.NaN(), 1, math.NaN()})))
	requireNoError(t, err)
	var counts []int
	bound.ReportWarnings(dataset.MakeIndices(4), func(w InputWarning) { counts = append(counts, w.Cells) })
	assertEqual(t, counts, []int{2, 1})
}
