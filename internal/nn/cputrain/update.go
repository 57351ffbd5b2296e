package cputrain

// A gradientSource computes the chunk's gradient in the second phase.
type gradientSource interface {
	// computeTile computes w.tile, a tile of the gradient of p.
	computeTile(w *worker, p *parameter)
}

// newUpdatePhase returns the second phase in which each worker takes a region of every parameter.
func (t *Trainer) newUpdatePhase(source gradientSource) phase {
	return func(workerIndex, workerCount int) {
		for i := range t.parameters {
			p := &t.parameters[i]
			t.updateRegion(t.workers[workerIndex], p, p.partition(workerIndex, workerCount), source)
		}
	}
}

// updateChunk runs the second phase.
func (t *Trainer) updateChunk(workerCount int) {
	if p := t.findParameterUpdatedInPlace(); p != nil {
		t.decay.multiply(1 + float64(p.coefficients.Step)*float64(p.coefficients.L2))
	} else {
		t.decay.flush()
	}
	t.strategy.update(workerCount)
	t.finishWholeUpdates(workerCount)
}

// findParameterUpdatedInPlace returns the parameter of which this chunk changes only the selected rows, or nil.
// Moments keep every weight moving, so only plain descent can leave the other rows alone.
func (t *Trainer) findParameterUpdatedInPlace() *parameter {
	if !t.isPlainDescent() || !t.chunk.isWholeStep() {
		return nil
	}
	for i := range t.parameters {
		if t.parameters[i].hasSparseGradient {
			return &t.parameters[i]
		}
	}
	return nil
}

// alwaysStoresGradient reports whether p needs Trainer.gradient even in a step of one chunk.
func (t *Trainer) alwaysStoresGradient(p parameter) bool {
	return p.needsWholeUpdate || p.hasSparseGradient && !t.isPlainDescent()
}

// updateRegion is the second phase for one region of p: it computes the gradient and, if the chunk ends a step, applies it.
func (t *Trainer) updateRegion(w *worker, p *parameter, r region, source gradientSource) {
	if r.rowCount == 0 || r.colCount == 0 {
		return
	}
	w.tile.ParameterIndex = p.indexInLayer
	if p.hasSparseGradient {
		t.updateSparseTile(w, p, r, source)
		return
	}
	rowEnd := r.row + r.rowCount
	colEnd := r.col + r.colCount
	for row := r.row; row < rowEnd; row += w.scratch.Rows {
		rowCount := min(w.scratch.Rows, rowEnd-row)
		for col := r.col; col < colEnd; col += w.scratch.Cols {
			tile := region{row: row, col: col, rowCount: rowCount, colCount: min(w.scratch.Cols, colEnd-col)}
			t.updateTile(w, p, tile, source)
		}
	}
}

// updateTile is updateRegion for a region that fits w.scratch. The gradient of a whole step never leaves the cache.
func (t *Trainer) updateTile(w *worker, p *parameter, r region, source gradientSource) {
	if t.chunk.isWholeStep() && !p.needsWholeUpdate {
		region{rowCount: r.rowCount, colCount: r.colCount}.setView(&w.tile.Gradient, &w.scratch)
	} else {
		w.tile.Gradient = r.of(p.valueIn(t.gradient))
	}
	w.configureTile(r, !t.chunk.isFirst, 1)
	source.computeTile(w, p)
	t.applyTile(w, p, r)
}

// updateSparseTile is updateRegion for whole columns of a parameter with a row-sparse gradient.
func (t *Trainer) updateSparseTile(w *worker, p *parameter, r region, source gradientSource) {
	if p == t.findParameterUpdatedInPlace() {
		w.tile.Gradient = r.of(p.Value)
		w.configureTile(r, true, p.coefficients.Step*p.coefficients.Scale/float32(t.decay.factor))
		source.computeTile(w, p)
		return
	}
	w.tile.Gradient = r.of(p.valueIn(t.gradient))
	if t.chunk.isFirst {
		w.tile.Gradient.Clear()
	}
	w.configureTile(r, true, 1)
	source.computeTile(w, p)
	t.applyTile(w, p, r)
}

func (w *worker) configureTile(r region, accumulate bool, scale float32) {
	w.tile.Row, w.tile.Col = r.row, r.col
	w.tile.Accumulate = accumulate
	w.tile.Scale = scale
}

// applyTile updates a region of p from w.tile, if the gradient is complete and the optimizer works on tiles.
func (t *Trainer) applyTile(w *worker, p *parameter, r region) {
	if t.chunk.endsStep() && !p.needsWholeUpdate {
		t.optimizer.update(p, r, &w.tile.Gradient)
	}
}

// finishWholeUpdates runs the third phase that a wholeUpdateMethod needs at the end of a step.
func (t *Trainer) finishWholeUpdates(workerCount int) {
	if t.optimizer.hasWholeUpdates && t.chunk.endsStep() {
		t.pool.Run(workerCount, t.wholeUpdatePhase)
	}
}

// updateWholeParameters is that phase. Threads take the parameters in round-robin order.
func (t *Trainer) updateWholeParameters(workerIndex, workerCount int) {
	count := 0
	for i := range t.parameters {
		p := &t.parameters[i]
		if !p.needsWholeUpdate {
			continue
		}
		if count%workerCount == workerIndex {
			t.optimizer.update(p, p.wholeRegion(), p.valueIn(t.gradient))
		}
		count++
	}
}
