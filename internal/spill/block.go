package spill

import (
	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/statecodec"
)

// A Block holds the encoded rows of one or more pages. Its exported fields have the layout of EncodedBatch.
type Block struct {
	Labels  []int32
	Values  []float64
	Weights []float32

	inputValues   []float32
	columnIndices []int32 // sparse rows only
	rowLengths    []int32 // sparse rows only
	rowOffsets    []int   // a buffer for Inputs
}

// Inputs returns the rows of b, with the width, the storage format and the scaling of template.
func (b *Block) Inputs(template *dataset.Inputs) dataset.Inputs {
	b.rowOffsets = append(b.rowOffsets[:0], 0)
	for row, length := range b.rowLengths {
		b.rowOffsets = append(b.rowOffsets, b.rowOffsets[row]+int(length))
	}
	return template.WithRows(b.inputValues, b.columnIndices, b.rowOffsets)
}

func (b *Block) countBytes() int64 {
	wordCount := len(b.Labels) + 2*len(b.Values) + len(b.Weights) + len(b.inputValues) + len(b.columnIndices) + len(b.rowLengths)
	return int64(4 * wordCount)
}

// reset removes all rows, and retains the storage.
func (b *Block) reset() {
	b.Labels = b.Labels[:0]
	b.Values = b.Values[:0]
	b.Weights = b.Weights[:0]
	b.inputValues = b.inputValues[:0]
	b.columnIndices = b.columnIndices[:0]
	b.rowLengths = b.rowLengths[:0]
}

func (b *Block) appendRow(batch *EncodedBatch, row int32) {
	if batch.IsSparse() {
		x := batch.SparseRow(row)
		b.inputValues = append(b.inputValues, x.Values...)
		b.columnIndices = append(b.columnIndices, x.Index...)
		b.rowLengths = append(b.rowLengths, int32(len(x.Index)))
	} else {
		b.inputValues = append(b.inputValues, batch.RawRow(row)...)
	}
	if batch.Labels != nil {
		b.Labels = append(b.Labels, batch.Labels[row])
	} else {
		targetCount := len(batch.Values) / batch.Rows
		b.Values = append(b.Values, batch.Values[int(row)*targetCount:][:targetCount]...)
	}
	if batch.Weights != nil {
		b.Weights = append(b.Weights, batch.Weights[row])
	}
}

// serializeTrailer serializes all row data except inputValues. Decoding appends to b.
func (b *Block) serializeTrailer(codec *statecodec.Codec) {
	statecodec.RawSlice(codec, &b.Labels)
	statecodec.RawSlice(codec, &b.Values)
	statecodec.RawSlice(codec, &b.Weights)
	statecodec.RawSlice(codec, &b.columnIndices)
	statecodec.RawSlice(codec, &b.rowLengths)
}

// writePage appends the rows of b to file as one page, and resets b. It reuses the storage of *trailer.
//
// A page is inputValues, the trailer, and len(inputValues). The input values are most of it,
// and come first so that readPage can read them directly into their destination.
func (b *Block) writePage(file *recordFile, trailer *[]int32) error {
	defer b.reset()
	*trailer = statecodec.Encode((*trailer)[:0], b.serializeTrailer)
	*trailer = append(*trailer, int32(len(b.inputValues)))
	b.inputValues = append(b.inputValues, statecodec.Reinterpret[float32](*trailer)...)
	return file.appendRecord(statecodec.AsBytes(b.inputValues))
}

// readPage appends the rows of one page of file to b.
func (b *Block) readPage(file *recordFile, pageIndex int) error {
	start := len(b.inputValues)
	extended, err := readRecord(file, pageIndex, b.inputValues)
	if err != nil {
		return err
	}
	words := statecodec.Reinterpret[int32](extended[start:])
	valueCount := int(words[len(words)-1])
	b.inputValues = extended[:start+valueCount]
	return statecodec.Decode(words[valueCount:len(words)-1], b.serializeTrailer)
}
