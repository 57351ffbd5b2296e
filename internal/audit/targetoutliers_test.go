package audit

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/dataset"
)

// A distribution draws one value.
type distribution func(random *rand.Rand) float64

func (d distribution) sample(count int, seed uint64) []float64 {
	random := rand.New(rand.NewPCG(seed, 7))
	values := make([]float64, count)
	for i := range values {
		values[i] = d(random)
	}
	return values
}

func drawPrice(random *rand.Rand) float64 {
	return 80_000 + 320_000*random.Float64() + 10_000*float64(random.IntN(6)) + 10_000*random.NormFloat64()
}

func newLognormal(sigma float64) distribution {
	return func(random *rand.Rand) float64 { return 1000 * math.Exp(sigma*random.NormFloat64()) }
}

func newPareto(alpha float64) distribution {
	return func(random *rand.Rand) float64 { return 1000 * math.Exp(random.ExpFloat64()/alpha) }
}

func newPoisson(mean float64) distribution {
	return func(random *rand.Rand) (count float64) {
		for elapsed := random.ExpFloat64(); elapsed < mean; elapsed += random.ExpFloat64() {
			count++
		}
		return count
	}
}

// newMixture draws from rare with the given probability, and otherwise from common.
func newMixture(common distribution, probability float64, rare distribution) distribution {
	return func(random *rand.Rand) float64 {
		if random.Float64() < probability {
			return rare(random)
		}
		return common(random)
	}
}

func drawZero(*rand.Rand) float64 { return 0 }

func drawHighLevel(random *rand.Rand) float64 { return 2500 + random.Float64() }

func drawRefund(random *rand.Rand) float64 { return -newLognormal(1)(random) / 5 }

func findOutlierRows(values []float64, inputs ...*data.Column) []int32 {
	rows, _ := Targets{Values: values, ColumnCount: 1}.FindTargetOutliers(dataset.MakeIndices(len(values)), 0, inputs, 1)
	return rows
}

func TestCleanTargetsHaveNoOutliers(t *testing.T) {
	const seedCount = 100
	for name, draw := range map[string]distribution{
		"normal":          (*rand.Rand).NormFloat64,
		"prices":          drawPrice,
		"lognormal 1":     newLognormal(1),
		"lognormal 2.5":   newLognormal(2.5),
		"Pareto 1.2":      newPareto(1.2),
		"Pareto 2.5":      newPareto(2.5),
		"Cauchy":          func(random *rand.Rand) float64 { return random.NormFloat64() / random.NormFloat64() },
		"claims":          newMixture(drawZero, 0.1, newLognormal(1.5)),
		"rare claims":     newMixture(drawZero, 0.01, newPareto(1.5)),
		"rare counts":     newPoisson(0.1),
		"counts":          newPoisson(3),
		"whole degrees":   func(random *rand.Rand) float64 { return math.Round(4 + 2*random.NormFloat64()) },
		"closed days":     newMixture(newLognormal(0.01), 0.03, drawZero),
		"a second regime": newMixture(newLognormal(0.1), 0.03, drawHighLevel),
		"refunds":         newMixture(newLognormal(1.5), 0.02, drawRefund),
	} {
		for _, rowCount := range []int{25, 100, 1000} {
			if rowCount < 1000 && (name == "closed days" || name == "a second regime") { // a few such rows are outliers
				continue
			}
			flaggedCount := 0
			for seed := range uint64(seedCount) {
				flaggedCount += min(len(findOutlierRows(draw.sample(rowCount, seed))), 1)
			}
			if flaggedCount > 1 && rowCount == 1000 || flaggedCount > 4 {
				t.Errorf("%s: %d of %d samples of %d rows have outliers", name, flaggedCount, seedCount, rowCount)
			}
		}
	}
}

