package data_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/read/readcode"
	"github.com/percept/percept/internal/read/readtest"
)

// writeFiles creates files, given as contents by path, in a temporary working directory.
func writeFiles(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for path, content := range files {
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestDirectoryIsTableWithPartitionColumns(t *testing.T) {
	writeFiles(t, map[string]string{
		"run=7/t/year=2023/city=S%C3%A3o%20Paulo%2FSP/part-0.csv":      "x,y\n1.5,a\n2.5,b\n",
		"run=7/t/year=2023/city=S%C3%A3o%20Paulo%2FSP/.part-0.csv.crc": "\x01",
		"run=7/t/year=2023/city=50%/part-0.jsonl":                      `{"x": 0.5, "y": "b"}`,
		"run=7/t/year=2024/city=__HIVE_DEFAULT_PARTITION__/part-0.csv": "y,x\na,3.5\n",
		"run=7/t/year=2024/city=Oslo/part-0.csv":                       "x,y\n",
		"run=7/t/_SUCCESS":                                             "{}",
		"run=7/t/_temporary/0/part-0.csv":                              "x,y\n9,c\n",
	})
	const expected = "x number 0.5|1.5|2.5|3.5; y category b|a|b|a; year number 2023|2023|2023|2024; " +
		"city category 50%|São Paulo/SP|São Paulo/SP|"
	for _, pattern := range []string{"run=7/t", "run=7/t/*", "run=7/t/year=*/*/*"} {
		paths, _ := filepath.Glob(pattern)
		table, err := data.ReadFiles(paths)
		readtest.Check(t, table, err, expected)
		readtest.Mentions(t, strings.Join(table.Notes, "\n"), "metadata files, skipped ... has a header and no rows")
	}
	sources := []data.Source{{Name: "run=7/t"}}
	table, err := data.Join(data.ReadBatches(sources, data.Batching{Whole: 250}))
	readtest.Check(t, table, err, expected)

	var cities []string
	for batch, err := range data.StreamSources(sources, data.Options{Expect: []data.Field{{Name: "x"}, {Name: "year"}}}) {
		if err != nil {
			t.Fatal(err)
		}
		cities = append(cities, readtest.Cells(batch.Columns[3])...)
	}
	if actual := strings.Join(cities, "|"); !strings.HasSuffix(expected, "category "+actual) {
		t.Errorf("the streamed cities are %s", actual)
	}
}

func TestPartitionColumnRules(t *testing.T) {
	writeFiles(t, map[string]string{
		"t/k=01/a.csv": "1.5,a\n2.5,b\n", "t/k=02/a.csv": "3.5,a\n",
		"stored/k=1/a.csv": "k,x\nown,1\n", "single/k=a/a.csv": "x\n5\n",
		"delta/_delta_log/0.json": "{}", "delta/a.csv": clean, "empty/_SUCCESS": "",
	})
	fields := []data.Field{{Name: "1"}, target("2"), {Name: "k", Type: data.Category}}
	const firstFile = "1 number 1.5|2.5; 2 category a|b"
	for _, c := range []struct {
		path, expected string
		options        data.Options
	}{
		{path: "t/k=01/a.csv", expected: firstFile},
		{path: "t/k=01/a.csv", options: predicting("", fields...), expected: firstFile + "; k category 01|01"},
		{
			path: "t", options: data.Options{Types: map[string]data.Type{"k": data.Number}},
			expected: "1 number 1.5|2.5|3.5; 2 category a|b|a; k number 1|1|2",
		},
		{path: "stored", expected: "k category own; x number 1"},
		{path: "single", expected: "x number 5; k category a"},
		{path: "delta", expected: readtest.ExpectError(readcode.UnsupportedFormat, "delta", "Delta Lake")},
		{path: "empty", expected: readtest.ExpectError(readcode.NoRows, "empty")},
	} {
		table, err := data.ReadFile(c.path, c.options)
		readtest.Check(t, table, err, c.expected)
	}
}

func TestUnsupportedFormatsAreNamed(t *testing.T) {
	for start, name := range map[string]string{
		"<stata_dta><header><release>118": "Stata", "\x72\x02\x01\x00\x03\x00": "Stata",
		"$FL2@(#) IBM SPSS": "SPSS", "$FL3@(#) IBM SPSS": "SPSS",
		strings.Repeat("\x00", 12) + "\xc2\xea\x81\x60": "SAS", "HEADER RECORD*******LIBRARY HEADER": "SAS",
		"X\n\x00\x00\x00\x03": "R data",
	} {
		table, err := read(start + "\xff\x00")
		readtest.Check(t, table, err, readtest.ExpectError(readcode.UnsupportedFormat, "t.csv", name))
	}
}

func TestNamesMatchAcrossPunctuation(t *testing.T) {
	table := mustRead(t, "Bill Length (mm),a_b,a.b,t-1,1.5,Flipper Length,flipper_length\n1,2,3,4,5,6,7\n")
	for name, expected := range map[string]string{
		"bill_length_mm": "Bill Length (mm)", "BillLengthMm": "Bill Length (mm)", "A_B": "a_b", "flipperlength": "Flipper Length",
		"a b": "", "t1": "", "15": "", "flipper-length": "",
	} {
		actual := ""
		if column, err := table.Find(name); err == nil {
			actual = column.Name
		}
		if actual != expected {
			t.Errorf("Find(%q) is %q, expected %q", name, actual, expected)
		}
	}
	fields := []data.Field{{Name: "bill_length"}, {Name: "island", Type: data.Category}}
	table, err := read("Island,Bill Length\nDream,5\n", predicting("", fields...))
	readtest.Check(t, table, err, "island category Dream; bill_length number 5")
	reader, _ := data.NewRecordReader(fields)
	table, err = reader.Read(map[string]any{"Bill Length": 5, "island": "Dream"}, 0)
	readtest.Check(t, table, err, "bill_length number 5; island category Dream")
}

func TestFromSQLRejectsNilRows(t *testing.T) {
	table, err := data.FromSQL(nil)
	readtest.Check(t, table, err, "error: rows is nil")
}
