package data_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/read/readcode"
	"github.com/percept/percept/internal/read/readtest"
)

// column returns a file with the one column v.
func column(cells ...string) string { return "v\n\"" + strings.Join(cells, "\"\n\"") + "\"\n" }

// rows returns a header and n lines.
func rows(header string, n int, line func(i int) string) string {
	var text strings.Builder
	text.WriteString(header + "\n")
	for i := range n {
		text.WriteString(line(i) + "\n")
	}
	return text.String()
}

func TestNumbers(t *testing.T) {
	run(t, []readCase{
		{
			name: "full precision", text: column("0.1234567890123456", "1700000000.123", "1e-300"),
			expected: "v number 0.1234567890123456|1700000000.123|0." + strings.Repeat("0", 299) + "1",
		},
		{
			name: "ambiguous comma", text: column("12", "1,234"),
			expected: readtest.ExpectError(readcode.AmbiguousNumber, "t.csv line 3", `"v"`, `"1,234"`, "could be 1234 or 1.234"),
		},
		{name: "comma by option", text: column("1,234"), options: data.Options{Decimal: "comma"}, expected: "v number 1.234"},
		{name: "point by option", text: column("1,234"), options: data.Options{Decimal: "point"}, expected: "v number 1234"},
		{name: "settled by the column", text: column("1,234", "0,5"), expected: "v number 1.234|0.5"},
		{
			name: "settled by a million", text: column("1,234", "1,234,567", "12,34,567"),
			expected: "v number 1234|1234567|1234567",
		},
		{name: "three decimals", text: "a,b\n1.234,2\n", expected: "a number 1.234; b number 2"},
		{
			name: "three decimals among semicolons", text: "a;b\n1.200;2\n35;3\n",
			expected: readtest.ExpectError(readcode.AmbiguousNumber, "t.csv line 2"),
		},
		{name: "both marks", text: column("1.5", "2,5"), expected: "v number 1.5|2.5"},
		{
			name: "both marks, and a doubt", text: column("1.5", "2,5", "1.234"),
			expected: readtest.ExpectError(readcode.AmbiguousNumber, "t.csv line 4"),
		},
		{
			name: "a slip", text: column("1.5", "about 2", "3", "4"),
			expected: "v number 1.5||3|4", notes: `"about 2", read as missing: 1, the first at t.csv line 3`,
		},
		{name: "another currency", text: column("$1.5", "€2", "$3", "$4"), expected: "v number 1.5||3|4", notes: "€2"},
		{
			name: "a fraction among percentages", text: column("10%", "0.2", "30%", "40%"),
			expected: "v number 0.1|0.2|0.3|0.4", notes: "fractions",
		},
		{
			name: "a slip, when told the type", text: column("1", "x"),
			options:  data.Options{Types: map[string]data.Type{"v": data.Number}},
			expected: readtest.ExpectError(readcode.NotNumber, "t.csv line 3", `"v"`, `"x"`),
		},
		{name: "not Go's spellings", text: column("1_000", "0x10", "1p3"), expected: "v category 1_000|0x10|1p3"},
		{
			name: "levels", text: column("0", "1", "0", "1", "0", "1", "3+"),
			expected: "v category 0|1|0|1|0|1|3+", notes: `such as "3+"`,
		},
		{name: "levels with a suffix", text: column("2WD", "4WD", "2WD", "4WD"), expected: "v category 2WD|4WD|2WD|4WD"},
		{name: "padded codes", text: column("02208", "11300", "00000"), expected: "v category 02208|11300|00000"},
		{
			name: "category by option", text: column("1", "2.50"),
			options:  data.Options{Types: map[string]data.Type{"1": data.Category}},
			expected: "v category 1|2.50",
		},
		{
			name: "type of no column", text: column("1"), options: data.Options{Types: map[string]data.Type{"w": data.Text}},
			expected: readtest.ExpectError(readcode.UnknownColumn, "t.csv", `"w"`, `"v"`),
		},
		{
			name: "gates", text: "a,b,y\n0,0,0\n0,1,0\n1,0,0\n1,1,1\n",
			expected: "a number 0|0|1|1; b number 0|1|0|1; y number 0|0|0|1",
		},
		{
			name: "a line", text: "x,z,y\n1,1,2\n2,2,4\n3,3,6\n4,4,8\n",
			expected: "x number 1|2|3|4; z number 1|2|3|4; y number 2|4|6|8",
		},
	})
}

func TestWords(t *testing.T) {
	run(t, []readCase{
		{name: "None and - are levels", text: column("None", "-", "Stone", "NA"), expected: "v category None|-|Stone|"},
		{
			name: "NA by option", text: column("NA", "EU"), options: data.Options{NotMissing: []string{"NA"}},
			expected: "v category NA|EU",
		},
		{
			name: "truth", text: column("Yes", "No", "Yes", "TRUE", "0", "No"),
			expected: "v category Yes|No|Yes|Yes|No|No", notes: "TRUE, 0",
		},
		{name: "alleles", text: column("T", "t", "F", "f"), expected: "v category T|t|F|f"},
		{name: "case", text: column("Aa", "aa", "AA"), expected: "v category Aa|aa|AA"},
		{name: "vectors", text: column("[0.5, 1]", "", "[2 -3e1]"), expected: "v vector [0.5 1]||[2 -30]"},
		{name: "lists of other lengths", text: column("[1, 2]", "[3]"), expected: "v category [1, 2]|[3]"},
	})
}

