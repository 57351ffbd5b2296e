package nn

import (
	"slices"

	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/simd"
)

// A Range is the rows [From, To) of a workspace.
type Range struct{ From, To int }

// Len returns the number of rows.
func (r Range) Len() int { return r.To - r.From }

// Of returns a view of these rows of m.
func (r Range) Of(m *simd.Matrix) simd.Matrix { return m.RowRange(r.From, r.To) }

// A Workspace holds the operands of one layer. Threads share it, each on a Range of its own.
type Workspace struct {
	Input  dataset.Batch // x [rows, inputs]; after the first layer, Numeric is the previous layer's Output
	Output simd.Matrix   // z [rows, units], to which the activation is then applied in place

	// RowSparseScale is the weight decay that a RowSparse parameter has not yet received:
	// Forward must use RowSparseScale·Value in place of its Value.
	RowSparseScale float64

	// The remaining fields exist only in training.
	OutputGradient simd.Matrix   // dz = ∂loss/∂z [rows, units]
	InputGradient  simd.Matrix   // dx = ∂loss/∂x [rows, inputs], which is the previous layer's OutputGradient
	Transposed     []simd.Matrix // by parameter index: Valueᵀ if NeedsTranspose, which the trainer keeps current
	ones           simd.Row      // [rows]
}

// NewWorkspaces returns a workspace of rowCount rows for each layer, for forward passes. layout comes from SelectLayout.
func (n *Network) NewWorkspaces(layout dataset.Layout, rowCount int) []Workspace {
	workspaces := make([]Workspace, len(n.layers))
	input := dataset.NewBatch(layout, rowCount)
	for i, spec := range n.specs {
		workspaces[i] = Workspace{Input: input, Output: simd.Blocked(rowCount, spec.Units).New(), RowSparseScale: 1}
		input = dataset.Batch{Layout: dataset.Layout{NumericCount: spec.Units}, Numeric: workspaces[i].Output}
	}
	return workspaces
}

// NewTrainingWorkspaces is NewWorkspaces for backward passes too.
func (n *Network) NewTrainingWorkspaces(layout dataset.Layout, rowCount int) []Workspace {
	workspaces := n.NewWorkspaces(layout, rowCount)
	ones := simd.Row{Values: slices.Repeat([]float32{1}, rowCount), Index: dataset.MakeIndices(rowCount)}
	for i, layer := range n.layers {
		w := &workspaces[i]
		w.ones = ones
		w.OutputGradient = w.Output.New()
		if i > 0 {
			w.InputGradient = workspaces[i-1].OutputGradient
		}
		for _, p := range layer.Parameters() {
			var transposed simd.Matrix
			if p.NeedsTranspose {
				transposed = simd.Blocked(p.Value.Cols, p.Value.Rows).New()
			}
			w.Transposed = append(w.Transposed, transposed)
		}
	}
	return workspaces
}

// SelectLayout returns the layout in which the first layer reads in. Without a RowSparse parameter, it reads only numbers.
func (n *Network) SelectLayout(in *dataset.Inputs) dataset.Layout {
	if n.readsIndices {
		return in.Layout()
	}
	return dataset.Layout{NumericCount: in.Cols}
}

// sumRows sets dst [1, cols] = start [1, cols] + the sum of the rows of m [rows, cols].
func (w *Workspace) sumRows(dst, m, start *simd.Matrix) {
	ones := simd.Row{Values: w.ones.Values[:m.Rows], Index: w.ones.Index[:m.Rows]}
	simd.RowProduct(dst, &ones, m, start, simd.NoLowerBound)
}
