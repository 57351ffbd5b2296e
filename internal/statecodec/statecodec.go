// Package statecodec serializes state bit for bit. One function lists the values for both encoding and decoding,
// so the two directions cannot disagree.
package statecodec

import (
	"encoding/binary"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"unsafe"
)

// ErrLayoutMismatch reports that the words given to Decode do not have the layout that its serialize function lists.
var ErrLayoutMismatch = errors.New("the saved state has an unexpected layout; a different version of percept may have written it")

const bytesPerWord = 4

// A Codec serializes the values that are passed to its methods:
// it reads them if it is encoding, and overwrites them if it is decoding.
type Codec struct {
	words    []int32 // the output so far, or the remaining input
	decoding bool
	err      error
}

// Encode appends to dst the values that serialize passes to the Codec.
func Encode(dst []int32, serialize func(*Codec)) []int32 {
	codec := &Codec{words: dst}
	serialize(codec)
	return codec.words
}

// Decode is the inverse of Encode. It returns ErrLayoutMismatch unless serialize consumes exactly all words.
func Decode(words []int32, serialize func(*Codec)) error {
	codec := &Codec{words: words, decoding: true}
	serialize(codec)
	if len(codec.words) > 0 {
		return ErrLayoutMismatch
	}
	return codec.err
}

// IsDecoding reports whether c overwrites the values that are passed to it.
func (c *Codec) IsDecoding() bool { return c.decoding }

// takeWords returns the next wordCount words: new ones to fill if c is encoding, or else those to read.
// Past the end of the input, it records an error and returns zeros.
func (c *Codec) takeWords(wordCount int) []int32 {
	if !c.decoding {
		c.words = append(c.words, make([]int32, wordCount)...)
		return c.words[len(c.words)-wordCount:]
	}
	if wordCount > len(c.words) {
		c.words = nil
		c.err = ErrLayoutMismatch
		return make([]int32, wordCount)
	}
	words := c.words[:wordCount]
	c.words = c.words[wordCount:]
	return words
}

// serializeUint64 encodes and returns value, or returns the decoded value. The low word comes first.
func (c *Codec) serializeUint64(value uint64) uint64 {
	words := c.takeWords(2)
	if !c.decoding {
		words[0] = int32(value)
		words[1] = int32(value >> 32)
	}
	return uint64(uint32(words[0])) | uint64(words[1])<<32
}

// Float64s serializes each value.
func (c *Codec) Float64s(values ...*float64) {
	for _, value := range values {
		bits := c.serializeUint64(math.Float64bits(*value))
		if c.decoding {
			*value = math.Float64frombits(bits)
		}
	}
}

// Ints serializes each value in 64 bits.
func (c *Codec) Ints(values ...*int) {
	for _, value := range values {
		bits := c.serializeUint64(uint64(*value))
		if c.decoding {
			*value = int(bits)
		}
	}
}

// Bools serializes each value in 64 bits.
func (c *Codec) Bools(values ...*bool) {
	for _, value := range values {
		var bits uint64
		if *value {
			bits = 1
		}
		bits = c.serializeUint64(bits)
		if c.decoding {
			*value = bits != 0
		}
	}
}

// Strings serializes each value, with its length.
func (c *Codec) Strings(values ...*string) {
	for _, value := range values {
		var text []byte
		if !c.decoding {
			text = unsafe.Slice(unsafe.StringData(*value), len(*value))
		}
		RawSlice(c, &text)
		if c.decoding {
			*value = unsafe.String(unsafe.SliceData(text), len(text))
		}
	}
}

// RandomState serializes the state of source.
func (c *Codec) RandomState(source *rand.PCG) {
	state, _ := source.MarshalBinary() // never fails; it ends in two big-endian uint64 values
	high := c.serializeUint64(binary.BigEndian.Uint64(state[len(state)-16:]))
	low := c.serializeUint64(binary.BigEndian.Uint64(state[len(state)-8:]))
	source.Seed(high, low)
}

// Float32s serializes the elements of values, but not its length.
func (c *Codec) Float32s(values []float32) {
	if c.decoding {
		copy(Reinterpret[int32](values), c.takeWords(len(values)))
	} else {
		c.words = append(c.words, Reinterpret[int32](values)...)
	}
}

// Float32Slice serializes the length and the elements of *values.
func (c *Codec) Float32Slice(values *[]float32) {
	SliceLength(c, values)
	c.Float32s(*values)
}

// SliceLength serializes the length of *values. The caller must then serialize each element, in at least one word.
// Decoding replaces *values with a new slice of that length, or with nil if the length is 0.
func SliceLength[T any](c *Codec, values *[]T) {
	length := len(*values)
	c.Ints(&length)
	if !c.decoding {
		return
	}
	*values = nil
	if length < 0 || length > len(c.words) {
		c.err = ErrLayoutMismatch
	} else if length > 0 {
		*values = make([]T, length)
	}
}

// RawSlice serializes the length and the memory of *values, so only the same architecture can decode it.
// Decoding appends to *values.
func RawSlice[T number](c *Codec, values *[]T) {
	elementSize := int(unsafe.Sizeof(T(0)))
	length := len(*values)
	c.Ints(&length)
	if c.decoding && (length < 0 || length > bytesPerWord*len(c.words)/elementSize) {
		length = 0
		c.err = ErrLayoutMismatch
	}
	encoded := AsBytes(c.takeWords((length*elementSize + bytesPerWord - 1) / bytesPerWord))
	if !c.decoding {
		copy(encoded, AsBytes(*values))
		return
	}
	offset := len(*values)
	*values = slices.Grow(*values, length)[:offset+length]
	copy(AsBytes((*values)[offset:]), encoded)
}
