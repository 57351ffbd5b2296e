package spill

import (
	"cmp"
	"context"
	"slices"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/dataset"
)

// An EncodedBatch holds the encoded inputs, the targets and the weights of all rows of a table.
type EncodedBatch struct {
	dataset.Inputs
	LabelledRows []int32   // the rows that have a target, in ascending order
	Labels       []int32   // the class of each row
	Values       []float64 // [Rows, targetCount], if Labels is nil
	Weights      []float32 // optional
}

// Pages holds encoded rows in a temporary file. The caller must call Close.
type Pages struct {
	Rows    int // the number of rows in the file
	Dropped int // the number of rows that were omitted because they have no target

	file          recordFile
	pagesPerBlock int
}

// Close deletes the file.
func (p *Pages) Close() { p.file.close() }

// getBlockBytes returns the size of a block. Each training run holds two blocks.
func (s *Store) getBlockBytes() int64 { return min(s.Memory/16, 16<<20) }

// getPageBytes returns the size of a page. It grows with the data, so that the page offsets take at most 1/32 of Memory.
func (s *Store) getPageBytes() int64 {
	const (
		maxPagesPerBlock = 128
		bytesPerOffset   = 8
	)
	maxPageCount := s.Memory / 32 / bytesPerOffset
	return max(s.getBlockBytes()/maxPagesPerBlock, s.Bytes/maxPageCount)
}

// MaxConcurrentRuns returns the number of training runs whose blocks fit in a quarter of Memory.
func (s *Store) MaxConcurrentRuns() int { return int(s.Memory / 4 / (2 * s.getBlockBytes())) }

// Encode writes the rows to Pages, and closes s. It omits validationRows, which are ascending row indices of sample,
// the result of Sample. encode encodes one batch, and may store its inputs in *buffer.
//
// The caller must close the Pages, even if Encode fails.
func (s *Store) Encode(
	ctx context.Context, sample *data.Table, validationRows []int32,
	encode func(batch *data.Table, buffer *[]float32) (EncodedBatch, error),
) (*Pages, error) {
	defer s.Close()
	pageBytes := s.getPageBytes()
	pages := &Pages{pagesPerBlock: int(max(s.getBlockBytes()/pageBytes, 1))}
	writer := pageWriter{pages: pages, pageBytes: pageBytes, excludedRows: s.findLocalRows(validationRows)}

	// Each batch is written while the next is encoded, so two buffers alternate.
	var writing backgroundTask
	var buffers [2][]float32
	bufferIndex := 0
	for batch, err := range s.readBatches(ctx) {
		var encoded EncodedBatch
		if err == nil && batch.Rows() > 0 {
			encoded, err = encode(widenSparseColumns(batch, sample), &buffers[bufferIndex])
			bufferIndex = 1 - bufferIndex
		}
		if err := cmp.Or(writing.wait(), err); err != nil {
			return pages, err
		}
		writing.start(func() error { return writer.writeBatch(&encoded) })
	}
	if err := writing.wait(); err != nil {
		return pages, err
	}
	return pages, writer.flushPage()
}

// widenSparseColumns returns batch with each sparse vector column as wide as in sample, which has the maximum width.
func widenSparseColumns(batch, sample *data.Table) *data.Table {
	widened := *batch
	widened.Columns = slices.Clone(batch.Columns)
	for i, column := range batch.Columns {
		if matrix, isSparse := column.Matrix().(*data.Sparse); isSparse {
			widenedMatrix := *matrix
			widenedMatrix.Cols = sample.Columns[i].Width
			widened.Columns[i] = data.Vectors(column.Name, &widenedMatrix)
		}
	}
	return &widened
}

// A pageWriter splits consecutive batches into pages.
type pageWriter struct {
	pages         *Pages
	pageBytes     int64
	excludedRows  []int // the remaining row indices to omit, in ascending order
	batchOffset   int   // the index of the first row of the next batch
	currentPage   Block
	trailerBuffer []int32
}

func (w *pageWriter) writeBatch(batch *EncodedBatch) error {
	for _, row := range batch.LabelledRows {
		if len(w.excludedRows) > 0 && w.excludedRows[0] == w.batchOffset+int(row) {
			w.excludedRows = w.excludedRows[1:]
			continue
		}
		w.pages.Rows++
		w.currentPage.appendRow(batch, row)
		if w.currentPage.countBytes() < w.pageBytes {
			continue
		}
		if err := w.flushPage(); err != nil {
			return err
		}
	}
	w.batchOffset += batch.Rows
	w.pages.Dropped += batch.Rows - len(batch.LabelledRows)
	return nil
}

func (w *pageWriter) flushPage() error {
	if w.currentPage.countBytes() == 0 {
		return nil
	}
	return w.currentPage.writePage(&w.pages.file, &w.trailerBuffer)
}
