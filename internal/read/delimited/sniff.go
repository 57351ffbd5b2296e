package delimited

import (
	"bytes"
	"slices"
	"strings"

	"github.com/percept/percept/internal/read/cell"
)

// sampleRecords is how many records the dialect and the layout are judged by.
const sampleRecords = 200

// sniff fills in what is not given of a dialect, from the first lines of a file.
func sniff(given Dialect, text []byte) Dialect {
	with := func(delimiter byte) Dialect {
		d := Dialect{delimiter, given.Quoting}
		if d.Quoting == GuessQuotes && d.singleQuoted(text) {
			d.Quoting = SingleQuotes
		}
		return d
	}
	if given.Delimiter != 0 {
		return with(given.Delimiter)
	}
	// Ties go to the mark that is rarer within cells: 1,5;2,5 has two.
	var best fit
	for _, delimiter := range []byte("\t;|,") {
		if bytes.IndexByte(text, delimiter) < 0 {
			continue
		}
		if f := measure(with(delimiter), text); f.score > best.score {
			best = f
		}
	}
	if spaced := measure(with(Spaces), text); spaced.beats(best) {
		return spaced.Dialect
	}
	if best.score == 0 {
		return with(NoDelimiter)
	}
	return best.Dialect
}

// hiddenDelimiter returns a mark that every record of a one-column file has equally often,
// header and all, or "".
func hiddenDelimiter(records []record) string {
	for _, mark := range []string{",", ";", "\t", "|", "::", "，", "；"} {
		n := strings.Count(records[0].cells[0], mark)
		differs := func(r record) bool { return strings.Count(r.cells[0], mark) != n }
		if n > 0 && len(records) > 1 && !isValue(records[0].cells[0]) && !slices.ContainsFunc(records, differs) {
			return mark
		}
	}
	return ""
}

// singleQuoted reports whether cells that start with an apostrophe nearly always end with one.
func (d Dialect) singleQuoted(text []byte) bool {
	d.Quoting = SingleQuotes
	opened, closed, double := 0, 0, 0
	for i, b := range text[:min(len(text), maxQuoted/16)] {
		if b == '"' && d.startsCell(text, i) {
			double++
		} else if b == '\'' && d.startsCell(text, i) && (text[i+1] == '\'' || !d.endsCell(text, i+1)) {
			opened++
			if d.closing(text, i) >= 0 || d.closingEscaped(text, i) >= 0 {
				closed++
			}
		}
	}
	return closed > double && 5*closed >= 4*opened
}

// A fit is how well a dialect splits some text.
type fit struct {
	Dialect
	records []record
	width   int
	score   float64 // the share of records that have that width, if it is more than one
}

func measure(d Dialect, text []byte) fit {
	f := fit{Dialect: d, records: d.records(text, 1, sampleRecords)}
	if rest := slices.DeleteFunc(slices.Clone(f.records), record.isComment); len(rest) > 0 {
		f.records = rest
	}
	var count int
	switch f.width, count = usualWidth(f.records); {
	case f.width > 1:
		f.score = float64(count) / float64(len(f.records))
	case f.width == 1 && len(f.records[0].cells) > 1: // a header over short rows: let them be reported
		f.score = 1 / float64(2*sampleRecords)
	}
	return f
}

// usualWidth returns the commonest number of cells, the larger in a tie, and how many
// records have it.
func usualWidth(records []record) (width, count int) {
	counts := map[int]int{}
	for _, r := range records {
		n := len(r.cells)
		if counts[n]++; counts[n] > count || counts[n] == count && n > width {
			width, count = n, counts[n]
		}
	}
	return width, count
}

// beats reports whether splitting at spaces is better than another fit. Words have spaces
// between them anyway, so it takes columns of numbers, or aligned or quoted ones.
func (f fit) beats(other fit) bool {
	if f.width < 2 || f.score < other.score || f.score < 0.5 {
		return false
	}
	tabular := 0
	for _, r := range f.records {
		numbers := count(r.cells, isPlainNumber)
		aligned := strings.Contains(r.text, "  ") || strings.Contains(r.text, `" `)
		switch {
		case other.score < 0.5 && (numbers > 0 || aligned):
			tabular++
		case other.Delimiter == '\t' && f.width > other.width && (numbers > other.width || aligned && numbers > 0):
			tabular++ // a tab among the spaces
		case (f.score > other.score || other.Delimiter == ',') && count(r.cells, isValue) == len(r.cells):
			tabular++ // doubled tabs, or decimal commas
		}
	}
	return 2*tabular >= len(f.records)
}

func isPlainNumber(s string) bool {
	_, ok := cell.Plain(s, '.')
	return ok
}

func count(cells []string, is func(string) bool) int {
	n := 0
	for _, s := range cells {
		if is(s) {
			n++
		}
	}
	return n
}
