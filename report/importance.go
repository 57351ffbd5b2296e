package report

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/percept/percept"
	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/textformat"
)

// effort returns how many predictions each column can have, for all of them to take seconds.
func (s *subject) effort() int {
	const budget, most = 3e11, 4000 // multiplications, and predictions
	const inputCost, outputCost = 200, 2000
	row := s.info.Parameters + inputCost*min(s.info.Inputs, 10*len(s.info.Columns)+1000) + outputCost*(len(s.info.Classes)+len(s.info.Targets))
	return int(min(budget/float64(row)/float64(len(s.info.Columns)), most))
}

func (s *subject) importance(ctx context.Context) (section, error) {
	const mostFolds, leastEffort, fewestRows, shown = 5, 50, 10, 20
	part, effort := section{Title: "Importance"}, s.effort()
	scored := pool(first(s.scored, min(mostFolds, max(effort/leastEffort, 1))))
	switch {
	case len(s.info.Columns) == 1:
		return section{}, nil
	case scored[0].Rows < fewestRows:
		rows := textformat.FormatCount(scored[0].Rows, "row")
		if s.Folds != nil {
			rows += " of a fold"
		}
		part.Lead = fmt.Sprintf("Not measured: shuffling a column among %s tells little.", rows)
		return part, nil
	case effort < leastEffort:
		part.Lead = fmt.Sprintf("Not measured: shuffling each of %d columns would take too long for a report. The command percept explain does it.", len(s.info.Columns))
		return part, nil
	}
	all, err := scored.importance(ctx, s.Table, effort/len(scored))
	if err != nil {
		return part, err
	}
	t := &table{Header: cells("column", all.Metric+" worse by", "95% interval", "")}
	var effects []float64
	largest := all.Columns[0].Effect
	for _, c := range first(all.Columns, shown) {
		intervalText := textformat.Undefined
		if interval, found := all.Intervals[c.Column]; found {
			intervalText = effectText(interval[0], largest) + " to " + effectText(interval[1], largest)
		}
		t.Rows = append(t.Rows, cells(c.Column, effectText(c.Effect, largest), intervalText))
		effects = append(effects, c.Effect)
	}
	for i, bar := range bars(effects) {
		t.Rows[i] = append(t.Rows[i], bar)
	}
	if part.Rows = s.rows; all.Rows < s.scored.rows() {
		part.Rows = fmt.Sprintf("%d of the %s", all.Rows, s.rows)
	}
	part.Lead = fmt.Sprintf("How much worse %s gets, from %s, when one column is shuffled. Columns that can stand in for each other may all seem unimportant.",
		all.Metric, textformat.FormatNumber(all.Score))
	part.Cards = []card{{Wide: true, Table: t, Note: someOf(shown, len(all.Columns), "The top %d of %d columns.")}}
	return part, nil
}

// effectText writes an effect with the decimals that suit the largest.
func effectText(effect, largest float64) string {
	decimals := 4
	if size := math.Abs(largest); size > 0 && finite(size) {
		decimals = min(max(3-int(math.Floor(math.Log10(size))), 0), 12)
	}
	return strconv.FormatFloat(effect, 'f', decimals, 64)
}

// importance averages the evaluations' importances, by their rows.
func (p pool) importance(ctx context.Context, table *data.Table, effort int) (*percept.Importance, error) {
	all := &percept.Importance{Intervals: map[string][2]float64{}}
	sums := map[string]float64{}
	marginSums := map[string]float64{} // in quadrature; NaN if an evaluation has no interval
	for _, e := range p {
		own, err := e.Importance(ctx, table, effort)
		if err != nil {
			return nil, err
		}
		all.Metric, all.Rows, all.Score = own.Metric, all.Rows+own.Rows, all.Score+own.Score*float64(own.Rows)
		for _, c := range own.Columns {
			sums[c.Column] += c.Effect * float64(own.Rows)
			margin := math.NaN()
			if interval, found := own.Intervals[c.Column]; found {
				margin = interval[1] - c.Effect
			}
			marginSums[c.Column] = math.Hypot(marginSums[c.Column], margin*float64(own.Rows))
		}
	}
	all.Score /= float64(all.Rows)
	for name, sum := range sums {
		effect := sum / float64(all.Rows)
		all.Columns = append(all.Columns, percept.Effect{Column: name, Effect: effect})
		if margin := marginSums[name] / float64(all.Rows); finite(margin) {
			all.Intervals[name] = [2]float64{effect - margin, effect + margin}
		}
	}
	slices.SortFunc(all.Columns, func(a, b percept.Effect) int {
		return cmp.Or(cmp.Compare(b.Effect, a.Effect), cmp.Compare(a.Column, b.Column))
	})
	return all, nil
}
