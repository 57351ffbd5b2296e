package cell

import (
	"math"
	"math/bits"
)

// Most numbers in files have up to eight bytes. The functions here read those bytes all at
// once, as one machine word with the first byte lowest.

const (
	ones  = 0x0101010101010101 // spreads a byte over a word
	highs = 0x80 * ones
)

// Short reads a plain number from the low n bytes of a word, for n from 1 to 8. Its value
// is units / 10^places.
func Short(word uint64, n int, mark byte) (units int32, places int, ok bool) {
	var negative uint64
	if byte(word) == '-' {
		negative = 1
	}
	digits, count := align(word^negative*('-'^'0'), n), n-int(negative) // the sign is now a leading zero
	if others := nonDigits(digits); others != 0 {
		if !isMark(digits, others, mark) {
			return 0, 0, false
		}
		digits, places = closeUp(digits, others)
		count--
	}
	return (sum(digits) ^ -int32(negative)) + int32(negative), places, count > 0
}

// Unsigned reads as Short does the cells of a grid's column, from the i-th cell on, for as
// long as they have no sign, and returns how many it read.
func (g *Grid) Unsigned(i int, mark byte, units []int32, places []uint8) int {
	cells := g.column(i, len(units))
	places = places[:len(units)]
	for row := range units {
		word, last := cells.at(i)
		if last >= 8 {
			return row
		}
		digits, p := align(word, int(last)+1), 0
		if others := nonDigits(digits); others != 0 {
			if last == 0 || !isMark(digits, others, mark) {
				return row
			}
			digits, p = closeUp(digits, others)
		}
		units[row], places[row] = sum(digits), uint8(p)
		i += cells.width
	}
	return len(units)
}

// Small reads a whole column of a grid, if each cell is one to four digits that fit a T, as counts,
// flags and pixels are. That takes half the work of Unsigned.
func Small[T uint8 | int16](g *Grid, column int, values []T) (low, high float64, ok bool) {
	cells := g.column(column, len(values))
	least, most := uint32(math.MaxInt16), uint32(0)
	for row := range values {
		word, last := cells.at(column)
		if last >= 4 {
			return 0, 0, false
		}
		digits := (uint32(word) ^ 0x30303030) * uint32(shifts[4:][last])
		if ((digits+0x76767676)|digits)&0x80808080 != 0 {
			return 0, 0, false
		}
		v := (digits * (10<<8 + 1) >> 8 & 0x00ff00ff) * (100<<16 + 1) >> 16
		if uint32(T(v)) != v {
			return 0, 0, false
		}
		values[row], least, most = T(v), min(least, v), max(most, v)
		column += cells.width
	}
	return float64(least), float64(most), true
}

// shifts moves byte i of a word to the top. Multiplying is quicker than a shift by a variable.
var shifts = [8]uint64{1 << 56, 1 << 48, 1 << 40, 1 << 32, 1 << 24, 1 << 16, 1 << 8, 1}

// align turns the low n bytes from digits into their values, and puts leading zeros in place of the rest.
func align(word uint64, n int) uint64 { return (word ^ '0'*ones) * shifts[(n-1)&7] }

// nonDigits returns the high bit of each byte that is over 9.
func nonDigits(digits uint64) uint64 { return ((digits + 0x76*ones) | digits) & highs }

// isMark reports whether the only byte that is not a digit is the mark.
func isMark(digits, others uint64, mark byte) bool {
	return others&(others-1) == 0 && digits&(others<<1-others>>7) == others>>7*uint64(mark^'0')
}

// closeUp removes the one byte that is not a digit, and returns how many came after it.
func closeUp(digits, others uint64) (closed uint64, places int) {
	before := others>>7 - 1
	return digits&before<<8 | digits&-(others<<1), int(others >> 7 * 0x0706050403020100 >> 56)
}

// sum joins neighbouring digits into pairs, then fours, then all eight.
func sum(digits uint64) int32 {
	digits = digits * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	digits = digits * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return int32(digits * (10000<<32 + 1) >> 32)
}

// LeadingDigits returns how many digits a word starts with, and their value.
func LeadingDigits(word uint64) (n, value int) {
	n = bits.TrailingZeros64(nonDigits(word^'0'*ones)) / 8
	return n, int(sum(align(word, n)))
}

// LeadingVisible returns how many bytes a word starts with that come after the space in ASCII.
func LeadingVisible(word uint64) int { return bits.TrailingZeros64((word-'!'*ones)&^word&highs) / 8 }
