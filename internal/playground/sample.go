package playground

import (
	"slices"
	"strings"

	"github.com/percept/percept/data"
)

// A sample is the points that a lesson learns from, as the rows of a table.
type sample struct {
	Order    []int `json:"order"`    // the point of each row
	Training int   `json:"training"` // the rows that train; the rest only validate
	Classes  []int `json:"classes"`  // of the data set, in the order of the model's

	from  dataset
	names naming
}

func newSample(d dataset, l lesson) sample {
	s := sample{Order: []int{}, Classes: []int{}, from: d}
	var held []int
	for i, p := range d.Points {
		if l.holdsOut && i%2 == 1 {
			held = append(held, i)
		} else if s.Order = append(s.Order, i); !d.isCurve() && !slices.Contains(s.Classes, p.class()) {
			s.Classes = append(s.Classes, p.class())
		}
	}
	if slices.Sort(s.Classes); l.twoClasses {
		s.Classes = s.Classes[:min(len(s.Classes), 2)]
	}
	unlearned := func(i int) bool { return !d.isCurve() && !slices.Contains(s.Classes, d.Points[i].class()) }
	s.Order = slices.DeleteFunc(s.Order, unlearned)
	s.Training, s.Order = len(s.Order), append(s.Order, slices.DeleteFunc(held, unlearned)...)
	s.names = ownNaming(d, s.Classes)
	return s
}

// suffices reports whether a lesson has enough to learn from.
func (s sample) suffices(l lesson) bool {
	return s.Training >= 2 && (s.from.isCurve() || len(s.Classes) >= 2) && (!l.holdsOut || len(s.Order) > s.Training)
}

func (s sample) point(row int) point { return s.from.Points[s.Order[row]] }

// class returns the position of a row's class among the model's.
func (s sample) class(row int) int { return slices.Index(s.Classes, s.point(row).class()) }

// target returns a curve's height, ±1 for one of two classes, or a number from 1 for one of several.
func (s sample) target(row int) float64 {
	switch len(s.Classes) {
	case 0:
		return s.point(row)[1]
	case 2:
		return float64(2*s.class(row) - 1)
	}
	return float64(s.class(row) + 1)
}

// inputs returns those of the rows from one up to another, as a Predictor takes them.
func (s sample) inputs(from, to int) (x []float32) {
	for row := from; row < to; row++ {
		for axis := range s.from.inputs() {
			x = append(x, float32(s.point(row)[axis]))
		}
	}
	return x
}

func (s sample) table(from, to int) *data.Table {
	column := func(name string, cell func(row int) float64) *data.Column {
		values := make([]float64, to-from)
		for i := range values {
			values[i] = cell(from + i)
		}
		return data.Numbers(name, values)
	}
	table := &data.Table{}
	for axis := range s.from.inputs() {
		table.Columns = append(table.Columns, column(s.names.columns[axis], func(row int) float64 { return s.point(row)[axis] }))
	}
	target := column(s.names.target(), s.target)
	if s.names.classes != nil {
		var classes []string
		for row := from; row < to; row++ {
			classes = append(classes, s.names.classes[s.class(row)])
		}
		target = data.Categories(target.Name, classes)
	}
	table.Columns = append(table.Columns, target)
	return table
}

// csv returns the lines of a file that reads as the table of the same rows.
func (s sample) csv(from, to int) []string {
	rows := make([][]string, 1+to-from)
	for _, c := range s.table(from, to).Columns {
		rows[0] = append(rows[0], c.Name)
		for row := range c.Len() {
			rows[row+1] = append(rows[row+1], c.String(row))
		}
	}
	lines := make([]string, len(rows))
	for i, cells := range rows {
		lines[i] = strings.Join(cells, ",")
	}
	return lines
}
