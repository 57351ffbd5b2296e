package delimited

import (
	"slices"
	"strconv"
	"strings"

	"github.com/percept/percept/internal/read/cell"
)

// A guesser judges which of a file's first records is the header, if any is.
type guesser struct {
	Hints
	records []record
	width   int  // of most records
	lone    bool // no record has more than one value, so none stands out as a title
	known   *cell.Names
}

func newGuesser(records []record, d Dialect, h Hints) *guesser {
	h.Dialect = d
	g := &guesser{Hints: h, records: records, known: cell.NewNames(h.Names)}
	rows := slices.DeleteFunc(slices.Clone(records), record.isComment)
	if g.width, _ = usualWidth(rows); len(rows) == 0 {
		g.width, _ = usualWidth(records)
	}
	g.lone = g.width == 1 || !slices.ContainsFunc(records, func(r record) bool { return count(r.cells, isFilled) > 1 })
	return g
}

// start returns the place of the table's first record, and its names if it is a header.
func (g *guesser) start() (first int, header []string) {
	for first < len(g.records)-1 && g.isTitle(first) {
		first++
	}
	if g.Header == No {
		return first, nil
	}
	if g.Skip == 0 {
		first = g.pastDetails(first)
	}
	r := g.records[first]
	verdict := g.judge(r.cells, first+1)
	// NumPy and others write the header as a comment.
	if verdict != surely && first > 0 && g.records[first-1].isComment() {
		named := g.Dialect.records([]byte(strings.TrimLeft(g.records[first-1].text, "#%/ ")+"\n"), 0, 1)
		if len(named) == 1 && len(named[0].cells) == g.width && g.width > 1 && g.judge(named[0].cells, first) == surely {
			return first - 1, named[0].cells
		}
	}
	if verdict == unlikely && g.Header != Yes {
		return first, nil
	}
	if name, ok := strings.CutPrefix(r.cells[0], "# "); ok && !g.known.Has(r.cells[0]) && !strings.HasPrefix(name, "of ") {
		r.cells[0] = name
	}
	return first, r.cells
}

// spareRows moves the table's start up to the first record that could be a row, unless a header is declared.
func (g *guesser) spareRows(first int, header []string) (int, []string) {
	if g.Header == Yes {
		return first, header
	}
	above := g.records[:first]
	if g.width == 1 { // nothing sets a header apart from one word
		above = g.records[:first+1]
	}
	if i := slices.IndexFunc(above, func(r record) bool { return len(r.cells) == g.width && g.IsRow(nil, r.cells) }); i >= 0 {
		return i, nil
	}
	return first, header
}

// isOwed reports whether a record below a header must be answered, as it could be a row and is not a ruled line.
func (g *guesser) isOwed(header []string, r record) bool {
	ruled := len(header) > 1 && strings.Contains(r.text, "--") && strings.Trim(r.text, "-=:+ \t"+string(g.Delimiter)) == ""
	return g.IsRow != nil && !ruled && g.IsRow(header, r.cells)
}

// pastDetails returns the place of a header that is below export details or group names,
// which can look like rows, and otherwise first.
func (g *guesser) pastDetails(first int) int {
	const furthest = 30
	begun := false // some record so far could be a row of the table
	for i := first + 1; i < min(len(g.records)-1, furthest); i++ {
		top, above, here := g.records[first], g.records[i-1], g.records[i]
		begun = begun || len(above.cells) >= g.width && slices.ContainsFunc(above.cells, isValue) && 2*count(above.cells, isFilled) > g.width
		setOff := here.start > above.end // by an empty row
		if begun && !setOff || len(here.cells) < g.width || here.distinct() < top.distinct() || g.judge(here.cells, i+1) != surely {
			continue
		}
		if here.distinct() > top.distinct() || setOff && !g.isTable(first, i) {
			first = i
		}
	}
	return first
}

// isTable reports whether the records from first to end are, on their own, a header and its rows.
func (g *guesser) isTable(first, end int) bool {
	alone := *g
	alone.records = g.records[:end]
	return alone.judge(g.records[first].cells, first+1) == surely
}

// isTitle reports whether a record is a comment, or some words on their own above a wider table.
func (g *guesser) isTitle(i int) bool {
	r, below := g.records[i], g.records[i+1]
	if r.isComment() {
		// A header may start with "#", and a row with "#ff0000".
		full := len(r.cells) == g.width && g.width > 1
		return !full || below.isComment() && len(below.cells) != g.width || g.judge(below.cells, i+2) == surely
	}
	if g.lone || count(r.cells, isFilled) > 1 || isValue(r.cells[r.lastFilled()]) || g.known.Find(r.cells[r.lastFilled()]) >= 0 {
		return false
	}
	if g.Delimiter == ',' && g.width == 2 && len(r.cells) == 1 && isValue(below.text) {
		return false // perhaps one column with decimal commas, so it is better refused
	}
	// At full width it could be a row with one value, or a header with one name.
	return len(r.cells) < g.width || count(below.cells, isFilled) < 2 && r.cells[0] != "" && g.width > 2 || g.judge(below.cells, i+2) != unlikely
}

// A verdict is how much some cells look like a header.
type verdict uint8

const (
	unlikely verdict = iota
	perhaps
	surely
)

