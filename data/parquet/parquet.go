// Package parquet lets package data read Parquet files:
//
//	table, err := data.ReadFile(path, data.Options{Formats: []data.Format{parquet.Format{}}})
//
// Nested fields become columns named by their path, and lists of numbers become vectors.
package parquet

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/parallel"
	"github.com/percept/percept/internal/read/addon"
	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/internal/read/draft"
	"github.com/percept/percept/internal/read/input"
	"github.com/percept/percept/internal/read/readcode"
)

// Format is the data.Format of Parquet files.
type Format struct{}

// Recognize reports whether a file starts as Parquet does.
func (Format) Recognize(start []byte) bool {
	// The fifth byte opens a page or the footer, and tells the file from a header that starts with PAR1.
	return bytes.HasPrefix(start, []byte("PAR1\x15"))
}

// Open is for package data to call.
func (Format) Open(request addon.Request) (content addon.Content, err error) {
	t := &table{Request: request}
	t.pageBudget.limit = request.Limit
	t.listBudget.limit = request.Limit
	if err := guard(t.open); err != nil {
		return content, err
	}
	// Runs of one value take next to no room in the file, so the cells are counted too.
	size := 0.0
	for _, group := range t.file.Metadata().RowGroups {
		for _, chunk := range group.Columns {
			size += float64(max(chunk.MetaData.TotalUncompressedSize, chunk.MetaData.NumValues, group.NumRows, 0))
		}
	}
	if size > float64(t.Limit) {
		return content, input.TooLarge(t.Limit)
	}
	for _, group := range t.file.RowGroups() {
		content.Bytes += t.bytesOf(group)
	}
	content.All, content.Notes = t.parts, t.sheet.Notes
	return content, t.sheet.CheckSize()
}

// guard calls the library, which may panic on a damaged file.
func guard(call func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
		if err != nil && !diagnostic.HasCode(err, readcode.UnpackedLimit) {
			err = diagnostic.Wrapf(err, readcode.CorruptFile, "cannot be read as Parquet, and may be cut or damaged")
		}
	}()
	return call()
}

type table struct {
	addon.Request
	file    *parquet.File
	sheet   draft.Sheet
	leaves  []leaf            // one for each of the sheet's columns
	columns []*parquet.Column // by leaf.index
	scratch []scratch

	pageBudget, listBudget budget
}

func (t *table) open() (err error) {
	if err := checkFooter(t.File); err != nil {
		return err
	}
	t.file, err = parquet.OpenFile(t.File, t.File.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return err
	}
	s := readSchema(t.file, t.IsRequested)
	if len(s.leaves) == 0 {
		return errors.New("it has no columns of plain values or lists")
	}
	if t.sheet.SetHeader(s.names); s.leftOut != nil {
		t.sheet.AddNote(diagnostic.Infof(readcode.SkippedColumns,
			"maps and variants, left out (save their keys as fields): %s", cell.List(s.leftOut)))
	}
	if s.indexNames != nil {
		t.sheet.AddNote(diagnostic.Infof(readcode.SkippedColumns, "pandas' unnamed index, left out: %s", cell.List(s.indexNames)))
	}
	t.columns = s.columns
	t.leaves, t.scratch = s.leaves, make([]scratch, t.Threads)
	return t.applyTimeTypes()
}

// bytesOf returns about how many bytes a row group's cells take, once they are read.
func (t *table) bytesOf(group parquet.RowGroup) (size int64) {
	stored := group.ColumnChunks()
	for _, l := range t.leaves {
		size += 4 * max(stored[l.index].NumValues(), group.NumRows(), 0)
	}
	return size
}

func (t *table) parts(yield func(*draft.Sheet, error) bool) {
	// A part stays in cache, unless it would have less of each column than the library's buffers for it take.
	partBytes := max(1<<20, 4<<10*int64(len(t.leaves)))
	verbatim := cell.NewNames(t.sheet.Names()).FindAll(t.Verbatim)
	cursors := make([]cursor, len(t.leaves))
	maxPartRows := int64(math.MaxInt64)
	if slices.ContainsFunc(t.leaves, func(l leaf) bool { return l.vectorBuilder != nil }) {
		maxPartRows = 1 << 10 // a sparse row may become dense, and far larger than it is in the file
	}
	t.From.Line = 1
	for g, group := range t.file.RowGroups() {
		left := group.NumRows()
		if left <= 0 {
			continue
		}
		stored := &t.file.Metadata().RowGroups[g]
		for i, l := range t.leaves {
			cursors[i] = t.newCursor(l, g)
		}
		perRow := t.bytesOf(group) / left
		for step := min(partBytes/max(perRow, stored.TotalByteSize/left)+1, maxPartRows); left > 0; left -= step {
			err := t.readPart(cursors, int(min(step, left)), step >= left)
			t.sheet.Bytes = t.sheet.Rows * int(perRow)
			for _, i := range verbatim {
				for c, row := t.sheet.Columns[i], 0; row < c.Len(); row++ {
					c.Keep(row, c.Text(row))
				}
			}
			if !yield(&t.sheet, err) || err != nil {
				return
			}
		}
	}
}

func (t *table) newCursor(l leaf, groupIndex int) cursor {
	c := cursor{
		leaf:   l,
		chunk:  t.file.RowGroups()[groupIndex].ColumnChunks()[l.index],
		stored: &t.file.Metadata().RowGroups[groupIndex].Columns[l.index].MetaData,
		column: t.columns[l.index],
		budget: &t.listBudget,
	}
	for _, sparseLeaf := range l.sparseLeaves {
		c.sparseCursors = append(c.sparseCursors, t.newCursor(sparseLeaf, groupIndex))
	}
	return c
}

// readPart replaces the sheet's rows with the next so many, a column at a time on each core.
func (t *table) readPart(cursors []cursor, rows int, last bool) error {
	t.sheet.Reset()
	t.sheet.AddRows(rows, t.From)
	t.From.Line += rows
	failures := make([]error, len(cursors))
	freeScratch := make(chan *scratch, t.Threads)
	for i := range min(t.Threads, len(cursors)) {
		freeScratch <- &t.scratch[i]
	}
	parallel.ForEach(len(cursors), t.Threads, func(i int) {
		taskScratch := <-freeScratch
		defer func() { freeScratch <- taskScratch }()
		failures[i] = guard(func() error {
			c := &cursors[i]
			if c.pages == nil {
				if err := c.open(t.File, &t.pageBudget, taskScratch); err != nil {
					return err
				}
			}
			err := c.read(t.sheet.Columns[i], rows, taskScratch)
			if last && err == nil {
				err = c.finish()
			}
			return err
		})
	})
	return cmp.Or(failures...)
}
