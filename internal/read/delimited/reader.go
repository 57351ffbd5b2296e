package delimited

import (
	"iter"
	"slices"
	"strings"

	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/internal/read/draft"
	"github.com/percept/percept/internal/read/input"
	"github.com/percept/percept/internal/read/readcode"
	"github.com/percept/percept/internal/read/subtotal"
	"github.com/percept/percept/internal/read/typing"
)

// Options say how to read one file.
type Options struct {
	Hints
	From     draft.Origin // names the file
	Points   draft.Points
	Typing   *typing.Options
	Verbatim []string
	Spelled  func(name string) bool // the columns to keep as words
	Siblings []string               // the columns of the files that this one continues

	Predicting bool // every line that could be a row of the expected table is one
	Lone       *Lone
}

// ErrOnlyHeader is the error for a file without rows.
var ErrOnlyHeader = diagnostic.Errorf(readcode.OnlyHeader, "has a header and no rows").
	WithRemedy("if that line is a row, pass %v", headerNoOption)

// A Reader parses the chunks of one file.
type Reader struct {
	layout   *Layout
	blank    draft.Sheet // the columns, without rows
	rules    []typing.Rule
	verbatim []int
	from     draft.Origin
}

// Open studies the head of a text, and leaves the text at the first row.
func Open(text *input.Text, head input.Chunk, o Options) (r *Reader, notes []diagnostic.Diagnostic, err error) {
	expect := o.Typing.Expect
	o.Names = slices.Concat(o.Typing.Targets, o.Siblings)
	if expect != nil {
		o.Names, o.Fits = typing.Names(expect), func(cells []string) (bool, bool) { return fits(cells, lineUpCells(expect, cells)) }
		if o.Predicting {
			o.IsRow = func(header, cells []string) bool { return answerable(expect, header, cells) }
		}
	}
	if len(o.Names) > 0 && slices.Equal(o.Names, positions(len(o.Names))) {
		o.Names = nil
	}
	find := Find
	if o.Lone != nil {
		find = o.Lone.find
	}
	l, err := find(head, o.Hints)
	if err != nil {
		return nil, nil, err
	}
	l.Verbatim = len(o.Verbatim) > 0
	r = &Reader{layout: l, from: o.From}
	if r.blank.Points = o.Points; l.Delimiter == ';' {
		r.blank.Points = draft.PointsDoubtful
	}
	r.name(expect, o.Siblings)
	sample := input.Chunk{Text: head.Text[l.Start:], Line: l.Line, Last: head.Last}
	if !head.Last {
		sample.Text = sample.Text[:l.Cut(sample.Text)]
	}
	if err := r.plan(sample, o); err != nil {
		return nil, nil, err
	}
	text.Skip(l.Start)
	text.Cut = l.Cut
	return r, append(l.Notes, r.blank.Notes...), nil
}

// name names the columns. Without a header they are the expected ones, by position.
func (r *Reader) name(expect []typing.Field, siblings []string) {
	l := r.layout
	names := l.Header
	if r.blank.Headerless = names == nil; names == nil || byPosition(expect) {
		names = slices.Concat(positions(l.Least), make([]string, l.Width-l.Least))
		for _, width := range []int{l.Least, l.Width} {
			if fields := lineUp(expect, width); fields != nil {
				copy(names, typing.Names(fields))
			} else if len(siblings) == width {
				copy(names, siblings)
			}
		}
	}
	r.blank.SetHeader(names)
}

// wordRule keeps the cells of a column as they are written.
var wordRule = typing.Rule{Field: typing.Field{Type: typing.Category}}

// plan chooses the rules by reading a sample as words.
func (r *Reader) plan(sample input.Chunk, o Options) error {
	r.rules = slices.Repeat([]typing.Rule{wordRule}, r.layout.Width)
	var first part
	if err := r.parse(&first, sample); err != nil {
		return err
	}
	if first.Rows == 0 && sample.Last {
		return ErrOnlyHeader
	}
	rules, err := typing.Plan(&first.Sheet, o.Typing, o.Spelled)
	r.rules, r.verbatim = rules, cell.NewNames(r.blank.Names()).FindAll(o.Verbatim)
	return err
}

// Parts yields the rows of each chunk of the text, in a sheet that is valid until the next.
func (r *Reader) Parts(text *input.Text, threads int) iter.Seq2[*draft.Sheet, error] {
	return func(yield func(*draft.Sheet, error) bool) {
		for p, err := range input.Parse(text, threads, r.parse) {
			if !yield(&p.Sheet, err) {
				return
			}
		}
	}
}

// A part is the rows of one chunk, and the memory that is reused for the next.
type part struct {
	draft.Sheet
	splitter splitter
	filler   typing.Filler
}

// parse replaces the rows of a part with those of a chunk.
func (r *Reader) parse(p *part, chunk input.Chunk) error {
	if p.Reset(); p.Columns == nil {
		p.Points, p.Headerless = r.blank.Points, r.blank.Headerless
		for _, c := range r.blank.Columns {
			p.Columns = append(p.Columns, &draft.Column{Name: c.Name, Unnamed: c.Unnamed})
		}
	}
	p.Bytes = len(chunk.Text)
	g, err := p.splitter.split(r.layout, chunk, &p.Sheet, r.from)
	if err != nil || p.Rows == 0 {
		return err
	}
	var first *typing.CellError
	for i, c := range p.Columns {
		err := p.filler.Fill(c, &r.rules[i], g, i)
		if err != nil && subtotal.IsLabel(err.Cell) || subtotal.IsLabel(c.Unparsed.FirstText) {
			// The column is converted after its subtotals are handled.
			c.Reset()
			err = p.filler.Fill(c, &wordRule, g, i)
		}
		if err != nil && (first == nil || err.Row < first.Row) {
			first = err
		}
	}
	if first != nil {
		return first.At(p.Origins)
	}
	for _, i := range r.verbatim {
		for row := range p.Rows {
			p.Columns[i].Keep(row, strings.TrimSuffix(g.At(row, i), "\r"))
		}
	}
	return nil
}
