package data_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/percept/percept/data"
)

func BenchmarkRead(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	repeat := func(n int, separator string, cell func(i int) string) string {
		cells := make([]string, n)
		for i := range cells {
			cells[i] = cell(i)
		}
		return strings.Join(cells, separator)
	}
	cut := func() string { return []string{"Fair", "Good", "Very Good", "Ideal"}[random.IntN(4)] }
	for _, c := range []struct {
		name, header string
		rows         int
		line         func(int) string
	}{
		{"integers", "", 20_000, func(int) string { return repeat(500, ",", func(int) string { return fmt.Sprint(random.IntN(256)) }) }},
		{"floats", "", 40_000, func(int) string { return repeat(50, ",", func(int) string { return fmt.Sprint(random.NormFloat64()) }) }},
		{"mixed", "a,b,c", 1_000_000, func(int) string { return fmt.Sprintf("%.2f,%s,%d", random.NormFloat64(), cut(), random.IntN(1e4)) }},
		{"quoted", "a,b,c", 1_000_000, func(int) string { return fmt.Sprintf("%.2f,%q,%d", random.NormFloat64(), cut(), random.IntN(1e4)) }},
		{"dates", "id,when", 500_000, func(i int) string { return fmt.Sprintf("c%d,2024-01-%02d 10:%02d:00", i, 1+i%31, i%60) }},
		{"jsonl", "", 500_000, func(int) string { return fmt.Sprintf(`{"a": %.2f, "b": %q}`, random.NormFloat64(), cut()) }},
		{"libsvm", "", 50_000, func(int) string {
			return "1 " + repeat(70, " ", func(i int) string { return fmt.Sprint(700*i+1+random.IntN(700), ":0.125") })
		}},
	} {
		b.Run(c.name, func(b *testing.B) {
			text := rows(c.header, c.rows, c.line)
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				mustRead(b, text)
			}
		})
	}
}

func BenchmarkOneRecord(b *testing.B) {
	options := expecting(b, "a,b,c,d,e,f\n1.5,x,2,y,3,4\n", "")
	records := []map[string]any{{"a": 2.5, "b": "x", "c": 1, "d": "y", "e": 0.5, "f": 7}}
	b.ReportAllocs()
	for b.Loop() {
		if _, err := data.FromRecords(records, options); err != nil {
			b.Fatal(err)
		}
	}
}
