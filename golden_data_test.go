package percept_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/percept/percept/data"
)

// A goldenSchema selects the input columns of a synthetic table. Any change to the generator changes the golden hashes.
type goldenSchema struct {
	rowCount    int
	seed        uint64
	numberCount int  // number columns "x0", "x1", ...
	levelCount  int  // distinct values of the category column "level"
	denseWidth  int  // width of the dense vector column "dense"
	sparseWidth int  // width of the sparse vector column "sparse"
	hasText     bool // text column "text"
	hasDate     bool // date column "date"
	hasMissing  bool // missing cells in "x0", in "dense" and in the target "value"
	classCount  int  // classes of the target "class"; 3 if zero
}

// goldenTargets lists the target columns that goldenSchema.generateTable can produce.
var goldenTargets = []string{"class", "binary", "label", "value", "value2", "count"}

// generateTable returns the schema's inputs and the named columns, which are from goldenTargets or "weight".
// Every column is a noisy function of the same two latent variables.
func (s goldenSchema) generateTable(columnNames ...string) *data.Table {
	random := rand.New(rand.NewPCG(s.seed, 1))
	latents := make([][2]float64, s.rowCount)
	for row := range latents {
		latents[row] = [2]float64{random.Float64(), random.Float64()}
	}
	g := columnGenerator{random: random, latents: latents}
	table := &data.Table{Columns: s.generateInputs(g)}
	for _, name := range columnNames {
		table.Columns = append(table.Columns, s.generateTarget(g, name))
	}
	return table
}

func (s goldenSchema) generateInputs(g columnGenerator) []*data.Column {
	var columns []*data.Column
	for index := range s.numberCount {
		values := generateCells(g, func(latent [2]float64) float64 {
			return math.Round(100*float64(1+index%4)*(latent[index%2]-0.5+g.drawNoise())) / 100
		})
		if s.hasMissing && index == 0 {
			setMissing(values, 11)
		}
		columns = append(columns, data.Numbers(fmt.Sprint("x", index), values))
	}
	if s.levelCount > 0 {
		columns = append(columns, data.Categories("level", generateCells(g, func(latent [2]float64) string {
			return fmt.Sprint("k", g.drawBucket(latent[1], s.levelCount))
		})))
	}
	if s.hasText {
		columns = append(columns, data.Texts("text", generateCells(g, g.drawText)))
	}
	if s.hasDate {
		columns = append(columns, data.Dates("date", generateCells(g, func(latent [2]float64) time.Time {
			return time.Date(2020, 1, 1, g.drawBucket(latent[0], 20_000), 0, 0, 0, time.UTC)
		})))
	}
	if s.denseWidth > 0 {
		matrix := g.generateDense(s.denseWidth)
		if s.hasMissing {
			setMissing(matrix.Values, 23)
		}
		columns = append(columns, data.Vectors("dense", matrix))
	}
	if s.sparseWidth > 0 {
		columns = append(columns, data.Vectors("sparse", g.generateSparse(s.sparseWidth)))
	}
	return columns
}

func (s goldenSchema) generateTarget(g columnGenerator, name string) *data.Column {
	switch name {
	case "class":
		return data.Categories(name, generateCells(g, func(latent [2]float64) string {
			return fmt.Sprint("c", g.drawBucket(latent[0], max(s.classCount, 3)))
		}))
	case "binary":
		return data.Numbers(name, generateCells(g, func(latent [2]float64) float64 {
			return float64(g.drawBucket(latent[0]*latent[1]+0.15, 2))
		}))
	case "label":
		return data.Numbers(name, generateCells(g, func(latent [2]float64) float64 {
			return float64(g.drawBucket(latent[1], 2))
		}))
	case "value":
		values := generateCells(g, func(latent [2]float64) float64 { return 10 + 5*(latent[0]*latent[1]+g.drawNoise()) })
		if s.hasMissing {
			setMissing(values, 17)
		}
		return data.Numbers(name, values)
	case "value2":
		return data.Numbers(name, generateCells(g, func(latent [2]float64) float64 {
			return latent[0] - latent[1] + g.drawNoise()
		}))
	case "count":
		return data.Numbers(name, generateCells(g, func(latent [2]float64) float64 {
			return float64(g.drawBucket(latent[0], 9))
		}))
	case "weight":
		return data.Numbers(name, generateCells(g, func([2]float64) float64 { return float64(1+g.random.IntN(6)) / 2 }))
	}
	panic(fmt.Sprintf("column %q is not \"weight\" or one of %v", name, goldenTargets))
}

