package preprocess

import (
	"math/rand/v2"
	"slices"

	"github.com/percept/percept/internal/split"
)

// HasStatistics reports whether a feature has target statistics, so that training rows need ForTraining.
func (e *Encoder) HasStatistics() bool {
	return slices.ContainsFunc(e.Features, func(f Feature) bool { return f.Statistics != nil })
}

// A TrainingFold describes the rows that a network is about to train on.
type TrainingFold struct {
	Rows     []int32  // a subset of those from which the encoder was learned
	Targets  *Targets // nil if the statistics did not learn from the table
	Splitter split.Splitter
	Seed     uint64
}

// ForTraining returns an encoder of the same table in which no row's inputs depend on its own target.
//
// The target statistics of a training row come only from the blocks before it in a random order of fold.Rows, or in time order.
// Those of any other row come from all of fold.Rows. K-fold statistics would leak: among the rows of one level,
// a lower mean would imply a higher target.
//
// Some training rows are encoded as an unseen level, from which the network learns a calibrated prediction for one.
func (b *BoundEncoder) ForTraining(fold TrainingFold) *BoundEncoder {
	if fold.Targets == nil {
		return b
	}
	training := *b
	training.bindings = slices.Clone(b.bindings)
	for i, feature := range b.Features {
		if feature.Statistics == nil || feature.Statistics.earlier == nil {
			continue
		}
		inputs := feature.Statistics.computeTrainingInputs(b.bindings[i], b.table.Rows(), fold, uint64(i))
		training.bindings[i].encodeCell = b.bindings[i].withStatistics(inputs.get)
	}
	return &training
}

// trainingInputs are the inputs of one feature's statistics for each row of a table.
type trainingInputs struct {
	width    int
	values   []float32 // [rows, width]
	isHidden []bool    // the row is encoded as an unseen level
}

func (t trainingInputs) get(row int) (inputs []float32, isHidden bool) {
	return t.values[row*t.width:][:t.width], t.isHidden[row]
}

// computeTrainingInputs implements ForTraining for one feature, whose random numbers come from stream.
func (s *TargetStatistics) computeTrainingInputs(column binding, rowCount int, fold TrainingFold, stream uint64) trainingInputs {
	findLevel := column.findLevel
	inputs := trainingInputs{width: s.Width(), values: make([]float32, rowCount*s.Width()), isHidden: make([]bool, rowCount)}
	targets := s.standardizeAlike(fold.Targets)
	totals := s.getEarlierTotals()
	setInputs := func(row, level int) {
		dst, _ := inputs.get(row)
		copy(dst, s.getInputs(level))
		if level != UnknownLevel {
			s.computeMeans(dst, totals, level)
		}
	}
	random := rand.New(rand.NewPCG(fold.Seed, stream))
	hiddenFraction := chooseHiddenFraction(fold.Rows, column.isUnknownLevel)
	isTrained := make([]bool, rowCount)
	for block := range fold.Splitter.Blocks(fold.Rows, random.Uint64()) {
		for _, row := range block {
			level := findLevel(int(row))
			if random.Float64() < hiddenFraction {
				inputs.isHidden[row] = true
				level = UnknownLevel
			}
			setInputs(int(row), level)
			isTrained[row] = true
		}
		totals.addRows(targets, block, findLevel)
	}
	for row := range rowCount {
		if !isTrained[row] {
			setInputs(row, findLevel(row))
		}
	}
	return inputs
}

// chooseHiddenFraction returns the fraction of rows to encode as an unseen level, besides those whose level is too rare to know.
func chooseHiddenFraction(rows []int32, isUnknownLevel func(row int) bool) float64 {
	const minRows, minFraction, maxFraction = 400, 0.02, 0.08
	unknownCount := 0
	for _, row := range rows {
		if isUnknownLevel(int(row)) {
			unknownCount++
		}
	}
	rowCount := float64(len(rows))
	return min(max(minRows/rowCount, minFraction), maxFraction) - float64(unknownCount)/rowCount
}
