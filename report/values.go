package report

import (
	"math"
	"slices"
	"strings"

	"github.com/percept/percept"
	"github.com/percept/percept/metric"
)

const (
	mostPoints  = 1500 // in a chart
	mostTargets = 4    // that get charts
)

func (s *subject) valueCards() (cards []card) {
	targets := s.info.Targets
	drawn := s.scored.weakestTargets(targets, mostTargets, "r2")
	if len(targets) > 1 {
		listed := s.scored.weakestTargets(targets, mostRows, "r2")
		t := newScoreTable("target", percept.Metrics{"rmse": 0, "mae": 0, "r2": 0})
		for _, name := range listed {
			a := s.scored.answers(name)
			t.add(cell{Text: name}, percept.Metrics{"rmse": metric.RMSE(a.Actual, a.Outputs), "mae": metric.MAE(a.Actual, a.Outputs), "r2": metric.R2(a.Actual, a.Outputs)})
		}
		note := someOf(len(listed), len(targets), "The %d of %d with the lowest r2. ") + someOf(len(drawn), len(targets), "The charts show the %d of %d with the lowest r2.")
		cards = []card{{Title: "Each target", Wide: true, Table: &t.table, Note: note}}
	}
	for _, name := range drawn {
		own := targetCards(s.scored.answers(name))
		for i := 0; i < len(own) && len(targets) > 1; i++ {
			own[i].Title += ": " + name
		}
		cards = append(cards, own...)
	}
	return cards
}

func targetCards(a percept.Answers) []card {
	residuals := make([]float64, len(a.Actual))
	for i := range residuals {
		residuals[i] = a.Actual[i] - a.Outputs[i]
	}
	actual, predicted, some := sample(a.Actual, mostPoints), sample(a.Outputs, mostPoints), sample(residuals, mostPoints)
	note := someOf(len(actual), len(a.Actual), " A sample of %d of the %d rows.")

	both := spanOf(actual, predicted).padded(0.04)
	fit := newChart(narrow, axis{Title: "actual", span: both}, axis{Title: "predicted", span: both})
	fit.cloud(actual, predicted)
	fit.guide(both.low, both.low, both.high, both.high)

	x := spanOf(predicted).padded(0.04)
	misses := newChart(narrow, axis{Title: "predicted", span: x}, axis{Title: "actual − predicted", span: spanOf(some).with(0).padded(0.04)})
	misses.cloud(predicted, some)
	misses.guide(x.low, 0, x.high, 0)

	return []card{
		{Title: "Predicted against actual", Break: true, Chart: fit, Note: "A perfect prediction lies on the diagonal." + note},
		{Title: "Residuals", Chart: misses, Note: "A curve or a funnel is a pattern that the model has missed." + note},
		{Title: "Spread of residuals", Chart: histogram(residuals), Note: "Every row counts here, so the axis reaches the largest errors."},
	}
}

func histogram(residuals []float64) *chart {
	x := spanOf(residuals).with(0).padded(0.02)
	counts := make([]float64, min(max(int(1.5*math.Sqrt(float64(len(residuals)))), 7), 50))
	bins := float64(len(counts))
	for _, r := range residuals {
		if finite(r) {
			counts[min(int(x.share(r)*bins), len(counts)-1)]++
		}
	}
	top := 1.05 * max(slices.Max(counts), 1)
	c := newChart(narrow, axis{Title: "actual − predicted", span: x}, axis{Title: "rows", span: span{0, top}, whole: true})
	var path strings.Builder
	for i, n := range counts {
		if n > 0 { // tall enough to see, however rare
			path.WriteString(c.box(span{x.at(float64(i) / bins), x.at(float64(i+1) / bins)}, span{0, max(n, top/100)}))
		}
	}
	c.add("columns s0", path.String())
	c.guide(0, 0, 0, top)
	return c
}
