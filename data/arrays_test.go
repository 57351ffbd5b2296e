package data_test

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"strings"
	"testing"

	"github.com/percept/percept/internal/read/readcode"
	"github.com/percept/percept/internal/read/readtest"
)

// npy returns an .npy file. A shape that ends in F is in Fortran order.
func npy(descr, shape string, cells any) string {
	shape, fortran := strings.CutSuffix(shape, "F")
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': %s, }\n", descr, map[bool]string{true: "True", false: "False"}[fortran], shape)
	var order binary.ByteOrder = binary.LittleEndian
	if descr[0] == '>' {
		order = binary.BigEndian
	}
	body, _ := binary.Append(nil, order, cells)
	return "\x93NUMPY\x01\x00" + string([]byte{byte(len(header)), 0}) + header + string(body)
}

// zipped returns an archive of names, each followed by its content.
func zipped(t testing.TB, entries ...string) string {
	t.Helper()
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for i := 0; i < len(entries); i += 2 {
		entry, err := w.Create(entries[i])
		if err == nil {
			_, err = io.WriteString(entry, entries[i+1])
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return archive.String()
}

var (
	npyFeatures = npy("<f4", "(2, 3)", []float32{1, 2, 3, 4, 5, -6})
	npyLabels   = npy("<i8", "(2,)", []int64{7, -1})
	idxImages   = "\x00\x00\x08\x03\x00\x00\x00\x02\x00\x00\x00\x01\x00\x00\x00\x02\x00\x01\x02\xff"
	idxLabels   = "\x00\x00\x08\x01\x00\x00\x00\x02\x09\x00"
)

const vectors = "X vector [1 2 3]|[4 5 -6]"

func TestNpy(t *testing.T) {
	run(t, []readCase{
		{name: "float32", text: npyFeatures, expected: vectors},
		{name: "big-endian float64", text: npy(">f8", "(2, 3)", []float64{1, 2, 3, 4, 5, -6}), expected: vectors},
		{name: "int8", text: npy("|i1", "(2, 3)", []int8{1, 2, 3, 4, 5, -6}), expected: vectors},
		{
			name: "float16", text: npy("<f2", "(2, 3)", []uint16{0x3c00, 0x4000, 0x4200, 0x4400, 0x4500, 0xc600}),
			expected: vectors,
		},
		{name: "Fortran order", text: npy("<i4", "(2, 3)F", []int32{1, 4, 2, 5, 3, -6}), expected: vectors},
		{
			name: "Fortran images", text: npy("|u1", "(2, 2, 2)F", []uint8{1, 5, 3, 7, 2, 6, 4, 8}),
			expected: "X vector [1 2 3 4]|[5 6 7 8]",
		},
		{name: "one axis", text: npy("|b1", "(2,)", []bool{true, false}), expected: "X vector [1]|[0]"},
		{
			name: "infinite", text: npy("<f8", "(1, 3)", []float64{1, math.Inf(-1), 1e300}),
			expected: "X vector [1 NaN NaN]", notes: "read as missing: 2",
		},
		{name: "cut", text: npyFeatures[:len(npyFeatures)-1], expected: readtest.ExpectError(readcode.CorruptFile, "t.csv")},
		{name: "cut header", text: npyFeatures[:20], expected: readtest.ExpectError(readcode.CorruptFile, "t.csv")},
		{name: "too long", text: npyFeatures + "x", expected: readtest.ExpectError(readcode.CorruptFile, "t.csv")},
		{
			name: "a false shape", text: npy("<f4", "(4000000000, 784)", []float32{1}),
			expected: readtest.ExpectError(readcode.CorruptFile, "t.csv"),
		},
		{
			name: "a shape that overflows", text: npy("<f4", "(4294967296, 4294967296)", []float32{1}),
			expected: readtest.ExpectError(readcode.CorruptFile, "t.csv"),
		},
		{name: "empty", text: npy("<f4", "(0, 3)", []float32{}), expected: readtest.ExpectError(readcode.NoRows, "t.csv")},
		{
			name: "objects", text: npy("|O", "(1,)", []byte{0}),
			expected: readtest.ExpectError(readcode.UnsupportedFormat, "t.csv"),
		},
		{name: "IDX", text: idxImages, expected: "X vector [0 1]|[2 255]"},
	})
}

func TestNpz(t *testing.T) {
	with := func(y string) string { return zipped(t, "X.npy", npyFeatures, "y.npy", y) }
	csr := func(indices ...int32) string {
		return zipped(t, "format.npy", npy("|S3", "()", []byte("csr")), "shape.npy", npy("<i8", "(2,)", []int64{2, 5}),
			"indptr.npy", npy("<i4", "(3,)", []int32{0, 2, 3}), "indices.npy", npy("<i4", "(3,)", indices), "data.npy", npy("<f8", "(3,)", []float64{1, 2, 3}))
	}
	run(t, []readCase{
		{name: "numbers", text: with(npyLabels), expected: vectors + "; y number 7|-1"},
		{name: "words", text: with(npy("<U2", "(2,)", []rune("好瓜否\x00"))), expected: vectors + "; y category 好瓜|否"},
		{
			name: "two targets", text: with(npy("<f8", "(2, 2)", []float64{0.1, 2, 3, 4})),
			expected: vectors + "; y1 number 0.1|3; y2 number 2|4",
		},
		{
			name: "unnamed", text: zipped(t, "arr_0.npy", npyFeatures, "arr_1.npy", npyLabels, "w.npy", npyLabels),
			expected: vectors + "; y number 7|-1", notes: `left out: "w"`,
		},
		{name: "sparse", text: csr(4, 0, 1), expected: "X vector [0 4] [2 1]|[1] [3]"},
		{
			name: "sparse, out of range", text: csr(5, 0, 1),
			expected: readtest.ExpectError(readcode.UnsupportedFormat, "t.csv", "row 1"),
		},
		{
			name: "sparse, in another form",
			text: zipped(t, "format.npy", npy("|S3", "()", []byte("coo")),
				"shape.npy", npyLabels, "data.npy", npyLabels),
			expected: readtest.ExpectError(readcode.UnsupportedFormat, "t.csv"),
		},
		{name: "float32 labels", text: with(npy("<f4", "(2,)", []float32{0.1, 3})), expected: vectors + "; y number 0.1|3"},
		{
			name: "too few labels", text: with(npy("<i8", "(1,)", []int64{1})),
			expected: readtest.ExpectError(readcode.InvalidLabels, "t.csv", "1 rows of labels for 2"),
		},
		{
			name: "no X", text: zipped(t, "a.npy", npyFeatures, "b.npy", npyLabels),
			expected: readtest.ExpectError(readcode.UnsupportedFormat, "t.csv", `"a"`, `"b"`),
		},
		{name: "cut", text: with(npyLabels)[:100], expected: readtest.ExpectError(readcode.CorruptFile, "t.csv")},
		{
			name: "another archive", text: zipped(t, "t.csv", clean),
			expected: readtest.ExpectError(readcode.FormatNotEnabled, "t.csv"),
		},
	})
	for _, labels := range []string{npyLabels, "label\n7\n-1\n", zipped(t, "y.npy", npyLabels)} {
		table, err := readBoth(csr(4, 0, 1), labels)
		readtest.Check(t, table, err, "X vector [0 4] [2 1]|[1] [3]; y number 7|-1")
	}
	if got := mustRead(t, with(npy("<f8", "(2, 2)", make([]float64, 4)))).Target; got != "y1,y2" {
		t.Errorf("the target is %q", got)
	}
}

func TestArraysOfFeaturesAndLabels(t *testing.T) {
	table, err := readBoth(idxLabels, idxImages)
	if readtest.Check(t, table, err, "X vector [0 1]|[2 255]; y number 9|0"); table.Target != "y" {
		t.Errorf("the target is %q", table.Target)
	}
	table, err = readBoth(npyFeatures, npyFeatures)
	readtest.Check(t, table, err, vectors+"|[1 2 3]|[4 5 -6]")
	table, err = readBoth("label\ncat\ndog\n", npyFeatures)
	readtest.Check(t, table, err, readtest.ExpectError(readcode.InvalidLabels, ""))
	for labels, expected := range map[string]string{
		"cat\r\nbig dog\r\n":     vectors + "; y category cat|big dog",
		"label\n\"a, b\"\nc\n\n": vectors + "; y category a, b|c",
		"1.0e+00\n2.5e+00":       vectors + "; y number 1|2.5",
		"cat\ndog\ncat\n":        readtest.ExpectError(readcode.InvalidLabels, "two", "3 rows of labels for 2"),
		"1\n2\n3\n":              readtest.ExpectError(readcode.InvalidLabels, "two", "3 rows of labels for 2"),
		",label\n0,cat\n1,dog\n": readtest.ExpectError(readcode.InvalidLabels, "two"),
		"0 1\n1 0\n":             readtest.ExpectError(readcode.InvalidLabels, "two"),
		"\n":                     readtest.ExpectError(readcode.InvalidLabels, "two"),
	} {
		table, err = readBoth(npyFeatures, labels)
		readtest.Check(t, table, err, expected)
	}
}
