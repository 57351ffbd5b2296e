package delimited

import (
	"bytes"
	"slices"

	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/internal/simd"
)

// splitPlain splits text in place if it is as programs write it: only full rows, and quotes
// only around whole cells that would not need them.
func (l *Layout) splitPlain(g *cell.Grid, text []byte) bool {
	rows := bytes.Count(text, []byte("\n"))
	if l.Delimiter == Spaces || l.Quoting == SingleQuotes || l.Delimiter != NoDelimiter && bytes.Count(text, []byte{l.Delimiter}) != rows*(l.Width-1) {
		return false
	}
	g.Text, g.Starts = text, simd.AppendEnds(append(slices.Grow(g.Starts[:0], 1+rows*l.Width+simd.Panel), 0), text, l.Delimiter, '\n')
	for end := l.Width; end < len(g.Starts); end += l.Width {
		if text[g.Starts[end]-1] != '\n' {
			return false
		}
	}
	if l.Quoting != NoQuotes && bytes.IndexByte(text, '"') >= 0 && (l.Verbatim || l.Width == 1 || !blankQuotes(g)) {
		return false
	}
	var initial byte // of the header
	if l.Header != nil && l.headerCells[0] != "" {
		initial = l.headerCells[0][0]
	}
	for first := 0; first < rows*l.Width; first += l.Width {
		// Most rows show by their first byte that they are neither empty nor the header.
		if b := text[g.Starts[first]]; b > ' ' && b < 0x80 && b != l.Delimiter && b != initial && b != '`' {
			continue
		} else if b == '`' || filledCells(g, first, l.Width) == 0 || l.repeatsHeader(g, first) {
			return false
		}
	}
	return true
}

// blankQuotes turns the quotes around cells into spaces, if there are no others.
func blankQuotes(g *cell.Grid) bool {
	text, left := g.Text, bytes.Count(g.Text, []byte(`"`))
	for _, blank := range []bool{false, true} {
		for i, start := range g.Starts[:len(g.Starts)-1] {
			if text[start] != '"' {
				continue
			}
			last := g.Starts[i+1] - 2
			if text[last] == '\r' {
				last--
			}
			if blank {
				text[start], text[last] = ' ', ' '
			} else if last > start && text[last] == '"' {
				left -= 2
			}
		}
		if left > 0 {
			return false
		}
	}
	return true
}
