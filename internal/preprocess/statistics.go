package preprocess

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/percept/percept/data"
)

// TargetStatistics encode a level by the mean of each standardized target over its training rows, shrunk toward 0,
// and then by the logarithm of its row count. Any other level has means of 0.
type TargetStatistics struct {
	Levels []string  `json:"levels"`
	Counts []int32   `json:"counts"`
	Means  []float32 `json:"means"` // [levels, target columns], multiplied by Gain

	Moments TargetMoments `json:"moments"`
	// Smoothing is the number of rows with a target of 0 that each mean includes: the empirical Bayes estimate.
	Smoothing float64 `json:"smoothing"`
	Gain      float64 `json:"gain"` // gives the levels' true means a variance of 1
	// LogCountShift is subtracted from the logarithm of a count.
	LogCountShift float64 `json:"log_count_shift"`

	levelIndex LevelIndex
	inputs     []float32         // [levels+1, width]; the first row is that of any other level
	earlier    *TargetStatistics // those that this fit extended, or nil
}

const (
	// minRowsPerStatistic keeps a model from storing a level or a mean target of fewer rows.
	minRowsPerStatistic = minRowsPerSum
	// maxLevelsWithoutStatistics is the number of levels that one-hot inputs alone learn as well.
	maxLevelsWithoutStatistics = 32
	maxStatistic               = 10
)

// newTargetStatistics returns statistics without levels, whose smoothing suits effect.
func newTargetStatistics(effect LevelEffect, targets *Targets, rowCount, levelCount int) *TargetStatistics {
	return &TargetStatistics{
		Moments:       targets.Moments,
		Smoothing:     effect.WithinVariance / effect.BetweenVariance,
		Gain:          1 / math.Sqrt(effect.BetweenVariance),
		LogCountShift: math.Log(float64(rowCount) / float64(levelCount)),
	}
}

// withRows returns the statistics of the rows that s has seen together with rows of a category column.
// counts are those of CountLevels for rows.
func (s *TargetStatistics) withRows(
	column *data.Column, counts map[string]int, rows []int32, targets *Targets,
) *TargetStatistics {
	updated := *s
	updated.earlier = s
	updated.Levels = slices.Concat(s.Levels, s.selectNewLevels(counts))
	updated.levelIndex = NewLevelIndex(updated.Levels)
	totals := updated.getEarlierTotals()
	totals.addRows(updated.standardizeAlike(targets), rows, updated.newLevelFinder(column))
	updated.Counts = make([]int32, len(updated.Levels))
	updated.Means = make([]float32, len(totals.sums))
	for level, count := range totals.counts {
		updated.Counts[level] = int32(count)
		updated.computeMeans(updated.Means[level*totals.width:], totals, level)
	}
	return &updated
}

// selectNewLevels returns the levels that s lacks and that have enough rows, in sort order.
func (s *TargetStatistics) selectNewLevels(counts map[string]int) (levels []string) {
	otherRowCount := 0
	for _, level := range slices.Sorted(maps.Keys(counts)) {
		switch {
		case s.levelIndex.findLevel(level) != UnknownLevel:
		case counts[level] >= minRowsPerStatistic:
			levels = append(levels, level)
		default:
			otherRowCount += counts[level]
		}
	}
	if otherRowCount == 0 || otherRowCount >= minRowsPerStatistic || levels == nil {
		return levels
	}
	// The overall mean less those of the levels would reveal the targets of the few other rows.
	rarest := slices.MinFunc(levels, func(a, b string) int { return cmp.Compare(counts[a], counts[b]) })
	return slices.DeleteFunc(levels, func(level string) bool { return level == rarest })
}

// getEarlierTotals returns the totals of each level before this fit.
func (s *TargetStatistics) getEarlierTotals() levelTotals {
	totals := newLevelTotals(len(s.Levels), s.countTargets())
	for level, count := range s.earlier.Counts {
		totals.counts[level] = float64(count)
		for column, mean := range s.earlier.Means[level*totals.width:][:totals.width] {
			totals.getSums(level)[column] = float64(mean) / s.Gain * (float64(count) + s.Smoothing)
		}
	}
	return totals
}

// standardizeAlike returns targets with the moments of s.
func (s *TargetStatistics) standardizeAlike(targets *Targets) *Targets {
	alike := *targets
	alike.Moments = s.Moments
	return &alike
}

// computeMeans writes a level's Means to dst. They are rounded, which keeps the model file small.
func (s *TargetStatistics) computeMeans(dst []float32, totals levelTotals, level int) {
	const resolution = 1000
	for column, sum := range totals.getSums(level) {
		mean := s.Gain * sum / (totals.counts[level] + s.Smoothing)
		dst[column] = float32(math.Round(min(max(mean, -maxStatistic), maxStatistic)*resolution) / resolution)
	}
}

// newLevelFinder returns the function that gives the index in Levels of each cell of a category column, or UnknownLevel.
func (s *TargetStatistics) newLevelFinder(column *data.Column) func(row int) int {
	levels := s.levelIndex.MapLevels(column)
	return func(row int) int {
		if code := column.Code(row); code >= 0 {
			return levels[code]
		}
		return UnknownLevel
	}
}

func (s *TargetStatistics) countTargets() int { return len(s.Moments.Means) }

// Width returns the number of inputs.
func (s *TargetStatistics) Width() int { return s.countTargets() + 1 }

// Inputs returns the inputs [1+len(Levels), Width] of any other level, and then of each of Levels. They must not be modified.
func (s *TargetStatistics) Inputs() []float32 { return s.inputs }

// getInputs returns the inputs of a level, which may be UnknownLevel.
func (s *TargetStatistics) getInputs(level int) []float32 {
	return s.inputs[(level-UnknownLevel)*s.Width():][:s.Width()]
}

func (s *TargetStatistics) formatInputSuffix(inputIndex int) string {
	switch {
	case inputIndex == s.countTargets():
		return " log count"
	case s.countTargets() == 1:
		return " target mean"
	}
	return " target mean " + strconv.Itoa(inputIndex+1)
}

func (s *TargetStatistics) prepare() error {
	targetCount := s.countTargets()
	hasShape := len(s.Counts) == len(s.Levels) && len(s.Means) == len(s.Levels)*targetCount &&
		len(s.Moments.Deviations) == targetCount
	hasLevels := len(s.Counts) > 0 && slices.Min(s.Counts) > 0
	if !hasShape || !hasLevels || s.Gain <= 0 || s.Smoothing <= 0 {
		return errors.New("the target statistics do not match their levels")
	}
	const otherLevelCount = minRowsPerStatistic / 2
	s.levelIndex = NewLevelIndex(s.Levels)
	s.inputs = append(make([]float32, targetCount), float32(math.Log(otherLevelCount)-s.LogCountShift))
	for level, count := range s.Counts {
		s.inputs = append(s.inputs, s.Means[level*targetCount:][:targetCount]...)
		s.inputs = append(s.inputs, float32(math.Log(float64(count))-s.LogCountShift))
	}
	return nil
}
