package spill

import (
	"context"
	"errors"
	"io/fs"
	"iter"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/distributed"
	"github.com/percept/percept/internal/distributed/clustertest"
	"github.com/percept/percept/internal/leaktest"
)

// In these tests, each row has a unique ID, from which all its other values follow.
const (
	testRowCount = 3000
	testMemory   = 128 << 10 // gives several blocks of many pages
)

func assertNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func assertIDs(t *testing.T, name string, actual, expected []int) {
	t.Helper()
	if !slices.Equal(actual, expected) {
		t.Errorf("%s: got %d rows, expected %d:\n%v\n%v", name, len(actual), len(expected), actual, expected)
	}
}

func makeIDs(start, end int) []int { return distributed.StridedIndices(start, end, 1) }

func sortIDs(ids []int) []int { return slices.Sorted(slices.Values(ids)) }

// makeTable returns the columns "id" and "y", where y is id % 3.
func makeTable(ids []int) *data.Table {
	var idValues, targets []float64
	for _, id := range ids {
		idValues = append(idValues, float64(id))
		targets = append(targets, float64(id%3))
	}
	return &data.Table{Columns: []*data.Column{data.Numbers("id", idValues), data.Numbers("y", targets)}}
}

func listTableIDs(table *data.Table) (ids []int) {
	for row := range table.Rows() {
		ids = append(ids, int(table.Columns[0].Number(row)))
	}
	return ids
}

func makeBatches(ids []int, batchSize int, makeBatch func(ids []int) *data.Table) iter.Seq2[*data.Table, error] {
	return func(yield func(*data.Table, error) bool) {
		for batchIDs := range slices.Chunk(ids, batchSize) {
			if !yield(makeBatch(batchIDs), nil) {
				return
			}
		}
	}
}

func findTargets(table *data.Table) ([]*data.Column, error) { return table.Columns[1:2], nil }

// encodeDense gives each row the inputs (id, -id), the label y and the weight 2·id.
func encodeDense(table *data.Table, buffer *[]float32) (EncodedBatch, error) {
	var batch EncodedBatch
	*buffer = (*buffer)[:0]
	for row, id := range listTableIDs(table) {
		*buffer = append(*buffer, float32(id), float32(-id))
		batch.Labels = append(batch.Labels, int32(id%3))
		batch.Weights = append(batch.Weights, float32(2*id))
		if !table.Columns[1].Missing(row) {
			batch.LabelledRows = append(batch.LabelledRows, int32(row))
		}
	}
	batch.Inputs = dataset.DenseInputs(*buffer, 2, nil)
	return batch, nil
}

// readDenseBlocks checks the rows that encodeDense produced, and returns the IDs in each block.
func readDenseBlocks(t *testing.T, pages *Pages, sequential bool, seed uint64) (blocks [][]int) {
	template := dataset.DenseInputs(nil, 2, nil)
	for block, err := range (&Reader{Pages: pages}).Blocks(sequential, seed) {
		if err != nil {
			t.Error(err)
			break
		}
		inputs := block.Inputs(&template)
		var ids []int
		for row := range int32(inputs.Rows) {
			values := inputs.RawRow(row)
			id := int(values[0])
			if values[1] != float32(-id) || block.Labels[row] != int32(id%3) || block.Weights[row] != float32(2*id) {
				t.Errorf("row %d has inputs %v, label %d and weight %v", id, values, block.Labels[row], block.Weights[row])
			}
			ids = append(ids, id)
		}
		blocks = append(blocks, ids)
	}
	return blocks
}

func newStore(t *testing.T) *Store {
	store := &Store{Memory: testMemory}
	t.Cleanup(store.Close)
	return store
}

func newFilledStore(t *testing.T) *Store {
	store := newStore(t)
	assertNoError(t, store.Read(t.Context(), makeBatches(makeIDs(0, testRowCount), 170, makeTable), findTargets))
	return store
}

func mustSample(t *testing.T, store *Store, fraction float64, seed uint64) *data.Table {
	t.Helper()
	sample, _, err := store.Sample(t.Context(), nil, fraction, seed)
	assertNoError(t, err)
	return sample
}

func mustEncode(t *testing.T, store *Store, encode func(*data.Table, *[]float32) (EncodedBatch, error)) *Pages {
	t.Helper()
	pages, err := store.Encode(t.Context(), mustSample(t, store, 0.1, 1), nil, encode)
	t.Cleanup(pages.Close)
	assertNoError(t, err)
	return pages
}

