// Package explain attributes a model's predictions and scores to its input columns.
package explain

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/model"
	"github.com/percept/percept/internal/preprocess"
	"github.com/percept/percept/internal/target"
)

// An Effect is the contribution of one column.
type Effect struct {
	Column string
	Effect float64
}

// A WordEffect is the contribution of one word of a text column.
type WordEffect struct {
	Column string
	Word   string
	Effect float64
}

// An Explanation is percept.Explanation.
type Explanation struct {
	OutputName string
	BaseValue  float64 // the mean output over the background rows
	Output     float64
	// BackgroundRowCount is 0 if the background is the training data.
	BackgroundRowCount int
	Columns            []Effect
	Words              []WordEffect
}

// maxTextBytes is the longest text whose words are explained. The work is quadratic in the length.
const maxTextBytes = 20_000

// ComputeShapleyValues estimates the Shapley value of each column, and of each word of a text, for one row of table.
func ComputeShapleyValues(ctx context.Context, m *model.Model, table *data.Table, row int) (*Explanation, error) {
	if err := model.ValidateTable(table); err != nil {
		return nil, err
	}
	rows, err := model.SelectRows(table, []int{row})
	if err != nil {
		return nil, err
	}
	bound, err := m.Encoder.Bind(table.ConvertTo(m.Fields))
	if err != nil {
		return nil, err
	}
	encoded := newBlock(m)
	encoded.AddRows(bound, rows)
	x := explainer{model: m, predictor: m.AcquirePredictor(), row: encoded.Row(0), block: newBlock(m)}
	defer m.ReleasePredictor(x.predictor)

	explanation, err := x.selectOutput(ctx)
	if err != nil {
		return nil, err
	}
	background, err := x.buildBackground(ctx, bound, table.Rows())
	if err != nil {
		return nil, err
	}
	explanation.BaseValue = background.meanOutput
	explanation.BackgroundRowCount = background.tableRows
	if explanation.Columns, err = x.explainColumns(ctx, background, explanation.Output); err != nil {
		return nil, err
	}
	for feature, column := range bound.Columns() {
		if m.Encoder.Features[feature].Text == nil || len(column.String(row)) > maxTextBytes {
			continue
		}
		words, err := x.explainWords(ctx, feature, column.String(row))
		if err != nil {
			return nil, err
		}
		explanation.Words = append(explanation.Words, words...)
	}
	slices.SortStableFunc(explanation.Columns, func(a, b Effect) int { return compareMagnitudes(b.Effect, a.Effect) })
	slices.SortStableFunc(explanation.Words, func(a, b WordEffect) int { return compareMagnitudes(b.Effect, a.Effect) })
	return explanation, nil
}

func compareMagnitudes(a, b float64) int { return cmp.Compare(a*a, b*b) }

func newBlock(m *model.Model) *preprocess.Block { return m.Encoder.NewBlock(m.Encoder.Sparse) }

// An explainer tracks one output while features change from a background row's values to those of row.
type explainer struct {
	model       *model.Model
	predictor   *model.Predictor
	row         preprocess.Row
	block       *preprocess.Block // for the intermediate rows
	outputIndex int
}

// predictRows predicts rowCount rows, each of which addRow appends to x.block.
func (x *explainer) predictRows(ctx context.Context, rowCount int, addRow func(index int)) (*model.Predictions, error) {
	predictions := &model.Predictions{Rule: &x.model.Scorer.Rule}
	return predictions, x.predictor.PredictGenerated(ctx, predictions, x.block, rowCount, func(index int) error {
		addRow(index)
		return nil
	})
}

