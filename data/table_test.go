package data_test

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"testing"
	"time"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/read/readcode"
	"github.com/percept/percept/internal/read/readtest"
)

var nan = math.NaN()

func TestHandBuiltTable(t *testing.T) {
	table, err := data.NewTable(
		data.Numbers("n", []float64{1, nan, -0.5}),
		data.Categories("c", []string{" a", "", "NA"}),
		data.Texts("t", []string{"x y", "x y", " "}),
		data.Dates("d", []time.Time{time.Date(2024, 1, 31, 9, 0, 0, 0, time.FixedZone("", 3600)), {}, time.Unix(0, 0).UTC()}),
		data.Vectors("v", &data.Dense{Rows: 3, Cols: 1, Values: []float32{1, float32(nan), 3}}),
	)
	readtest.Check(t, table, err, "n number 1||-0.5; c category a||NA; t text x y|x y|; d date 2024-01-31 09:00:00||1970-01-01; v vector [1]||[3]")
	n, c := table.Columns[0], table.Columns[1]
	if c.Code(0) != 0 || c.Code(1) != -1 || c.Code(2) != 1 || n.Code(0) != -1 || !math.IsNaN(c.Number(0)) || table.Where(2) != "row 3" {
		t.Error("codes, numbers or places are wrong")
	}
	if got, want := n.Summary(), (data.Summary{Missing: 1, Min: -0.5, Max: 1}); got != want {
		t.Errorf("the summary is %v, want %v", got, want)
	}
}

func TestValidate(t *testing.T) {
	one := data.Numbers("a", []float64{1})
	retyped := data.Numbers("a", []float64{1})
	retyped.Type = data.Category
	sparse := func(start []int, index []int32, values ...float32) *data.Column {
		return data.Vectors("s", &data.Sparse{Rows: 1, Cols: 3, Start: start, Index: index, Values: values})
	}
	for _, c := range []struct {
		name    string
		columns []*data.Column
	}{
		{"no columns", nil},
		{"nil", []*data.Column{one, nil}},
		{"two columns", []*data.Column{one, one}},
		{"has 2 rows", []*data.Column{one, data.Numbers("b", []float64{1, 2})}},
		{"infinite", []*data.Column{data.Numbers("a", []float64{math.Inf(1)})}},
		{"not of its type", []*data.Column{retyped}},
		{"not of its type", []*data.Column{{}}},
		{"not a *Dense", []*data.Column{data.Vectors("v", nil)}},
		{"not a *Dense", []*data.Column{data.Vectors("v", (*data.Dense)(nil))}},
		{"not 2 rows of 2", []*data.Column{data.Vectors("v", &data.Dense{Rows: 2, Cols: 2, Values: make([]float32, 3)})}},
		{"infinite", []*data.Column{data.Vectors("v", &data.Dense{Rows: 1, Cols: 1, Values: []float32{float32(math.Inf(-1))}})}},
		{"Starts", []*data.Column{sparse(nil, nil)}},
		{"Starts", []*data.Column{sparse([]int{0, 2}, []int32{0}, 1)}},
		{"ascend", []*data.Column{sparse([]int{0, 2}, []int32{1, 1}, 1, 1)}},
		{"ascend", []*data.Column{sparse([]int{0, 1}, []int32{3}, 1)}},
		{"not finite", []*data.Column{sparse([]int{0, 1}, []int32{0}, float32(nan))}},
	} {
		t.Run(c.name, func(t *testing.T) {
			table, err := data.NewTable(c.columns...)
			readtest.Check(t, table, err, readtest.ExpectError(readcode.InvalidTable, ""))
		})
	}
}

func TestFind(t *testing.T) {
	table := mustRead(t, "Aa,aa,Bill Length,Café\n1,2,3,4\n")
	for name, want := range map[string]string{"aa": "aa", "Aa": "Aa", "billlength ": "Bill Length", "CAFE\u0301": "Café", "AA": "", "bill": ""} {
		c, err := table.Find(name)
		if want == "" && err != nil {
			readtest.Check(t, table, err, readtest.ExpectError(readcode.UnknownColumn, "", `"Aa", "aa", "Bill Length"`))
		} else if err != nil || c.Name != want {
			t.Errorf("%q finds %v, %v; want %q", name, c, err, want)
		}
	}
}