func TestBatchesRoundTripThroughTheFile(t *testing.T) {
	ids := makeIDs(0, testRowCount)
	for _, batchSize := range []int{7, testRowCount} { // the large batch is split into chunks
		store := newStore(t)
		assertNoError(t, store.Read(t.Context(), makeBatches(ids, batchSize, makeTable), findTargets))
		table, isOriginal, err := store.Sample(t.Context(), nil, 1, 1)
		assertNoError(t, err)
		assertIDs(t, "all rows", listTableIDs(table), ids)
		statistics := store.GatherStatistics(nil)
		if isOriginal || statistics.Rows != testRowCount || len(statistics.Targets.ClassNames()) != 3 {
			t.Errorf("batch size %d: got isOriginal %v and statistics %+v", batchSize, isOriginal, statistics)
		}
	}
}

func TestSampleDrawsOneRowFromEachRange(t *testing.T) {
	const rangeSize = 10
	const fraction = 0.0999 // 300 rows
	ids := listTableIDs(mustSample(t, newFilledStore(t), fraction, 1))
	var rangeIndices []int
	for _, id := range ids {
		rangeIndices = append(rangeIndices, id/rangeSize)
	}
	assertIDs(t, "ranges", rangeIndices, makeIDs(0, testRowCount/rangeSize))
	assertIDs(t, "same seed", listTableIDs(mustSample(t, newFilledStore(t), fraction, 1)), ids)
	if slices.Equal(listTableIDs(mustSample(t, newFilledStore(t), fraction, 2)), ids) {
		t.Error("a different seed drew the same sample")
	}
}

func TestBlocksYieldEveryRowOnce(t *testing.T) {
	defer leaktest.TakeSnapshot().AssertNoLeaks(t)
	pages := mustEncode(t, newFilledStore(t), encodeDense)
	allIDs := makeIDs(0, testRowCount)
	assertIDs(t, "sequential", slices.Concat(readDenseBlocks(t, pages, true, 1)...), allIDs)

	blocks := readDenseBlocks(t, pages, false, 1)
	shuffledIDs := slices.Concat(blocks...)
	assertIDs(t, "shuffled, then sorted", sortIDs(shuffledIDs), allIDs)
	if len(blocks) < 3 {
		t.Errorf("got %d blocks, expected several", len(blocks))
	}
	for i, ids := range blocks {
		if slices.Max(ids)-slices.Min(ids) < testRowCount/2 {
			t.Errorf("block %d spans only rows %d to %d", i, slices.Min(ids), slices.Max(ids))
		}
	}
	assertIDs(t, "same seed", slices.Concat(readDenseBlocks(t, pages, false, 1)...), shuffledIDs)
	if slices.Equal(slices.Concat(readDenseBlocks(t, pages, false, 2)...), shuffledIDs) {
		t.Error("a different seed gave the same order")
	}
}

func TestEncodeOmitsValidationRowsAndUnlabelledRows(t *testing.T) {
	isUnlabelled := func(id int) bool { return id%7 == 0 }
	store := newStore(t)
	batches := makeBatches(makeIDs(0, testRowCount), 170, func(ids []int) *data.Table {
		targets := make([]float64, len(ids))
		for row, id := range ids {
			if isUnlabelled(id) {
				targets[row] = math.NaN()
			}
		}
		table := makeTable(ids)
		table.Columns[1] = data.Numbers("y", targets)
		return table
	})
	assertNoError(t, store.Read(t.Context(), batches, findTargets))
	sample := mustSample(t, store, 0.1, 1)
	var validationRows []int32
	isValidation := map[int]bool{}
	for row, id := range listTableIDs(sample) {
		if row%2 == 0 && !isUnlabelled(id) {
			validationRows = append(validationRows, int32(row))
			isValidation[id] = true
		}
	}
	pages, err := store.Encode(t.Context(), sample, validationRows, encodeDense)
	t.Cleanup(pages.Close)
	assertNoError(t, err)
	expected := slices.DeleteFunc(makeIDs(0, testRowCount), func(id int) bool { return isUnlabelled(id) || isValidation[id] })
	assertIDs(t, "training rows", slices.Concat(readDenseBlocks(t, pages, true, 1)...), expected)
	if expectedDropped := (testRowCount + 6) / 7; pages.Rows != len(expected) || pages.Dropped != expectedDropped {
		t.Errorf("got Rows %d and Dropped %d, expected %d and %d", pages.Rows, pages.Dropped, len(expected), expectedDropped)
	}
}

