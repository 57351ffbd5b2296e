package cli

import (
	"io"
	"math"
	"slices"

	"github.com/percept/percept"
)

// printLossCurve draws the training and validation losses on one scale, a line of blocks each.
// A few epochs make no curve.
func printLossCurve(w io.Writer, info percept.Info) {
	const fewest, widest = 10, 36
	history := info.Training.History
	if len(history) < fewest {
		return
	}
	width := min(len(history), widest)
	training, validation := make([]float64, width), make([]float64, width)
	for i := range width {
		span := history[i*len(history)/width : (i+1)*len(history)/width]
		for _, e := range span {
			training[i] += e.Loss / float64(len(span))
			validation[i] += e.ValidationLoss / float64(len(span))
		}
	}
	if !(slices.Max(validation) < math.Inf(1)) {
		validation = nil
	}
	all := slices.Concat(training, validation)
	low, high := slices.Min(all), slices.Max(all)
	first, last := history[0], history[len(history)-1]
	if printLine(w, ""); info.Networks > 1 {
		printLine(w, "  One of them, which kept epoch %d:", info.Training.Kept)
	}
	printLine(w, "  training loss    %s  %s to %s", blocks(training, low, high), figure(first.Loss), figure(last.Loss))
	if validation != nil {
		printLine(w, "  validation loss  %s  %s to %s", blocks(validation, low, high), figure(first.ValidationLoss), figure(last.ValidationLoss))
	}
}

// blocks draws values by their logarithms where it can, since most of a fall comes early.
func blocks(values []float64, low, high float64) string {
	steps, line := []rune("▁▂▃▄▅▆▇█"), []rune{}
	for _, x := range values {
		share := 0.0
		if x > low && low > 0 {
			share = math.Log(x/low) / math.Log(high/low)
		} else if x > low {
			share = (x - low) / (high - low)
		}
		line = append(line, steps[min(int(share*float64(len(steps))), len(steps)-1)])
	}
	return string(line)
}
