package preprocess

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/diagnostic"
)

// A Number is encoded as (x - Shift)/Spread. The arithmetic is in float64, because float32 cannot resolve timestamps.
type Number struct {
	Shift  float64 `json:"shift"`
	Spread float64 `json:"spread"`
	Limit  float64 `json:"limit"` // the input is clipped to [-Limit, Limit]
	Fill   float64 `json:"fill"`  // replaces a missing cell
	// Flag adds an indicator input that is 1 where the cell is missing.
	Flag bool `json:"flag,omitempty"`
	// Min and Max are the training range. Both are 0 if it is unknown.
	Min float64 `json:"min"`
	Max float64 `json:"max"`
	// Fences is set if the training data had outliers. A value outside them is encoded as a missing cell.
	Fences *Fences `json:"fences,omitempty"`
	// QuantileMeans are the means of the input in equal ranges of its rank, for explanations. They are nil without scaling.
	QuantileMeans []float32 `json:"quantile_means,omitempty"`
}

// scaledLimit bounds the effect of an outlier on a standardized input. No training value comes near it.
const scaledLimit = 1e5

// NewIdentityNumber returns the encoding that leaves a number unchanged.
func NewIdentityNumber() *Number { return &Number{Spread: 1, Limit: math.MaxFloat32} }

type numberKind struct{}

func (numberKind) describe() kindDescription {
	return kindDescription{name: "number", columnType: data.Number, isTabular: true, isNumeric: true}
}

func (numberKind) getEncoding(feature Feature) (encoding, bool) {
	return feature.Number, feature.Number != nil
}

func (numberKind) addSizeEstimate(estimate *sizeEstimate, _ *data.Column) {
	estimate.width++
	estimate.meanNonZeros++
}

func (numberKind) learn(_ context.Context, input learnInput) (learnResult, error) {
	summary, fences := summarizeInliers(input)
	number := NewIdentityNumber()
	number.Fences = fences
	number.Fill = summary.Mean
	number.Min = summary.Min
	number.Max = summary.Max
	result := learnResult{feature: Feature{Number: number}, meanNonZeros: 1}
	if input.config.Unscaled {
		return result, CheckFloat32Range(input.table, input.column, input.rows)
	}
	number.Shift = summary.Mean
	number.Limit = scaledLimit
	number.Flag = summary.Count < len(input.rows)
	if input.config.Sampled && input.searchesOutliers() && fences == nil { // the other rows are not searched
		number.Fences = newWidestFences(summary)
	}
	switch {
	case summary.Deviation > 0:
		number.Spread = summary.Deviation
	case summary.Count > 0 && number.Flag:
		number.Limit = 0 // the value is constant, so only the missing indicator is informative
	default:
		return learnResult{}, nil
	}
	number.QuantileMeans = number.computeQuantileMeans(input.column, input.rows)
	return result, nil
}

// CheckFloat32Range returns an error with the code Float32Overflow if a value in rows exceeds the float32 range.
func CheckFloat32Range(table *data.Table, column *data.Column, rows []int32) error {
	for _, row := range rows {
		if value := column.Number(int(row)); math.Abs(value) > math.MaxFloat32 {
			err := diagnostic.Errorf(Float32Overflow, "%s, column %q: %g is too large for float32 without scaling",
				table.Where(int(row)), column.Name, value)
			return err.WithRemedy("set %s to auto", diagnostic.Option("Options.Scale"))
		}
	}
	return nil
}

// AsNumbers converts a column of any scalar type to numbers. It returns an error if a cell is not a finite number.
func AsNumbers(table *data.Table, column *data.Column) (*data.Column, error) {
	switch column.Type {
	case data.Number:
		return column, nil
	case data.Vector:
		return nil, fmt.Errorf("column %q holds vectors, expected single numbers", column.Name)
	}
	values := make([]float64, column.Len())
	for row := range values {
		if column.Missing(row) {
			values[row] = math.NaN()
			continue
		}
		value, err := strconv.ParseFloat(column.String(row), 64)
		if err != nil || math.IsInf(value, 0) {
			return nil, fmt.Errorf("%s, column %q: %q is not a number", table.Where(row), column.Name, column.String(row))
		}
		values[row] = value
	}
	return data.Numbers(column.Name, values), nil
}

func (n *Number) width() int {
	if n.Flag {
		return 2
	}
	return 1
}

func (n *Number) effectiveWidth() int { return n.width() }

func (n *Number) formatInputSuffix(inputIndex int) string {
	if inputIndex == 0 {
		return ""
	}
	return " is missing"
}

