package cputrain

import "github.com/percept/percept/internal/nn"

// propagateRows is the first phase for some rows of the chunk.
func (t *Trainer) propagateRows(w *worker, rows nn.Range) {
	input := &t.workspaces[0].Input
	input.Load(&t.data.Inputs, t.chunk.queue[rows.From:], rows.From, rows.To)
	t.forwardLayer(w, 0, rows)
	t.propagateAfterFirstLayer(w, rows)
}

// propagateAfterFirstLayer continues the first phase from the first layer's z.
func (t *Trainer) propagateAfterFirstLayer(w *worker, rows nn.Range) {
	last := len(t.workspaces) - 1
	for i := range last {
		z := rows.Of(&t.workspaces[i].Output)
		t.net.ActivateHidden(i, &z)
		t.forwardLayer(w, i+1, rows)
	}
	logits := rows.Of(&t.workspaces[last].Output)
	gradient := rows.Of(&t.workspaces[last].OutputGradient)
	t.evaluator.Evaluate(&logits, &gradient, t.chunk.queue[rows.From:], rows.From)
	if t.chunk.mode == lossOnly {
		return
	}
	for i := last; i > 0; i-- {
		t.backwardLayer(w, i, rows)
	}
}

// forwardLayer computes a layer's z from its input, to which a training run first applies dropout.
func (t *Trainer) forwardLayer(w *worker, layerIndex int, rows nn.Range) {
	workspace := &t.workspaces[layerIndex]
	if t.chunk.mode == lossOnly {
		t.getResultNetwork().Layers()[layerIndex].Forward(workspace, rows, nil)
		return
	}
	t.dropout.apply(layerIndex, &workspace.Input.Numeric, rows)
	t.net.Layers()[layerIndex].Forward(workspace, rows, w.bf16)
}

// backwardLayer computes the previous layer's ∂loss/∂z from this layer's.
func (t *Trainer) backwardLayer(w *worker, layerIndex int, rows nn.Range) {
	workspace := &t.workspaces[layerIndex]
	t.net.Layers()[layerIndex].BackwardInput(workspace, rows, w.bf16)
	gradient := rows.Of(&workspace.InputGradient)
	x := rows.Of(&workspace.Input.Numeric)
	t.net.BackwardHidden(layerIndex-1, &gradient, &x)
	t.dropout.apply(layerIndex, &workspace.InputGradient, rows)
}
