package simd

import (
	"encoding/binary"
	"math/bits"
	"unsafe"
)

// AppendEnds appends the index just after each a and b in text, which is under 2 GB.
// dst must have capacity for them and for 16 more.
func AppendEnds(dst []uint32, text []byte, a, b byte) []uint32 {
	const piece = 1 << 18 // since Go cannot interrupt a kernel
	at := 0
	for len(text)-at >= Panel {
		size, count, after := min((len(text)-at)&^(Panel-1), piece), 0, positions
		for i := range after {
			after[i] += int32(at + 1)
		}
		findBytes(&dst[len(dst) : len(dst)+Panel][0], &count, &text[at], size, &[2]uint32{uint32(a), uint32(b)}, &after, &picks)
		dst, at = dst[:len(dst)+count], at+size
	}
	for ; at < len(text); at++ {
		if text[at] == a || text[at] == b {
			dst = append(dst, uint32(at+1))
		}
	}
	return dst
}

func findBytesGo(
	found *uint32, count *int, text *byte, size int, delimiters *[2]uint32, positions *[Panel]int32, _ *[256][8]uint8,
) {
	const ones, low7 = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f
	differs := func(word uint64) uint64 { return (word&low7 + low7) | word } // in the high bit of each byte
	a, b, n := ones*uint64(delimiters[0]), ones*uint64(delimiters[1]), 0
	for at, all := 0, unsafe.Slice(text, size); at < size; at += 8 {
		word := binary.LittleEndian.Uint64(all[at:])
		for marks := ^(differs(word^a)&differs(word^b) | low7); marks != 0; marks &= marks - 1 {
			*(*uint32)(unsafe.Add(unsafe.Pointer(found), 4*n)) = uint32(int(positions[0]) + at + bits.TrailingZeros64(marks)/8)
			n++
		}
	}
	*count = n
}
