package data_test

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/zstd"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/leaktest"
	"github.com/percept/percept/internal/read/readcode"
	"github.com/percept/percept/internal/read/readtest"
)

// manyRows short lines are a few chunks.
const manyRows = 40_000

// pipe hides that a text can seek.
func pipe(text string) io.Reader { return io.MultiReader(strings.NewReader(text)) }

// randomTable returns cells whose shape drifts down the rows, so that chunks differ.
func randomTable(random *rand.Rand, quoted bool) [][]string {
	words := []string{"a", "Very Good", "a level of many bytes", "好瓜", ""}
	if quoted {
		words = append(words, "x,y", "say \"hi\"", "two\nlines", "\"")
	}
	table := [][]string{{"small", "growing", "float", "word"}}
	for row := range manyRows {
		growing := strconv.FormatFloat(random.NormFloat64()*float64(row), 'f', row*6/manyRows, 64)
		if random.IntN(50) == 0 {
			growing = ""
		}
		table = append(table, []string{strconv.Itoa(random.IntN(256 + row/30_000*row/100)), growing, fmt.Sprint(random.ExpFloat64()), words[random.IntN(len(words))]})
	}
	return table
}

func TestAgreesWithEncodingCSV(t *testing.T) {
	for seed := range uint64(4) {
		expected := randomTable(rand.New(rand.NewPCG(seed, 0)), seed&1 != 0)
		var text strings.Builder
		w := csv.NewWriter(&text)
		w.UseCRLF = seed&2 != 0
		if err := w.WriteAll(expected); err != nil {
			t.Fatal(err)
		}
		table := mustRead(t, text.String(), data.Options{Threads: 1 + int(seed)})
		if table.Rows() != manyRows {
			t.Fatalf("seed %d: %d rows", seed, table.Rows())
		}
		line := 2
		for row, cells := range expected[1:] {
			for i, s := range cells[:3] {
				c := table.Columns[i]
				if v, _ := strconv.ParseFloat(s, 64); c.Missing(row) != (s == "") || s != "" && c.Number(row) != v {
					t.Fatalf("seed %d, row %d: %q became %v", seed, row, s, c.Number(row))
				}
			}
			if got := table.Columns[3].String(row); got != cells[3] || table.Where(row) != fmt.Sprint("t.csv line ", line) {
				t.Fatalf("seed %d: %q of line %d became %q of %s", seed, cells[3], line, got, table.Where(row))
			}
			line += 1 + strings.Count(cells[3], "\n")
		}
		if alone := mustRead(t, text.String(), data.Options{Threads: 1}); !slices.Equal(alone.Columns[3].Levels(), table.Columns[3].Levels()) {
			t.Errorf("seed %d: the levels depend on the threads", seed)
		}
	}
}

func TestSurprisesFarDown(t *testing.T) {
	for _, c := range []struct {
		name, usual, last string
		expected          string // the type, and the first and last cells
	}{
		{"a blank", "1.50", " ", "number 1.5 "},
		{"a slip", "1.50", "lost", "number 1.5 "},
		{"a currency", "1.50", "$2", "number 1.5 2"},
		{"a long number", "1.50", "0.1234567890123", "number 1.5 0.1234567890123"},
		{"a level", "+1", "many", "category +1 many"},
		{"a decimal comma", "1", `"2,5"`, "number 1 2.5"},
		{"a value at last", "", "2.5", "number  2.5"},
		{"a date order", "01/02/2024", "13/02/2024", "date 2024-02-01 2024-02-13"},
		{"a shorter list", "[1 2]", "[1]", "category [1 2] [1]"},
	} {
		text := rows("value,padding", manyRows, func(int) string { return c.usual + ",some padding" }) + c.last + ",x\n"
		table, err := data.Read(pipe(text), "t.csv")
		if err != nil {
			t.Fatalf("%s: %v", c.name, err)
		}
		v := table.Columns[0]
		if got := fmt.Sprint(v.Type, " ", v.String(0), " ", v.String(manyRows)); got != c.expected {
			t.Errorf("%s: got %q, expected %q", c.name, got, c.expected)
		}
	}
}

