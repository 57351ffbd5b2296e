package delimited

import (
	"bytes"
	"slices"
	"strings"

	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/internal/read/input"
	"github.com/percept/percept/internal/read/readcode"
	"github.com/percept/percept/internal/read/typing"
)

// Lone is the only input of a model, whose new data may be a table or just a value a line.
type Lone struct {
	typing.Field
	expect  []typing.Field
	classes []string
}

// LoneInput returns the only expected field that is neither a target nor an id, or nil.
func LoneInput(expect []typing.Field, classes []string) *Lone {
	var lone *Lone
	for _, f := range expect {
		if f.Target || f.Type == typing.ID {
			continue
		} else if lone != nil {
			return nil
		}
		lone = &Lone{f, expect, classes}
	}
	return lone
}

// IsWords reports whether any line at all could be the input.
func (n *Lone) IsWords() bool { return n.Type == typing.Text || n.Type == typing.Category }

// find is Find for a file that may be plain lines.
func (n *Lone) find(head input.Chunk, h Hints) (*Layout, error) {
	if h.Delimiter != 0 && h.Delimiter != NoDelimiter {
		return Find(head, h)
	}
	table, err := Find(head, h)
	plain := &Layout{Dialect: Dialect{NoDelimiter, h.Quoting}, Width: 1, Least: 1, Line: 1 + h.Skip, blanksAreRows: true, isRow: func([]string) bool { return true }}
	text := pastLines(head.Text, h.Skip)
	lines := Dialect{NoDelimiter, lineQuotes}.records(text, plain.Line, sampleRecords)
	switch {
	case len(lines) == 0:
		return table, err
	case h.Header != No && n.isNamedBy(lines[0].cells) && !isNumbered(lines[1:]):
		h.Delimiter = NoDelimiter
		return Find(head, h)
	case err == nil && n.isNamedBy(table.Header), !n.IsWords() && slices.ContainsFunc(lines, n.isNoValue):
		return table, err
	}
	if h.Delimiter == 0 && (n.IsWords() || n.Type == typing.Number && !n.DecimalComma && n.Thousands != ",") {
		if h.Delimiter, err = n.delimiter(text, h.Quoting); err != nil {
			return nil, err
		} else if h.Delimiter != NoDelimiter {
			return n.findRows(head, h)
		}
	}
	if h.Header == Yes {
		text, plain.Line = text[lines[0].end:], lines[0].line+1
	}
	plain.Start = len(head.Text) - len(text)
	note := diagnostic.Infof(readcode.InferredLayout,
		"no header names the input %s, so each line is one value of it", cell.Quote(n.Name))
	plain.addNote(note.WithOverride(delimiterOption))
	if plain.Quoting == GuessQuotes {
		plain.Quoting, err = quotingOfLines(text, plain.Line)
		return plain, err
	}
	return plain, nil
}

func pastLines(text []byte, lines int) []byte {
	for ; lines > 0 && len(text) > 0; lines-- {
		_, text, _ = bytes.Cut(text, []byte("\n"))
	}
	return text
}

// isNumbered reports whether lines start with the names that R gives to rows.
func isNumbered(lines []record) bool {
	return len(lines) > 0 && (strings.HasPrefix(lines[0].text, `"1" `) || strings.HasPrefix(lines[0].text, "1\t"))
}

// isNamedBy reports whether a header has the input's name, as something more than its position.
func (n *Lone) isNamedBy(header []string) bool {
	return cell.NewNames(header).Find(n.Name) >= 0 && !byPosition(n.expect)
}

// isNoValue reports whether a line cannot be the input, which is not of words.
func (n *Lone) isNoValue(line record) bool {
	s := line.cells[0]
	_, ok := cell.Quantity(s)
	switch n.Type {
	case typing.Date:
		_, ok = cell.Date(s, n.DateOrder == "ymd")
	case typing.Vector:
		_, ok = cell.Vector(nil, s)
	}
	return !ok && !n.IsMissing(s)
}

// findRows is Find for a table whose header, if it has one, does not name the input.
func (n *Lone) findRows(head input.Chunk, h Hints) (*Layout, error) {
	l, err := Find(head, h)
	if err != nil || l.Header != nil {
		return l, err
	}
	l.Notes[len(l.Notes)-1] = l.Notes[len(l.Notes)-1].WithPrefix(Hints{}.describe(l.Delimiter))
	above := input.Chunk{Text: pastLines(head.Text[:l.Start], h.Skip), Line: 1 + h.Skip}
	for number, line := range above.Lines() {
		if !cell.Comment(line) && !strings.HasPrefix(line, "sep=") {
			return nil, input.AtLine(number, diagnostic.Errorf(readcode.AmbiguousTitle,
				"%s is not laid out as the rows below it", cell.Quote(line)).
				WithRemedy("pass %v if it is a title, or %v if each line is one value", skipOption, delimiterNoneOption))
		}
	}
	if top := l.records(head.Text[l.Start:], l.Line, 2); h.Header == 0 && len(top) == 2 && !n.isRow(top[0].cells) && n.isRow(top[1].cells) {
		return nil, input.AtLine(l.Line, diagnostic.Errorf(readcode.AmbiguousHeader,
			"%s neither names the input %s nor is like the rows below it", cell.Quote(top[0].text), cell.Quote(n.Name)).
			WithRemedy("say whether it is a header with %v or %v", headerYesOption, headerNoOption))
	}
	return l, nil
}