func TestDates(t *testing.T) {
	var cases []readCase
	for _, spelling := range []string{
		"2024-01-31", "2024/1/31", "31/01/2024", "1/31/2024", "1/31/24", "31.01.2024", "31-01-2024", "31 Jan 2024", "31-JAN-24",
		"January 31st, 2024", "Wed, 31 Jan 2024", "2024年1月31日", "2024-01-31T00:00:00Z", "2024-01-31 12:00 AM",
	} {
		cases = append(cases, readCase{name: spelling, text: column(spelling), expected: "v date 2024-01-31"})
	}
	run(t, append(cases, []readCase{
		{
			name: "times", text: column("2024-01-31T21:05:30.25+01:00", "1/31/2024 9:05 pm", "1969-12-31 23:59:59 UTC"),
			expected: "v date 2024-01-31 21:05:30.25|2024-01-31 21:05:00|1969-12-31 23:59:59",
		},
		{name: "months", text: column("2024-01", "Feb 2024"), expected: "v date 2024-01-01|2024-02-01"},
		{
			name: "ambiguous", text: column("01/01/2024", "01/02/2024"),
			expected: readtest.ExpectError(readcode.AmbiguousDate, "t.csv line 3", `"v"`, `"01/02/2024"`),
		},
		{
			name: "settled by the column", text: column("01/02/2024", "13/02/2024"),
			expected: "v date 2024-02-01|2024-02-13", notes: "dmy",
		},
		{name: "settled by another", text: "a,b\n01/02/2024,1/13/2024\n", expected: "a date 2024-01-02; b date 2024-01-13"},
		{name: "by option", text: column("01/02/2024"), options: data.Options{DateOrder: "mdy"}, expected: "v date 2024-01-02"},
		{
			name: "year first by option", text: column("24/02/01"), options: data.Options{DateOrder: "ymd"},
			expected: "v date 2024-02-01",
		},
		{
			name: "both orders", text: column("13/02/2024", "14/02/2024", "02/15/2024"),
			expected: readtest.ExpectError(readcode.WrongDateOrder, "t.csv line 4"),
		},
		{
			name: "digits by option", text: column("20240131"),
			options:  data.Options{Types: map[string]data.Type{"v": data.Date}},
			expected: "v date 2024-01-31",
		},
		{name: "ranges", text: column("10-14", "5-9"), expected: "v category 10-14|5-9"},
		{name: "versions", text: column("1.2.10", "1.3.11"), expected: "v category 1.2.10|1.3.11"},
		{name: "month names", text: column("may", "jun"), expected: "v category may|jun"},
		{
			name: "a target", text: column("2024-01-31"), options: data.Options{Targets: []string{"1"}},
			expected: "v category 2024-01-31",
		},
	}...))
}

func TestTypesOfLongerColumns(t *testing.T) {
	const n = 100
	number := func(f func(i int) int) func(int) string { return func(i int) string { return fmt.Sprint(f(i)) } }
	format := func(layout string) func(int) string { return func(i int) string { return fmt.Sprintf(layout, i*37%n) } }
	counter := number(func(i int) int { return i + 1 })
	for _, c := range []struct {
		name     string
		cell     func(i int) string
		expected data.Type
		options  data.Options
	}{
		{name: "line", cell: counter, expected: data.ID},
		{name: "shuffled", cell: format("%d"), expected: data.ID},
		{name: "day", cell: counter, expected: data.Number},
		{name: "kept", cell: counter, expected: data.Number, options: data.Options{KeepIDs: true}},
		{name: "target", cell: counter, expected: data.Number, options: data.Options{Targets: []string{"Target"}}},
		{name: "income", cell: number(func(i int) int { return 20000 + i*i }), expected: data.Number},
		{name: "paid", cell: number(func(i int) int { return 7 * i }), expected: data.Number},
		{name: "customerID", cell: number(func(i int) int { return 7 * i }), expected: data.ID},
		{name: "store_id", cell: number(func(i int) int { return i % 7 }), expected: data.Category},
		{name: "code", cell: format("%d-VHVEG"), expected: data.ID},
		{name: "review", cell: format("this is the review of product %d"), expected: data.Text},
		{name: "chinese", cell: func(i int) string { return "这个西瓜很好吃" + string(rune('一'+i)) }, expected: data.Text},
		{
			name: "class", cell: format("this is the name of class %d"),
			expected: data.Category, options: data.Options{Targets: []string{"1"}},
		},
		{
			name: "payment", cell: func(i int) string { return fmt.Sprint("Bank transfer (automatic) of kind ", i%4) },
			expected: data.Category,
		},
		{name: "city", cell: func(i int) string { return fmt.Sprint("city", i%60) }, expected: data.Category},
	} {
		table := mustRead(t, rows(c.name+",a,b", n, func(i int) string { return c.cell(i) + ",0.5,1" }), c.options)
		if got := table.Columns[0].Type; got != c.expected {
			t.Errorf("%s is a %s, expected a %s", c.name, got, c.expected)
		}
	}
	if table := mustRead(t, rows("dose,y", n, func(i int) string { return counter(i) + ",1" })); table.Columns[0].Type != data.Number {
		t.Errorf("the only input is a %s", table.Columns[0].Type)
	}
	table, err := read("id,x\n1234567890123456789,1\n1234567890123456788,2\n")
	readtest.Check(t, table, err, "id id 1234567890123456789|1234567890123456788; x number 1|2")
}
