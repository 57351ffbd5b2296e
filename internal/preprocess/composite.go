package preprocess

import (
	"cmp"
	"math/rand/v2"

	"github.com/percept/percept/data"
)

// A compositeEncoding is that of a feature with target statistics. Its inputs are those of the number, if the column
// holds integer codes, then the one-hot inputs, and then the statistics.
type compositeEncoding struct {
	number     *Number // may be nil
	category   *Category
	statistics *TargetStatistics
}

func (c compositeEncoding) getCategoryOffset() int {
	if c.number == nil {
		return 0
	}
	return c.number.width()
}

func (c compositeEncoding) getStatisticsOffset() int {
	return c.getCategoryOffset() + c.category.width()
}

func (c compositeEncoding) width() int { return c.getStatisticsOffset() + c.statistics.Width() }

func (c compositeEncoding) effectiveWidth() int {
	return c.getCategoryOffset() + c.category.effectiveWidth() + c.statistics.Width()
}

func (c compositeEncoding) formatInputSuffix(inputIndex int) string {
	switch {
	case inputIndex < c.getCategoryOffset():
		return c.number.formatInputSuffix(inputIndex)
	case inputIndex < c.getStatisticsOffset():
		return c.category.formatInputSuffix(inputIndex - c.getCategoryOffset())
	}
	return c.statistics.formatInputSuffix(inputIndex - c.getStatisticsOffset())
}

func (c compositeEncoding) prepare() error {
	var err error
	if c.number != nil {
		err = c.number.prepare()
	}
	return cmp.Or(err, c.category.prepare(), c.statistics.prepare())
}

// tryEncodeFirstCell handles a level that has statistics and is spelled exactly as in training.
func (c compositeEncoding) tryEncodeFirstCell(column *data.Column, out *writer) bool {
	if c.number != nil && column.Type != data.Number {
		return false
	}
	name := column.String(0)
	level, found := c.statistics.levelIndex.exact[name]
	if !found {
		return false
	}
	if c.number != nil {
		c.number.encode(column.Number(0), out)
	}
	c.writeLevel(c.category.levelIndex.findLevel(name), c.statistics.getInputs(level), out)
	return true
}

// writeLevel writes the one-hot input at inputIndex, which may be UnknownLevel, and then statistics.
func (c compositeEncoding) writeLevel(inputIndex int, statistics []float32, out *writer) {
	featureOffset := out.featureOffset
	out.featureOffset += c.getCategoryOffset()
	c.category.writeInput(inputIndex, out)
	out.featureOffset += c.category.width()
	out.setInputs(statistics, nil)
	out.featureOffset = featureOffset
}

func (c compositeEncoding) bind(table *data.Table, column *data.Column) (result binding, err error) {
	encodeNumber := func(int, *writer) {}
	if c.number != nil {
		if column, err = AsNumbers(table, column); err != nil {
			return result, err
		}
		if result, err = c.number.bind(table, column); err != nil {
			return result, err
		}
		encodeNumber = result.encodeCell
	}
	categories, err := asCategoryInput(column)
	if err != nil {
		return result, err
	}
	findInput := c.category.newInputFinder(categories)
	findLevel := c.statistics.newLevelFinder(categories)
	result.encodeStrided = nil
	result.findLevel = findLevel
	result.isUnknownLevel = func(row int) bool { return findInput(row) == UnknownLevel && findLevel(row) == UnknownLevel }
	result.withStatistics = func(getStatistics func(row int) ([]float32, bool)) func(int, *writer) {
		return func(row int, out *writer) {
			statistics, isHidden := getStatistics(row)
			inputIndex := UnknownLevel
			if !isHidden {
				inputIndex = findInput(row)
			}
			encodeNumber(row, out)
			c.writeLevel(inputIndex, statistics, out)
		}
	}
	result.encodeCell = result.withStatistics(func(row int) ([]float32, bool) {
		return c.statistics.getInputs(findLevel(row)), false
	})
	if c.number == nil && !c.category.Open {
		result.needsWarning = result.isUnknownLevel
		result.describeProblem = c.category.describeUnknownLevel
	}
	return result, nil
}

// newReplaySampler draws the number, the one-hot input and the statistics independently.
func (c compositeEncoding) newReplaySampler(input samplerInput, random *rand.Rand) func(*writer) {
	sampleNumber := func(*writer) {}
	if c.number != nil {
		sampleNumber = c.number.newReplaySampler(input, random)
	}
	if input.means != nil {
		input.means = input.means[c.getCategoryOffset():]
	}
	inputSampler := c.category.newInputSampler(input.means)
	counts := c.statistics.Counts
	levelSampler := newWeightedSampler(len(counts), func(level int) float64 { return float64(counts[level]) })
	return func(out *writer) {
		sampleNumber(out)
		c.writeLevel(inputSampler.sampleIndex(random), c.statistics.getInputs(levelSampler.sampleIndex(random)), out)
	}
}

func (compositeEncoding) tryEncodeReplaySample(replaySample, *rand.Rand, *writer) bool { return false }
