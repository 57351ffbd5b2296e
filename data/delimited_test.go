package data_test

import (
	"strings"
	"testing"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/read/readcode"
	"github.com/percept/percept/internal/read/readtest"
)

// A readCase is a file, and the table or the error that it must give.
type readCase struct {
	name, text, expected string
	options              data.Options
	notes                string // that must be among the table's
}

func run(t *testing.T, cases []readCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			table, err := read(c.text, c.options)
			readtest.Check(t, table, err, c.expected)
			if err == nil {
				readtest.Mentions(t, strings.Join(table.Notes, "\n"), c.notes)
			}
		})
	}
}

func read(text string, options ...data.Options) (*data.Table, error) {
	return data.Read(strings.NewReader(text), "t.csv", options...)
}

func mustRead(t testing.TB, text string, options ...data.Options) *data.Table {
	t.Helper()
	table, err := read(text, options...)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

const (
	clean      = "size,kind,price\n1.5,a,1200\n2,b,\n-3.25,a,45\n"
	cleanTable = "size number 1.5|2|-3.25; kind category a|b|a; price number 1200||45"
)

func TestSavedInAnyWayATableIsTheSame(t *testing.T) {
	replace := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	cases := []readCase{
		{name: "clean", text: clean, notes: "commas ... the header is line 1"},
		{name: "semicolons", text: replace(",", ";"), notes: "semicolons"},
		{name: "tabs", text: replace(",", "\t")},
		{name: "bars", text: replace(",", "|")},
		{name: "colons by option", text: replace(",", ":"), options: data.Options{Delimiter: ":"}},
		{name: "Excel's sep line", text: "sep=:\r\n" + replace(",", ":")},
		{name: "aligned", text: "  size  kind  price\n   1.5  a      1200\n     2  b         ?\n -3.25  a        45  \n"},
		{name: "single spaces", text: "size kind price\n1.5 a 1200\n2 b NA\n-3.25 a 45\n"},
		{name: "spaces and tabs", text: "size kind\tprice\n1.5   a\t1200\n2     b\tNA\n-3.25 a\t45\n"},
		{name: "crlf", text: replace("\n", "\r\n")},
		{name: "cr", text: replace("\n", "\r")},
		{name: "cr cr lf", text: replace("\n", "\r\r\n")},
		{name: "no last line end", text: strings.TrimSpace(clean)},
		{name: "DOS end mark", text: clean + "\x1a"},
		{name: "UTF-8 mark", text: "\ufeff" + clean},
		{name: "UTF-16 mark", text: "\xff\xfe" + strings.Join(strings.Split(clean, ""), "\x00") + "\x00"},
		{name: "spaces around", text: replace(",", " , ", "\n", " \n")},
		{name: "no-break spaces around", text: replace(",a,", ",\u00a0a,", "45", "45\u00a0")},
		{name: "all quoted", text: `"size","kind","price"` + "\n" + `"1.5","a","1200"` + "\n" + `"2", "b" ,""` + "\n" + `"-3.25","a","45"`},
		{name: "single quotes", text: "'size','kind','price'\n1.5,'a',1200\n2,'b',\n-3.25,'a',45\n"},
		{name: "trailing separators", text: replace("\n", ",\n"), notes: "no name and no values, left out: 1"},
		{name: "trailing separators on rows", text: strings.Replace(replace("\n", ",\n"), "price,", "price", 1)},
		{name: "trailing separator on the header", text: replace("price", "price,")},
		{name: "empty rows", text: replace("1200\n", "1200\n\n,,\n  \n") + ",,\n", notes: "empty rows, skipped: 4, the first at t.csv line 3"},
		{name: "title", text: "Sales report\n\n" + clean, notes: "above the table, skipped: 1 ... header is line 3"},
		{name: "title with a comma", text: "Sales, 2024\n" + clean},
		{name: "padded titles", text: "Sales report,,\nSecond quarter,,\n,,\n" + clean},
		{name: "export details", text: "Exported,2024-01-31\nSource,Shop\nRows,3\nBy,Ann\nUnit,one\n\n" + clean},
		{name: "padded export details", text: "Exported,2024-01-31,\nSource,Shop,\n,,\n" + clean},
		{name: "details as wide as the table", text: "Source,Shop,North\nBy,Ann,Lee\n\n" + clean},
		{name: "comments", text: "# made by, a, program\n# second\n" + replace("1200\n", "1200\n# mid\n"), notes: "comments, skipped: 1"},
		{name: "header as a comment", text: "# saved today\n# " + clean},
		{name: "aligned header as a comment", text: "# size kind price\n1.5 a 1200\n2 b nan\n-3.25 a 45\n"},
		{name: "skipped lines", text: "1,2,3\n4,5,6\n" + clean, options: data.Options{Skip: 2}},
		{name: "group names", text: "Thing,,Money\n" + clean},
		{name: "units", text: replace("price\n", "price\ncm,,$\n"), notes: "line 2 holds units"},
		{name: "levels of header", text: replace("price\n", "price\nnet,,gross\nIndex,,\n"), notes: "line 3 holds"},
		{name: "totals and more", text: clean + "Total,,1245\nAverage,,415\nExported 2024-01-31,,\nPage 1\n", notes: "lines below the totals, skipped: 3"},
		{name: "totals", text: clean + "Total,,1245\n\n", notes: "totals, skipped: 1, the first at t.csv line 5"},
		{name: "header again", text: replace("1200\n", "1200\nsize,kind,price\n"), notes: "repeats of the header, skipped: 1"},
		{name: "code fence", text: "```csv\n" + clean + "```\n"},
		{name: "Markdown", text: "| size | kind | price |\n|---|:--|--:|\n| 1.5 | a | 1200 |\n| 2 | b | |\n| -3.25 | a | 45 |\n"},
		{name: "psql", text: " size | kind | price \n------+------+-------\n  1.5 | a    |  1200\n    2 | b    |\n -3.25 | a    |    45\n(3 rows)\n"},
		{name: "decimal commas", text: replace(",", ";", ".", ","), notes: "decimal comma"},
		{name: "quoted decimal commas", text: replace("1.5", `"1,5"`, "-3.25", `"-3,25"`)},
		{name: "thousands commas", text: replace("1200", `"1,200"`), notes: "commas between thousands"},
		{name: "thousands points", text: replace(",", ";", ".", ",", "1200", "1.200")},
		{name: "thousands spaces", text: replace("1200", "1\u202f200")},
		{name: "thousands apostrophes", text: replace("1200", "1'200")},
		{name: "currency", text: replace("1200", `"$1,200.00"`, "45", "$ 45"), notes: `"price" is in $`},
		{name: "currency after", text: replace("1200", "1200 €", "45", "45€")},
		{name: "percent", text: replace("1200", "1200%", "45", "45 %")},
		{name: "units in cells", text: replace("1.5", "1.5 cm", "\n2,", "\n2cm,", "3.25", "3.25 cm")},
		{name: "brackets", text: replace("-3.25", "(3.25)")},
		{name: "trailing minus", text: replace("-3.25", "3.25-")},
		{name: "typographic", text: replace("-3.25", "−3.25", "45", "４５")},
		{name: "exponents and signs", text: replace("1200", "1.2E+03", "1.5", "+15e-1", "45", "45.")},
		{name: "own missing value", text: replace("b,", "b,-999.0"), options: data.Options{Missing: []string{"-999"}}},
	}
	for _, missing := range []string{" ", "NA", "N/A", "?", "nan", "NULL", "None", "-", ".", "#N/A", "#DIV/0!", `\N`, "<NA>", "inf", "1e999"} {
		cases = append(cases, readCase{name: "missing as " + missing, text: replace("b,", "b,"+missing)})
	}
	for i := range cases {
		cases[i].expected = cleanTable
	}
	run(t, cases)
}

func TestHeaders(t *testing.T) {
	run(t, []readCase{
		{name: "none", text: "1.5,a\n2,b\n", expected: "1 number 1.5|2; 2 category a|b", notes: "no header"},
		{
			name: "none over words that recur", text: "ham,hi\nspam,buy\nham,bye\n",
			expected: "1 category ham|spam|ham; 2 category hi|buy|bye",
		},
		{name: "none, with a missing first cell", text: "?,1\n2,3\n", expected: "1 number |2; 2 number 1|3"},
		{
			name: "none, with a sparse first row", text: "a,,\nb,1,2\nc,3,4\n",
			expected: "1 category a|b|c; 2 number |1|3; 3 number |2|4",
		},
		{
			name: "none, under a title", text: "|1x3 Cross validator\n25, a, 1\n38, b, 2\n",
			expected: "1 number 25|38; 2 category a|b; 3 number 1|2",
		},
		{name: "none, with trailing separators", text: "1,2,\n3,4,\n", expected: "1 number 1|3; 2 number 2|4"},
		{name: "none, with decimal commas", text: "1,5;2,5\n3,5;4,5\n", expected: "1 number 1.5|3.5; 2 number 2.5|4.5"},
		{name: "none, counting up", text: "1,2,3\n4,5,6\n", expected: "1 number 1|4; 2 number 2|5; 3 number 3|6"},
		{name: "none, with doubled tabs", text: "1\t\t2\n3\t4\n5\t6\n", expected: "1 number 1|3|5; 2 number 2|4|6"},
		{name: "over spaces and decimal commas", text: "x y\n1,5 2,5\n3,5 4,5\n", expected: "x number 1.5|3.5; y number 2.5|4.5"},
		{name: "one row alone", text: "1,2\n", expected: "1 number 1; 2 number 2"},
		{name: "over one row", text: "x1,x2,y\n0.05,0.1,1\n", expected: "x1 number 0.05; x2 number 0.1; y number 1"},
		{
			name: "over words", text: "colour,ripe\ngreen,no\nred,yes\n",
			expected: "colour category green|red; ripe category no|yes",
		},
		{
			name: "with a name that recurs", text: "x,male\n1,male\n2,female\n",
			expected: "x number 1|2; male category male|female",
		},
		{
			name: "of years", text: "country,2019,2020\nPeru,1.5,2\nChad,3,4\n",
			expected: "country category Peru|Chad; 2019 number 1.5|3; 2020 number 2|4",
		},
		{
			name: "of wavelengths", text: "400,402.5,405,y\n.1,.2,.3,1\n.4,.5,.6,0\n",
			expected: "400 number 0.1|0.4; 402.5 number 0.2|0.5; 405 number 0.3|0.6; y number 1|0",
		},
		{
			name: "of pandas", text: "0,1,2\n0.5,0.25,1\n1.5,2.5,0\n",
			expected: "0 number 0.5|1.5; 1 number 0.25|2.5; 2 number 1|0",
		},
		{
			name: "of pandas, with an index", text: ",0,1\n0,0.5,0.25\n1,1.5,2.5\n",
			expected: "row id 0|1; 0 number 0.5|1.5; 1 number 0.25|2.5",
		},
		{name: "with units in the names", text: "5km,10km\n1,2\n3,5\n", expected: "5km number 1|3; 10km number 2|5"},
		{name: "that starts with #", text: "#,x,y\n1,5,6\n2,7,8\n", expected: "# id 1|2; x number 5|7; y number 6|8"},
		{name: "that starts with %", text: "% fat,y\n1,5\n2,7\n", expected: "% fat number 1|2; y number 5|7"},
		{name: "by option", text: "1,2\n3,4\n", options: data.Options{Header: "yes"}, expected: "1 number 3; 2 number 4"},
		{
			name: "none by option", text: "a,b\nc,d\n", options: data.Options{Header: "no"},
			expected: "1 category a|c; 2 category b|d",
		},
		{
			name: "shown by the target", text: "a,7,3\nb,1,2\nc,3,4\n", options: data.Options{Targets: []string{"a"}},
			expected: "a category b|c; 7 number 1|3; 3 number 2|4",
		},
		{
			name: "repeated and blank names", text: "a,a,,a_2,A\n1,2,3,4,5\n",
			expected: "a number 1; a_3 number 2; column 3 number 3; a_2 number 4; A number 5",
			notes:    `column 2 is also named "a"`,
		},
		{name: "pandas index", text: ";x\n0;5\n1;6\n", expected: "row id 0|1; x number 5|6"},
		{name: "R's write.csv", text: `"","x"` + "\n" + `"Ann",5` + "\n" + `"Bo",6`, expected: "row id Ann|Bo; x number 5|6"},
		{
			name: "R's write.table", text: `"x" "y"` + "\n" + `"7" 5 "a b"` + "\n" + `"9" 6 "c"`,
			expected: "row id 7|9; x number 5|6; y category a b|c",
		},
		{name: "R's write.table, unquoted", text: "x\ty\n1\t5\t7\n2\t6\t8\n", expected: "row id 1|2; x number 5|6; y number 7|8"},
		{name: "one column", text: "full name\nAnn Lee\nBo Chen\n", expected: "full name category Ann Lee|Bo Chen"},
		{name: "one column with trailing separators", text: "x,\na,\nb,\n", expected: "x category a|b"},
		{name: "one column with a quoted blank", text: "x\n1\n\"\"\n3\n", expected: "x number 1||3"},
		{
			name: "one column of decimal commas", text: "x\n1,5\n2,5\n", options: data.Options{Delimiter: "none"},
			expected: "x number 1.5|2.5",
		},
		{
			name: "colours are not comments", text: "c,x\n#ff0000,1\n#00ff00,2\n",
			expected: "c category #ff0000|#00ff00; x number 1|2",
		},
		{name: "nor without a header", text: "#ff0000,1\n#00ff00,2\n", expected: "1 category #ff0000|#00ff00; 2 number 1|2"},
		{
			name: "statistics as levels", text: "op,n\nadd,1\nsum,2\nmax,3\nmax,4\n",
			expected: "op category add|sum|max|max; n number 1|2|3|4",
		},
		{
			name: "totals as the last level", text: "op,n\nadd,1\nsum,2\nsum,3\n",
			expected: "op category add|sum|sum; n number 1|2|3",
		},
		{
			name: "totals as a level", text: "sex,n\nTotal,3\nMale,1\nMale,2\nTotal,5\n",
			expected: "sex category Total|Male|Male|Total; n number 3|1|2|5",
		},
		{
			name: "a first row of placeholders", text: "x,y,z\n-,-,a\n1,2,b\n3,4,a\n",
			expected: "x number |1|3; y number |2|4; z category a|b|a",
		},
	})
}

func TestQuotes(t *testing.T) {
	run(t, []readCase{
		{name: "doubled", text: "a,n\n\"x, \"\"y\"\"\",1\n", expected: `a category x, "y"; n number 1`},
		{name: "backslashed", text: "a,n\n\"say \\\"hi\\\", ok\",1\n", expected: `a category say "hi", ok; n number 1`},
		{name: "a path's last backslash", text: "a,n\n\"C:\\dir\\\",1\n", expected: `a category C:\dir\; n number 1`},
		{name: "not escaped", text: "a,n\n\"the \"big\" one\",1\n", expected: `a category the "big" one; n number 1`},
		{name: "inches", text: "a,n\n5\" nail,1\n6\",2\n", expected: `a category 5" nail|6"; n number 1|2`},
		{name: "never closed", text: "a,n\n\"oops,1\nb,2\n", expected: `a category "oops|b; n number 1|2`},
		{
			name: "several lines", text: "a,n\r\n\"x\r\ny\",1\r\nz,2\r\n",
			expected: "a category x\ny|z; n number 1|2", notes: "several lines: 1",
		},
		{
			name: "strays between tabs", text: "n\ta\n1\t\"so\n2\tsays\"\n3\t\"Hi\" he said\n",
			expected: `n number 1|2|3; a category "so|says"|"Hi" he said`,
		},
		{name: "apostrophes", text: "a,n\n'tis,1\nO'Neil,2\n'90s,3\n", expected: "a category 'tis|O'Neil|'90s; n number 1|2|3"},
		{name: "both marks", text: "'a','n'\n'x, y',1\n\"O'Neil\",2\n", expected: "a category x, y|O'Neil; n number 1|2"},
		{
			name: "none by option", text: "a,n\n\"x\",1\n", options: data.Options{Quote: "none"},
			expected: `a category "x"; n number 1`,
		},
	})
}

func TestBadText(t *testing.T) {
	run(t, []readCase{
		{name: "empty", text: "", expected: readtest.ExpectError(readcode.NoRows, "t.csv")},
		{name: "blank", text: "\n \n\r\n", expected: readtest.ExpectError(readcode.NoRows, "t.csv")},
		{name: "only a header", text: "a,b\n", expected: readtest.ExpectError(readcode.OnlyHeader, "t.csv")},
		{
			name: "short row", text: "a,b,c\n1,2,3\n\n4,5\n6,7,8\n",
			expected: readtest.ExpectError(readcode.RaggedRow, "t.csv line 4", "expected 3 cells", "found 2"),
		},
		{
			name: "long row", text: "a,b\n\"x\ny\",2\n3,4,5\n6,7\n",
			expected: readtest.ExpectError(readcode.RaggedRow, "t.csv line 4", "found 3"),
		},
		{
			name: "short first row", text: "a,b,c\n1,2\n3,4,5\n6,7,8\n",
			expected: readtest.ExpectError(readcode.RaggedRow, "t.csv line 2"),
		},
		{
			name: "short first row of words", text: "a,b,c\nx\nd,e,f\nd,g,h\n",
			expected: readtest.ExpectError(readcode.RaggedRow, "t.csv line 2"),
		},
		{
			name: "short first row, no header", text: "1,2\n3,4,5\n6,7,8\n",
			expected: readtest.ExpectError(readcode.RaggedRow, "t.csv line 2"),
		},
		{name: "all rows short", text: "a,b,c\n1,2\n3,4\n", expected: readtest.ExpectError(readcode.RaggedRow, "t.csv line 2")},
		{name: "all rows long", text: "a,b\n1,2,3\n4,5,6\n", expected: readtest.ExpectError(readcode.RaggedRow, "t.csv line 2")},
		{
			name: "all rows long, of words", text: "a,b\nx,y,z\nx,u,v\nw,u,z\n",
			expected: readtest.ExpectError(readcode.RaggedRow, "t.csv line 2"),
		},
		{name: "all rows one cell", text: "a,b\n1\n2\n3\n", expected: readtest.ExpectError(readcode.RaggedRow, "t.csv line 2")},
		{name: "cut last row", text: "a,b,c\n1,2,3\n4", expected: readtest.ExpectError(readcode.RaggedRow, "t.csv line 3")},
		{
			name: "decimal commas or two columns", text: "x\n1,5\n2,5\n",
			expected: readtest.ExpectError(readcode.RaggedRow, "t.csv line 2"),
		},
		{
			name: "whole lines in quotes", text: "\"a,b\"\n\"1,2\"\n",
			expected: readtest.ExpectError(readcode.HiddenDelimiter, "t.csv"),
		},
		{name: "a wide delimiter", text: "a，b\n1，2\n", expected: readtest.ExpectError(readcode.HiddenDelimiter, "t.csv")},
		{name: "not UTF-8", text: "a,b\n1,x\n2,caf\xe9\n", expected: readtest.ExpectError(readcode.InvalidUTF8, "t.csv line 3")},
		{
			name: "another encoding", text: "a\n\xba\xc3\xb9\xcf\n", options: data.Options{Encoding: "gbk"},
			expected: "a category 好瓜",
		},
		{
			name: "not that encoding", text: "a\n\xba\xc3\xb9\n", options: data.Options{Encoding: "gbk"},
			expected: readtest.ExpectError(readcode.WrongEncoding, "t.csv line 2"),
		},
		{
			name: "unknown encoding", text: clean, options: data.Options{Encoding: "klingon"},
			expected: readtest.ExpectError(diagnostic.InvalidSetting, "t.csv"),
		},
		{name: "UTF-16 without a mark", text: "a\x00,\x00b\x00\n\x00", expected: readtest.ExpectError(readcode.NotText, "t.csv")},
		{
			name: "an old workbook", text: "\xd0\xcf\x11\xe0\xa1\xb1",
			expected: readtest.ExpectError(readcode.UnsupportedFormat, "t.csv"),
		},
		{
			name: "a bad option", text: clean, options: data.Options{Header: "maybe"},
			expected: readtest.ExpectError(diagnostic.InvalidSetting, "", `"maybe"`),
		},
	})
}
