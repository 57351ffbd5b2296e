// This program times GoMLX's pure-Go back end on a ReLU network with Adam:
//
//	gomlx DATA.npz RATE BATCH WIDTH...
//
// It prints rows a second. The last width is the number of classes.
// Build it with GOEXPERIMENT=simd, without which the back end uses no vector instructions.
package main

import (
	"fmt"
	"log"
	"os"
	"strconv"
	"time"

	"github.com/gomlx/compute/gobackend"
	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors/numpy"
	"github.com/gomlx/gomlx/ml/dataset"
	"github.com/gomlx/gomlx/ml/layers"
	"github.com/gomlx/gomlx/ml/layers/activation"
	"github.com/gomlx/gomlx/ml/model"
	"github.com/gomlx/gomlx/ml/train"
	"github.com/gomlx/gomlx/ml/train/loss"
	"github.com/gomlx/gomlx/ml/train/optimizer"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func buildNetwork(scope *model.Scope, x *graph.Node) *graph.Node {
	for i, width := range os.Args[4:] {
		if i > 0 {
			x = activation.Relu(x)
		}
		x = layers.NewDense(scope.In("layer%d", i), x, must(strconv.Atoi(width))).WithBias(true).Done()
	}
	return x
}

func computeLoss(labels, logits []*graph.Node) *graph.Node {
	return loss.SparseCategoricalCrossEntropyLogits([]*graph.Node{graph.InsertAxes(labels[0], -1)}, logits)
}

func main() {
	arrays := must(numpy.FromNpzFile(os.Args[1]))
	learningRate := must(strconv.ParseFloat(os.Args[2], 64))
	batchSize := must(strconv.Atoi(os.Args[3]))

	backend := must(gobackend.New(""))
	rows := must(dataset.InMemoryFromData(backend, "rows", []any{arrays["X"]}, []any{arrays["y"]}))
	batches := rows.BatchSize(batchSize, true).Shuffle().Infinite(true)
	adam := optimizer.Adam().LearningRate(learningRate).Done()
	loop := train.NewLoop(train.NewTrainer(backend, model.NewStore(), buildNetwork, computeLoss, adam, nil, nil))
	must(loop.RunSteps(batches, 1)) // builds the graph

	start := time.Now()
	stepCount := 0
	for ; time.Since(start) < 3*time.Second; stepCount += stepCount + 1 {
		must(loop.RunSteps(batches, stepCount+1))
	}
	fmt.Printf("%.0f\n", float64(stepCount*batchSize)/time.Since(start).Seconds())
}
