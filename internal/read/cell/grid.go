package cell

import (
	"encoding/binary"
	"unsafe"
)

// A Grid is rows of cells that lie one after another in a text, each followed by one byte.
type Grid struct {
	Text   []byte   // with at least 16 bytes of spare capacity
	Starts []uint32 // where each cell starts, row after row, and then where one more would
	Width  int
}

// Rows returns the number of rows.
func (g *Grid) Rows() int { return (len(g.Starts) - 1) / g.Width }

// At returns a view of a cell, untrimmed, which lasts as long as the grid's text.
func (g *Grid) At(row, column int) string { return g.Cell(row*g.Width + column) }

// Cell is At for the i-th cell, counting row after row.
func (g *Grid) Cell(i int) string {
	text := g.Text[g.Starts[i] : g.Starts[i+1]-1]
	return unsafe.String(unsafe.SliceData(text), len(text))
}

// An unchecked reads cells without the bounds checks that would be a quarter of the work.
type unchecked struct {
	text, starts unsafe.Pointer
	width        int
}

// column checks, once, that the grid has that many rows of cells from the i-th cell down.
func (g *Grid) column(i, rows int) unchecked {
	_, _ = g.Starts[i], g.Text[:g.Starts[i+max(rows-1, 0)*g.Width+1]+8] // starts ascend
	return unchecked{unsafe.Pointer(unsafe.SliceData(g.Text)), unsafe.Pointer(unsafe.SliceData(g.Starts)), g.Width}
}

// at returns the eight bytes that the i-th cell starts with, and its length less one.
func (u unchecked) at(i int) (word uint64, last uint) {
	bounds := (*[2]uint32)(unsafe.Add(u.starts, 4*i))
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(u.text, bounds[0]))[:]), uint(bounds[1] - bounds[0] - 2)
}
