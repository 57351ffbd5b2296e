package parquet_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"time"

	library "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"

	"github.com/percept/percept/data"
	"github.com/percept/percept/data/parquet"
	"github.com/percept/percept/internal/read/readcode"
	"github.com/percept/percept/internal/read/readtest"
)

var options = data.Options{Formats: []data.Format{parquet.Format{}}}

func write[T any](t testing.TB, rows []T, options ...library.WriterOption) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := library.Write(&file, rows, options...); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestTypes(t *testing.T) {
	type place struct {
		City string `parquet:"city,dict"`
	}
	type row struct {
		Size   float32   `parquet:"size"`
		Count  *int64    `parquet:"count,optional"`
		Big    uint32    `parquet:"big"`
		Price  int64     `parquet:"price,decimal(2:18)"`
		Debt   [2]byte   `parquet:"debt,decimal(1:4)"`
		Member bool      `parquet:"member"`
		Day    int32     `parquet:"day,date"`
		When   time.Time `parquet:"when,timestamp(microsecond)"`
		Vector []float32 `parquet:"vector,list"`
		Place  place     `parquet:"place"`
	}
	when := time.Date(2024, 1, 31, 9, 5, 0, 0, time.UTC)
	file := write(t, []row{
		{0.1, new(int64(-3)), 1 << 31, 1999, [2]byte{0xff, 0xf1}, true, 1, when, []float32{1, 2}, place{"Köln"}},
		{2, nil, 0, -5, [2]byte{1, 0}, false, -1, when, nil, place{"NA"}},
	})
	table, err := data.Read(bytes.NewReader(file), "t.parquet", options)
	readtest.Check(t, table, err, "size number 0.1|2; count number -3|; big number 2147483648|0; price number 19.99|-0.05; debt number -1.5|25.6; "+
		"member category true|false; day date 1970-01-02|1969-12-31; "+
		"when date 2024-01-31 09:05:00|2024-01-31 09:05:00; vector vector [1 2]|; place.city category Köln|NA")
	if got := table.Where(1); got != "t.parquet row 2" {
		t.Errorf("the second row is from %s", got)
	}
	table, err = data.Read(bytes.NewReader(file), "t.parquet")
	readtest.Check(t, table, err, readtest.ExpectError(readcode.FormatNotEnabled, "t.parquet"))
}

func TestRarerTypes(t *testing.T) {
	type item struct {
		Count int32 `parquet:"count"`
	}
	type row struct {
		Key    [16]byte         `parquet:"key,uuid"`
		ID     [9]byte          `parquet:"id,decimal(0:20)"`
		Debt   [16]byte         `parquet:"debt,decimal(2:38)"`
		Tags   []string         `parquet:"tags,list"`
		Bare   []float64        `parquet:"bare"`
		Image  [][]int32        `parquet:"image,list"`
		Items  []item           `parquet:"items,list"`
		Scores map[string]int32 `parquet:"scores"`
	}
	minusOne := [16]byte(bytes.Repeat([]byte{0xff}, 16))
	table, err := data.Read(bytes.NewReader(write(t, []row{
		{[16]byte{15: 1}, [9]byte{1, 8: 1}, minusOne, []string{"a b", "c"}, []float64{1, 2}, [][]int32{{1, 2}, {3, 4}}, []item{{5}, {6}}, map[string]int32{"a": 1}},
		{minusOne, [9]byte{1, 8: 2}, [16]byte{7: 1}, nil, nil, nil, nil, nil},
	})), "t.parquet", options)
	readtest.Check(t, table, err, "key category 00000000-0000-0000-0000-000000000001|ffffffff-ffff-ffff-ffff-ffffffffffff; id id 18446744073709551617|18446744073709551618; "+
		`debt number -0.01|184467440737095520; tags category ["a b","c"]|; bare vector [1 2]|; image vector [1 2 3 4]|; items.count vector [5 6]|`)
	readtest.Mentions(t, strings.Join(table.Notes, "\n"), `left out ... "scores"`)
}

func TestListsOverPagesAndGroups(t *testing.T) {
	type row struct {
		Plain []float32 `parquet:"plain,list"`
		Coded []float32 `parquet:"coded,dict"`
	}
	rows := make([]row, 90)
	for i := range rows {
		for j := 0; j < 700 && i%10 != 3; j++ {
			rows[i].Plain = append(rows[i].Plain, float32(i*j))
		}
		rows[i].Coded = rows[i].Plain
	}
	table, err := data.Read(bytes.NewReader(write(t, rows, library.MaxRowsPerRowGroup(40), library.PageBufferSize(4000))), "t.parquet", options)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range table.Columns {
		for i, want := range rows {
			if got, _ := c.Matrix().Row(i); c.Missing(i) != (want.Plain == nil) || want.Plain != nil && !slices.Equal(got, want.Plain) {
				t.Fatalf("row %d of %s is %v", i, c.Name, got)
			}
		}
	}
}

