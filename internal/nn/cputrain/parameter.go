package cputrain

import (
	"github.com/percept/percept/internal/nn"
	"github.com/percept/percept/internal/parallel"
	"github.com/percept/percept/internal/simd"
)

// A parameter is an nn.Parameter with the state that training adds to it.
type parameter struct {
	nn.Parameter
	index        int // in Network.Parameters
	indexInLayer int
	layerIndex   int
	layer        nn.Layer
	workspace    *nn.Workspace

	hasSparseGradient bool // RowSparse, and the inputs have indices
	needsWholeUpdate  bool // see wholeUpdateMethod

	moments      []*simd.Matrix
	coefficients simd.UpdateCoefficients // of the current step
	l1Threshold  float32                 // of the current step
}

// listParameters returns the network's parameters in order.
func (t *Trainer) listParameters() []parameter {
	var parameters []parameter
	for layerIndex, layer := range t.net.Layers() {
		for indexInLayer, declared := range layer.Parameters() {
			p := parameter{
				Parameter: declared, index: len(parameters), indexInLayer: indexInLayer,
				layerIndex: layerIndex, layer: layer, workspace: &t.workspaces[layerIndex],
				hasSparseGradient: declared.RowSparse && t.hasIndexedInputs(),
			}
			t.optimizer.initializeParameter(&p)
			parameters = append(parameters, p)
		}
	}
	return parameters
}

// valueIn returns the matrix that corresponds to p in a network of the same shape, such as a gradient.
func (p *parameter) valueIn(net *nn.Network) *simd.Matrix { return net.Parameters()[p.index].Value }

// A region is a rectangle of a parameter. row and col are multiples of simd.Panel.
type region struct{ row, col, rowCount, colCount int }

// of returns a view of the region in m.
func (r region) of(m *simd.Matrix) simd.Matrix { return m.View(r.row, r.col, r.rowCount, r.colCount) }

// setView is *view = r.of(m) for the inner loop of a small step, where the copy of that result stalls on store forwarding.
func (r region) setView(view, m *simd.Matrix) {
	view.Data = m.Data[r.col/simd.Panel*m.Stride+r.row*simd.Panel:]
	view.Rows, view.Cols = r.rowCount, r.colCount
	view.Stride = m.Stride
}

// wholeRegion returns the region that covers p.
func (p *parameter) wholeRegion() region {
	return region{rowCount: p.Value.Rows, colCount: p.Value.Cols}
}

// partition returns one worker's region of p, which may be empty. It divides the longer side
// first, so that each thread reads as little as possible of what the others wrote.
func (p *parameter) partition(workerIndex, workerCount int) region {
	m := p.Value
	switch {
	case workerCount == 1:
		return p.wholeRegion()
	case p.hasSparseGradient:
		return p.partitionColumns(workerIndex, workerCount)
	case m.Rows > simd.Padded(m.Cols):
		rowParts := min(workerCount, simd.Padded(m.Rows)/simd.Panel)
		return p.getGridCell(workerIndex, rowParts, workerCount/rowParts)
	}
	colParts := min(workerCount, m.Panels())
	return p.getGridCell(workerIndex, workerCount/colParts, colParts)
}

// partitionColumns is partition into regions that have all the rows.
func (p *parameter) partitionColumns(workerIndex, workerCount int) region {
	return p.getGridCell(workerIndex, 1, min(workerCount, p.Value.Panels()))
}

// getGridCell returns a cell of the division of p into rowParts by colParts regions, or an empty one past the last.
func (p *parameter) getGridCell(cellIndex, rowParts, colParts int) region {
	if cellIndex >= rowParts*colParts {
		return region{}
	}
	row, rowEnd := parallel.Partition(p.Value.Rows, simd.Panel, cellIndex%rowParts, rowParts)
	col, colEnd := parallel.Partition(p.Value.Cols, simd.Panel, cellIndex/rowParts, colParts)
	return region{row: row, col: col, rowCount: rowEnd - row, colCount: colEnd - col}
}

// transposeRegion copies a region of p to the transposed copy, if p has one.
func (p *parameter) transposeRegion(r region) {
	if p.NeedsTranspose {
		value := r.of(p.Value)
		transposed := p.workspace.Transposed[p.indexInLayer].View(r.col, r.row, r.colCount, r.rowCount)
		simd.Transpose(&transposed, &value)
	}
}

// refreshTransposes recomputes the transposed copies if anything but the second phase has changed the parameters.
func (t *Trainer) refreshTransposes() {
	if !t.transposesAreStale {
		return
	}
	for i := range t.parameters {
		p := &t.parameters[i]
		p.transposeRegion(p.wholeRegion())
	}
	t.transposesAreStale = false
}
