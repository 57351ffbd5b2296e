// Package arrays reads binary arrays: NumPy's .npy and .npz files, and the IDX files of MNIST.
package arrays

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"slices"

	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/read/draft"
	"github.com/percept/percept/internal/read/input"
	"github.com/percept/percept/internal/read/readcode"
)

// maxBytes bounds the size that a header may claim, so that products cannot overflow.
const maxBytes = min(1<<46, math.MaxInt/8)

// An Array is a header, and the cells that are yet to be read after it.
type Array struct {
	Name    string // for messages
	shape   []int
	kind    byte // as NumPy has them: b, i, u, f, U or S
	size    int  // of a cell, in bytes
	order   binary.ByteOrder
	fortran bool
	cells   io.Reader
	words   []string // stand for the cells, if they came from a text
	matrix  *csr     // stands for the cells, if they are a sparse matrix
	backed  bool     // the file is known to be large enough for the shape

	notes []diagnostic.Diagnostic // of the archive that it came from

	taken   int          // rows
	block   bytes.Buffer // grows as bytes arrive, so a false shape costs no memory
	inOrder []byte       // rows that were gathered from a block in Fortran order
}

// check refuses a shape that needs more bytes than the file can have. A bound of 0 is unknown.
func (a *Array) check(bound int64) error {
	total := a.size
	for _, n := range a.shape {
		if n < 0 {
			return errHeader
		}
		if total > maxBytes/max(n, 1) {
			return diagnostic.Errorf(readcode.CorruptFile, "the shape %v is too large to be true", a.shape)
		}
		total *= n
	}
	if a.backed = bound > 0; a.backed && int64(total) > bound {
		return diagnostic.Errorf(readcode.CorruptFile,
			"the shape %v needs %d bytes, but at most %d are there", a.shape, total, bound).
			WithRemedy("the file is cut, or unpacks past %v", input.MaxUnpackedOption)
	}
	return nil
}

func (a *Array) rows() int {
	if len(a.shape) == 0 {
		return 1
	}
	return a.shape[0]
}

// width returns the cells in a row; an image is one long row.
func (a *Array) width() int {
	width := 1
	for _, n := range a.shape[min(1, len(a.shape)):] {
		width *= n
	}
	return width
}

func (a *Array) isText() bool { return a.kind == 'U' || a.kind == 'S' }

// take returns the bytes of the next rows, which last until the next call.
func (a *Array) take(rows int) ([]byte, error) {
	first := a.taken
	if a.taken += rows; !a.fortran || a.width() == 1 {
		err := a.load(rows, a.taken == a.rows())
		return a.block.Bytes(), err
	}
	if first == 0 { // each row is spread over the whole file
		if err := a.load(a.rows(), true); err != nil {
			return nil, err
		}
	}
	return a.gather(first, rows), nil
}

// load fills the block with so many rows' worth of bytes.
func (a *Array) load(rows int, last bool) error {
	size := rows * a.width() * a.size
	if a.block.Reset(); a.backed {
		a.block.Grow(size + bytes.MinRead)
	}
	_, err := io.CopyN(&a.block, a.cells, int64(size))
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return draft.InFile(a.Name, diagnostic.Errorf(readcode.CorruptFile, "the file is cut short of its shape %v", a.shape))
	}
	if err == nil && last { // reading to the end is what makes an archive compare its checksum
		if _, err = io.CopyN(io.Discard, a.cells, 1); err == nil {
			return draft.InFile(a.Name, diagnostic.Errorf(readcode.CorruptFile,
				"there is more data than the shape %v holds", a.shape))
		}
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return draft.InFile(a.Name, err)
	}
	return nil
}

// gather returns some rows of a block in which the first index runs fastest.
func (a *Array) gather(first, rows int) []byte {
	width, size := a.width(), a.size
	a.inOrder = slices.Grow(a.inOrder[:0], rows*width*size)[:rows*width*size]
	for column := range width {
		stored, rest := 0, column // the same place, with the axes reversed
		for _, n := range slices.Backward(a.shape[1:]) {
			stored, rest = stored*n+rest%n, rest/n
		}
		cells := a.block.Bytes()[(stored*a.rows()+first)*size:]
		for row := range rows {
			copy(a.inOrder[(row*width+column)*size:], cells[row*size:(row+1)*size])
		}
	}
	return a.inOrder
}
