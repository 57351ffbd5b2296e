package report

import (
	"math"
	"strconv"
)

// A span is a range of finite numbers. An empty one has low above high.
type span struct{ low, high float64 }

var unit = span{0, 1}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

func spanOf(lists ...[]float64) span {
	s := span{math.Inf(1), math.Inf(-1)}
	for _, list := range lists {
		for _, x := range list {
			s = s.with(x)
		}
	}
	return s
}

func (s span) with(x float64) span {
	if !finite(x) {
		return s
	}
	return span{min(s.low, x), max(s.high, x)}
}

// padded returns the span with a margin at each end, and with some width even if it had none.
func (s span) padded(margin float64) span {
	if s.low > s.high {
		return unit
	}
	room := margin * (s.high/2 - s.low/2) * 2
	if size := math.Abs(s.low); s.high-s.low <= max(size*1e-9, 1e-300) {
		if room = size / 2; size < 1e-300 {
			room = 1
		}
	}
	return s.with(s.low - room).with(s.high + room)
}

// share returns how far along the span a number lies. Halving keeps the widest span from overflowing.
func (s span) share(x float64) float64 { return (x/2 - s.low/2) / (s.high/2 - s.low/2) }

// at is the inverse of share.
func (s span) at(share float64) float64 { return s.low*(1-share) + s.high*share }

// An axis maps a span to positions in a chart.
type axis struct {
	Title    string
	From, To float64 // the positions of its ends
	Ticks    []tick

	span
	log   bool
	whole bool // only whole numbers get ticks
}

type tick struct {
	At    float64
	Label string
}

func (a *axis) position(x float64) float64 {
	s := a.span
	if a.log {
		s, x = span{math.Log(s.low), math.Log(s.high)}, math.Log(x)
	}
	return tenths(span{a.From, a.To}.at(min(max(s.share(x), 0), 1)))
}

func tenths(x float64) float64 { return math.Round(10*x) / 10 }

// place gives the axis its ends, and its ticks.
func (a *axis) place(from, to float64) {
	a.From, a.To = from, to
	if a.log {
		first, last := int(math.Ceil(math.Log10(a.low))), int(math.Floor(math.Log10(a.high)))
		for power := first; power <= last; power += (last-first)/7 + 1 {
			a.Ticks = append(a.Ticks, tick{a.position(math.Pow10(power)), strconv.FormatFloat(math.Pow10(power), 'g', 6, 64)})
		}
		return
	}
	step := roundStep(a.high/7 - a.low/7)
	if a.whole {
		step = max(step, 1)
	}
	for i := math.Ceil(a.low / step); i*step <= a.high+step/1e6 && finite(i*step); i++ {
		a.Ticks = append(a.Ticks, tick{a.position(i * step), a.label(i*step, step)})
	}
	const digit = 9                                                                                                              // at the largest size of text
	if n := len(a.Ticks); n > 3 && from < to && float64(digit*n*max(len(a.Ticks[0].Label), len(a.Ticks[n-1].Label))) > to-from { // labels would collide
		for i := 1; i < len(a.Ticks); i += 2 {
			a.Ticks[i].Label = ""
		}
	}
}

// roundStep returns the least of 1, 2 and 5 times a power of ten that is at least so large.
func roundStep(least float64) float64 {
	power := math.Pow10(int(math.Floor(math.Log10(least))))
	for _, factor := range []float64{1, 2, 5} {
		if factor*power >= least {
			return factor * power
		}
	}
	return 10 * power
}

// label writes a multiple of step briefly.
func (s span) label(x, step float64) string {
	suffix := ""
	switch size := max(-s.low, s.high); {
	case x == 0:
		return "0"
	case size >= 1e6 && size < 1e10 && step >= 1e4:
		x, suffix = x/1e6, "M"
	case size >= 1e4 && size < 1e6 && step >= 1e3:
		x, suffix = x/1e3, "k"
	}
	return strconv.FormatFloat(x, 'g', 11, 64) + suffix
}
