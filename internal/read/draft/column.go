// Package draft holds a table while it is being read, before its columns have types.
// Every format fills a Sheet.
package draft

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/percept/percept/internal/read/cell"
)

// Kind is what a column's cells have been so far.
type Kind uint8

// The kinds. A column that is given two kinds of cell spells them all as words.
const (
	Empty Kind = iota
	Number
	Date
	Word
	Vector
)

// A Column is a growing run of cells.
type Column struct {
	Name    string
	Unnamed bool // the header has no name for it
	Nominal bool // the format declares it a category
	// IsString says that the format declares its cells strings, though it has a type for numbers.
	IsString bool
	// Recurring says that the column is reset for each row, and will see the same few words again.
	Recurring bool

	Kind    Kind
	Values  Numbers  // numbers, dates, or indices into Words
	Words   []string // distinct and trimmed, in order of first appearance
	Vectors *Vectors

	Offsets  Offsets        // of the dates
	Location *time.Location // that the source declares for the dates
	Unparsed Unparsed       // cells that were added as missing

	Spelling  cell.Spelling // under which the values were parsed
	Parsed    bool          // the values came from text that was not kept
	Respelled bool          // such values had to become words, so 1.50 is now 1.5
	Mixed     bool          // some words were numbers, which we spelled with a point
	Verbatim  []string      // the cells as written, where they were asked for

	index  wordIndex
	units  []int32   // scratch
	spare  []float32 // the memory of the last vectors
	copies []string  // of a recurring column's first words
}

// Unparsed counts the cells that are not of their column's type, and describes the first.
type Unparsed struct {
	Count, FirstRow int
	FirstText       string
	FirstErr        error
}

// Add counts other's cells, whose rows come later.
func (u *Unparsed) Add(other Unparsed) {
	if u.Count == 0 {
		*u = other
	} else {
		u.Count += other.Count
	}
}

// Len returns the number of rows.
func (c *Column) Len() int {
	if c.Kind == Vector {
		return c.Vectors.Len()
	}
	return c.Values.Len()
}

// Reset empties the column and keeps its memory.
func (c *Column) Reset() {
	c.Values.Reset()
	if c.index.reset(); c.Vectors != nil {
		c.spare = c.Vectors.Cells
	}
	c.Kind, c.Words, c.Vectors, c.Verbatim, c.Parsed = Empty, c.Words[:0], nil, c.Verbatim[:0], false
	c.Spelling, c.Mixed = cell.Spelling{}, false
	c.Offsets = c.Offsets[:0]
	c.Location = nil
	c.Unparsed.Count = 0
}

// Spare hands over the memory of the vectors that the column had before it was reset.
func (c *Column) Spare() (cells []float32) {
	cells, c.spare = c.spare[:0], nil
	return cells
}

// AddMissing appends that many missing cells.
func (c *Column) AddMissing(rows int) {
	if c.Kind == Vector && c.Vectors.hollow(rows) {
		c.Spell()
	} else if c.Kind == Vector {
		c.Vectors.AddMissing(rows)
		return
	}
	for range rows {
		c.Values.Add(math.NaN())
	}
}

// AddWord appends a cell of text.
func (c *Column) AddWord(word string) {
	if word = cell.Trim(word); word == "" {
		c.AddMissing(1)
		return
	}
	c.Spell()
	c.Values.Add(float64(c.code(word, false)))
}

// AddNumber appends a number, or a date in seconds, as kind says. NaN is missing.
func (c *Column) AddNumber(kind Kind, v float64) {
	switch {
	case math.IsNaN(v):
		c.AddMissing(1)
	case math.IsInf(v, 0) || c.Kind != kind && c.Kind != Empty:
		c.AddWord(format(kind, v))
		c.Mixed = true
	default:
		c.Kind = kind
		c.Values.Add(v)
	}
}

// AddVector appends a copy of a dense vector.
func (c *Column) AddVector(cells []float32) {
	switch {
	case len(cells) == 0:
		c.AddMissing(1)
	case slices.ContainsFunc(cells, Infinite):
		c.AddWord(FormatVector(cells))
	default:
		c.Append(&Column{Kind: Vector, Vectors: &Vectors{Width: len(cells), Cells: cells}})
	}
}

