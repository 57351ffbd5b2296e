package preprocess

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/split"
)

const (
	maxLevelsWithSingletons = 100  // with more levels, one that occurs once gets no input of its own
	maxLevels               = 1000 // with more levels, only the most frequent do
	minRowsWithoutEffect    = 20
	minRowsWithStrongEffect = 2
	minEffectZScore         = 2.5
)

func (categoryKind) learn(_ context.Context, input learnInput) (learnResult, error) {
	var effect LevelEffect
	if input.config.Targets != nil {
		effect = MeasureLevelEffect(input.column, input.rows, input.config.Targets)
	}
	return learnLevels(input, effect), nil
}

// addCodeEncoding returns the result for a number column, with one-hot inputs and target statistics if it holds codes.
func addCodeEncoding(input learnInput, result learnResult) learnResult {
	const maxSampleSize = 200_000
	if input.config.Targets == nil || !input.config.UsesBins || !MayHaveCodes(input.columns) {
		return result
	}
	effect := MeasureLevelEffect(input.column, split.Sample(input.rows, maxSampleSize), input.config.Targets)
	if effect.LevelCount == 0 || tracksAnotherNumber(input.column, input.columns, input.rows) {
		return result
	}
	report := input.config.Report
	input.config.Report = func(diagnostic.Diagnostic) {}
	input.column = AsLevels(input.column)
	codes := learnLevels(input, effect)
	if codes.feature.Statistics == nil {
		return result
	}
	report(diagnostic.Infof(CodesFound,
		"column %q is also used as a category: its %d values act as codes, whose order says little",
		input.column.Name, effect.LevelCount))
	codes.feature.Number = result.feature.Number
	codes.meanNonZeros += result.meanNonZeros
	return codes
}

// learnLevels returns the encoding of a category column whose levels have the given effect.
func learnLevels(input learnInput, effect LevelEffect) learnResult {
	counts, missingCount := CountLevels(input.column, input.rows, false, input.config.Report)
	statistics := learnStatistics(input, counts, effect)
	minCount := chooseMinLevelCount(len(counts), len(input.rows), input.config.Targets != nil)
	if minCount >= minRowsPerStatistic && minCount < minRowsWithoutEffect && statistics == nil && !hasInteraction(input) {
		minCount = minRowsWithoutEffect // rarer levels would only overfit
	}
	if rareLevelsNeedInputs(counts, effect) {
		minCount = min(minCount, minRowsWithStrongEffect)
	}
	category := &Category{Levels: selectLevels(counts, minCount), Missing: missingCount > 0}
	category.Other = len(category.Levels) < len(counts)
	category.Open = !input.config.Format1Rules && expectsUnseenLevels(counts, category, statistics)
	result := learnResult{feature: Feature{Category: category, Statistics: statistics}, meanNonZeros: 1}
	name := input.column.Name
	switch {
	case statistics != nil:
		result.meanNonZeros += float64(statistics.Width())
		if category.Other {
			input.config.Report(diagnostic.Infof(RareLevelsGrouped,
				"column %q has %d levels: %d get target statistics, and the %d most frequent get an input each",
				name, len(counts), len(statistics.Levels), len(category.Levels)))
		}
	case category.width() == 0 || category.width() == 1 && !input.config.KeepAllColumns:
		return learnResult{}
	case category.Other:
		input.config.Report(diagnostic.Infof(RareLevelsGrouped,
			"column %q has %d levels: the %d most frequent get an input each, and the rest share one",
			name, len(counts), len(category.Levels)))
	}
	return result
}

// learnStatistics returns the target statistics of a category column, or nil if its levels are few or have no clear effect.
func learnStatistics(input learnInput, counts map[string]int, effect LevelEffect) *TargetStatistics {
	const minLevelsPerTarget = 2
	maxLevelCount := maxLevelsWithSingletons
	if input.config.UsesBins {
		maxLevelCount = maxLevelsWithoutStatistics
	}
	targets := input.config.Targets
	if effect.ZScore < minEffectZScore || len(counts) <= max(maxLevelCount, minLevelsPerTarget*targets.width()) {
		return nil
	}
	statistics := newTargetStatistics(effect, targets, len(input.rows), len(counts))
	statistics = statistics.withRows(input.column, counts, input.rows, targets)
	if len(statistics.Levels) == 0 {
		return nil
	}
	return statistics
}

