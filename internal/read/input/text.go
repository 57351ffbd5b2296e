package input

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/read/readcode"
)

const (
	// MaxLine is the length in bytes of the longest line that is read.
	MaxLine = 32 << 20
	// Slack is how far past its end a chunk's text can be sliced, so that parsers may load whole words.
	Slack = 16

	chunkSize = 256 << 10 // with what is parsed from it, fits a core's cache
	headSize  = 64 << 10
)

const encodingOption diagnostic.Option = "data.Options.Encoding"

// A LineError is a fault at a line of a text file.
type LineError struct {
	Line int
	Err  error
}

func (e *LineError) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Err) }
func (e *LineError) Unwrap() error { return e.Err }

// AtLine returns a LineError.
func AtLine(line int, err error) error { return &LineError{Line: line, Err: err} }

// Decoder returns the transformer from the named encoding to UTF-8. A byte-order mark
// overrides the name, and no name means UTF-8.
func Decoder(encoding string) (transform.Transformer, error) {
	if encoding == "" {
		return unicode.BOMOverride(transform.Nop), nil
	}
	known := findEncoding(encoding)
	if known == nil {
		return nil, diagnostic.SettingErrorf("unknown encoding %q", encoding).
			WithRemedy("names are like utf-16le, windows-1252, gbk and shift_jis")
	}
	return unicode.BOMOverride(known.NewDecoder()), nil
}

// Text cuts a stream into chunks of whole lines, in UTF-8, each ended by \n or \r\n.
type Text struct {
	// Cut returns the length of the whole records that some whole lines start with.
	// If it is nil, every line is a record.
	Cut func(lines []byte) int

	reader   io.Reader
	encoding string
	pending  []byte // read, and not yet handed out
	line     int    // at which pending starts
	size     int    // of a chunk
	ended    bool
}

// A Chunk is some whole records.
type Chunk struct {
	Text []byte
	Line int // the number of the first line
	Last bool
}

// NewText returns the text of r.
func NewText(r io.Reader, encoding string) (*Text, error) {
	decoder, err := Decoder(encoding)
	if err != nil {
		return nil, err
	}
	source := bufio.NewReader(r)
	t := &Text{reader: source, encoding: encoding, line: 1, size: chunkSize}
	// No byte-order mark starts in ASCII, so there the decoder would only copy.
	if first, err := source.Peek(1); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	} else if encoding != "" || !utf8.Valid(first) {
		t.reader = transform.NewReader(source, decoder)
	}
	t.pending, err = t.fill(nil, headSize)
	return t, err
}

// Start returns a view of the first bytes, which may end within a line. It lasts until Head or Next is called.
func (t *Text) Start() Chunk { return Chunk{Text: t.pending, Line: 1} }

// Head returns a view of the first lines, which lasts until Next is called.
func (t *Text) Head() (head Chunk, err error) {
	const enoughLines = 32
	for t.size = headSize; ; t.size *= 2 {
		if t.pending, err = t.fill(t.pending, t.size); err != nil {
			return head, err
		}
		lines := bytes.Count(t.pending, []byte("\n"))
		if t.ended || lines >= enoughLines || lines > 1 && t.size >= MaxLine/8 || t.size > MaxLine {
			break
		}
	}
	if t.size > headSize { // long lines: columns are parsed one at a time, and each needs enough rows
		t.size = max(t.size, 2*chunkSize)
	}
	t.size = max(t.size, chunkSize)
	head = Chunk{Text: t.pending[:bytes.LastIndexByte(t.pending, '\n')+1], Line: 1, Last: t.ended}
	if len(head.Text) == 0 && !t.ended {
		return head, t.tooLong()
	}
	if bytes.Count(head.Text, []byte{0}) > len(head.Text)/4 {
		return head, diagnostic.Errorf(readcode.NotText, "is not text, or is UTF-16 without a byte-order mark").
			WithRemedy("for that, pass %v", diagnostic.Option(`data.Options.Encoding = "utf-16le"`))
	}
	return head, t.check(head)
}

// Skip passes over the first n bytes of the head, which must end with a line.
func (t *Text) Skip(n int) {
	t.line += bytes.Count(t.pending[:n], []byte("\n"))
	t.pending = t.pending[n:]
}

