package target

import (
	"math"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/preprocess"
)

// An OutputRange is the range of a regression's scaled targets. The output activation determines it.
type OutputRange uint8

// The output ranges.
const (
	Standard   OutputRange = iota // mean 0 and standard deviation 1
	ZeroToOne                     // [0.1, 0.9], which a sigmoid can reach
	MinusToOne                    // [-0.9, 0.9], which tanh can reach
	MeanOne                       // mean 1 without a shift, so that counts stay non-negative
	Unscaled                      // unchanged
)

// LearnScale sets Shift and Spread so that the targets of rows are scaled to outputRange.
func (s *Spec) LearnScale(table *data.Table, rows []int32, outputRange OutputRange) error {
	s.Shift = nil
	s.Spread = nil
	for _, name := range s.Columns {
		column, err := table.Find(name)
		if err != nil {
			return err
		}
		numbers, err := preprocess.AsNumbers(table, column)
		if err != nil {
			return err
		}
		if outputRange == Unscaled {
			if err := preprocess.CheckFloat32Range(table, numbers, rows); err != nil {
				return err
			}
		}
		shift, spread := computeShiftAndSpread(preprocess.Summarize(numbers, rows), outputRange)
		s.Shift = append(s.Shift, shift)
		s.Spread = append(s.Spread, spread)
	}
	return nil
}

func computeShiftAndSpread(summary preprocess.ColumnSummary, outputRange OutputRange) (shift, spread float64) {
	halfRange := summary.Max/2 - summary.Min/2
	switch outputRange {
	case ZeroToOne:
		return summary.Min - halfRange/4, halfRange / 0.4
	case MinusToOne:
		return summary.Min + halfRange, halfRange / 0.9
	case MeanOne:
		return 0, math.Abs(summary.Mean)
	case Unscaled:
		return 0, 1
	}
	return summary.Mean, summary.Deviation
}

// Scale converts values from ReadValues to training targets. NaN stays NaN.
// A regression target whose Spread is 0 becomes 0.
func (s *Spec) Scale(values []float64) []float32 {
	scaled := make([]float32, len(values))
	for i, value := range values {
		columnIndex := i % len(s.Columns)
		if s.Task != Regress || math.IsNaN(value) {
			scaled[i] = float32(value)
		} else if spread := s.Spread[columnIndex]; spread > 0 {
			scaled[i] = float32((value/2 - s.Shift[columnIndex]/2) / spread * 2) // halving prevents overflow
		}
	}
	return scaled
}

// Unscale converts the value of an output unit to a prediction for one of Columns.
func (s *Spec) Unscale(value float32, columnIndex int) float64 {
	prediction := s.Shift[columnIndex] + s.Spread[columnIndex]*float64(value)
	if s.Ceilings != nil {
		prediction = min(prediction, s.Ceilings[columnIndex])
	}
	if s.IsNonNegative(columnIndex) {
		return max(prediction, 0)
	}
	return prediction
}

// RaiseCeilings replaces Ceilings by limits that are no lower, and are well above the values from ReadValues in rows.
func (s *Spec) RaiseCeilings(values []float64, rows []int32) {
	const headroom = 3
	ceilings := make([]float64, len(s.Columns))
	copy(ceilings, s.Ceilings)
	for index := range ceilings {
		for _, value := range ListValues(values, len(s.Columns), rows, index) {
			ceilings[index] = max(ceilings[index], min(headroom*value, math.MaxFloat64))
		}
	}
	s.Ceilings = ceilings
}