func TestWhere(t *testing.T) {
	table := mustRead(t, "Title\n\na,b\n1,x\n\n2,\"y\nz\"\n3,w\n")
	for row, want := range []string{"t.csv line 4", "t.csv line 6", "t.csv line 8"} {
		if got := table.Where(row); got != want {
			t.Errorf("row %d is from %s, want %s", row, got, want)
		}
	}
}

func TestDuplicates(t *testing.T) {
	for text, want := range map[string]int{
		rows("a,b", 300_000, func(i int) string { return fmt.Sprint(i%1000, ",", i%7) }): 300_000 - 7000,

		"id,a,b\n1,1,x\n2,1,x\n3,1,y\n4,,y\n5,NA,y\n":           2,
		"a,b\n1,2\n2,1\n0.1234567891,0\n0.1234567891,-0\n0,0\n": 1,
		"1 1:1\n1 2:1\n1 1:1\n2 1:1\n":                          1,
	} {
		if got := mustRead(t, text).Duplicates(); got != want {
			t.Errorf("%.60q has %d duplicates, want %d", text, got, want)
		}
	}
}

func TestFromRecords(t *testing.T) {
	price := 45
	table, err := data.FromRecords([]map[string]any{
		{"size": float32(0.1), "kind": "a", "price": json.Number("1200"), "v": []float64{1, 2}},
		{"size": uint8(2), "kind": sql.NullString{String: "b", Valid: true}, "price": (*int)(nil)},
		{"size": -3.25, "kind": []byte("a"), "price": &price, "v": []any{3, nil}},
	})
	readtest.Check(t, table, err, "kind category a|b|a; price number 1200||45; size number 0.1|2|-3.25; v vector [1 2]||[3 NaN]")
	table, err = data.FromRecords([]map[string]any{{"x": 1.5}, {"x": math.Inf(1)}})
	readtest.Check(t, table, err, "x number 1.5|")
	table, err = data.FromRecords(nil)
	readtest.Check(t, table, err, "error: no records")
}

func TestFromStructs(t *testing.T) {
	type Base struct {
		Size float64 `json:"size,omitempty"`
	}
	type item struct {
		*Base
		Kind   string `percept:"kind" json:"k"`
		When   time.Time
		Secret string `json:"-"`
		hidden int
	}
	table, err := data.FromStructs([]*item{{Base: &Base{1.5}, Kind: "a", When: time.Date(2024, 1, 31, 0, 0, 0, 0, time.UTC), hidden: 1}, {Kind: "b"}, nil})
	readtest.Check(t, table, err, "size number 1.5||; kind category a|b|; When date 2024-01-31||")
	table, err = data.FromStructs([]int{1})
	readtest.Check(t, table, err, "error: takes structs")
}

// A result is a database whose every query gives the same rows, and then an error.
type result struct {
	driver.Conn
	rows [][]driver.Value
	end  error
}

func (r *result) Connect(context.Context) (driver.Conn, error) { return r, nil }
func (r *result) Driver() driver.Driver                        { return nil }
func (r *result) Close() error                                 { return nil }
func (r *result) Columns() []string                            { return []string{"size", "kind", "price"} }

func (r *result) QueryContext(context.Context, string, []driver.NamedValue) (driver.Rows, error) {
	return r, nil
}

func (r *result) Next(values []driver.Value) error {
	if len(r.rows) == 0 {
		return r.end
	}
	copy(values, r.rows[0])
	r.rows = r.rows[1:]
	return nil
}

func TestFromSQL(t *testing.T) {
	for end, want := range map[error]string{io.EOF: cleanTable, errors.New("connection lost"): "error: connection lost"} {
		db := sql.OpenDB(&result{end: end, rows: [][]driver.Value{{1.5, "a", []byte("1200")}, {int64(2), []byte("b"), nil}, {-3.25, "a", int64(45)}}})
		rows, err := db.Query("select")
		if err != nil {
			t.Fatal(err)
		}
		table, err := data.FromSQL(rows)
		readtest.Check(t, table, err, want)
		if err := db.Close(); err != nil {
			t.Error(err)
		}
	}
}
