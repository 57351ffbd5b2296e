package report

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sort"
	"strings"

	"github.com/percept/percept"
	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/target"
	"github.com/percept/percept/internal/textformat"
)

// A plane is the space of a model that reads two numbers, with some of the table's rows in it.
type plane struct {
	x, y       axis
	xs, ys     []float64
	truth      *percept.Evaluation  // of those rows
	grid       *percept.Predictions // row by row from the bottom
	across, up int
	marked     int // rows that have both numbers, and a class that the model knows
}

// A zone is one class or band of value.
type zone struct{ name, colour, shape string }

func (s *subject) boundary(ctx context.Context) (section, error) {
	p, err := s.newPlane(ctx)
	if err != nil { // a model may overflow beyond its rows, which need not cost the whole report
		return section{Title: "Boundary", Lead: "Not drawn: " + err.Error() + "."}, nil
	} else if p == nil {
		return section{}, nil
	}
	part := section{
		Title: "Boundary",
		Lead:  "Shading is what the model predicts, and marks are the truth. The marks include any rows that it trained on, so this is a picture and not a score.",
	}
	switch s.info.Task {
	case percept.Classify:
		part.Cards = []card{{Title: "Decision boundary", Chart: p.classes(s.info.Classes)}}
	case percept.Multilabel:
		for i, name := range first(s.info.Targets, mostTargets) {
			part.Cards = append(part.Cards, card{Title: "Decision boundary: " + name, Chart: p.label(i, name)})
		}
	default:
		part.Title = "Surface"
		for i, name := range first(s.info.Targets, mostTargets) {
			part.Cards = append(part.Cards, card{Title: "Predicted " + name, Chart: p.bands(i, name)})
		}
	}
	part.Rows = fmt.Sprintf("%s of the data, with %s", textformat.FormatCount(p.marked, "row"), s.modelName())
	part.Lead += someOf(mostTargets, len(s.info.Targets), " These are the first %d of %d targets.")
	return part, nil
}

// coordinates returns the names of the two numbers that a model reads, and those of a row.
// For any other model, it returns nil.
func coordinates(table *data.Table, inputs []percept.Input) (names []string, of func(row int) (x, y float64)) {
	var columns []*data.Column
	for _, input := range first(inputs, 3) {
		c, err := table.Find(input.Name)
		if err != nil || c.Type != input.Type {
			return nil, nil
		}
		columns = append(columns, c)
	}
	switch a, b := columns[0], columns[len(columns)-1]; {
	case len(columns) == 2 && a.Type == data.Number && b.Type == data.Number:
		return []string{a.Name, b.Name}, func(row int) (x, y float64) { return a.Number(row), b.Number(row) }
	case len(columns) == 1 && a.Type == data.Vector && a.Width == 2:
		return []string{a.Name + "[1]", a.Name + "[2]"}, func(row int) (x, y float64) {
			var point [2]float64
			values, index := a.Matrix().Row(row)
			for i, value := range values {
				if index != nil {
					i = int(index[i])
				}
				point[i] = float64(value)
			}
			return point[0], point[1]
		}
	}
	return nil, nil
}

// newPlane returns nil unless the model reads two numbers.
func (s *subject) newPlane(ctx context.Context) (*plane, error) {
	names, of := coordinates(s.Table, s.info.Columns)
	if names == nil {
		return nil, nil
	}
	rows, err := s.labelledSample()
	if err != nil {
		return nil, err
	}
	p := &plane{}
	for _, row := range rows {
		x, y := of(row)
		p.xs, p.ys = append(p.xs, x), append(p.ys, y)
	}
	p.x, p.y = axis{Title: names[0], span: spanOf(p.xs).padded(0.12)}, axis{Title: names[1], span: spanOf(p.ys).padded(0.12)}
	if p.truth, err = s.model.Evaluate(ctx, s.Table, rows...); err != nil {
		return nil, err
	}
	// A cell to a pixel, unless the model is large or has many outputs.
	const budget, outputCost = 4e10, 5000
	side := math.Sqrt(budget / float64(s.info.Parameters+outputCost*(len(s.info.Classes)+len(s.info.Targets))))
	p.across = int(min(max(side, 60), broad))
	p.up = p.across / 2
	p.grid, err = s.model.PredictTable(ctx, p.gridTable(s.info.Columns))
	return p, err
}

func (s *subject) labelledSample() (rows []int, err error) {
	targets := make([]*data.Column, len(s.info.Targets))
	for i, name := range s.info.Targets {
		if targets[i], err = s.Table.Find(name); err != nil {
			return nil, err
		}
	}
	labelled, err := target.FilterLabelledRows(targets, dataset.MakeIndices(s.Table.Rows()))
	for _, row := range sample(labelled, mostPoints/2) {
		rows = append(rows, int(row))
	}
	return rows, err
}