// selectOutput sets x.outputIndex to the positive class of two, the predicted class of more, or the first target.
// It returns the name and the value of that output.
func (x *explainer) selectOutput(ctx context.Context) (*Explanation, error) {
	predictions, err := x.predictRows(ctx, 1, func(int) { x.block.AddRow(x.row) })
	if err != nil {
		return nil, err
	}
	spec := &predictions.Rule.Target
	outputs := predictions.GetOutputs(0)
	var name string
	switch {
	case spec.Task != target.Classify:
		name = spec.Columns[0]
	case len(outputs) <= 2:
		x.outputIndex = min(spec.Positive, len(outputs)-1) // a single score is the positive class's
		name = spec.Classes[spec.Positive]
	default:
		x.outputIndex = predictions.Rule.PredictClass(outputs)
		name = spec.Classes[x.outputIndex]
	}
	return &Explanation{OutputName: name, Output: outputs[x.outputIndex]}, nil
}

// explainColumns returns effects that sum to output minus the background's mean output.
// Each pair of permutations starts from another background row.
func (x *explainer) explainColumns(ctx context.Context, background background, output float64) (effects []Effect, err error) {
	const multiplicationBudget, minPairs, maxPairs = 4e9, 16, 200
	features := x.model.Encoder.Features
	costPerPair := 2 * float64(len(features)) * float64(x.model.Scorer.CountParameters())
	pairCount := int(min(max(multiplicationBudget/costPerPair, minPairs), maxPairs))
	var previous preprocess.Row
	values, err := x.estimateValues(ctx, len(features), pairCount, func(pair int, coalition []int) {
		if len(coalition) == 0 {
			x.block.AddRow(background.getStratumRow(pair, pairCount))
		} else {
			x.block.AddSpliced(previous, x.row, coalition[len(coalition)-1])
		}
		previous = x.block.CopyLast(previous)
	})
	adjustToSum(values, output-background.meanOutput)
	for i, value := range values {
		effects = append(effects, Effect{Column: features[i].Column, Effect: value})
	}
	return effects, err
}

// adjustToSum makes values sum to total. It divides the difference in proportion to their magnitudes, or equally if all are 0.
func adjustToSum(values []float64, total float64) {
	residual := total
	var magnitudeSum float64
	for _, value := range values {
		residual -= value
		magnitudeSum += math.Abs(value)
	}
	for i, value := range values {
		if magnitudeSum > 0 {
			values[i] += residual * math.Abs(value) / magnitudeSum
		} else {
			values[i] = residual / float64(len(values))
		}
	}
}

func (x *explainer) explainWords(ctx context.Context, feature int, text string) (effects []WordEffect, err error) {
	const wordBudget, maxPairs = 2000, 50
	tokens := preprocess.Tokenize(text)
	textBlock := newBlock(x.model)
	pairCount := min(max(wordBudget/max(len(tokens.Words), 1), 1), maxPairs)
	values, err := x.estimateValues(ctx, len(tokens.Words), pairCount, func(_ int, coalition []int) {
		textBlock.Reset()
		textBlock.AddText(feature, tokens.KeepWords(coalition))
		x.block.AddSpliced(x.row, textBlock.Row(0), feature)
	})
	for i, value := range values {
		effects = append(effects, WordEffect{
			Column: x.model.Encoder.Features[feature].Column, Word: tokens.Words[i], Effect: value,
		})
	}
	return effects, err
}

// estimateValues estimates the Shapley value of each player from pairCount random permutations and their reverses.
// addRow appends the row of a coalition to x.block: first the empty one, and then with one more player each time.
func (x *explainer) estimateValues(
	ctx context.Context, playerCount, pairCount int, addRow func(pair int, coalition []int),
) ([]float64, error) {
	values := make([]float64, playerCount)
	random := rand.New(rand.NewPCG(1, 1))
	permutationCount := 2 * pairCount
	var permutation []int
	for i := range permutationCount {
		if i%2 == 0 {
			permutation = random.Perm(playerCount)
		} else {
			slices.Reverse(permutation)
		}
		predictions, err := x.predictRows(ctx, playerCount+1, func(size int) { addRow(i/2, permutation[:size]) })
		if err != nil {
			return nil, err
		}
		for position, player := range permutation {
			change := predictions.GetOutputs(position + 1)[x.outputIndex] - predictions.GetOutputs(position)[x.outputIndex]
			values[player] += change / float64(permutationCount)
		}
	}
	return values, nil
}
