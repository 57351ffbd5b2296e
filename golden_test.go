package percept_test

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"hash"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/percept/percept"
	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/distributed"
	"github.com/percept/percept/internal/distributed/clustertest"
	"github.com/percept/percept/internal/simd"
)

var (
	updateGolden  = flag.Bool("update", false, "record the hashes of TestGoldenHashes in testdata/golden")
	goldenThreads = flag.Int("golden-threads", 1, "minimum Options.Threads of the fits in TestGoldenHashes")
)

// A goldenCase is one seeded fit, and the steps that follow it.
type goldenCase struct {
	name      string
	schema    goldenSchema
	target    string // names from goldenTargets, separated by commas; "class" if empty
	algorithm percept.Algorithm
	options   percept.Options

	rankCount      int // number of in-process ranks; 0 fits without a Cluster
	interruptAfter int // number of OnProgress calls after which the fit is cancelled and then resumed

	fineTune      *fineTuneStep // a second fit, with Options.From
	onlineUpdates *goldenSchema // rows for a chain of Model.Update calls

	hashesTrace    bool // hash every Options.OnUpdate call
	hashesAnalysis bool // hash Evaluate, Explain, Importance and Info
}

// A fineTuneStep continues the training of a model on new rows.
type fineTuneStep struct {
	schema  goldenSchema
	options percept.Options
}

// goldenHashes maps the name of a result, such as "weights", to the first 64 bits of its SHA-256 hash.
type goldenHashes map[string]string

// TestGoldenHashes checks that training, prediction and analysis reproduce the recorded results bit for bit.
// The AVX2 and AVX-512 kernels round alike, and others do not. After an intended change, run with -update.
// The bfloat16 cases keep their hashes unless the CPU can run them.
func TestGoldenHashes(t *testing.T) {
	if level := getBuildSetting("GOAMD64"); level >= "v3" {
		t.Skipf("GOAMD64=%s fuses multiplications and additions, which changes the rounding", level)
	}
	if simd.GetInstructionSet() < simd.AVX2 {
		t.Skipf("the hashes are not those of %v kernels", simd.GetInstructionSet())
	}
	const path = "testdata/golden/x86.json"
	recorded := readGoldenFile(t, path)
	var mutex sync.Mutex
	if *updateGolden {
		t.Cleanup(func() { writeGoldenFile(t, path, recorded) })
	}
	for _, c := range listGoldenCases() {
		t.Run(c.name, func(t *testing.T) {
			if c.options.Precision == percept.BFloat16 && !simd.HasBF16() {
				t.Skip("the instruction set has no bfloat16 kernels")
			}
			t.Parallel()
			actual := c.computeHashes(t)
			mutex.Lock()
			defer mutex.Unlock()
			if *updateGolden {
				recorded[c.name] = actual
			}
			expected := recorded[c.name]
			for _, result := range slices.Sorted(maps.Keys(actual)) {
				if actual[result] != expected[result] {
					t.Errorf("hash of %s = %q, expected %q", result, actual[result], expected[result])
				}
			}
			if len(actual) != len(expected) {
				t.Errorf("computed %d hashes, but %s has %d", len(actual), path, len(expected))
			}
		})
	}
}

func getBuildSetting(key string) string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == key {
				return setting.Value
			}
		}
	}
	return ""
}

// readGoldenFile returns the recorded hashes by case name.
func readGoldenFile(t *testing.T, path string) map[string]goldenHashes {
	recorded := map[string]goldenHashes{}
	if err := json.Unmarshal(must(os.ReadFile(path)), &recorded); err != nil {
		t.Fatalf("%s: %v", path, err)
	}
	return recorded
}

// writeGoldenFile writes one line for each case that has hashes, and omits cases that no longer exist.
func writeGoldenFile(t *testing.T, path string, recorded map[string]goldenHashes) {
	var lines []string
	for _, c := range listGoldenCases() {
		if hashes, ok := recorded[c.name]; ok {
			lines = append(lines, fmt.Sprintf("%q: %s", c.name, must(json.Marshal(hashes))))
		}
	}
	if err := os.WriteFile(path, []byte("{\n"+strings.Join(lines, ",\n")+"\n}\n"), 0o600); err != nil {
		t.Error(err)
	}
}

