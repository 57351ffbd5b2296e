package preprocess

import "slices"

// A Row is one row of a Block.
type Row struct {
	Values []float32
	Index  []int32 // nil if the row is dense
}

// Row returns the row at rowIndex. It is valid until the block changes.
func (b *Block) Row(rowIndex int) Row {
	if !b.writer.isSparse {
		width := b.writer.storage.Cols
		return Row{Values: b.writer.storage.Values[rowIndex*width:][:width]}
	}
	values, indices := b.writer.getMatrix().Row(rowIndex)
	return Row{Values: values, Index: indices}
}

// CopyLast returns a copy of the block's last row that reuses the memory of buffer.
func (b *Block) CopyLast(buffer Row) Row {
	last := b.Row(b.writer.storage.Rows - 1)
	return Row{Values: append(buffer.Values[:0], last.Values...), Index: append(buffer.Index[:0], last.Index...)}
}

// AddRow appends a dense or a sparse row. A short row is padded with zeros.
func (b *Block) AddRow(row Row) {
	b.writer.beginRow()
	b.writer.setInputs(row.Values, row.Index)
}

// AddSpliced appends base with the inputs of the feature at featureIndex taken from other.
// Both rows must be sparse if the block is, and dense otherwise.
func (b *Block) AddSpliced(base, other Row, featureIndex int) {
	start := b.encoder.offsets[featureIndex]
	end := start + b.encoder.encodings[featureIndex].width()
	b.writer.beginRow()
	if !b.writer.isSparse {
		copy(b.writer.denseRow, base.Values)
		copy(b.writer.denseRow[start:end], other.Values[start:])
		return
	}
	b.appendSparseRange(base, 0, start)
	b.appendSparseRange(other, start, end)
	b.appendSparseRange(base, end, b.encoder.width)
}

// appendSparseRange appends the entries of a sparse row whose indices are in [start, end).
func (b *Block) appendSparseRange(row Row, start, end int) {
	firstEntry, _ := slices.BinarySearch(row.Index, int32(start))
	endEntry, _ := slices.BinarySearch(row.Index, int32(end))
	storage := &b.writer.storage
	storage.Values = append(storage.Values, row.Values[firstEntry:endEntry]...)
	storage.Index = append(storage.Index, row.Index[firstEntry:endEntry]...)
}
