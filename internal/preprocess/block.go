package preprocess

import (
	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/dataset"
)

// A Block is a reusable buffer for the inputs of a few rows.
type Block struct {
	encoder *Encoder
	writer  writer
}

// NewBlock returns an empty block of sparse or of dense rows.
func (e *Encoder) NewBlock(isSparse bool) *Block {
	return &Block{encoder: e, writer: newWriter(e.width, isSparse)}
}

// Reset empties the block and keeps its memory.
func (b *Block) Reset() { b.writer.reset() }

// Size returns the number of rows in the block, and the number of values that they store.
func (b *Block) Size() (rowCount, valueCount int) {
	return b.writer.storage.Rows, len(b.writer.storage.Values)
}

// Inputs returns the rows with the encoder's Scaling. They are valid until the block changes.
func (b *Block) Inputs() dataset.Inputs {
	if !b.writer.isSparse {
		return b.encoder.DenseInputs(b.writer.storage.Values)
	}
	return b.encoder.Inputs(b.writer.getMatrix())
}

// AddRows appends the given rows of a bound table.
func (b *Block) AddRows(bound *BoundEncoder, rows []int32) {
	out := &b.writer
	if !out.isSparse {
		out.storage.Rows += len(rows)
		bound.encodeDenseRows(out.appendZeros(len(rows)*bound.width), rows, out)
		return
	}
	for _, row := range rows {
		out.beginRow()
		for i := range bound.bindings {
			out.featureOffset = bound.offsets[i]
			bound.bindings[i].encodeCell(int(row), out)
		}
	}
}

// AddRecord appends the only row of record, whose columns are the encoder's features in their order.
// After an error, the block must be reset.
func (b *Block) AddRecord(record *data.Table, report func(InputWarning)) error {
	encoder := b.encoder
	out := &b.writer
	out.beginRow()
	for i, column := range record.Columns {
		if err := encoder.checkMissingCells(record, column); err != nil {
			return err
		}
		if feature := &encoder.Features[i]; column.Missing(0) && encoder.wasComplete(feature) {
			reportMissingCells(feature.Column, record, column, []int32{0}, report)
		}
		out.featureOffset = encoder.offsets[i]
		encoding := encoder.encodings[i]
		if encoding.tryEncodeFirstCell(column, out) {
			continue
		}
		binding, err := encoding.bind(record, column)
		if err != nil {
			return err
		}
		binding.encodeCell(0, out)
		if warning := binding.collectWarning(record, column, []int32{0}); warning.Cells > 0 {
			warning.Column = encoder.Features[i].Column
			report(warning)
		}
	}
	return nil
}

// AddText appends a row in which the text feature at featureIndex encodes text, and all other inputs are 0.
func (b *Block) AddText(featureIndex int, text string) {
	b.writer.beginRow()
	b.writer.featureOffset = b.encoder.offsets[featureIndex]
	b.encoder.Features[featureIndex].Text.encode(text, &b.writer)
}
