package report

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/percept/percept"
	"github.com/percept/percept/internal/textformat"
	"github.com/percept/percept/metric"
)

// mostCurves is how many classes or labels share a chart.
const mostCurves = 6

func (s *subject) predictions(context.Context) (section, error) {
	part := section{Title: "Predictions", Rows: s.rows}
	if s.Folds != nil {
		part.Lead = "The folds' predictions are pooled here, so a figure may differ from the mean over the folds."
	}
	switch s.info.Task {
	case percept.Regress:
		part.Cards = s.valueCards()
	case percept.Multilabel:
		part.Cards = s.labelCards()
	default:
		part.Cards = s.classCards()
	}
	return part, nil
}

func (s *subject) classCards() []card {
	classes, confusion := s.scored.confusion(s.classes)
	counts := confusion.Counts()
	f1 := func(class int) float64 { return counts[class].Scores()["f1"] }
	drawn, whose, note := []string{s.info.Positive}, s.keyName(s.info.Positive), ""
	if len(s.classes) > 2 {
		drawn, whose = weakest(s.classes, mostCurves, f1), "the predicted class"
		note = "Each class against the rest. " + someOf(len(drawn), len(s.classes), "These are the %d of %d with the lowest F1.")
	}
	cards := s.rankingCards(drawn, note)
	if bins := s.scored.calibration(); len(bins) > 0 {
		c := newCalibrationChart()
		for _, b := range bins {
			low, high := metric.Wilson(b.Observed, b.Rows)
			c.line("line thin s0", []float64{b.Predicted, b.Predicted}, []float64{low, high})
		}
		xs, ys := binPoints(bins)
		c.points("s0", shape(0), xs, ys)
		c.pointKey("s0", shape(0), whose)
		cards = append(cards, card{Title: "Calibration", Chart: c, Note: "Honest probabilities lie on the diagonal. Bars are 95% intervals."})
	}
	t, listed := newScoreTable("class", percept.Metrics{"rows": 0, "precision": 0, "recall": 0, "f1": 0}), weakest(classes, mostRows, f1)
	for _, name := range listed {
		class := slices.Index(classes, name)
		t.add(cell{Text: name}, counts[class].Scores())
	}
	matrix := confusionCard(classes, confusion, counts)
	each := card{Title: "Each class", Wide: matrix.Wide, Table: &t.table, Note: someOf(len(listed), len(classes), "The %d of %d with the lowest F1.")}
	cards[0].Break = true
	if matrix.Wide {
		return slices.Concat([]card{matrix}, cards, []card{each})
	}
	return append([]card{matrix, each}, cards...)
}

func confusionCard(classes []string, confusion metric.Confusion, totals metric.Counts) card {
	const roomy, shades, lineLength = 6, 5, 100
	if len(classes) > mostRows {
		return commonMistakes(classes, confusion, totals)
	}
	t := &table{Class: "matrix", Header: cells(append([]string{"true ↓ predicted →"}, classes...)...)}
	if len(classes) > roomy {
		if t.Class += " large"; slices.ContainsFunc(classes, func(name string) bool { return len(name)*len(classes) > lineLength }) {
			t.Class += " long"
		}
	}
	for i, counts := range confusion {
		row, support := cells(classes[i]), max(totals[i].Actual, 1)
		for j, n := range counts {
			c := cell{Text: strconv.Itoa(n), Class: fmt.Sprint("h", math.Ceil(shades*math.Sqrt(float64(n)/float64(support))))}
			if i != j {
				c.Class += " wrong"
			}
			if n == 0 && len(classes) > roomy {
				c.Text = ""
			}
			row = append(row, c)
		}
		t.Rows = append(t.Rows, row)
	}
	return card{Title: "Confusion matrix", Wide: len(classes) > roomy, Table: t, Note: "Counts of rows, shaded by their share of the true class. Right answers lie on the diagonal."}
}

// commonMistakes stands in for a matrix too large to read.
func commonMistakes(classes []string, confusion metric.Confusion, totals metric.Counts) card {
	const most = 15
	type mistake struct{ actual, predicted, rows int }
	var mistakes []mistake
	for i, counts := range confusion {
		for j, n := range counts {
			if i != j && n > 0 {
				mistakes = append(mistakes, mistake{i, j, n})
			}
		}
	}
	slices.SortStableFunc(mistakes, func(a, b mistake) int { return b.rows - a.rows })
	t := &table{Header: []cell{{Text: "true class"}, words("predicted"), {Text: "rows"}, {Text: "share of the class"}}}
	for _, m := range first(mistakes, most) {
		share := textformat.FormatNumber(float64(m.rows) / float64(totals[m.actual].Actual))
		t.Rows = append(t.Rows, []cell{{Text: classes[m.actual]}, words(classes[m.predicted]), {Text: strconv.Itoa(m.rows)}, {Text: share}})
	}
	return card{Title: "Commonest confusions", Wide: true, Table: t,
		Note: fmt.Sprintf("%d classes are too many for a matrix. It would have %s off its diagonal.",
			len(classes), textformat.FormatCount(len(mistakes), "filled cell"))}
}

