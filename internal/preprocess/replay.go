package preprocess

import (
	"math/rand/v2"

	"github.com/percept/percept/data"
)

// A ReplaySource describes the encoded rows that a model was trained on. Any field may be nil.
type ReplaySource struct {
	FeatureMeans []float32          // the mean of each input
	Statistics   []ReplayStatistics // of each class
	// AddVariation adds the residual of a real row to a row that was drawn from Statistics. Without it,
	// a network learns to distinguish real rows from generated ones, and not one class from another.
	AddVariation func(row []float32)
}

// A samplerInput describes the training distribution of one feature. Its slices start at the feature's first input.
type samplerInput struct {
	means      []float32 // nil if unknown
	scales     []float32 // of Encoder.Scaling; nil without one
	isUnscaled bool
}

// A replaySample is one feature's part of a row that was drawn from ReplayStatistics.
// Its slices start at the feature's first input.
type replaySample struct {
	values     []float32
	classMeans []float32
	isUnscaled bool
}

// GenerateReplayRows returns rowCount synthetic encoded rows that approximate the distribution of source.
// For a class without statistics, the features are drawn independently of each other.
func (e *Encoder) GenerateReplayRows(rowCount int, source ReplaySource, isSparse bool, random *rand.Rand) data.Matrix {
	featureSamplers := e.newFeatureSamplers(source.FeatureMeans, random)
	classes := source.Statistics
	if classes == nil {
		classes = []ReplayStatistics{{}}
	}
	classSampler := newWeightedSampler(len(classes), func(class int) float64 { return float64(classes[class].Rows) })
	out := newWriter(e.width, isSparse)
	if !isSparse {
		out.storage.Values = make([]float32, 0, rowCount*e.width)
	}
	sampledRow := make([]float32, e.width)
	for range rowCount {
		statistics := &classes[classSampler.sampleIndex(random)]
		hasStatistics := statistics.Vectors != nil
		if hasStatistics {
			statistics.sampleRow(sampledRow, random)
			if source.AddVariation != nil {
				source.AddVariation(sampledRow)
			}
		}
		out.beginRow()
		for i, offset := range e.offsets {
			out.featureOffset = offset
			if hasStatistics {
				sample := replaySample{
					values:     sampledRow[offset:],
					classMeans: statistics.Vectors[offset:],
					isUnscaled: e.Unscaled,
				}
				if e.encodings[i].tryEncodeReplaySample(sample, random, &out) {
					continue
				}
			}
			featureSamplers[i](&out)
		}
	}
	return out.getMatrix()
}

// newFeatureSamplers returns, for each feature, a function that writes a random cell. featureMeans may be nil.
func (e *Encoder) newFeatureSamplers(featureMeans []float32, random *rand.Rand) []func(*writer) {
	samplers := make([]func(*writer), len(e.Features))
	for i, offset := range e.offsets {
		input := samplerInput{isUnscaled: e.Unscaled}
		if featureMeans != nil {
			input.means = featureMeans[offset:]
		}
		if e.Scaling != nil {
			input.scales = e.Scaling.Scale[offset:]
		}
		samplers[i] = e.encodings[i].newReplaySampler(input, random)
	}
	return samplers
}
