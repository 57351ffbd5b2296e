package preprocess

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/percept/percept/data"
)

// A Category is one-hot encoded. Its inputs are the levels, then the rare input, then the missing input.
type Category struct {
	Levels  []string `json:"levels"`
	Other   bool     `json:"other,omitempty"`   // rare and unseen levels share an input
	Missing bool     `json:"missing,omitempty"` // a missing cell has an input
	// Open means that new rows routinely have unseen levels, which are then no reason for a warning.
	Open bool `json:"open,omitempty"`

	levelIndex    LevelIndex
	newLevelCount int // of the last of Levels, which this fit added to a fine-tuned model
}

type categoryKind struct{}

func (categoryKind) describe() kindDescription {
	return kindDescription{name: "category", columnType: data.Category, isTabular: true}
}

func (categoryKind) getEncoding(feature Feature) (encoding, bool) {
	return feature.Category, feature.Category != nil
}

func (categoryKind) addSizeEstimate(estimate *sizeEstimate, column *data.Column) {
	estimate.width += float64(min(len(column.Levels()), maxLevels))
	estimate.meanNonZeros++
}

// AsLevels converts a column of any scalar type to categories.
func AsLevels(column *data.Column) *data.Column {
	if column.Type == data.Category || column.Type == data.Text {
		return column
	}
	cells := make([]string, column.Len())
	for row := range cells {
		cells[row] = column.String(row)
	}
	return data.Categories(column.Name, cells)
}

// Width returns the number of one-hot inputs.
func (c *Category) Width() int { return c.width() }

func (c *Category) width() int {
	width := len(c.Levels)
	if c.Other {
		width++
	}
	if c.Missing {
		width++
	}
	return width
}

func (c *Category) effectiveWidth() int {
	const maxEffectiveWidth = 16
	return min(c.width(), maxEffectiveWidth)
}

func (c *Category) formatInputSuffix(inputIndex int) string {
	switch {
	case inputIndex < len(c.Levels):
		return "=" + c.Levels[inputIndex]
	case inputIndex == len(c.Levels) && c.Other:
		return " is rare"
	}
	return " is missing"
}

func (c *Category) prepare() error {
	c.levelIndex = NewLevelIndex(c.Levels)
	return nil
}

// tryEncodeFirstCell handles a level that is spelled exactly as in training.
func (c *Category) tryEncodeFirstCell(column *data.Column, out *writer) bool {
	code := column.Code(0)
	if code < 0 {
		return false
	}
	inputIndex, found := c.levelIndex.exact[column.Levels()[code]]
	if found {
		out.setInput(inputIndex, 1)
	}
	return found
}

func (c *Category) bind(_ *data.Table, column *data.Column) (binding, error) {
	categories, err := asCategoryInput(column)
	if err != nil {
		return binding{}, err
	}
	findInput := c.newInputFinder(categories)
	result := binding{encodeCell: func(row int, out *writer) { c.writeInput(findInput(row), out) }}
	isUnknown := func(level string) bool { return c.levelIndex.findLevel(level) == UnknownLevel }
	if !c.Open && slices.ContainsFunc(categories.Levels(), isUnknown) {
		result.needsWarning = func(row int) bool { return findInput(row) == UnknownLevel }
		result.describeProblem = c.describeUnknownLevel
	}
	return result, nil
}

// asCategoryInput is AsLevels for a column of any type.
func asCategoryInput(column *data.Column) (*data.Column, error) {
	if column.Type == data.Vector {
		return nil, fmt.Errorf("column %q holds vectors, expected categories", column.Name)
	}
	return AsLevels(column), nil
}

// noInput is the input index of a missing cell that has no input.
const noInput = -2

// newInputFinder returns the function that gives the input index of each cell of a category column, UnknownLevel or noInput.
func (c *Category) newInputFinder(column *data.Column) func(row int) int {
	inputIndices := c.levelIndex.MapLevels(column)
	missingInputIndex := noInput
	if c.Missing {
		missingInputIndex = c.width() - 1
	}
	return func(row int) int {
		if code := column.Code(row); code >= 0 {
			return inputIndices[code]
		}
		return missingInputIndex
	}
}

// resolveInput returns the index of the input to set for a result of newInputFinder, or -1.
func (c *Category) resolveInput(inputIndex int) int {
	if inputIndex == UnknownLevel && c.Other {
		return len(c.Levels)
	}
	return max(inputIndex, -1)
}

// writeInput sets the input for a result of newInputFinder.
func (c *Category) writeInput(inputIndex int, out *writer) {
	if resolved := c.resolveInput(inputIndex); resolved >= 0 {
		out.setInput(resolved, 1)
	}
}

func (c *Category) describeUnknownLevel() string {
	if c.Other {
		return "a category that was rare or not seen in training"
	}
	return "a category not seen in training"
}

func (c *Category) newReplaySampler(input samplerInput, random *rand.Rand) func(*writer) {
	sampler := c.newInputSampler(input.means)
	return func(out *writer) { out.setInput(sampler.sampleIndex(random), 1) }
}

// newInputSampler draws each input that the earlier rows had with its mean, or uniformly if means is nil.
func (c *Category) newInputSampler(means []float32) *weightedSampler {
	const smoothing = 1e-4
	return newWeightedSampler(c.width(), func(inputIndex int) float64 {
		switch {
		case inputIndex < len(c.Levels) && inputIndex >= len(c.Levels)-c.newLevelCount:
			return 0
		case means == nil:
			return smoothing
		}
		return float64(means[inputIndex]) + smoothing
	})
}

// tryEncodeReplaySample draws each level with its frequency in the class.
func (c *Category) tryEncodeReplaySample(sample replaySample, random *rand.Rand, out *writer) bool {
	remainder := random.Float32()
	lastIndex := c.width() - 1
	inputIndex := 0
	for inputIndex < lastIndex && remainder >= sample.classMeans[inputIndex] {
		remainder -= sample.classMeans[inputIndex]
		inputIndex++
	}
	out.setInput(inputIndex, 1)
	return true
}
