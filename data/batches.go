package data

import (
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/internal/read/draft"
	"github.com/percept/percept/internal/read/readcode"
	"github.com/percept/percept/internal/read/typing"
)

// Batching says how ReadBatches divides a table.
type Batching struct {
	// Whole is about how many bytes may be read as one batch. The first so many settle the columns.
	Whole int64
	// With Shares above 1, only the share of the rows with that number, from 0, is read: whole
	// files if there are enough, and otherwise every so many batches.
	Share, Shares int
}

// ReadBatches is ReadSources for a table of any size. A small one comes as a single batch.
// A larger one comes in many, after one without rows that has the columns and the notes.
// An error ends them.
func ReadBatches(sources []Source, b Batching, options ...Options) iter.Seq2[*Table, error] {
	return func(yield func(*Table, error) bool) {
		if err := b.read(sources, options, func(t *Table) bool { return yield(t, nil) }); err != nil {
			yield(nil, err)
		}
	}
}

func (b Batching) read(sources []Source, options []Options, yield func(*Table) bool) error {
	if b.Shares = max(b.Shares, 1); b.Whole < 1 || b.Share < 0 || b.Share >= b.Shares {
		return diagnostic.SettingErrorf("batching needs a size, and a share from 0 to below their number")
	}
	r, err := newReader(options)
	if err != nil {
		return err
	}
	r.limit = b.Whole
	files, err := r.listFiles(sources, true)
	if err != nil {
		return err
	}
	defer closeFiles(files)
	head, err := r.readFiles(files)
	if err != nil {
		return err
	}
	if !r.cut {
		yield(b.slice(head))
		return nil
	}
	rest := newContinuation(r, head, files[0].Name)
	if !yield(rest.blank) {
		return nil
	}
	stride := b.Shares
	if n := len(files); n >= b.Shares && !r.bare {
		files, stride = files[n*b.Share/b.Shares:n*(b.Share+1)/b.Shares], 1
	}
	for _, file := range files {
		file.LastPass()
	}
	for more, turn := true, 0; len(files) > 0 && more && err == nil; {
		files, err = rest.stream(files, func(t *Table) bool {
			if turn++; (turn-1)%stride == b.Share%stride {
				more = yield(t)
			} else if len(t.Diagnostics) > 0 { // each share has the counts for the whole file
				more = yield(rest.newEmptyBatch(t.Diagnostics...))
			}
			return more
		})
		if isEmptyPart(err) {
			more = yield(rest.newEmptyBatch(newSkippedFileNote(err)))
			err = nil
		}
	}
	return err
}

// slice returns the share of a table that was read whole.
func (b Batching) slice(t *Table) *Table {
	if b.Shares == 1 {
		return t
	}
	var rows []int
	for row := t.Rows() * b.Share / b.Shares; row < t.Rows()*(b.Share+1)/b.Shares; row++ {
		rows = append(rows, row)
	}
	share := t.Select(rows)
	share.addNotes(t.Diagnostics...)
	return share
}

// A continuation reads files with the columns that their first rows showed.
type continuation struct {
	*reader
	blank    *Table // those columns, without rows
	first    string // the file's name
	headRows int
	untyped  []bool // for each column: nothing in those rows told its type
}

func newContinuation(r *reader, head *Table, first string) *continuation {
	c := &continuation{reader: r, blank: head.Select(nil), first: first, headRows: head.Rows()}
	guessed, given := r.typing.Expect == nil, cell.NewNames(slices.AppendSeq(slices.Clone(r.Targets), maps.Keys(r.Types)))
	c.blank.addNotes(head.Diagnostics...)
	fields := make([]typing.Field, len(head.Columns))
	for i, column := range head.Columns {
		f := column.Field
		if _, sparse := column.matrix.(*Sparse); sparse && guessed {
			f.Width = 0 // later rows may reach further
		}
		fields[i] = f.typing()
		c.untyped = append(c.untyped, guessed && f.Type == Category && len(column.levels) == 0 && given.Find(f.Name) < 0 && given.Find(fmt.Sprint(i+1)) < 0)
	}
	r.typing.Expect = fields
	r.subtotals = r.subtotals.Restart()
	return c
}

// newEmptyBatch returns a batch that has notes and no rows.
func (c *continuation) newEmptyBatch(notes ...diagnostic.Diagnostic) *Table {
	batch := *c.blank
	batch.Notes = nil
	batch.Diagnostics = nil
	batch.addNotes(notes...)
	return &batch
}

// stream yields the rows of the first of some files, and returns the rest.
func (c *continuation) stream(files []sourceFile, yield func(*Table) bool) ([]sourceFile, error) {
	defer files[0].Suspend()
	in, rest, err := c.open(files, nil)
	if err != nil {
		return rest, err
	}
	batch := new(draft.Sheet)
	for i := 0; i < len(c.blank.Columns) && in.optionalColumns; i++ {
		batch.Column(c.blank.Columns[i].Name)
	}
	var misfit error
	err = c.streamInto(batch, in, func(t *Table) bool {
		misfit = c.conform(t, in.optionalColumns)
		return misfit == nil && yield(t)
	})
	if misfit != nil {
		err = c.discontinued(files[0].Name, c.first, misfit)
	}
	return rest, err
}

// conform gives a batch the table's columns, in their order.
func (c *continuation) conform(t *Table, optional bool) error {
	places, err := match(c.blank.names(), t.names(), func(int) bool { return true }, func(j int) bool {
		extra := t.Columns[j]
		matters := c.Expect == nil && len(extra.levels) > 0
		if matters && optional {
			t.addNotes(diagnostic.Infof(readcode.SkippedColumns,
				"the key %s is left out, as the first %d rows lack it", cell.Quote(extra.Name), c.headRows))
		}
		return matters && !optional
	})
	if err != nil {
		return err
	}
	columns := make([]*Column, len(places))
	for i, j := range places {
		if columns[i] = t.Columns[j]; c.untyped[i] && slices.ContainsFunc(columns[i].levels, isValue) {
			return diagnostic.Errorf(readcode.UntypedColumn,
				"column %s is empty in the first %d rows, which set the types", cell.Quote(columns[i].Name), c.headRows).
				WithRemedy("give its type with %v", diagnostic.Option("data.Options.Types"))
		}
	}
	t.Columns = columns
	return nil
}

func isValue(word string) bool {
	_, number := cell.Number(word)
	_, date := cell.Date(word, false)
	_, vector := cell.Vector(nil, word)
	return number || date || vector
}
