package model

import (
	"maps"
	"slices"

	"github.com/percept/percept/internal/linear"
	"github.com/percept/percept/internal/modelfile"
	"github.com/percept/percept/internal/nn"
	"github.com/percept/percept/internal/numeric"
	"github.com/percept/percept/internal/preprocess"
	"github.com/percept/percept/internal/target"
)

// WithClasses returns a classifier with an output unit for each class of spec, a superset of m's classes.
// It is the starting point for fine-tuning, and has no tuned threshold and no row weights.
func (m *Model) WithClasses(spec target.Spec) *Model {
	grown := m.Spec
	grown.Training = Summary{RowCount: m.CountRowsSeen()}
	grown.Weighting = nil
	if m.ReplayStatistics != nil {
		grown.ReplayStatistics = make([]preprocess.ReplayStatistics, len(spec.Classes))
		for i, class := range m.Scorer.Rule.Target.Classes {
			grown.ReplayStatistics[slices.Index(spec.Classes, class)] = m.ReplayStatistics[i]
		}
	}
	grown.Scorer = m.Scorer.withClasses(spec)
	if gain := m.Scorer.Rule.Head.Gain; gain != 0 {
		grown.Scorer = grown.Scorer.WithHead(modelfile.Head{Gain: gain})
	}
	return New(grown)
}

func (s *Scorer) withClasses(spec target.Spec) Scorer {
	unitCount := len(spec.Classes)
	if old := s.Machine; old != nil {
		weights := s.Rule.extendOutputLayer(old.Weights(), spec.Classes)
		return NewKernelScorer(spec, linear.NewKernelMachine(old.Kernel, old.Support, unitCount, weights), unitCount)
	}
	members := make([]nn.Member, len(s.Members))
	for i, old := range s.Members {
		layers := slices.Clone(old.Specs())
		last := len(layers) - 1
		parameters, _ := nn.DescribeParameters(old.InputCount(), layers) // the layers of a network have known kinds
		hiddenSize := 0
		for _, p := range parameters {
			if p.Layer < last {
				hiddenSize += p.Size()
			}
		}
		weights := old.AppendWeights(nil)
		layers[last].Units = unitCount
		members[i] = nn.Member{
			Network: nn.New(old.InputCount(), layers), Scaling: old.Scaling, EnsembleWeight: old.EnsembleWeight,
		}
		members[i].SetWeights(slices.Concat(weights[:hiddenSize], s.Rule.extendOutputLayer(weights[hiddenSize:], spec.Classes)))
	}
	return NewScorer(spec, members...)
}

// extendOutputLayer returns the weights [len(classes), inputs] and then the biases of a dense output layer.
// A new class gets the mean of the existing units, so that it is never the maximum until it is trained.
func (r *DecisionRule) extendOutputLayer(layer []float32, classes []string) []float32 {
	inputCount := len(layer)/r.UnitCount - 1
	known := r.Target.Classes
	units := map[string][]float32{} // each class's weights, and then its bias
	for i := range r.UnitCount {
		units[known[i]] = append(slices.Clone(layer[i*inputCount:][:inputCount]), layer[r.UnitCount*inputCount+i])
	}
	if r.UnitCount == 1 {
		positiveUnit := units[known[0]]
		units[known[r.Target.Positive]] = positiveUnit
		units[known[1-r.Target.Positive]] = numeric.Scale(positiveUnit, -1)
	}
	mean := make([]float32, inputCount+1)
	for _, class := range slices.Sorted(maps.Keys(units)) {
		for i, weight := range units[class] {
			mean[i] += weight / float32(len(units))
		}
	}
	var weights, biases []float32
	for _, class := range classes {
		unit, found := units[class]
		if !found {
			unit = mean
		}
		weights = append(weights, unit[:inputCount]...)
		biases = append(biases, unit[inputCount])
	}
	return append(weights, biases...)
}