// Unread puts back the chunk that Next just gave, from a line on.
func (t *Text) Unread(chunk Chunk, line int) {
	t.pending, t.line = append(chunk.Text, t.pending...), chunk.Line
	for t.line < line {
		t.Skip(bytes.IndexByte(t.pending, '\n') + 1)
	}
}

// Read gives the text as a plain stream, for formats that do not go by lines.
func (t *Text) Read(p []byte) (int, error) {
	if len(t.pending) == 0 && t.ended {
		return 0, io.EOF
	} else if len(t.pending) == 0 {
		return t.reader.Read(p)
	}
	n := copy(p, t.pending)
	t.pending = t.pending[n:]
	return n, nil
}

// Next returns the next chunk, in buffer if that is large enough.
func (t *Text) Next(buffer []byte) (Chunk, error) {
	text := append(buffer[:0], t.pending...)
	for size := t.size; ; size *= 2 {
		var err error
		if text, err = t.fill(text, min(size, MaxLine+1)); err != nil {
			return Chunk{}, err
		}
		end := bytes.LastIndexByte(text, '\n') + 1
		if t.Cut != nil && !t.ended {
			end = t.Cut(text[:end])
		}
		if end > 0 || t.ended {
			chunk := Chunk{Text: text[:end], Line: t.line, Last: t.ended}
			t.pending = append(t.pending[:0], text[end:]...)
			t.line += bytes.Count(chunk.Text, []byte("\n"))
			return chunk, nil
		}
		if len(text) > MaxLine {
			return Chunk{}, t.tooLong()
		}
	}
}

func (t *Text) tooLong() error {
	return AtLine(t.line, diagnostic.Errorf(readcode.SizeLimit,
		"the line or record is longer than the limit of %d MiB", MaxLine>>20))
}

// fill reads until text has size bytes or the stream ends, and ends the last line.
func (t *Text) fill(text []byte, size int) ([]byte, error) {
	if size = max(size, len(text)); cap(text) <= size+Slack {
		text = append(make([]byte, 0, size+1+Slack), text...)
	}
	from := max(len(text)-1, 0)
	for len(text) < size && !t.ended {
		n, err := t.reader.Read(text[len(text):size])
		if text, t.ended = text[:len(text)+n], errors.Is(err, io.EOF); err != nil && !t.ended {
			return nil, err
		}
	}
	if t.ended && len(text) > 0 && text[len(text)-1] != '\n' {
		text = append(text, '\n')
	}
	// A carriage return on its own ends a line too. One in the last place must wait for what follows.
	for rest := text[from:]; ; {
		i := bytes.IndexByte(rest, '\r')
		if i < 0 || i == len(rest)-1 {
			return text, nil
		}
		if rest[i+1] != '\n' {
			rest[i] = '\n'
		}
		rest = rest[i+1:]
	}
}

// check returns an error if a chunk has bytes that are not valid in its encoding.
func (t *Text) check(chunk Chunk) error {
	// A decoder puts U+FFFD in place of what it cannot read.
	valid := func(text string) bool {
		return utf8.ValidString(text) && (t.encoding == "" || !strings.Contains(text, "\ufffd"))
	}
	if valid(View(chunk.Text)) {
		return nil
	}
	number := chunk.Line
	for line := range strings.Lines(View(chunk.Text)) {
		if !valid(line) {
			break
		}
		number++
	}
	if t.encoding != "" {
		return AtLine(number, diagnostic.Errorf(readcode.WrongEncoding, "the text is not valid %s", t.encoding).
			WithRemedy("name its true encoding with %v", encodingOption))
	}
	return AtLine(number, diagnostic.Errorf(readcode.InvalidUTF8, "the text is not valid UTF-8").
		WithRemedy("name its encoding with %v, such as windows-1252 or gbk", encodingOption))
}

// Lines yields the number and a view of each line that is not blank, trimmed.
func (c Chunk) Lines() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		number := c.Line
		for line := range strings.Lines(View(c.Text)) {
			if line = strings.TrimSpace(line); line != "" && !yield(number, line) {
				return
			}
			number++
		}
	}
}

// View returns text as a string without copying it. Chunks reuse their memory, so what
// outlives one must be cloned.
func View(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }
