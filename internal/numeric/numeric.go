// Package numeric holds elementwise operations on plain slices.
package numeric

import "math"

// A Number is an element type of Convert.
type Number interface {
	int | int32 | int64 | uint64 | float32 | float64
}

// Convert returns a copy of values with another element type. It is never nil.
func Convert[To, From Number](values []From) []To {
	converted := make([]To, len(values))
	for i, value := range values {
		converted[i] = To(value)
	}
	return converted
}

// Scale returns values times factor, multiplied in float64.
func Scale(values []float32, factor float64) []float32 {
	scaled := make([]float32, len(values))
	for i, value := range values {
		scaled[i] = float32(float64(value) * factor)
	}
	return scaled
}

// FindNonFinite returns the index of the first NaN or infinity in values, or -1.
func FindNonFinite(values []float32) int {
	const infinityExponent = 0xff << 24 // after the sign bit is shifted out
	for i, value := range values {
		if math.Float32bits(value)<<1 >= infinityExponent {
			return i
		}
	}
	return -1
}

// ArgMax returns the index of the first maximum of values.
func ArgMax(values []float64) (index int) {
	maximum := values[0]
	for i, value := range values {
		if value > maximum {
			index, maximum = i, value
		}
	}
	return index
}

// Indicator returns 1 if condition holds, and 0 otherwise.
func Indicator(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
