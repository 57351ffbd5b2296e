package estimator

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/percept/percept/internal/config"
	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/model"
	"github.com/percept/percept/internal/modelfile"
	"github.com/percept/percept/internal/nn"
)

// An Initializer is the name of a distribution of initial weights.
type Initializer string

// The initializers.
const (
	ZeroInit   Initializer = "zero"
	RandomInit Initializer = "random" // uniform in [-0.05, 0.05)
	UnitInit   Initializer = "unit"   // uniform in (0, 1)
	ScaledInit Initializer = "scaled" // He's or Glorot's
)

func (i Initializer) rejectWithInitialWeights(prefix optionPrefix, hasInitialWeights bool) error {
	return config.RejectIf(i != "" && hasInitialWeights,
		"%s and %s are mutually exclusive", prefix.qualify("Start"), config.InitOption)
}

// newInitRandom returns the generator of the run's initial weights.
func (in RunInput) newInitRandom() *rand.Rand { return rand.New(rand.NewPCG(in.Seed, math.MaxUint64)) }

// listInitialLayers returns the width and activation of each layer of the weights that the run starts from, or nil.
// The activation of given weights may be empty.
func (in RunInput) listInitialLayers() (layers []modelfile.Layer) {
	if member := in.getInitialMember(); member != nil {
		return modelfile.EncodeLayers(member.Specs())
	}
	if in.InitialWeights == nil {
		return nil
	}
	for _, layer := range in.InitialWeights.Layers {
		layers = append(layers, modelfile.Layer{Units: len(layer.Weights), Activation: layer.Activation})
	}
	return layers
}

// buildInitialWeights returns the weights of the fine-tuned network, or the given ones, or else draws them from initializer.
// They are in the order of nn.Network.AppendWeights.
func (in RunInput) buildInitialWeights(initializer Initializer, inputCount int, specs []nn.LayerSpec) ([]float32, error) {
	given := in.InitialWeights
	if member := in.getInitialMember(); member != nil {
		exported := in.FineTuning.Model.Scorer.ExportMemberWeights(in.Data.Encoder, *member, member.AppendWeights(nil))
		given = &model.Weights{Layers: exported.Layers}
	}
	if given == nil {
		return initializer.drawWeights(inputCount, specs, in.newInitRandom())
	}
	weights, err := given.Flatten(inputCount, specs)
	if err == nil {
		err = alignWeights(weights, given, in.Data)
	}
	if err != nil {
		return nil, fmt.Errorf("the starting weights do not fit: %w", err)
	}
	return weights, nil
}

func (i Initializer) drawWeights(inputCount int, specs []nn.LayerSpec, random *rand.Rand) ([]float32, error) {
	parameters, err := nn.DescribeParameters(inputCount, specs)
	size := 0
	for _, p := range parameters {
		size += p.Size()
	}
	weights := make([]float32, size)
	for index := range weights {
		switch i {
		case RandomInit:
			weights[index] = (random.Float32() - 0.5) / 10
		case UnitInit:
			weights[index] = max(random.Float32(), math.SmallestNonzeroFloat32)
		}
	}
	return weights, err
}

// alignWeights reorders the first layer of weights, the flattened form of given, so that named inputs match d's by name.
func alignWeights(weights []float32, given *model.Weights, d *Data) error {
	if given.Classes != nil && d.Target.Classes != nil && !slices.Equal(given.Classes, d.Target.Classes) {
		return fmt.Errorf("their classes are %s, not %s",
			diagnostic.QuoteList(given.Classes), diagnostic.QuoteList(d.Target.Classes))
	}
	if len(given.Inputs) != d.Encoder.Width() {
		return nil
	}
	for i, name := range d.Encoder.InputNames() {
		givenIndex := slices.Index(given.Inputs, name)
		if givenIndex < 0 {
			return fmt.Errorf("their inputs lack %q; without the list of inputs, they would apply in order", name)
		}
		for unit, row := range given.Layers[0].Weights {
			weights[unit*len(row)+i] = row[givenIndex]
		}
	}
	return nil
}
