package model

import (
	"context"
	"fmt"
	"slices"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/preprocess"
)

// A Predictor holds the buffers with which one goroutine predicts.
type Predictor struct {
	model   *Model
	scorer  blockScorer
	inputs  dataset.Inputs // of the current block; a field, so that passing it to the engine does not allocate
	indices []int32        // 0 to blockRows-1

	// Each is created on first use.
	reader *data.RecordReader
	block  *preprocess.Block
}

// NewPredictor returns a predictor for m.
func (m *Model) NewPredictor() *Predictor {
	return &Predictor{model: m, scorer: m.Scorer.newBlockScorer(), indices: dataset.MakeIndices(blockRows)}
}

// AcquirePredictor returns a predictor from the model's pool. Pass it to ReleasePredictor afterwards.
func (m *Model) AcquirePredictor() *Predictor {
	if p, ok := m.predictors.Get().(*Predictor); ok {
		return p
	}
	return m.NewPredictor()
}

// ReleasePredictor returns p to the model's pool.
func (m *Model) ReleasePredictor(p *Predictor) { m.predictors.Put(p) }

// AppendOutputs appends the outputs for the encoded rows x [rows, Encoder.Width].
func (p *Predictor) AppendOutputs(dst, x []float32) ([]float32, error) {
	encoder := p.model.Encoder
	width := encoder.Width()
	if len(x) != width && len(x)%width != 0 { // the first test spares a single row the division
		return dst, fmt.Errorf("%d numbers are not whole rows of %d inputs", len(x), width)
	}
	if encoder.RejectMissing && preprocess.HasNaN(x) {
		return dst, ErrNotFinite
	}
	for start := 0; start < len(x); start += blockRows * width {
		p.inputs = encoder.DenseInputs(x[start:min(start+blockRows*width, len(x))])
		values, invalidIndex := p.scorer.scoreRows(&p.inputs, p.indices[:p.inputs.Rows])
		if invalidIndex >= 0 {
			return dst, fmt.Errorf("row %d: %w", start/width+invalidIndex+1, ErrNotFinite)
		}
		dst = p.model.Scorer.Rule.AppendOutputs(dst, values)
	}
	return dst, nil
}

// PredictGenerated appends to result the outputs for rowCount rows, each of which addRow appends to block.
func (p *Predictor) PredictGenerated(
	ctx context.Context, result *Predictions, block *preprocess.Block, rowCount int, addRow func(index int) error,
) error {
	const maxBlockValues = 1 << 20 // wide rows make shorter blocks
	rule := &p.model.Scorer.Rule
	result.Outputs = slices.Grow(result.Outputs, rowCount*rule.OutputWidth())
	block.Reset()
	for index := range rowCount {
		if err := addRow(index); err != nil {
			return err
		}
		bufferedRows, bufferedValues := block.Size()
		if bufferedRows < blockRows && bufferedValues < maxBlockValues && index < rowCount-1 {
			continue
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		values, invalidIndex := p.scoreInputs(block.Inputs())
		if invalidIndex >= 0 {
			return fmt.Errorf("row %d: %w", result.Len()+invalidIndex+1, ErrNotFinite)
		}
		result.Outputs = rule.AppendOutputs(result.Outputs, values)
		block.Reset()
	}
	return nil
}

// scoreInputs is blockScorer.scoreRows for all rows of inputs.
func (p *Predictor) scoreInputs(inputs dataset.Inputs) (values []float32, invalidIndex int) {
	p.inputs = inputs
	return p.scorer.scoreRows(&p.inputs, p.indices[:inputs.Rows])
}

func (p *Predictor) getBlock() *preprocess.Block {
	if p.block == nil {
		p.block = p.model.Encoder.NewBlock(p.model.Encoder.EncodesSparsely())
	}
	return p.block
}
