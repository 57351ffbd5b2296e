package explain

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/preprocess"
	"github.com/percept/percept/internal/split"
)

const (
	// minBackgroundRows is the number of rows from which a table is its own background.
	minBackgroundRows = 200
	maxBackgroundRows = 2000
)

// A background is the rows that an explanation compares one row with.
type background struct {
	rows       []preprocess.Row // by ascending output
	meanOutput float64
	tableRows  int // how many rows of the table gave meanOutput; 0 if the rows are synthetic
}

// buildBackground returns a sample of the bound table's rows, or synthetic rows if the table has too few.
// Synthetic rows only approximate the training rows, so the mean output that the model stores takes precedence over theirs.
func (x *explainer) buildBackground(ctx context.Context, bound *preprocess.BoundEncoder, rowCount int) (background, error) {
	if rowCount >= minBackgroundRows {
		block := newBlock(x.model)
		block.AddRows(bound, split.Sample(dataset.MakeIndices(rowCount), maxBackgroundRows))
		result, err := x.rankRows(ctx, listRows(block))
		result.tableRows = len(result.rows)
		return result, err
	}
	result, err := x.rankRows(ctx, x.generateRows())
	if means := x.model.Training.MeanOutputs; len(means) == x.model.Scorer.Rule.OutputWidth() {
		result.meanOutput = means[x.outputIndex]
	}
	return result, err
}

// generateRows draws rows from the statistics that the model stores for replay.
func (x *explainer) generateRows() []preprocess.Row {
	const valueBudget, minRows = 1 << 20, 16
	m := x.model
	rowCount := min(max(valueBudget/m.Encoder.Width(), minRows), maxBackgroundRows)
	source := preprocess.ReplaySource{FeatureMeans: m.FeatureMeans, Statistics: m.ReplayStatistics}
	matrix := m.Encoder.GenerateReplayRows(rowCount, source, m.Encoder.Sparse, rand.New(rand.NewPCG(1, 1)))
	rows := make([]preprocess.Row, rowCount)
	for i := range rows {
		rows[i].Values, rows[i].Index = matrix.Row(i)
	}
	m.Encoder.MatchMarginals(rows)
	return rows
}

// rankRows returns the background of rows. It omits those whose unbounded output is an outlier, as from a mistyped input.
func (x *explainer) rankRows(ctx context.Context, rows []preprocess.Row) (result background, err error) {
	predictions, err := x.predictRows(ctx, len(rows), func(index int) { x.block.AddRow(rows[index]) })
	if err != nil {
		return result, err
	}
	outputs := make([]float64, len(rows))
	for i := range outputs {
		outputs[i] = predictions.GetOutputs(i)[x.outputIndex]
	}
	order := dataset.MakeIndices(len(rows))
	if !predictions.Rule.HasProbabilities() {
		fences := preprocess.FindFences(outputs)
		order = slices.DeleteFunc(order, func(i int32) bool { return fences.Excludes(outputs[i]) })
	}
	slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(outputs[a], outputs[b]) })
	for _, i := range order {
		result.rows = append(result.rows, rows[i])
		result.meanOutput += (outputs[i] - result.meanOutput) / float64(len(result.rows))
	}
	return result, nil
}

// getStratumRow returns the middle row of one of stratumCount equal ranges of the output.
func (b background) getStratumRow(stratum, stratumCount int) preprocess.Row {
	return b.rows[(2*stratum+1)*len(b.rows)/(2*stratumCount)]
}

// listRows returns every row of block. They are valid until it changes.
func listRows(block *preprocess.Block) []preprocess.Row {
	rowCount, _ := block.Size()
	rows := make([]preprocess.Row, rowCount)
	for i := range rows {
		rows[i] = block.Row(i)
	}
	return rows
}
