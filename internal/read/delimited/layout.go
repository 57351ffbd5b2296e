package delimited

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/internal/read/draft"
	"github.com/percept/percept/internal/read/input"
	"github.com/percept/percept/internal/read/readcode"
)

// An Answer is Yes, No, or zero if it is to be guessed.
type Answer uint8

// The answers.
const (
	Yes Answer = iota + 1
	No
)

// Hints are what is known about a file beforehand.
type Hints struct {
	Dialect        // zero where it is to be guessed
	Header  Answer // whether there is one
	Skip    int    // lines to pass over first

	Names []string // that a header would have
	// Fits reports whether some cells could be a row of the expected table, and whether
	// that is more than can be said of any words. It is nil if no table is expected.
	Fits func(cells []string) (fits, surely bool)
	// IsRow, if it is set, picks the lines that are rows however much they look like titles, units or totals.
	IsRow func(header, cells []string) bool
}

// A Layout is where the table is in a file, and how its lines are split.
type Layout struct {
	Dialect
	Header []string // as wide as the table, or nil
	Width  int      // the cells in a row
	Least  int      // those of them that a row must have; the rest are trailing separators
	Start  int      // where the rows begin, in bytes
	Line   int      // and in lines
	Notes  []diagnostic.Diagnostic
	// Verbatim says that even the spaces around cells matter.
	Verbatim bool

	headerCells   []string // as written, to recognize its repeats
	totalsAreData bool     // rows other than the last are labelled "Total"
	blanksAreRows bool
	isRow         func(cells []string) bool // Hints.IsRow under the header, or nil
}

// Find works out the layout from the first lines of a file.
func Find(head input.Chunk, h Hints) (*Layout, error) {
	l := &Layout{Line: 1}
	text := head.Text
	for ; len(text) > 0; l.Line++ {
		line, rest, _ := bytes.Cut(text, []byte("\n"))
		// Excel's way to name the delimiter.
		if named, ok := bytes.CutPrefix(bytes.Trim(line, "\"\r"), []byte("sep=")); ok && len(named) == 1 && named[0] > '\b' {
			h.Delimiter = cmp.Or(h.Delimiter, named[0])
		} else if l.Line > h.Skip {
			break
		}
		text = rest
	}
	skipped := len(head.Text) - len(text)
	l.Dialect = sniff(h.Dialect, text)
	if !head.Last {
		text = text[:cmp.Or(l.Cut(text), len(text))]
	}
	records := l.records(text, l.Line, sampleRecords)
	if len(records) == 0 {
		return nil, diagnostic.Errorf(readcode.NoRows, "is empty")
	}
	if mark := hiddenDelimiter(records); mark != "" && l.Delimiter == NoDelimiter && h.Delimiter == 0 {
		return nil, diagnostic.Errorf(readcode.HiddenDelimiter,
			"seems separated by %q, but inside quotes or by more than one ASCII character", mark).
			WithRemedy("save it as plain CSV, or pass %v", delimiterNoneOption)
	}
	g := newGuesser(records, l.Dialect, h)
	if g.width > draft.MaxColumns {
		return nil, draft.ErrTooWide
	}
	block := g.findHeader()
	first, header := block.mainIndex, block.cells
	if h.IsRow != nil {
		l.isRow = func(cells []string) bool { return h.IsRow(l.Header, cells) }
	}
	if first > 0 {
		l.addNote(diagnostic.Infof(readcode.SkippedLines, "lines above the table, skipped: %d", first))
	}

	rows := records[first:]
	l.Start, l.Line = skipped+rows[0].start, rows[0].line
	if header == nil {
		note := diagnostic.Infof(readcode.InferredLayout, "there is no header, so the columns go by position")
		l.addNote(note.WithPrefix(h.describe(l.Delimiter)).WithOverride(headerOption))
		l.Width = len(rows[0].cells)
		for _, r := range rows {
			if len(r.cells) == l.Width {
				l.Least = max(l.Least, r.lastFilled()+1)
			}
		}
	} else {
		l.addNote(diagnostic.Infof(readcode.InferredLayout, "%sthe header is line %d", h.describe(l.Delimiter), l.Line))
		for _, r := range records[first+1 : block.end] {
			l.addNote(diagnostic.Infof(readcode.SkippedLines, "line %d holds units or more of the header", r.line))
		}
		rows = records[block.end:]
		l.Start = skipped + records[block.end-1].end
		l.Line = 1 + bytes.Count(head.Text[:l.Start], []byte("\n"))
		l.setHeader(header, g.nameColumns(block), g.hasRowNames(header, rows))
	}
	for len(rows) > 0 && (isSummary(rows[len(rows)-1].cells) || isFooter(rows[len(rows)-1].text)) {
		rows = rows[:len(rows)-1]
	}
	l.totalsAreData = slices.ContainsFunc(rows[:max(len(rows)-2, 0)], func(r record) bool { return cell.Total(r.cells[0]) })
	return l, nil
}

