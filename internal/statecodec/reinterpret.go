package statecodec

import "unsafe"

type number interface {
	uint8 | int16 | int32 | int | float32 | float64
}

// Reinterpret returns the memory of values as a slice of To, without copying. To must not be wider than From.
func Reinterpret[To, From number](values []From) []To {
	length := len(values) * int(unsafe.Sizeof(From(0))/unsafe.Sizeof(To(0)))
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(values))), length)
}

// AsBytes returns the memory of values as bytes, without copying.
func AsBytes[T number](values []T) []byte { return Reinterpret[byte](values) }