// makeSparseMatrix gives each row id%4 nonzeros, whose value is id, from column id/100 on. It has no unused last columns.
func makeSparseMatrix(ids []int) *data.Sparse {
	matrix := &data.Sparse{Rows: len(ids), Cols: 1, Start: []int{0}}
	for _, id := range ids {
		for i := range id % 4 {
			matrix.Index = append(matrix.Index, int32(id/100+i))
			matrix.Values = append(matrix.Values, float32(id))
			matrix.Cols = max(matrix.Cols, id/100+i+1)
		}
		matrix.Start = append(matrix.Start, len(matrix.Index))
	}
	return matrix
}

func TestSparseRowsAndNumericTargetsRoundTrip(t *testing.T) {
	allIDs := makeIDs(0, testRowCount)
	expected := makeSparseMatrix(allIDs)
	store := newStore(t)
	batches := makeBatches(allIDs, 170, func(ids []int) *data.Table {
		table := makeTable(ids)
		table.Columns = append(table.Columns, data.Vectors("x", makeSparseMatrix(ids)))
		return table
	})
	assertNoError(t, store.Read(t.Context(), batches, findTargets))
	pages := mustEncode(t, store, func(table *data.Table, _ *[]float32) (EncodedBatch, error) {
		batch := EncodedBatch{
			Inputs:       dataset.NewInputs(table.Columns[2].Matrix(), nil),
			LabelledRows: dataset.MakeIndices(table.Rows()),
		}
		if batch.Cols != expected.Cols {
			t.Errorf("a batch has %d columns, expected the maximum of %d", batch.Cols, expected.Cols)
		}
		for _, id := range listTableIDs(table) {
			batch.Values = append(batch.Values, float64(id), 0.1)
		}
		return batch, nil
	})
	template := dataset.NewInputs(expected, nil)
	var ids []int
	for block, err := range (&Reader{Pages: pages}).Blocks(false, 1) {
		assertNoError(t, err)
		inputs := block.Inputs(&template)
		for row := range int32(inputs.Rows) {
			id := int(block.Values[2*row])
			actual := inputs.SparseRow(row)
			values, indices := expected.Row(id)
			if !slices.Equal(actual.Values, values) || !slices.Equal(actual.Index, indices) || block.Values[2*row+1] != 0.1 {
				t.Fatalf("row %d has inputs %+v and targets %v", id, actual, block.Values[2*row:][:2])
			}
			ids = append(ids, id)
		}
	}
	assertIDs(t, "sorted rows", sortIDs(ids), allIDs)
}

func TestRanksShareOneSampleAndOmitTheirOwnValidationRows(t *testing.T) {
	rankIDs := [][]int{makeIDs(0, 1000), makeIDs(1000, testRowCount)}
	var sampleIDs, trainingIDs [2][]int
	clustertest.Run(2, func(cluster distributed.Cluster) {
		rank := cluster.Rank()
		store := &Store{Memory: testMemory << rank}
		readErr := store.Read(t.Context(), makeBatches(rankIDs[rank], 170, makeTable), findTargets)
		if total := store.GatherStatistics(cluster); total.Rows != testRowCount || store.Memory != testMemory {
			t.Errorf("rank %d: got %d rows and Memory %d, expected %d and %d",
				rank, total.Rows, store.Memory, testRowCount, testMemory)
		}
		sample, _, sampleErr := store.Sample(t.Context(), cluster, 0.1, 1)
		if err := errors.Join(readErr, sampleErr); err != nil {
			t.Error(err)
			return
		}
		pages, err := store.Encode(t.Context(), sample, dataset.MakeIndices(sample.Rows()), encodeDense)
		t.Cleanup(pages.Close)
		if err != nil {
			t.Error(err)
		}
		sampleIDs[rank] = listTableIDs(sample)
		trainingIDs[rank] = slices.Concat(readDenseBlocks(t, pages, true, 1)...)
	})
	assertIDs(t, "sample of rank 1", sampleIDs[1], sampleIDs[0])
	assertIDs(t, "all rows", sortIDs(slices.Concat(sampleIDs[0], trainingIDs[0], trainingIDs[1])), makeIDs(0, testRowCount))
}

