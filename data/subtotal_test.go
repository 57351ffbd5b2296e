package data_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/read/readtest"
)

func TestSubtotalsAreSkipped(t *testing.T) {
	const expected = "k category a|a|b|b|c; x number 1.5|2|4|3|9; y number 1200|300|50|70|5"
	formatTable := func(first, second, third string) string {
		return "k,x,y\na,1.5,1200\na,2,300\n" + first + "\nb,4,50\nb,3,70\n" + second + "\nc,9,5\n" + third + "\n"
	}
	cases := []readCase{
		{
			name: "one label", text: formatTable("Subtotal,3.5,1500", "Subtotal,7,120", "Subtotal,9,5"),
			notes: "subtotals, skipped: 3",
		},
		{name: "Excel's", text: formatTable("a\u00a0Total,3.5,1500", "b Total,7,120", "c Total,9,5\nGrand Total,19.5,1625")},
		{name: "nested", text: formatTable("Total a,3.5,1500", "Total b,7,120\nTOTAL:,10.5,1620", "")},
		{name: "formatted, with means", text: formatTable(`Total,1.75,"1,500"`, "Total,,120", "")},
		{name: "stale", text: formatTable("Subtotal,3.9,1700", "Subtotal,8,120", "")},
	}
	for i := range cases {
		cases[i].expected = expected
	}
	run(t, cases)
	table := mustRead(t, cases[0].text)
	if table.Where(2) != "t.csv line 5" || len(table.Columns[0].Levels()) != 3 {
		t.Errorf("row 2 is from %s, and the levels are %q", table.Where(2), table.Columns[0].Levels())
	}
	declared := data.Options{Types: map[string]data.Type{"k": data.Category}}
	if rowCount := mustRead(t, cases[0].text, declared).Rows(); rowCount != 8 {
		t.Errorf("%d rows are left of a declared category, expected 8", rowCount)
	}
}

func TestCategoryNamedTotalIsKept(t *testing.T) {
	const rowCount = 300
	random := rand.New(rand.NewPCG(1, 2))
	for _, maxValue := range []int{2, 3, 5, 1000} {
		for _, levels := range [][]string{{"Total", "Shell"}, {"Subtotal", "Tax", "Item", "Total Wine", "Tip"}} {
			text := "brand,n\n"
			for range rowCount {
				text += fmt.Sprintf("%s,%d\n", levels[random.IntN(len(levels))], random.IntN(maxValue))
			}
			if table := mustRead(t, text); table.Rows() != rowCount {
				t.Errorf("%d rows are left of %q with values below %d", table.Rows(), levels, maxValue)
			}
		}
	}
}

func TestDistinctNamesWithTotalAreKept(t *testing.T) {
	const rowCount = 300
	random := rand.New(rand.NewPCG(1, 2))
	text := rows("name,n", rowCount, func(i int) string {
		name := "Corn"
		if random.IntN(4) == 0 {
			name = fmt.Sprint("Total p", i)
		}
		return fmt.Sprintf("%s,%d", name, 1+random.IntN(3))
	})
	if actual := mustRead(t, text).Rows(); actual != rowCount {
		t.Errorf("%d rows are left, expected %d", actual, rowCount)
	}
}

func TestSubtotalLabelsAmongDates(t *testing.T) {
	const text = "day,x\n2024-01-13,1.5\n2024-01-14,2\nSubtotal,3.5\n2024-02-13,4\n"
	const expected = "day date 2024-01-13|2024-01-14|2024-02-13; x number 1.5|2|4"
	fields := listFields(mustRead(t, text))
	run(t, []readCase{
		{name: "training", text: text, expected: expected},
		{name: "evaluation", text: text, options: data.Options{Expect: fields}, expected: expected},
		{
			name: "prediction", text: text, options: predicting("", fields...), notes: "labels of subtotals ... line 4",
			expected: "day date 2024-01-13|2024-01-14||2024-02-13; x number 1.5|2|3.5|4",
		},
	})
}

func TestSubtotalsAcrossBatches(t *testing.T) {
	const blockCount, blockLength = 60, 1000
	block := strings.Repeat("north,1.5\nsouth,2.5\n", blockLength/2) + fmt.Sprintf("Total,%d\n", 2*blockLength)
	sources := []data.Source{{Name: "t.csv", Reader: strings.NewReader("k,x\n" + strings.Repeat(block, blockCount))}}
	table, err := data.Join(data.ReadBatches(sources, data.Batching{Whole: 1000}))
	if err != nil || table.Rows() != blockCount*blockLength {
		t.Fatalf("got %d rows and the error %v", table.Rows(), err)
	}
	readtest.Check(t, table.Select([]int{blockLength}), nil, "k category north; x number 1.5")
}
