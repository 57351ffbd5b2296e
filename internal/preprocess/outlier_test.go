package preprocess

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/numeric"
)

// cleanDistributions draw columns without entry errors.
var cleanDistributions = map[string]func(*rand.Rand) float64{
	"uniform":        func(r *rand.Rand) float64 { return 40 + 160*r.Float64() },
	"normal":         func(r *rand.Rand) float64 { return 1e6 + r.NormFloat64() },
	"lognormal":      func(r *rand.Rand) float64 { return math.Exp(3 + 1.6*r.NormFloat64()) },
	"wide lognormal": func(r *rand.Rand) float64 { return math.Exp(3 * r.NormFloat64()) },
	"pareto":         func(r *rand.Rand) float64 { return math.Exp(r.ExpFloat64()) },
	"rare indicator": func(r *rand.Rand) float64 { return float64(r.IntN(100) / 99) },
	"rare counts":    func(r *rand.Rand) float64 { return math.Floor(r.ExpFloat64() / 3) },
	"mostly zero":    func(r *rand.Rand) float64 { return float64(r.IntN(30)/29) * math.Exp(3+r.NormFloat64()) },
}

func drawValues(draw func(*rand.Rand) float64, count int, seed uint64) []float64 {
	random := rand.New(rand.NewPCG(seed, 1))
	values := make([]float64, count)
	for i := range values {
		values[i] = draw(random)
	}
	return values
}

func TestCleanColumnsRarelyHaveOutliers(t *testing.T) {
	const columnCount, maxFalsePositives = 200, 8
	for name, draw := range cleanDistributions {
		for _, rowCount := range []int{50, 1000} {
			falsePositiveCount := 0
			for seed := range uint64(columnCount) {
				values := drawValues(draw, rowCount, seed)
				if FindFences(values) != nil {
					falsePositiveCount++
				}
			}
			if falsePositiveCount > maxFalsePositives {
				t.Errorf("%s, %d rows: %d of %d columns have outliers", name, rowCount, falsePositiveCount, columnCount)
			}
		}
	}
}

func TestOutliersDoNotChangeTheEncodingOfOtherValues(t *testing.T) {
	for name, draw := range cleanDistributions {
		for _, outliers := range [][]float64{{1e12}, {-1e12}, {1e300, -1e12, 1e15}} {
			clean := drawValues(draw, 2000, 0)
			expected := learnDefaultEncoder(t, data.Numbers("x", clean)).Features[0].Number
			column := data.Numbers("x", slices.Concat(outliers, clean))
			encoder, codes := learnEncoder(t, LearnConfig{}, column)
			assertEqual(t, codes, []diagnostic.Code{InputOutliers})
			assertClose(t, name+" shift", encoder.Features[0].Number.Shift, expected.Shift, 0)
			assertClose(t, name+" spread", encoder.Features[0].Number.Spread, expected.Spread, 0)
			assertEqual(t, encodeAndScale(t, encoder, column)[0], []float32{0, 1})
		}
	}
}

func TestOutliersAreNamedAndCounted(t *testing.T) {
	values := drawValues(cleanDistributions["uniform"], 1000, 0)
	for row := 100; row < 1000; row += 50 {
		values[row] = 1200 + float64(row)
	}
	var message string
	table := newTable(data.Numbers("area", values))
	config := LearnConfig{Report: func(d diagnostic.Diagnostic) { message = d.String() }}
	encoder, err := LearnEncoder(t.Context(), table, table.Columns, dataset.MakeIndices(1000), config)
	requireNoError(t, err)
	const expected = `"area" has 18 outliers, which are treated as missing, such as 1300 at row 101`
	if !strings.Contains(message, expected) {
		t.Errorf("got the message %q, expected %q", message, expected)
	}
	number := encoder.Features[0].Number
	extrapolated := encodeAndScale(t, encoder, data.Numbers("area", []float64{300}))
	assertEqual(t, extrapolated, [][]float32{{float32((300 - number.Shift) / number.Spread), 0}})
}

func TestLiteralEncodingsKeepOutliers(t *testing.T) {
	column := data.Numbers("x", append(drawValues(cleanDistributions["uniform"], 100, 0), 1e9))
	for _, config := range []LearnConfig{{Unscaled: true}, {KeepAllColumns: true}} {
		encoder, codes := learnEncoder(t, config, column)
		assertEqual(t, codes, nil)
		assertEqual(t, encoder.Features[0].Number.Max, 1e9)
	}
}

