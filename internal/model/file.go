package model

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/config"
	"github.com/percept/percept/internal/linear"
	"github.com/percept/percept/internal/modelfile"
	"github.com/percept/percept/internal/nn"
	"github.com/percept/percept/internal/preprocess"
	"github.com/percept/percept/internal/target"
)

// A description is the JSON part of a model file.
type description struct {
	modelfile.Design
	Settings  json.RawMessage   `json:"settings,omitempty"`
	Options   config.Options    `json:"options"`
	Training  Summary           `json:"training"`
	Weighting *target.Weighting `json:"row_weights,omitempty"`
}

// The names of the tensors that only this package reads.
const (
	alphaName           = "alpha"
	updateCountsName    = "updates"
	replayPrefix        = "sketches."
	replayRowCountsName = "sketches.rows"
)

// Save writes the model file.
func (m *Model) Save(w io.Writer) error {
	scorer := &m.Scorer
	design := modelfile.Design{
		Algorithm: m.Algorithm, Encoder: m.Encoder, Target: scorer.Rule.Target, Head: scorer.Rule.Head,
	}
	design.SetColumns(m.Fields)
	tensors := modelfile.Tensors{}
	if err := putScorer(&design, tensors, scorer); err != nil {
		return err
	}
	tensors.Put(modelfile.FeatureMeansName, m.FeatureMeans)
	var replayRowCounts []float32
	for class, statistics := range m.ReplayStatistics {
		replayRowCounts = append(replayRowCounts, float32(statistics.Rows))
		tensors.Put(replayPrefix+strconv.Itoa(class), statistics.Vectors)
	}
	tensors.Put(replayRowCountsName, replayRowCounts)
	d := description{Design: design, Settings: m.Settings, Options: m.Options, Training: m.Training, Weighting: m.Weighting}
	return modelfile.Write(w, d, tensors)
}

func putScorer(design *modelfile.Design, tensors modelfile.Tensors, scorer *Scorer) error {
	design.Trend = scorer.Trend
	tensors.Put(alphaName, scorer.Alpha)
	tensors.Put(updateCountsName, scorer.UpdateCounts)
	if machine := scorer.Machine; machine != nil {
		design.Kernel = &machine.Kernel
		design.Networks = []modelfile.Network{{Layers: modelfile.EncodeLayers(scorer.Layers())}}
		tensors.PutSupport(machine.Support)
		supportCount, _ := machine.Support.Dims()
		return tensors.PutNetwork(0, supportCount, scorer.Layers(), machine.Weights())
	}
	for i, member := range scorer.Members {
		layers := modelfile.EncodeLayers(member.Specs())
		network := modelfile.Network{Scaling: member.Scaling, Layers: layers, EnsembleWeight: member.EnsembleWeight}
		design.Networks = append(design.Networks, network)
		if err := tensors.PutNetwork(i, member.InputCount(), member.Specs(), member.AppendWeights(nil)); err != nil {
			return err
		}
	}
	return nil
}

// Load reads a model file. Its error wraps one of package modelfile's if the content is at fault.
func Load(r io.Reader) (*Model, error) {
	var d description
	tensors, err := modelfile.Read(r, &d)
	if err != nil {
		return nil, err
	}
	spec, err := d.decodeSpec(tensors)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", modelfile.ErrMalformed, err)
	}
	return New(spec), nil
}

func (d *description) decodeSpec(tensors modelfile.Tensors) (spec Spec, err error) {
	spec = Spec{
		Algorithm: d.Algorithm, Settings: d.Settings, Options: d.Options, Training: d.Training,
		Fields: d.GetFields(), Encoder: d.Encoder, FeatureMeans: tensors[modelfile.FeatureMeansName].Floats,
		Weighting: d.Weighting,
	}
	err = prepareEncoding(d.Encoder, &d.Target)
	switch {
	case err != nil:
	case len(d.Networks) == 0:
		err = errors.New("it has no network")
	case spec.FeatureMeans != nil && len(spec.FeatureMeans) != d.Encoder.Width():
		err = fmt.Errorf("it has %d feature means for %d inputs", len(spec.FeatureMeans), d.Encoder.Width())
	case !d.Weighting.IsValidFor(&d.Target):
		err = errors.New("its row weights do not match its target")
	case d.Kernel != nil:
		spec.Scorer, err = d.decodeKernelScorer(tensors)
	default:
		spec.Scorer, err = d.decodeNetworkScorer(tensors)
	}
	if err != nil {
		return spec, err
	}
	spec.Scorer = spec.Scorer.WithHead(d.Head)
	spec.Scorer.Alpha = tensors[alphaName].Floats
	spec.Scorer.UpdateCounts = tensors[updateCountsName].Floats
	spec.ReplayStatistics, err = d.decodeReplayStatistics(tensors)
	return spec, err
}

