package preprocess

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/parallel"
)

// LearnConfig holds the settings of LearnEncoder.
type LearnConfig struct {
	Unscaled       bool // numbers are not standardized
	KeepAllColumns bool // ID columns and constant columns are inputs too
	Sampled        bool // the rows are a sample of the training rows
	// HeldOutRows will be scored but not trained on. They are only searched for outliers.
	HeldOutRows []int32
	// AreGenuine, if set, reports whether the extreme inputs of some ascending rows are real values and not outliers.
	AreGenuine func(rows []int32) bool
	// DenseMemoryLimit is the size in bytes up to which a table with many levels is encoded densely.
	DenseMemoryLimit int64
	// Targets, unless nil, lets encodings be chosen by their effect, and categories have target statistics.
	Targets *Targets
	// UsesBins means that the model can make use of finer encodings: statistics of categories with few levels, and integer codes.
	UsesBins     bool
	Format1Rules bool // as in config.Options
	Threads      int
	Report       func(diagnostic.Diagnostic)
}

const (
	// sparseDensity is the fraction of non-zero inputs below which a sparse matrix is faster.
	sparseDensity = 0.1
	// minCellsPerThread is the number of cells that justifies another thread.
	minCellsPerThread = 20_000
)

// A learnInput is the training data of one encoding.
type learnInput struct {
	table  *data.Table
	column *data.Column
	rows   []int32
	config LearnConfig

	columns []*data.Column // all that are being learned
}

// A learnResult is the outcome of learning one column.
type learnResult struct {
	feature      Feature // has no encoding if the column is dropped
	meanNonZeros float64 // the mean number of non-zero inputs in a row
}

// LearnEncoder returns the encoder for columns. It learns only from the given rows of table.
func LearnEncoder(
	ctx context.Context, table *data.Table, columns []*data.Column, rows []int32, config LearnConfig,
) (*Encoder, error) {
	results, err := learnColumns(ctx, table, columns, rows, config)
	if err != nil {
		return nil, err
	}
	encoder := &Encoder{Unscaled: config.Unscaled}
	var meanNonZeros float64
	var uninformativeNames []string
	for i, result := range results {
		if result.feature.getEncoding() != nil {
			encoder.Features = append(encoder.Features, result.feature)
			meanNonZeros += result.meanNonZeros
		} else if !isDroppedID(columns[i], config) {
			uninformativeNames = append(uninformativeNames, columns[i].Name)
		}
	}
	if len(uninformativeNames) > 0 {
		config.Report(diagnostic.Infof(UninformativeColumnsDropped,
			"columns left out as constant, empty, or with only rare levels that have no clear effect in the training rows: %s",
			diagnostic.QuoteList(uninformativeNames)))
	}
	if len(encoder.Features) == 0 {
		return nil, errors.New("there is no column to learn from: apart from the target, each is an id, empty or constant")
	}
	if err := encoder.Prepare(); err != nil {
		return nil, err
	}
	encoder.Sparse = meanNonZeros < sparseDensity*float64(encoder.width) && !encoder.prefersDense(table.Rows(), config)
	if config.UsesBins && !config.Format1Rules && encoder.mixesTextAndScalars() { // so that only the scalars get bins
		encoder.Sparse = true
	}
	encoder.Scaling = encoder.learnVectorScaling(table, rows, config)
	return encoder, encoder.Prepare()
}

func (e *Encoder) mixesTextAndScalars() bool {
	return slices.ContainsFunc(e.Features, func(f Feature) bool { return f.Text != nil }) && e.ListContinuousInputs() != nil
}

// prefersDense reports whether the inputs should be dense whatever their density.
// Dense one-hot inputs are centered, and a narrow matrix product is as fast as a sum of selected rows.
func (e *Encoder) prefersDense(rowCount int, config LearnConfig) bool {
	const maxDenseWidth = 500
	denseSize := bytesPerInput * int64(e.width) * int64(rowCount)
	return e.IsTabular() && !config.Sampled && e.width <= maxDenseWidth && denseSize <= config.DenseMemoryLimit
}

// learnColumns learns the columns in parallel, and then reports their diagnostics in column order.
func learnColumns(
	ctx context.Context, table *data.Table, columns []*data.Column, rows []int32, config LearnConfig,
) ([]learnResult, error) {
	results := make([]learnResult, len(columns))
	diagnostics := make([][]diagnostic.Diagnostic, len(columns))
	threadCount := max(min(config.Threads, len(columns), len(rows)*len(columns)/minCellsPerThread), 1)
	err := parallel.For(len(columns), threadCount, func(i, _ int) error {
		input := learnInput{table: table, column: columns[i], rows: rows, config: config, columns: columns}
		input.config.Report = func(d diagnostic.Diagnostic) { diagnostics[i] = append(diagnostics[i], d) }
		var err error
		results[i], err = learnColumn(ctx, input)
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, columnDiagnostics := range diagnostics {
		for _, d := range columnDiagnostics {
			config.Report(d)
		}
	}
	return results, nil
}

func learnColumn(ctx context.Context, input learnInput) (learnResult, error) {
	name := input.column.Name
	if isDroppedID(input.column, input.config) {
		input.config.Report(diagnostic.Infof(IDColumnDropped, "column %q is left out: it is a row identifier", name))
		return learnResult{}, nil
	}
	if findKindForType(input.column.Type) == nil {
		input.column = convertToEncodableType(input.table, input.column)
	}
	result, err := findKindForType(input.column.Type).learn(ctx, input)
	if result.feature.Number != nil {
		result = addCodeEncoding(input, result)
	}
	result.feature.Column = name
	result.feature.Complete = new(!hasMissingCell(input.column, input.rows))
	return result, cmp.Or(err, ctx.Err())
}

func isDroppedID(column *data.Column, config LearnConfig) bool {
	return column.Type == data.ID && !config.KeepAllColumns
}

// convertToEncodableType converts a column whose type has no encoding, such as ID,
// to numbers if every cell is one, and otherwise to categories.
func convertToEncodableType(table *data.Table, column *data.Column) *data.Column {
	if numbers, err := AsNumbers(table, column); err == nil {
		return numbers
	}
	return AsLevels(column)
}