// Keep records a copy of a row's cell as it was written. Rows must come in order.
func (c *Column) Keep(row int, text string) {
	c.Verbatim = append(append(c.Verbatim, make([]string, row-len(c.Verbatim))...), strings.Clone(text))
}

// Append appends a copy of other's cells, and may change how other holds them.
func (c *Column) Append(other *Column) {
	c.Verbatim = append(c.Verbatim, other.Verbatim...)
	c.Nominal = c.Nominal || other.Nominal
	c.IsString = c.IsString || other.IsString
	if c.Location == nil || c.Location == time.UTC {
		c.Location = other.Location
	}
	if unparsed := other.Unparsed; unparsed.Count > 0 {
		unparsed.FirstRow += c.Len()
		c.Unparsed.Add(unparsed)
	}
	switch {
	case other.Kind == Empty:
		c.AddMissing(other.Len())
		return
	case c.Kind == Empty && (other.Kind != Vector || !other.Vectors.hollow(c.Len())):
		if other.Kind == Vector {
			c.Vectors = other.Vectors.like(c.Spare())
			c.Vectors.AddMissing(c.Values.Len())
			c.Values.Reset()
		}
		c.Kind, c.Spelling = other.Kind, other.Spelling
	case c.Kind != other.Kind || c.Kind == Vector && !c.Vectors.Fits(other.Vectors):
		c.Spell()
		other.Spell()
	}
	c.Parsed, c.Respelled, c.Mixed = c.Parsed || other.Parsed, c.Respelled || other.Respelled, c.Mixed || other.Mixed
	switch c.Kind {
	case Vector:
		c.Vectors.append(other.Vectors)
	case Word:
		other.recode(c)
		c.Values.Append(&other.Values)
	default:
		c.Offsets.appendAt(c.Len(), other.Offsets)
		c.Values.Append(&other.Values)
	}
}

// Spell turns the cells into words. A date keeps its offset, and a duration its unit.
func (c *Column) Spell() {
	if c.Kind == Word || c.Kind == Empty {
		c.Kind = Word
		return
	}
	codes := make([]int32, c.Len())
	offset, runs := cell.NoOffset, c.Offsets
	for row := range codes {
		for len(runs) > 0 && runs[0].firstRow <= row {
			offset, runs = runs[0].offset, runs[1:]
		}
		text := c.Text(row)
		switch {
		case text == "":
		case offset != cell.NoOffset:
			text = formatZonedDate(c.Values.At(row), offset)
		case c.Spelling.Unit == cell.SecondUnit:
			text += cell.SecondUnit
		}
		codes[row] = c.Code(text)
	}
	c.Offsets = c.Offsets[:0]
	c.Kind, c.Vectors, c.Values = Word, nil, Numbers{}
	c.Parsed, c.Respelled, c.Mixed, c.Spelling = false, c.Parsed, true, cell.Spelling{}
	c.Values.SetUnits(codes, 0)
}

// Text returns a cell in its plainest spelling, and "" if it is missing.
func (c *Column) Text(row int) string {
	if c.Kind == Vector {
		if c.Vectors.Sparse() {
			return "(sparse vector)"
		}
		return FormatVector(c.Vectors.Row(row))
	}
	switch v := c.Values.At(row); {
	case math.IsNaN(v):
		return ""
	case c.Kind == Word:
		return c.Words[int(v)]
	default:
		return format(c.Kind, v)
	}
}

func format(kind Kind, v float64) string {
	if kind == Date {
		return cell.FormatDate(v)
	}
	return cell.FormatNumber(v)
}

// FormatVector spells a vector as a bracketed list, and one without values as "".
func FormatVector(cells []float32) string {
	if AllMissing(cells) {
		return ""
	}
	var text []byte
	for _, v := range cells {
		text = strconv.AppendFloat(append(text, ','), float64(v), 'g', -1, 32)
	}
	return "[" + string(text[1:]) + "]"
}