func TestFaultsFarDownHaveTheirLine(t *testing.T) {
	start := rows("a,b", manyRows, func(i int) string { return fmt.Sprint(i%7, ",some padding") })
	location := fmt.Sprintf("t.csv line %d", manyRows+2)
	codes := map[string]diagnostic.Code{
		"1": readcode.RaggedRow, "1,\xff": readcode.InvalidUTF8, `"1,234",y`: readcode.AmbiguousNumber,
	}
	for line, code := range codes {
		table, err := read(start+line+"\n"+start[4:], expecting(t, "a,b\n1,x\n", ""))
		readtest.Check(t, table, err, readtest.ExpectError(code, location))
	}
	errDisk := errors.New("disk fault")
	_, err := data.Read(io.MultiReader(pipe(start), iotest.ErrReader(errDisk)), "t.csv")
	if !errors.Is(err, errDisk) || readtest.FormatLocation(err) != "t.csv" {
		t.Errorf("got %v, expected %v in t.csv", err, errDisk)
	}
}

func TestStream(t *testing.T) {
	for name, text := range map[string]string{
		"csv":    rows("n,code", manyRows, func(i int) string { return fmt.Sprintf("%d.5,%012d\n", i, i%3) }),
		"jsonl":  rows(`{"n": 1, "code": "x"}`, manyRows, func(i int) string { return fmt.Sprintf(`{"n": %d.5}`, i) }),
		"libsvm": rows("1 9:1", manyRows, func(i int) string { return fmt.Sprintf("%d.5 %d:0.125", i, 1+i%9) }),
	} {
		whole := mustRead(t, text)
		for _, options := range []data.Options{{}, expecting(t, text, "")} {
			var first, second, notes []string
			batches := 0
			for batch, err := range data.Stream(pipe(text), "t.csv", options) {
				if err != nil {
					t.Fatal(err)
				}
				if got, expected := batch.Where(0), whole.Where(len(first)); got != expected {
					t.Errorf("%s: a batch starts at %s, expected %s", name, got, expected)
				}
				first, second = append(first, readtest.Cells(batch.Columns[0])...), append(second, readtest.Cells(batch.Columns[1])...)
				notes, batches = append(notes, batch.Notes...), batches+1
			}
			if batches < 2 || !slices.Equal(first, readtest.Cells(whole.Columns[0])) || !slices.Equal(second, readtest.Cells(whole.Columns[1])) {
				t.Errorf("%s: %d batches differ from the whole", name, batches)
			}
			if !slices.Equal(notes, whole.Notes) {
				t.Errorf("%s: the notes are %q, expected %q", name, notes, whole.Notes)
			}
		}
	}
}

// endless repeats a text for ever, and counts the bytes that it gives.
type endless struct {
	text  string
	count int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.count%len(e.text):])
	e.count += n
	return n, nil
}

func TestStreamHoldsLittle(t *testing.T) {
	source := &endless{text: strings.Repeat("1.5,some padding to fill the chunks sooner\n", 100)}
	defer leaktest.TakeSnapshot().AssertNoLeaks(t)
	for _, err := range data.Stream(io.MultiReader(pipe("x,w\n"), source), "", data.Options{Threads: 2}) {
		if err != nil {
			t.Fatal(err)
		}
		if source.count < 32<<20 {
			continue
		}
		var memory runtime.MemStats
		runtime.GC()
		if runtime.ReadMemStats(&memory); memory.HeapAlloc > 16<<20 {
			t.Errorf("%d bytes are held", memory.HeapAlloc)
		}
		break
	}
}

func gzipped(t testing.TB, text string) string {
	t.Helper()
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	if _, err := io.WriteString(w, text); errors.Join(err, w.Close()) != nil {
		t.Fatal(err)
	}
	return packed.String()
}

