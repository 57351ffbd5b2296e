package data_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/read/readcode"
	"github.com/percept/percept/internal/read/readtest"
)

const (
	cleanJSON = `{"size": 1.5, "kind": "a", "price": 1200}
{"kind": "b", "size": 2}

{"size": -3.25e0, "kind": "a", "price": "45"}
`
	cleanARFF = `% A comment
@RELATION shop
@attribute size NUMERIC
@attribute 'kind' {a, b}
@attribute price real

@data
1.5,a,1200
% another
2, 'b', ?
-3.25,a,45 % trailing
`
)

func TestJSON(t *testing.T) {
	run(t, []readCase{
		{name: "lines", text: cleanJSON, expected: cleanTable},
		{name: "comments", text: "```json\n// today\n" + cleanJSON + "```", expected: cleanTable, notes: "comments, skipped: 3"},
		{name: "array", text: "[\n" + strings.Replace(cleanJSON, "}", "},", 2) + "]", expected: cleanTable},
		{name: "indented", text: strings.ReplaceAll(cleanJSON, ", ", ",\n  "), expected: cleanTable},
		{name: "Python's NaN", text: `{"x": NaN}` + "\n" + `{"x": 1.234}`, expected: "x number |1.234"},
		{
			name: "Python's Infinity", text: `{"x": -Infinity, "s": "\"Infinity"}` + "\n" + `{"x": 1, "s": "a"}`,
			expected: `x number |1; s category "Infinity|a`,
		},
		{
			name: "a fenced array", text: "```json\n[" + strings.Replace(cleanJSON, "}", "}, // more", 2) + "]\n```",
			expected: cleanTable,
		},
		{name: "marks in strings", text: `[{"s": "}\\", "t": {"u": "\"{]"}}]`, expected: `s category }\; t.u category "{]`},
		{name: "no comma", text: `[{"a": 1} {"a": 2}]`, expected: "error: row 2 ... comma"},
		{
			name: "nested", text: `{"a": {"b": true, "c": null}, "v": [1, 2.5], "tags": ["x"]}`,
			expected: `a.b category true; a.c category ; v vector [1 2.5]; tags category ["x"]`,
		},
		{name: "a late key", text: `{"a": 1}` + "\n" + `{"a": 2, "v": [1, null]}`, expected: "a number 1|2; v vector |[1 NaN]"},
		{name: "dates", text: `{"d": "2024-01-31T10:00:00"}`, expected: "d date 2024-01-31 10:00:00"},
		{
			name: "long ids", text: `{"id": 1234567890123456789, "x": 1}` + "\n" + `{"id": 1234567890123456788, "x": 1}`,
			expected: "id id 1234567890123456789|1234567890123456788; x number 1|1",
		},
		{name: "broken", text: `{"a": 1}` + "\n\n" + `{"a": `, expected: "error: t.csv line 3 ... JSON is not valid"},
		{name: "not a record", text: `{"a": 1}` + "\n[1]", expected: "error: line 2 ... not a record"},
		{name: "a key twice", text: `{"a": 1, "a": 2}`, expected: `error: "a" twice`},
		{name: "by columns", text: `{"a": {"0": 1, "1": 2}, "b": {"0": 3, "1": 4}}`, expected: "error: orient"},
		{name: "wrapped", text: `{"data": [{"a": 1}, {"a": 2}]}`, expected: "error: a record for each row"},
		{name: "no keys", text: "{}\n{}", expected: readtest.ExpectError(readcode.NoRows, "t.csv")},
		{name: "cut array", text: `[{"a": 1}, {"a": 2}`, expected: "error: row 3 ... cut"},
		{name: "more after the array", text: `[{"a": 1}] [{"a": 2}]`, expected: "error: row 2 ... not a record"},
	})
}

