// Package jsondoc tokenizes the JSON of records and tensors, with encoding/json/jsontext.
//
// Beyond RFC 8259 it accepts what data files hold in practice: NaN, Inf and Infinity, numbers such as
// +1, .5 and 007, duplicate keys, and control characters or invalid escapes in strings.
package jsondoc

import (
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/internal/read/input"
)

// ErrInvalid is wrapped by every error of Parse.
var ErrInvalid = errors.New("the JSON is not valid")

// A Document parses one JSON text after another, and reuses its memory. It is not safe for concurrent use.
type Document struct {
	text      []byte
	masked    []byte // text in standard JSON, with every token at the same offset; used if isMasked
	needsMask bool   // the last text was non-standard, so the next is likely to be
	isMasked  bool
	nodes     []node // in the order of the text; a key precedes its value
	unescaped []byte // the strings that Value.Text has decoded

	source  bytes.Buffer // which the decoder reads without copying
	decoder jsontext.Decoder
}

// A node locates a key or a value.
type node struct {
	start, end int // in Document.text
	next       int // the index of the first node that is not this one or nested in it
}

var allowDuplicateNames = jsontext.AllowDuplicateNames(true)

// Parse validates a copy of text and returns its root value, which is valid until the next call.
//
// Only arrays at a depth of at most arrayDepth, where the root has depth 1, are indexed for Value.Elements.
// A deeper array, such as a long vector, takes no memory for its elements.
func (d *Document) Parse(text string, arrayDepth int) (Value, error) {
	d.text = append(d.text[:0], strings.TrimPrefix(text, "\ufeff")...)
	d.unescaped = d.unescaped[:0]
	d.isMasked = false
	if !d.needsMask && d.tokenize(arrayDepth) == nil {
		return Value{document: d}, nil
	}
	if !utf8.Valid(d.text) {
		return Value{}, fmt.Errorf("%w: it must be UTF-8", ErrInvalid)
	}
	d.isMasked = true
	d.masked = append(d.masked[:0], d.text...)
	maskTokens(d.masked, d.text)
	d.needsMask = !bytes.Equal(d.masked, d.text)
	if err := d.tokenize(arrayDepth); err != nil {
		return Value{}, fmt.Errorf("%w: %s", ErrInvalid, d.describeError(err))
	}
	return Value{document: d}, nil
}

// getStandardText returns the form of d.text that jsontext accepts.
func (d *Document) getStandardText() []byte {
	if d.isMasked {
		return d.masked
	}
	return d.text
}

var errTrailingText = errors.New("there is text after the first value; several records go in one array")

// tokenize replaces d.nodes with those of d.text.
func (d *Document) tokenize(arrayDepth int) error {
	d.nodes = d.nodes[:0]
	d.source = *bytes.NewBuffer(d.getStandardText())
	d.decoder.Reset(&d.source, allowDuplicateNames)
	if err := d.appendValue(d.decoder.PeekKind(), arrayDepth); err != nil {
		return err
	}
	for _, b := range d.text[d.nodes[0].end:] {
		if !isSpace(b) {
			return errTrailingText
		}
	}
	return nil
}

// appendValue appends the nodes of the decoder's next key or value, which is of the given kind.
func (d *Document) appendValue(kind jsontext.Kind, arrayDepth int) error {
	index := len(d.nodes)
	if kind != jsontext.KindBeginObject && (kind != jsontext.KindBeginArray || arrayDepth < 1) {
		raw, err := d.decoder.ReadValue()
		end := int(d.decoder.InputOffset())
		d.nodes = append(d.nodes, node{start: end - len(raw), end: end, next: index + 1})
		return err
	}
	if _, err := d.decoder.ReadToken(); err != nil {
		return err
	}
	d.nodes = append(d.nodes, node{start: int(d.decoder.InputOffset()) - 1})
	for {
		kind := d.decoder.PeekKind()
		if kind == jsontext.KindEndObject || kind == jsontext.KindEndArray {
			break
		}
		if err := d.appendValue(kind, arrayDepth-1); err != nil {
			return err
		}
	}
	_, err := d.decoder.ReadToken()
	d.nodes[index].end = int(d.decoder.InputOffset())
	d.nodes[index].next = len(d.nodes)
	return err
}

// describeError returns the reason for an error of tokenize, with the text at which it occurred.
func (d *Document) describeError(err error) string {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return "it ends before its value is complete"
	}
	syntaxError, ok := errors.AsType[*jsontext.SyntacticError](err)
	if !ok {
		return err.Error()
	}
	offset := min(int(syntaxError.ByteOffset), len(d.text))
	return fmt.Sprintf("at byte %d, %s: %v", offset+1, cell.Quote(input.View(d.text[offset:])), syntaxError.Err)
}
