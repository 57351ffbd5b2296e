// Package xlsx lets package data read Excel workbooks:
//
//	table, err := data.ReadFile(path, data.Options{Formats: []data.Format{xlsx.Format{}}})
//
// It reads the first visible sheet that holds a table, or the one that Options.Sheet names.
// Numbers come in full, however they are displayed, and formulas as their saved results.
package xlsx

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/read/addon"
	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/internal/read/input"
	"github.com/percept/percept/internal/read/readcode"
)

// Format is the data.Format of .xlsx and .xlsm files.
type Format struct{}

// Recognize reports whether a file starts as a zip archive does.
func (Format) Recognize(start []byte) bool { return bytes.HasPrefix(start, []byte("PK\x03\x04")) }

// Open is for package data to call.
func (Format) Open(request addon.Request) (content addon.Content, err error) {
	archive, err := input.Unzip(request.File, request.Limit)
	if err != nil {
		return content, err
	}
	book, err := openWorkbook(archive)
	if err != nil {
		return content, err
	}
	book.isLegacy = request.IsLegacy
	var chosen sheet
	if request.Sheet != "" {
		chosen, err = book.find(request.Sheet)
	} else {
		chosen, content.Notes = book.firstTable()
	}
	if err != nil {
		return content, err
	}
	rows := &rowReader{workbook: book}
	if content.Cells, err = rows.tabulate(chosen, request.Limit); rows.unsaved > 0 {
		content.Notes = append(content.Notes, diagnostic.Infof(readcode.Count,
			"formulas with no saved result, read as missing (save the workbook from a spreadsheet program): %d", rows.unsaved))
	}
	return content, err
}

// find returns the sheet of that name or position.
func (b *workbook) find(asked string) (sheet, error) {
	i := cell.NewNames(namesOf(b.sheets)).Find(asked)
	if position, err := strconv.Atoi(asked); i < 0 && err == nil && position <= len(b.sheets) {
		i = position - 1
	}
	if i < 0 {
		return sheet{}, diagnostic.Errorf(readcode.UnknownSheet,
			"there is no sheet %s; the sheets are %s", cell.Quote(asked), cell.List(namesOf(b.sheets)))
	}
	return b.sheets[i], nil
}

// firstTable returns the first visible sheet that holds a table, or else that holds anything.
func (b *workbook) firstTable() (_ sheet, notes []diagnostic.Diagnostic) {
	var tables, others []sheet
	seen := map[string]bool{} // so that a false list of sheets cannot have one part read many times
	for _, s := range b.sheets {
		if s.State != "" && s.State != "visible" || seen[s.part] {
			continue
		}
		seen[s.part] = true
		if filled, tabular := b.glance(s); tabular {
			tables = append(tables, s)
		} else if filled {
			others = append(others, s)
		}
	}
	sheets := slices.Concat(tables, others)
	if len(sheets) > 1 {
		note := diagnostic.Infof(readcode.SelectedSheet,
			"read the sheet %s, and not %s", cell.Quote(sheets[0].Name), cell.List(namesOf(sheets[1:])))
		notes = append(notes, note.WithOverride("data.Options.Sheet"))
	}
	return append(sheets, b.sheets[0])[0], notes
}

// glance reports whether a sheet has any cell, and whether it has two rows of several. One that
// is damaged counts as a table, so that another is not read in its place.
func (b *workbook) glance(s sheet) (filled, tabular bool) {
	wide := 0
	for row, err := range (&rowReader{workbook: b}).of(s) {
		if filled = true; len(row.cells) > 1 {
			wide++
		}
		if wide == 2 || err != nil {
			return true, true
		}
	}
	return filled, false
}

func namesOf(sheets []sheet) []string {
	names := make([]string, len(sheets))
	for i, s := range sheets {
		names[i] = s.Name
	}
	return names
}
