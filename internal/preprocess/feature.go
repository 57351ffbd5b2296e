package preprocess

import (
	"context"
	"math/rand/v2"

	"github.com/percept/percept/data"
)

// A Feature is one column and its encoding. Exactly one of the encodings is set, unless it has Statistics.
type Feature struct {
	Column   string    `json:"column"`
	Number   *Number   `json:"number,omitempty"`
	Category *Category `json:"category,omitempty"`
	Date     *Date     `json:"date,omitempty"`
	Text     *Text     `json:"text,omitempty"`
	Vector   *Vector   `json:"vector,omitempty"`
	// Statistics requires Category. If the column holds integer codes, Number is set too.
	Statistics *TargetStatistics `json:"statistics,omitempty"`

	// Complete means that no training cell was missing. It is nil in an imported network and in older files.
	Complete *bool `json:"complete,omitempty"`
}

// encodingKinds is the registry of encodings. A new encoding needs a file that implements
// encodingKind and encoding, an entry here, and the field of Feature that stores it.
var encodingKinds = []encodingKind{
	numberKind{},
	categoryKind{},
	dateKind{},
	textKind{},
	vectorKind{},
}

// An encodingKind has the operations of one encoding that need no learned parameters.
// It is an interface, not a struct of functions, so that the linker drops learn from a program that only predicts.
type encodingKind interface {
	describe() kindDescription
	// getEncoding returns this kind's field of feature, and reports whether it is set.
	getEncoding(feature Feature) (encoding, bool)
	// learn fits the encoding to a column. The result has no encoding if the column is uninformative.
	learn(ctx context.Context, input learnInput) (learnResult, error)
	// addSizeEstimate adds the inputs that column would probably become to estimate.
	addSizeEstimate(estimate *sizeEstimate, column *data.Column)
}

// A kindDescription holds the constants of an encodingKind.
type kindDescription struct {
	name       string    // the JSON key in Feature
	columnType data.Type // the type of the columns that it encodes
	isTabular  bool      // a cell is a single value
	isNumeric  bool      // without scaling, the inputs are the numbers of the cell
}

// An encoding converts the cells of one column to inputs. Input indices are relative to the feature's first input.
type encoding interface {
	// width returns the number of inputs.
	width() int
	// effectiveWidth returns the feature's term of Encoder.EffectiveWidth.
	effectiveWidth() int
	// formatInputSuffix returns the text that follows the column name in the name of an input.
	formatInputSuffix(inputIndex int) string
	// prepare validates an encoding that may have come from a file, and builds its lookup tables.
	prepare() error
	// bind returns the functions that encode the cells of column.
	bind(table *data.Table, column *data.Column) (binding, error)
	// tryEncodeFirstCell encodes row 0 of column without allocating a binding. It returns false and
	// writes nothing if the cell needs one, such as for a conversion or an InputWarning.
	tryEncodeFirstCell(column *data.Column, out *writer) bool

	// newReplaySampler returns a function that writes a random cell, independently of the other features.
	newReplaySampler(input samplerInput, random *rand.Rand) func(out *writer)
	// tryEncodeReplaySample writes a valid cell for inputs that were drawn from ReplayStatistics.
	// It returns false, and neither writes nor draws, if the encoding does not support that.
	tryEncodeReplaySample(sample replaySample, random *rand.Rand, out *writer) bool
}

// EncodingKinds returns the JSON key of each encoding that a Feature can have.
func EncodingKinds() []string {
	names := make([]string, len(encodingKinds))
	for i, kind := range encodingKinds {
		names[i] = kind.describe().name
	}
	return names
}

// findKindForType returns the kind that encodes columns of columnType, or nil.
func findKindForType(columnType data.Type) encodingKind {
	for _, kind := range encodingKinds {
		if kind.describe().columnType == columnType {
			return kind
		}
	}
	return nil
}

// getEncoding returns the feature's encoding, or nil if it has none.
func (f *Feature) getEncoding() encoding {
	if f.Statistics != nil && f.Category != nil {
		return compositeEncoding{number: f.Number, category: f.Category, statistics: f.Statistics}
	}
	for _, kind := range encodingKinds {
		if encoding, isSet := kind.getEncoding(*f); isSet {
			return encoding
		}
	}
	return nil
}

// describeKind returns the description of the feature's encoding, or the zero value if it has none.
func (f *Feature) describeKind() kindDescription {
	for _, kind := range encodingKinds {
		if _, isSet := kind.getEncoding(*f); isSet {
			return kind.describe()
		}
	}
	return kindDescription{}
}

// Kind returns the JSON key of the feature's encoding, or "" if it has none.
func (f *Feature) Kind() string { return f.describeKind().name }

// Type returns the type of column that the feature encodes.
func (f *Feature) Type() data.Type { return f.describeKind().columnType }

// Width returns the number of inputs that the column becomes.
func (f *Feature) Width() int { return f.getEncoding().width() }

// IsTabular reports whether a cell of the column is a single value: a number, a category or a date.
func (f Feature) IsTabular() bool { return f.describeKind().isTabular }
