package jsondoc

import (
	"bytes"
	"encoding/json/jsontext"
	"iter"

	"github.com/percept/percept/internal/read/input"
)

// A Value is part of a Document. It, and the text that its methods return, are valid until the next Parse.
// The zero Value is an absent one, whose kind is jsontext.KindInvalid.
type Value struct {
	document *Document
	index    int // in document.nodes
}

// Kind returns the value's kind. NaN and Inf are numbers.
func (v Value) Kind() jsontext.Kind {
	if v.document == nil {
		return jsontext.KindInvalid
	}
	switch first := v.document.getStandardText()[v.document.nodes[v.index].start]; first {
	case '{', '[', '"', 'n', 't', 'f':
		return jsontext.Kind(first)
	}
	return jsontext.KindNumber
}

// IsSet reports whether the value is present and not null.
func (v Value) IsSet() bool { return v.document != nil && v.Kind() != jsontext.KindNull }

// Raw returns the value as it is written, or nil if it is absent.
func (v Value) Raw() []byte {
	if v.document == nil {
		return nil
	}
	n := &v.document.nodes[v.index]
	return v.document.text[n.start:n.end]
}

// Text returns the characters of a string, and "" for any other kind.
func (v Value) Text() string {
	raw := v.Raw()
	if raw == nil || raw[0] != '"' {
		return ""
	}
	escaped := raw[1 : len(raw)-1]
	if bytes.IndexByte(escaped, '\\') < 0 {
		return input.View(escaped)
	}
	start := len(v.document.unescaped)
	v.document.unescaped = appendUnescaped(v.document.unescaped, escaped)
	return input.View(v.document.unescaped[start:])
}

// Members yields the keys and values of an object, duplicates included, and nothing for any other kind.
func (v Value) Members() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if v.Kind() != jsontext.KindBeginObject {
			return
		}
		nodes := v.document.nodes
		for i := v.index + 1; i < nodes[v.index].next; i = nodes[i+1].next {
			key := Value{document: v.document, index: i}
			if !yield(key.Text(), Value{document: v.document, index: i + 1}) {
				return
			}
		}
	}
}

// Get returns the value of an object's first member with the given key, or else an absent value.
func (v Value) Get(key string) Value {
	for name, value := range v.Members() {
		if name == key {
			return value
		}
	}
	return Value{}
}

// Elements yields the elements of an array within Parse's arrayDepth, and nothing for any other value.
func (v Value) Elements() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if v.Kind() != jsontext.KindBeginArray {
			return
		}
		nodes := v.document.nodes
		for i := v.index + 1; i < nodes[v.index].next; i = nodes[i].next {
			if !yield(Value{document: v.document, index: i}) {
				return
			}
		}
	}
}

// Flatten yields, as they are written, the tokens of an array at any depth, except brackets and commas.
// It yields nothing for any other kind.
func (v Value) Flatten() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		if v.Kind() != jsontext.KindBeginArray {
			return
		}
		// The text is valid, and a second pass of the decoder would be slower for a large tensor.
		for rest := v.Raw(); len(rest) > 0; {
			size := 1
			if b := rest[0]; b != ',' && b != '[' && b != ']' && !isSpace(b) {
				size = measureToken(rest)
				if !yield(rest[:size]) {
					return
				}
			}
			rest = rest[size:]
		}
	}
}

// AppendCompact appends the value as it is written, without the white space between its tokens.
func (v Value) AppendCompact(dst []byte) []byte {
	for rest := v.Raw(); len(rest) > 0; {
		size := measureToken(rest)
		if !isSpace(rest[0]) {
			dst = append(dst, rest[:size]...)
		}
		rest = rest[size:]
	}
	return dst
}
