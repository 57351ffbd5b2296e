package parquet

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"math"
	"strconv"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/percept/percept/internal/read/draft"
)

var errCounts = errors.New("a column does not have as many rows as its group")

// A cursor reads one column of one row group.
type cursor struct {
	leaf
	chunk  parquet.ColumnChunk
	stored *format.ColumnMetaData
	pages  parquet.Pages
	column *parquet.Column
	budget *budget // for lists, in which a dictionary or a sparse vector can expand at no cost in the file

	sparseCursors []cursor // for sparseLeaves

	page   parquet.Page
	values parquet.ValueReader
	unread int       // of the page's values, nulls included
	floats []float32 // stands for the values, if they are the items of a list and need no conversion
}

// scratch is the memory of one goroutine.
type scratch struct {
	checker
	values [512]parquet.Value
	cells  []float32
	text   []byte
	item   draft.Column

	firstRows map[*byte]int // of a dictionary's long words, which are then read once a part
}

// open validates the chunk's pages, charges them to decoded, and starts to read them.
func (c *cursor) open(file *io.SectionReader, decoded *budget, s *scratch) error {
	for i := range c.sparseCursors {
		if err := c.sparseCursors[i].open(file, decoded, s); err != nil {
			return err
		}
	}
	err := s.check(file, c.stored, c.column, decoded)
	if err == nil {
		c.pages = c.chunk.Pages()
	}
	return err
}

// more reports whether any value is left, turning pages to reach it.
func (c *cursor) more() (bool, error) {
	for c.unread == 0 {
		parquet.Release(c.page)
		page, err := c.pages.ReadPage()
		if c.page, c.floats = page, nil; errors.Is(err, io.EOF) {
			return false, nil
		} else if err != nil {
			return false, err
		}
		c.values, c.unread = page.Values(), int(page.NumValues())
		if c.list && page.Type().Kind() == parquet.Float && page.Dictionary() == nil && page.NumNulls() == 0 {
			data := page.Data()
			c.floats = data.Float()
		}
	}
	return true, nil
}

// next returns up to so many of the page's values, and at least one.
func (c *cursor) next(most int, s *scratch) ([]parquet.Value, error) {
	n, err := c.values.ReadValues(s.values[:min(most, c.unread, len(s.values))])
	if c.unread -= n; n == 0 || err != nil && !errors.Is(err, io.EOF) {
		return nil, cmp.Or(err, io.ErrNoProgress)
	}
	return s.values[:n], nil
}

// read appends the next rows to a column.
func (c *cursor) read(to *draft.Column, rows int, s *scratch) error {
	if c.vectorBuilder != nil {
		return c.readSparkVectors(to, rows, s)
	}
	s.firstRows = map[*byte]int{}
	for rows > 0 {
		if more, err := c.more(); !more {
			return cmp.Or(err, errCounts)
		}
		if c.list {
			if err := c.readList(to, s); err != nil {
				return err
			}
			rows--
			continue
		}
		values, err := c.next(rows, s)
		if err != nil {
			return err
		}
		c.addAll(to, values, s)
		rows -= len(values)
	}
	return nil
}

func (c *cursor) addAll(to *draft.Column, values []parquet.Value, s *scratch) {
	const long = 256 // bytes
	coded := c.page.Dictionary() != nil && c.page.Type().Kind() == parquet.ByteArray
	for _, v := range values {
		if v.IsNull() {
			to.AddMissing(1)
		} else if !coded || len(v.ByteArray()) < long {
			c.add(to, v)
		} else if row, ok := s.firstRows[&v.ByteArray()[0]]; ok {
			to.Values.Add(to.Values.At(row))
		} else {
			s.firstRows[&v.ByteArray()[0]] = to.Len()
			c.add(to, v)
		}
	}
}

// scanRow calls consume with the number of the next row's values in each page that has any. consume must read them.
func (c *cursor) scanRow(consume func(count int) error) error {
	for begun := false; ; begun = true {
		more, err := c.more()
		switch {
		case !more && begun:
			return err
		case !more:
			return cmp.Or(err, errCounts)
		case !c.list:
			return consume(1)
		}
		levels := c.page.RepetitionLevels() // 0 starts a row
		if levels = levels[len(levels)-c.unread:]; begun && levels[0] == 0 {
			return nil
		}
		if err := consume(cmp.Or(bytes.IndexByte(levels[1:], 0)+1, c.unread)); err != nil {
			return err
		}
	}
}

// readList appends one row: a vector or, if the items are not numbers, their JSON. Lists of lists are flattened.
func (c *cursor) readList(to *draft.Column, s *scratch) error {
	s.cells, s.text = s.cells[:0], s.text[:0]
	if err := c.scanRow(func(count int) error { return c.readItems(count, s) }); err != nil {
		return err
	}
	switch { // a list that is null or empty is stored as one null
	case len(s.cells) == 1 && draft.AllMissing(s.cells) || string(s.text) == ",null":
		to.AddMissing(1)
	case c.number != nil:
		to.AddVector(s.cells)
	default:
		to.AddWord("[" + string(s.text[1:]) + "]")
	}
	return nil
}

func (c *cursor) readItems(count int, s *scratch) error {
	if c.floats != nil {
		s.cells, c.floats, c.unread = append(s.cells, c.floats[:count]...), c.floats[count:], c.unread-count
		return nil
	}
	for count > 0 {
		values, err := c.next(count, s)
		if err != nil {
			return err
		}
		for _, v := range values {
			switch {
			case c.number == nil:
				before := len(s.text)
				s.text = c.appendJSON(append(s.text, ','), v, &s.item)
				if err := c.budget.spend(int64(len(s.text) - before)); err != nil {
					return err
				}
			case v.IsNull():
				s.cells = append(s.cells, float32(math.NaN()))
			default:
				s.cells = append(s.cells, float32(c.number(v)))
			}
		}
		count -= len(values)
	}
	return nil
}

func (c *cursor) appendJSON(text []byte, v parquet.Value, item *draft.Column) []byte {
	if v.IsNull() {
		return append(text, "null"...)
	}
	item.Reset()
	if c.add(item, v); v.Kind() == parquet.Boolean {
		return append(text, item.Text(0)...)
	}
	return strconv.AppendQuote(text, item.Text(0))
}

// finish checks that no value is left, and frees the pages.
func (c *cursor) finish() error {
	for i := range c.sparseCursors {
		if err := c.sparseCursors[i].finish(); err != nil {
			return err
		}
	}
	if more, err := c.more(); more || err != nil {
		return cmp.Or(err, errCounts)
	}
	pages := c.pages
	*c = cursor{}
	return pages.Close()
}
