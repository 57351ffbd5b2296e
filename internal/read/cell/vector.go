package cell

import (
	"math"
	"strings"
)

// Vector appends the numbers of a bracketed list, such as [0.5, 1] or {0.5,1}, to dst.
func Vector(dst []float32, s string) ([]float32, bool) {
	if len(s) < 3 || !strings.Contains("[] {}", s[:1]+s[len(s)-1:]) {
		return dst, false
	}
	if inner := strings.TrimSpace(s[1:]); inner[0] == s[0] { // a list of lists is flattened
		s = s[:1] + strings.NewReplacer(s[:1], " ", s[len(s)-1:], " ").Replace(s) + s[len(s)-1:]
	}
	before := len(dst)
	for s = s[1 : len(s)-1]; s != ""; {
		if separates(s[0]) {
			s = s[1:]
			continue
		}
		v, size := quickItem(s)
		if size == 0 {
			for size < len(s) && !separates(s[size]) {
				size++
			}
			var ok bool
			if v, ok = Plain(s[:size], '.'); !ok && Missing(s[:size]) {
				v = math.NaN()
			} else if !ok || math.Abs(v) > math.MaxFloat32 {
				return dst[:before], false
			}
		}
		dst, s = append(dst, float32(v)), s[size:]
	}
	return dst, len(dst) > before
}

func separates(b byte) bool { return b == ',' || b <= ' ' }

// quickItem reads the item that s starts with, if it is like -0.0123, and returns its size or 0. The
// value may be off in its last bits, but it rounds to the same float32 as Plain's does.
func quickItem(s string) (v float64, size int) {
	const mostUnits, exactPlaces = math.MaxInt64/10 - 9, 22
	start := 0
	if s[0] == '-' {
		start = 1
	}
	var units int64
	end, point := start, -1
	for ; end < len(s) && units < mostUnits; end++ {
		if isDigit(s[end]) {
			units = 10*units + int64(s[end]-'0')
		} else if s[end] == '.' && point < 0 && end > start {
			point = end
		} else {
			break
		}
	}
	places := 0
	if point >= 0 {
		places = end - point - 1
	}
	if end == start || end < len(s) && !separates(s[end]) || places > exactPlaces {
		return 0, 0
	}
	v = float64(1-2*start) * float64(units) / math.Pow10(places)
	const dropped, margin = 1 << 29, 4 // float32 has 29 bits fewer
	if (math.Float64bits(v)+dropped/2+margin)%dropped <= 2*margin {
		return 0, 0 // nearly halfway between two
	}
	return v, end
}
