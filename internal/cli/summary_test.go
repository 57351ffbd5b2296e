package cli

import (
	"strings"
	"testing"

	"github.com/percept/percept"
)

func TestSummarySaysWhichRowsEachScoreAppliesTo(t *testing.T) {
	grouped := percept.SplitScores{
		Kind: percept.Grouped, Column: "patient id", ScoredRows: 40, Metrics: percept.Metrics{"rmse": 7.5},
	}
	timeOrdered := percept.SplitScores{
		Kind: percept.TimeOrdered, Column: "day", ScoredRows: 30, Metrics: percept.Metrics{"rmse": 9.5},
	}
	requested := timeOrdered
	requested.Requested = true
	for _, c := range []struct {
		splits               []percept.SplitScores
		expected, unexpected []string
	}{
		{expected: []string{"`percept cv`"}, unexpected: []string{"The split is"}},
		{
			splits: []percept.SplitScores{grouped, timeOrdered},
			expected: []string{
				`only to new rows from the same groups of "patient id" and the same period of "day"`,
				`Grouped scores, on 40 rows, which apply to unseen groups of "patient id"`, "7.5",
				"`percept cv --group 'patient id'`",
				`Time-ordered scores, on 30 rows, which apply to the future by "day"`, "9.5", "`percept cv --time-order day`",
			},
			unexpected: []string{"`percept cv`"},
		},
		{
			splits: []percept.SplitScores{requested},
			expected: []string{
				`The split is time-ordered, so the scores apply to the future by "day"`, "`percept cv --time-order day`",
			},
			unexpected: []string{"`percept cv`", "random", "Time-ordered scores"},
		},
	} {
		var out strings.Builder
		printSummary(&out, percept.Info{Algorithm: "mlp", Training: percept.Summary{
			Stop: percept.EpochLimit, Basis: percept.ValidationRows, Metrics: percept.Metrics{"rmse": 1}, Splits: c.splits,
		}})
		for _, text := range c.expected {
			if !strings.Contains(out.String(), text) {
				t.Errorf("the summary lacks %q:\n%s", text, &out)
			}
		}
		for _, text := range c.unexpected {
			if strings.Contains(out.String(), text) {
				t.Errorf("the summary has %q:\n%s", text, &out)
			}
		}
	}
}
