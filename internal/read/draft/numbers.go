package draft

import (
	"math"
	"slices"

	"github.com/percept/percept/internal/hugepage"
	"github.com/percept/percept/internal/read/cell"
)

// Gap stands for a missing value among whole units.
const Gap = math.MinInt32

const shortGap = math.MinInt16

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7}

// A form is a way to hold numbers. Each holds all that the ones before it can.
type form uint8

const (
	byteUnits form = iota // 0 to 255, and none missing
	shortUnits
	longUnits
	floats
)

// Numbers is a list of float64 values in which NaN is missing. Decimals of a few digits,
// which most tables are made of, are held exactly as 8-, 16- or 32-bit counts of their last
// decimal place; reading large files is bound by the memory that they fill.
type Numbers struct {
	form   form
	places int // a value is its units / 10^places
	bytes  []uint8
	short  []int16
	long   []int32
	floats []float64

	missing   int
	low, high float64 // of the values that are present
}

// Floats returns Numbers that share the given values.
func Floats(values []float64) Numbers {
	n := Numbers{form: floats, floats: values, low: math.Inf(1), high: math.Inf(-1)}
	for _, v := range values {
		if math.IsNaN(v) {
			n.missing++
			continue
		}
		n.low, n.high = min(n.low, v), max(n.high, v)
	}
	return n
}

// Len returns how many values there are, the missing ones included.
func (n *Numbers) Len() int { return len(n.bytes) + len(n.short) + len(n.long) + len(n.floats) }

// Missing returns how many values are missing.
func (n *Numbers) Missing() int { return n.missing }

// Range returns the least and the greatest value; both are NaN if none is present.
func (n *Numbers) Range() (low, high float64) {
	if n.missing == n.Len() {
		return math.NaN(), math.NaN()
	}
	return n.low, n.high
}

// Whole reports whether every value that is present is a whole number.
func (n *Numbers) Whole() bool {
	if n.form != floats && n.places == 0 {
		return true
	}
	for i := range n.Len() {
		if v := n.At(i); v > math.Floor(v) {
			return false
		}
	}
	return true
}

// At returns value i.
func (n *Numbers) At(i int) float64 {
	if n.form == floats {
		return n.floats[i]
	}
	units := n.Units(i)
	if units == Gap {
		return math.NaN()
	}
	// Both operands are exact, so this is the float64 nearest to the decimal.
	return float64(units) / powersOfTen[n.places&7]
}

// Units returns value i of a list of whole numbers within 32 bits, or Gap.
func (n *Numbers) Units(i int) int32 {
	switch n.form {
	case byteUnits:
		return int32(n.bytes[i])
	case longUnits:
		return n.long[i]
	}
	if units := n.short[i]; units != shortGap {
		return int32(units)
	}
	return Gap
}

// Reset empties the list and keeps its memory.
func (n *Numbers) Reset() {
	n.bytes, n.short, n.long, n.floats = n.bytes[:0], n.short[:0], n.long[:0], n.floats[:0]
	n.form, n.places, n.missing = byteUnits, 0, 0
}

// SetSmall replaces the list with a grid's column, and reports whether it could: every
// cell must be one to four digits.
func (n *Numbers) SetSmall(g *cell.Grid, column int) bool {
	n.Reset()
	rows := g.Rows()
	var ok bool
	n.bytes = reserve(n.bytes, rows)[:rows]
	if n.low, n.high, ok = cell.Small(g, column, n.bytes); ok {
		return true
	}
	n.form, n.bytes, n.short = shortUnits, n.bytes[:0], reserve(n.short, rows)[:rows]
	if n.low, n.high, ok = cell.Small(g, column, n.short); !ok {
		n.Reset()
	}
	return ok
}

// SetUnits replaces the list with units / 10^places, for places up to 7.
func (n *Numbers) SetUnits(units []int32, places int) {
	n.Reset()
	short := slices.Grow(n.short, len(units))[:len(units)]
	low, high, missing := int32(math.MaxInt32), int32(Gap), 0
	for i, u := range units {
		if u == Gap {
			short[i] = shortGap
			missing++
			continue
		}
		short[i], low, high = int16(u), min(low, u), max(high, u)
	}
	n.form, n.short, n.places, n.missing = shortUnits, short, places, missing
	n.low, n.high = float64(low)/powersOfTen[places], float64(high)/powersOfTen[places]
	if low <= shortGap || high > math.MaxInt16 {
		n.form, n.short, n.long = longUnits, short[:0], append(n.long, units...)
	}
}

