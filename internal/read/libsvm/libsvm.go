// Package libsvm reads the sparse text format of LIBSVM and SVMlight: on each line a
// label, and then index:value pairs.
package libsvm

import (
	"encoding/binary"
	"math"
	"strconv"
	"strings"

	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/internal/read/draft"
	"github.com/percept/percept/internal/read/input"
	"github.com/percept/percept/internal/read/readcode"
)

// MaxIndex is the highest feature index that is read.
const MaxIndex = 1 << 26

// ErrZeroIndex is the error for index 0 where indices were to start at 1.
var ErrZeroIndex = diagnostic.Errorf(readcode.ZeroIndex, "has the index 0, but indices were to start at 1").
	WithRemedy("if they start at 0, pass %v", diagnostic.Option("data.Options.ZeroBased = true"))

// Recognize reports whether most of a file's first lines are in this format.
func Recognize(head input.Chunk) bool {
	const enough = 20
	good, bad := 0, 0
	for _, line := range head.Lines() {
		line, _, _ = strings.Cut(line, "#")
		tokens := strings.Fields(line[:min(len(line), 200)])
		hasLabel := len(tokens) > 0 && !strings.Contains(tokens[0], ":")
		if hasLabel {
			if _, ok := cell.Plain(strings.ReplaceAll(tokens[0], ",", ""), '.'); !ok {
				bad++
				continue
			}
			tokens = tokens[1:]
		}
		if len(tokens) == 0 {
			continue
		}
		// At the start of a line, one entry could also be a time of day, as in 9:30 PM.
		if isEntry(tokens[0]) && (hasLabel || len(tokens) == 1 || isEntry(tokens[1])) {
			good++
		} else {
			bad++
		}
		if good+bad >= enough {
			break
		}
	}
	return good > 4*bad
}

func isEntry(token string) bool {
	index, value, _ := strings.Cut(token, ":")
	_, ok := cell.Plain(value, '.')
	return ok && (cell.Digits(index) || index == "qid")
}

// FindStatedBase reports the index base that the comments at the top of a file state, as scikit-learn writes them.
func FindStatedBase(head input.Chunk) (isZeroBased, isStated bool) {
	for _, line := range head.Lines() {
		if line[0] != '#' {
			break
		}
		if base, ok := strings.CutPrefix(line, "# Column indices are "); ok && (base == "zero-based" || base == "one-based") {
			return base == "zero-based", true
		}
	}
	return false, false
}

// A Reader parses chunks into a label column "y" and a sparse vector "X".
type Reader struct {
	From      draft.Origin // names the file
	ZeroBased bool
}

// Parse replaces the rows of a sheet with those of a chunk.
func (r Reader) Parse(sheet *draft.Sheet, chunk input.Chunk) error {
	y, x := sheet.Column("y"), sheet.Column("X")
	vectors := &draft.Vectors{Width: 1, Start: []int{0}}
	if old := x.Vectors; old != nil {
		vectors.Start, vectors.Index, vectors.Cells = old.Start[:1], old.Index[:0], old.Cells[:0]
	}
	sheet.Reset()
	sheet.Targets, sheet.Bytes = []string{"y"}, len(chunk.Text)
	x.Kind, x.Vectors, x.Spelling.ZeroBased = draft.Vector, vectors, r.ZeroBased
	text, from := chunk.Text, r.From
	for at, line := 0, chunk.Line; at < len(text); line++ {
		if at = skipSpaces(text, at); text[at] != '\n' && text[at] != '#' {
			label := token(text, at)
			if strings.Contains(label, ":") {
				label = ""
			}
			// A list of labels such as 1,3 is one class, and not a decimal.
			y.Nominal = y.Nominal || strings.Contains(label, ",")
			y.AddWord(label)
			var err error
			if at, err = r.pairs(vectors, text, at+len(label)); err != nil {
				return &input.LineError{Line: line, Err: err}
			}
			from.Line = line
			sheet.AddRows(1, from)
		}
		at += strings.IndexByte(input.View(text[at:]), '\n') + 1
	}
	return nil
}

// pairs reads the rest of a line as one row, and returns where it stopped.
func (r Reader) pairs(v *draft.Vectors, text []byte, at int) (int, error) {
	base := 1
	if r.ZeroBased {
		base = 0
	}
	text = text[:cap(text)]
	indices, cells := v.Index, v.Cells
	previous, sorted := -1, true
	for at = skipSpaces(text, at); text[at] != '\n' && text[at] != '#'; at = skipSpaces(text, at) {
		index, value, size := shortPair(text[at:])
		if size == 0 {
			pair := token(text, at)
			if size = len(pair); strings.HasPrefix(pair, "qid:") {
				at += size
				continue
			}
			var err error
			if index, value, err = longPair(pair); err != nil {
				return 0, err
			}
		}
		if index -= base; index < 0 {
			return 0, ErrZeroIndex
		}
		sorted = sorted && index > previous
		indices, cells = append(indices, int32(index)), append(cells, value)
		at, previous = at+size, index
	}
	v.Index, v.Cells = indices, cells
	if !sorted {
		if repeated, ok := v.SortRow(); !ok {
			return 0, diagnostic.Errorf(readcode.InvalidSyntax, "has the index %d twice", int(repeated)+base)
		}
		previous = int(indices[len(indices)-1])
	}
	v.Width = max(v.Width, previous+1)
	v.EndRow()
	return at, nil
}

// shortPair reads a pair whose halves have up to seven bytes each, and returns its size,
// or 0 for any other text.
func shortPair(text []byte) (index int, value float32, size int) {
	colon, index := cell.LeadingDigits(binary.LittleEndian.Uint64(text))
	if colon == 0 || colon == 8 || text[colon] != ':' {
		return 0, 0, 0
	}
	second := binary.LittleEndian.Uint64(text[colon+1:])
	length := cell.LeadingVisible(second)
	units, places, ok := cell.Short(second, length, '.')
	if !ok || length == 8 {
		return 0, 0, 0
	}
	// Seven digits and their power of ten are both exact in float32.
	return index, float32(units) / powersOfTen[places&7], colon + 1 + length
}

var powersOfTen = [8]float32{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7}

func longPair(pair string) (index int, value float32, err error) {
	before, after, _ := strings.Cut(pair, ":")
	v, ok := cell.Plain(after, '.')
	if !ok || !cell.Digits(before) || math.Abs(v) > math.MaxFloat32 {
		return 0, 0, diagnostic.Errorf(readcode.InvalidSyntax,
			"%s is not an index and a finite value, such as 3:0.5", cell.Quote(pair))
	}
	if index, err = strconv.Atoi(before); err != nil || index > MaxIndex {
		return 0, 0, diagnostic.Errorf(readcode.SizeLimit, "the index in %s is over the limit of %d", cell.Quote(pair), MaxIndex).
			WithRemedy("hash the features into a smaller range")
	}
	return index, float32(v), nil
}

func skipSpaces(text []byte, at int) int {
	for text[at] <= ' ' && text[at] != '\n' {
		at++
	}
	return at
}

func token(text []byte, at int) string {
	end := at
	for text[end] > ' ' && text[end] != '#' {
		end++
	}
	return input.View(text[at:end])
}