func TestLongWordsOfADictionary(t *testing.T) {
	type row struct {
		Word string   `parquet:"word,dict"`
		List []string `parquet:"list,dict"`
	}
	a, b := strings.Repeat("a", 300), strings.Repeat("b", 300)
	file := write(t, []row{{a, nil}, {b, nil}, {"", nil}, {b, nil}, {a, slices.Repeat([]string{a}, 100)}})
	table, err := data.Read(bytes.NewReader(file), "t.parquet", options)
	if err != nil || !slices.Equal(readtest.Cells(table.Columns[0]), []string{a, b, "", b, a}) {
		t.Errorf("got %v, %v", table, err)
	}
	table, err = data.Read(bytes.NewReader(file), "t.parquet", data.Options{Formats: options.Formats, MaxUnpacked: 10_000})
	readtest.Check(t, table, err, readtest.ExpectError(readcode.UnpackedLimit, "t.parquet"))
}

func FuzzRead(f *testing.F) {
	type row struct {
		Size   *float64  `parquet:"size,optional"`
		Kind   string    `parquet:"kind,dict"`
		Vector []float32 `parquet:"vector,list"`
		Word   string    `parquet:"word,delta"`
	}
	rows := []row{{new(1.5), "a", []float32{1, 2}, "abc"}, {nil, "b", nil, "abd"}}
	f.Add(write(f, rows))
	f.Add(write(f, rows, library.Compression(&library.Snappy), library.DataPageVersion(1)))
	f.Fuzz(func(t *testing.T, file []byte) {
		if table, err := data.Read(bytes.NewReader(file), "t.parquet", options); err == nil && table.Validate() != nil {
			t.Fatal(table.Validate())
		}
	})
}

type measurement struct{ X float64 }

func measurements(n int) []measurement {
	rows := make([]measurement, n)
	for i := range rows {
		rows[i].X = float64(i) / 2
	}
	return rows
}

func TestStreamsRowGroups(t *testing.T) {
	file := write(t, measurements(5000), library.MaxRowsPerRowGroup(700), library.Compression(&library.Zstd))
	rows, batches := 0, 0
	for table, err := range data.Stream(bytes.NewReader(file), "t.parquet", options) {
		if err != nil {
			t.Fatal(err)
		}
		for row := range table.Rows() {
			if got := table.Columns[0].Number(row); got != float64(rows+row)/2 {
				t.Fatalf("row %d is %v", rows+row, got)
			}
		}
		rows, batches = rows+table.Rows(), batches+1
	}
	if rows != 5000 || batches < 2 {
		t.Errorf("%d rows came in %d batches", rows, batches)
	}
}

func TestBadFiles(t *testing.T) {
	file := write(t, measurements(20))
	table, err := data.Read(bytes.NewReader(file[:len(file)-3]), "t.parquet", options)
	readtest.Check(t, table, err, readtest.ExpectError(readcode.CorruptFile, "t.parquet"))
	table, err = data.Read(bytes.NewReader(file), "t.parquet", data.Options{Formats: options.Formats, MaxUnpacked: 10})
	readtest.Check(t, table, err, readtest.ExpectError(readcode.UnpackedLimit, "t.parquet"))
	const hugeSchema = "PAR1\x15\x02\x19\xfc\xff\xff\xff\xff\x07\x09\x00\x00\x00PAR1"
	table, err = data.Read(strings.NewReader(hugeSchema), "t.parquet", options)
	readtest.Check(t, table, err, readtest.ExpectError(readcode.CorruptFile, "t.parquet"))
	for _, codec := range []compress.Codec{&library.Uncompressed, &library.Lz4Raw} {
		file := write(t, measurements(20), library.Compression(codec))
		for at := range file {
			file[at] ^= 0x11
			if table, err := data.Read(bytes.NewReader(file), "t.parquet", options); err == nil && table.Validate() != nil {
				t.Fatalf("damage at byte %d gives an invalid table", at)
			}
			file[at] ^= 0x11
		}
	}
}

func TestCodecs(t *testing.T) {
	for _, codec := range []compress.Codec{&library.Snappy, &library.Gzip, &library.Brotli, &library.Zstd, &library.Lz4Raw} {
		for version := 1; version <= 2; version++ {
			type row struct{ X *float64 }
			file := write(t, []row{{new(0.5)}, {}, {new(2.0)}}, library.Compression(codec), library.DataPageVersion(version))
			table, err := data.Read(bytes.NewReader(file), "t.parquet", options)
			readtest.Check(t, table, err, "X number 0.5||2")
		}
	}
}
