package onnx

import (
	"cmp"
	"math"
	"slices"

	"github.com/percept/percept/internal/preprocess"
)

// maskOutliers returns x, which has a column for each of numbers, with NaN for each value outside that number's fences.
func (e *exporter) maskOutliers(x string, numbers []number) string {
	if !slices.ContainsFunc(numbers, func(n number) bool { return n.Fences != nil }) {
		return x
	}
	var lows, highs []float64
	for _, n := range numbers {
		fences := cmp.Or(n.Fences, &preprocess.Fences{Low: math.Inf(-1), High: math.Inf(1)})
		lows = append(lows, fences.Low)
		highs = append(highs, fences.High)
	}
	b := &e.builder
	isOutlier := b.op("Or", b.op("Less", x, list(b, lows...)), b.op("Greater", x, list(b, highs...)))
	return b.op("Where", isOutlier, b.double(math.NaN()), x)
}