func (l *Layout) addNote(note diagnostic.Diagnostic) { l.Notes = append(l.Notes, note) }

// describe words a delimiter that had to be guessed.
func (h Hints) describe(delimiter byte) string {
	names := map[byte]string{',': "commas", ';': "semicolons", '\t': "tabs", '|': "bars", Spaces: "spaces"}
	if h.Delimiter != 0 || delimiter == NoDelimiter {
		return ""
	}
	return "cells are separated by " + names[delimiter] + "; "
}

// setHeader sets the names of the columns, and the cells of the header's line.
func (l *Layout) setHeader(cells, names []string, hasRowNames bool) {
	if hasRowNames {
		l.addNote(diagnostic.Infof(readcode.InferredLayout,
			"each row has one more cell than the header, which is taken as the row's name"))
		cells = append([]string{""}, cells...)
		names = append([]string{""}, names...)
	}
	l.headerCells = cells
	l.Header = names
	l.Width = len(names)
	l.Least = record{cells: names}.lastFilled() + 1
}

// hasRowNames reports whether each row starts with a name that the header leaves out, as R writes them.
func (g *guesser) hasRowNames(header []string, rows []record) bool {
	const minRowCount = 5 // for distinct numbers to be evidence
	rows = slices.DeleteFunc(slices.Clone(rows), func(r record) bool { return len(r.cells) != len(header)+1 && isFooter(r.text) })
	seen := map[string]bool{}
	isCounting, isLabelled, isNumbered, isTrailing := true, true, true, true
	for i, r := range rows {
		name := r.cells[0]
		if len(r.cells) != len(header)+1 || seen[name] {
			return false
		}
		seen[name] = true
		isCounting = isCounting && name == strconv.Itoa(i+1)
		isLabelled = isLabelled && (r.text[0] == '"' || !isPlainNumber(name))
		isNumbered = isNumbered && cell.Digits(name)
		isTrailing = isTrailing && r.cells[len(header)] == ""
	}
	// Bare numbers could also be a named id with another name left out or, among commas, have a decimal comma.
	isNumbered = isNumbered && cell.Fold(header[0]) != "id" && !g.couldHaveDecimalComma(rows)
	switch {
	case isTrailing:
		return false
	case g.known.Has(rowNameColumn):
		return true
	case len(rows) == 1:
		return g.Fits != nil && (rows[0].text[0] == '"' && cell.Digits(rows[0].cells[0]) || isCounting && isNumbered)
	}
	return isLabelled || isCounting && g.Delimiter != ',' || isNumbered && (len(rows) >= minRowCount || g.Fits != nil)
}

// rowNameColumn is the name that draft.Sheet.SetHeader gives to an unnamed first column.
const rowNameColumn = "row"

// couldHaveDecimalComma reports whether rows, split at commas, have no decimal point and always two adjacent runs of digits.
func (g *guesser) couldHaveDecimalComma(rows []record) bool {
	if g.Delimiter != ',' {
		return false
	}
	for _, r := range rows {
		hasPair := false
		for i, s := range r.cells {
			if isPlainNumber(s) && strings.Contains(s, ".") {
				return false
			}
			hasPair = hasPair || i > 0 && cell.Digits(s) && isPlainNumber(r.cells[i-1])
		}
		if !hasPair {
			return false
		}
	}
	return true
}

func (r record) lastFilled() int {
	last := len(r.cells) - 1
	for last >= 0 && r.cells[last] == "" {
		last--
	}
	return last
}

func (r record) isComment() bool { return cell.Comment(r.text) }
