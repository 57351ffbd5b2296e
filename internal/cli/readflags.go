package cli

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	_ "time/tzdata" // so that zones resolve on a machine without a time zone database

	"github.com/spf13/pflag"

	"github.com/percept/percept/data"
	"github.com/percept/percept/data/parquet"
	"github.com/percept/percept/data/xlsx"
)

// readFlags override what the reader would guess.
type readFlags struct {
	given       data.Options
	types       []string
	maxUnpacked string
}

func (f *readFlags) register(flags *pflag.FlagSet) {
	o := &f.given
	flags.StringSliceVar(&f.types, "type", nil, "`column=type` pairs; the types are number, category, text, date, vector and id")
	flags.StringVar(&o.Encoding, "encoding", "", "the `name` of the text's encoding, such as gbk or windows-1252 (default UTF-8)")
	flags.StringVar(&o.Delimiter, "delimiter", "", "the `character` between cells, or tab, space or none")
	flags.StringVar(&o.Quote, "quote", "", "the `marks` around cells: double, single or none")
	flags.StringVar(&o.Header, "header", "", "whether the table has a header: `yes|no`")
	flags.IntVar(&o.Skip, "skip", 0, "the number of `lines` above the table")
	flags.StringVar(&o.Decimal, "decimal", "", "the decimal `mark`: point or comma")
	flags.StringVar(&o.DateOrder, "date-order", "", "the `order` within dates: dmy, mdy or ymd")
	flags.StringVar(&o.TimeZone, "time-zone", "", "the `zone` of dates, such as Asia/Tokyo or +09:00")
	flags.StringSliceVar(&o.Missing, "missing", nil, "more `spellings` of a missing cell, such as -999")
	flags.StringSliceVar(&o.NotMissing, "not-missing", nil, "usual `spellings` of a missing cell that are levels here, such as NA")
	flags.StringVar(&o.Sheet, "sheet", "", "the `name` or position of a workbook's sheet")
	flags.StringVar(&o.InputFormat, "input-format", "", "the `format` of a text file: csv, jsonl, arff or libsvm")
	flags.BoolVar(&o.ZeroBased, "zero-based", false, "LIBSVM indices start at 0")
	flags.StringVar(&f.maxUnpacked, "max-unpacked", "", "the `size` to which a compressed file may unpack, such as 20G")
}

func (f *readFlags) options() (data.Options, error) {
	o := f.given
	o.Formats, o.Types = []data.Format{parquet.Format{}, xlsx.Format{}}, map[string]data.Type{}
	for _, pair := range f.types {
		at := strings.LastIndexByte(pair, '=')
		if at < 1 {
			return o, fmt.Errorf("--type is %q, but must be like zip=category", pair)
		}
		var t data.Type
		if err := t.UnmarshalText([]byte(pair[at+1:])); err != nil {
			return o, fmt.Errorf("--type: %w", err)
		}
		o.Types[pair[:at]] = t
	}
	if mark, ok := map[string]string{".": "point", ",": "comma"}[o.Decimal]; ok {
		o.Decimal = mark
	}
	if f.maxUnpacked != "" {
		var ok bool
		if o.MaxUnpacked, ok = parseBytes(f.maxUnpacked); !ok {
			return o, fmt.Errorf("--max-unpacked is %q, but must be a size such as 500M or 20G", f.maxUnpacked)
		}
	}
	return o, o.Validate()
}

// parseBytes reads a size such as 4096, 500M or 1.5GiB, in powers of 1024.
func parseBytes(s string) (bytes int64, ok bool) {
	s = strings.TrimSuffix(strings.TrimSuffix(strings.ToUpper(s), "B"), "I")
	scale := 1.0
	for i, suffix := range []string{"K", "M", "G", "T"} {
		if number, found := strings.CutSuffix(s, suffix); found {
			s, scale = number, float64(int64(1)<<(10*(i+1)))
			break
		}
	}
	n, err := strconv.ParseFloat(strings.TrimSpace(s), 64)
	return int64(n * scale), err == nil && n*scale >= 1 && n*scale < 1<<62
}

// readTable reads files as one table; "-" is stdin.
func readTable(paths []string, stdin io.Reader, options data.Options) (*data.Table, error) {
	return data.ReadSources(listSources(paths, stdin), options)
}
