package percept

import (
	"cmp"
	"context"
	"maps"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/evaluation"
	"github.com/percept/percept/internal/model"
	"github.com/percept/percept/internal/parallel"
	"github.com/percept/percept/internal/pipeline"
	"github.com/percept/percept/metric"
)

// Metrics are scores by name. One that the model or the rows leave undefined is NaN, and null in JSON.
//
// A classifier has accuracy, log_loss, auc, pr_auc and f1; with more than two classes or with
// several labels, the last three are macro averages. With probabilities it has calibration_error.
// A perceptron also has mistakes, perceptron_loss and margin.
// A regression has rmse, mae and r2, and quantile_loss if it estimates a quantile.
type Metrics map[string]float64

// Main names the metric that best compares models that have these.
func (m Metrics) Main() string { return model.Metrics(m).GetMainName() }

// Badness returns a metric with the sign that makes lower better.
func (m Metrics) Badness(name string) float64 { return model.Metrics(m).GetObjective(name) }

// MarshalJSON writes the metrics as an object.
func (m Metrics) MarshalJSON() ([]byte, error) { return model.Metrics(m).MarshalJSON() }

// UnmarshalJSON is the inverse of MarshalJSON.
func (m *Metrics) UnmarshalJSON(text []byte) error { return (*model.Metrics)(m).UnmarshalJSON(text) }

// exportBaselines returns a deep copy of baselines.
func exportBaselines(baselines map[string]model.Metrics) map[string]Metrics {
	if baselines == nil {
		return nil
	}
	exported := make(map[string]Metrics, len(baselines))
	for name, metrics := range baselines {
		exported[name] = Metrics(maps.Clone(metrics))
	}
	return exported
}

// An Evaluation is a model's performance on labelled rows.
type Evaluation struct {
	Rows    int     `json:"rows"`
	Dropped int     `json:"dropped_rows"` // for lack of a target, or for a weight of 0
	Metrics Metrics `json:"metrics"`
	// Parts has precision, recall, f1 and rows for each class, or the metrics of each of several targets.
	Parts []Part `json:"parts,omitempty"`
	// Confusion counts rows by true class, then by predicted class, in the order of Parts.
	Confusion [][]int `json:"confusion,omitempty"`
	// Calibration is that of the positive class of two, or else of the predicted class.
	Calibration metric.Calibration `json:"calibration,omitempty"`
	Warnings    []Warning          `json:"-"`
	// Diagnostics name the classes that the model never predicts. A fit's own are in [Summary.Diagnostics].
	Diagnostics []Diagnostic `json:"-"`

	source *evaluation.Evaluation // nil unless it came from a model
}

// A Part is one class or target of an evaluation.
type Part struct {
	Name    string  `json:"name"`
	Metrics Metrics `json:"metrics"`
}

// Evaluate scores the model on a table that has its target: on all rows, or on the given ones.
func (m *Model) Evaluate(ctx context.Context, table *data.Table, rows ...int) (*Evaluation, error) {
	e, err := evaluation.Evaluate(ctx, m.model, table, rows, m.getThreadCount())
	if err != nil {
		return nil, exportError(err)
	}
	droppedRowCount := cmp.Or(len(rows), table.Rows()) - e.Comparison.Len()
	result := exportEvaluation(e, Metrics(e.Comparison.ComputeMetrics()), droppedRowCount)
	pipeline.ReportUnpredictedClasses(e.Comparison, func(d diagnostic.Diagnostic) {
		result.Diagnostics = append(result.Diagnostics, Diagnostic(d))
	})
	return result, nil
}

func exportEvaluation(source *evaluation.Evaluation, metrics Metrics, droppedRowCount int) *Evaluation {
	comparison := source.Comparison
	parts, confusion := comparison.ComputeParts()
	e := &Evaluation{
		Rows: comparison.Len(), Dropped: droppedRowCount, Metrics: metrics, Confusion: confusion,
		Calibration: comparison.ComputeCalibration(), Warnings: exportWarnings(comparison.Warnings), source: source,
	}
	for _, part := range parts {
		e.Parts = append(e.Parts, Part{Name: part.Name, Metrics: Metrics(part.Metrics)})
	}
	return e
}

// WithThreads returns the same evaluation with a limit on the threads of its methods, as [Model.WithThreads] does.
func (e *Evaluation) WithThreads(limit int) *Evaluation {
	limited := *e
	if e.source != nil {
		limited.source = new(*e.source)
		limited.source.Comparison.ThreadCount = parallel.ResolveThreadCount(max(limit, 0))
	}
	return &limited
}

// Intervals returns a 95% confidence interval for each of the main metrics. That of accuracy
// is Wilson's, and the others come from the bootstrap.
// A metric that resampling does not change, such as a perfect score, has none.
func (e *Evaluation) Intervals() map[string][2]float64 {
	if e.source == nil {
		return nil
	}
	return e.source.Comparison.ComputeIntervals(model.Metrics(e.Metrics))
}

// Answers pair a model's predictions for one class, label or target with the true values, row by row.
type Answers struct {
	Actual  []float64 // the value, or 1 for a row that has the class or label and else 0; NaN if the cell is missing
	Outputs []float64 // the predicted value, or the probability or score
	Chosen  []bool    // whether the class or label was predicted; nil for a regression
}

// Answers returns those for the class, label or target of that name, or none if the model lacks it.
func (e *Evaluation) Answers(name string) (a Answers) {
	if e.source != nil {
		a.Actual, a.Outputs, a.Chosen = e.source.Comparison.ListOutcomes(name)
	}
	return a
}

// Baselines scores a constant prediction and a linear model on the evaluation's rows, after training
// them on the rows learnFrom of its table. For nil, it scores only the best constant for its own rows.
func (e *Evaluation) Baselines(ctx context.Context, table *data.Table, learnFrom []int) (map[string]Metrics, error) {
	if err := e.source.CheckTable(table); err != nil {
		return nil, err
	}
	baselines, err := pipeline.ScoreBaselines(ctx, e.source, table, learnFrom)
	return exportBaselines(baselines), exportError(err)
}