func (s *subject) labelCards() []card {
	labels := s.info.Targets
	listed, drawn := s.scored.weakestTargets(labels, mostRows, "f1"), s.scored.weakestTargets(labels, mostCurves, "f1")
	t := newScoreTable("label", percept.Metrics{"rows": 0, "precision": 0, "recall": 0, "f1": 0})
	t.Header = append(t.Header, cells("true yes", "false no", "false yes", "true no")...)
	for i, name := range listed {
		a, c := s.scored.answers(name), metric.NewConfusion(2)
		for row, chosen := range a.Chosen {
			if chosen {
				c[int(a.Actual[row])][1]++
			} else {
				c[int(a.Actual[row])][0]++
			}
		}
		t.add(cell{Text: name}, c.Counts()[1].Scores())
		t.Rows[i] = append(t.Rows[i], cells(strconv.Itoa(c[1][1]), strconv.Itoa(c[1][0]), strconv.Itoa(c[0][1]), strconv.Itoa(c[0][0]))...)
	}
	const which = "The %d of %d labels with the lowest F1."
	cards := []card{{Title: "Confusion for each label", Wide: true, Table: &t.table, Note: someOf(len(listed), len(labels), which)}}
	cards = append(cards, s.rankingCards(drawn, someOf(len(drawn), len(labels), which))...)
	if !s.model.HasProbabilities() {
		return cards
	}
	c := newCalibrationChart()
	for i, name := range drawn {
		a := s.scored.answers(name)
		bins := min(max(len(a.Actual)/50, 3), calibrationBins) // with no room for intervals, each needs rows enough
		xs, ys := binPoints(metric.Calibrate(a.Outputs, positives(a), bins))
		c.line("line thin "+colour(i), xs, ys)
		c.points(colour(i), shape(i), xs, ys)
		c.pointKey(colour(i), shape(i), name)
	}
	return append(cards, card{Title: "Calibration", Chart: c, Note: "Honest probabilities lie on the diagonal."})
}

func newCalibrationChart() *chart {
	c := newUnitChart("predicted probability", "share that came true")
	c.guide(0, 0, 1, 1)
	return c
}

func binPoints(bins metric.Calibration) (predicted, observed []float64) {
	for _, b := range bins {
		predicted, observed = append(predicted, b.Predicted), append(observed, b.Observed)
	}
	return predicted, observed
}

// rankingCards draws the ROC and precision-recall curves of some classes or labels.
func (s *subject) rankingCards(names []string, note string) []card {
	roc, pr := newUnitChart("false positive rate", "true positive rate"), newUnitChart("recall", "precision")
	roc.guide(0, 0, 1, 1)
	for i, name := range names {
		a := s.scored.answers(name)
		ranking := metric.Rank(a.Outputs, positives(a))
		if !finite(ranking.AUC()) {
			continue
		}
		total := ranking[len(ranking)-1]
		falses, trues, recalls, precisions := []float64{0}, []float64{0}, []float64(nil), []float64(nil)
		for _, cut := range ranking {
			before, recall := trues[len(trues)-1], float64(cut.Positives)/float64(total.Positives)
			falses, trues = append(falses, float64(cut.Negatives)/float64(total.Negatives)), append(trues, recall)
			if precision := float64(cut.Positives) / float64(cut.Positives+cut.Negatives); recall > before { // steps, whose area is pr_auc
				recalls, precisions = append(recalls, before, recall), append(precisions, precision, precision)
			}
		}
		class := "line " + colour(i)
		roc.line(class, falses, trues)
		roc.lineKey(class, s.keyName(name), "area "+textformat.FormatNumber(ranking.AUC()))
		pr.line(class, recalls, precisions)
		pr.lineKey(class, s.keyName(name), "area "+textformat.FormatNumber(ranking.AveragePrecision()))
		if chance := float64(total.Positives) / float64(len(a.Actual)); len(names) == 1 {
			pr.guide(0, chance, 1, chance)
			note = "The dashed line is chance."
		}
	}
	if roc.Keys == nil {
		return []card{{Title: "ROC and precision-recall curves", Wide: true, Note: "They need rows both with and without a class, and these rows have only one kind."}}
	}
	return []card{{Title: "ROC curve", Chart: roc, Note: note}, {Title: "Precision and recall", Chart: pr, Note: note}}
}

// keyName names a class in a legend. Alone there, one such as "1" needs its column's name.
func (s *subject) keyName(class string) string {
	if len(s.classes) == 2 {
		return s.info.Targets[0] + " = " + class
	}
	return class
}
