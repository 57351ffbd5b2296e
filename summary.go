package percept

import (
	"maps"
	"slices"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/estimator"
	"github.com/percept/percept/internal/numeric"
)

// A Stop is the reason that training ended.
type Stop string

// The reasons.
const (
	Converged   Stop = "converged" // a perceptron's epoch without mistakes, or a change under the tolerance
	EpochLimit  Stop = "epoch-limit"
	EarlyStop   Stop = "early-stop" // the validation loss had stopped improving
	TimeLimit   Stop = "time-limit"
	Interrupted Stop = "interrupted"
)

// A Basis names the rows on which a score was computed, and so how optimistic it may be.
type Basis string

// The bases.
const (
	TrainingRows   Basis = "training"   // the weights were trained on them
	ValidationRows Basis = "validation" // they did not train the weights, but selected among them
	HeldOutRows    Basis = "held-out"   // they had no influence on the weights
	NewRows        Basis = "new"        // this fit did not train on them, but the model that it fine-tuned may have
)

// A SplitKind is a way to divide rows that is stricter than at random.
type SplitKind string

// The kinds.
const (
	Grouped     SplitKind = "grouped"      // no scored row shares its group with a training row
	TimeOrdered SplitKind = "time-ordered" // every scored row is later than the training rows
)

// SplitScores estimate a model's scores on unseen groups or on later rows.
type SplitScores struct {
	Kind   SplitKind `json:"kind"`
	Column string    `json:"column"` // that holds the groups or the times
	// Requested means that Options named the column. Every split obeyed it, so Summary.Metrics are these scores.
	// Otherwise Summary.Metrics are from a random split, and these are from a smaller model of the same kind.
	Requested  bool               `json:"requested,omitempty"`
	ScoredRows int                `json:"scored_rows"`
	Metrics    Metrics            `json:"metrics"`
	Baselines  map[string]Metrics `json:"baselines,omitempty"`
}

// A Summary describes a model's training.
type Summary struct {
	Rows    int `json:"rows"` // that trained the model
	Dropped int `json:"dropped_rows"`
	// OutlierTargets is the number of wild target values that were left out of training and of the scores.
	OutlierTargets int `json:"outlier_targets,omitempty"`
	// EarlierRows are those of the model that it was fine-tuned from.
	EarlierRows int `json:"earlier_rows,omitempty"`

	Epochs int  `json:"epochs"`
	Kept   int  `json:"kept_epoch"` // the epoch whose weights the model has
	Stop   Stop `json:"stop"`

	Basis      Basis   `json:"scored_on,omitempty"`
	ScoredRows int     `json:"scored_rows"`
	Metrics    Metrics `json:"metrics,omitempty"`
	// Baselines are the metrics of a constant prediction and of a linear model, on the same rows.
	Baselines map[string]Metrics `json:"baselines,omitempty"`

	// Splits are the scores on unseen groups and on later rows, where a column makes those differ from a random split's.
	Splits []SplitScores `json:"splits,omitempty"`

	// Threshold is the tuned decision threshold, if one was requested.
	Threshold *float64 `json:"threshold,omitempty"`

	// The model file does not store the rest.
	Diagnostics []Diagnostic `json:"-"`
	Notes       []string     `json:"-"` // the text of each of Diagnostics
	History     []Epoch      `json:"-"`
	// Gram is the Gram matrix of a dual perceptron with at most 100 rows.
	Gram [][]float32 `json:"-"`
	// Sample is the table that the scores refer to, when that was joined from batches
	// or ranks, or subsampled to suit a time budget.
	Sample *data.Table `json:"-"`

	model *Model
}

// Summary returns a description of the model's training.
func (m *Model) Summary() Summary {
	stored := m.model.Training
	s := Summary{
		Rows: stored.RowCount, Dropped: stored.DroppedRowCount, OutlierTargets: stored.OutlierCount,
		EarlierRows: stored.EarlierRowCount,
		Epochs:      stored.EpochCount, Kept: stored.BestEpoch, Stop: Stop(stored.StopReason),
		Basis: Basis(stored.Basis), ScoredRows: stored.ScoredRowCount,
		Metrics: Metrics(maps.Clone(stored.Metrics)), Baselines: exportBaselines(stored.Baselines),
	}
	if stored.Threshold != nil {
		s.Threshold = new(*stored.Threshold)
	}
	for _, scores := range stored.Splits {
		s.Splits = append(s.Splits, SplitScores{
			Kind: SplitKind(scores.Kind), Column: scores.Column, Requested: scores.Requested, ScoredRows: scores.ScoredRowCount,
			Metrics: Metrics(maps.Clone(scores.Metrics)), Baselines: exportBaselines(scores.Baselines),
		})
	}
	if m.fit == nil {
		return s
	}
	s.model = m
	s.Sample = m.fit.Sample
	for _, d := range m.fit.Diagnostics {
		s.Diagnostics = append(s.Diagnostics, Diagnostic(d))
		s.Notes = append(s.Notes, d.String())
	}
	for _, epoch := range m.fit.History {
		s.History = append(s.History, Epoch(epoch))
	}
	for _, row := range m.fit.Gram {
		s.Gram = append(s.Gram, slices.Clone(row))
	}
	return s
}

// Evaluation returns the detail behind Metrics: the predictions that were scored, which a
// model refitted on all rows could not repeat. It is nil for a model that came from a file.
func (s Summary) Evaluation() *Evaluation {
	if s.model == nil || s.model.fit.Evaluation == nil {
		return nil
	}
	return exportEvaluation(s.model.fit.Evaluation, maps.Clone(s.Metrics), s.Dropped).WithThreads(s.model.threadLimit)
}

// Intervals is [Evaluation.Intervals] for Metrics. It is nil for training scores, and for a model that came from a file.
func (s Summary) Intervals() map[string][2]float64 {
	if s.model == nil || s.model.fit.Evaluation == nil || s.Basis == TrainingRows {
		return nil
	}
	return (&Evaluation{Metrics: s.Metrics, source: s.model.fit.Evaluation}).WithThreads(s.model.threadLimit).Intervals()
}

// An Epoch is the outcome of one pass over the data. Its losses are means over rows; a
// perceptron's is the fraction of rows on which it updated.
type Epoch struct {
	Number         int // from 1
	Loss           float64
	ValidationLoss float64 // NaN without validation rows
}

// Progress is the state of a running fit.
type Progress struct {
	Epoch
	Epochs int     // the maximum for this stage
	Stage  string  // "training", or "refitting" on all rows once the held-out ones have been scored
	Done   float64 // the fraction of the stage that is done, unless it stops early
}

// An Update is one change to the weights.
type Update struct {
	Number, Epoch int   // from 1
	Rows          []int // the indices in the table of the step's rows
	Rate          float64
	Loss          float64 // their mean, before the update

	// An update from a single row also has, from before it: the last layer's Scores, every
	// layer's Activations, and its Deltas. A weight moves by rate × delta × input.
	Scores      []float32
	Activations [][]float32
	Deltas      [][]float32

	Weights Weights // after it
}

func exportUpdate(u estimator.Update) Update {
	return Update{
		Number: u.Number, Epoch: u.Epoch, Rows: numeric.Convert[int](u.Rows), Rate: u.Rate, Loss: u.Loss,
		Scores: u.Scores, Activations: u.Activations, Deltas: u.Deltas, Weights: exportWeights(u.Weights),
	}
}
