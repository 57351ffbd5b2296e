package explain

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/evaluation"
	"github.com/percept/percept/internal/model"
	"github.com/percept/percept/internal/parallel"
	"github.com/percept/percept/internal/preprocess"
	"github.com/percept/percept/internal/split"
	"github.com/percept/percept/internal/target"
)

// Importance is percept.Importance.
type Importance struct {
	RowCount  int
	Metric    string
	Score     float64
	Columns   []Effect
	Intervals map[string][2]float64
}

// ComputeModelImportance is ComputeImportance on the labelled rows of table, with a budget that suits the model's size.
func ComputeModelImportance(ctx context.Context, m *model.Model, table *data.Table, threadCount int) (*Importance, error) {
	const multiplicationBudget, minPredictions, maxPredictions = 1e12, 200, 4000
	rows, targets, err := evaluation.ReadLabelledRows(m, table, nil)
	if err != nil {
		return nil, err
	}
	affordable := multiplicationBudget / float64(m.Scorer.CountParameters()) / float64(len(m.Encoder.Features))
	comparison := evaluation.Comparison{Predictions: &model.Predictions{Rows: rows}, Targets: targets, ThreadCount: threadCount}
	budget := int(min(max(affordable, minPredictions), maxPredictions))
	return ComputeImportance(ctx, &evaluation.Evaluation{Model: m, Comparison: comparison}, table, budget)
}

