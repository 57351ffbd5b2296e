package simd

import (
	"unsafe"
)

// A Row is a vector given by its non-zeros and their ascending positions.
type Row struct {
	Values []float32
	Index  []int32
}

// NewRow returns a row of zeros that lists every position, and has the capacity for Compress.
func NewRow(size int) Row {
	r := Row{make([]float32, size, Padded(size)), make([]int32, size, Padded(size))}
	for i := range r.Index {
		r.Index[i] = int32(i)
	}
	return r
}

// Compress makes r the non-zeros of the vector x, whose padding must be 0.
func (r *Row) Compress(x *Matrix) {
	var count int
	compress(r, &count, x, &positions, &picks)
	r.Values, r.Index = r.Values[:count], r.Index[:count]
}

var positions = [Panel]int32{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}

// picks lists the bits that are set in each byte.
var picks = func() (lists [256][8]uint8) {
	for mask := range lists {
		for list, bit := lists[mask][:0], uint8(0); bit < 8; bit++ {
			if mask>>bit&1 == 1 {
				list = append(list, bit)
			}
		}
	}
	return lists
}()

// Dot returns the dot product of r with a plain vector. Gathers would gain little
// on scattered cells, so this and AddTo are plain Go everywhere.
func (r *Row) Dot(cells []float32) float32 {
	first := unsafe.Pointer(unsafe.SliceData(cells))
	cell := func(col int32) float32 { return *(*float32)(unsafe.Add(first, 4*int(col))) } // unchecked, as in any kernel
	var a, b, c, d float32
	index, values, i := r.Index, r.Values[:len(r.Index)], 0
	for ; i < len(index)-3; i += 4 {
		a += values[i] * cell(index[i])
		b += values[i+1] * cell(index[i+1])
		c += values[i+2] * cell(index[i+2])
		d += values[i+3] * cell(index[i+3])
	}
	for ; i < len(index); i++ {
		a += values[i] * cell(index[i])
	}
	return (a + b) + (c + d)
}

// AddTo adds scale·r to a plain vector.
func (r *Row) AddTo(cells []float32, scale float32) {
	values := r.Values[:len(r.Index)]
	for i, col := range r.Index {
		cells[col] += scale * values[i]
	}
}
