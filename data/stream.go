package data

import (
	"io"
	"iter"

	"github.com/percept/percept/internal/read/draft"
	"github.com/percept/percept/internal/read/typing"
)

// A batch ends at the first part that brings it to either size.
const (
	batchRows  = 1024
	batchBytes = 4 << 20
)

// Stream reads a table from r in batches of rows, in order; an error ends them. It takes constant
// memory, but for workbooks, arrays in Fortran order, and Parquet or .npz from a pipe.
// Without Options.Expect, the first batch settles the columns for the rest. The first batch
// has the notes on the layout, and the last the counts.
func Stream(r io.Reader, name string, options ...Options) iter.Seq2[*Table, error] {
	return StreamSources([]Source{{Name: name, Reader: r}}, options...)
}

// StreamSources is Stream for the files of sources, one after another. Each batch has the columns
// of its own file. Among several files, one without rows is skipped.
func StreamSources(sources []Source, options ...Options) iter.Seq2[*Table, error] {
	return func(yield func(*Table, error) bool) {
		reader, err := newReader(options)
		if err == nil {
			err = reader.streamSources(sources, func(t *Table) bool { return yield(t, nil) })
		}
		if err != nil {
			yield(nil, err)
		}
	}
}

func (r *reader) streamSources(sources []Source, yield func(*Table) bool) error {
	files, err := r.listFiles(sources, false)
	if err != nil {
		return err
	}
	defer closeFiles(files)
	r.allSpelled = r.typing.Expect == nil // there is no going back to read a column again
	hasRows := false
	isActive := true
	for i := 0; i < len(files) && isActive; i++ {
		in, _, err := r.open(files[i:i+1], nil)
		if err == nil {
			err = r.streamInto(new(draft.Sheet), in, func(t *Table) bool {
				t.addNotes(r.sourceNotes...)
				r.sourceNotes = nil
				hasRows = true
				isActive = yield(t)
				return isActive
			})
		}
		files[i].Close()
		if isEmptyPart(err) && (hasRows || i < len(files)-1) {
			r.sourceNotes = append(r.sourceNotes, newSkippedFileNote(err))
		} else if err != nil {
			return err
		}
	}
	return nil
}

// streamInto yields the rows of a file. batch has no rows, and may have columns.
func (r *reader) streamInto(batch *draft.Sheet, in *opened, yield func(*Table) bool) error {
	batch.Notes = in.Notes
	for part, err := range in.All {
		if err != nil {
			return in.locate(err)
		}
		if part.Rows > 0 && len(batch.Columns) > 0 && (batch.Rows >= batchRows || batch.Rows > 0 && batch.Bytes >= batchBytes) {
			fields, err := r.settleBatch(batch)
			if err != nil {
				return err
			}
			next := batch.Successor()
			if !yield(r.newTable(batch, fields)) {
				return nil
			}
			batch = next
		}
		if err := batch.Append(part); err != nil {
			return in.locate(err)
		}
	}
	if batch.Rows == 0 || len(batch.Columns) == 0 {
		return in.locate(errNoRows)
	}
	fields, err := r.settleBatch(batch)
	if err == nil {
		yield(r.newTable(batch, fields))
	}
	return err
}

// settleBatch is settle for one of several batches. The first one's fields are expected of the rest.
func (r *reader) settleBatch(batch *draft.Sheet) ([]typing.Field, error) {
	r.handleSubtotals(batch)
	fields, err := r.settle(batch)
	if r.typing.Expect == nil {
		r.typing.Expect = fields
	}
	return fields, err
}
