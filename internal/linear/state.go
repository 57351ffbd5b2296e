package linear

import "github.com/percept/percept/internal/statecodec"

// SerializeState writes the weights, the averaging state, the pocket and the state of the form to codec,
// or restores them if codec is decoding. The order is part of the checkpoint format.
func (l *Learner) SerializeState(codec *statecodec.Codec) {
	l.layer.serializeState(codec)
	if l.weightedUpdates != nil {
		l.weightedUpdates.serializeState(codec)
	}
	codec.Ints(&l.stepCount)
	codec.Bools(&l.updatedInEpoch)
	if l.pocket != nil {
		codec.Float32Slice(&l.pocket.weights)
		codec.Ints(&l.pocket.errorCount)
	}
	l.form.serializeState(codec)
}

func (l *layer) serializeState(codec *statecodec.Codec) {
	parameters := l.appendParameters(nil)
	codec.Float32s(parameters)
	l.setParameters(parameters)
}

func (p *primal) serializeState(codec *statecodec.Codec) {
	maxAbsDot := float64(p.maxAbsDot)
	codec.Float64s(&maxAbsDot)
	p.maxAbsDot = float32(maxAbsDot)
}

func (d *dual) serializeState(codec *statecodec.Codec) {
	codec.Float32s(d.updateCounts)
	for _, scores := range d.rowScores {
		codec.Float32s(scores.Data[:d.inputs.Rows])
	}
}