func TestASampleBoundsTheOutliersOfOtherRows(t *testing.T) {
	sample := data.Numbers("x", drawValues(cleanDistributions["uniform"], 100, 0))
	encoder, _ := learnEncoder(t, LearnConfig{Sampled: true}, sample)
	assertEqual(t, encodeAndScale(t, encoder, data.Numbers("x", []float64{1e9})), [][]float32{{0}})
}

// generateSparseMatrix returns 1,000 rows. Element 0 is in every row, element 299 in four, and each other in about ten.
func generateSparseMatrix() *data.Sparse {
	random := rand.New(rand.NewPCG(1, 1))
	matrix := &data.Sparse{Rows: 1000, Cols: 300, Start: []int{0}}
	for row := range int32(matrix.Rows) {
		matrix.Index = append(matrix.Index, 0, 1+row%99, 100+row%101, 201+row%97)
		if row%333 == 0 {
			matrix.Index = append(matrix.Index, 299)
		}
		for len(matrix.Values) < len(matrix.Index) {
			matrix.Values = append(matrix.Values, float32(random.NormFloat64()))
		}
		matrix.Start = append(matrix.Start, len(matrix.Values))
	}
	return matrix
}

func TestOutliersAreBoundedInTrainingAndHeldOutRows(t *testing.T) {
	const outlier = 1e7
	drawNormal := func(count int) []float64 { return drawValues((*rand.Rand).NormFloat64, count, 0) }
	newDense := func(width, row int) *data.Column {
		values := numeric.Convert[float32](drawNormal(1000 * width))
		values[row*width] = outlier
		return data.Vectors("x", &data.Dense{Rows: 1000, Cols: width, Values: values})
	}
	newSparse := func(entry, row int) *data.Column {
		matrix := generateSparseMatrix()
		matrix.Values[matrix.Start[row]+entry] = outlier
		return data.Vectors("x", matrix)
	}
	for name, newColumn := range map[string]func(row int) *data.Column{
		"number":       func(row int) *data.Column { return data.Numbers("x", slices.Insert(drawNormal(999), row, outlier)) },
		"narrow":       func(row int) *data.Column { return newDense(3, row) },
		"wide":         func(row int) *data.Column { return newDense(MinWideVector, row) },
		"sparse":       func(row int) *data.Column { return newSparse(0, row) },
		"rare element": func(row int) *data.Column { return newSparse(4, row) },
	} {
		for _, outlierRow := range []int{0, 999} {
			column := newColumn(outlierRow)
			rows := dataset.MakeIndices(1000)
			var messages []string
			config := LearnConfig{HeldOutRows: rows[900:]}
			config.Report = func(d diagnostic.Diagnostic) { messages = append(messages, d.String()) }
			encoder, err := LearnEncoder(t.Context(), newTable(column), []*data.Column{column}, rows[:900], config)
			requireNoError(t, err)
			if len(messages) != 1 || !strings.Contains(messages[0], "has an outlier") {
				t.Errorf("%s, row %d: got the messages %q, expected one outlier", name, outlierRow, messages)
			}
			scaled := encodeAndScale(t, encoder, column)
			assertClose(t, name+": largest input of the outlier's row", float64(slices.Max(scaled[outlierRow])), 0, 5)
			if !slices.ContainsFunc(scaled[1:999], func(row []float32) bool { return row[0] < -0.5 }) {
				t.Errorf("%s, row %d: the outlier compressed the other values", name, outlierRow)
			}
		}
	}
}

func TestCleanVectorsHaveNoOutliers(t *testing.T) {
	pixels := &data.Dense{Rows: 500, Cols: 200, Values: make([]float32, 500*200)}
	random := rand.New(rand.NewPCG(1, 1))
	for i := range pixels.Values {
		pixels.Values[i] = float32(random.IntN(256))
		if i%pixels.Cols < 20 { // a border
			pixels.Values[i] = float32(random.IntN(3))
		}
	}
	pixels.Values[0] = 255
	rareTerms := &data.Sparse{Rows: 2000, Cols: 5000, Start: []int{0}}
	for row := range rareTerms.Rows {
		for element := row % 250; element < rareTerms.Cols; element += 250 {
			rareTerms.Index = append(rareTerms.Index, int32(element))
			rareTerms.Values = append(rareTerms.Values, float32(math.Exp(random.NormFloat64())))
		}
		rareTerms.Start = append(rareTerms.Start, len(rareTerms.Values))
	}
	for _, matrix := range []data.Matrix{pixels, generateSparseMatrix(), rareTerms} {
		_, codes := learnEncoder(t, LearnConfig{}, data.Vectors("x", matrix))
		assertEqual(t, codes, nil)
	}
}
