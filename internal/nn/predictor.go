package nn

import (
	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/simd"
)

// A Member is a network and the scaling of its inputs. An ensemble adds its members' logits,
// and then applies the output activation that they share.
type Member struct {
	*Network
	Scaling *dataset.Scaling // replaces the inputs' own scaling, unless it is nil

	EnsembleWeight float64 // by which SetEnsembleWeight has multiplied the logits, or 0
	OptimizerState []int32 // the learner's serialized state between online updates
}

// SetEnsembleWeight multiplies the member's logits by weight, and records it.
func (m *Member) SetEnsembleWeight(weight float64) {
	m.ScaleLogits(weight)
	m.EnsembleWeight = weight
}

const (
	predictorRows  = 96      // rows that share one pass over the weights
	maxBatchFloats = 1 << 22 // rows whose batch would be larger are computed one at a time
)

// A Predictor computes an ensemble's outputs on one goroutine. A row gives the same bits alone as in a batch.
type Predictor struct {
	members            []memberPass
	activation         Activation
	maxLogits, expSums [predictorRows]float32
}

// A memberPass is a member and the buffers of its forward pass.
type memberPass struct {
	Member
	rowPass    *RowPass    // nil unless all layers are dense
	workspaces []Workspace // allocated on first use
	inputs     dataset.Inputs
	logits     simd.Matrix
}

// NewPredictor returns a predictor for some members, which must not change afterwards.
func NewPredictor(members ...Member) *Predictor {
	p := &Predictor{members: make([]memberPass, len(members))}
	for i, member := range members {
		p.activation = member.OutputActivation()
		p.members[i].Member = member
		if layers := member.DenseLayers(); layers != nil {
			p.members[i].rowPass = NewRowPass(layers)
		}
	}
	return p
}

// ComputeLogits returns the sum of the members' logits for the given rows.
func ComputeLogits(in *dataset.Inputs, rows []int32, members ...Member) []float32 {
	p := NewPredictor(members...)
	p.activation = Identity
	return p.AppendOutputs(nil, in, rows)
}

// AppendOutputs appends the outputs for the given rows to dst.
func (p *Predictor) AppendOutputs(dst []float32, in *dataset.Inputs, rows []int32) []float32 {
	for len(rows) > 0 {
		rowCount := min(len(rows), predictorRows)
		if rowCount <= 2 || predictorRows*p.members[0].SelectLayout(in).NumericCount > maxBatchFloats {
			rowCount = 1
		}
		y := p.members[0].forward(in, rows, rowCount)
		for i := 1; i < len(p.members); i++ {
			simd.AddScaled(y, p.members[i].forward(in, rows, rowCount), 1)
		}
		p.activation.forwardOutput(y, p.maxLogits[:], p.expSums[:])
		for row := range rowCount {
			dst = y.AppendRow(dst, row)
		}
		rows = rows[rowCount:]
	}
	return dst
}

// forward returns the logits [rowCount, outputs] of the first rowCount rows of queue.
func (m *memberPass) forward(in *dataset.Inputs, queue []int32, rowCount int) *simd.Matrix {
	if m.Scaling != nil {
		m.inputs = *in
		m.inputs.SetScaling(m.Scaling)
		in = &m.inputs
	}
	if rowCount == 1 && m.rowPass != nil {
		return m.rowPass.forward(in, queue)
	}
	return m.forwardBatch(in, queue, rowCount)
}

func (m *memberPass) forwardBatch(in *dataset.Inputs, queue []int32, rowCount int) *simd.Matrix {
	m.reserveWorkspaces(m.SelectLayout(in), rowCount)
	rows := Range{To: rowCount}
	m.workspaces[0].Input.Load(in, queue, rows.From, rows.To)
	for i, layer := range m.layers {
		if i > 0 {
			x := rows.Of(&m.workspaces[i-1].Output)
			m.ActivateHidden(i-1, &x)
		}
		layer.Forward(&m.workspaces[i], rows, nil)
	}
	m.logits = rows.Of(&m.workspaces[len(m.layers)-1].Output)
	return &m.logits
}

// reserveWorkspaces allocates workspaces, unless the present ones have this layout and at least rowCount rows.
func (m *memberPass) reserveWorkspaces(layout dataset.Layout, rowCount int) {
	if m.workspaces != nil && m.workspaces[0].Input.Layout == layout && m.workspaces[0].Output.Rows >= rowCount {
		return
	}
	if rowCount > 1 {
		rowCount = predictorRows
	}
	m.workspaces = m.NewWorkspaces(layout, rowCount)
}