// ComputeImportance returns the permutation importance of each column on a sample of e's rows of table.
// It makes at most predictionBudget predictions for each column.
func ComputeImportance(
	ctx context.Context, e *evaluation.Evaluation, table *data.Table, predictionBudget int,
) (*Importance, error) {
	const maxRows, maxRepeats = 2000, 20
	m := e.Model
	p, err := newPermuter(e, table, min(maxRows, predictionBudget))
	if err != nil {
		return nil, err
	}
	unpermuted, err := p.predictWithDonors(ctx, newBlock(m), 0, p.encoded)
	if err != nil {
		return nil, err
	}
	p.metricName = computeMetrics(unpermuted, p.targets).GetMainName()
	if m.Scorer.Rule.Target.Task == target.Regress && m.Scorer.Rule.UnitCount > 1 {
		p.metricName = "r2" // weights the targets equally, whatever their units
	}
	baseScore := p.computeScore(unpermuted)

	repeatCount := min(predictionBudget/len(p.rows), maxRepeats)
	increases := make([]stratifiedScore, len(m.Encoder.Features))
	workerCount := max(e.Comparison.ThreadCount, 1)
	err = parallel.For(workerCount, workerCount, func(workerIndex, _ int) (err error) {
		block := newBlock(m)
		for feature := workerIndex; feature < len(increases) && err == nil; feature += workerCount {
			increases[feature], err = p.measureIncrease(ctx, block, feature, repeatCount, baseScore)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	result := &Importance{RowCount: len(p.rows), Metric: p.metricName, Score: baseScore.value, Intervals: map[string][2]float64{}}
	for feature, increase := range increases {
		name := m.Encoder.Features[feature].Column
		result.Columns = append(result.Columns, Effect{Column: name, Effect: increase.value})
		if margin := p.computeMargin(increase); !math.IsNaN(margin) {
			result.Intervals[name] = [2]float64{increase.value - margin, increase.value + margin}
		}
	}
	slices.SortStableFunc(result.Columns, func(a, b Effect) int { return cmp.Compare(b.Effect, a.Effect) })
	return result, nil
}

// A permuter scores a sample of rows with one feature taken from other rows.
type permuter struct {
	stratifiedScorer
	rule    *model.DecisionRule
	folds   []foldModel
	rows    []int32          // of all folds, in their order
	encoded []preprocess.Row // of rows
	donors  []preprocess.Row // as many rows, but always a uniform sample
}

// A foldModel is the model that predicts the next rowCount rows of a permuter.
type foldModel struct {
	model    *model.Model
	rowCount int
}

func newPermuter(e *evaluation.Evaluation, table *data.Table, maxRowCount int) (*permuter, error) {
	bound, err := e.Model.Encoder.Bind(table.ConvertTo(e.Model.Fields))
	if err != nil {
		return nil, err
	}
	p := &permuter{rule: &e.Model.Scorer.Rule}
	p.targets = e.Comparison.Targets
	p.strata = sampleStrata(e.Comparison.Rows, p.targets.Labels, maxRowCount)
	var sample []int32
	for _, stratum := range p.strata {
		sample = append(sample, stratum.rows...)
	}
	if e.FoldRows == nil {
		p.addFold(e.Model, sample)
	}
	for fold, testRows := range e.FoldRows {
		if sampled := split.Predefined(sample, testRows).Test; len(sampled) > 0 {
			p.addFold(extractFoldModel(e.Model, fold, len(e.FoldRows)), sampled)
		}
	}
	p.positions = make(map[int32]int, len(p.rows))
	for position, row := range p.rows {
		p.positions[row] = position
	}
	encodeRows := func(rows []int32) []preprocess.Row {
		block := newBlock(e.Model)
		block.AddRows(bound, rows)
		return listRows(block)
	}
	p.encoded = encodeRows(p.rows)
	p.donors = p.encoded
	if len(p.strata) > 1 {
		p.donors = encodeRows(split.Sample(e.Comparison.Rows, len(p.rows)))
	}
	return p, nil
}

func (p *permuter) addFold(m *model.Model, rows []int32) {
	p.folds = append(p.folds, foldModel{model: m, rowCount: len(rows)})
	p.rows = append(p.rows, rows...)
}

// measureIncrease returns how much worse than baseScore the metric is, on average over repeatCount permutations of feature.
func (p *permuter) measureIncrease(
	ctx context.Context, block *preprocess.Block, feature, repeatCount int, baseScore stratifiedScore,
) (stratifiedScore, error) {
	sign := model.Metrics{p.metricName: 1}.GetObjective(p.metricName)
	increase := newStratifiedScore(p.strata)
	random := rand.New(rand.NewPCG(1, 1))
	donors := slices.Clone(p.donors)
	for range repeatCount {
		random.Shuffle(len(donors), func(i, j int) { donors[i], donors[j] = donors[j], donors[i] })
		predictions, err := p.predictWithDonors(ctx, block, feature, donors)
		if err != nil {
			return increase, err
		}
		increase.addDifference(p.computeScore(predictions), baseScore, sign/float64(repeatCount))
	}
	return increase, nil
}

// predictWithDonors returns the predictions when each row takes one feature from its donor.
func (p *permuter) predictWithDonors(
	ctx context.Context, block *preprocess.Block, feature int, donors []preprocess.Row,
) (*model.Predictions, error) {
	predictions := &model.Predictions{Rule: p.rule, Rows: p.rows}
	for _, fold := range p.folds {
		start := predictions.Len()
		predictor := fold.model.AcquirePredictor()
		err := predictor.PredictGenerated(ctx, predictions, block, fold.rowCount, func(i int) error {
			block.AddSpliced(p.encoded[start+i], donors[start+i], feature)
			return nil
		})
		fold.model.ReleasePredictor(predictor)
		if err != nil {
			return nil, err
		}
	}
	return predictions, nil
}

// extractFoldModel returns the members of an ensemble that did not train on one fold, reweighted to replace the whole.
// The members of each configuration are adjacent, in fold order.
func extractFoldModel(m *model.Model, fold, foldCount int) *model.Model {
	spec := m.Spec
	spec.Scorer.Members = nil
	for i := fold; i < len(m.Scorer.Members); i += foldCount {
		member := m.Scorer.Members[i]
		member.Network = member.Clone()
		member.ScaleLogits(float64(foldCount))
		spec.Scorer.Members = append(spec.Scorer.Members, member)
	}
	return model.New(spec)
}
