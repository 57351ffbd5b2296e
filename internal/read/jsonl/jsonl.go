// Package jsonl reads JSON records, one on each line or all in one array. Nested objects
// become columns named by their path, and lists of numbers become vectors.
package jsonl

import (
	"bytes"
	"iter"
	"strings"

	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/internal/read/draft"
	"github.com/percept/percept/internal/read/input"
)

// Recognize reports whether a file starts with a JSON record, or an array of them.
func Recognize(head input.Chunk) bool {
	rest, isObject := bytes.CutPrefix(bytes.TrimLeft(pastComments(head.Text), "[ \t\r\n"), []byte("{"))
	rest = bytes.TrimSpace(rest)
	return isObject && (bytes.HasPrefix(rest, []byte(`"`)) || bytes.HasPrefix(rest, []byte("}")))
}

func pastComments(text []byte) []byte {
	for text = bytes.TrimSpace(text); cell.Comment(input.View(text)); text = bytes.TrimSpace(text) {
		_, text, _ = bytes.Cut(text, []byte("\n"))
	}
	return text
}

// ByLines reports whether a file has each record on a line of its own.
func ByLines(head input.Chunk) bool {
	for _, line := range head.Lines() {
		if !cell.Comment(line) {
			return strings.HasPrefix(line, "{") && strings.HasSuffix(line, "}")
		}
	}
	return true
}

// A Reader parses the records of one file.
type Reader struct {
	From     draft.Origin // names the file
	Verbatim []string
	// Requested has the names that the options or the model give. They decide whether a nested value is one cell.
	Requested *cell.Names
	IsLegacy  bool // lists of strings keep their nesting and escapes; see cell.Spelling
}

// Parts yields the rows of each chunk of the text, in a sheet that is valid until the next.
func (r Reader) Parts(text *input.Text, threads int) iter.Seq2[*draft.Sheet, error] {
	return func(yield func(*draft.Sheet, error) bool) {
		for b, err := range input.Parse(text, threads, r.parse) {
			if !yield(b.sheet, err) {
				return
			}
		}
	}
}

// parse replaces the rows of a builder's sheet with those of a chunk.
func (r Reader) parse(b *builder, chunk input.Chunk) error {
	if b.sheet == nil {
		b.requested = r.Requested
		b.isLegacy = r.IsLegacy
		if b.from, b.sheet = r.From, new(draft.Sheet); len(r.Verbatim) > 0 {
			b.verbatim = cell.NewNames(r.Verbatim)
		}
	}
	b.sheet.Reset()
	b.sheet.Bytes = len(chunk.Text)
	for number, line := range chunk.Lines() {
		if cell.Comment(line) {
			b.sheet.Count("comments, skipped", 1, draft.Origin{File: r.From.File, Line: number})
		} else if err := b.add(line, number); err != nil {
			return &input.LineError{Line: number, Err: err}
		}
	}
	b.sheet.Fill()
	return nil
}
