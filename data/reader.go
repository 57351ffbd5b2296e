package data

import (
	"errors"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/internal/read/delimited"
	"github.com/percept/percept/internal/read/draft"
	"github.com/percept/percept/internal/read/libsvm"
	"github.com/percept/percept/internal/read/readcode"
	"github.com/percept/percept/internal/read/subtotal"
	"github.com/percept/percept/internal/read/typing"
)

// A reader is checked options, and what it has learned about the files.
type reader struct {
	Options
	hints      delimited.Hints
	typing     typing.Options
	spelled    map[string]bool // the folded names of columns that must be read as words
	allSpelled bool
	limit      int64 // about the most bytes to gather, or 0
	cut        bool  // rows were left unread for it
	bare       bool  // the files are arrays, which can only be read together

	hasNestedValues bool // some source can have null objects
	subtotals       subtotal.Filter
	sourceNotes     []diagnostic.Diagnostic // from listFiles
}

// readFiles reads up to the reader's limit.
func (r *reader) readFiles(files []sourceFile) (*Table, error) {
	guessing := r.typing.Expect == nil
	// The first rows suggest how to read the rest. If later ones prove that wrong, start again.
	for {
		sheet, err := r.gather(files)
		switch {
		case guessing && !r.ZeroBased && errors.Is(err, libsvm.ErrZeroIndex):
			r.ZeroBased = true
		case err != nil:
			return nil, err
		case !guessing || !r.learnSpelled(sheet):
			r.handleSubtotals(sheet)
			return r.table(sheet)
		}
	}
}

// learnSpelled reports whether a sheet has columns that lost their spelling by being parsed too soon.
func (r *reader) learnSpelled(sheet *draft.Sheet) bool {
	known := len(r.spelled)
	for _, c := range sheet.Columns {
		if c.Respelled {
			if r.spelled == nil {
				r.spelled = map[string]bool{}
			}
			r.spelled[Fold(c.Name)] = true
		}
	}
	return len(r.spelled) > known
}

func (r *reader) isSpelled(name string) bool {
	return r.allSpelled || r.spelled != nil && r.spelled[Fold(name)]
}

// indexRequestedNames returns the column names that the options mention.
func (r *reader) indexRequestedNames() *cell.Names {
	names := slices.Concat(typing.Names(r.typing.Expect), r.Targets, r.Verbatim)
	return cell.NewNames(slices.AppendSeq(names, maps.Keys(r.Types)))
}

// gather reads files into one sheet.
func (r *reader) gather(files []sourceFile) (all *draft.Sheet, err error) {
	var empty []error
	room := r.room(files)
	seenNotes := map[string]bool{}
	for rest := files; len(rest) > 0 && room > 0; {
		file := rest[0]
		var siblings []string
		if all != nil && !all.Headerless {
			siblings = all.Names()
		}
		var in *opened
		var sheet *draft.Sheet
		if in, rest, err = r.open(rest, siblings); err == nil {
			sheet, err = in.collect(room)
		}
		file.Suspend()
		if isEmptyPart(err) && (all != nil || len(rest) > 0) {
			empty = append(empty, err)
			continue
		} else if err != nil {
			return nil, err
		}
		room -= sheet.Size()
		if len(files) > 1 {
			sheet.Notes = attributeNotes(sheet.Notes, file.Name, seenNotes)
		}
		if all == nil {
			all = sheet
		} else if err := r.join(all, sheet, in.optionalColumns); err != nil {
			return nil, r.discontinued(file.Name, files[0].Name, err)
		}
	}
	r.cut = room <= 0
	all.Notes = append(all.Notes, r.sourceNotes...)
	for _, err := range empty {
		all.AddNote(newSkippedFileNote(err))
	}
	return all, nil
}

