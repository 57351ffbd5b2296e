package data_test

import (
	"encoding/json"
	"testing"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/read/readcode"
	"github.com/percept/percept/internal/read/readtest"
)

// expecting returns the options with which a model of that file reads new data. The fields go through JSON, as a model's do.
func expecting(t testing.TB, text, target string, options ...data.Options) data.Options {
	t.Helper()
	var fields, stored []data.Field
	for _, c := range mustRead(t, text, options...).Columns {
		c.Target = c.Name == target
		fields = append(fields, c.Field)
	}
	encoded, err := json.Marshal(fields)
	if err == nil {
		err = json.Unmarshal(encoded, &stored)
	}
	if err != nil {
		t.Fatal(err)
	}
	return data.Options{Expect: stored}
}

func TestExpectedColumns(t *testing.T) {
	shop := expecting(t, "id,zip,size,member,y\n1,01,1.5,Yes,a\n2,12,2,No,b\n", "y")
	headerless := expecting(t, "1.5,a,0\n2,b,1\n", "2")
	words := expecting(t, "colour,shape,y\nred,round,a\ngreen,long,b\n", "y")
	pandas := expecting(t, "0,1,2\n0.5,0.25,1\n1.5,2.5,0\n", "2")
	run(t, []readCase{
		{name: "one row", text: "zip,size\n01,3\n", options: shop, expected: "zip category 01; size number 3"},
		{name: "other spellings of names", text: " SIZE ,Zip\n3,12\n", options: shop, expected: "size number 3; zip category 12"},
		{name: "the exact name wins", text: "Size,size\nbig,3\n", options: shop, expected: "Size category big; size number 3"},
		{
			name: "other columns", text: "when,size,n\n01/02/2024,3,\"1,234\"\n", options: shop,
			expected: "when category 01/02/2024; size number 3; n category 1,234",
		},
		{name: "one column", text: "size\n3\n", options: shop, expected: "size number 3"},
		{name: "no known column", text: "a,b\n1,2\n", options: shop, expected: "a category 1; b category 2"},
		{
			name: "a spreadsheet's changes", text: "zip,member\n1,TRUE\n12.0,0\n", options: shop,
			expected: "zip category 01|12; member category Yes|No",
		},
		{
			name: "not a number", text: "zip,size\n01,3\n12,big\n", options: shop,
			expected: readtest.ExpectError(readcode.NotNumber, "t.csv line 3", `"size"`, `"big"`),
		},
		{
			name: "not a number, first", text: "size,zip\nm,01\n3,12\n", options: shop,
			expected: readtest.ExpectError(readcode.NotNumber, "t.csv line 2", `"size"`),
		},
		{
			name: "a unit, first", text: "size,zip\n3kg,\n3,12\n", options: shop,
			expected: readtest.ExpectError(readcode.UnexpectedUnit, "t.csv line 2", `"size"`),
		},
		{
			name: "infinite", text: "size\ninf\n", options: shop,
			expected: readtest.ExpectError(readcode.NotNumber, "t.csv line 2", `"inf"`),
		},
		{name: "any id", text: "id,size\nnew,3\n", options: shop, expected: "id id new; size number 3"},
		{
			name: "all missing", text: "size,zip,other\n,,x\n1,01,y\n", options: shop,
			expected: "size number |1; zip category |01; other category x|y",
		},
		{
			name: "by position", text: "7,01,3,No,b\n", options: shop,
			expected: "id id 7; zip category 01; size number 3; member category No; y category b",
		},
		{
			name: "by position, no target", text: "7,01,3,No\n", options: shop,
			expected: "id id 7; zip category 01; size number 3; member category No",
		},
		{
			name: "by position, no id either", text: "01,3,No\n", options: shop,
			expected: "zip category 01; size number 3; member category No",
		},
		{
			name: "by position, words", text: "red,long\ngreen,round\n", options: words,
			expected: "colour category red|green; shape category long|round",
		},
		{
			name: "words under a header", text: "shape,colour\nlong,red\n", options: words,
			expected: "shape category long; colour category red",
		},
		{name: "never a header", text: "1,3\n", options: headerless, expected: "1 number 1; 3 number 3"},
		{name: "now a header", text: "x,kind,z\n1,a,3\n", options: headerless, expected: "1 number 1; 2 category a; 3 number 3"},
		{name: "numbers as names", text: "0,1\n1,0\n", options: pandas, expected: "0 number 1; 1 number 0"},
		{name: "numbers as cells", text: "1,0\n1,1\n", options: pandas, expected: "0 number 1|1; 1 number 0|1"},
	})
}

