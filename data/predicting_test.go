package data_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/read/readcode"
	"github.com/percept/percept/internal/read/readtest"
)

// predicting returns the options with which a model of some fields reads the rows that it must answer.
func predicting(classes string, fields ...data.Field) data.Options {
	return data.Options{Expect: fields, Predicting: true, Classes: strings.Fields(classes)}
}

func target(name string) data.Field { return data.Field{Name: name, Type: data.Category, Target: true} }

var (
	message  = data.Field{Name: "message", Type: data.Text}
	spam     = predicting("ham spam", target("label"), message)
	bareSpam = predicting("ham spam", target("1"), data.Field{Name: "2", Type: data.Text})
	rating   = predicting("", message, target("stars"))
	tickets  = predicting("ham spam", data.Field{Name: "id", Type: data.ID}, message, target("label"))
)

func TestPlainLinesAreEachARow(t *testing.T) {
	for _, lines := range []string{
		"see you at 5|free entry, win", "free entry, win", "a, b|c, d|e, f", "Hi, Ann|Hi, Bob", "a,b", "a\tb|c|d;e", "hello|ham, eggs",
		"#win big|# a comment|% off|// x|```", `{"smile"} hi|{}`, `{"a": 1}|b`, `[{"a"} b]|c`, "@relation x|y", "1 2:3|4 5:6", "sep=,|a",
		"hello|1|2|3", "2|1", "at 5|by 6", "a|Total 5", "a|Total", "a|(2 rows)", "a|---|b", "a||b|", "|a",
		`"open|shut", he said|5" nail`, `"a" or "b"|'c'`, "1,000 prizes|or 2|1;2",
	} {
		for _, options := range []data.Options{spam, bareSpam, tickets} {
			name := "message"
			if options.Expect[1].Name == "2" {
				name = "2"
			}
			text := strings.ReplaceAll(lines, "|", "\n") + "\n"
			run(t, []readCase{{name: lines, text: text, options: options, expected: name + " text " + lines, notes: "each line"}})
		}
	}
	const lines = 50_000 // several chunks
	table := mustRead(t, strings.Repeat("#a, \"b\n\n\"c\n```\nd\"\n", lines/5), spam)
	if table.Rows() != lines || table.Where(lines-1) != "t.csv line 50000" {
		t.Errorf("there are %d rows", table.Rows())
	}
}

func TestALoneInputInATable(t *testing.T) {
	with := func(o data.Options, set func(*data.Options)) data.Options { set(&o); return o }
	const labelled, alone = "label category ham|spam; message text a, b|c", "message text a, b|c"
	run(t, []readCase{
		{name: "as trained", text: "Inbox\nlabel,message\nham,\"a, b\"\nspam,c\n", options: spam, expected: labelled},
		{name: "no header", text: "ham\ta, b\nspam\tc\n", options: spam, expected: labelled, notes: "separated by tabs"},
		{name: "one row", text: "ham\tcall 1 2 3\n", options: bareSpam, expected: "1 category ham; 2 text call 1 2 3"},
		{name: "unknown labels", text: "?,a\n,b\n", options: spam, expected: "label category |; message text a|b"},
		{name: "a stand-in label", text: "x,a\nx,b\n", options: spam, expected: "label category x|x; message text a|b"},
		{
			name: "a number to predict", text: "good,5\nbad,1\n", options: rating,
			expected: "message text good|bad; stars category 5|1",
		},
		{name: "no number to predict", text: "good, yes\nbad, no\n", options: rating, expected: "message text good, yes|bad, no"},
		{name: "no target", text: "7,a\n8,b\n", options: tickets, expected: "id id 7|8; message text a|b"},
		{name: "only its header", text: "Message\na, b\nc, d\n", options: spam, expected: "message text a, b|c, d"},
		{name: "its header over a rule", text: "message\n---\n#b\n```\n", options: spam, expected: "message text ---|#b|```"},
		{
			name: "R's row names", text: "\"message\"\n\"1\" \"a, b\"\n\"2\" \"c\"\n", options: spam,
			expected: "row category 1|2; " + alone,
		},
		{name: "one column of CSV", text: "\"a, b\"\n\"c\nd\"\n", options: spam, expected: alone + "\nd"},
		{name: "JSON", text: `{"message": "a, b"}` + "\n" + `{"message": "c"}`, options: spam, expected: alone},
		{name: "broken JSON", text: `{"message": "a"}` + "\nb\n", options: spam, expected: "error: line 2"},
		{
			name: "another table", text: "id,body\nx1,a\nx2,b\n", options: spam,
			expected: readtest.ExpectError(readcode.AmbiguousColumns, "t.csv", `"message"`),
		},
		{
			name: "lines by option", text: "ham,a\nspam,b\n", options: with(spam, func(o *data.Options) { o.Delimiter = "none" }),
			expected: "message text ham,a|spam,b",
		},
		{
			name: "columns by option", text: "x,a\ny,b\n", options: with(spam, func(o *data.Options) { o.Delimiter = "," }),
			expected: "label category x|y; message text a|b",
		},
		{
			name: "lines under others", text: "x\nbody\na, b\nc\n",
			options:  with(spam, func(o *data.Options) { o.Skip, o.Header = 1, "yes" }),
			expected: alone,
		},
		{
			name: "a first row without its label", text: "hi\nham,a\nspam,b\n", options: spam,
			expected: readtest.ExpectError(readcode.AmbiguousTitle, "t.csv line 1"),
		},
		{
			name: "a header or a new label", text: "label,text\nham,a\nspam,b\n", options: bareSpam,
			expected: readtest.ExpectError(readcode.AmbiguousHeader, "t.csv line 1"),
		},
		{
			name: "a header by option", text: "label,text\nham,a\n",
			options:  with(bareSpam, func(o *data.Options) { o.Header = "yes" }),
			expected: "1 category ham; 2 text a",
		},
		{
			name: "a later row without its label", text: "ham,a\nspam,b\nhi\n", options: spam,
			expected: readtest.ExpectError(readcode.RaggedRow, "t.csv line 3"),
		},
		{
			name: "quotes over lines", text: "\"a\nb\"\n", options: spam,
			expected: readtest.ExpectError(readcode.AmbiguousQuotes, "t.csv line 1"),
		},
	})
}

