package delimited

import (
	"slices"
	"strconv"

	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/internal/read/typing"
)

// names reports whether some cells have a name that a header would.
func (h Hints) names(cells []string) bool {
	return len(cells) > 0 && cell.NewNames(h.Names).FindAll(cells) != nil
}

func positions(n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = strconv.Itoa(i + 1)
	}
	return names
}

// byPosition reports whether the expected table had no header.
func byPosition(expect []typing.Field) bool {
	return len(expect) > 0 && slices.Equal(typing.Names(expect), positions(len(expect)))
}

// lineUp returns the expected fields that a row of that width holds: all of them, all but
// the targets, or all but the targets and the ids. It returns nil for any other width.
func lineUp(expect []typing.Field, width int) []typing.Field {
	fields := slices.Clone(expect)
	if len(fields) != width {
		fields = slices.DeleteFunc(fields, func(f typing.Field) bool { return f.Target })
	}
	if len(fields) != width {
		fields = slices.DeleteFunc(fields, func(f typing.Field) bool { return f.Type == typing.ID })
	}
	if len(fields) != width {
		return nil
	}
	return fields
}

// lineUpCells is lineUp for a row that may have trailing separators.
func lineUpCells(expect []typing.Field, cells []string) []typing.Field {
	if fields := lineUp(expect, len(cells)); fields != nil {
		return fields
	}
	return lineUp(expect, record{cells: cells}.lastFilled()+1)
}

// fits reports whether cells could be of their fields, and whether that is more than can be said of any words.
func fits(cells []string, fields []typing.Field) (fits, surely bool) {
	for i, f := range fields {
		if f.Type != typing.Number && f.Type != typing.Date || f.IsMissing(cells[i]) {
			continue
		}
		if _, withUnit := cell.Quantity(cells[i]); !withUnit && !isValue(cells[i]) {
			return false, false
		}
		surely = true
	}
	return fields != nil, surely
}

// answerable reports whether a model could answer for some cells under a header, which may be nil.
func answerable(expect []typing.Field, header, cells []string) bool {
	fields := lineUpCells(expect, cells)
	if header != nil && !byPosition(expect) {
		if len(cells) <= (record{cells: header}).lastFilled() {
			return false
		}
		known := cell.NewNames(typing.Names(expect))
		fields = slices.Repeat([]typing.Field{{Type: typing.ID}}, min(len(header), len(cells)))
		for i := range fields {
			if at := known.Find(header[i]); at >= 0 {
				fields[i] = expect[at]
			}
		}
	}
	cells = slices.Clone(cells)
	for i, s := range cells {
		if cell.Placeholder(s) {
			cells[i] = ""
		}
	}
	ok, _ := fits(cells, fields)
	return ok
}