// gridTable returns the middle of each cell, as the model's columns.
func (p *plane) gridTable(inputs []percept.Input) *data.Table {
	var xs, ys []float64
	pairs := &data.Dense{Rows: p.across * p.up, Cols: 2}
	for i := range pairs.Rows {
		x, y := p.x.at((float64(i%p.across)+0.5)/float64(p.across)), p.y.at((float64(i/p.across)+0.5)/float64(p.up))
		xs, ys, pairs.Values = append(xs, x), append(ys, y), append(pairs.Values, float32(x), float32(y))
	}
	if len(inputs) == 1 {
		return &data.Table{Columns: []*data.Column{data.Vectors(inputs[0].Name, pairs)}}
	}
	return &data.Table{Columns: []*data.Column{data.Numbers(inputs[0].Name, xs), data.Numbers(inputs[1].Name, ys)}}
}

func (p *plane) classes(names []string) *chart {
	zones, place, actual := make([]zone, len(names)), map[string]int{}, slices.Repeat([]int{-1}, len(p.xs))
	for class, name := range names {
		zones[class], place[name] = zone{name, colour(class), shape(class)}, class
		for row, has := range positives(p.truth.Answers(name)) {
			if has {
				actual[row] = class
			}
		}
	}
	return p.draw(zones, func(cell int) int { return place[p.grid.Class(cell)] }, func(row int) int { return actual[row] })
}

func (p *plane) label(target int, name string) *chart {
	actual := p.truth.Answers(name).Actual
	return p.draw([]zone{{"no", colour(0), shape(0)}, {"yes", colour(1), shape(1)}}, func(cell int) int {
		if p.grid.Label(cell, target) {
			return 1
		}
		return 0
	}, assignZones(actual, func(label float64) int { return int(label) }))
}

// assignZones returns a function that gives a row the zone of its value in actual, or -1 if that is missing.
func assignZones(actual []float64, getZone func(value float64) int) func(row int) int {
	return func(row int) int {
		if !finite(actual[row]) {
			return -1
		}
		return getZone(actual[row])
	}
}

// bands divides a target's values into five, each with about as many rows.
func (p *plane) bands(target int, name string) *chart {
	const count = 5
	actual := p.truth.Answers(name).Actual
	sorted := slices.DeleteFunc(slices.Sorted(slices.Values(actual)), func(value float64) bool { return !finite(value) })
	if len(sorted) == 0 {
		sorted = []float64{0}
	}
	var edges []float64
	for i := 1; i < count; i++ {
		edges = append(edges, sorted[i*len(sorted)/count])
	}
	edges = slices.Compact(edges)
	zones := []zone{{"under " + textformat.FormatNumber(edges[0]), "b0", shape(0)}}
	for i, edge := range edges {
		colour := fmt.Sprint("b", (i+1)*(count-1)/len(edges))
		zones = append(zones, zone{name: "from " + textformat.FormatNumber(edge), colour: colour, shape: shape(i + 1)})
	}
	band := func(x float64) int { return sort.Search(len(edges), func(i int) bool { return x < edges[i] }) }
	return p.draw(zones, func(cell int) int { return band(p.grid.Outputs(cell)[target]) }, assignZones(actual, band))
}

// draw shades each cell of the grid by its predicted zone, and marks each row by its actual one.
func (p *plane) draw(zones []zone, predicted, actual func(int) int) *chart {
	c, regions := newChart(broad, p.x, p.y), make([]strings.Builder, len(zones))
	part := func(a axis, from, to, of int) span {
		return span{a.at(float64(from) / float64(of)), a.at(float64(to) / float64(of))}
	}
	for line := range p.up {
		for from, to := 0, 0; from < p.across; from = to {
			z := predicted(line*p.across + from)
			for to = from + 1; to < p.across && predicted(line*p.across+to) == z; to++ {
			}
			regions[z].WriteString(c.box(part(p.x, from, to, p.across), part(p.y, line, line+1, p.up)))
		}
	}
	for i, z := range zones {
		c.add("region "+z.colour, regions[i].String())
	}
	const few = 50
	p.marked = 0
	size := map[bool]string{true: " few"}[len(p.xs) < few]
	for i, z := range zones {
		var xs, ys []float64
		for row := range p.xs {
			if actual(row) == i && finite(p.xs[row]) && finite(p.ys[row]) {
				xs, ys, p.marked = append(xs, p.xs[row]), append(ys, p.ys[row]), p.marked+1
			}
		}
		if c.points(z.colour+size, z.shape, xs, ys); len(zones) <= colours*len(shapes) { // beyond that, keys would repeat
			c.pointKey(z.colour, z.shape, z.name)
		}
	}
	return c
}
