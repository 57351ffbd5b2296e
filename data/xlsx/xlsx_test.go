package xlsx_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/percept/percept/data"
	"github.com/percept/percept/data/xlsx"
	"github.com/percept/percept/internal/read/readcode"
	"github.com/percept/percept/internal/read/readtest"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// addSheet writes rows from the cell B1 on.
func addSheet(t *testing.T, book *excelize.File, name string, rows ...[]any) {
	t.Helper()
	_, err := book.NewSheet(name)
	must(t, err)
	for i, row := range rows {
		must(t, book.SetSheetRow(name, fmt.Sprint("B", i+1), &row))
	}
}

func read(t *testing.T, book *excelize.File, options data.Options) (*data.Table, error) {
	t.Helper()
	file, err := book.WriteToBuffer()
	must(t, err)
	options.Formats = []data.Format{xlsx.Format{}}
	return data.Read(file, "t.xlsx", options)
}

func TestCellsAreReadInFull(t *testing.T) {
	for _, date1904 := range []bool{false, true} {
		book := excelize.NewFile()
		must(t, book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &date1904}))
		day := time.Date(2024, 2, 1, 9, 5, 0, 0, time.UTC)
		addSheet(t, book, "Sheet1",
			[]any{"Sales report"}, nil,
			[]any{"unit\nprice", "share", "day", "when", "zip", "paid", "note"},
			[]any{1.23456789, 0.12345, day, day, 2208, true, "a\t\"b"},
			[]any{1.234, 1, day.AddDate(0, 0, 1), nil, 11300, false},
			[]any{"2.5", "#DIV/0!", nil, nil, 7, true, "c"},
		)
		for column, style := range map[string]*excelize.Style{
			"B": {CustomNumFmt: new(`[Red]0.0 "days"`)}, "C": {NumFmt: 9}, "D": {NumFmt: 14}, "E": {CustomNumFmt: new("dd/mm/yy")}, "F": {CustomNumFmt: new("00000")},
		} {
			id, err := book.NewStyle(style)
			must(t, err)
			must(t, book.SetCellStyle("Sheet1", column+"4", column+"6", id))
		}
		table, err := read(t, book, data.Options{})
		readtest.Check(t, table, err, "unit price number 1.23456789|1.234|2.5; share number 0.12345|1|; "+
			"day date 2024-02-01 09:05:00|2024-02-02 09:05:00|; "+
			`when date 2024-02-01 09:05:00||; zip category 02208|11300|00007; paid category TRUE|FALSE|TRUE; note category a "b||c`)
		if got := table.Where(0); got != "t.xlsx row 4" {
			t.Errorf("the first row is from %s", got)
		}
	}
}

func TestDateFormats(t *testing.T) {
	for _, c := range []struct {
		format string
		serial float64
		want   string
	}{
		{"mm", 45322, "date 2024-01-31"}, {"[$-404]e/m", 45322, "date 2024-01-31"},
		{"[h]:mm", 1.5, "number 129600"}, {"mm:ss", 0.5, "number 43200"},
		{"yyyy-mm-dd", 59, "date 1900-02-28"}, {"yyyy-mm-dd", -363, "date 1899-01-01"},
	} {
		book := excelize.NewFile()
		addSheet(t, book, "Sheet1", []any{"v"}, []any{c.serial})
		style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &c.format})
		must(t, err)
		must(t, book.SetCellStyle("Sheet1", "B2", "B2", style))
		table, err := read(t, book, data.Options{})
		readtest.Check(t, table, err, "v "+c.want)
	}
}

func TestLegacyFieldsReadTimesAsDays(t *testing.T) {
	book := excelize.NewFile()
	addSheet(t, book, "Sheet1", []any{"v"}, []any{0.75})
	style, err := book.NewStyle(&excelize.Style{NumFmt: 21})
	must(t, err)
	must(t, book.SetCellStyle("Sheet1", "B2", "B2", style))
	table, err := read(t, book, data.Options{Expect: []data.Field{{Name: "v", Spelling: data.Spelling{Legacy: true}}}})
	readtest.Check(t, table, err, "v number 0.75")
}

func TestSheets(t *testing.T) {
	book := excelize.NewFile()
	addSheet(t, book, "Cover", []any{"About"}, []any{"Ann"})
	addSheet(t, book, "Hidden", []any{"h", "i"}, []any{0, 0})
	addSheet(t, book, "Data", []any{"x", "y"}, []any{1, 2})
	must(t, book.SetSheetVisible("Hidden", false))
	table, err := read(t, book, data.Options{})
	readtest.Check(t, table, err, "x number 1; y number 2")
	readtest.Mentions(t, strings.Join(table.Notes, "\n"), `sheet "Data", and not "Cover"`)
	for sheet, want := range map[string]string{
		"hidden": "h number 0; i number 0",
		"2":      "About category Ann",
		"1":      readtest.ExpectError(readcode.NoRows, "t.xlsx"),
		"9":      readtest.ExpectError(readcode.UnknownSheet, "t.xlsx", `"9"`, `"Cover"`),
	} {
		table, err := read(t, book, data.Options{Sheet: sheet})
		readtest.Check(t, table, err, want)
	}
}

