package cputrain

import (
	"github.com/percept/percept/internal/nn"
	"github.com/percept/percept/internal/statecodec"
)

// getResultNetwork returns the network that predicts: the weight average if there is one.
func (t *Trainer) getResultNetwork() *nn.Network {
	if t.average != nil {
		return t.average.net
	}
	return t.net
}

// AppendWeights appends to dst the weights that Close would store in the network now.
func (t *Trainer) AppendWeights(dst []float32) []float32 {
	if t.average != nil {
		return t.average.net.AppendWeights(dst)
	}
	return t.appendDecayedWeights(dst, t.strategy.getUpdatedNetwork())
}

func (t *Trainer) appendDecayedWeights(dst []float32, net *nn.Network) []float32 {
	offset := len(dst)
	dst = net.AppendWeights(dst)
	t.decay.applyTo(dst[offset:])
	return dst
}

// StoredWeights is AppendWeights for a caller that reads only their magnitudes.
// Unless an update is pending, it returns the network's storage, with its padding, and copies nothing.
func (t *Trainer) StoredWeights() []float32 {
	if net := t.strategy.getUpdatedNetwork(); net != t.net || t.decay.isPending() {
		return t.appendDecayedWeights(nil, net)
	}
	return t.getResultNetwork().Storage()
}

// SetWeights is the inverse of AppendWeights.
func (t *Trainer) SetWeights(weights []float32) {
	t.net.SetWeights(weights)
	t.decay.factor = 1
	t.transposesAreStale = true
	if t.average != nil {
		copy(t.average.net.Storage(), t.net.Storage())
	}
}

// SerializeState writes the weights, optimizer state, weight average and dropout RNG state to codec,
// or restores them if codec is decoding. The order is part of the checkpoint format.
func (t *Trainer) SerializeState(codec *statecodec.Codec) {
	serializeNetwork(codec, t.net)
	codec.Float64s(&t.decay.factor)
	codec.Ints(&t.optimizer.stepCount)
	for _, moment := range t.optimizer.moments {
		serializeNetwork(codec, moment)
	}
	if t.average != nil {
		serializeNetwork(codec, t.average.net)
	}
	if t.dropout != nil {
		codec.RandomState(t.dropout.source)
	}
	if codec.IsDecoding() {
		t.transposesAreStale = true
	}
}

func serializeNetwork(codec *statecodec.Codec, net *nn.Network) {
	weights := net.AppendWeights(nil)
	codec.Float32s(weights)
	if codec.IsDecoding() {
		net.SetWeights(weights)
	}
}

// SerializeMoments is SerializeState for the optimizer state alone. It uses the in-memory layout, so it is not for files.
func (t *Trainer) SerializeMoments(codec *statecodec.Codec) {
	codec.Ints(&t.optimizer.stepCount)
	for _, moment := range t.optimizer.moments {
		codec.Float32s(moment.Storage())
	}
}

// AverageParameters calls allReduceMean on the weights, each moment and the weight average, to average them across trainers.
func (t *Trainer) AverageParameters(allReduceMean func([]float32)) {
	t.decay.flush()
	allReduceMean(t.net.Storage())
	for _, moment := range t.optimizer.moments {
		allReduceMean(moment.Storage())
	}
	if t.average != nil {
		allReduceMean(t.average.net.Storage())
	}
	t.transposesAreStale = true
}
