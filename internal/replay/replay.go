// Package replay keeps a fine-tuned model from forgetting its earlier data, which it does not store.
//
// The fit also trains on synthetic rows that are drawn from the model's replay statistics,
// with the model's own earlier outputs as their targets.
package replay

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/config"
	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/model"
	"github.com/percept/percept/internal/nn"
	"github.com/percept/percept/internal/preprocess"
)

// ChooseRowCount returns the number of replay rows for fine-tuning previous on newRowCount rows, or 0 for none.
// memoryLimit is in bytes, or 0 for no limit.
func ChooseRowCount(options config.Options, previous *model.Model, newRowCount, termsPerRow int, memoryLimit int64) int {
	const minRows, rowsPerNewRow, maxRows = 3000, 2, 200_000
	switch {
	case options.ReplayRowCount != 0:
		return max(options.ReplayRowCount, 0)
	case options.Textbook || previous.CountRowsSeen() == 0:
		return 0
	}
	rowCount := min(max(rowsPerNewRow*newRowCount, minRows), maxRows)
	if memoryLimit == 0 {
		return rowCount
	}
	bytesPerRow := 2 * 8 * (termsPerRow + previous.Scorer.Rule.UnitCount) // stacking holds the rows twice
	return min(rowCount, int(memoryLimit/4)/bytesPerRow+1)
}

// AppendRows returns the inputs of the new rows followed by rowCount replay rows, and the indices of the latter.
// encoded is the matrix behind examples.Inputs.
//
// A kernel perceptron's support vectors come last, even if rowCount is 0, since its dual form needs them.
func AppendRows(
	previous *model.Model, encoded data.Matrix, examples preprocess.ReplayExamples, rowCount int, seed uint64,
) (inputs dataset.Inputs, replayRows []int32) {
	inputs = *examples.Inputs
	if rowCount > 0 {
		_, isSparse := encoded.(*data.Sparse)
		random := rand.New(rand.NewPCG(seed, uint64(previous.CountRowsSeen())))
		source := preprocess.ReplaySource{FeatureMeans: previous.FeatureMeans, Statistics: previous.ReplayStatistics}
		if !isSparse && previous.ReplayStatistics != nil {
			source.AddVariation = examples.NewVariationSampler(random)
		}
		generated := previous.Encoder.GenerateReplayRows(rowCount, source, isSparse, random)
		inputs = previous.Encoder.Inputs(dataset.StackRows(encoded, generated))
	}
	if machine := previous.Scorer.Machine; machine != nil {
		scaled := inputs.SelectRows(dataset.MakeIndices(inputs.Rows))
		inputs = dataset.NewInputs(dataset.StackRows(scaled, machine.Support), nil)
	}
	if rowCount == 0 {
		return inputs, nil
	}
	return inputs, dataset.MakeIndices(inputs.Rows)[examples.Inputs.Rows:]
}

// A Teacher gives replay rows their targets.
type Teacher struct {
	Engine     model.Engine
	Activation nn.Activation // of the engine's last layer
	RowsSeen   int           // by the engine's model
	NewClasses []int         // the classes that it was not trained on
	SignsOnly  bool          // the targets are ±1, for a perceptron
}

// SetTargets extends the targets and weights of set to replayRows, which are the last rows of its inputs.
func (t Teacher) SetTargets(set *dataset.Dataset, replayRows []int32) {
	newRowCount := set.Rows - len(replayRows)
	values := make([]float32, 0, set.Rows*set.OutputCount)
	for row := range int32(newRowCount) {
		for unit := range set.OutputCount {
			values = append(values, set.Target(row, unit))
		}
	}
	values = t.Engine.AppendOutputs(values, &set.Inputs, replayRows)
	for outputs := range slices.Chunk(values[newRowCount*set.OutputCount:], set.OutputCount) {
		t.convertToTargets(outputs, set.OffValue)
	}
	set.Labels = nil
	set.Values = values

	if set.Weights == nil {
		set.Weights = slices.Repeat([]float32{1}, newRowCount)
	}
	// In total, the replay rows weigh no more than the rows that they represent.
	weight := min(float32(cmp.Or(t.RowsSeen, len(replayRows)))/float32(len(replayRows)), 1)
	set.Weights = slices.Concat(set.Weights, slices.Repeat([]float32{weight}, len(replayRows)))
}

// convertToTargets sets the new classes of one row to offValue, and renormalizes the others.
func (t Teacher) convertToTargets(outputs []float32, offValue float32) {
	var removedProbability float32
	for _, class := range t.NewClasses {
		removedProbability += outputs[class]
		outputs[class] = offValue
	}
	for i, output := range outputs {
		switch {
		case t.SignsOnly && output > 0:
			outputs[i] = 1
		case t.SignsOnly:
			outputs[i] = -1
		case t.Activation == nn.Softmax:
			outputs[i] /= 1 - removedProbability
		}
	}
}

// UpdateStatistics returns the replay statistics of examples, in a size that adds little to parameterCount.
// For a class that previous has, it keeps the vectors that represent more rows.
func UpdateStatistics(
	previous []preprocess.ReplayStatistics, examples preprocess.ReplayExamples, parameterCount int,
) []preprocess.ReplayStatistics {
	const minValues, parametersPerValue = 2048, 4
	updated := examples.ComputeStatistics(max(parameterCount/parametersPerValue, minValues))
	for class, old := range previous {
		current := &updated[class]
		current.Rows += old.Rows
		if current.Vectors == nil || old.Vectors != nil && 2*old.Rows >= current.Rows {
			current.Vectors = old.Vectors
		}
	}
	return updated
}
