package report

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"github.com/percept/percept"
	"github.com/percept/percept/internal/textformat"
)

// mostRows is how many rows a table of classes, targets, folds or candidates shows.
const mostRows = 30

// someOf says that only some things are shown, if that is so.
func someOf(shown, all int, format string) string {
	if shown >= all {
		return ""
	}
	return fmt.Sprintf(format, shown, all)
}

func (s *subject) tiles() (tiles []tile) {
	var intervals map[string][2]float64
	if s.Folds == nil && (s.Evaluation != nil || s.info.Training.Basis != percept.TrainingRows) {
		intervals = s.scored[0].Intervals()
	}
	for _, headline := range [][2]string{
		{"accuracy", "Accuracy"}, {"log_loss", "Log loss"}, {"auc", "ROC AUC"}, {"f1", "F1"}, {"mistakes", "Mistakes"},
		{"quantile_loss", "Quantile loss"}, {"rmse", "RMSE"}, {"mae", "MAE"}, {"r2", "R²"},
	} {
		name := headline[0]
		if x, ok := s.metrics[name]; !ok || !finite(x) {
			continue
		}
		t := tile{Name: headline[1], Value: textformat.FormatMetric(s.metrics, name)}
		if ends, ok := intervals[name]; ok {
			t.Notes = append(t.Notes, "95%: "+textformat.FormatNumber(ends[0])+" to "+textformat.FormatNumber(ends[1]))
		} else if s.Folds != nil {
			t.Notes = append(t.Notes, "± "+textformat.FormatMetric(s.Folds.Deviation, name)+" between folds")
		}
		tiles = append(tiles, t)
	}
	return tiles
}

// A scoreTable has a column for each metric of its first row.
type scoreTable struct {
	table
	names []string
}

func newScoreTable(corner string, like percept.Metrics) *scoreTable {
	names := textformat.ListMetrics(like)
	return &scoreTable{table{Header: cells(append([]string{corner}, names...)...)}, names}
}

func (t *scoreTable) add(name cell, metrics percept.Metrics) {
	row := []cell{name}
	for _, metric := range t.names {
		row = append(row, cell{Text: textformat.FormatMetric(metrics, metric)})
	}
	t.Rows = append(t.Rows, row)
}

func (s *subject) scores(ctx context.Context) (section, error) {
	own := s.againstBaselines
	part := section{Title: "Scores", Rows: s.rows, Lead: s.caution, Tiles: s.tiles()}
	switch fit := s.info.Training; {
	case s.Folds != nil:
		part.Cards = []card{own("Means over the folds", s.metrics, s.baselines), s.folds()}
	case s.Evaluation != nil:
		baselines, err := s.Evaluation.Baselines(ctx, s.Table, nil)
		if err != nil {
			return part, err
		}
		part.Cards = []card{own("On these rows", s.metrics, baselines)}
		if baselines != nil {
			part.Cards[0].Note = "The constant is the guess that best suits these very rows."
		}
		if fit.Metrics != nil {
			trained := own("When it was trained, on "+rowsOf(fit), fit.Metrics, fit.Baselines)
			trained.Note = textformat.DescribeScope(fit)
			part.Cards = slices.Concat(part.Cards, []card{trained}, s.buildSplitCards())
		}
	default:
		part.Cards = append([]card{own("", s.metrics, s.baselines)}, s.buildSplitCards()...)
	}
	return part, nil
}

// buildSplitCards returns a card for the fit's scores on unseen groups, and one for those on later rows.
func (s *subject) buildSplitCards() (cards []card) {
	for _, split := range textformat.ListExtraSplits(s.info.Training) {
		heading, note := textformat.DescribeSplit(split, s.OptionNames)
		splitCard := s.againstBaselines(heading, split.Metrics, split.Baselines)
		splitCard.Note = note
		cards = append(cards, splitCard)
	}
	return cards
}

func (s *subject) againstBaselines(title string, metrics percept.Metrics, baselines map[string]percept.Metrics) card {
	t := newScoreTable("model", metrics)
	t.add(cell{Text: s.info.Algorithm, Class: "own"}, metrics)
	for _, name := range []string{"linear", "constant"} {
		if baseline, ok := baselines[name]; ok {
			t.add(cell{Text: name + " baseline"}, baseline)
		}
	}
	return card{Title: title, Wide: true, Table: &t.table}
}

func (s *subject) folds() card {
	t := newScoreTable("fold", s.metrics)
	t.Header = slices.Insert(t.Header, 1, cell{Text: "rows"})
	for i, fold := range first(s.Folds.Folds, mostRows) {
		t.add(cell{Text: strconv.Itoa(i + 1)}, fold.Metrics)
		t.Rows[i] = slices.Insert(t.Rows[i], 1, cell{Text: strconv.Itoa(fold.Rows)})
	}
	return card{Title: "Each fold", Wide: true, Table: &t.table, Note: someOf(mostRows, len(s.Folds.Folds), "The first %d of %d folds.")}
}

func (s *subject) search(context.Context) (section, error) {
	if s.Search == nil {
		return section{}, nil
	}
	name, trials := s.Search.Metric, first(s.Search.Trials, mostRows)
	t, scores := &table{Header: cells("candidate", "folds", name, "deviation", "")}, make([]float64, len(trials))
	for i, trial := range trials {
		row := cells(s.nameOf(trial.Algorithm), "0", "not reached", textformat.Undefined)
		if trial.Failure != nil {
			row[2].Text = "diverged"
		} else if trial.Result != nil {
			scores[i] = trial.Mean[name]
			deviation := textformat.FormatNumber(trial.Deviation[name])
			row = cells(row[0].Text, strconv.Itoa(len(trial.Folds)), textformat.FormatNumber(scores[i]), deviation)
		}
		t.Rows = append(t.Rows, row)
	}
	for i, bar := range bars(scores) {
		t.Rows[i] = append(t.Rows[i], bar)
		if i == 0 {
			t.Rows[i][0].Class = "own"
		}
	}
	better := "lower"
	if (percept.Metrics{name: 1}).Badness(name) < 0 {
		better = "higher"
	}
	return section{
		Title: "Search", Rows: "the test rows of each candidate's folds",
		Lead: fmt.Sprintf("%s, best first; a %s %s is better. From the second fold on, the worse half stopped after each, so compare those with equal folds.",
			textformat.FormatCount(len(s.Search.Trials), "candidate"), better, name),
		Cards: []card{{Wide: true, Table: t, Note: someOf(mostRows, len(s.Search.Trials), "The best %d of %d.")}},
	}, nil
}

func (s *subject) nameOf(candidate percept.Algorithm) string {
	if s.NameOf != nil {
		return s.NameOf(candidate)
	}
	settings, _ := json.Marshal(candidate) // a search has checked them
	return percept.Name(candidate) + " " + string(settings)
}
