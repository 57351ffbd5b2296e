// Embed carries a model inside its binary, and scores a struct and a map.
package main

import (
	"bytes"
	_ "embed"
	"fmt"
	"log"

	"github.com/percept/percept"
)

//go:generate go run ../../cmd/percept train ../penguins.csv --target species --model mlp --hidden 16 -o penguins.percept
//go:embed penguins.percept
var file []byte

// A Penguin names its columns by tag, or else by field, in any letter case.
type Penguin struct {
	Island     string
	Sex        *string // nil is missing
	BillLength float64 `json:"bill_length_mm"`
	BillDepth  float64 `json:"bill_depth_mm"`
	Flipper    int     `json:"flipper_length_mm"`
	Mass       int     `json:"body_mass_g"`
}

func main() {
	model, err := percept.Load(bytes.NewReader(file))
	if err != nil {
		log.Fatal(err)
	}
	show(model.PredictStruct(Penguin{Island: "Biscoe", BillLength: 47.5, BillDepth: 14.2, Flipper: 215, Mass: 4950}))
	show(model.Predict(percept.Record{
		"island": "Torgersen", "sex": "male", "bill_length_mm": 39.1, "bill_depth_mm": 18.7, "flipper_length_mm": 181, "body_mass_g": 3750,
	}))
}

func show(p percept.Prediction, err error) {
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s, with probability %.1f\n", p.Class, p.Probabilities[p.Class])
}
