package statecodec

import (
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

// A testState has a value for each method of Codec.
type testState struct {
	count     int
	fraction  float64
	flags     [2]bool
	names     [2]string
	fixed     [2]float32
	variable  []float32
	rawValues []int16
	source    rand.PCG
}

func newTestState() *testState {
	return &testState{
		count:     -7,
		fraction:  math.Inf(-1),
		flags:     [2]bool{true, false},
		names:     [2]string{"größe", ""},
		fixed:     [2]float32{1.5, math.SmallestNonzeroFloat32},
		variable:  []float32{1, 2, 3},
		rawValues: []int16{-1, 2, 3},
		source:    *rand.NewPCG(math.MaxUint64, 12),
	}
}

func (s *testState) serialize(codec *Codec) {
	codec.Ints(&s.count)
	codec.Float64s(&s.fraction)
	codec.Bools(&s.flags[0], &s.flags[1])
	codec.Strings(&s.names[0], &s.names[1])
	codec.Float32s(s.fixed[:])
	codec.Float32Slice(&s.variable)
	RawSlice(codec, &s.rawValues)
	codec.RandomState(&s.source)
}

func TestRoundTripRestoresEveryValue(t *testing.T) {
	original := newTestState()
	decoded := &testState{flags: [2]bool{false, true}, names: [2]string{"old", "old"}, variable: []float32{9}}
	if err := Decode(Encode(nil, original.serialize), decoded.serialize); err != nil {
		t.Fatal(err)
	}
	expected := newTestState()
	if !reflect.DeepEqual(decoded, expected) {
		t.Errorf("decoded %+v, expected %+v", decoded, expected)
	}
	if !reflect.DeepEqual(original, expected) {
		t.Errorf("encoding changed the state to %+v", original)
	}
}

func TestRoundTripPreservesFloatBits(t *testing.T) {
	for _, bits := range []uint64{0x7ff8000000000123, 1 << 63} { // a NaN with a payload, and -0
		words := Encode(nil, func(codec *Codec) { codec.Float64s(new(math.Float64frombits(bits))) })
		var decoded float64
		err := Decode(words, func(codec *Codec) { codec.Float64s(&decoded) })
		if err != nil || math.Float64bits(decoded) != bits {
			t.Errorf("decoded %#x with error %v, expected %#x", math.Float64bits(decoded), err, bits)
		}
	}
}

// Saved checkpoints depend on this layout.
func TestEncodingLayout(t *testing.T) {
	actual := Encode([]int32{99}, func(codec *Codec) {
		codec.Ints(new(-2))
		codec.Bools(new(true))
		codec.Float64s(new(1.0))
		codec.Float32Slice(&[]float32{1})
		codec.RandomState(rand.NewPCG(3, 4))
	})
	expected := []int32{99, -2, -1, 1, 0, 0, 0x3ff00000, 1, 0, 0x3f800000, 3, 0, 4, 0}
	if !slices.Equal(actual, expected) {
		t.Errorf("got %x, expected %x", actual, expected)
	}
}

func TestDecodeRejectsMissingOrExtraWords(t *testing.T) {
	words := Encode(nil, newTestState().serialize)
	for length := range len(words) {
		if err := Decode(words[:length], new(testState).serialize); !errors.Is(err, ErrLayoutMismatch) {
			t.Errorf("%d of %d words: got %v, expected ErrLayoutMismatch", length, len(words), err)
		}
	}
	if err := Decode(append(words, 0), new(testState).serialize); !errors.Is(err, ErrLayoutMismatch) {
		t.Errorf("an extra word: got %v, expected ErrLayoutMismatch", err)
	}
}

func TestDecodeRejectsAnInvalidLength(t *testing.T) {
	for name, serialize := range map[string]func(*Codec){
		"Float32Slice": func(codec *Codec) { codec.Float32Slice(new([]float32)) },
		"RawSlice":     func(codec *Codec) { RawSlice(codec, new([]float64)) },
	} {
		for _, length := range []int{-1, math.MaxInt} {
			words := Encode(nil, func(codec *Codec) { codec.Ints(&length) })
			if err := Decode(words, serialize); !errors.Is(err, ErrLayoutMismatch) {
				t.Errorf("%s of length %d: got %v, expected ErrLayoutMismatch", name, length, err)
			}
		}
	}
}

func TestEmptySliceDecodesAsNil(t *testing.T) {
	words := Encode(nil, func(codec *Codec) { codec.Float32Slice(&[]float32{}) })
	decoded := []float32{1}
	if err := Decode(words, func(codec *Codec) { codec.Float32Slice(&decoded) }); err != nil || decoded != nil {
		t.Errorf("decoded %#v with error %v, expected nil", decoded, err)
	}
}

func TestRawSliceAppendsWhenDecoding(t *testing.T) {
	words := Encode(nil, func(codec *Codec) { RawSlice(codec, &[]float64{2, 3}) })
	decoded := []float64{1}
	err := Decode(words, func(codec *Codec) { RawSlice(codec, &decoded) })
	if expected := []float64{1, 2, 3}; err != nil || !slices.Equal(decoded, expected) {
		t.Errorf("decoded %v with error %v, expected %v", decoded, err, expected)
	}
}

func TestReinterpretSharesMemory(t *testing.T) {
	values := []float32{1, 2}
	Reinterpret[int32](values)[1] = 0
	if byteCount := len(AsBytes(values)); values[1] != 0 || byteCount != 8 {
		t.Errorf("got %v in %d bytes, expected [1 0] in 8", values, byteCount)
	}
}