// judge weighs cells as the header of the records from below on.
func (g *guesser) judge(cells []string, below int) verdict {
	names := slices.DeleteFunc(slices.Clone(cells), func(s string) bool { return s == "" || g.known.Find(s) < 0 })
	words := len(names) - count(names, isValue)
	distinct := record{cells: names}.distinct()
	fits, fitsSurely := false, false
	if g.Fits != nil {
		fits, fitsSurely = g.Fits(cells)
	}
	switch {
	case words == 0 && len(names) > 1 && slices.Equal(names, g.Names[:min(len(names), len(g.Names))]) && len(names) == len(cells):
		return surely
	case words > 0 && distinct == len(names) && len(names) == count(cells, isFilled) && g.Fits != nil:
		return surely
	case fitsSurely:
		return unlikely
	case words > 0 && g.Fits != nil && (!fits || 2*distinct >= len(cells)):
		return surely
	}
	v := byContrast(cells, g.body(below, len(cells)))
	switch {
	case v == perhaps && fits:
		return unlikely
	case v == unlikely && words > 0 && !recurs(cells, g.body(below, len(cells))):
		return perhaps
	}
	return v
}

// body returns the cells of the records from below on, lined up with a header of that width.
func (g *guesser) body(below, width int) [][]string {
	const enough = 50
	var rows [][]string
	for _, r := range g.records[min(below, len(g.records)):min(below+enough, len(g.records))] {
		switch {
		case len(r.cells) == width+1 && r.cells[width] != "": // row names
			rows = append(rows, r.cells[1:])
		case len(r.cells) > 1 || width == 1:
			rows = append(rows, r.cells)
		}
	}
	return rows
}

// byContrast judges a header by how unlike the rows below it is.
func byContrast(cells []string, rows [][]string) verdict {
	var words, gaps int
	var numbers []string
	for i, s := range cells {
		switch {
		case s != "" && cell.Missing(s) || s == "" && i > 0 && holdsValues(rows, i):
			gaps++
		case cell.Placeholder(s):
		case len(rows) == 0 && isValue(s):
			return unlikely
		case !holdsValues(rows, i):
		case isValue(s):
			numbers = append(numbers, s)
		default:
			words++
		}
	}
	pandas := len(cells) > 2 && len(rows) > 0 && cells[0] == "" && cells[1] == "0" && cells[2] == "1" && rows[0][0] == "0"
	switch {
	case words > len(numbers) || words > 0 && len(numbers) > 1 && isSeries(numbers) || pandas || isIndexOrYears(numbers, rows):
		return surely
	case len(numbers) > words || gaps > 0 && words == 0 || recurs(cells, rows):
		return unlikely
	}
	return perhaps
}

func isValue(s string) bool {
	reading, ok := cell.Number(s)
	if ok && (reading.Unit == "" || reading.Unit == "%" || cell.Currency(reading.Unit)) || cell.Infinite(s) {
		return true
	}
	_, ok = cell.Date(s, false)
	return ok
}

// holdsValues reports whether most of a column is numbers or dates.
func holdsValues(rows [][]string, column int) bool {
	balance := 0
	for _, row := range rows {
		if column >= len(row) || cell.Missing(row[column]) || cell.Placeholder(row[column]) {
			continue
		}
		if balance--; isValue(row[column]) {
			balance += 2
		}
		if balance > 4 || balance < -4 {
			break
		}
	}
	return balance > 0
}

// recurs reports whether a word is also in its column further down, as a name would not be.
func recurs(cells []string, rows [][]string) bool {
	return slices.ContainsFunc(rows, func(row []string) bool {
		for i, s := range row[:min(len(row), len(cells))] {
			if s != "" && s == cells[i] {
				return !slices.Equal(row, cells)
			}
		}
		return false
	})
}

// isSeries reports whether numbers only rise or only fall, as wavelengths in a header do.
func isSeries(numbers []string) bool {
	rises, falls := true, true
	var last float64
	for i, s := range numbers {
		v, ok := cell.Plain(s, '.')
		if !ok {
			return !slices.ContainsFunc(numbers, isPlainNumber) // dates
		}
		rises, falls, last = rises && (i == 0 || v > last), falls && (i == 0 || v < last), v
	}
	return rises || falls
}

// isIndexOrYears reports whether numbers count up as pandas' default names or years do,
// and the rows are of another kind.
func isIndexOrYears(numbers []string, rows [][]string) bool {
	if len(numbers) < 2 {
		return false
	}
	from, _ := strconv.Atoi(numbers[0])
	for i, s := range numbers {
		if s != strconv.Itoa(from+i) {
			return false
		}
	}
	unlike := !slices.ContainsFunc(rows, func(row []string) bool {
		return slices.ContainsFunc(row, func(s string) bool {
			return len(s) == 4 && cell.Digits(s) && s[:2] == numbers[0][:min(2, len(numbers[0]))]
		})
	})
	if from >= 1900 && from < 2100 {
		return unlike || len(numbers) >= 4
	}
	fractions := count(rows[0], func(s string) bool { return isPlainNumber(s) && strings.Contains(s, ".") })
	return from == 0 && (len(numbers) >= 5 || len(numbers) >= 3 && fractions >= len(numbers)-1)
}

func isUnit(s string) bool {
	const common = " mm cm m km in ft mi mg g kg t lb lbs oz ml l s ms sec min h hr hours days years yr k c f deg pa hpa kpa mpa bar psi v a w kw kwh j hz ppm rpm mph n count units "
	if _, vector := cell.Vector(nil, s); vector || cell.Placeholder(s) || cell.Digits(s[:1]) {
		return false
	}
	return cell.Currency(s) || strings.ContainsAny(s, "([/%°℃") || strings.Contains(common, " "+strings.ToLower(s)+" ")
}

// distinct returns how many different cells are filled.
func (r record) distinct() int {
	cells := slices.DeleteFunc(slices.Clone(r.cells), func(s string) bool { return s == "" })
	slices.Sort(cells)
	return len(slices.Compact(cells))
}
