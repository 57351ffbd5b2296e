package modelfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/linear"
	"github.com/percept/percept/internal/nn"
	"github.com/percept/percept/internal/preprocess"
	"github.com/percept/percept/internal/target"
)

// A Design is the part of a file's description that determines its model's predictions.
// Converters to and from other formats work on it and on the tensors.
type Design struct {
	Algorithm string              `json:"algorithm"`
	Columns   []data.Field        `json:"columns"`
	Encoder   *preprocess.Encoder `json:"encoder"`
	Target    target.Spec         `json:"target"`
	Networks  []Network           `json:"networks"`
	Trend     *Trend              `json:"trend,omitempty"`
	Kernel    *linear.Kernel      `json:"kernel,omitempty"`
	Head      Head                `json:"head"`
	// HasUnits says that Columns record their units and zones. Otherwise they are read as data.Spelling.Legacy describes.
	HasUnits bool `json:"has_units,omitempty"`
}

// SetColumns stores fields. Their Spelling.Legacy becomes the absence of HasUnits.
func (d *Design) SetColumns(fields []data.Field) {
	d.Columns = slices.Clone(fields)
	d.HasUnits = true
	for i := range d.Columns {
		d.HasUnits = d.HasUnits && !fields[i].Spelling.Legacy
		d.Columns[i].Spelling.Legacy = false
	}
}

// GetFields is the inverse of SetColumns.
func (d *Design) GetFields() []data.Field {
	fields := slices.Clone(d.Columns)
	for i := range fields {
		fields[i].Spelling.Legacy = !d.HasUnits
	}
	return fields
}

// A Network describes one member of a model.
type Network struct {
	Scaling        *dataset.Scaling `json:"scaling,omitempty"` // replaces the encoder's
	Layers         []Layer          `json:"layers"`
	EnsembleWeight float64          `json:"share,omitempty"` // already multiplied into the last layer
}

// A Trend is a linear function of one encoded input, which is added to each of a regression's output units after its activation.
type Trend struct {
	Input      int32     `json:"input"`
	Slopes     []float32 `json:"slopes"`
	Intercepts []float32 `json:"intercepts"`
}

// Compute returns what the trend adds to one unit, if its input is x.
func (t *Trend) Compute(x float32, unit int) float32 {
	return float32(t.Slopes[unit]*x) + t.Intercepts[unit]
}

// A Layer is the stored form of an nn.LayerSpec.
type Layer struct {
	Kind       nn.LayerKind `json:"kind,omitempty"`
	Units      int          `json:"units"`
	Activation string       `json:"activation"`
}

// A Head holds the parameters that turn the last layer's values into a decision.
type Head struct {
	// Gain multiplies a perceptron's scores. It is 0 for other models.
	Gain float64 `json:"gain,omitempty"`
	// Quantile is the level that a regression estimates, or 0 for the mean.
	Quantile float64 `json:"quantile,omitempty"`
	// The positive class of two, or a label, is predicted when its output is above Threshold,
	// or equal to it with TiePositive.
	Threshold   float64 `json:"threshold"`
	TiePositive bool    `json:"tie_positive"`
}

// EncodeLayers returns the stored form of specs.
func EncodeLayers(specs []nn.LayerSpec) (layers []Layer) {
	for _, spec := range specs {
		layers = append(layers, Layer{Kind: spec.Kind, Units: spec.Units, Activation: spec.Activation.String()})
	}
	return layers
}

// DecodeLayers is the inverse of EncodeLayers. It rejects an unknown activation, and softmax in a hidden layer.
func DecodeLayers(layers []Layer) (specs []nn.LayerSpec, err error) {
	if len(layers) == 0 {
		return nil, errors.New("the model has no layers")
	}
	for i, layer := range layers {
		activation, known := nn.ParseActivation(layer.Activation)
		if !known || activation == nn.Softmax && i < len(layers)-1 {
			return nil, fmt.Errorf("layer %d cannot have the activation %q", i+1, layer.Activation)
		}
		specs = append(specs, nn.LayerSpec{Kind: layer.Kind, Units: layer.Units, Activation: activation})
	}
	return specs, nil
}

// ReadDesign returns the design and the tensors of the file that save writes.
func ReadDesign(save func(io.Writer) error) (*Design, Tensors, error) {
	var file bytes.Buffer
	if err := save(&file); err != nil {
		return nil, nil, err
	}
	var design Design
	tensors, err := Read(&file, &design)
	if err != nil {
		return nil, nil, err
	}
	return &design, tensors, design.Encoder.Prepare()
}
