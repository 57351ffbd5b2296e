package preprocess

import (
	"math"
	"slices"

	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/diagnostic"
)

// NewInput marks an input of an Extension that the earlier encoder lacks.
const NewInput = -1

// An Extension is an encoder that has the inputs of an earlier one, in their order, with new ones among them.
type Extension struct {
	Encoder *Encoder
	Sources []int32 // for each input, its index in the earlier encoder, or NewInput
}

// Remap returns values, which has rows of an earlier encoder's inputs, with fill for each new input. It keeps nil.
func Remap[T any](values []T, sources []int32, fill T) (remapped []T) {
	for row := range slices.Chunk(values, int(slices.Max(sources))+1) {
		for _, source := range sources {
			if source == NewInput {
				remapped = append(remapped, fill)
			} else {
				remapped = append(remapped, row[source])
			}
		}
	}
	return remapped
}

// LearnNewLevels returns an encoder that also knows the levels in some rows of the bound table, and has added those
// rows to its target statistics unless targets is nil.
func (b *BoundEncoder) LearnNewLevels(rows []int32, targets *Targets, report func(diagnostic.Diagnostic)) (Extension, error) {
	features := b.copyFeatures()
	var sources []int32
	for i, feature := range features {
		inputs := b.listInputs(i)
		if feature.Category != nil {
			features[i] = feature.withNewLevels(b.columns[i], rows, targets)
			newLevels := features[i].Category.Levels[len(feature.Category.Levels):]
			end := compositeEncoding{number: feature.Number}.getCategoryOffset() + len(feature.Category.Levels)
			inputs = slices.Insert(inputs, end, slices.Repeat([]int32{NewInput}, len(newLevels))...)
			if len(newLevels) > 0 {
				report(diagnostic.Infof(NewLevels, "column %q has new levels: %s",
					feature.Column, diagnostic.QuoteList(newLevels)))
			}
		}
		sources = append(sources, inputs...)
	}
	return b.extend(features, sources)
}

// FindFeature returns the index of the feature that has the given input.
func (e *Encoder) FindFeature(inputIndex int) int {
	following, _ := slices.BinarySearch(e.offsets, inputIndex+1)
	return following - 1
}

func (e *Encoder) listInputs(featureIndex int) []int32 {
	inputs := make([]int32, e.encodings[featureIndex].width())
	for i := range inputs {
		inputs[i] = int32(e.offsets[featureIndex] + i)
	}
	return inputs
}

// copyFeatures returns features that can be changed and prepared while other goroutines use e.
func (e *Encoder) copyFeatures() []Feature {
	features := slices.Clone(e.Features)
	for i := range features {
		f := &features[i]
		f.Category = copyValue(f.Category)
		f.Date = copyValue(f.Date)
		if f.Statistics != nil {
			f.Statistics = copyValue(f.Statistics)
			f.Statistics.earlier = nil
		}
	}
	return features
}

func copyValue[T any](pointer *T) *T {
	if pointer == nil {
		return nil
	}
	return new(*pointer)
}

func (e *Encoder) extend(features []Feature, sources []int32) (Extension, error) {
	extended := *e
	extended.Features = features
	if s := e.Scaling; s != nil {
		extended.Scaling = &dataset.Scaling{
			Fill: Remap(s.Fill, sources, 0), Shift: Remap(s.Shift, sources, 0),
			Scale: Remap(s.Scale, sources, 1), Limit: Remap(s.Limit, sources, math.MaxFloat32),
		}
	}
	return Extension{Encoder: &extended, Sources: sources}, extended.Prepare()
}
