package onnx

import (
	"fmt"
	"math"
	"slices"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/preprocess"
	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/onnx/internal/wire"
)

// An encoding gathers the pieces of the encoded rows, in any order.
type encoding struct {
	pieces []string // float matrices
	places []int64  // in the encoded row, of each of their columns

	// These are encoded together, as the time that a runtime takes to load a graph grows faster than its nodes.
	numbers    []number
	categories []category
}

// A number is a tensor of doubles, of shape [N], and the place of its first input.
type number struct {
	*preprocess.Number
	x         string
	place     int
	sentinels []float64 // that stand for a missing cell
}

// A category is a tensor of shape [N] with the 1-based index of the one-hot input that is 1, or 0 for none.
type category struct {
	chosen       string
	place, width int
}

func (c *encoding) add(piece string, places ...int64) {
	c.pieces, c.places = append(c.pieces, piece), append(c.places, places...)
}

// encodeColumns declares an input for each column, and returns the encoded rows.
func (e *exporter) encodeColumns(names []string) (string, error) {
	fields := map[string]data.Field{}
	for _, field := range e.Columns {
		fields[field.Name] = field
	}
	var c encoding
	place := 0
	for i, name := range names {
		f := e.Encoder.Features[i]
		if name != f.Column {
			e.note(fmt.Sprintf("column %q is the input %q, since the graph cannot give it its own name", f.Column, name))
		}
		field := fields[f.Column]
		spelling := cell.Spelling(field.Spelling)
		switch {
		case f.Number != nil:
			x := e.input(name, wire.Double)
			c.numbers = append(c.numbers, number{Number: f.Number, x: x, place: place, sentinels: spelling.Sentinels()})
			if f.Statistics != nil {
				offset := place + f.Width() - f.Category.Width() - f.Statistics.Width()
				e.encodeLevels(&c, &f, e.lookUpIntegers(x, &f, spelling.Sentinels()), offset)
			}
		case f.Category != nil:
			codes, err := e.lookUpStrings(e.input(name, wire.String), &f, field)
			if err != nil {
				return "", err
			}
			e.encodeLevels(&c, &f, codes, place)
		case f.Date != nil:
			e.encodeDate(&c, f.Date, e.readDates(e.input(name, wire.String), &spelling), place)
		case f.Vector != nil:
			c.add(e.input(name, wire.Float, int64(f.Width())), sequence(place, f.Width())...)
		default:
			return "", fmt.Errorf("column %q is %s, and %w", f.Column, f.Type(), ErrNeedsEncoded)
		}
		place += f.Width()
	}
	e.encodeNumbers(&c)
	e.encodeCategories(&c)
	x := e.join(c.pieces...)
	if slices.IsSorted(c.places) {
		return x, nil
	}
	order := make([]int64, len(c.places))
	for i, place := range c.places {
		order[place] = int64(i)
	}
	return e.pick(x, order...), nil
}

func (e *exporter) encodeCategories(c *encoding) {
	if c.categories == nil {
		return
	}
	var columns []string
	var sources, levels, places []int64 // of each input
	for i, k := range c.categories {
		columns, sources = append(columns, k.chosen), append(sources, slices.Repeat([]int64{int64(i)}, k.width)...)
		levels, places = append(levels, sequence(1, k.width)...), append(places, sequence(k.place, k.width)...)
	}
	c.add(e.cast(e.op("Equal", e.pick(e.stack(columns), sources...), list(&e.builder, levels...)), wire.Float), places...)
}

func (e *exporter) encodeNumbers(c *encoding) {
	if c.numbers == nil {
		return
	}
	var columns []string
	var fill, shift, spread, limit []float64
	var sentinels [][]float64 // the first of each column, the second, and so on
	var places, flagged, flagPlaces []int64
	for i, n := range c.numbers {
		columns, places = append(columns, n.x), append(places, int64(n.place))
		fill, shift, spread, limit = append(fill, n.Fill), append(shift, n.Shift), append(spread, n.Spread), append(limit, n.Limit)
		for j, sentinel := range n.sentinels {
			if j == len(sentinels) {
				sentinels = append(sentinels, slices.Repeat([]float64{math.NaN()}, len(c.numbers)))
			}
			sentinels[j][i] = sentinel
		}
		if n.Flag {
			flagged, flagPlaces = append(flagged, int64(i)), append(flagPlaces, int64(n.place+1))
		}
	}
	b, x := &e.builder, e.stack(columns)
	for _, row := range sentinels {
		x = b.op("Where", b.op("Equal", x, list(b, row...)), b.double(math.NaN()), x)
	}
	if e.Encoder.RejectMissing { // its numbers are as written, and NaN goes through
		c.add(b.cast(x, wire.Float), places...)
		return
	}
	x = e.maskOutliers(x, c.numbers)
	missing := b.op("IsNaN", x)
	x = b.op("Where", missing, list(b, fill...), x)
	x = b.op("Div", b.op("Sub", x, list(b, shift...)), list(b, spread...))
	c.add(b.cast(b.clip(x, list(b, limit...)), wire.Float), places...)
	if flagged != nil {
		c.add(b.pick(b.cast(missing, wire.Float), flagged...), flagPlaces...)
	}
}
