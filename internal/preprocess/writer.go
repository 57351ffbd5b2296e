package preprocess

import (
	"slices"

	"github.com/percept/percept/data"
)

// A writer builds a dense or a sparse matrix row by row. Within a row, inputs must be written in ascending order.
type writer struct {
	isSparse      bool
	storage       data.Sparse // a dense matrix uses only Rows, Cols and Values
	denseRow      []float32   // the current row of a dense matrix
	featureOffset int         // the index of the current feature's first input
}

func newWriter(width int, isSparse bool) writer {
	return writer{isSparse: isSparse, storage: data.Sparse{Cols: width}}
}

// reset removes all rows and keeps their memory.
func (w *writer) reset() {
	w.storage.Rows = 0
	w.storage.Start = w.storage.Start[:0]
	w.storage.Index = w.storage.Index[:0]
	w.storage.Values = w.storage.Values[:0]
}

// beginRow appends a row of zeros and makes it the current row.
func (w *writer) beginRow() {
	storage := &w.storage
	storage.Rows++
	w.featureOffset = 0
	if w.isSparse {
		storage.Start = append(storage.Start[:storage.Rows-1], len(storage.Values))
		return
	}
	w.denseRow = w.appendZeros(storage.Cols)
}

// appendZeros appends count zeros to a dense matrix, and returns them.
func (w *writer) appendZeros(count int) []float32 {
	start := len(w.storage.Values)
	w.storage.Values = slices.Grow(w.storage.Values, count)[:start+count]
	clear(w.storage.Values[start:])
	return w.storage.Values[start:]
}

// setInput sets one input of the current feature.
func (w *writer) setInput(inputIndex int, value float32) {
	if !w.isSparse {
		w.denseRow[w.featureOffset+inputIndex] = value
	} else if value != 0 {
		w.storage.Values = append(w.storage.Values, value)
		w.storage.Index = append(w.storage.Index, int32(w.featureOffset+inputIndex))
	}
}

// setInputs sets the current feature's inputs from a row of a matrix. indices is nil if that row is dense.
func (w *writer) setInputs(values []float32, indices []int32) {
	if indices == nil && !w.isSparse {
		copy(w.denseRow[w.featureOffset:], values)
		return
	}
	for i, value := range values {
		inputIndex := i
		if indices != nil {
			inputIndex = int(indices[i])
		}
		w.setInput(inputIndex, value)
	}
}

// getMatrix returns the rows written so far. It is valid until the next write.
func (w *writer) getMatrix() data.Matrix {
	storage := &w.storage
	if !w.isSparse {
		return &data.Dense{Rows: storage.Rows, Cols: storage.Cols, Values: storage.Values}
	}
	storage.Start = append(storage.Start[:storage.Rows], len(storage.Values))
	return storage
}
