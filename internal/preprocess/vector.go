package preprocess

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/split"
)

// A Vector is copied unchanged. Encoder.Scaling standardizes it when a learner reads a row, so that a matrix needs no copy.
type Vector struct {
	Width int `json:"width"`
}

// MinWideVector is the width from which a vector is treated as one signal, such as an image, not as separate measurements.
const MinWideVector = 128

type vectorKind struct{}

func (vectorKind) describe() kindDescription {
	return kindDescription{name: "vector", columnType: data.Vector, isNumeric: true}
}

func (vectorKind) getEncoding(feature Feature) (encoding, bool) {
	return feature.Vector, feature.Vector != nil
}

func (vectorKind) addSizeEstimate(estimate *sizeEstimate, column *data.Column) {
	switch matrix := column.Matrix().(type) {
	case *data.Sparse:
		estimate.width += float64(matrix.Cols)
		estimate.meanNonZeros += float64(len(matrix.Values)) / float64(max(matrix.Rows, 1))
	case *data.Dense:
		estimate.width += float64(matrix.Cols)
		estimate.meanNonZeros += float64(matrix.Cols)
	}
}

func (vectorKind) learn(_ context.Context, input learnInput) (learnResult, error) {
	const densitySampleSize = 2000
	matrix := input.column.Matrix()
	_, width := matrix.Dims()
	if width == 0 {
		return learnResult{}, nil
	}
	sampleRows := split.Sample(input.rows, densitySampleSize)
	nonZeroCount := 0
	for _, row := range sampleRows {
		values, _ := matrix.Row(int(row))
		for _, value := range values {
			if value != 0 {
				nonZeroCount++
			}
		}
	}
	return learnResult{
		feature:      Feature{Vector: &Vector{Width: width}},
		meanNonZeros: float64(nonZeroCount) / float64(len(sampleRows)),
	}, nil
}

// learnVectorScaling returns the scaling that standardizes the inputs of the vector features
// and leaves the others unchanged. It returns nil if it would change nothing.
func (e *Encoder) learnVectorScaling(table *data.Table, rows []int32, config LearnConfig) *dataset.Scaling {
	scaling := &dataset.Scaling{}
	isNeeded := false
	for _, feature := range e.Features {
		var column *data.Column
		if feature.Vector != nil {
			columnIndex := slices.IndexFunc(table.Columns, func(c *data.Column) bool { return c.Name == feature.Column })
			column = table.Columns[columnIndex]
		}
		if column == nil || config.Unscaled && !matrixHasNaN(column.Matrix()) {
			for range feature.Width() {
				scaling.Add(0, 0, 1, math.MaxFloat32)
			}
			continue
		}
		isNeeded = true
		addVectorScaling(scaling, learnInput{table: table, column: column, rows: rows, config: config}, e.Sparse)
	}
	if !isNeeded {
		return nil
	}
	return scaling
}

// addVectorScaling appends an input to scaling for each element of a vector. A missing element is replaced by its mean.
func addVectorScaling(scaling *dataset.Scaling, input learnInput, isSparse bool) {
	config := input.config
	elements := summarizeMatrix(input.column.Matrix(), input.rows, config.Threads)
	var clippedElements []int
	if input.searchesOutliers() {
		clippedElements = clipVectorOutliers(input, elements, isSparse)
	}
	firstInput := len(scaling.Limit)
	var pooledDeviation float64
	if !isSparse {
		pooledDeviation = computePooledDeviation(elements)
	}
	maxMagnitude := 0.0
	for _, element := range elements {
		maxMagnitude = max(maxMagnitude, element.getMagnitude())
	}
	for _, element := range elements {
		mean := float32(element.Mean)
		switch {
		case config.Unscaled:
			scaling.Add(mean, 0, 1, math.MaxFloat32)
		case isSparse && config.Sampled && element.Min == element.Max: // too rare to occur in the sample
			scaling.Add(mean, 0, invertSpread(maxMagnitude), scaledLimit)
		case isSparse: // max-abs scaling preserves the zeros
			scaling.Add(mean, 0, invertSpread(element.getMagnitude()), scaledLimit)
		default:
			scaling.Add(mean, mean, invertSpread(cmp.Or(pooledDeviation, element.Deviation)), scaledLimit)
		}
	}
	for _, i := range clippedElements {
		shift := float64(scaling.Shift[firstInput+i])
		maxDistance := max(elements[i].Max-shift, shift-elements[i].Min)
		scaling.Limit[firstInput+i] = float32(maxDistance) * scaling.Scale[firstInput+i]
	}
}