// rareLevelsNeedInputs reports whether the levels that are too rare for target statistics have many rows together,
// an effect that a few rows suffice to estimate, and room among the maxLevels one-hot inputs.
func rareLevelsNeedInputs(counts map[string]int, effect LevelEffect) bool {
	const maxVarianceRatio, minRareFraction = 5, 0.005
	if effect.ZScore < minEffectZScore || effect.WithinVariance > maxVarianceRatio*effect.BetweenVariance {
		return false
	}
	var rowCount, rareRowCount, frequentLevelCount int
	for _, count := range counts {
		rowCount += count
		if count >= minRowsPerStatistic {
			frequentLevelCount++
		} else if count >= minRowsWithStrongEffect {
			rareRowCount += count
		}
	}
	return frequentLevelCount < maxLevels && float64(rareRowCount) >= minRareFraction*float64(rowCount)
}

// chooseMinLevelCount returns the number of rows that a level needs for an input of its own.
// Where target statistics may serve instead, the weights of a rare level would only overfit.
func chooseMinLevelCount(levelCount, rowCount int, allowsStatistics bool) int {
	switch {
	case levelCount <= maxLevelsWithSingletons:
		return 1
	case allowsStatistics:
		return max(minRowsPerStatistic, rowCount/maxLevels)
	}
	return 2
}

// selectLevels returns the most frequent of the levels that have at least minCount rows, in sort order.
func selectLevels(counts map[string]int, minCount int) []string {
	levels := slices.DeleteFunc(slices.Sorted(maps.Keys(counts)), func(level string) bool { return counts[level] < minCount })
	slices.SortStableFunc(levels, func(a, b string) int { return cmp.Compare(counts[b], counts[a]) })
	return slices.Sorted(slices.Values(levels[:min(len(levels), maxLevels)]))
}

// expectsUnseenLevels reports whether new rows will routinely have a level that the encoding lacks.
// As in the Good-Turing estimate, their fraction is that of the training rows whose level occurs once, or was not kept.
func expectsUnseenLevels(counts map[string]int, category *Category, statistics *TargetStatistics) bool {
	const minRows, minFraction = 5, 0.002
	knownLevels := NewLevelIndex(category.Levels)
	var rowCount, unknownCount int
	for level, count := range counts {
		rowCount += count
		hasStatistics := statistics != nil && statistics.levelIndex.findLevel(level) != UnknownLevel
		if count == 1 || !hasStatistics && knownLevels.findLevel(level) == UnknownLevel {
			unknownCount += count
		}
	}
	return float64(unknownCount) >= max(minRows, minFraction*float64(rowCount))
}

// withNewLevels returns a copy of a category feature that has also learned from rows of column.
// New one-hot inputs follow those of the old levels. If targets is nil, its statistics do not change.
func (f Feature) withNewLevels(column *data.Column, rows []int32, targets *Targets) Feature {
	column = AsLevels(column)
	counts, _ := CountLevels(column, rows, false, func(diagnostic.Diagnostic) {})
	if f.Statistics != nil && targets != nil && targets.width() == f.Statistics.countTargets() {
		f.Statistics = f.Statistics.withRows(column, counts, rows, targets)
	}
	category := *f.Category
	maps.DeleteFunc(counts, func(level string, _ int) bool { return category.levelIndex.findLevel(level) != UnknownLevel })
	levelCount := len(category.Levels) + len(counts)
	if category.Other {
		levelCount = max(levelCount, maxLevelsWithSingletons+1)
	}
	newLevels := selectLevels(counts, chooseMinLevelCount(levelCount, len(rows), f.Statistics != nil))
	category.Levels = slices.Concat(category.Levels, newLevels)
	category.newLevelCount = len(newLevels)
	f.Category = &category
	return f
}
