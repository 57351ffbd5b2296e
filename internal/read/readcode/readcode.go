// Package readcode declares the diagnostic codes of package data and its readers.
// They are in one package because most of them apply to several file formats.
package readcode

import "github.com/percept/percept/internal/diagnostic"

// Codes of errors in a file as a whole.
const (
	NoRows            diagnostic.Code = "no-rows"
	OnlyHeader        diagnostic.Code = "only-header"
	CorruptFile       diagnostic.Code = "corrupt-file" // truncated, or inconsistent with its own metadata
	UnsupportedFormat diagnostic.Code = "unsupported-format"
	FormatNotEnabled  diagnostic.Code = "format-not-enabled" // absent from data.Options.Formats
	UnpackedLimit     diagnostic.Code = "unpacked-limit"     // exceeds data.Options.MaxUnpacked
	SizeLimit         diagnostic.Code = "size-limit"         // exceeds a fixed limit
	UnknownSheet      diagnostic.Code = "unknown-sheet"
	InvalidLabels     diagnostic.Code = "invalid-labels" // of an array
	ColumnMismatch    diagnostic.Code = "column-mismatch"
)

// Codes of errors in the encoding or the layout of text.
const (
	NotText          diagnostic.Code = "not-text"
	InvalidUTF8      diagnostic.Code = "invalid-utf8"
	WrongEncoding    diagnostic.Code = "wrong-encoding" // invalid in data.Options.Encoding
	HiddenDelimiter  diagnostic.Code = "hidden-delimiter"
	AmbiguousColumns diagnostic.Code = "ambiguous-columns"
	AmbiguousHeader  diagnostic.Code = "ambiguous-header"
	AmbiguousTitle   diagnostic.Code = "ambiguous-title"
	AmbiguousQuotes  diagnostic.Code = "ambiguous-quotes"
	RaggedRow        diagnostic.Code = "ragged-row"
	InvalidSyntax    diagnostic.Code = "invalid-syntax" // of ARFF or LIBSVM
	ZeroIndex        diagnostic.Code = "zero-index"
)

// Codes of errors in a cell.
const (
	NotNumber       diagnostic.Code = "not-number"
	AmbiguousNumber diagnostic.Code = "ambiguous-number"
	UnexpectedUnit  diagnostic.Code = "unexpected-unit" // the column has no unit
	WrongUnit       diagnostic.Code = "wrong-unit"      // the column has another unit
	WrongScale      diagnostic.Code = "wrong-scale"     // a fraction among percentage points, or the reverse
	AmbiguousClass  diagnostic.Code = "ambiguous-class"
	NotDate         diagnostic.Code = "not-date"
	AmbiguousDate   diagnostic.Code = "ambiguous-date"
	WrongDateOrder  diagnostic.Code = "wrong-date-order"
	NotVector       diagnostic.Code = "not-vector"
	WrongWidth      diagnostic.Code = "wrong-width"
	MostlyMissing   diagnostic.Code = "mostly-missing"
)

// Codes of errors in a table or its columns.
const (
	UnknownColumn diagnostic.Code = "unknown-column"
	UntypedColumn diagnostic.Code = "untyped-column"
	InvalidTable  diagnostic.Code = "invalid-table"
)

// Codes of notes.
const (
	InferredLayout diagnostic.Code = "inferred-layout"
	InferredType   diagnostic.Code = "inferred-type"
	InferredFormat diagnostic.Code = "inferred-format" // of a column's cells: unit, date order or Boolean literals
	SelectedSheet  diagnostic.Code = "selected-sheet"
	RenamedColumn  diagnostic.Code = "renamed-column"
	SkippedColumns diagnostic.Code = "skipped-columns"
	SkippedLines   diagnostic.Code = "skipped-lines"
	SkippedFile    diagnostic.Code = "skipped-file"
	Count          diagnostic.Code = "count" // of rows, cells or columns that were skipped or converted
)
