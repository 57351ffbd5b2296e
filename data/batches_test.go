package data_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/read/readcode"
	"github.com/percept/percept/internal/read/readtest"
)

func partsOf(texts ...string) (sources []data.Source) {
	for i, text := range texts {
		sources = append(sources, data.Source{Name: fmt.Sprint("part", i), Reader: strings.NewReader(text)})
	}
	return sources
}

func cellsOf(t *data.Table) (rows []string) {
	for row := range t.Rows() {
		line := t.Where(row)
		for _, c := range t.Columns {
			if line += fmt.Sprintf("|%v %s", c.Type, c.String(row)); c.Type == data.Vector {
				line += fmt.Sprint(c.Matrix().Row(row))
			}
		}
		rows = append(rows, line)
	}
	return rows
}

func numberedRows(header, format string) string {
	var text strings.Builder
	text.WriteString(header)
	for i := range 30_000 {
		fmt.Fprintf(&text, format, i%7, float64(i%1000)/8, 1+i%28, 10+i/1000)
	}
	return text.String()
}

func counting(n int) []int16 {
	numbers := make([]int16, n)
	for i := range numbers {
		numbers[i] = int16(i)
	}
	return numbers
}

func TestArraysComeInBatches(t *testing.T) {
	const rows = 10_000
	batches, next := 0, 0
	for batch, err := range data.Stream(strings.NewReader(zipped(t, "X.npy", npy("<i2", "(10000, 2)F", counting(2*rows)), "y.npy", npy("<i2", "(10000,)", counting(rows)))), "t.npz") {
		if batches++; err != nil {
			t.Fatal(err)
		}
		for row := range batch.Rows() {
			x, _ := batch.Columns[0].Matrix().Row(row)
			if y := batch.Columns[1].Number(row); x[0] != float32(next) || x[1] != float32(rows+next) || y != float64(next) {
				t.Fatalf("row %d is %v and %v", next, x, y)
			}
			next++
		}
	}
	if next != rows || batches < 2 {
		t.Errorf("%d rows came in %d batches", next, batches)
	}
}

func TestSharesOfBatchesHaveEveryRowOnce(t *testing.T) {
	csv, reordered := numberedRows("kind,size,day,n\n", "k%d,%v,2024-02-%02d,%d\n"), numberedRows("size,kind,day,n\n", "%[2]v,k%[1]d,2024-02-%02[3]d,%[4]d\n")
	for name, parts := range map[string][]string{
		"one file": {csv}, "parts": {csv, "kind,size,day,n\n", reordered}, "small": {"a,b\n1,x\n2,\n3,y\n"},
		"arrays":     {npy("<i2", "(9000, 3)F", counting(27_000)), npy("<i2", "(3000, 3)", counting(9000)), npy("<i2", "(12000,)", counting(12_000))},
		"json array": {"[" + numberedRows("", `{"k": "k%d", "v": [%v, %d], "n": %d},`) + "{}]"},
		"libsvm":     {numberedRows("", "%d 1:%v 2:%d %d:1\n")},
		"json lines": {numberedRows("", `{"k": "k%d", "v": [%v, %d], "n": %d}`+"\n") + `{"k": "k1"}`},
	} {
		whole, err := data.ReadSources(partsOf(parts...))
		if err != nil {
			t.Fatal(err)
		}
		for _, shares := range []int{1, 2, 4} {
			left := map[string]bool{}
			for _, row := range cellsOf(whole) {
				left[row] = true
			}
			for share := range shares {
				joined, err := data.Join(data.ReadBatches(partsOf(parts...), data.Batching{Whole: 1000, Share: share, Shares: shares}))
				if err != nil {
					t.Fatal(name, err)
				}
				encoded, _ := joined.AppendBinary(nil)
				var decoded data.Table
				if err := decoded.UnmarshalBinary(encoded); err != nil || decoded.UnmarshalBinary(encoded[:len(encoded)-1]) == nil {
					t.Fatal(name, err)
				}
				for _, row := range cellsOf(&decoded) {
					if !left[row] {
						t.Fatalf("%s, share %d of %d: the row %s is wrong, or came twice", name, share, shares, row)
					}
					delete(left, row)
				}
			}
			if len(left) > 0 {
				t.Errorf("%s: %d shares lack %d rows", name, shares, len(left))
			}
		}
	}
}

func TestLaterRowsThatBreakTheColumnsAreErrors(t *testing.T) {
	rows := numberedRows("a,b,c,d,late\n", "%d,%v,%d,%d,\n")
	for _, c := range []struct {
		parts  []string
		code   diagnostic.Code
		column string
	}{
		{parts: []string{rows + "1,2,3,4,5.5\n"}, code: readcode.UntypedColumn, column: `"late"`},
		{parts: []string{rows + "1,2,3,4,\"[1, 2]\"\n"}, code: readcode.UntypedColumn, column: `"late"`},
		{parts: []string{rows, "a,b,c,d\n1,2,3,4\n"}, code: readcode.ColumnMismatch, column: `"late"`},
		{parts: []string{rows, "a,b,c,d,late,e\n1,2,3,4,,x\n"}, code: readcode.ColumnMismatch, column: `"e"`},
	} {
		table, err := data.Join(data.ReadBatches(partsOf(c.parts...), data.Batching{Whole: 1000}))
		readtest.Check(t, table, err, readtest.ExpectError(c.code, "", c.column))
	}
}

func TestUnparsedCellInALaterBatch(t *testing.T) {
	text := numberedRows("kind,size,day,n\n", "k%d,%v,2024-02-%02d,%d\n") + "k1,about 5,2024-02-01,10\n"
	const shareCount = 3
	for share := range shareCount {
		var notes []string
		for batch, err := range data.ReadBatches(partsOf(text), data.Batching{Whole: 1000, Share: share, Shares: shareCount}) {
			if err != nil {
				t.Fatal(err)
			}
			notes = append(notes, batch.Notes...)
		}
		if expected := "read as missing: 1, the first at part0 line 30002"; !strings.Contains(fmt.Sprint(notes), expected) {
			t.Errorf("share %d has the notes %q, expected %q", share, notes, expected)
		}
	}
	for _, column := range []string{"size", "2"} {
		options := data.Options{Types: map[string]data.Type{column: data.Number}}
		_, err := data.Join(data.ReadBatches(partsOf(text), data.Batching{Whole: 1000}, options))
		if !diagnostic.HasCode(err, readcode.NotNumber) {
			t.Errorf("with Types[%q], error = %v, expected %v", column, err, readcode.NotNumber)
		}
	}
}
