package typing

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
	"strings"

	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/internal/read/draft"
)

// Plan returns the rules by which to fill columns from text, given its first rows as
// words. A column that is guessed to be plain numbers, dates or vectors is parsed as it
// is read, unless spelled names it; any other is kept as words for Settle.
func Plan(sample *draft.Sheet, o *Options, spelled func(name string) bool) ([]Rule, error) {
	rules, err := decide(sample, o, false)
	if err != nil {
		return nil, err
	}
	for i, c := range sample.Columns {
		r := &rules[i]
		r.firm = o.Expect != nil
		// checkScale needs to know which cells of new data have a percent sign.
		if r.firm && isPercentage(&r.Spelling) || !r.firm && (spelled(c.Name) || !r.plain(c)) {
			r.Type = Category
		}
	}
	return rules, nil
}

// plain reports whether nothing about a sampled column remains to be explained or decided.
func (r *Rule) plain(c *draft.Column) bool {
	if r.Type == Vector {
		return true
	}
	return !slices.ContainsFunc(c.Words, func(word string) bool {
		_, err := r.quick(word)
		return err != nil || cell.LongWhole(word)
	}) && len(r.survey.blanks)+len(r.survey.strays) == 0
}

var errNotPlain = errors.New("needs a closer look")

// quick is read, but for a guessed column it takes only the cells that bear the guess out.
func (r *Rule) quick(s string) (value, error) {
	if r.Type == Number {
		if v, ok := cell.Plain(s, r.mark()); ok {
			return value{number: v}, nil
		}
	}
	switch {
	case r.firm:
		return r.read(s)
	case r.IsMissing(s):
		return missingValue, nil
	case r.Type != Date:
		return missingValue, errNotPlain
	}
	reading, ok := r.ParseDate(s)
	date, err := r.resolveDate(reading, ok)
	if err == nil && reading.HasShortYear && r.isProvisional(date.number) {
		return missingValue, errNotPlain
	}
	return date, err
}

// mark returns the decimal mark that needs no second thought.
func (r *Rule) mark() byte {
	switch {
	case r.convention == cell.Comma:
		return ','
	case r.convention == cell.Undecided && r.points == draft.PointsDoubtful:
		return 0xff // never in UTF-8
	}
	return '.'
}

// A Filler moves cells from grids into columns. Its zero value is ready for one goroutine.
type Filler struct {
	units  []int32
	places []uint8
}

// Fill gives an empty column the cells of a grid's column. If they belie a guess, it
// keeps them as words.
func (f *Filler) Fill(c *draft.Column, r *Rule, g *cell.Grid, column int) *CellError {
	rows := g.Rows()
	f.units, f.places = slices.Grow(f.units[:0], rows)[:rows], slices.Grow(f.places[:0], rows)[:rows]
	var err *CellError
	switch r.Type {
	case Number:
		if c.Kind = draft.Number; !f.shortNumbers(c, r, g, column) {
			err = f.numbers(c, r, g, column)
		}
	case Date:
		c.Kind, err = draft.Date, f.numbers(c, r, g, column)
	case Vector:
		err = r.fillVectors(c, rows, func(row int) string { return g.At(row, column) })
	default:
		f.words(c, g, column)
		return nil
	}
	if err != nil && !r.firm {
		c.Reset()
		f.words(c, g, column)
		return nil
	}
	c.Parsed, c.Spelling = true, r.Spelling
	return err
}

func (f *Filler) numbers(c *draft.Column, r *Rule, g *cell.Grid, column int) *CellError {
	for row := range f.units {
		s := cell.Trim(g.At(row, column))
		v, err := r.quick(s)
		if err != nil && !r.tolerates(err) {
			return &CellError{row, r.Name, s, err}
		}
		if err != nil {
			c.Unparsed.Add(draft.Unparsed{Count: 1, FirstRow: row, FirstText: strings.Clone(s), FirstErr: err})
		}
		if r.Type == Date {
			c.AddDate(v.number, v.offset)
		} else {
			c.Values.Add(v.number)
		}
	}
	return nil
}

// shortNumbers is numbers for cells of up to eight bytes, which need no floating point.
// It reports whether all the cells were such.
func (f *Filler) shortNumbers(c *draft.Column, r *Rule, g *cell.Grid, column int) bool {
	if c.Values.SetSmall(g, column) {
		return true
	}
	units, places, mark := f.units, f.places[:len(f.units)], r.mark()
	for row := 0; row < len(units); row++ {
		if row += g.Unsigned(row*g.Width+column, mark, units[row:], places[row:]); row == len(units) {
			break
		}
		u, p, ok := r.short(g, row*g.Width+column, mark)
		if !ok {
			return false
		}
		units[row], places[row] = u, uint8(p)
	}
	most := places[0]
	if bytes.Count(places, places[:1]) < len(places) {
		for most = 7; bytes.IndexByte(places, most) < 0; {
			most--
		}
		scales := [8]int64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7}
		for row, u := range units {
			if u == draft.Gap {
				continue
			}
			scaled := int64(u) * scales[(most-places[row])&7]
			if units[row] = int32(scaled); int64(int32(scaled)) != scaled {
				return false
			}
		}
	}
	c.Values.SetUnits(units, int(most))
	return true
}

// short reads a cell that is missing, or a short number with a sign or spaces around it.
func (r *Rule) short(g *cell.Grid, i int, mark byte) (units int32, places int, ok bool) {
	raw := g.Cell(i)
	s := cell.Trim(raw)
	if 0 < len(s) && len(s) <= 8 {
		start := int(g.Starts[i])
		if raw[0] != s[0] {
			start += strings.Index(raw, s)
		}
		if units, places, ok = cell.Short(binary.LittleEndian.Uint64(g.Text[start:start+8]), len(s), mark); ok {
			return units, places, true
		}
	}
	return draft.Gap, 0, r.IsMissing(s)
}

// words looks short cells up in a small cache first, by their bytes as two machine words.
func (f *Filler) words(c *draft.Column, g *cell.Grid, column int) {
	var cache [256]struct {
		low, high uint64
		size      uint32 // the length plus one, so that 0 is an unused entry
		code      int32
	}
	text, starts := g.Text[:cap(g.Text)], g.Starts
	for row, i := 0, column; row < len(f.units); row, i = row+1, i+g.Width {
		start, size := starts[i], starts[i+1]-starts[i]
		if size > 17 {
			f.units[row] = c.Code(g.Cell(i))
			continue
		}
		both, length := text[start:start+16], (size-1)*8
		low := binary.LittleEndian.Uint64(both) & (1<<length - 1)
		high := binary.LittleEndian.Uint64(both[8:]) & (1<<(max(length, 64)-64) - 1)
		entry := &cache[draft.Mix(low, high*31)>>56]
		if entry.low != low || entry.high != high || entry.size != size {
			entry.low, entry.high, entry.size, entry.code = low, high, size, c.Code(g.Cell(i))
		}
		f.units[row] = entry.code
	}
	c.Kind = draft.Word
	c.Values.SetUnits(f.units, 0)
}
