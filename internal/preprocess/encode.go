package preprocess

import (
	"context"
	"slices"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/hugepage"
	"github.com/percept/percept/internal/parallel"
)

// rowsPerChunk is the number of rows that are encoded between two checks for cancellation.
const rowsPerChunk = 512

// EncodesSparsely reports whether Encode builds a sparse matrix from a table that has none.
func (e *Encoder) EncodesSparsely() bool { return e.Sparse && !e.isSingleVector() }

// Matrix returns the table's own matrix if that needs no encoding, and otherwise nil.
func (b *BoundEncoder) Matrix() data.Matrix {
	if !b.isSingleVector() {
		return nil
	}
	matrix := b.columns[0].Matrix()
	if _, isDense := matrix.(*data.Dense); isDense || b.Sparse || b.Unscaled {
		return matrix
	}
	return nil
}

// Encode returns a row of inputs for each row of the table.
func (b *BoundEncoder) Encode(ctx context.Context, threadCount int) (data.Matrix, error) {
	return b.encodeTable(ctx, new([]float32), threadCount)
}

// EncodeInto is Encode without cancellation, for a small batch.
// A dense result uses *buffer, which is replaced if it is too short.
func (b *BoundEncoder) EncodeInto(buffer *[]float32, threadCount int) data.Matrix {
	matrix, _ := b.encodeTable(context.Background(), buffer, threadCount) // fails only on cancellation
	return matrix
}

// AppendRow appends the dense inputs of one row to dst.
func (b *BoundEncoder) AppendRow(dst []float32, row int) []float32 {
	out := writer{storage: data.Sparse{Values: dst}}
	b.encodeDenseRows(out.appendZeros(b.width), []int32{int32(row)}, &out)
	return out.storage.Values
}

func (b *BoundEncoder) encodeTable(ctx context.Context, buffer *[]float32, threadCount int) (data.Matrix, error) {
	if matrix := b.Matrix(); matrix != nil {
		return matrix, nil
	}
	rows := dataset.MakeIndices(b.table.Rows())
	if b.Sparse {
		return b.encodeSparse(ctx, rows, threadCount)
	}
	return b.encodeDense(ctx, rows, buffer, threadCount)
}

func (b *BoundEncoder) encodeDense(ctx context.Context, rows []int32, buffer *[]float32, threadCount int) (data.Matrix, error) {
	valueCount := len(rows) * b.width
	if valueCount > len(*buffer) {
		*buffer = hugepage.Make[float32](valueCount, valueCount)
	} else {
		clear((*buffer)[:valueCount])
	}
	values := (*buffer)[:valueCount]
	workerCount := max(min(threadCount, len(rows)*len(b.bindings)/minCellsPerThread+1), 1)
	err := parallel.For(workerCount, workerCount, func(workerIndex, _ int) error {
		start, end := parallel.Partition(len(rows), 1, workerIndex, workerCount)
		out := new(writer)
		for ; start < end && ctx.Err() == nil; start += rowsPerChunk {
			b.encodeDenseRows(values[start*b.width:], rows[start:min(start+rowsPerChunk, end)], out)
		}
		return ctx.Err()
	})
	return &data.Dense{Rows: len(rows), Cols: b.width, Values: values}, err
}

// encodeDenseRows writes the inputs of rows to dst, which must be zeroed. It encodes one column
// of a tile of rows at a time, so that both the source and the destination stay in cache.
func (b *BoundEncoder) encodeDenseRows(dst []float32, rows []int32, out *writer) {
	const rowsPerTile = 64
	for tile := range slices.Chunk(rows, rowsPerTile) {
		for featureIndex, binding := range b.bindings {
			out.featureOffset = b.offsets[featureIndex]
			if binding.encodeStrided != nil {
				binding.encodeStrided(dst[out.featureOffset:], b.width, tile)
				continue
			}
			for i, row := range tile {
				out.denseRow = dst[i*b.width:]
				binding.encodeCell(int(row), out)
			}
		}
		dst = dst[len(tile)*b.width:]
	}
}

// encodeSparse encodes chunks of rows in parallel, and concatenates them once their total size is known.
func (b *BoundEncoder) encodeSparse(ctx context.Context, rows []int32, threadCount int) (data.Matrix, error) {
	chunks := make([]data.Sparse, (len(rows)+rowsPerChunk-1)/rowsPerChunk)
	workerCount := max(min(threadCount, len(chunks)), 1)
	err := parallel.For(workerCount, workerCount, func(workerIndex, _ int) error {
		block := b.NewBlock(true)
		storage := &block.writer.storage
		for i := workerIndex; i < len(chunks) && ctx.Err() == nil; i += workerCount {
			block.Reset()
			block.AddRows(b, rows[i*rowsPerChunk:min((i+1)*rowsPerChunk, len(rows))])
			chunks[i] = data.Sparse{
				Start:  slices.Clone(storage.Start),
				Index:  slices.Clone(storage.Index),
				Values: slices.Clone(storage.Values),
			}
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	return concatenateChunks(chunks, len(rows), b.width), nil
}

// concatenateChunks joins sparse matrices whose Start has one entry for each row and no final entry.
func concatenateChunks(chunks []data.Sparse, rowCount, width int) *data.Sparse {
	valueCount := 0
	for _, chunk := range chunks {
		valueCount += len(chunk.Values)
	}
	matrix := &data.Sparse{
		Rows:   rowCount,
		Cols:   width,
		Start:  make([]int, 0, rowCount+1),
		Index:  hugepage.Make[int32](0, valueCount),
		Values: hugepage.Make[float32](0, valueCount),
	}
	for _, chunk := range chunks {
		for _, start := range chunk.Start {
			matrix.Start = append(matrix.Start, len(matrix.Values)+start)
		}
		matrix.Values = append(matrix.Values, chunk.Values...)
		matrix.Index = append(matrix.Index, chunk.Index...)
	}
	matrix.Start = append(matrix.Start, valueCount)
	return matrix
}
