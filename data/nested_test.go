package data_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/read/readtest"
)

func TestNestedJSON(t *testing.T) {
	var distinctKeys []string
	for i := range 200 {
		distinctKeys = append(distinctKeys, fmt.Sprintf(`{"k%d":1}`, i))
	}
	wideList := "[" + strings.Join(distinctKeys, ",") + "]"
	run(t, []readCase{
		{
			name: "null object", text: `{"a": null, "x": 5}` + "\n" + `{"a": {"b": 2}, "x": 3}` + "\n" + `{"a": {}, "x": 7}`,
			expected: "x number 5|3|7; a.b number |2|",
		},
		{
			name: "lists of lists", text: `{"m": [[1, 2], [3, null]], "x": 5}` + "\n" + `{"m": [[5, 6], [7, 8]], "x": 3}`,
			expected: "m vector [1 2 3 NaN]|[5 6 7 8]; x number 5|3",
		},
		{
			name: "lists of objects", text: `{"x": 5, "i": [{"n": 5}, null, {"n": 6, "s": "a"}]}` + "\n" + `{"i": []}`,
			expected: `x number 5|; i.n vector [5 NaN 6]|; i.s category [null,null,"a"]|`,
		},
		{
			name: "a list of objects that the model reads as text", text: `{"i": [{"n": 5}], "m": [[1], [2]], "x": 5}`,
			options:  data.Options{Expect: []data.Field{{Name: "i", Type: data.Text}, {Name: "m", Type: data.Text}}},
			expected: `i text [{"n":5}]; m text [[1],[2]]; x category 5`,
		},
		{
			name: "objects with distinct keys", text: `{"x": 1, "i": ` + wideList + "}",
			expected: "x number 1; i category " + wideList,
		},
		{
			name: "Spark vectors",
			text: `{"v":{"type":1,"values":[1,2]},"w":{"type":0,"size":5000,"indices":[4999],"values":[3]}}` + "\n" +
				`{"v":{"type":0,"size":2,"indices":[],"values":[]},"w":{"type":0,"size":5000,"indices":[1],"values":[4]}}`,
			expected: "v vector [1 2]|[0 0]; w vector [4999] [3]|[1] [4]",
		},
	})
}

func TestNestedRecordsReadAlikeEverywhere(t *testing.T) {
	fields := []data.Field{{Name: "x"}, {Name: "a.b.c"}}
	reader, _ := data.NewRecordReader(fields)
	for _, c := range []struct{ text, cell string }{
		{`{"x": 1, "a": {"b": {"c": 2}}}`, "2"}, {`{"x": 1, "a": null}`, ""},
		{`{"x": 1, "a": {"b": null}}`, ""}, {`{"x": 1, "a": {}}`, ""},
	} {
		expected := "x number 1; a.b.c number " + c.cell
		table, err := read(c.text, predicting("", fields...))
		readtest.Check(t, table, err, expected)

		var record map[string]any
		if err := json.Unmarshal([]byte(c.text), &record); err != nil {
			t.Fatal(err)
		}
		table, err = data.FromRecords([]map[string]any{record}, data.Options{Expect: fields})
		readtest.Check(t, table, err, expected)
		table, err = reader.Read(record, 0)
		readtest.Check(t, table, err, expected)

		if _, err := reader.ParseJSON([]byte(c.text)); err != nil {
			t.Fatal(err)
		}
		table, err = reader.ReadJSON(0)
		readtest.Check(t, table, err, expected)
	}
	for _, record := range []map[string]any{{"x": 1}, {"x": 1, "a": "text"}} {
		table, err := reader.Read(record, 0)
		readtest.Check(t, table, err, `error: lacks ... "a.b.c"`)
	}
}

func TestListsReadAlikeEverywhere(t *testing.T) {
	const text = `{"i": [{"n": 5}, null, {"n": 6, "s": "a"}], "tags": [["caf\u00e9", "a\/b"], [null, true]], "x": 1}`
	const expected = `i.n vector [5 NaN 6]; i.s category [null,null,"a"]; tags category ["café","a/b",null,true]; x number 1`
	table, err := read(text)
	readtest.Check(t, table, err, expected)
	reader, _ := data.NewRecordReader(listFields(table))

	var record map[string]any
	if err := json.Unmarshal([]byte(text), &record); err != nil {
		t.Fatal(err)
	}
	table, err = data.FromRecords([]map[string]any{record})
	readtest.Check(t, table, err, expected)
	table, err = reader.Read(record, 0)
	readtest.Check(t, table, err, expected)

	if _, err := reader.ParseJSON([]byte(text)); err != nil {
		t.Fatal(err)
	}
	table, err = reader.ReadJSON(0)
	readtest.Check(t, table, err, expected)

	table, err = data.FromStructs([]struct{ Tags []string }{{Tags: []string{"a", "b"}}})
	readtest.Check(t, table, err, `Tags category ["a","b"]`)
}

func TestLegacyListsKeepTheirSpelling(t *testing.T) {
	options := data.Options{Expect: []data.Field{{Name: "tags", Type: data.Category, Spelling: data.Spelling{Legacy: true}}}}
	table, err := read(`{"tags": [["a"], ["b"]], "x": 1}`, options)
	readtest.Check(t, table, err, `tags category [["a"],["b"]]; x category 1`)
	table, err = data.FromRecords([]map[string]any{{"tags": []string{"a", "b"}}}, options)
	readtest.Check(t, table, err, "tags category [a b]")
}

func TestNestedStructs(t *testing.T) {
	type address struct {
		Floor int `json:"floor"`
	}
	type person struct {
		Address *address `json:"address"`
	}
	table, err := data.FromStructs([]person{{Address: &address{Floor: 3}}, {}})
	readtest.Check(t, table, err, "address.floor number 3|")
	reader, _ := data.NewRecordReader([]data.Field{{Name: "address.floor"}})
	table, err = reader.Read(person{}, 0)
	readtest.Check(t, table, err, "address.floor number ")
}
