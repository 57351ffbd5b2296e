package playground

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
)

const (
	mostPoints  = 200
	mostClasses = 5
	farthest    = 1000 // from 0, of any coordinate
	longestName = 60   // characters
)

// A dataset is points in a plane. With classes, both coordinates are inputs. Without,
// it is a curve: the first coordinate is the input, and the second the target.
type dataset struct {
	Axes    [2]string `json:"axes"`
	Target  string    `json:"target,omitempty"` // the column that the classes came from
	Classes []string  `json:"classes"`
	Points  []point   `json:"points"`
	Window  window    `json:"window"`
}

// A point is its two coordinates, and then the index of its class.
type point [3]float64

func (p point) class() int { return int(p[2]) }

// A window is the range of each axis.
type window [2][2]float64

func (d dataset) isCurve() bool { return len(d.Classes) == 0 }

// inputs returns how many coordinates of a point are inputs.
func (d dataset) inputs() int {
	if d.isCurve() {
		return 1
	}
	return 2
}

// checked returns points from the page with names fit to show, in a window that holds them all.
func (d dataset) checked() (dataset, error) {
	if len(d.Points) > mostPoints {
		return d, fmt.Errorf("there are %d points, and the playground takes %d; erase some", len(d.Points), mostPoints)
	}
	if len(d.Classes) == 1 || len(d.Classes) > mostClasses {
		return d, fmt.Errorf("the playground takes from 2 to %d classes, not %d", mostClasses, len(d.Classes))
	}
	for i, p := range d.Points {
		if max(math.Abs(p[0]), math.Abs(p[1])) > farthest {
			return d, fmt.Errorf("point %d is at (%g, %g); keep both numbers within ±%d, or standardise them", i+1, p[0], p[1], farthest)
		}
		if p[2] != float64(p.class()) || p[2] < 0 || p.class() >= max(len(d.Classes), 1) {
			return d, fmt.Errorf("point %d has the class %g, which is not in the list of classes", i+1, p[2])
		}
	}
	names := make([]string, len(d.Classes))
	for i, name := range d.Classes {
		names[i] = shown(name)
	}
	d.Axes, d.Classes, d.Points = [2]string{shown(d.Axes[0]), shown(d.Axes[1])}, names, append([]point{}, d.Points...)
	if d.Target = shown(d.Target); !d.Window.holds(d.Points) {
		d.Window = windowAround(d.Points)
	}
	return d, nil
}

// shown shortens a user's text, and replaces the characters that XML cannot hold.
func shown(text string) string {
	if letters := []rune(text); len(letters) > longestName {
		text = string(letters[:longestName-1]) + "…"
	}
	return strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

const narrowest = 1e-3 // side of a window

func (w window) holds(points []point) bool {
	for axis, side := range w {
		outside := func(p point) bool { return p[axis] < side[0] || p[axis] > side[1] }
		if width := side[1] - side[0]; width < narrowest || max(-side[0], side[1]) > 2*farthest || slices.ContainsFunc(points, outside) {
			return false
		}
	}
	return true
}

// windowAround returns a window with a margin around some points.
func windowAround(points []point) (w window) {
	for axis := range w {
		low, high := 0.0, 0.0
		for i, p := range points {
			if i == 0 {
				low, high = p[axis], p[axis]
			}
			low, high = min(low, p[axis]), max(high, p[axis])
		}
		margin := (high - low) / 8
		if margin < narrowest {
			margin = 1
		}
		w[axis] = [2]float64{low - margin, high + margin}
	}
	return w
}

// at returns the i-th of n evenly spaced values along an axis, from edge to edge.
func (w window) at(axis, i, n int) float32 {
	return float32(w[axis][0] + (w[axis][1]-w[axis][0])*float64(i)/float64(n-1))
}
