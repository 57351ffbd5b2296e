package data

import (
	"math"
	"reflect"
	"slices"

	"github.com/percept/percept/internal/read/cell"
)

// ConvertTo returns t with each column in the unit and time zone of the field that matches its name.
// A table that was read with fields as Options.Expect needs no conversion, and is returned as it is.
func (t *Table) ConvertTo(fields []Field) *Table {
	converted := t
	var names *cell.Names
	for i, c := range t.Columns {
		if c.Spelling.Unit == "" && !c.Spelling.Percent && c.Spelling.Zone == nil {
			continue
		}
		if names == nil {
			names = indexFieldNames(fields)
		}
		index := names.Find(c.Name)
		if index < 0 || fields[index].Type != c.Type {
			continue
		}
		target := cell.Spelling(fields[index].Spelling)
		convert := newConverter(c, &target)
		if convert == nil {
			continue
		}
		if converted == t {
			converted = new(*t)
			converted.Columns = slices.Clone(t.Columns)
		}
		column := *c
		column.Spelling = fields[index].Spelling
		column.values = c.values.Map(convert)
		converted.Columns[i] = &column
	}
	return converted
}

func indexFieldNames(fields []Field) *cell.Names {
	names := make([]string, len(fields))
	for i := range fields {
		names[i] = fields[i].Name
	}
	return cell.NewNames(names)
}

// newConverter returns the function from the values of c to those of a column spelled as target.
// It returns nil if they are the same, or if their units are incompatible.
func newConverter(c *Column, target *cell.Spelling) func(float64) float64 {
	source := &c.Spelling
	switch {
	case c.Type == Date && source.Zone != nil && target.Zone != nil && !reflect.DeepEqual(source.Zone, target.Zone):
		return func(wallClock float64) float64 {
			return target.Zone.Convert(wallClock, source.Zone.GetWallClockOffset(wallClock))
		}
	case c.Type != Number:
		return nil
	case source.Percent && target.Unit == "%":
		return func(fraction float64) float64 { return min(max(100*fraction, -math.MaxFloat64), math.MaxFloat64) }
	}
	if _, ok := target.Convert(1, source.Unit); !ok || source.Unit == "" || source.Unit == target.Unit {
		return nil
	}
	return func(v float64) float64 {
		if converted, ok := target.Convert(v, source.Unit); ok {
			return converted
		}
		return math.NaN() // it overflows
	}
}
