package cputrain

import (
	"reflect"
	"slices"
	"testing"

	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/nn"
	"github.com/percept/percept/internal/nn/nntest"
)

func TestChooseStrategy(t *testing.T) {
	problem := nntest.NewProblem(40, 130, crossEntropy, dense(70, nn.ReLU), dense(3, nn.Softmax))
	datasets := problem.Datasets()
	for _, c := range []struct {
		format   string
		config   nn.TrainConfig
		expected strategy
	}{
		{format: "dense", config: nn.TrainConfig{BatchSize: 1, Threads: 1}, expected: &deferredStrategy{}},
		{format: "sparse", config: nn.TrainConfig{BatchSize: 1, Threads: 1}, expected: &rowStrategy{}},
		{format: "mixed", config: nn.TrainConfig{BatchSize: 1, Threads: 1}, expected: &rowStrategy{}},
		{format: "dense", config: nn.TrainConfig{BatchSize: 1, Dropout: 0.1, Threads: 1}, expected: &batchStrategy{}},
		{format: "dense", config: nn.TrainConfig{BatchSize: 32, Threads: 2}, expected: &unitStrategy{}},
		{format: "dense", config: nn.TrainConfig{BatchSize: 1024, Threads: 2}, expected: &shardStrategy{}},
		{format: "mixed", config: nn.TrainConfig{BatchSize: 1024, Threads: 2}, expected: &batchStrategy{}},
	} {
		actual := newTestTrainer(t, problem, datasets[c.format], c.config).strategy
		if reflect.TypeOf(actual) != reflect.TypeOf(c.expected) {
			t.Errorf("%s, %+v: got %T, expected %T", c.format, c.config, actual, c.expected)
		}
	}
}

func TestThreadCountChangesNoBit(t *testing.T) {
	rows := dataset.MakeIndices(1100)
	problem := nntest.NewProblem(len(rows), 130, crossEntropy, dense(70, nn.ReLU), dense(1, nn.Tanh), dense(20, nn.Softmax))
	adam := nntest.Optimizers["adam"]
	for _, config := range []nn.TrainConfig{
		{BatchSize: 1, Optimizer: nntest.Optimizers["decay"]},
		{BatchSize: 37, Optimizer: nntest.Optimizers["decay"]},
		{BatchSize: 37, Optimizer: adam, Dropout: 0.2},
		{BatchSize: 600, Optimizer: adam, Dropout: 0.2},       // more than a chunk
		{BatchSize: len(rows), Optimizer: adam, Dropout: 0.2}, // shards
	} {
		for format, data := range problem.Datasets() {
			train := func(threadCount int) (lossesAndWeights []float32) {
				config.Threads = threadCount
				trainer := newTestTrainer(t, problem, data, config)
				for range 2 {
					lossesAndWeights = append(lossesAndWeights, float32(trainer.Step(rows, config.BatchSize, 0.01)))
				}
				return trainer.AppendWeights(lossesAndWeights)
			}
			expected := train(1)
			for _, threadCount := range []int{2, 3, 7, 40} {
				if !slices.Equal(train(threadCount), expected) {
					t.Errorf("%s, %+v: the result differs from that of one thread", format, config)
				}
			}
		}
	}
}

func TestBFloat16StepsAreCloseAndIndependentOfThreadCount(t *testing.T) {
	for _, rowCount := range []int{37, 600, 1100} {
		problem := nntest.NewProblem(rowCount, 50, crossEntropy, dense(40, nn.Tanh), dense(5, nn.Softmax))
		train := func(useBF16 bool, threadCount int) []float32 {
			config := nn.TrainConfig{BatchSize: rowCount, UseBF16: useBF16, Threads: threadCount}
			trainer := newTestTrainer(t, problem, problem.Dense, config)
			trainer.Step(dataset.MakeIndices(rowCount), rowCount, 1)
			return trainer.AppendWeights(nil)
		}
		exact := train(false, 1)
		rounded := train(true, 1)
		nntest.AssertClose(t, "weights", rounded, nntest.Widen(exact), 3e-3)
		if slices.Equal(rounded, exact) {
			t.Errorf("%d rows: UseBF16 changed nothing", rowCount)
		}
		if !slices.Equal(rounded, train(true, 11)) {
			t.Errorf("%d rows: the thread count changed the weights", rowCount)
		}
	}
}

func TestUnitStrategyChangesNoBit(t *testing.T) {
	rows := dataset.MakeIndices(40)
	problem := nntest.NewProblem(len(rows), 50, crossEntropy, dense(90, nn.ReLU), dense(3, nn.Softmax))
	for _, useBF16 := range []bool{false, true} {
		train := func(threadCount int) []float32 {
			trainer := newTestTrainer(t, problem, problem.Dense, nn.TrainConfig{
				Optimizer: nntest.Optimizers["adam"], BatchSize: len(rows), Dropout: 0.1, InputDropout: 0.2,
				UseBF16: useBF16, Threads: threadCount,
			})
			trainer.Step(rows, len(rows), 0.01)
			if s, ok := trainer.strategy.(*unitStrategy); threadCount > 1 && (!ok || !s.splitsChunk(threadCount)) {
				t.Errorf("%d threads did not divide the units", threadCount)
			}
			trainer.Step(rows, 17, 0.01)
			return trainer.AppendWeights(nil)
		}
		if expected := train(1); !slices.Equal(train(2), expected) || !slices.Equal(train(3), expected) {
			t.Errorf("UseBF16=%v: the thread count changed the weights", useBF16)
		}
	}
}

func TestDeferredStrategyMatchesRowStrategy(t *testing.T) {
	queue := dataset.MakeIndices(45)
	problem := nntest.NewProblem(len(queue), 130, crossEntropy, dense(70, nn.ReLU), dense(3, nn.Softmax))
	for _, optimizer := range []nn.Optimizer{{}, {L2: 0.01}, {L2: 6, L2Biases: true}} { // the last flushes the lazy decay
		train := func(usesBlocks bool, threadCount int) (lossesAndWeights []float32) {
			config := nn.TrainConfig{Optimizer: optimizer, BatchSize: 1, Threads: threadCount}
			trainer := newTestTrainer(t, problem, problem.Dense, config)
			blockEnd := 0
			for row := range queue {
				if usesBlocks && row == blockEnd {
					blockEnd += trainer.PrepareRowBlock(queue[row:], len(queue)-row)
				}
				lossesAndWeights = append(lossesAndWeights, float32(trainer.Step(queue[row:], 1, 0.05)))
				lossesAndWeights = trainer.AppendWeights(lossesAndWeights)
			}
			return lossesAndWeights
		}
		immediate := train(false, 1)
		deferred := train(true, 1)
		nntest.AssertClose(t, "losses and weights", deferred, nntest.Widen(immediate), 1e-4)
		if slices.Equal(deferred, immediate) {
			t.Errorf("%+v: nothing was deferred", optimizer)
		}
		if !slices.Equal(deferred, train(true, 3)) {
			t.Errorf("%+v: the thread count changed the result", optimizer)
		}
	}
}
