package delimited

import (
	"encoding/csv"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/internal/read/input"
)

// checkSplit holds the splitters to encoding/csv and to each other, and Cut to them.
func checkSplit(t *testing.T, s string) {
	s = strings.ReplaceAll(s, "\r", "") + "\n"
	text := slices.Grow([]byte(s), input.Slack)
	for _, d := range []Dialect{{',', GuessQuotes}, {'\t', GuessQuotes}, {Spaces, GuessQuotes}, {',', SingleQuotes}, {NoDelimiter, DoubleQuotes}} {
		records, ends := splitAll(d, text)
		// Wherever a chunk may end, its records must be the file's own.
		for size := range min(len(text), 200) {
			if text[size] != '\n' {
				continue
			}
			cut := d.Cut(text[:size+1])
			some, _ := splitAll(d, text[:cut])
			if cut > 0 && !slices.Contains(ends, cut) || !slices.EqualFunc(some, records[:len(some)], slices.Equal) {
				t.Fatalf("%+v cuts %q at %d", d, s, cut)
			}
		}
		l, g := Layout{Dialect: d, Width: len(records[0])}, cell.Grid{Width: len(records[0])}
		if l.splitPlain(&g, slices.Clone(text)) {
			for i, want := range slices.Concat(records...) {
				if cell.Trim(g.Cell(i)) != cell.Trim(want) {
					t.Fatalf("%+v: cell %d of %q is %q and %q", d, i, s, g.Cell(i), want)
				}
			}
		}
	}
	reader := csv.NewReader(strings.NewReader(s))
	reader.FieldsPerRecord = -1
	want, err := reader.ReadAll()
	got, _ := splitAll(Dialect{',', DoubleQuotes}, text)
	blank := func(record []string) bool { return len(record) == 1 && record[0] == "" }
	if got, want = slices.DeleteFunc(got, blank), slices.DeleteFunc(want, blank); err == nil && !slices.EqualFunc(got, want, slices.Equal) {
		t.Fatalf("%q is split as %q, want %q", s, got, want)
	}
}

func splitAll(d Dialect, text []byte) (records [][]string, ends []int) {
	for at := 0; at < len(text); {
		g := cell.Grid{Starts: []uint32{0}}
		at = d.split(&g, text, at)
		record := make([]string, len(g.Starts)-1)
		for i := range record {
			record[i] = g.Cell(i)
		}
		records, ends = append(records, record), append(ends, at)
	}
	return records, ends
}

func FuzzSplit(f *testing.F) {
	f.Add("a,\"b,\"\"c\"\"\n\",d\n1,2,3")
	f.Add("'a' \"b\\\"\"\tc\n,,,,,,,,,,")
	f.Fuzz(checkSplit)
}

func TestRandomText(t *testing.T) {
	pieces := []string{"a", "12", "é", ",", ",", ",", "\n", "\n", `"`, `""`, `"x"`, " ", "\t", `\`, "'"}
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 30_000 {
		var text strings.Builder
		for some, n := 6+random.IntN(len(pieces)-5), random.IntN(24); n > 0; n-- {
			text.WriteString(pieces[random.IntN(some)])
		}
		if checkSplit(t, text.String()); i%100 == 0 { // long enough to be split in blocks
			line := strings.ReplaceAll(text.String(), "\n", "")
			checkSplit(t, strings.Repeat(line+"\n", 60)+line)
		}
	}
}