// attributeNotes prefixes notes with fileName. It omits those in seen, which earlier files gave, and adds the rest to it.
func attributeNotes(notes []diagnostic.Diagnostic, fileName string, seen map[string]bool) (attributed []diagnostic.Diagnostic) {
	for _, note := range notes {
		if text := note.String(); !seen[text] {
			seen[text] = true
			attributed = append(attributed, note.WithPrefix(fileName+": "))
		}
	}
	return attributed
}

// newSkippedFileNote returns the note for a file that has no rows, as err reports.
func newSkippedFileNote(err error) diagnostic.Diagnostic {
	return diagnostic.Infof(readcode.SkippedFile, "skipped: %v", err)
}

// room returns how many bytes to gather. Files that are sure to pass the limit will be read
// again in batches, so it takes only enough of them to tell the columns' types.
func (r *reader) room(files []sourceFile) int64 {
	const enough = 32 << 20
	if r.limit == 0 {
		return math.MaxInt64
	}
	var size int64
	for _, file := range files {
		size += file.Size()
	}
	if size > r.limit {
		return min(r.limit, enough)
	}
	return r.limit
}

// join appends the rows of another file, which must have the same columns unless they are optional.
func (r *reader) join(all, more *draft.Sheet, optional bool) error {
	expected := cell.NewNames(typing.Names(r.typing.Expect))
	matters := func(c *draft.Column) bool {
		return !optional && !c.Unused() && (r.typing.Expect == nil || expected.Find(c.Name) >= 0)
	}
	names := more.Names()
	places, err := match(all.Names(), names, func(i int) bool { return matters(all.Columns[i]) }, func(j int) bool { return matters(more.Columns[j]) })
	if err != nil {
		return err
	}
	for i, j := range places {
		if j < 0 {
			continue
		}
		names[j] = all.Columns[i].Name
		if v, w := all.Columns[i].Vectors, more.Columns[j].Vectors; v != nil && w != nil && !v.Fits(w) {
			return diagnostic.Errorf(readcode.ColumnMismatch, "its vectors %s are of another width or kind", cell.Quote(names[j]))
		}
	}
	more.SetNames(names)
	all.Notes = append(all.Notes, more.Notes...)
	return all.Append(more)
}

// table settles the types of a sheet, and takes over its memory.
func (r *reader) table(sheet *draft.Sheet) (*Table, error) {
	fields, err := r.settle(sheet)
	if err != nil {
		return nil, err
	}
	return r.newTable(sheet, fields), nil
}

// handleSubtotals removes the subtotals from the rows of files, unless each row must have its prediction.
func (r *reader) handleSubtotals(sheet *draft.Sheet) {
	if !r.Predicting {
		r.subtotals.Apply(sheet, func(name string) bool { return r.Types[name] == Category })
	} else if len(sheet.Columns) > 1 {
		subtotal.ClearLabels(sheet, func(name string) bool {
			index := cell.NewNames(typing.Names(r.typing.Expect)).Find(name)
			return index >= 0 && slices.Contains([]typing.Type{typing.Number, typing.Date}, r.typing.Expect[index].Type)
		})
	}
}

// settle converts the columns of sheet to their types.
func (r *reader) settle(sheet *draft.Sheet) ([]typing.Field, error) {
	if r.hasNestedValues {
		resolveNullObjects(sheet, r.typing.Expect)
	}
	return typing.Settle(sheet, &r.typing)
}

func (r *reader) newTable(sheet *draft.Sheet, fields []typing.Field) *Table {
	t := &Table{Columns: make([]*Column, len(fields)), Target: strings.Join(sheet.Targets, ","), origins: sheet.Origins}
	t.addNotes(sheet.Report()...)
	for i, f := range fields {
		t.Columns[i] = fromDraft(Field{f.Name, Type(f.Type), f.Target, f.Width, Spelling(f.Spelling)}, sheet.Columns[i])
	}
	if len(r.Verbatim) > 0 {
		t.kept = map[string]*Column{}
	}
	for _, name := range r.Verbatim {
		t.kept[name], _ = t.Find(name) // an absent column is for the caller to report
	}
	return t
}
