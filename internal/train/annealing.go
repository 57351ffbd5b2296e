package train

import (
	"math"
	"math/rand/v2"
)

// An annealer implements simulated annealing. At regular intervals it accepts or rejects the weights that gradient descent
// has reached, and perturbs the accepted ones. Both the noise and the probability of accepting a higher loss decrease over time.
// The last fifth of the epochs is plain gradient descent from the best weights.
type annealer struct {
	trainRows          []int32
	initialTemperature float64
	interval           int // the number of epochs between perturbations
	lastEpoch          int // the epoch after which annealing ends

	accepted weightSnapshot
	best     weightSnapshot
	source   *rand.PCG
	random   *rand.Rand
}

func newAnnealer(config Config) *annealer {
	const perturbationCount = 40
	lastEpoch := max(config.Epochs*4/5, 1)
	source := rand.NewPCG(config.Seed, 0)
	return &annealer{
		trainRows:          config.TrainRows,
		initialTemperature: config.Temperature,
		interval:           max(lastEpoch/perturbationCount, 1),
		lastEpoch:          lastEpoch,
		accepted:           newEmptySnapshot(),
		best:               newEmptySnapshot(),
		source:             source,
		random:             rand.New(source),
	}
}

// isActive reports whether epoch belongs to the annealing phase. A nil annealer is never active.
func (a *annealer) isActive(epoch int) bool { return a != nil && epoch <= a.lastEpoch }

// endEpoch is called after each epoch of the annealing phase, and may replace the weights of learner.
func (a *annealer) endEpoch(learner Learner, epoch int) {
	if epoch%a.interval != 0 && epoch != a.lastEpoch {
		return
	}
	loss := learner.ComputeLoss(a.trainRows)
	a.best.captureIfBetter(learner, loss, epoch)
	if a.best.weights == nil {
		return // the loss is not finite, which the loop reports as divergence
	}
	if epoch == a.lastEpoch {
		learner.SetWeights(a.best.weights)
		return
	}
	coolingFactor := 1 - float64(epoch)/float64(a.lastEpoch)
	if a.shouldAccept(loss, a.initialTemperature*coolingFactor) {
		a.accepted.capture(learner, loss, epoch)
	}
	learner.SetWeights(a.perturbWeights(a.accepted.weights, coolingFactor))
}

// shouldAccept applies the Metropolis criterion to the relative increase of the loss.
func (a *annealer) shouldAccept(loss, temperature float64) bool {
	return loss <= a.accepted.loss || a.random.Float64() < math.Exp((1-loss/a.accepted.loss)/temperature)
}

// perturbWeights returns weights plus Gaussian noise whose standard deviation is about noiseScale times their RMS.
func (a *annealer) perturbWeights(weights []float32, noiseScale float64) []float32 {
	sumOfSquares := 16.0 // not 0, so that weights near 0 are perturbed too
	for _, weight := range weights {
		sumOfSquares += float64(weight) * float64(weight)
	}
	standardDeviation := noiseScale * math.Sqrt(sumOfSquares/float64(len(weights)))
	perturbed := make([]float32, len(weights))
	for i, weight := range weights {
		perturbed[i] = weight + float32(standardDeviation*a.random.NormFloat64())
	}
	return perturbed
}
