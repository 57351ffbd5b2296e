package data_test

import (
	"math/rand/v2"
	"testing"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/read/readtest"
)

// samples are small files of every format that package data parses itself.
func samples(t testing.TB) []string {
	return []string{
		clean, cleanJSON, cleanARFF, npyFeatures, idxImages, gzipped(t, clean),
		"Title\n# x y\n\"a b\"  'c' 1,5\n\"d\\\"\"\t'e' 2,5\nTotal - 4\n",
		";when;v;cost\r\nkg;;;$\r\n0;31/01/2024 9:05 PM;\"[1, 2]\";(1.234,50 €)\r\n1;\"a\n\"\"b\";;12%\r\n",
		`[{"a": {"b": [1, null]}, "c": "x"}, {"c": 1e400}]`,
		"@relation r\n@attribute a numeric\n@attribute 'b' {x,y}\n@data\n{0 1,1 y}\n2,'x',{3}\n",
		"+1 qid:2 1:0.5 12:-1e-3 # note\n1,2 7:1 0:2\n",
		npy(">i2", "(2, 1, 2)F", []int16{1, 2, 3, 4}),
		zipped(t, "X.npy", npyFeatures, "y.npy", npy("<U1", "(2,)", []rune("ab"))),
	}
}

// someOptions returns the options that a number stands for; 0 leaves everything to guess.
func someOptions(n uint32) data.Options {
	pick := func(choices ...string) string {
		i := n % uint32(2*len(choices))
		n /= uint32(2 * len(choices))
		return append(make([]string, len(choices)), choices...)[i]
	}
	o := data.Options{
		InputFormat: pick("csv", "jsonl", "arff", "libsvm"), Delimiter: pick(",", "space", "none", "0"), Quote: pick("double", "single", "none"),
		Header: pick("yes", "no"), Decimal: pick("point", "comma"), DateOrder: pick("dmy", "ymd"), Skip: len(pick("1")), MaxUnpacked: 1 << 20,
	}
	var first data.Type
	if first.UnmarshalText([]byte(pick("number", "category", "text", "date", "vector", "id"))) == nil {
		o.Types = map[string]data.Type{"1": first}
	}
	return o
}

// checkAnyFile requires an error or a valid table from a file: read afresh, then with
// its own fields expected, and then with those fields' types changed.
func checkAnyFile(t *testing.T, text string, choice uint32) {
	options := someOptions(choice)
	table, err := read(text, options)
	if err != nil {
		return
	}
	if err := table.Validate(); err != nil || table.Rows() == 0 || table.Duplicates() >= table.Rows() {
		t.Fatalf("%q gives an invalid table: %v", text, err)
	}
	for _, c := range table.Columns {
		readtest.Cells(c)
		options.Expect, options.Verbatim = append(options.Expect, c.Field), append(options.Verbatim, c.Name)
	}
	for range 2 {
		for batch, err := range data.Stream(pipe(text), "t.csv", options) {
			if err == nil && batch.Validate() != nil {
				t.Fatalf("%q gives an invalid batch: %v", text, batch.Validate())
			}
		}
		for i := range options.Expect {
			options.Expect[i].Type = data.Type((len(text) + i) % 6)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, text := range samples(f) {
		f.Add(text, uint32(0))
	}
	f.Fuzz(checkAnyFile)
}

func TestDamagedFiles(t *testing.T) {
	const marks = "\"',;\t |\n\r#%{}[]:.-09e\\\x00\xff"
	random := rand.New(rand.NewPCG(1, 2))
	for _, sample := range samples(t) {
		for range 150 {
			text := sample
			for range 1 + random.IntN(3) {
				at, mark := random.IntN(len(text)+1), random.IntN(len(marks))
				text = text[:at] + marks[mark:mark+random.IntN(2)] + text[min(at+random.IntN(3), len(text)):]
			}
			checkAnyFile(t, text, random.Uint32()*random.Uint32N(2))
		}
	}
}
