package data

import (
	"cmp"
	"runtime"
	"slices"
	"strings"

	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/internal/read/delimited"
	"github.com/percept/percept/internal/read/input"
	"github.com/percept/percept/internal/read/libsvm"
	"github.com/percept/percept/internal/read/typing"
)

// Options overrides what the reader would guess. The zero value of each field leaves it to guess.
type Options struct {
	// InputFormat is the format of a text file: "csv", "jsonl", "arff" or "libsvm".
	InputFormat string
	// Formats are more formats to recognise, such as parquet.Format and xlsx.Format.
	Formats []Format
	// Encoding names the encoding of text that is not UTF-8 and has no byte-order mark.
	Encoding string
	// Sheet is the name or 1-based position of a workbook's sheet.
	Sheet string

	// Delimiter is one ASCII character, "tab", "space" for any run of spaces, or "none".
	Delimiter string
	// Quote is "double", "single" or "none".
	Quote string
	// Header is "yes" or "no".
	Header string
	// Skip is the number of lines above the table.
	Skip int

	// Decimal is the decimal mark: "point" or "comma".
	Decimal string
	// DateOrder is "dmy", "mdy" or "ymd".
	DateOrder string
	// TimeZone is the zone of dates, such as "Asia/Tokyo" or "+09:00". Times with another offset are converted
	// to it. A field of Expect that has a zone keeps its own.
	TimeZone string
	// Missing are more spellings of a missing cell, such as "-999".
	Missing []string
	// NotMissing are usual spellings of a missing cell that are levels here, such as "NA".
	NotMissing []string
	// ZeroBased says that LIBSVM indices start at 0, though the file may not show it.
	ZeroBased bool

	// Types sets the types of columns, by name or 1-based position.
	Types map[string]Type
	// Targets are the columns to be predicted, by name or 1-based position. Each is read as
	// numbers or as a category.
	Targets []string
	// KeepIDs turns off the guessing of ids.
	KeepIDs bool

	// Expect is the fields of a training table, in its order, and takes the place of Types,
	// Targets and all guessing of types. A column that matches a field by name, as Table.Find
	// matches, gets that field; without a header, columns match by position, and the targets
	// and then the ids may be left out. Absent fields are no error, and other columns are read
	// as categories.
	Expect []Field
	// Predicting, with Expect, says that each row is owed an answer. No line that could be a row is
	// then skipped as a title, a comment, units or totals, and a lone input may come as plain lines.
	Predicting bool
	// Classes are those of the expected target. They tell labelled rows from plain lines.
	Classes []string
	// Verbatim names the columns for Table.Verbatim.
	Verbatim []string

	// MaxUnpacked is the size in bytes to which a compressed file may unpack. By default it is
	// 250 times the file's size, and at least 32 MiB.
	MaxUnpacked int64
	// Threads is how many goroutines parse at once; by default, GOMAXPROCS. It never changes the result.
	Threads int
}

// Validate reports the first option that has no meaning.
func (o Options) Validate() error {
	if _, err := input.Decoder(o.Encoding); err != nil {
		return err
	}
	_, err := newReader([]Options{o})
	return err
}

// newReader checks options, and puts them in the forms that the parsers take.
func newReader(options []Options) (*reader, error) {
	r := new(reader)
	if len(options) > 1 {
		return nil, diagnostic.SettingErrorf("give at most one data.Options")
	} else if len(options) == 1 {
		r.Options = options[0]
	}
	var err error
	choose := func(option diagnostic.Option, value string, choices ...string) int {
		i := slices.Index(choices, value)
		if i < 0 && value != "" && err == nil {
			err = diagnostic.SettingErrorf("%v is %s, but must be one of %s", option, cell.Quote(value), cell.List(choices))
		}
		return i + 1
	}
	choose("data.Options.InputFormat", r.InputFormat, "csv", "jsonl", "arff", "libsvm")
	choose("data.Options.DateOrder", r.DateOrder, "dmy", "mdy", "ymd")
	r.hints = delimited.Hints{Skip: r.Skip, Header: delimited.Answer(choose("data.Options.Header", r.Header, "yes", "no"))}
	r.hints.Quoting = delimited.Quoting(choose("data.Options.Quote", r.Quote, "double", "single", "none"))
	if len(r.Delimiter) == 1 && r.Delimiter[0] < 0x80 && !strings.ContainsAny(r.Delimiter, "\"\r\n\x00") {
		r.hints.Delimiter = r.Delimiter[0]
	} else if named := map[string]byte{"tab": '\t', `\t`: '\t', "space": delimited.Spaces, "none": delimited.NoDelimiter}; r.Delimiter != "" {
		if r.hints.Delimiter = named[r.Delimiter]; r.hints.Delimiter == 0 {
			return nil, diagnostic.SettingErrorf("%v is %s, but must be one ASCII character, tab, space or none",
				diagnostic.Option("data.Options.Delimiter"), cell.Quote(r.Delimiter))
		}
	}
	r.typing = typing.Options{
		Decimal: cell.Convention(choose("data.Options.Decimal", r.Decimal, "point", "comma")), DateOrder: r.DateOrder,
		Missing: r.Missing, NotMissing: r.NotMissing, Targets: r.Targets, KeepIDs: r.KeepIDs,
	}
	if err != nil {
		return nil, err
	}
	if r.TimeZone != "" {
		location, err := cell.LoadLocation(r.TimeZone)
		if err != nil {
			return nil, diagnostic.SettingErrorf("%v is %s, but must be a name such as Asia/Tokyo or an offset such as +09:00",
				diagnostic.Option("data.Options.TimeZone"), cell.Quote(r.TimeZone))
		}
		r.typing.Zone = cell.NewZone(location)
	}
	if r.Skip < 0 || r.MaxUnpacked < 0 || r.Threads < 0 {
		return nil, diagnostic.SettingErrorf("%v, %v and %v cannot be negative",
			diagnostic.Option("data.Options.Skip"), input.MaxUnpackedOption, diagnostic.Option("data.Options.Threads"))
	}
	const mostThreads = 64 // more would only hold more chunks in memory
	r.Threads = min(cmp.Or(r.Threads, runtime.GOMAXPROCS(0)), mostThreads)
	r.typing.Threads = r.Threads
	return r, r.setTypes()
}

// isLegacy reports whether the expected fields are those of a model that was saved without units and zones.
func (r *reader) isLegacy() bool {
	return slices.ContainsFunc(r.Expect, func(f Field) bool { return f.Spelling.Legacy })
}

func (r *reader) setTypes() error {
	if len(r.Types) > 0 {
		r.typing.Types = map[string]typing.Type{}
	}
	for name, t := range r.Types {
		if r.typing.Types[name] = typing.Type(t); t > ID {
			return diagnostic.SettingErrorf("column %s is given the unknown %s", cell.Quote(name), t)
		}
	}
	r.typing.Expect = slices.Grow(r.typing.Expect, len(r.Expect))
	for _, f := range r.Expect {
		if f.Type > ID || f.Width < 0 || f.Width > libsvm.MaxIndex+1 || f.Spelling.Digits > typing.MaxDigits {
			return diagnostic.SettingErrorf("the expected column %s has an impossible type or width", cell.Quote(f.Name))
		}
		r.ZeroBased = r.ZeroBased || f.Spelling.ZeroBased
		r.typing.Expect = append(r.typing.Expect, f.typing())
	}
	return nil
}