func TestWildTargetsAreFound(t *testing.T) {
	multiplyBy := func(factor float64) func(float64) float64 {
		return func(value float64) float64 { return factor * value }
	}
	replaceBy := func(sentinel float64) func(float64) float64 { return func(float64) float64 { return sentinel } }
	for _, c := range []struct {
		name                   string
		draw                   distribution
		corrupt                func(float64) float64
		outlierCount, rowCount int
	}{
		{"3 typos", drawPrice, multiplyBy(1000), 3, 1000},
		{"1 typo", drawPrice, multiplyBy(100), 1, 1000},
		{"1 typo in few rows", drawPrice, multiplyBy(1000), 1, 30},
		{"extra digits", drawPrice, func(value float64) float64 { return 10 * max(value, 150_000) }, 3, 1000},
		{"1 typo in 50", drawPrice, multiplyBy(100), 20, 1000},
		{"wrong signs", drawPrice, multiplyBy(-1), 20, 1000},
		{"negative typos", drawPrice, multiplyBy(-1000), 3, 1000},
		{"a near sentinel", drawPrice, replaceBy(-9999), 3, 1000},
		{"sentinels among claims", newMixture(drawZero, 0.3, newLognormal(1.5)), replaceBy(-9999), 20, 1000},
		{"sentinels around 0", (*rand.Rand).NormFloat64, replaceBy(-9999), 20, 1000},
		{"sentinels among counts", newPoisson(2), replaceBy(999), 3, 1000},
		{"typos in a skewed target", newLognormal(0.6), multiplyBy(1000), 3, 1000},
		{"typos among many rows", drawPrice, multiplyBy(1000), 90, 30_000},
	} {
		for seed := range uint64(10) {
			values := c.draw.sample(c.rowCount, seed)
			var expected []int32
			for row := range int32(c.outlierCount) {
				values[row] = c.corrupt(values[row])
				expected = append(expected, row)
			}
			input := data.Numbers("x", distribution(drawPrice).sample(c.rowCount, 100+seed))
			if rows := findOutlierRows(values, input); !slices.Equal(rows, expected) {
				t.Errorf("%s, seed %d: got the rows %v, expected the first %d", c.name, seed, rows, c.outlierCount)
			}
		}
	}
}

func TestLargeTargetsThatAnInputExplainsAreKept(t *testing.T) {
	const rowCount, period = 2000, 365
	values := distribution(drawPrice).sample(rowCount, 1)
	sizes := distribution(drawPrice).sample(rowCount, 2)
	bands := slices.Clone(sizes)
	levels := make([]string, rowCount)
	dates := make([]time.Time, rowCount)
	dense := &data.Dense{Rows: rowCount, Cols: 2, Values: make([]float32, 2*rowCount)}
	sparse := &data.Sparse{Rows: rowCount, Cols: 1000, Start: []int{0}}
	for row := range rowCount {
		levels[row] = fmt.Sprint("store ", row%40)
		dates[row] = time.Date(2021, 1, 1+row, 0, 0, 0, 0, time.UTC)
		entry := int32(1 + row%999)
		if row%period == 20 {
			values[row] *= 100
			sizes[row] *= 100
			bands[row] = 250_000 + float64(row)
			levels[row] = "wholesale"
			dense.Values[2*row+1] = 1
			entry = 0
		}
		sparse.Index = append(sparse.Index, entry)
		sparse.Values = append(sparse.Values, 1)
		sparse.Start = append(sparse.Start, row+1)
	}
	if rows := findOutlierRows(values); len(rows) != 6 {
		t.Fatalf("without inputs, got the rows %v, expected 6", rows)
	}
	values[7] *= 1000
	for _, input := range []*data.Column{
		data.Numbers("size", sizes), data.Numbers("band", bands), data.Categories("level", levels),
		data.Vectors("dense", dense), data.Vectors("sparse", sparse),
	} {
		if rows := findOutlierRows(values, input); !slices.Equal(rows, []int32{7}) {
			t.Errorf("%s: got the rows %v, expected only the typo in row 7", input.Name, rows)
		}
	}
	values[7] /= 1000
	if rows := findOutlierRows(values, data.Dates("date", dates)); len(rows) != 0 {
		t.Errorf("a yearly peak: got the rows %v, expected none", rows)
	}
}

func TestFencesOfASampleSeparateTyposFromTheWholeTail(t *testing.T) {
	const sampleSize, growth = 2000, 20
	for _, draw := range []distribution{drawPrice, newLognormal(0.5), newPareto(1.5)} {
		values := draw.sample(sampleSize*growth, 3)
		_, fences := Targets{Values: values, ColumnCount: 1}.FindTargetOutliers(dataset.MakeIndices(sampleSize), 0, nil, growth)
		if slices.ContainsFunc(values, fences.Excludes) || !fences.Excludes(1e6*slices.Max(values)) {
			t.Errorf("got the fences %v for values from %g to %g", fences, slices.Min(values), slices.Max(values))
		}
	}
}
