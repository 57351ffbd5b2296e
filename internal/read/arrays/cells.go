package arrays

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/read/draft"
	"github.com/percept/percept/internal/read/readcode"
	"github.com/percept/percept/internal/statecodec"
)

// takeNumbers returns the cells of an array's next rows, in dst if that is large enough.
func takeNumbers[T float32 | float64](a *Array, rows int, dst []T) ([]T, error) {
	if a.isText() {
		return nil, draft.InFile(a.Name, diagnostic.Errorf(readcode.UnsupportedFormat, "the array holds text, not numbers"))
	}
	block, err := a.take(rows)
	if err != nil {
		return nil, err
	}
	dst = slices.Grow(dst[:0], len(block)/a.size)[:len(block)/a.size]
	native := a.order.Uint16([]byte{1, 0}) == binary.NativeEndian.Uint16([]byte{1, 0})
	switch raw := statecodec.AsBytes(dst); {
	case a.kind == 'f' && native && len(raw) == len(block):
		copy(raw, block)
	case a.kind == 'u' && a.size == 1:
		for i := range dst {
			dst[i] = T(block[i])
		}
	default:
		for i := range dst {
			dst[i] = T(a.number(block[i*a.size:]))
		}
	}
	return dst, nil
}

// add appends the cell that b starts with to a column, as the same value in any other format would be.
func (a *Array) add(c *draft.Column, b []byte) {
	switch {
	case a.isText():
		c.AddWord(a.word(b))
	case a.kind == 'u' || a.kind == 'b':
		c.AddUnsigned(a.bits(b))
	case a.kind == 'i':
		c.AddWhole(a.signed(b))
	case a.size == 4:
		c.AddNumber(draft.Number, draft.Widen(float32(a.number(b))))
	default:
		c.AddNumber(draft.Number, a.number(b))
	}
}

func (a *Array) bits(b []byte) uint64 {
	switch a.size {
	case 2:
		return uint64(a.order.Uint16(b))
	case 4:
		return uint64(a.order.Uint32(b))
	case 8:
		return a.order.Uint64(b)
	}
	return uint64(b[0])
}

func (a *Array) signed(b []byte) int64 {
	unused := 64 - 8*a.size
	return int64(a.bits(b)<<unused) >> unused
}

func (a *Array) number(b []byte) float64 {
	switch {
	case a.kind == 'i':
		return float64(a.signed(b))
	case a.kind != 'f':
		return float64(a.bits(b))
	case a.size == 8:
		return math.Float64frombits(a.order.Uint64(b))
	case a.size == 4:
		return float64(math.Float32frombits(a.order.Uint32(b)))
	}
	return draft.Half(a.order.Uint16(b))
}

func (a *Array) word(b []byte) string {
	if a.kind == 'S' {
		return strings.ToValidUTF8(string(b[:a.size]), "\ufffd")
	}
	runes := make([]rune, a.size/4)
	for i := range runes {
		runes[i] = rune(a.order.Uint32(b[4*i:]))
	}
	return string(runes)
}