func TestARFF(t *testing.T) {
	header, _, _ := strings.Cut(cleanARFF, "1.5,a")
	wide := "@relation w\n" + rows("@attribute class {no,yes}", 1200, func(i int) string { return "@attribute f" + string(rune('一'+i)) + " numeric" }) + "@data\n"
	run(t, []readCase{
		{name: "dense", text: cleanARFF, expected: cleanTable},
		{name: "sparse", text: header + "{0 1.5, 2 1200}\n{0 2, 1 b, 2 ?}\n{0 -3.25,2 45}\n", expected: cleanTable},
		{name: "zeros", text: header + "{}\n", expected: "size number 0; kind category a; price number 0"},
		{
			name: "weights", text: header + "1,a,2,{5}\n",
			expected: "size number 1; kind category a; price number 2", notes: "weights, ignored: 1",
		},
		{
			name: "wide", text: wide + "{0 yes, 7 2, 3 1}\n{1200 0.5}\n",
			expected: "class category yes|no; X vector [2 6] [1 2]|[1199] [0.5]",
		},
		{
			name: "nominal numbers", text: "@relation r\n@attribute 'a b'{1,2}\n@attribute s string\n@data\n2,'it\\'s, ok'\n",
			expected: "a b category 2; s category it's, ok",
		},
		{
			name: "ragged", text: header + "1,a,2\n1,a\n",
			expected: readtest.ExpectError(readcode.RaggedRow, "t.csv line 9", "expected 3 cells"),
		},
		{name: "bad index", text: header + "{3 1}\n", expected: readtest.ExpectError(readcode.InvalidSyntax, "t.csv line 8")},
		{
			name: "relational", text: "@relation r\n@attribute bag relational\n",
			expected: readtest.ExpectError(readcode.InvalidSyntax, "t.csv line 2"),
		},
		{name: "no rows", text: header, expected: readtest.ExpectError(readcode.NoRows, "t.csv")},
	})
	if got := mustRead(t, cleanARFF).Target; got != "price" {
		t.Errorf("the target is %q, not the last attribute", got)
	}
}

func TestLIBSVM(t *testing.T) {
	three := expecting(t, "1 3:1\n", "y")
	run(t, []readCase{
		{
			name: "plain", text: "+1 1:0.708333 3:-1 \n-1\t2:1.23456789e-3\r\n",
			expected: "y number 1|-1; X vector [0 2] [0.708333 -1]|[1] [0.0012345678]",
		},
		{
			name: "comments and queries", text: "# by sklearn\n\n2 qid:1 1:1 # doc\n3\n",
			expected: "y number 2|3; X vector [0] [1]|[] []",
		},
		{name: "zero-based", text: "1 1:5\n0 0:7\n", expected: "y number 1|0; X vector [1] [5]|[0] [7]", notes: "start at 0"},
		{name: "unsorted", text: "1 9:1 2:3\n", expected: "y number 1; X vector [1 8] [3 1]"},
		{name: "no labels", text: "1:1 2:3\n", options: three, expected: "y number ; X vector [0 1] [1 3]"},
		{name: "lists of labels", text: "1,3 1:1\n2 1:1\n", expected: "y category 1,3|2; X vector [0] [1]|[0] [1]"},
		{
			name: "wider than expected", text: "1 1:1 4:2 5:2\n1 2:1\n", options: three,
			expected: "y number 1|1; X vector [0] [1]|[1] [1]", notes: "dropped: 2",
		},
		{
			name: "zero-based as before", text: "1 1:5\n", options: expecting(t, "1 0:1 2:1\n", "y"),
			expected: "y number 1; X vector [1] [5]",
		},
		{
			name: "zero-based unlike before", text: "1 0:5\n", options: three,
			expected: readtest.ExpectError(readcode.ZeroIndex, "t.csv line 1"),
		},
		{name: "an index twice", text: "1 2:1 2:3\n", expected: readtest.ExpectError(readcode.InvalidSyntax, "t.csv line 1")},
		{
			name: "a bad pair", text: "1 1:1\n1 2:1 x\n",
			expected: readtest.ExpectError(readcode.InvalidSyntax, "t.csv line 2", `"x"`),
		},
		{name: "not finite", text: "1 1:1 2:1e39\n", expected: readtest.ExpectError(readcode.InvalidSyntax, "t.csv line 1")},
		{name: "a huge index", text: "1 4000000000:1\n", expected: readtest.ExpectError(readcode.SizeLimit, "t.csv line 1")},
		{name: "times are not pairs", text: "2024-01-31 10:30,1\n", expected: "1 date 2024-01-31 10:30:00; 2 number 1"},
	})
	table, err := read("1 1:1\n", three)
	readtest.Check(t, table, err, "y number 1; X vector [0] [1]")
	if _, width := table.Columns[1].Matrix().Dims(); width != 3 || table.Target != "y" {
		t.Errorf("the width is %d and the target %q, expected 3 and y", width, table.Target)
	}
}

