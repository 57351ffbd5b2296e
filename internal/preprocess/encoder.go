// Package preprocess learns from training rows how to encode columns as a model's inputs, and encodes new data the same way.
//
// Each column type has one file (number.go, category.go, date.go, text.go, vector.go) with its
// learning, encoding and replay sampling. feature.go has the interfaces that they implement, and their registry.
package preprocess

import (
	"errors"
	"fmt"
	"slices"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/dataset"
)

// An Encoder converts tables to inputs. After Prepare, it is safe for concurrent use.
type Encoder struct {
	Features []Feature `json:"features"`
	Unscaled bool      `json:"unscaled,omitempty"`
	Sparse   bool      `json:"sparse,omitempty"` // most inputs are zero
	// RejectMissing makes a missing cell an error. An imported network has no imputation values.
	RejectMissing bool             `json:"complete,omitempty"`
	Scaling       *dataset.Scaling `json:"scaling,omitempty"`

	width     int
	offsets   []int      // the index of each feature's first input
	encodings []encoding // of each feature
}

// maxWidth is the maximum number of inputs of a model.
const maxWidth = 1 << 27

// Prepare validates an encoder that may have come from a file, and builds its lookup tables.
func (e *Encoder) Prepare() error {
	e.width = 0
	e.offsets = nil
	e.encodings = nil
	for _, feature := range e.Features {
		encoding := feature.getEncoding()
		if encoding == nil {
			return fmt.Errorf("column %q has no encoding", feature.Column)
		}
		if err := encoding.prepare(); err != nil {
			return fmt.Errorf("column %q: %w", feature.Column, err)
		}
		featureWidth := encoding.width()
		if featureWidth < 1 || featureWidth > maxWidth-e.width {
			return fmt.Errorf("column %q has %d inputs; a column needs at least 1, and a model has at most %d",
				feature.Column, featureWidth, maxWidth)
		}
		e.offsets = append(e.offsets, e.width)
		e.encodings = append(e.encodings, encoding)
		e.width += featureWidth
	}
	if e.Scaling != nil && e.Scaling.Source != nil {
		return errors.New("the encoder's scaling must not have source indices")
	}
	return e.Scaling.Prepare(e.width)
}

// Width returns the number of inputs.
func (e *Encoder) Width() int { return e.width }

// EffectiveWidth is Width with a cap on the inputs that each category contributes, since a row sets only one of them.
func (e *Encoder) EffectiveWidth() int {
	width := 0
	for _, feature := range e.Features {
		width += feature.getEncoding().effectiveWidth()
	}
	return width
}

// ListContinuousInputs returns the indices of the inputs that come from numbers, dates and target statistics.
func (e *Encoder) ListContinuousInputs() (inputs []int32) {
	for i, feature := range e.Features {
		featureInputs := e.listInputs(i)
		switch composite, isComposite := e.encodings[i].(compositeEncoding); {
		case isComposite:
			inputs = append(inputs, featureInputs[:composite.getCategoryOffset()]...)
			inputs = append(inputs, featureInputs[composite.getStatisticsOffset():]...)
		case feature.Number != nil || feature.Date != nil:
			inputs = append(inputs, featureInputs...)
		}
	}
	return inputs
}

// InputNames returns the name of every input, such as "age" or "island=Dream".
func (e *Encoder) InputNames() []string {
	names := make([]string, 0, e.width)
	for _, feature := range e.Features {
		encoding := feature.getEncoding()
		for inputIndex := range encoding.width() {
			names = append(names, feature.Column+encoding.formatInputSuffix(inputIndex))
		}
	}
	return names
}

// IsIdentity reports whether each input is a number of the data, unchanged.
func (e *Encoder) IsIdentity() bool {
	return e.Unscaled && !slices.ContainsFunc(e.Features, func(f Feature) bool { return !f.describeKind().isNumeric })
}

// IsTabular reports whether every feature is tabular.
func (e *Encoder) IsTabular() bool {
	return !slices.ContainsFunc(e.Features, func(f Feature) bool { return !f.IsTabular() })
}

// MarkUnusedFields returns a copy of fields in which those that the encoder does not use have the type ID,
// so that no cell of theirs can cause a parse error in new data.
func (e *Encoder) MarkUnusedFields(fields []data.Field) []data.Field {
	isUsed := make(map[string]bool, len(e.Features))
	for _, feature := range e.Features {
		isUsed[feature.Column] = true
	}
	fields = slices.Clone(fields)
	for i, field := range fields {
		if !isUsed[field.Name] && !field.Target && field.Type != data.Vector {
			fields[i] = data.Field{Name: field.Name, Type: data.ID}
		}
	}
	return fields
}

// Inputs combines encoded rows with the encoder's Scaling, which is applied when a learner reads them.
func (e *Encoder) Inputs(matrix data.Matrix) dataset.Inputs {
	return dataset.NewInputs(matrix, e.Scaling)
}

// DenseInputs is Inputs for a row-major dense matrix.
func (e *Encoder) DenseInputs(values []float32) dataset.Inputs {
	return dataset.DenseInputs(values, e.width, e.Scaling)
}