// computeHashes runs the case and hashes its results.
func (c goldenCase) computeHashes(t *testing.T) goldenHashes {
	c.target = cmp.Or(c.target, "class")
	hasher := resultHasher{}
	options := c.options
	options.Threads = max(options.Threads, *goldenThreads)
	if c.hashesTrace {
		options.OnUpdate = hasher.addUpdate
	}
	table := c.generateTable(c.schema)
	if c.interruptAfter > 0 {
		options.Checkpoint = filepath.Join(t.TempDir(), "checkpoint")
		options.Resume = options.Checkpoint
		c.interruptFit(t, table, options)
		if c.rankCount == 0 { // ranks notice a cancellation at a step that depends on timing
			hasher.addCheckpoint(must(os.ReadFile(options.Checkpoint)))
		}
	}
	model, err := c.fitModel(t.Context(), table, options)
	if err == nil && c.fineTune != nil {
		table = c.generateTable(c.fineTune.schema)
		fineTuneOptions := c.fineTune.options
		fineTuneOptions.From = model
		fineTuneOptions.Threads = options.Threads
		c.algorithm = nil
		model, err = c.fitModel(t.Context(), table, fineTuneOptions)
	}
	if err == nil && c.onlineUpdates != nil {
		model, err = applyOnlineUpdates(t.Context(), model, c.generateTable(*c.onlineUpdates))
	}
	if err != nil {
		t.Fatal(err)
	}

	testSchema := c.schema.withRows(50)
	testSchema.seed = 99
	testTable := c.generateTable(testSchema)
	hasher.addModel(t.Context(), model, testTable)
	if c.hashesAnalysis {
		hasher.addAnalysis(t.Context(), model, testTable)
		hasher.addTrainingEvaluation(t.Context(), model, table)
	}
	return hasher.getHashes()
}

func (c goldenCase) generateTable(schema goldenSchema) *data.Table {
	columnNames := strings.Split(c.target, ",")
	if c.options.Weight != "" {
		columnNames = append(columnNames, c.options.Weight)
	}
	return schema.generateTable(columnNames...)
}

// fitModel fits table in one process, or divided among c.rankCount ranks, which must all return the same model.
func (c goldenCase) fitModel(ctx context.Context, table *data.Table, options percept.Options) (*percept.Model, error) {
	if c.rankCount == 0 {
		return c.fitPartition(ctx, table, options)
	}
	models := make([]*percept.Model, c.rankCount)
	errs := make([]error, c.rankCount)
	clustertest.Run(c.rankCount, func(cluster distributed.Cluster) {
		rank := cluster.Rank()
		rankOptions := options
		rankOptions.Cluster = cluster
		models[rank], errs[rank] = c.fitPartition(ctx, table.Select(listIndices(rank, table.Rows(), c.rankCount)), rankOptions)
	})
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	for rank, model := range models {
		if !bytes.Equal(saved(model), saved(models[0])) {
			return nil, fmt.Errorf("the model of rank %d differs from that of rank 0", rank)
		}
	}
	return models[0], nil
}

// fitPartition calls Fit, or FitBatches if options.Memory is set, in which case the rows must spill to disk.
func (c goldenCase) fitPartition(ctx context.Context, table *data.Table, options percept.Options) (*percept.Model, error) {
	if options.Memory == 0 {
		return percept.Fit(ctx, table, c.target, c.algorithm, options)
	}
	const batchRowCount = 250
	batches := func(yield func(*data.Table, error) bool) {
		for rows := range slices.Chunk(listIndices(0, table.Rows(), 1), batchRowCount) {
			if !yield(table.Select(rows), nil) {
				return
			}
		}
	}
	model, err := percept.FitBatches(ctx, batches, c.target, c.algorithm, options)
	if err == nil && model.Summary().Sample.Rows() >= table.Rows() {
		return nil, fmt.Errorf("%d rows did not spill with Memory=%d", table.Rows(), options.Memory)
	}
	return model, err
}

// interruptFit starts a fit and cancels it after c.interruptAfter epochs, counted over all members and stages.
func (c goldenCase) interruptFit(t *testing.T, table *data.Table, options percept.Options) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var mutex sync.Mutex // each rank calls OnProgress
	epochCount := 0
	options.Threads = 1 // members train in order, so the checkpoint is deterministic
	options.OnProgress = func(percept.Progress) {
		mutex.Lock()
		defer mutex.Unlock()
		epochCount++
		if epochCount == c.interruptAfter {
			cancel()
		}
	}
	if _, err := c.fitModel(ctx, table, options); !errors.Is(err, context.Canceled) {
		t.Fatalf("interrupted fit returned error %v, expected %v", err, context.Canceled)
	}
}

// applyOnlineUpdates passes the rows of table to Model.Update, in groups of 1, 2, 3, ... records.
func applyOnlineUpdates(ctx context.Context, model *percept.Model, table *data.Table) (*percept.Model, error) {
	var records []percept.Record
	groupSize := 1
	for row := range table.Rows() {
		records = append(records, extractRecord(table, row))
		if len(records) < groupSize {
			continue
		}
		var err error
		if model, err = model.Update(ctx, records...); err != nil {
			return nil, err
		}
		records = nil
		groupSize++
	}
	return model, nil
}

// A resultHasher holds a running hash for each named result. It never receives the text of notes, warnings or errors.
type resultHasher map[string]hash.Hash

