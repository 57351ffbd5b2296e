// Package addon is what passes between package data and the formats that have packages of
// their own, so that a program links only those that it names.
package addon

import (
	"io"

	"github.com/percept/percept/internal/read/draft"
)

// A Request is a file, and the options that bear on it.
type Request struct {
	File     *io.SectionReader
	From     draft.Origin // names the file
	Limit    int64        // on its unpacked size
	Sheet    string
	Verbatim []string
	Threads  int
	// IsRequested reports whether the options or the model name a column.
	IsRequested func(name string) bool
	// IsLegacy is cell.Spelling.Legacy of the expected fields.
	IsLegacy bool
}

// Content is what a format finds in a file.
type Content struct {
	draft.Parts
	// Cells, if it is set, stands for the rows. It is a spreadsheet as tab-separated text without
	// quotes, in which titles, headers and totals are found as in any text.
	Cells io.Reader
}