func TestPackedFiles(t *testing.T) {
	encoder, err := zstd.NewWriter(nil)
	if err != nil {
		t.Fatal(err)
	}
	packed := gzipped(t, clean)
	run(t, []readCase{
		{name: "gzip", text: packed, expected: cleanTable},
		{name: "zstd", text: string(encoder.EncodeAll([]byte(clean), nil)), expected: cleanTable},
		{name: "an array", text: gzipped(t, idxImages), expected: "X vector [0 1]|[2 255]"},
		{name: "an archive", text: gzipped(t, zipped(t, "X.npy", npyFeatures)), expected: vectors},
		{name: "cut", text: packed[:len(packed)-9], expected: readtest.ExpectError(readcode.CorruptFile, "t.csv")},
		{
			name: "past the limit", text: packed, options: data.Options{MaxUnpacked: 20},
			expected: readtest.ExpectError(readcode.UnpackedLimit, "t.csv"),
		},
		{
			name: "an archive past the limit", text: zipped(t, "X.npy", npyFeatures), options: data.Options{MaxUnpacked: 20},
			expected: readtest.ExpectError(readcode.UnpackedLimit, "t.csv"),
		},
	})
}

func TestLimits(t *testing.T) {
	source := &endless{text: strings.Repeat("x", 4096)}
	table, err := data.Read(io.MultiReader(pipe(clean), source), "t.csv")
	readtest.Check(t, table, err, readtest.ExpectError(readcode.SizeLimit, "t.csv line 5"))
	if source.count > 65<<20 {
		t.Errorf("%d bytes of an endless line were read", source.count)
	}
	table, err = read(strings.Repeat("1,", 300_000) + "1\n")
	readtest.Check(t, table, err, readtest.ExpectError(readcode.SizeLimit, "t.csv"))
	_, err = read(rows("{}", manyRows, func(i int) string { return fmt.Sprintf(`{"%d":1}`, i) }))
	if !diagnostic.HasCode(err, readcode.SizeLimit) {
		t.Errorf("got %v, expected the code %s", err, readcode.SizeLimit)
	}
}

func TestReadFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "t.csv")
	if _, err := data.ReadFile(path); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("a missing file gives %v", err)
	}
	if err := os.WriteFile(path, []byte(clean), 0o600); err != nil {
		t.Fatal(err)
	}
	table, err := data.ReadFile(path)
	readtest.Check(t, table, err, cleanTable)
	table, err = data.Read(iotest.OneByteReader(pipe(clean)), "")
	readtest.Check(t, table, err, cleanTable)
	table, err = data.ReadFile(filepath.Dir(path))
	readtest.Check(t, table, err, cleanTable)
}

func TestAnArrayOfRecordsMayBeOneLongLine(t *testing.T) {
	record := `{"s": "\"` + strings.Repeat(" ", 1<<20) + `"}`
	if table := mustRead(t, "["+strings.Repeat(record+",", 33)+record+"]"); table.Rows() != 34 || table.Columns[0].String(33) != `"` {
		t.Errorf("there are %d rows", table.Rows())
	}
	table, err := data.Read(iotest.OneByteReader(strings.NewReader("["+strings.Repeat(" ", 65_000)+strings.Repeat(`{"s": "\\\"}"},`, 100)+"{}]")), "t.json")
	if err != nil || table.Rows() != 101 || len(table.Columns[0].Levels()) != 1 {
		t.Errorf("a byte at a time: %v", err)
	}
}

func TestMissingVectorsCannotFillTheMemory(t *testing.T) {
	wide := "[" + strings.Repeat("1,", 50_000) + "1]"
	record, others := `{"v": `+wide+"}\n", strings.Repeat(`{"a": 1}`+"\n", 50_000)
	run(t, []readCase{
		{name: "first", text: record + others, expected: readtest.ExpectError(readcode.MostlyMissing, "t.csv line 1")},
		{name: "last", text: others + record, expected: readtest.ExpectError(readcode.MostlyMissing, "t.csv line 50001")},
		{
			name: "delimited", text: "a;v\n1;" + wide + "\n" + strings.Repeat("2;\n", 50_000),
			expected: readtest.ExpectError(readcode.MostlyMissing, "t.csv line 2"),
		},
	})
}

func TestLongClassesKeepTheirDigits(t *testing.T) {
	table, err := read("y\n"+strings.Repeat("12345678901234567891\n12345678901234567892\n", 2), data.Options{Targets: []string{"y"}})
	readtest.Check(t, table, err, "y category 12345678901234567891|12345678901234567892|12345678901234567891|12345678901234567892")
}
