package playground

import (
	"math"
	"math/rand/v2"
)

// A namedSet is a data set that comes with the playground.
type namedSet struct {
	Name string `json:"name"`
	dataset
}

func datasets() []namedSet {
	return []namedSet{
		{"lihang", plane(-1, 6, []point{{3, 3, 1}, {4, 3, 1}, {1, 1, 0}})},
		{"and", gate(0, 0, 0, 1)},
		{"or", gate(0, 1, 1, 1)},
		{"nand", gate(1, 1, 1, 0)},
		{"xor", gate(0, 1, 1, 0)},
		{"blobs", scatter(30, 0.55, func(_, sign float64) (x, y float64) { return sign + 0.3, 0.8*sign + 0.4 })},
		{"moons", scatter(40, 0.16, func(t, sign float64) (x, y float64) {
			return sign * (1.6*math.Cos(math.Pi*t) - 0.8), sign * (1.8*math.Sin(math.Pi*t) - 0.4)
		})},
		{"circles", scatter(40, 0.16, func(t, sign float64) (x, y float64) { return polar(1.45-0.7*sign, 1.9*math.Pi*t) })},
		{"spirals", scatter(100, 0.04, func(t, sign float64) (x, y float64) { return polar(sign*(0.3+2.3*t), 2.6*math.Pi*t) })},
		{"line", curve(8, 0.7, func(x float64) float64 { return 1.3 - 0.3*x }).shifted(1)},
		{"wave", curve(40, 0, func(x float64) float64 { return math.Sin(3.2*x) + 0.4*math.Cos(1.3*x) })},
		{"sine", curve(17, 0, func(x float64) float64 { return math.Sin(2.6 * x) })},
		{"noisy", curve(24, 0.35, func(x float64) float64 { return math.Sin(1.3 * x) })},
	}
}

func plane(low, high float64, points []point) dataset {
	return dataset{Axes: [2]string{"x₁", "x₂"}, Classes: []string{"−1", "+1"}, Points: points, Window: window{{low, high}, {low, high}}}
}

func gate(outputs ...float64) dataset {
	var points []point
	for i, class := range outputs {
		points = append(points, point{float64(i / 2), float64(i % 2), class})
	}
	return plane(-0.5, 1.5, points)
}

func polar(radius, angle float64) (x, y float64) {
	return radius * math.Cos(angle), radius * math.Sin(angle)
}

// scatter returns two classes, by turns, each along a path on which t goes from 0 to 1.
func scatter(n int, noise float64, path func(t, sign float64) (x, y float64)) dataset {
	points, random := make([]point, n), rand.New(rand.NewPCG(1, 1))
	for i := range points {
		class := float64(i % 2)
		x, y := path(float64(i/2)/float64(n/2-1), 2*class-1)
		points[i] = point{rounded(x+noise*random.NormFloat64(), 2), rounded(y+noise*random.NormFloat64(), 2), class}
	}
	// Mixed, so that neither the order of a pass nor the rows held out follow the classes.
	random.Shuffle(n, func(i, j int) { points[i], points[j] = points[j], points[i] })
	return plane(-3, 3, points)
}

// curve returns noisy values of f, from -2 to 2.
func curve(n int, noise float64, f func(x float64) float64) dataset {
	points, random := make([]point, n), rand.New(rand.NewPCG(1, 1))
	for i := range points {
		x := 4*float64(i)/float64(n-1) - 2
		points[i] = point{rounded(x, 2), rounded(f(x)+noise*random.NormFloat64(), 2)}
	}
	return dataset{Axes: [2]string{"x", "y"}, Classes: []string{}, Points: points, Window: window{{-2.25, 2.25}, {-2.25, 2.25}}}
}

// shifted moves a curve to the right, which tilts the valley of a linear unit's error.
func (d dataset) shifted(by float64) dataset {
	for i := range d.Points {
		d.Points[i][0] = rounded(d.Points[i][0]+by, 2)
	}
	d.Window = window{{-1.5, 3.5}, {-1.5, 3.5}}
	return d
}

func rounded(x float64, decimals int) float64 {
	return math.Round(x*math.Pow10(decimals))/math.Pow10(decimals) + 0 // adding 0 drops the sign of -0
}