// Add appends one value.
func (n *Numbers) Add(v float64) {
	needs := floats
	if math.IsNaN(v) {
		n.missing++
		needs = shortUnits
	} else if n.include(v, v); n.form != floats && v == math.Floor(v) {
		needs = formFor(v, v, n.places)
	}
	if needs > n.form {
		n.recast(needs, n.places)
	}
	n.push(v)
}

// Append appends all of other's values.
func (n *Numbers) Append(other *Numbers) {
	needs, places := n.form, n.places
	if low, high := other.Range(); !math.IsNaN(low) {
		n.include(low, high)
		places = max(places, other.places)
		needs = max(needs, other.form, formFor(n.low, n.high, places))
	} else if other.missing > 0 {
		needs = max(needs, shortUnits)
	}
	if needs > n.form || needs != floats && places > n.places {
		n.recast(needs, places)
	}
	n.missing += other.missing
	if n.form != other.form || n.form != floats && n.places != other.places {
		for i := range other.Len() {
			n.push(other.At(i))
		}
		return
	}
	n.bytes, n.short = append(n.bytes, other.bytes...), append(n.short, other.short...)
	n.long, n.floats = append(n.long, other.long...), append(n.floats, other.floats...)
}

// Map returns a new list of what convert makes of each value that is present.
func (n *Numbers) Map(convert func(float64) float64) Numbers {
	var mapped Numbers
	mapped.Reserve(n.Len())
	for i := range n.Len() {
		v := n.At(i)
		if !math.IsNaN(v) {
			v = convert(v)
		}
		mapped.Add(v)
	}
	return mapped
}

// Select returns a new list of the values at some places, in the same form.
func (n *Numbers) Select(places []int) Numbers {
	selected := Numbers{form: n.form, places: n.places}
	selected.Reserve(len(places))
	for _, i := range places {
		v := n.At(i)
		if math.IsNaN(v) {
			selected.missing++
		} else {
			selected.include(v, v)
		}
		selected.push(v)
	}
	return selected
}

// Reserve makes room for that many values in all.
func (n *Numbers) Reserve(total int) {
	switch n.form {
	case byteUnits:
		n.bytes = reserve(n.bytes, total)
	case shortUnits:
		n.short = reserve(n.short, total)
	case longUnits:
		n.long = reserve(n.long, total)
	default:
		n.floats = reserve(n.floats, total)
	}
}

// reserve differs from slices.Grow in not touching the new memory, so that an estimate
// that is too high costs nothing.
func reserve[T any](s []T, total int) []T {
	if cap(s) >= total {
		return s
	}
	return append(hugepage.Make[T](0, total), s...)
}

// include widens the range for values that are about to be added.
func (n *Numbers) include(low, high float64) {
	if n.missing == n.Len() {
		n.low, n.high = low, high
	}
	n.low, n.high = min(n.low, low), max(n.high, high)
}

func formFor(low, high float64, places int) form {
	switch peak := max(-low, high) * powersOfTen[places]; {
	case low >= 0 && peak <= math.MaxUint8:
		return byteUnits
	case peak < math.MaxInt16:
		return shortUnits
	case peak < math.MaxInt32:
		return longUnits
	}
	return floats
}

// recast moves the values into a wider form, or to more places.
func (n *Numbers) recast(to form, places int) {
	if n.Len() == 0 { // a list that is reset for each row keeps its memory
		n.form, n.places = to, places
		n.Reserve(cap(n.bytes))
		return
	}
	old := *n
	*n = Numbers{form: to, places: places, missing: old.missing, low: old.low, high: old.high}
	n.Reserve(max(cap(old.bytes), cap(old.short), cap(old.long)))
	for i := range old.Len() {
		n.push(old.At(i))
	}
}

// push stores a value that the form can hold.
func (n *Numbers) push(v float64) {
	if n.form == floats {
		n.floats = append(n.floats, v)
		return
	}
	short, long := int16(shortGap), int32(Gap)
	if !math.IsNaN(v) {
		long = int32(math.RoundToEven(v * powersOfTen[n.places]))
		short = int16(long)
	}
	switch n.form {
	case byteUnits:
		n.bytes = append(n.bytes, uint8(long))
	case shortUnits:
		n.short = append(n.short, short)
	default:
		n.long = append(n.long, long)
	}
}