func (d *description) decodeNetworkScorer(tensors modelfile.Tensors) (Scorer, error) {
	members := make([]nn.Member, len(d.Networks))
	for i, network := range d.Networks {
		specs, err := decodeLayers(network.Layers, &d.Target)
		if err != nil {
			return Scorer{}, err
		}
		if err := network.Scaling.Prepare(d.Encoder.Width()); err != nil {
			return Scorer{}, err
		}
		inputCount := network.Scaling.Width(d.Encoder.Width())
		weights, err := tensors.GetNetwork(i, inputCount, specs)
		if err != nil {
			return Scorer{}, err
		}
		firstLayers := d.Networks[0].Layers
		if network.Layers[len(network.Layers)-1] != firstLayers[len(firstLayers)-1] {
			return Scorer{}, fmt.Errorf("networks 0 and %d have different output layers", i)
		}
		if network.Scaling != nil && (d.Encoder.Sparse && !network.Scaling.Partial || d.Encoder.Unscaled) {
			return Scorer{}, fmt.Errorf("network %d has its own scaling of sparse or unscaled inputs", i)
		}
		members[i].Network = nn.New(inputCount, specs)
		members[i].Scaling = network.Scaling
		members[i].EnsembleWeight = max(network.EnsembleWeight, 0)
		members[i].SetWeights(weights)
	}
	scorer := NewScorer(d.Target, members...)
	scorer.Trend = d.Trend
	return scorer, d.validateTrend()
}

func (d *description) validateTrend() error {
	t := d.Trend
	if t == nil {
		return nil
	}
	hasUnits := d.Target.Task == target.Regress && len(t.Slopes) == len(d.Target.Columns) && len(t.Intercepts) == len(t.Slopes)
	hasInput := t.Input >= 0 && int(t.Input) < d.Encoder.Width()
	if !hasUnits || !hasInput || d.Encoder.Features[d.Encoder.FindFeature(int(t.Input))].Date == nil {
		return errors.New("its trend does not match its targets or its dates")
	}
	return nil
}

// MaxKernelDegree limits the degree of a polynomial kernel.
const MaxKernelDegree = 32

func (d *description) decodeKernelScorer(tensors modelfile.Tensors) (Scorer, error) {
	layers := d.Networks[0].Layers
	if len(layers) != 1 || layers[0].Kind != nn.Dense || d.Kernel.Degree > MaxKernelDegree {
		return Scorer{}, errors.New("its kernel or its layers are not those of a perceptron")
	}
	specs, err := decodeLayers(layers, &d.Target)
	if err != nil {
		return Scorer{}, err
	}
	support := tensors.GetSupport(d.Encoder.Width())
	if _, err := data.NewTable(data.Vectors("support", support)); err != nil {
		return Scorer{}, err
	}
	supportCount, _ := support.Dims()
	weights, err := tensors.GetNetwork(0, supportCount, specs)
	if err != nil {
		return Scorer{}, err
	}
	unitCount := specs[0].Units
	return NewKernelScorer(d.Target, linear.NewKernelMachine(*d.Kernel, support, unitCount, weights), unitCount), nil
}

func (d *description) decodeReplayStatistics(tensors modelfile.Tensors) (all []preprocess.ReplayStatistics, err error) {
	rowCounts := tensors[replayRowCountsName].Floats
	hasMeans := tensors[modelfile.FeatureMeansName].Floats != nil
	for class, rowCount := range rowCounts {
		vectors := tensors[replayPrefix+strconv.Itoa(class)].Floats
		hasWholeVectors := vectors == nil || len(vectors) > 0 && len(vectors)%d.Encoder.Width() == 0
		if len(rowCounts) != max(len(d.Target.Classes), 1) || !hasMeans || !hasWholeVectors || int(rowCount) < 0 {
			return nil, errors.New("its replay statistics do not match its classes or its inputs")
		}
		all = append(all, preprocess.ReplayStatistics{Rows: int(rowCount), Vectors: vectors})
	}
	return all, nil
}

// prepareEncoding validates an encoder and a target that did not come from a fit, and makes the encoder usable.
func prepareEncoding(encoder *preprocess.Encoder, spec *target.Spec) error {
	if encoder == nil || len(encoder.Features) == 0 {
		return errors.New("the model has no inputs")
	}
	return cmp.Or(encoder.Prepare(), spec.Validate())
}

// decodeLayers is modelfile.DecodeLayers, and also checks the width of the last layer against the target.
func decodeLayers(layers []modelfile.Layer, spec *target.Spec) ([]nn.LayerSpec, error) {
	specs, err := modelfile.DecodeLayers(layers)
	if err != nil {
		return nil, err
	}
	last := specs[len(specs)-1]
	expected := max(len(spec.Classes), len(spec.Columns))
	isBinaryUnit := len(spec.Classes) == 2 && last.Units == 1 && last.Activation != nn.Softmax
	if last.Units != expected && !isBinaryUnit {
		return nil, fmt.Errorf("the last layer has %d units for %d classes or targets", last.Units, expected)
	}
	return specs, nil
}