func TestDecisionsCarryOver(t *testing.T) {
	after := func(cells ...string) data.Options { return expecting(t, column(cells...), "") }
	run(t, []readCase{
		{name: "thousands commas", text: column("1,234"), options: after("1,000,000"), expected: "v number 1234"},
		{name: "decimal commas", text: column("1,234"), options: after("0,5"), expected: "v number 1.234"},
		{name: "thousands points", text: column("1.234"), options: after("1.000,5"), expected: "v number 1234"},
		{name: "a clean file after decimal commas", text: column("1.234"), options: after("0,5"), expected: "v number 1.234"},
		{
			name: "a clean file after thousands points", text: column("1.234", "0.5"), options: after("1.000,5"),
			expected: "v number 1.234|0.5",
		},
		{
			name: "decimal commas after a clean file", text: column("1,5", "1,234"), options: after("2.5"),
			expected: "v number 1.5|1.234",
		},
		{
			name: "nothing to go by", text: column("1,234"), options: after("2.5"),
			expected: readtest.ExpectError(readcode.AmbiguousNumber, "t.csv line 2"),
		},
		{
			name: "date order", text: column("01/02/2024", "2024-03-04"), options: after("31/01/2024"),
			expected: "v date 2024-02-01|2024-03-04",
		},
		{
			name: "no date order", text: column("01/02/2024"), options: after("2024-01-31"),
			expected: readtest.ExpectError(readcode.AmbiguousDate, "t.csv line 2"),
		},
		{
			name: "a serial number", text: column("45322"), options: after("2024-01-31"),
			expected: readtest.ExpectError(readcode.NotDate, "t.csv line 2"),
		},
		{name: "slips", text: column("lost", "2"), options: after("1.5", "lost", "3", "4"), expected: "v number |2"},
		{
			name: "own missing value", text: column("-999"),
			options:  expecting(t, column("1"), "", data.Options{Missing: []string{"-999"}}),
			expected: "v number ",
		},
		{name: "percentages of fractions", text: column("25%"), options: after("0.1", "0.9"), expected: "v number 0.25"},
		{name: "percentages of hundreds", text: column("25%"), options: after("10", "90"), expected: "v number 25"},
		{name: "truth as 0 and 1", text: column("true", "No"), options: after("0", "1"), expected: "v number 1|0"},
		{
			name: "another currency", text: column("€5"), options: after("$4"),
			expected: readtest.ExpectError(readcode.WrongUnit, "t.csv line 2"),
		},
		{
			name: "vector width", text: column("[1,2,3]"), options: after("[1,2]"),
			expected: readtest.ExpectError(readcode.WrongWidth, "t.csv line 2", "has 3 numbers"),
		},
		{name: "no vector", text: column(""), options: after("[1,2]"), expected: "v vector "},
		{
			name: "an impossible field", text: column("1"), options: data.Options{Expect: []data.Field{{Name: "v", Width: -1}}},
			expected: readtest.ExpectError(diagnostic.InvalidSetting, ""),
		},
	})
}

func TestVerbatim(t *testing.T) {
	for _, text := range []string{
		"code,size\r\n007,1.50\r\nNA,\"2\"\r\n",
		`{"code": "007", "size": 1.50}` + "\n" + `{"code": "NA", "size": 2}`,
	} {
		options := expecting(t, "size\n1\n", "")
		options.Verbatim = []string{"code", "SIZE"}
		table := mustRead(t, text, options)
		got := [4]string{table.Verbatim("code", 0), table.Verbatim("SIZE", 0), table.Verbatim("code", 1), table.Verbatim("size", 1)}
		if expected := [4]string{"007", "1.50", "NA", "2"}; got != expected {
			t.Errorf("%q gives %q, expected %q", text, got, expected)
		}
	}
}

func TestExpectedRecords(t *testing.T) {
	options := expecting(t, "zip;size;member;when\n01;1.000,5;Yes;31/01/2024\n12;2;No;\n", "")
	table, err := data.FromRecords([]map[string]any{
		{"zip": 1, "size": 1.234, "member": true, "when": "01/02/2024", "extra": struct{}{}},
		{"ZIP": "12", "size": "2.5", "member": nil},
	}, options)
	readtest.Check(t, table, err, "zip category 01|12; size number 1.234|2.5; member category Yes|; when date 2024-02-01|; extra category {}|")
	table, err = data.FromRecords([]map[string]any{{"size": "1.234"}}, options)
	readtest.Check(t, table, err, "size number 1234")
	table, err = data.FromRecords([]map[string]any{{"size": 1}, {"size": "big"}}, options)
	readtest.Check(t, table, err, readtest.ExpectError(readcode.NotNumber, "row 2", `"size"`, `"big"`))
}