func TestSeveralFiles(t *testing.T) {
	for _, c := range []struct{ name, first, second, expected string }{
		{"other order and dialect", "size,kind,price\n1.5,a,1200\n", "Price;kind;size\n;b;2\n45;a;-3,25\n", cleanTable},
		{"a part without the header", "size,kind,price\n1.5,a,1200\n", "2,b,\n-3.25,a,45\n", cleanTable},
		{"another format", "size,kind,price\n1.5,a,1200\n", strings.SplitAfterN(cleanJSON, "\n", 2)[1], cleanTable},
		{"codes that look like numbers", "c,x\n1.50,1\n", "c,x\nA,2\n", "c category 1.50|A; x number 1|2"},
		{"dates settled by the second", "d,x\n01/02/2024,1\n", "d,x\n13/02/2024,2\n", "d date 2024-02-01|2024-02-13; x number 1|2"},
		{"sparse", "1 1:1\n", "2 0:1 5:2\n", "y number 1|2; X vector [1] [1]|[0 5] [1 2]"},
		{"a column fewer", "a,b\n1,2\n", "a\n3\n", readtest.ExpectError(readcode.ColumnMismatch, "", `"b"`)},
		{"a column more", "a,b\n1,2\n", "a,b,c\n3,4,5\n", readtest.ExpectError(readcode.ColumnMismatch, "", `"c"`)},
		{"a fault in the second", "a,b\n1,2\n", "a,b\n1,2\n3\n", readtest.ExpectError(readcode.RaggedRow, "two line 3")},
	} {
		t.Run(c.name, func(t *testing.T) {
			table, err := readBoth(c.first, c.second)
			readtest.Check(t, table, err, c.expected)
			if err == nil && !strings.HasPrefix(table.Where(table.Rows()-1), "two line ") {
				t.Errorf("the last row is from %s", table.Where(table.Rows()-1))
			}
		})
	}
}

func readBoth(first, second string) (*data.Table, error) {
	return data.ReadSources([]data.Source{{Name: "one", Reader: strings.NewReader(first)}, {Name: "two", Reader: strings.NewReader(second)}})
}

func TestWideSparseARFFKeepsItsTargets(t *testing.T) {
	text := "@relation wide\n"
	for i := range 1002 {
		text += fmt.Sprintf("@attribute a%d numeric\n", i)
	}
	text += "@data\n{0 1, 1000 2, 1001 3}\n{5 1}\n"
	first, err := data.Read(strings.NewReader(text), "wide.arff", data.Options{Targets: []string{"a1000", "a1001"}})
	if err != nil || len(first.Columns) != 3 || first.Columns[0].Name != "a1000" {
		t.Fatalf("got %v, %v", first, err)
	}
	var fields []data.Field
	for _, c := range first.Columns {
		fields = append(fields, c.Field)
	}
	if again, err := data.Read(strings.NewReader(text), "wide.arff", data.Options{Expect: fields}); err != nil || !reflect.DeepEqual(again.Columns, first.Columns) {
		t.Errorf("read as expected, it gave %v, %v", again, err)
	}
}