func TestNoHeader(t *testing.T) {
	book := excelize.NewFile()
	addSheet(t, book, "Sheet1", []any{1.5, "a"}, []any{2, "b"})
	table, err := read(t, book, data.Options{})
	readtest.Check(t, table, err, "1 number 1.5|2; 2 category a|b")
}

func TestOtherArchives(t *testing.T) {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	_, err := w.Create("t.csv")
	must(t, err)
	must(t, w.Close())
	table, err := data.Read(&archive, "t.zip", data.Options{Formats: []data.Format{xlsx.Format{}}})
	readtest.Check(t, table, err, readtest.ExpectError(readcode.UnsupportedFormat, "t.zip"))
}

func TestNumbersTypedAsText(t *testing.T) {
	for _, c := range []struct {
		first, second any
		decimal, want string
	}{
		{1.5, "2,5", "", "a number 1.5|2.5"},
		{"1.200", "1.234", "", "a number 1200|1234"},
		{1.234, 0.5, "comma", "a number 1.234|0.5"},
		{1.234, "2,5", "point", "a number 1.234|2.5"},
		{"1.234", "17", "comma", "a number 1234|17"},
		{"1.234", "17", "", readtest.ExpectError(readcode.AmbiguousNumber, "t.xlsx row 2")},
	} {
		book := excelize.NewFile()
		addSheet(t, book, "Sheet1", []any{"b", "a"}, []any{"0,5", c.first}, []any{"1", c.second})
		table, err := read(t, book, data.Options{Decimal: c.decimal})
		if err == nil {
			table.Columns = table.Columns[1:]
		}
		readtest.Check(t, table, err, c.want)
	}
}

// readXML reads a workbook whose one sheet has the given rows.
func readXML(t testing.TB, rows string) (*data.Table, error) {
	const link = `<Relationship Id="%s" Type="x/%[1]s" Target="%s"/>`
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for name, content := range map[string]string{
		"_rels/.rels":            "<r>" + fmt.Sprintf(link, "officeDocument", "xl/book.xml") + "</r>",
		"xl/_rels/book.xml.rels": "<r>" + fmt.Sprintf(link, "worksheet", "/xl/Sheet.xml") + fmt.Sprintf(link, "sharedStrings", "words.xml") + "</r>",
		"xl/book.xml":            `<workbook><sheets><sheet name="a" r:id="worksheet"/></sheets></workbook>`,
		"xl/words.xml":           `<sst><si><t/></si><si><r><t>東</t></r><r><t>京</t></r><rPh><t>とうきょう</t></rPh></si></sst>`,
		"xl/Sheet.xml":           `<?xml version="1.0"?><worksheet><sheetData>` + rows + "</sheetData></worksheet>",
	} {
		part, err := w.Create(name)
		must(t, err)
		_, err = part.Write([]byte(content))
		must(t, err)
	}
	must(t, w.Close())
	return data.Read(&archive, "t.xlsx", data.Options{Formats: []data.Format{xlsx.Format{}}, Header: "no"})
}

var xmlCases = map[string]string{
	`<row><c t="s"><v>1</v></c><c/><c r='C1'><v>0.30000000000000004</v></c></row>`:                        "1 category 東京; 2 category ; 3 number 0.3",
	`<x:row><x:c t="inlineStr"><x:is><x:t>a&amp;&#98;_x0063_<![CDATA[<&lt;]]></x:t></x:is></x:c></x:row>`: "1 category a&bc<&lt;",
	`<!-- <row> --><row x="a>b"><c t="str"><f>A</f><v>x</v></c><c t="b"><v>0</v></c></row><row/>`:         "1 category x; 2 category FALSE",

	`<row><c t="d"><v>2024-01-31T06:00:00</v></c>` +
		`<c t="d"><v>18:00:00.000</v></c></row>`: "1 date 2024-01-31 06:00:00; 2 number 64800",

	`<row><c t="s"><v>2</v></c></row>`:          readtest.ExpectError(readcode.CorruptFile, "t.xlsx", "row 1"),
	`<row><c><v>1</v></c></row><row><c><v`:      readtest.ExpectError(readcode.CorruptFile, "t.xlsx"),
	`<row r="2000000000"><c><v>1</v></c></row>`: readtest.ExpectError(readcode.CorruptFile, "t.xlsx", "row 2000000000"),

	`<row><c r="B1"><v>1</v></c><c r="A1"><v>1</v></c></row>`: readtest.ExpectError(readcode.CorruptFile, "t.xlsx"),
}

func TestXMLAsOtherProgramsWriteIt(t *testing.T) {
	for rows, want := range xmlCases {
		table, err := readXML(t, rows)
		readtest.Check(t, table, err, want)
	}
	table, err := readXML(t, `<row><c><f>1+1</f><v/></c><c><v>1</v></c></row>`)
	readtest.Check(t, table, err, "1 number 1")
	readtest.Mentions(t, strings.Join(table.Notes, "\n"), "formulas with no saved result ... : 1")
}

func FuzzSheet(f *testing.F) {
	for rows := range xmlCases {
		f.Add(rows)
	}
	f.Fuzz(func(t *testing.T, rows string) {
		if table, err := readXML(t, rows); err == nil {
			must(t, table.Validate())
		}
	})
}
