package report_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/percept/percept"
	"github.com/percept/percept/data"
	"github.com/percept/percept/report"
)

func ExampleReport() {
	ctx := context.Background()
	table, err := data.ReadFile("../examples/xor.csv")
	if err != nil {
		log.Fatal(err)
	}
	model, err := percept.Fit(ctx, table, "y", percept.Perceptron{Kernel: percept.RBF}, percept.Options{Textbook: true})
	if err != nil {
		log.Fatal(err)
	}
	var page strings.Builder
	if err := (report.Report{Table: table, Model: model}).Write(ctx, &page); err != nil {
		log.Fatal(err)
	}
	fmt.Println(strings.Contains(page.String(), "Decision boundary"))
	// Output: true
}
