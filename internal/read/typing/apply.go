package typing

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/internal/read/draft"
	"github.com/percept/percept/internal/read/readcode"
)

// apply converts the cells of a column to the rule's type.
func (r *Rule) apply(c *draft.Column, sheet *draft.Sheet) *CellError {
	switch r.Type {
	case Number:
		return r.applyNumbers(c, sheet)
	case Date:
		return r.applyDates(c, sheet)
	case Vector:
		return r.applyVectors(c, sheet)
	}
	if r.Type != ID || c.Kind != draft.Number {
		c.Offsets, c.Spelling.Unit = c.Offsets[:0], "" // a level shows neither
		c.Spell()
		c.Rename(r.level)
	}
	return nil
}

func (r *Rule) applyNumbers(c *draft.Column, sheet *draft.Sheet) *CellError {
	values := &c.Values
	if c.Kind != draft.Number {
		byCode, err := r.parseWords(c)
		if err != nil {
			return err
		}
		values = new(c.Values.Map(func(code float64) float64 { return byCode[int(code)].number }))
	} else if unit := c.Spelling.Unit; unit != "" && unit != r.Unit && r.Unit != "" && !r.Legacy { // durations
		scale, ok := r.Convert(1, unit)
		if !ok {
			c.Spell()
			return r.applyNumbers(c, sheet)
		}
		values = new(values.Map(func(v float64) float64 { return v * scale }))
	}
	// A number that stands for missing, such as -999, does so in any spelling.
	if sentinels := r.Sentinels(); sentinels != nil {
		values = new(values.Map(func(v float64) float64 {
			if slices.Contains(sentinels, v) {
				return math.NaN()
			}
			return v
		}))
	}
	if r.isExpected && r.Magnitudes.Median > 0 && isPercentage(&r.Spelling) {
		if err := r.checkScale(c, values, min(r.earlierRowCount, enoughRows)); err != nil {
			return err
		}
	}
	if values != &c.Values {
		c.Kind, c.Values, c.Words = draft.Number, *values, nil
	}
	return r.checkUnparsed(c, sheet)
}

func (r *Rule) applyDates(c *draft.Column, sheet *draft.Sheet) *CellError {
	if c.Kind != draft.Date {
		byCode, err := r.parseWords(c)
		if err != nil {
			return err
		}
		var dates draft.Column
		dates.Values.Reserve(c.Len())
		for row := range c.Len() {
			date := missingValue
			if code := c.Values.Units(row); code != draft.Gap {
				date = byCode[code]
			}
			dates.AddDate(date.number, date.offset)
		}
		c.Kind, c.Values, c.Offsets, c.Words = draft.Date, dates.Values, dates.Offsets, nil
	}
	if r.Zone != nil {
		c.ConvertDates(r.Zone)
	}
	return r.checkUnparsed(c, sheet)
}

// parseWords turns the cells of c into words, and returns the value of each word. It counts the tolerated ones in c.Unparsed.
func (r *Rule) parseWords(c *draft.Column) ([]value, *CellError) {
	c.Spell()
	values := make([]value, len(c.Words))
	var counts []int
	for code, word := range c.Words {
		var err error
		if values[code], err = r.read(word); err == nil {
			continue
		}
		if !r.tolerates(err) {
			return nil, &CellError{c.FirstRow(code), r.Name, word, err}
		}
		if counts == nil {
			counts = c.Counts()
			c.Unparsed.Add(draft.Unparsed{FirstRow: c.FirstRow(code), FirstText: strings.Clone(word), FirstErr: err})
		}
		c.Unparsed.Count += counts[code]
	}
	return values, nil
}

// tolerates reports whether a cell of new data that failed with err is read as missing if such cells are rare, as in training.
func (r *Rule) tolerates(err error) bool {
	isUnparsed := func(code diagnostic.Code) bool { return diagnostic.HasCode(err, code) }
	codes := []diagnostic.Code{readcode.NotNumber, readcode.UnexpectedUnit, readcode.WrongUnit, readcode.NotDate}
	return r.isExpected && !r.isRequested && !r.Legacy && slices.ContainsFunc(codes, isUnparsed)
}

// checkUnparsed counts the tolerated cells of a converted column if they are rare, and otherwise returns the first.
func (r *Rule) checkUnparsed(c *draft.Column, sheet *draft.Sheet) *CellError {
	unparsed := &c.Unparsed
	if unparsed.Count == 0 {
		return nil
	}
	if !isRare(unparsed.Count, c.Len()-c.Values.Missing()+min(r.earlierRowCount, maxStrays)) {
		return &CellError{unparsed.FirstRow, r.Name, unparsed.FirstText, unparsed.FirstErr}
	}
	r.countUnparsed(sheet, unparsed.Count, unparsed.FirstRow, unparsed.FirstText)
	return nil
}

func (r *Rule) countUnparsed(sheet *draft.Sheet, count, firstRow int, example string) {
	kind := "numbers"
	if r.Type == Date {
		kind = "dates"
	}
	subject := fmt.Sprintf("cells of column %s that are not %s", cell.Quote(r.Name), kind)
	if !r.isExpected { // the batches of new data share one count
		subject += ", such as " + cell.Quote(example)
	}
	sheet.Count(subject+", read as missing", count, sheet.Origins.Of(firstRow))
}

func (r *Rule) applyVectors(c *draft.Column, sheet *draft.Sheet) *CellError {
	if c.Kind != draft.Vector {
		c.Spell()
		if err := r.fillVectors(c, c.Len(), c.Text); err != nil {
			return err
		}
	}
	switch v := c.Vectors; {
	case r.Width == 0:
		r.Width = v.Width
	case v.Sparse():
		what := fmt.Sprintf("entries of %s past the expected width of %d, dropped", cell.Quote(r.Name), r.Width)
		sheet.Count(what, v.Resize(r.Width), draft.Origin{})
	case v.Width != r.Width:
		return &CellError{Row: 0, Column: r.Name, Cell: c.Text(0), Err: newWidthError(v.Width, r.Width)}
	}
	return nil
}

// fillVectors replaces the cells of c with the vectors that text spells.
func (r *Rule) fillVectors(c *draft.Column, rows int, text func(row int) string) *CellError {
	present := func(row int) (string, bool) {
		s := cell.Trim(text(row))
		return s, !r.IsMissing(s) && s != "[]"
	}
	missing := 0
	for row := range rows {
		if _, ok := present(row); !ok {
			missing++
		}
	}
	v, filled := &draft.Vectors{Width: r.Width, Cells: c.Spare()}, 0
	var cells []float32
	for row := range rows {
		s, ok := present(row)
		if !ok {
			continue
		}
		cells, ok = cell.Vector(cells[:0], s)
		switch width := float64(len(cells)); {
		case !ok:
			return &CellError{Row: row, Column: r.Name, Cell: s, Err: errNotVector}
		case v.Width == 0 && draft.Hollow(float64(missing)*width, float64(rows-missing)*width):
			return &CellError{Row: row, Column: r.Name, Cell: s, Err: errMostlyMissing}
		case v.Width == 0:
			v.Width = len(cells)
		case len(cells) != v.Width:
			return &CellError{Row: row, Column: r.Name, Cell: s, Err: newWidthError(len(cells), v.Width)}
		}
		v.AddMissing(row - filled)
		v.Cells, filled = append(v.Cells, cells...), row+1
	}
	v.Width = max(v.Width, 1)
	v.AddMissing(rows - filled)
	c.Kind, c.Vectors, c.Values, c.Words = draft.Vector, v, draft.Numbers{}, nil
	return nil
}
