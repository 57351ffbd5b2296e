package preprocess

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/split"
)

// ReplayStatistics is a low-rank Gaussian approximation of some dense encoded rows, such as those of one class.
// It stores no row: each of its vectors is a sum over several.
type ReplayStatistics struct {
	Rows int // the number of rows that it approximates
	// Vectors is the mean, followed by some directions of the same length. The mean plus a standard normal multiple
	// of each direction has approximately the covariance of the rows. It is nil if there were too few rows.
	Vectors []float32
}

// minRowsPerSum is the minimum number of rows in any sum that can be recovered from ReplayStatistics.
const minRowsPerSum = 5

// ReplayExamples are dense encoded rows and their classes.
type ReplayExamples struct {
	Inputs       *dataset.Inputs
	Rows         []int32
	Labels       []int32   // indexed by row; nil puts all rows in class 0
	ClassCount   int       // 1 without labels
	FeatureMeans []float32 // replaces missing inputs
}

func (e ReplayExamples) getClass(row int32) int32 {
	if e.Labels == nil {
		return 0
	}
	return e.Labels[row]
}

// ComputeStatistics returns the statistics of each class.
// Together they store at most valueBudget numbers, or only the means if those exceed it.
func (e ReplayExamples) ComputeStatistics(valueBudget int) []ReplayStatistics {
	const (
		maxDirections      = 32
		totalSampleSize    = 2000
		minClassSampleSize = 8 * minRowsPerSum
	)
	rowsByClass := make([][]int32, e.ClassCount)
	for _, row := range e.Rows {
		class := e.getClass(row)
		rowsByClass[class] = append(rowsByClass[class], row)
	}
	vectorsPerClass := valueBudget / e.ClassCount / len(e.FeatureMeans)
	directionCount := min(max(vectorsPerClass-1, 0), maxDirections)
	statistics := make([]ReplayStatistics, e.ClassCount)
	for class, classRows := range rowsByClass {
		statistics[class].Rows = len(classRows)
		// The sample is stratified, since a uniform one could miss a rare class.
		sample := split.Sample(classRows, max(len(classRows)*totalSampleSize/len(e.Rows), minClassSampleSize))
		if len(sample) >= minRowsPerSum {
			statistics[class].Vectors = e.computeVectors(sample, min(directionCount, len(sample)/(2*minRowsPerSum)))
		}
	}
	return statistics
}

// computeVectors returns ReplayStatistics.Vectors for rows, which it shuffles. It adds each row's
// residual from the mean to one of the directions, with a negative sign for half of a direction's rows.
func (e ReplayExamples) computeVectors(rows []int32, directionCount int) []float32 {
	width := len(e.FeatureMeans)
	vectors := make([]float32, (1+directionCount)*width)
	mean := vectors[:width]
	copy(mean, e.FeatureMeans)
	for _, row := range rows {
		e.addResidual(mean, row, e.FeatureMeans, 1/float64(len(rows)))
	}
	random := rand.New(rand.NewPCG(1, 1))
	random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	if directionCount == 0 {
		return vectors
	}
	for i, row := range rows {
		direction := vectors[(1+i%directionCount)*width:]
		sign := float64(2*(i/directionCount%2) - 1)
		e.addResidual(direction, row, mean, sign/math.Sqrt(float64(len(rows))))
	}
	return vectors
}

// addResidual adds factor * (inputs of row - origin) to dst. It skips missing inputs.
func (e ReplayExamples) addResidual(dst []float32, row int32, origin []float32, factor float64) {
	for i, value := range e.Inputs.RawRow(row) {
		if !math.IsNaN(float64(value)) {
			dst[i] += float32(factor) * (value - origin[i])
		}
	}
}

// NewVariationSampler returns a function that adds to a row the residual of a random example from its class mean.
func (e ReplayExamples) NewVariationSampler(random *rand.Rand) func(row []float32) {
	statistics := e.ComputeStatistics(0)
	return func(dst []float32) {
		row := e.Rows[random.IntN(len(e.Rows))]
		if classMean := statistics[e.getClass(row)].Vectors; classMean != nil {
			e.addResidual(dst, row, classMean, 1)
		}
	}
}

// sampleRow fills row with a draw from the Gaussian.
func (s *ReplayStatistics) sampleRow(row []float32, random *rand.Rand) {
	copy(row, s.Vectors)
	for direction := range slices.Chunk(s.Vectors[len(row):], len(row)) {
		coefficient := float32(random.NormFloat64())
		for i, value := range direction {
			row[i] += coefficient * value
		}
	}
}
