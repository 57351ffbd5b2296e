package model

import (
	"math"
	"slices"

	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/nn"
	"github.com/percept/percept/internal/preprocess"
)

// WithInputs returns the spec of networks for an extended encoder. The new inputs have weights of 0.
func (s Spec) WithInputs(extension preprocess.Extension) Spec {
	sources := extension.Sources
	s.Encoder = extension.Encoder
	s.FeatureMeans = preprocess.Remap(s.FeatureMeans, sources, 0)
	s.ReplayStatistics = slices.Clone(s.ReplayStatistics)
	for i := range s.ReplayStatistics {
		s.ReplayStatistics[i].Vectors = preprocess.Remap(s.ReplayStatistics[i].Vectors, sources, 0)
	}
	members := make([]nn.Member, len(s.Scorer.Members))
	for i, member := range s.Scorer.Members {
		members[i] = extendMember(member, sources)
	}
	s.Scorer.Members = members
	if s.Scorer.Trend != nil {
		s.Scorer.Trend = new(*s.Scorer.Trend)
		s.Scorer.Trend.Input = int32(slices.Index(sources, s.Scorer.Trend.Input))
	}
	s.Scorer = s.Scorer.WithHead(s.Scorer.Rule.Head)
	return s
}

// extendMember returns a copy of member for the encoded inputs that cellSources describes.
func extendMember(member nn.Member, cellSources []int32) nn.Member {
	extended := nn.Member{EnsembleWeight: member.EnsembleWeight}
	inputSources := cellSources
	if member.Scaling != nil {
		extended.Scaling, inputSources = extendScaling(member.Scaling, cellSources)
	}
	weights := member.AppendWeights(nil)
	firstLayerSize := member.Specs()[0].Units * member.InputCount()
	extended.Network = nn.New(len(inputSources), member.Specs())
	extended.SetWeights(append(preprocess.Remap(weights[:firstLayerSize], inputSources, 0), weights[firstLayerSize:]...))
	return extended
}

// extendScaling returns a scaling that passes the new cells through, and the source of each of its inputs.
func extendScaling(old *dataset.Scaling, cellSources []int32) (scaling *dataset.Scaling, inputSources []int32) {
	var movedCells, newCells []int32 // the new index of each old cell, and those of the new cells
	for cell, source := range cellSources {
		if source == preprocess.NewInput {
			newCells = append(newCells, int32(cell))
		} else {
			movedCells = append(movedCells, int32(cell))
		}
	}
	scaling = &dataset.Scaling{Partial: old.Partial}
	for input := range old.Fill {
		cell := int32(input)
		if old.Source != nil {
			cell = old.Source[input]
		}
		scaling.Source = append(scaling.Source, movedCells[cell])
		scaling.Add(old.Fill[input], old.Shift[input], old.Scale[input], old.Limit[input])
	}
	inputSources = dataset.MakeIndices(len(old.Fill))
	if !old.Partial {
		for _, cell := range newCells {
			scaling.Source = append(scaling.Source, cell)
			scaling.Add(0, 0, 1, math.MaxFloat32)
			inputSources = append(inputSources, preprocess.NewInput)
		}
	}
	_ = scaling.Prepare(len(cellSources)) // valid by construction
	nextInput := int32(len(old.Fill))
	for _, cell := range scaling.OtherCells() {
		if cellSources[cell] == preprocess.NewInput {
			inputSources = append(inputSources, preprocess.NewInput)
			continue
		}
		inputSources = append(inputSources, nextInput)
		nextInput++
	}
	return scaling, inputSources
}