// computePooledDeviation returns one deviation for a wide vector whose elements have similar ranges, as pixels and
// embeddings do, and otherwise 0. Standardizing each element separately would amplify a nearly constant pixel.
func computePooledDeviation(elements []ColumnSummary) float64 {
	if len(elements) < MinWideVector {
		return 0
	}
	ranges := make([]float64, len(elements))
	var meanVariance float64
	for i, element := range elements {
		ranges[i] = element.Max - element.Min
		meanVariance += element.Deviation * element.Deviation / float64(len(elements))
	}
	slices.Sort(ranges)
	if lowerQuartile := ranges[len(ranges)/4]; lowerQuartile < ranges[len(ranges)-1]/4 {
		return 0
	}
	return math.Sqrt(meanVariance)
}

func matrixHasNaN(matrix data.Matrix) bool {
	rowCount, _ := matrix.Dims()
	for row := range rowCount {
		if values, _ := matrix.Row(row); HasNaN(values) {
			return true
		}
	}
	return false
}

func (v *Vector) width() int { return v.Width }

func (v *Vector) effectiveWidth() int { return v.Width }

func (*Vector) formatInputSuffix(inputIndex int) string { return strconv.Itoa(inputIndex + 1) }

func (*Vector) prepare() error { return nil }

func (*Vector) tryEncodeFirstCell(*data.Column, *writer) bool { return false }

func (v *Vector) bind(_ *data.Table, column *data.Column) (binding, error) {
	if column.Type != data.Vector {
		return binding{}, fmt.Errorf("column %q holds a %s, expected a vector of %d numbers", column.Name, column.Type, v.Width)
	}
	matrix := column.Matrix()
	if _, width := matrix.Dims(); width != v.Width {
		return binding{}, fmt.Errorf("column %q has %d numbers per row, but the model was trained on %d",
			column.Name, width, v.Width)
	}
	return binding{encodeCell: func(row int, out *writer) { out.setInputs(matrix.Row(row)) }}, nil
}

// isSingleVector reports whether the encoder's only feature is a vector.
func (e *Encoder) isSingleVector() bool { return len(e.Features) == 1 && e.Features[0].Vector != nil }

// stackColumns returns the non-target columns of table as one vector column. They must be exactly width columns of numbers.
func stackColumns(table *data.Table, width int) (*data.Column, error) {
	columns := slices.DeleteFunc(slices.Clone(table.Columns), func(c *data.Column) bool { return c.Target })
	if len(columns) != width {
		return nil, fmt.Errorf("its %d other columns are not the %d numbers of that vector", len(columns), width)
	}
	for i, column := range columns { // a reader leaves unexpected columns as categories
		numbers, err := AsNumbers(table, column)
		if err != nil {
			return nil, err
		}
		columns[i] = numbers
	}
	matrix := &data.Dense{Rows: table.Rows(), Cols: width, Values: make([]float32, table.Rows()*width)}
	for i := range matrix.Values {
		matrix.Values[i] = float32(columns[i%width].Number(i / width))
	}
	return data.Vectors("X", matrix), nil
}

// newReplaySampler draws each element from a normal distribution with its training mean and deviation, or from an
// exponential distribution with that mean if the deviation is unknown. Without means, all elements are 0.
func (v *Vector) newReplaySampler(input samplerInput, random *rand.Rand) func(*writer) {
	if input.means == nil {
		return func(*writer) {}
	}
	return func(out *writer) {
		for i, mean := range input.means[:v.Width] {
			if input.isUnscaled || input.scales[i] == 0 {
				out.setInput(i, mean*float32(random.ExpFloat64()))
			} else {
				out.setInput(i, mean+float32(random.NormFloat64())/input.scales[i])
			}
		}
	}
}

func (v *Vector) tryEncodeReplaySample(sample replaySample, _ *rand.Rand, out *writer) bool {
	out.setInputs(sample.values[:v.Width], nil)
	return true
}