func TestLinesOfValues(t *testing.T) {
	of := func(f data.Field) data.Options { f.Name = "x"; return predicting("", f, target("y")) }
	number := of(data.Field{})
	run(t, []readCase{
		{name: "numbers", text: "1\n\n3\n", options: number, expected: "x number 1||3"},
		{name: "with targets", text: "1,5\n2,7\n", options: number, expected: "x number 1|2; y category 5|7"},
		{
			name: "decimal commas", text: "1,5\n2,7\n", options: of(data.Field{Spelling: data.Spelling{DecimalComma: true}}),
			expected: "x number 1.5|2.7",
		},
		{
			name: "units", text: "1 kg\n2 kg\n", options: of(data.Field{Spelling: data.Spelling{Unit: "kg"}}),
			expected: "x number 1|2",
		},
		{
			name: "not a number", text: "1\nTotal\n", options: number,
			expected: readtest.ExpectError(readcode.NotNumber, "t.csv line 2"),
		},
		{
			name: "dates", text: "31 Jan 2024\n1 Feb 2024\n", options: of(data.Field{Type: data.Date}),
			expected: "x date 2024-01-31|2024-02-01",
		},
		{
			name: "vectors", text: "[1,2]\n[3, 4]\n", options: of(data.Field{Type: data.Vector, Width: 2}),
			expected: "x vector [1 2]|[3 4]",
		},
		{
			name: "categories", text: "New York\n\"Lyon\"\n", options: of(data.Field{Type: data.Category}),
			expected: "x category New York|Lyon",
		},
	})
}

func TestNoRowIsTakenForSomethingElse(t *testing.T) {
	shop := predicting("", data.Field{Name: "kind", Type: data.Category}, data.Field{Name: "size", Type: data.Category}, data.Field{Name: "n"}, target("y"))
	const rows = "kind category a|b; size category 1|2; n number 3|4"
	run(t, []readCase{
		{
			name: "a title", text: "a,,\nb,,\nc,1,2\n", options: shop,
			expected: "kind category a|b|c; size category ||1; n number ||2",
		},
		{name: "a comment", text: "#a,1,3\n# end\nb,2,4\n", options: shop, expected: strings.Replace(rows, " a|", " #a|", 1)},
		{
			name: "units", text: "kind,size,n\n,m,\na,1,3\n", options: shop,
			expected: "kind category |a; size category m|1; n number |3",
		},
		{
			name: "a rule", text: "kind,size,n\n-,-,-\na,1,3\n", options: shop,
			expected: "kind category -|a; size category -|1; n number |3",
		},
		{
			name: "totals", text: "kind,size,n\na,1,3\nTotal,2,4\n", options: shop,
			expected: strings.Replace(rows, "|b", "|Total", 1),
		},
		{
			name: "true titles and units", text: "Shop,,\nkind,size,n\n,,kg\n---,---,---\na,1,3\nb,2,4\n", options: shop,
			expected: rows, notes: "skipped: 1 ... line 3 holds units",
		},
		{
			name: "true totals", text: "n,kind,size\n3,a,1\nTotal,,1\n", options: shop,
			expected: "n number 3; kind category a; size category 1", notes: "totals, skipped: 1",
		},
	})
}

func FuzzPlainLines(f *testing.F) {
	f.Add("see you at 5\nfree entry, win\n")
	f.Add("label,message\nham,\"a\nb\"\n")
	f.Fuzz(func(t *testing.T, text string) {
		table, err := read(text, tickets)
		if err != nil || !strings.Contains(strings.Join(table.Notes, ""), "each line") || strings.ContainsAny(text, "\"\r") || !utf8.ValidString(text) {
			return
		}
		if lines := strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1; table.Rows() != lines {
			t.Errorf("%d lines gave %d rows", lines, table.Rows())
		}
	})
}
