package report

import (
	"fmt"
	"math"
	"strings"
)

// A chart is the geometry of one SVG picture. Its size does not grow with its data's.
type chart struct {
	Width, Height float64
	X, Y          axis
	Marks         []mark
	Keys          []key
}

// A mark is a path, styled by its classes.
type mark struct{ Class, Path string }

// A key is one entry of a legend.
type key struct {
	mark
	Name, Value string
}

const colours = 7

func colour(series int) string { return fmt.Sprint("s", series%colours) }

// shapes are drawn around the current point. With the colours, they tell 28 series apart.
var shapes = [...]string{
	"m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0", "m0-3.8l3.6 6.3h-7.2z", "m-2.7-2.7h5.4v5.4h-5.4z", "m0-3.8l3.8 3.8l-3.8 3.8l-3.8-3.8z",
}

func shape(series int) string { return shapes[series%len(shapes)] }

// The widths of a chart that has a third of the page, and of one that has more.
const narrow, broad = 340, 560

func newChart(width float64, x, y axis) *chart {
	const labelRoom, digit = 22, 7
	c := &chart{Width: width, Height: 280, X: x, Y: y}
	c.Y.place(c.Height-labelRoom, 8)
	left := 0
	for _, t := range c.Y.Ticks {
		left = max(left, digit*len(t.Label))
	}
	c.X.place(float64(left+10), c.Width-10)
	return c
}

// Broad reports whether the chart should have more than a third of the page.
func (c *chart) Broad() bool { return c != nil && c.Width == broad }

// newUnitChart returns a chart of one share against another.
func newUnitChart(x, y string) *chart {
	return newChart(narrow, axis{Title: x, span: unit}, axis{Title: y, span: unit})
}

// line draws through points whose xs never fall. Of those within one pixel's width, it keeps
// the first, the last and the extremes, which look the same as all of them.
func (c *chart) line(class string, xs, ys []float64) {
	var path strings.Builder
	command := "M"
	for from, to := 0, 0; from < len(xs); from = to {
		low, high, pixel := from, from, math.Floor(c.X.position(xs[from]))
		for to = from + 1; to < len(xs) && math.Floor(c.X.position(xs[to])) == pixel; to++ {
			if ys[to] < ys[low] {
				low = to
			} else if ys[to] > ys[high] {
				high = to
			}
		}
		last := -1
		for _, i := range []int{from, min(low, high), max(low, high), to - 1} {
			if i > last && finite(xs[i]) && finite(ys[i]) {
				fmt.Fprintf(&path, "%s%g %g", command, c.X.position(xs[i]), c.Y.position(ys[i]))
				command, last = "L", i
			}
		}
	}
	c.add(class, path.String())
}

// guide draws a dashed line to compare with.
func (c *chart) guide(x0, y0, x1, y1 float64) {
	c.line("guide", []float64{x0, x1}, []float64{y0, y1})
}

// points draws a shape at each point.
func (c *chart) points(class, shape string, xs, ys []float64) {
	var path strings.Builder
	for i := range xs {
		if finite(xs[i]) && finite(ys[i]) {
			fmt.Fprintf(&path, "M%g %g%s", c.X.position(xs[i]), c.Y.position(ys[i]), shape)
		}
	}
	c.add("points "+class, path.String())
}

// cloud draws points of one series. Many go in faint layers, which add up where they are dense.
func (c *chart) cloud(xs, ys []float64) {
	const many, layers = 300, 20
	if len(xs) < many {
		c.points("s0", shape(0), xs, ys)
		return
	}
	for layer := range layers {
		var x, y []float64
		for i := layer; i < len(xs); i += layers {
			x, y = append(x, xs[i]), append(y, ys[i])
		}
		c.points("crowd s0", "h0", x, y)
	}
}

// box returns the path of a rectangle.
func (c *chart) box(x, y span) string {
	left := c.X.position(x.low)
	return fmt.Sprintf("M%g %gH%gV%gH%gz", left, c.Y.position(y.low), c.X.position(x.high), c.Y.position(y.high), left)
}

func (c *chart) add(class, path string) {
	if path != "" {
		c.Marks = append(c.Marks, mark{class, path})
	}
}

func (c *chart) lineKey(class, name, value string) {
	c.Keys = append(c.Keys, key{mark{class, "M-8 0H8"}, name, value})
}

func (c *chart) pointKey(class, shape, name string) {
	c.Keys = append(c.Keys, key{mark: mark{"points " + class, "M0 0" + shape}, Name: name})
}
