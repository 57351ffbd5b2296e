// This program times a model's predictions on one thread:
//
//	predict MODEL ROWS
//
// It prints rows a second, for calls of so many rows.
package main

import (
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"strconv"
	"time"

	"github.com/percept/percept"
)

func main() {
	const rowsInARound = 100_000
	model, err := percept.LoadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	rows, _ := strconv.Atoi(os.Args[2])
	x := make([]float32, rows*model.Info().Inputs)
	for i := range x {
		x[i] = rand.Float32()
	}
	predictor, out, best := model.NewPredictor(), []float32(nil), 0.0
	for range 3 {
		began := time.Now()
		for range rowsInARound / rows {
			if out, err = predictor.Outputs(out[:0], x); err != nil {
				log.Fatal(err)
			}
		}
		best = max(best, float64(rowsInARound/rows*rows)/time.Since(began).Seconds())
	}
	fmt.Printf("%.0f\n", best)
}