// setMissing sets every stride-th value to NaN.
func setMissing[T float32 | float64](values []T, stride int) {
	for index := stride; index < len(values); index += stride {
		values[index] = T(math.NaN())
	}
}

// A columnGenerator draws cells from the latent variables of each row, which are uniform in [0, 1).
type columnGenerator struct {
	random  *rand.Rand
	latents [][2]float64
}

func generateCells[T any](g columnGenerator, drawCell func(latent [2]float64) T) []T {
	cells := make([]T, len(g.latents))
	for row, latent := range g.latents {
		cells[row] = drawCell(latent)
	}
	return cells
}

// drawNoise returns a uniform value in [-0.125, 0.125).
func (g columnGenerator) drawNoise() float64 { return (g.random.Float64() - 0.5) / 4 }

// drawBucket adds noise to value and quantizes it to an index in [0, bucketCount).
func (g columnGenerator) drawBucket(value float64, bucketCount int) int {
	return min(int(math.Abs(value+g.drawNoise())*float64(bucketCount)), bucketCount-1)
}

func (g columnGenerator) drawText(latent [2]float64) string {
	words := make([]string, 3+g.random.IntN(4))
	for index := range words {
		word := g.drawBucket(latent[index%2], 60) + 60*(index%2)
		words[index] = fmt.Sprintf("%co%c", 'a'+word/10, 'k'+word%10)
	}
	return strings.Join(words, " ")
}

func (g columnGenerator) generateDense(width int) *data.Dense {
	matrix := &data.Dense{Rows: len(g.latents), Cols: width}
	for _, latent := range g.latents {
		for column := range width {
			matrix.Values = append(matrix.Values, float32(latent[column%2]-0.5+8*g.drawNoise()))
		}
	}
	return matrix
}

func (g columnGenerator) generateSparse(width int) *data.Sparse {
	const nonZeroCount = 4
	matrix := &data.Sparse{Rows: len(g.latents), Cols: width, Start: []int{0}}
	blockWidth := width / nonZeroCount
	for _, latent := range g.latents {
		for block := range nonZeroCount {
			matrix.Index = append(matrix.Index, int32(block*blockWidth+g.drawBucket(latent[block%2], blockWidth)))
			matrix.Values = append(matrix.Values, float32(1+g.drawNoise()))
		}
		matrix.Start = append(matrix.Start, len(matrix.Values))
	}
	return matrix
}

// withRows returns the schema with another row count.
func (s goldenSchema) withRows(rowCount int) goldenSchema {
	s.rowCount = rowCount
	return s
}

// listIndices returns start, start+stride, ... up to but excluding end.
func listIndices(start, end, stride int) []int {
	var indices []int
	for index := start; index < end; index += stride {
		indices = append(indices, index)
	}
	return indices
}

// extractRecord returns one row of table as a record.
func extractRecord(table *data.Table, row int) map[string]any {
	record := map[string]any{}
	for _, column := range table.Columns {
		switch column.Type {
		case data.Vector:
			values, indices := column.Matrix().Row(row)
			vector := slices.Clone(values)
			if indices != nil {
				vector = make([]float32, column.Width)
				for term, index := range indices {
					vector[index] = values[term]
				}
			}
			record[column.Name] = vector
		case data.Number:
			record[column.Name] = column.Number(row)
		default:
			record[column.Name] = column.String(row)
		}
	}
	return record
}