func (n *Number) prepare() error {
	if !(n.Spread > 0) {
		return fmt.Errorf("spread must be > 0, got %g", n.Spread)
	}
	return nil
}

// isImputed reports whether value is encoded as a missing cell.
func (n *Number) isImputed(value float64) bool { return math.IsNaN(value) || n.Fences.Excludes(value) }

// standardize returns the first input for value, which is NaN if the cell is missing.
func (n *Number) standardize(value float64) float32 {
	if n.isImputed(value) {
		value = n.Fill
	}
	value = (value - n.Shift) / n.Spread
	if value > n.Limit {
		value = n.Limit
	} else if value < -n.Limit {
		value = -n.Limit
	}
	return float32(value)
}

func (n *Number) encode(value float64, out *writer) {
	out.setInput(0, n.standardize(value))
	if n.Flag && n.isImputed(value) {
		out.setInput(1, 1)
	}
}

func (n *Number) clampToTrainingRange(value float64) float64 { return min(max(value, n.Min), n.Max) }

// tryEncodeFirstCell handles a number that is missing or within the training range.
func (n *Number) tryEncodeFirstCell(column *data.Column, out *writer) bool {
	if column.Type != data.Number {
		return false
	}
	value := column.Number(0)
	if n.Min != n.Max && (value < n.Min || value > n.Max) {
		return false
	}
	n.encode(value, out)
	return true
}

func (n *Number) bind(table *data.Table, column *data.Column) (binding, error) {
	numbers, err := AsNumbers(table, column)
	if err != nil {
		return binding{}, err
	}
	result := binding{encodeCell: func(row int, out *writer) { n.encode(numbers.Number(row), out) }}
	if !n.Flag {
		result.encodeStrided = func(dst []float32, stride int, rows []int32) {
			for i, row := range rows {
				dst[i*stride] = n.standardize(numbers.Number(int(row)))
			}
		}
	}
	if summary := numbers.Summary(); n.isFarOutOfRange(summary.Min) || n.isFarOutOfRange(summary.Max) {
		result.needsWarning = func(row int) bool { return n.isFarOutOfRange(numbers.Number(row)) }
		result.describeProblem = func() string {
			return fmt.Sprintf("a value far outside the training range of %.6g to %.6g", n.Min, n.Max)
		}
	}
	return result, nil
}

// isFarOutOfRange reports whether value is an outlier, or is more than three times the training range outside that range.
func (n *Number) isFarOutOfRange(value float64) bool {
	margin := 3 * (n.Max - n.Min)
	return margin > 0 && (value < n.Min-margin || value > n.Max+margin) || n.Fences.Excludes(value)
}

func (n *Number) newReplaySampler(input samplerInput, random *rand.Rand) func(*writer) {
	if input.isUnscaled { // Shift and Spread are not the training mean and deviation
		return func(out *writer) { n.encode(n.sampleUniform(random), out) }
	}
	return func(out *writer) { n.encode(n.sampleNormal(random), out) }
}

func (n *Number) tryEncodeReplaySample(sample replaySample, random *rand.Rand, out *writer) bool {
	switch {
	case n.Flag && random.Float32() < sample.classMeans[1]:
		n.encode(math.NaN(), out)
	case sample.isUnscaled || !n.isBinary():
		n.encode(n.clampToTrainingRange(n.Shift+n.Spread*float64(sample.values[0])), out)
	case n.sampleUniform(random) < n.Shift+n.Spread*float64(sample.classMeans[0]):
		n.encode(n.Max, out)
	default:
		n.encode(n.Min, out)
	}
	return true
}

// isBinary reports whether a standardized number took only the values Min and Max in training.
// Only then does its variance reach the Bhatia-Davis bound, (mean - Min)(Max - mean).
func (n *Number) isBinary() bool {
	return n.Spread*n.Spread > 0.999*(n.Shift-n.Min)*(n.Max-n.Shift)
}

// sampleUniform draws uniformly from the training range.
func (n *Number) sampleUniform(random *rand.Rand) float64 {
	fraction := random.Float64()
	return n.Min*(1-fraction) + n.Max*fraction
}

// sampleNormal draws from the normal distribution with mean Shift and deviation Spread, clamped to the training range.
func (n *Number) sampleNormal(random *rand.Rand) float64 {
	random.Float64() // unused, but seeded results depend on the position in the random stream
	return n.clampToTrainingRange(n.Shift + n.Spread*random.NormFloat64())
}