func (h resultHasher) getHash(result string) hash.Hash {
	if h[result] == nil {
		h[result] = sha256.New()
	}
	return h[result]
}

func (h resultHasher) getHashes() goldenHashes {
	hashes := goldenHashes{}
	for result, state := range h {
		hashes[result] = fmt.Sprintf("%.8x", state.Sum(nil))
	}
	return hashes
}

// addValues hashes values in fmt's default format, which is exact for floats, accepts NaN and sorts map keys.
func (h resultHasher) addValues(result string, values ...any) {
	must(fmt.Fprintln(h.getHash(result), values...))
}

func (h resultHasher) addJSON(result string, value any) {
	h.getHash(result).Write(must(json.Marshal(value)))
}

func (h resultHasher) addWeights(result string, weights percept.Weights) {
	h.getHash(result).Write(must(binary.Append(nil, binary.LittleEndian, append(flat(weights), weights.Alpha...))))
	for _, member := range weights.Members {
		h.addWeights(result, member)
	}
}

func (h resultHasher) addUpdate(u percept.Update) {
	h.addValues("trace", u.Number, u.Epoch, u.Rows, u.Rate, u.Loss, u.Scores, u.Activations, u.Deltas)
	h.addWeights("trace", u.Weights)
}

// clockDependentPattern matches the fields of a checkpoint's header that depend on the elapsed time.
var clockDependentPattern = regexp.MustCompile(`spent\\":\d+|"checksum":"\w+"`)

// addCheckpoint hashes a checkpoint file's header and the state of each run, without the elapsed times.
func (h resultHasher) addCheckpoint(content []byte) {
	const elapsedTimeStart, elapsedTimeEnd = 80, 88 // byte offsets in the state of a run
	headerEnd := 8 + binary.LittleEndian.Uint64(content)
	header := bytes.TrimSpace(content[8:headerEnd])
	states := content[headerEnd:]
	var tensors map[string]struct {
		Offsets []int `json:"data_offsets"`
	}
	must(0, json.Unmarshal(header, &tensors))
	for _, tensor := range tensors {
		if tensor.Offsets != nil {
			clear(states[tensor.Offsets[0]:][elapsedTimeStart:elapsedTimeEnd])
		}
	}
	h.getHash("checkpoint").Write(clockDependentPattern.ReplaceAll(header, nil))
	h.getHash("checkpoint").Write(states)
}

// addModel hashes the model's file, weights, training history and predictions for table.
func (h resultHasher) addModel(ctx context.Context, model *percept.Model, table *data.Table) {
	file := saved(model)
	h.getHash("file").Write(file)
	h.addWeights("weights", model.Weights())
	h.addValues("history", model.Summary().Gram)
	for _, epoch := range model.Summary().History {
		h.addValues("history", epoch.Number, epoch.Loss, epoch.ValidationLoss)
	}
	for _, m := range []*percept.Model{model, must(percept.Load(bytes.NewReader(file)))} {
		predictions := must(m.PredictTable(ctx, table))
		for row := range predictions.Len() {
			h.addValues("predictions", predictions.Outputs(row), predictions.Class(row), predictions.Distance(row))
		}
		p := must(m.Predict(extractRecord(table, 1)))
		h.addValues("predictions", p.Class, p.Labels, p.Probabilities, p.Score, p.Value, p.Values)
	}
}

// addAnalysis hashes the model's description, and its evaluation and explanations on table.
func (h resultHasher) addAnalysis(ctx context.Context, model *percept.Model, table *data.Table) {
	h.addJSON("info", model.Info())
	h.addJSON("weights-json", model.Weights())
	evaluation := must(model.Evaluate(ctx, table, listIndices(0, table.Rows(), 2)...))
	h.addJSON("evaluation", evaluation)
	h.addValues("intervals", evaluation.Intervals())
	h.addValues("baselines", must(evaluation.Baselines(ctx, table, nil)))
	h.addValues("baselines", must(evaluation.Baselines(ctx, table, listIndices(1, table.Rows(), 2))))
	h.addJSON("explanation", must(model.Explain(ctx, table, 3)))
	h.addJSON("importance", must(model.Importance(ctx, table)))
}

// addTrainingEvaluation hashes the evaluation that the fit made on its validation or out-of-fold rows of table.
func (h resultHasher) addTrainingEvaluation(ctx context.Context, model *percept.Model, table *data.Table) {
	const result = "training-evaluation"
	evaluation := model.Summary().Evaluation()
	h.addJSON(result, evaluation)
	h.addValues(result, evaluation.Intervals())
	for _, name := range append(model.Classes(), model.Targets()...) {
		answers := evaluation.Answers(name)
		h.addValues(result, answers.Actual, answers.Outputs, answers.Chosen)
	}
	h.addJSON(result, must(evaluation.Importance(ctx, table, 100)))
}
