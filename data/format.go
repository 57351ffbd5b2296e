package data

import (
	"bytes"
	"strings"

	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/read/addon"
	"github.com/percept/percept/internal/read/readcode"
)

// A Format is a kind of file whose reader is a package of its own, so that programs that have no
// use for it stay small: parquet.Format or xlsx.Format. Name it in Options.Formats.
type Format interface {
	// Recognize reports whether a file that starts with these bytes is of this format.
	Recognize(start []byte) bool
	// Open is for package data to call.
	Open(addon.Request) (addon.Content, error)
}

const zipMagic = "PK\x03\x04"

// signatureLength is the number of leading bytes that identify a format.
const signatureLength = 64

const formatsOption diagnostic.Option = "data.Options.Formats"

// unsupportedFormats are the well-known binary formats that have no reader.
var unsupportedFormats = []struct{ magic, message, remedy string }{
	{magic: "\xd0\xcf\x11\xe0", message: "is an old or an encrypted Excel workbook", remedy: "save it as .xlsx or CSV"},
	{magic: "\xfd7zXZ", message: "is packed with xz", remedy: "unpack it, or pipe it through xzcat"},
	{magic: "ARROW1\x00", message: "is an Arrow or Feather file", remedy: "save it as Parquet"},
	{magic: "PARE\x15", message: "is an encrypted Parquet file", remedy: "decrypt it first"},
	{magic: "\x89HDF", message: "is an HDF5 file", remedy: "save the table as Parquet, .npz or CSV"},
	{magic: "SQLite format 3", message: "is an SQLite database", remedy: "export a table as CSV"},
	{magic: "<stata_dta>", message: "is a Stata file", remedy: stataRemedy},
	// Before Stata 13: the release number, the byte order and the file type.
	{magic: "?\x01\x01\x00", message: "is a Stata file", remedy: stataRemedy},
	{magic: "?\x02\x01\x00", message: "is a Stata file", remedy: stataRemedy},
	{magic: "$FL2@(#)", message: "is an SPSS file", remedy: spssRemedy},
	{magic: "$FL3@(#)", message: "is an SPSS file", remedy: spssRemedy},
	{magic: strings.Repeat("?", 40) + "ASCII SPSS PORT FILE", message: "is an SPSS portable file", remedy: spssRemedy},
	{magic: strings.Repeat("\x00", 12) + "\xc2\xea\x81", message: "is a SAS file", remedy: sasRemedy},
	{magic: "HEADER RECORD*******LIB", message: "is a SAS transport file", remedy: sasRemedy},
	{magic: "**COMPRESSED** ", message: "is a SAS transport file", remedy: sasRemedy},
	{magic: "X\n\x00\x00\x00", message: "is an R data file", remedy: rRemedy},
	{magic: "RDX?\nX\n", message: "is an R data file", remedy: rRemedy},
	{magic: "Obj\x01", message: "is an Avro file", remedy: "save it as Parquet"},
}

const (
	stataRemedy = "save it as CSV with export delimited, or convert it with pandas.read_stata"
	spssRemedy  = "save it as CSV from SPSS, or convert it with pyreadstat"
	sasRemedy   = "save it as CSV with PROC EXPORT, or convert it with pandas.read_sas"
	rRemedy     = "save it with write.csv"
)

// hasMagic reports whether start begins with magic, in which "?" matches any byte.
func hasMagic(start []byte, magic string) bool {
	for i := range len(magic) {
		if i == len(start) || magic[i] != '?' && magic[i] != start[i] {
			return false
		}
	}
	return true
}

// checkSupportedFormat returns an error if start is the signature of a binary format that package data alone cannot read.
func checkSupportedFormat(start []byte) error {
	switch {
	case bytes.HasPrefix(start, []byte(zipMagic)):
		return diagnostic.Errorf(readcode.FormatNotEnabled, "is a zip archive").
			WithRemedy("unpack it or, if it is a workbook, add xlsx.Format to %v", formatsOption)
	case bytes.HasPrefix(start, []byte("PAR1\x15")):
		return diagnostic.Errorf(readcode.FormatNotEnabled, "is a Parquet file").
			WithRemedy("add parquet.Format to %v", formatsOption)
	}
	for _, format := range unsupportedFormats {
		if hasMagic(start, format.magic) {
			return diagnostic.Errorf(readcode.UnsupportedFormat, "%s", format.message).WithRemedy("%s", format.remedy)
		}
	}
	return nil
}
