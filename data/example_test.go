package data_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/percept/percept/data"
)

func ExampleRead() {
	file := strings.NewReader("Orders\n\nday;total;city\n31.01.2024;1.234,50 €;Köln\n01.02.2024;9,99 €;NA\n")
	table, err := data.Read(file, "orders.csv")
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range table.Columns {
		fmt.Println(c.Name, c.Type, c.String(0), c.Missing(1))
	}
	// Output:
	// day date 2024-01-31 false
	// total number 1234.5 false
	// city category Köln true
}

func ExampleReadFile() {
	table, err := data.ReadFile("../examples/penguins.csv")
	if err != nil {
		log.Fatal(err)
	}
	mass, err := table.Find("body_mass_g")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d rows, %+v\n", table.Rows(), mass.Summary())
	// Output: 344 rows, {Missing:2 Min:2700 Max:6300}
}

func ExampleOptions() {
	const text = "day,floor,rent\n01/02/2024,3,-999\n03/02/2024,1,850\n"
	_, err := data.Read(strings.NewReader(text), "rents.csv")
	fmt.Println(err)

	table, err := data.Read(strings.NewReader(text), "rents.csv", data.Options{
		DateOrder: "dmy", Missing: []string{"-999"}, Types: map[string]data.Type{"floor": data.Category},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(table.Columns[0].String(0), table.Columns[1].Levels(), table.Columns[2].Missing(0))
	// Output:
	// rents.csv line 2, column "day": "01/02/2024" could have the day or the month first; say which with data.Options.DateOrder = "dmy" or data.Options.DateOrder = "mdy"
	// 2024-02-01 [3 1] true
}

func ExampleNewTable() {
	table, err := data.NewTable(
		data.Vectors("embedding", &data.Dense{Rows: 2, Cols: 3, Values: []float32{0.1, 0.7, 0.2, 0.9, 0, 0.4}}),
		data.Categories("topic", []string{"sport", "music"}),
	)
	if err != nil {
		log.Fatal(err)
	}
	values, _ := table.Columns[0].Matrix().Row(1)
	fmt.Println(values, table.Columns[1].String(1))
	// Output: [0.9 0 0.4] music
}

func ExampleFromStructs() {
	type order struct {
		Total float64 `json:"total"`
		City  *string `percept:"city"`
		Token string  `percept:"-"`
	}
	table, err := data.FromStructs([]order{{12.5, new("Lyon"), "a"}, {8, nil, "b"}})
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range table.Columns {
		fmt.Println(c.Name, c.Type, c.Missing(1))
	}
	// Output:
	// total number false
	// city category true
}

func ExampleStream() {
	file := strings.NewReader(`{"zip": "2208"}` + "\n" + `{"zip": "11300"}`)
	expect := []data.Field{{Name: "zip", Type: data.Category}} // or a model's Expect()
	for batch, err := range data.Stream(file, "new.jsonl", data.Options{Expect: expect}) {
		if err != nil {
			log.Fatal(err)
		}
		for row := range batch.Rows() {
			fmt.Println(batch.Where(row), batch.Columns[0].String(row))
		}
	}
	// Output:
	// new.jsonl line 1 2208
	// new.jsonl line 2 11300
}