func setTemporaryDirectory(t *testing.T, directory string) {
	if runtime.GOOS == "windows" {
		t.Setenv("TMP", directory)
	} else {
		t.Setenv("TMPDIR", directory)
	}
}

func TestOneSmallBatchNeedsNoFile(t *testing.T) {
	setTemporaryDirectory(t, filepath.Join(t.TempDir(), "missing"))
	original := makeTable(makeIDs(0, 10))
	store := newStore(t)
	assertNoError(t, store.Read(t.Context(), func(yield func(*data.Table, error) bool) { yield(original, nil) }, findTargets))
	if table, isOriginal, err := store.Sample(t.Context(), nil, 1, 1); err != nil || !isOriginal || table != original {
		t.Errorf("got isOriginal %v and error %v, expected the original table", isOriginal, err)
	}
}

func TestMissingTemporaryDirectoryIsATypedError(t *testing.T) {
	defer leaktest.TakeSnapshot().AssertNoLeaks(t)
	filledStore := newFilledStore(t)
	sample := mustSample(t, filledStore, 0.1, 1)
	setTemporaryDirectory(t, filepath.Join(t.TempDir(), "missing"))
	readErr := newStore(t).Read(t.Context(), makeBatches(makeIDs(0, testRowCount), 170, makeTable), findTargets)
	pages, encodeErr := filledStore.Encode(t.Context(), sample, nil, encodeDense)
	t.Cleanup(pages.Close)
	for operation, err := range map[string]error{"Read": readErr, "Encode": encodeErr} {
		if !diagnostic.HasCode(err, TemporaryFileFailed) || !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s: got %v, expected code %q caused by fs.ErrNotExist", operation, err, TemporaryFileFailed)
		}
	}
}

func TestBlocksStopAtAReadError(t *testing.T) {
	pages := mustEncode(t, newFilledStore(t), encodeDense)
	assertNoError(t, pages.file.file.Truncate(pages.file.offsets[pages.pagesPerBlock]))
	var blockErrors []error
	for _, err := range (&Reader{Pages: pages}).Blocks(true, 1) {
		blockErrors = append(blockErrors, err)
	}
	if len(blockErrors) != 2 || blockErrors[0] != nil || !diagnostic.HasCode(blockErrors[1], TemporaryFileFailed) {
		t.Errorf("got %v, expected one block and then code %q", blockErrors, TemporaryFileFailed)
	}
}

func TestCloseLeavesNoFiles(t *testing.T) {
	directory := t.TempDir()
	setTemporaryDirectory(t, directory)
	mustEncode(t, newFilledStore(t), encodeDense).Close()
	if entries, err := os.ReadDir(directory); err != nil || len(entries) > 0 {
		t.Errorf("got entries %v and error %v, expected an empty directory", entries, err)
	}
}

func TestReadWithoutBatchesIsATypedError(t *testing.T) {
	if err := newStore(t).Read(t.Context(), makeBatches(nil, 1, makeTable), findTargets); !diagnostic.HasCode(err, NoBatches) {
		t.Errorf("got %v, expected code %q", err, NoBatches)
	}
}

func TestEncodeReturnsTheErrorOfItsCallback(t *testing.T) {
	store := newFilledStore(t)
	encodeErr := errors.New("encoding failed")
	sample := mustSample(t, store, 0.1, 1)
	pages, err := store.Encode(t.Context(), sample, nil, func(*data.Table, *[]float32) (EncodedBatch, error) {
		return EncodedBatch{}, encodeErr
	})
	t.Cleanup(pages.Close)
	if !errors.Is(err, encodeErr) {
		t.Errorf("got %v, expected %v", err, encodeErr)
	}
}

func TestCancellationStopsEveryPhase(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	readErr := newStore(t).Read(ctx, makeBatches(makeIDs(0, 10), 5, makeTable), findTargets)
	_, _, sampleErr := newFilledStore(t).Sample(ctx, nil, 0.1, 1)
	store := newFilledStore(t)
	pages, encodeErr := store.Encode(ctx, mustSample(t, store, 0.1, 1), nil, encodeDense)
	t.Cleanup(pages.Close)
	for operation, err := range map[string]error{"Read": readErr, "Sample": sampleErr, "Encode": encodeErr} {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v, expected context.Canceled", operation, err)
		}
	}
}
