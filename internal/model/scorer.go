package model

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"sync"

	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/linear"
	"github.com/percept/percept/internal/modelfile"
	"github.com/percept/percept/internal/nn"
	"github.com/percept/percept/internal/numeric"
	"github.com/percept/percept/internal/target"
)

// A Scorer maps encoded rows to outputs. It is what one training run produces. Its networks must not change.
type Scorer struct {
	Members []nn.Member           // one network, or an ensemble
	Machine *linear.KernelMachine // instead of Members, for a kernel perceptron
	Trend   *modelfile.Trend      // may be nil
	Rule    DecisionRule

	// A dual perceptron has these for each row of its training table.
	Alpha, UpdateCounts []float32
}

// NewScorer returns the scorer of some networks, with the default decision rule.
func NewScorer(spec target.Spec, members ...nn.Member) Scorer {
	layers := members[0].Specs()
	rule := NewDecisionRule(spec, layers[len(layers)-1].Activation, members[0].OutputCount())
	return Scorer{Members: members, Rule: rule}.WithHead(rule.Head)
}

// NewKernelScorer returns the scorer of a kernel perceptron with unitCount units.
func NewKernelScorer(spec target.Spec, machine *linear.KernelMachine, unitCount int) Scorer {
	return Scorer{Machine: machine, Rule: NewDecisionRule(spec, nn.Identity, unitCount)}
}

// WithHead returns s with other parameters of its decision rule.
func (s Scorer) WithHead(head modelfile.Head) Scorer {
	s.Rule.Head = head
	if s.Rule.Target.Task == target.Classify && s.Rule.Activation == nn.Identity && len(s.Members) == 1 && len(s.Layers()) == 1 {
		network := s.Members[0].Network
		s.Rule.getWeightNorms = sync.OnceValue(func() []float64 { return computeWeightNorms(network, cmp.Or(head.Gain, 1)) })
	}
	return s
}

// computeWeightNorms returns gain·‖w‖ for each unit of a single-layer network.
func computeWeightNorms(network *nn.Network, gain float64) (norms []float64) {
	weights := network.AppendWeights(nil)[:network.OutputCount()*network.InputCount()]
	for unit := range slices.Chunk(weights, network.InputCount()) {
		var squares float64
		for _, weight := range unit {
			squares += float64(weight) * float64(weight)
		}
		norms = append(norms, math.Sqrt(squares)*gain)
	}
	return norms
}

// Layers returns the layers of the first member. A kernel perceptron has one, over its support vectors.
func (s *Scorer) Layers() []nn.LayerSpec {
	if s.Machine != nil {
		return []nn.LayerSpec{{Units: s.Rule.UnitCount, Activation: nn.Identity}}
	}
	return s.Members[0].Specs()
}

// CountParameters returns the number of weights and biases.
func (s *Scorer) CountParameters() (count int) {
	if s.Machine != nil {
		return len(s.Machine.Weights())
	}
	for _, member := range s.Members {
		count += member.ParameterCount()
	}
	return count
}

// An Engine computes the last layer's values on one goroutine.
type Engine interface {
	// AppendOutputs appends the values [len(rows), units] for some rows of inputs.
	AppendOutputs(dst []float32, inputs *dataset.Inputs, rows []int32) []float32
}

// NewEngine returns an engine for the scorer's networks or kernel machine.
func (s *Scorer) NewEngine() Engine {
	if s.Machine != nil {
		return s.Machine.NewPredictor()
	}
	if s.Trend != nil {
		return trendEngine{networks: nn.NewPredictor(s.Members...), trend: s.Trend}
	}
	return nn.NewPredictor(s.Members...)
}

// blockRows is the number of rows that are encoded and scored at a time.
const blockRows = 192

// ErrNotFinite reports a row whose output is NaN or infinite.
var ErrNotFinite = errors.New("the model's output is not finite, because an input is missing or far too large")

// A blockScorer is an Engine with a buffer for one block of rows.
type blockScorer struct {
	engine    Engine
	unitCount int
	buffer    []float32
}

func (s *Scorer) newBlockScorer() blockScorer {
	return blockScorer{engine: s.NewEngine(), unitCount: s.Rule.UnitCount, buffer: make([]float32, blockRows*s.Rule.UnitCount)}
}

// scoreRows returns the last layer's values for at most blockRows rows, which are valid until the next call.
// invalidIndex is the position in rows of the first one with a value that is not finite, or -1.
func (b *blockScorer) scoreRows(inputs *dataset.Inputs, rows []int32) (values []float32, invalidIndex int) {
	values = b.engine.AppendOutputs(b.buffer[:0], inputs, rows)
	if index := numeric.FindNonFinite(values); index >= 0 {
		return nil, index / b.unitCount
	}
	return values, -1
}