// delimiter returns the mark that splits some text into the training table's columns, or NoDelimiter.
func (n *Lone) delimiter(text []byte, quoting Quoting) (byte, error) {
	var doubt error
	for _, mark := range []byte("\t;|, ") {
		records := sniff(Dialect{mark, quoting}, text).records(text, 1, sampleRecords)
		if len(records) == 0 {
			continue
		}
		// Comments say nothing for or against a table, unless the file has little else.
		if rest := slices.DeleteFunc(slices.Clone(records), record.isComment); 2*len(rest) > len(records) {
			records = rest
		}
		width, _ := usualWidth(records)
		rows, tight, targets := 0, 0, map[string]bool{}
		for _, r := range records {
			if mark == Spaces && n.Type == typing.Text && !strings.ContainsAny(r.text, `"'`) {
				continue
			}
			if n.isRow(r.cells) {
				rows++
			}
			// Prose has a space after its marks.
			if len(r.cells) == width && width > 1 && mark != Spaces && strings.Count(r.text, string(mark)) >= width-1+strings.Count(r.text, string(mark)+" ") {
				tight++
				targets[n.targetOf(r.cells)] = true
			}
		}
		regular := tight > 1 && 4*tight > 3*len(records)
		switch {
		case 2*rows > len(records), regular && lineUp(n.expect, width) != nil && (2*rows == len(records) || 2*len(targets) <= tight):
			return mark, nil
		case regular && doubt == nil:
			doubt = diagnostic.Errorf(readcode.AmbiguousColumns,
				"has %d cells a line, separated by %q, that are not like the training table's, and no header names the input %s",
				width, string(mark), cell.Quote(n.Name)).
				WithRemedy("pass %v if each line is one value, or that mark if they are columns", delimiterNoneOption)
		}
	}
	return NoDelimiter, doubt
}

// isRow reports whether cells hold, beside the input, what the training table did.
func (n *Lone) isRow(cells []string) bool {
	fields := lineUpCells(n.expect, cells)
	labelled := slices.ContainsFunc(fields, func(f typing.Field) bool { return f.Target })
	for i, f := range fields {
		isCode := strings.ContainsAny(cells[i], "0123456789") && !strings.Contains(cells[i], " ")
		if f.Target && !n.isTarget(cells[i]) || f.Type == typing.ID && !labelled && !isCode {
			return false
		}
	}
	return len(fields) > 1
}

func (n *Lone) isTarget(s string) bool {
	if _, ok := cell.Quantity(s); cell.Missing(s) || ok && len(n.classes) == 0 {
		return true
	}
	return slices.ContainsFunc(n.classes, func(class string) bool { return strings.EqualFold(class, strings.TrimSuffix(s, ".0")) || class == s })
}

// targetOf returns the first of some cells that is in a target's place, or "".
func (n *Lone) targetOf(cells []string) string {
	if i := slices.IndexFunc(lineUpCells(n.expect, cells), func(f typing.Field) bool { return f.Target }); i >= 0 {
		return cells[i]
	}
	return ""
}

// quotingOfLines tells one column of CSV, whose quoted cells may span lines, from lines that just have quotes in them.
func quotingOfLines(text []byte, line int) (Quoting, error) {
	quoting, spanning := lineQuotes, 0
	for _, r := range (Dialect{NoDelimiter, DoubleQuotes}).records(text, line, sampleRecords) {
		switch quoted := r.cells[0] != r.text; {
		case !quoted && strings.ContainsAny(r.text, `,"`):
			return lineQuotes, nil
		case strings.Contains(r.text, "\n"):
			spanning = r.line
		case strings.Contains(r.text, ","):
			quoting = DoubleQuotes
		}
	}
	if spanning > 0 && quoting == lineQuotes {
		return 0, input.AtLine(spanning, diagnostic.Errorf(readcode.AmbiguousQuotes,
			"a quote opens here and closes on a later line").
			WithRemedy("pass %v if those lines are one value, or %v if each is its own", quoteDoubleOption, quoteNoneOption))
	}
	return quoting, nil
}
