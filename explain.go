package percept

import (
	"cmp"
	"context"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/config"
	"github.com/percept/percept/internal/explain"
)

// An Effect is the contribution of one column to a score or to a prediction.
type Effect struct {
	Column string  `json:"column"`
	Effect float64 `json:"effect"`
}

// An Explanation attributes one output to the input columns.
type Explanation struct {
	// Of is the class whose probability or score is explained: the positive one of two, or the
	// predicted one of more. For other tasks it is the first target.
	Of      string  `json:"of"`
	Typical float64 `json:"typical"` // the base value: the mean output over the background rows
	// BackgroundRows is the number of the table's rows behind Typical, or 0 if the background is the training data.
	BackgroundRows int      `json:"background_rows"`
	Output         float64  `json:"output"`  // Typical plus all the effects
	Columns        []Effect `json:"columns"` // by descending magnitude
	// Words are those of the row's texts, by descending magnitude.
	Words []WordEffect `json:"words,omitempty"`
}

// A WordEffect is the contribution of one word to an output. Those of a text sum to the change from an empty text.
type WordEffect struct {
	Column string  `json:"column"`
	Word   string  `json:"word"`
	Effect float64 `json:"effect"`
}

// Explain estimates the Shapley value of each column for one row of a table: the mean change of the
// output, over all orders of the columns, when that column goes from a background row's value to this row's.
// It does the same for the words of each text.
//
// The background is up to 2,000 rows of the table. If that has fewer than 200, it is as for [Model.ExplainRecord].
func (m *Model) Explain(ctx context.Context, table *data.Table, row int) (*Explanation, error) {
	e, err := explain.ComputeShapleyValues(ctx, m.model, table, row)
	if err != nil {
		return nil, exportError(err)
	}
	explanation := &Explanation{
		Of: e.OutputName, Typical: e.BaseValue, BackgroundRows: e.BackgroundRowCount,
		Output: e.Output, Columns: exportEffects(e.Columns),
	}
	for _, word := range e.Words {
		explanation.Words = append(explanation.Words, WordEffect(word))
	}
	return explanation, nil
}

// ExplainRecord is [Model.Explain] for one record. It starts from the model's mean output in training,
// and draws synthetic background rows from the statistics that the model stores.
func (m *Model) ExplainRecord(ctx context.Context, record Record) (explanation *Explanation, err error) {
	err = m.model.WithRecordTable(record, func(table *data.Table) (err error) {
		explanation, err = m.Explain(ctx, table, 0)
		return err
	})
	return explanation, err
}

// Importance is the permutation importance of each column.
type Importance struct {
	Rows    int      `json:"rows"`
	Metric  string   `json:"metric"`
	Score   float64  `json:"score"`   // with no column permuted
	Columns []Effect `json:"columns"` // how much the metric worsens when each is; largest first
	// Intervals are the 95% confidence intervals of those effects, by column. With under 9 rows, there are none.
	Intervals map[string][2]float64 `json:"intervals,omitempty"`
}

// Importance permutes each column in turn among the labelled rows of a table, and measures the change
// of the main metric. It uses up to 2,000 rows, and as few as 200 for a large model of many columns.
// Rare classes get up to half of that sample, and are weighted back to their true frequency.
// Correlated columns may all seem unimportant.
func (m *Model) Importance(ctx context.Context, table *data.Table) (*Importance, error) {
	return exportImportance(explain.ComputeModelImportance(ctx, m.model, table, m.getThreadCount()))
}

// Importance is [Model.Importance] on the evaluation's rows of its table, each predicted by
// the weights that predicted it there. It makes at most maxPredictions predictions for each column.
func (e *Evaluation) Importance(ctx context.Context, table *data.Table, maxPredictions int) (*Importance, error) {
	err := cmp.Or(e.source.CheckTable(table),
		config.RejectIf(maxPredictions < 2, "maxPredictions must be >= 2, got %d", maxPredictions))
	if err != nil {
		return nil, exportError(err)
	}
	return exportImportance(explain.ComputeImportance(ctx, e.source, table, maxPredictions))
}

func exportImportance(i *explain.Importance, err error) (*Importance, error) {
	if err != nil {
		return nil, exportError(err)
	}
	return &Importance{
		Rows: i.RowCount, Metric: i.Metric, Score: i.Score, Columns: exportEffects(i.Columns), Intervals: i.Intervals,
	}, nil
}

func exportEffects(effects []explain.Effect) (exported []Effect) {
	for _, effect := range effects {
		exported = append(exported, Effect(effect))
	}
	return exported
}
