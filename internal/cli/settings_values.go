package cli

import (
	"errors"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/percept/percept"
)

// A valueCodec converts between the text of a flag and a field of type V.
type valueCodec[V any] struct {
	parse  func(text string) (V, error)
	format func(value V) string // "" for the zero value, which selects the default
}

var (
	nonNegativeFloat = valueCodec[float64]{parse: parseNonNegativeFloat, format: formatFloat}
	positiveFloat    = valueCodec[float64]{parse: parsePositiveFloat, format: formatFloat}
	floatOrNone      = valueCodec[float64]{parse: parseFloatOrNone, format: formatFloat}
	positiveInt      = valueCodec[int]{parse: parsePositiveInt, format: formatInt}
	intOrNone        = valueCodec[int]{parse: parseIntOrNone, format: formatInt}
	batchSize        = valueCodec[int]{parse: parseBatchSize, format: formatBatchSize}
	positiveDuration = valueCodec[time.Duration]{parse: parsePositiveDuration, format: formatDuration}
	classWeights     = valueCodec[map[string]float64]{parse: parseClassWeights, format: formatClassWeights}
	layerWidths      = valueCodec[[]int]{parse: parseLayerWidths, format: formatLayerWidths}
)

// nonEmptyString returns the codec of a string type. The library validates the value.
func nonEmptyString[V ~string]() valueCodec[V] {
	parse := func(text string) (V, error) {
		if text == "" {
			return "", errors.New("it is empty")
		}
		return V(text), nil
	}
	return valueCodec[V]{parse: parse, format: func(value V) string { return string(value) }}
}

func parseNonNegativeFloat(text string) (float64, error) {
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || !(value >= 0) || math.IsInf(value, 0) {
		return 0, errors.New("it must be a number, and not negative")
	}
	return value, nil
}

func parsePositiveFloat(text string) (float64, error) {
	value, err := parseNonNegativeFloat(text)
	if err != nil || value == 0 {
		return 0, errors.New("it must be a number above 0")
	}
	return value, nil
}

// parseFloatOrNone returns percept.None for 0, which in a field would select the default.
func parseFloatOrNone(text string) (float64, error) {
	value, err := parseNonNegativeFloat(text)
	if err == nil && value == 0 {
		return percept.None, nil
	}
	return value, err
}

func formatFloat(value float64) string {
	switch value {
	case 0:
		return ""
	case percept.None:
		return "0"
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}

func parsePositiveInt(text string) (int, error) {
	value, err := strconv.Atoi(text)
	if err != nil || value <= 0 {
		return 0, errors.New("it must be a whole number above 0")
	}
	return value, nil
}

// parseIntOrNone returns percept.None for 0, which in a field would select the default.
func parseIntOrNone(text string) (int, error) {
	if text == "0" {
		return percept.None, nil
	}
	return parsePositiveInt(text)
}

func formatInt(value int) string {
	switch value {
	case 0:
		return ""
	case percept.None:
		return "0"
	}
	return strconv.Itoa(value)
}

func parseBatchSize(text string) (int, error) {
	if text == "all" {
		return percept.All, nil
	}
	return parsePositiveInt(text)
}

func formatBatchSize(size int) string {
	if size == percept.All {
		return "all"
	}
	return formatInt(size)
}

func parsePositiveDuration(text string) (time.Duration, error) {
	duration, err := time.ParseDuration(text)
	if err != nil || duration <= 0 {
		return 0, errors.New("it must be a time such as 30s or 5m")
	}
	return duration, nil
}

func formatDuration(duration time.Duration) string {
	if duration == 0 {
		return ""
	}
	return duration.String()
}

func parseClassWeights(text string) (map[string]float64, error) {
	weights := map[string]float64{}
	for pair := range strings.SplitSeq(text, ",") {
		separatorIndex := strings.LastIndexByte(pair, '=')
		weight, err := parseNonNegativeFloat(pair[separatorIndex+1:])
		if separatorIndex < 1 || err != nil {
			return nil, errors.New("it must be like yes=5,no=1")
		}
		weights[pair[:separatorIndex]] = weight
	}
	return weights, nil
}

func formatClassWeights(weights map[string]float64) string {
	var pairs []string
	for _, class := range slices.Sorted(maps.Keys(weights)) {
		pairs = append(pairs, class+"="+strconv.FormatFloat(weights[class], 'f', -1, 64))
	}
	return strings.Join(pairs, ",")
}

// parseLayerWidths returns an empty slice for "none", since nil would select the default layers.
func parseLayerWidths(text string) ([]int, error) {
	widths := []int{}
	if text == "none" {
		return widths, nil
	}
	for element := range strings.SplitSeq(strings.ReplaceAll(text, "x", ","), ",") {
		width, err := parsePositiveInt(strings.TrimSpace(element))
		if err != nil {
			return nil, errors.New("it must be whole numbers above 0 with commas between them, or none")
		}
		widths = append(widths, width)
	}
	return widths, nil
}

func formatLayerWidths(widths []int) string {
	if widths != nil && len(widths) == 0 {
		return "none"
	}
	elements := make([]string, len(widths))
	for i, width := range widths {
		elements[i] = strconv.Itoa(width)
	}
	return strings.Join(elements, ",")
}
