package parquet_test

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
	"testing"

	library "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/encoding/delta"
	"github.com/parquet-go/parquet-go/format"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/read/readcode"
	"github.com/percept/percept/internal/read/readtest"
)

func readFile(file []byte, expected ...data.Field) (*data.Table, error) {
	return data.Read(bytes.NewReader(file), "t.parquet", data.Options{Formats: options.Formats, Expect: expected})
}

func TestUnnamedPandasIndexIsLeftOut(t *testing.T) {
	type row struct {
		X     float64 `parquet:"x"`
		Index int64   `parquet:"__index_level_0__"`
	}
	file := write(t, []row{{0.5, 3}, {1.5, 3}})
	table, err := readFile(file)
	readtest.Check(t, table, err, "x number 0.5|1.5")
	table, err = readFile(file, data.Field{Name: "x"}, data.Field{Name: "__index_level_0__"})
	readtest.Check(t, table, err, "x number 0.5|1.5; __index_level_0__ number 3|3")
}

func TestSparkVectors(t *testing.T) {
	type vector struct {
		Type    int8      `parquet:"type"`
		Size    *int32    `parquet:"size,optional"`
		Indices []int32   `parquet:"indices,list"`
		Values  []float64 `parquet:"values,list"`
	}
	type row struct {
		Features *vector `parquet:"features,optional"`
	}
	newSparseRow := func(size int32, indices []int32, values ...float64) row {
		return row{&vector{Size: &size, Indices: indices, Values: values}}
	}
	denseRow := row{&vector{Type: 1, Values: []float64{1, 2, 3}}}
	const lastIndex = 1<<24 + 1 // float32 would round it
	for expected, rows := range map[string][]row{
		"features vector [0 0 5]||[1 2 3]|[0 0 0]": {newSparseRow(3, []int32{2}, 5), {}, denseRow, newSparseRow(3, nil)},
		"features vector [0 16777217] [4 5]|[1] [6]": {
			newSparseRow(lastIndex+1, []int32{0, lastIndex}, 4, 5), newSparseRow(lastIndex+1, []int32{1}, 6),
		},
		readtest.ExpectError(readcode.CorruptFile, "t.parquet", "index 3"): {newSparseRow(3, []int32{3}, 5)},
	} {
		table, err := readFile(write(t, rows))
		readtest.Check(t, table, err, expected)
	}
	table, _ := readFile(write(t, []row{denseRow}), data.Field{Name: "features.values", Type: data.Vector, Width: 3})
	readtest.Mentions(t, readtest.Show(table), "features.values vector [1 2 3]")
}

// hadoopLZ4 writes pages with Hadoop's framing: the decompressed and the compressed size precede each block.
type hadoopLZ4 struct{ compress.Codec }

func (hadoopLZ4) CompressionCodec() format.CompressionCodec { return format.Lz4 }

func (c hadoopLZ4) Encode(dst, src []byte) ([]byte, error) {
	block, err := c.Codec.Encode(nil, src)
	dst = binary.BigEndian.AppendUint32(dst[:0], uint32(len(src)))
	return append(binary.BigEndian.AppendUint32(dst, uint32(len(block))), block...), err
}

func TestDeltaEncodingsInEveryCodec(t *testing.T) {
	type row struct {
		Count *int64 `parquet:"count,optional,delta"`
		Word  string `parquet:"word,delta"`
	}
	rows := slices.Repeat([]row{{new(int64(7)), "abc"}, {nil, "abd"}, {new(int64(-900)), "b"}}, 100)
	expected := "count number " + strings.Repeat("|7||-900", 100)[1:] + "; word category " + strings.Repeat("|abc|abd|b", 100)[1:]
	for _, codec := range []compress.Codec{
		&library.Uncompressed, &library.Snappy, &library.Gzip, &library.Brotli, &library.Zstd, &library.Lz4Raw,
		hadoopLZ4{&library.Lz4Raw},
	} {
		for version := 1; version <= 2; version++ {
			table, err := readFile(write(t, rows, library.Compression(codec), library.DataPageVersion(version)))
			readtest.Check(t, table, err, expected)
		}
	}
}

// oversizedDelta encodes any values as a stream of 2^30 zeros, which the library would decode to 8 GiB.
type oversizedDelta struct{ delta.BinaryPackedEncoding }

func (*oversizedDelta) EncodeInt64(dst []byte, _ []int64) ([]byte, error) {
	const blockSize, miniblockCount, valueCount = 1 << 16, 1, 1 << 30
	dst = dst[:0]
	for _, field := range []uint64{blockSize, miniblockCount, valueCount, 0} {
		dst = binary.AppendUvarint(dst, field)
	}
	return append(dst, make([]byte, 2*valueCount/blockSize)...), nil
}

func TestPagesCannotExpandPastTheLimit(t *testing.T) {
	type countRow struct{ Count int64 }
	schema := library.NewSchema("", library.Group{"Count": library.Encoded(library.Int(64), new(oversizedDelta))})
	table, err := readFile(write(t, []countRow{{1}}, schema, library.Compression(&library.Zstd)))
	readtest.Check(t, table, err, readtest.ExpectError(readcode.CorruptFile, "t.parquet", "more values than its header"))

	type wordRow struct {
		Word string `parquet:"word,delta"`
	}
	file := write(t, slices.Repeat([]wordRow{{strings.Repeat("a", 1000)}}, 100))
	table, err = data.Read(bytes.NewReader(file), "t.parquet", data.Options{Formats: options.Formats, MaxUnpacked: 50_000})
	readtest.Check(t, table, err, readtest.ExpectError(readcode.UnpackedLimit, "t.parquet"))
}
