package wire

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
)

// mostItems bounds the messages, strings and integers of a file, which take far more room in memory than there.
const mostItems = 1 << 20

var errDamaged = errors.New("this is not an ONNX file, or it is damaged or cut short")

// A reader keeps the first error, after which it finds no more fields.
type reader struct {
	err   error
	items int
}

// A field has its value as it was encoded, less any length.
type field struct {
	number protowire.Number
	value  []byte
}

func (r *reader) fields(b []byte) iter.Seq[field] {
	return func(yield func(field) bool) {
		for len(b) > 0 && r.err == nil {
			number, kind, tag := protowire.ConsumeTag(b)
			if tag < 0 || kind == protowire.StartGroupType {
				r.err = errDamaged
				return
			}
			size := protowire.ConsumeFieldValue(number, kind, b[tag:])
			if size < 0 {
				r.err = errDamaged
				return
			}
			value := b[tag : tag+size]
			if b = b[tag+size:]; kind == protowire.BytesType {
				value, _ = protowire.ConsumeBytes(value)
			}
			if !yield(field{number, value}) {
				return
			}
		}
	}
}

// within yields the fields of the messages that a path of field numbers leads to.
func (r *reader) within(b []byte, path ...protowire.Number) iter.Seq[field] {
	if len(path) == 0 {
		return r.fields(b)
	}
	return func(yield func(field) bool) {
		for outer := range r.fields(b) {
			if outer.number != path[0] {
				continue
			}
			for f := range r.within(outer.value, path[1:]...) {
				if !yield(f) {
					return
				}
			}
		}
	}
}

func add[T any](r *reader, list *[]T, item T) {
	if r.items++; r.items > mostItems {
		r.err = cmp.Or(r.err, fmt.Errorf("the ONNX file has over %d parts, far more than a dense network", mostItems))
	}
	*list = append(*list, item)
}

func (f field) int() int64 {
	v, _ := protowire.ConsumeVarint(f.value)
	return int64(v)
}

// addInts reads one integer, or a packed list of them.
func (r *reader) addInts(list *[]int64, f field) {
	for b := f.value; len(b) > 0 && r.err == nil; {
		v, size := protowire.ConsumeVarint(b)
		if size < 0 {
			r.err = errDamaged
			return
		}
		add(r, list, int64(v))
		b = b[size:]
	}
}

// Unmarshal reads a model, which shares the file's memory. It passes over subgraphs and functions.
func Unmarshal(file []byte) (*Model, error) {
	r, m := &reader{}, &Model{}
	for f := range r.fields(file) {
		switch f.number {
		case 1:
			m.Version = f.int()
		case 2:
			m.Producer = string(f.value)
		case 7:
			r.graph(m, f.value)
		case 8:
			e := r.entry(f.value)
			add(r, &m.Opsets, Opset{e.Key, field{value: []byte(e.Value)}.int()})
		case 14:
			add(r, &m.Metadata, r.entry(f.value))
		}
	}
	if r.err == nil && (len(m.Opsets) == 0 || len(m.Outputs) == 0) {
		r.err = errDamaged
	}
	return m, r.err
}

func (r *reader) entry(b []byte) (e Entry) {
	for f := range r.fields(b) {
		switch f.number {
		case 1:
			e.Key = string(f.value)
		case 2:
			e.Value = string(f.value)
		}
	}
	return e
}

func (r *reader) graph(m *Model, b []byte) {
	for f := range r.fields(b) {
		switch f.number {
		case 1:
			add(r, &m.Nodes, r.node(f.value))
		case 2:
			m.Name = string(f.value)
		case 5:
			add(r, &m.Initializers, r.tensor(f.value))
		case 11:
			add(r, &m.Inputs, r.value(f.value))
		case 12:
			add(r, &m.Outputs, r.value(f.value))
		}
	}
}

func (r *reader) node(b []byte) (n Node) {
	for f := range r.fields(b) {
		switch f.number {
		case 1:
			add(r, &n.Inputs, string(f.value))
		case 2:
			add(r, &n.Outputs, string(f.value))
		case 3:
			n.Name = string(f.value)
		case 4:
			n.Op = string(f.value)
		case 5:
			add(r, &n.Attributes, r.attribute(f.value))
		case 7:
			n.Domain = string(f.value)
		}
	}
	return n
}

func (r *reader) attribute(b []byte) (a Attribute) {
	for f := range r.fields(b) {
		switch f.number {
		case 1:
			a.Name = string(f.value)
		case 2, 7:
			for b := f.value; len(b) >= 4; b = b[4:] {
				a.Floats = append(a.Floats, math.Float32frombits(binary.LittleEndian.Uint32(b)))
			}
		case 3, 8:
			r.addInts(&a.Ints, f)
		case 4, 9:
			add(r, &a.Strings, string(f.value))
		case 5:
			a.Tensor = new(r.tensor(f.value))
		case 20:
			a.Kind = Kind(f.int())
		}
	}
	// Writers that follow proto3 leave out a zero.
	if a.Kind == OneFloat && a.Floats == nil {
		a.Floats = []float32{0}
	} else if a.Kind == OneInt && a.Ints == nil {
		a.Ints = []int64{0}
	}
	return a
}

func (r *reader) tensor(b []byte) (t Tensor) {
	for f := range r.fields(b) {
		switch f.number {
		case 1:
			r.addInts(&t.Dims, f)
		case 2:
			t.Type = Type(f.int())
		case 4, 10: // floats and doubles are encoded as raw data is
			t.Raw = append(t.Raw, f.value...)
		case 5, 7:
			r.addInts(&t.Ints, f)
		case 6:
			add(r, &t.Strings, string(f.value))
		case 8:
			t.Name = string(f.value)
		case 9:
			t.Raw = slices.Clip(f.value)
		case 13:
			add(r, &t.External, r.entry(f.value))
		}
	}
	return t
}

func (r *reader) value(b []byte) (v Value) {
	v.Name = r.entry(b).Key
	for f := range r.within(b, 2, 1) { // its type, as a tensor
		if f.number == 1 {
			v.Type = Type(f.int())
		}
	}
	for dimension := range r.within(b, 2, 1, 2) { // that type's shape
		size := int64(AnyRows)
		for f := range r.fields(dimension.value) {
			if f.number == 1 {
				size = f.int()
			}
		}
		add(r, &v.Dims, size)
	}
	return v
}
