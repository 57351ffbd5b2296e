package main

// This file gives the docs' Go blocks the variables that they take for granted.

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"io"
	"log"
	"net/http"
	"runtime"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/percept/percept"
	"github.com/percept/percept/data"
)

type Customer struct {
	Tenure int
	Plan   string
}

type Order struct {
	City  string
	Total float64
}

var (
	ctx     = context.Background()
	err     error
	table   = must(data.ReadFile("examples/penguins.csv"))
	newRows = must(data.ReadFile("customers.csv"))
	model   = must(percept.Fit(ctx, newRows, "churn", percept.Network{}, percept.Options{Epochs: 2}))

	customer      = Customer{12, "basic"}
	orders        = []Order{{"Lyon", 12.5}, {"Nice", 30}}
	ages, cities  = []float64{31, 45}, []string{"Lyon", "Nice"}
	rows          = must(sql.OpenDB(&database{}).Query(""))
	file          = strings.NewReader("tenure,plan\n3,basic\n")
	vectors       = []float32{0, 1, 1, 0, 0, 2, 2, 0}
	labels        = []string{"a", "b", "a", "b"}
	count, width  = 4, 2
	w, mux, token = io.Discard, http.NewServeMux(), "secret"
)

func init() {
	spam := must(percept.Fit(ctx, must(data.ReadFile("messages.csv")), "label", percept.Network{}, percept.Options{Epochs: 2}))
	used(model.SaveFile("churn.percept"), spam.SaveFile("spam.percept"), parquet.WriteFile("orders.parquet", orders))
	paymentRows := must(data.ReadFile("payments.csv"))
	payments := must(percept.Fit(ctx, paymentRows, "fraud", percept.LinearUnit{}, percept.Options{Epochs: 2}))
	used(payments.SaveFile("payments.percept"))
}

// used follows each assignment in a block, so that the compiler accepts it and no error goes unseen.
func used(values ...any) {
	for _, value := range values {
		if err, failed := value.(error); failed {
			_, page, line, _ := runtime.Caller(1)
			log.Fatalf("%s:%d: %v", page, line, err)
		}
	}
}

func must[T any](value T, err error) T {
	used(err)
	return value
}

// A database is its own connection, and the one row of any query.
type database struct {
	driver.Connector
	driver.Conn
	read bool
}

func (d *database) Connect(context.Context) (driver.Conn, error) { return d, nil }
func (d *database) Columns() []string                            { return []string{"age"} }
func (d *database) Close() error                                 { return nil }

func (d *database) QueryContext(context.Context, string, []driver.NamedValue) (driver.Rows, error) {
	return d, nil
}

func (d *database) Next(row []driver.Value) error {
	if d.read {
		return io.EOF
	}
	d.read, row[0] = true, 31.0
	return nil
}
