package preprocess

import (
	"math"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/diagnostic"
)

func newTable(columns ...*data.Column) *data.Table { return &data.Table{Columns: columns} }

// learnEncoder learns from all rows of columns, and returns the codes of the diagnostics.
func learnEncoder(t *testing.T, config LearnConfig, columns ...*data.Column) (*Encoder, []diagnostic.Code) {
	t.Helper()
	var codes []diagnostic.Code
	config.Threads = 2
	config.Report = func(d diagnostic.Diagnostic) { codes = append(codes, d.Code) }
	encoder, err := LearnEncoder(t.Context(), newTable(columns...), columns, dataset.MakeIndices(columns[0].Len()), config)
	requireNoError(t, err)
	return encoder, codes
}

func learnDefaultEncoder(t *testing.T, columns ...*data.Column) *Encoder {
	t.Helper()
	encoder, _ := learnEncoder(t, LearnConfig{}, columns...)
	return encoder
}

// encodeColumns returns the encoded matrix, before Encoder.Scaling.
func encodeColumns(t *testing.T, encoder *Encoder, columns ...*data.Column) data.Matrix {
	t.Helper()
	bound, err := encoder.Bind(newTable(columns...))
	requireNoError(t, err)
	matrix, err := bound.Encode(t.Context(), 2)
	requireNoError(t, err)
	return matrix
}

// encodeAndScale returns each row as a learner reads it.
func encodeAndScale(t *testing.T, encoder *Encoder, columns ...*data.Column) [][]float32 {
	t.Helper()
	inputs := encoder.Inputs(encodeColumns(t, encoder, columns...))
	reader := dataset.NewRowReader(encoder.Width())
	var rows [][]float32
	for row := range int32(columns[0].Len()) {
		scaled := reader.Next(&inputs, []int32{row})
		rows = append(rows, densifyRow(scaled.Values, scaled.Index, encoder.Width()))
	}
	return rows
}

func densifyRow(values []float32, indices []int32, width int) []float32 {
	row := make([]float32, width)
	for i, index := range indices {
		row[index] = values[i]
	}
	return row
}

// listDenseRows returns the rows of a dense or a sparse matrix.
func listDenseRows(matrix data.Matrix) [][]float32 {
	rowCount, width := matrix.Dims()
	_, isSparse := matrix.(*data.Sparse)
	rows := make([][]float32, rowCount)
	for i := range rows {
		values, indices := matrix.Row(i)
		rows[i] = values
		if isSparse {
			rows[i] = densifyRow(values, indices, width)
		}
	}
	return rows
}

// repeatCells returns each key of counts as many times as its value.
func repeatCells(counts map[string]int) []string {
	var cells []string
	for cell, count := range counts {
		cells = append(cells, slices.Repeat([]string{cell}, count)...)
	}
	return cells
}

// generateDays returns count consecutive days.
func generateDays(count int) []time.Time {
	days := make([]time.Time, count)
	for i := range days {
		days[i] = time.Date(2024, 3, 1+i, 0, 0, 0, 0, time.UTC)
	}
	return days
}

// generateColumnOfEachKind returns columns of 4 rows, each named after its encoding.
func generateColumnOfEachKind() []*data.Column {
	return []*data.Column{
		data.Numbers("number", []float64{1, 2, 4, math.NaN()}),
		data.Categories("category", []string{"a", "b", "a", ""}),
		data.Dates("date", generateDays(4)),
		data.Texts("text", []string{"north road", "high road", "north gate", "high gate"}),
		data.Vectors("vector", &data.Dense{Rows: 4, Cols: 2, Values: []float32{1, 2, 3, 4, 5, 6, 7, 9}}),
	}
}

func computeDotProduct(a, b []float32) float64 {
	var sum float64
	for i := range a {
		sum += float64(a[i]) * float64(b[i])
	}
	return sum
}

func assertEqual[T any](t *testing.T, actual, expected T) {
	t.Helper()
	if !reflect.DeepEqual(actual, expected) {
		t.Errorf("got %v, expected %v", actual, expected)
	}
}

func assertClose(t *testing.T, name string, actual, expected, tolerance float64) {
	t.Helper()
	if !(math.Abs(actual-expected) <= tolerance) {
		t.Errorf("%s = %g, expected %g ± %g", name, actual, expected, tolerance)
	}
}

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
