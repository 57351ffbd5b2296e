package draft

import (
	"iter"
	"math"
	"time"

	"github.com/percept/percept/internal/read/cell"
)

// Offsets are the UTC offsets of a column's dates, run-length encoded. Rows before the first run have cell.NoOffset.
type Offsets []offsetRun

type offsetRun struct{ firstRow, offset int }

// set gives offset to the rows from firstRow on. Rows must come in order.
func (o *Offsets) set(firstRow, offset int) {
	previous := cell.NoOffset
	if len(*o) > 0 {
		previous = (*o)[len(*o)-1].offset
	}
	if offset != previous {
		*o = append(*o, offsetRun{firstRow, offset})
	}
}

// appendAt gives the rows from firstRow on the offsets of other's rows.
func (o *Offsets) appendAt(firstRow int, other Offsets) {
	if len(other) == 0 || other[0].firstRow > 0 {
		o.set(firstRow, cell.NoOffset)
	}
	for _, run := range other {
		o.set(firstRow+run.firstRow, run.offset)
	}
}

// IsUTC reports whether no offset is other than zero.
func (o Offsets) IsUTC() bool {
	for _, run := range o {
		if run.offset != 0 && run.offset != cell.NoOffset {
			return false
		}
	}
	return true
}

// AddDate appends a wall-clock time in Unix seconds, and its UTC offset or cell.NoOffset. NaN is missing.
func (c *Column) AddDate(wallClock float64, offset int) {
	switch {
	case math.IsNaN(wallClock):
		c.AddMissing(1)
	case c.Kind != Date && c.Kind != Empty:
		c.AddWord(formatZonedDate(wallClock, offset))
	default:
		c.Kind = Date
		c.Offsets.set(c.Values.Len(), offset)
		c.Values.Add(wallClock)
	}
}

// AddTime appends t with its zone. The zero time is missing.
func (c *Column) AddTime(t time.Time) {
	if c.Location == nil || c.Location == time.UTC {
		c.Location = t.Location()
	}
	_, offset := t.Zone()
	c.AddDate(cell.Seconds(t), offset)
}

// AddDuration appends a duration or a time of day, in seconds.
func (c *Column) AddDuration(seconds float64) {
	if c.Kind != Number && c.Kind != Empty {
		c.AddWord(cell.FormatNumber(seconds) + cell.SecondUnit)
		return
	}
	c.AddNumber(Number, seconds)
	c.Spelling.Unit = cell.SecondUnit
}

// ZonedRows yields the index and the UTC offset of each row that has a date with an offset.
func (c *Column) ZonedRows() iter.Seq2[int, int] {
	return func(yield func(row, offset int) bool) {
		for i, run := range c.Offsets {
			end := c.Values.Len()
			if i+1 < len(c.Offsets) {
				end = c.Offsets[i+1].firstRow
			}
			for row := run.firstRow; row < end && run.offset != cell.NoOffset; row++ {
				if !math.IsNaN(c.Values.At(row)) && !yield(row, run.offset) {
					return
				}
			}
		}
	}
}

// ConvertDates replaces each date that has an offset with the wall-clock time in zone, and removes the offsets.
func (c *Column) ConvertDates(zone *cell.Zone) {
	if zone.Offset == 0 && zone.Transitions == nil && c.Offsets.IsUTC() {
		c.Offsets = c.Offsets[:0]
	}
	var converted []float64 // nil until a date changes
	for row, offset := range c.ZonedRows() {
		written := c.Values.At(row)
		wallClock := zone.Convert(written, offset)
		if wallClock == written {
			continue
		}
		if c.Len() == 1 { // a record's column keeps its memory
			c.Values.Reset()
			c.Values.Add(wallClock)
			break
		}
		for len(converted) < c.Len() {
			converted = append(converted, c.Values.At(len(converted)))
		}
		converted[row] = wallClock
	}
	if converted != nil {
		c.Values = Floats(converted)
	}
	c.Offsets = c.Offsets[:0]
}

// formatZonedDate returns a date in ISO 8601 format, with its offset if it has one.
func formatZonedDate(wallClock float64, offset int) string {
	text := cell.FormatDate(wallClock)
	if offset == cell.NoOffset {
		return text
	}
	if len(text) == len(time.DateOnly) {
		text += " 00:00:00"
	}
	return text + cell.FormatOffset(offset)
}
