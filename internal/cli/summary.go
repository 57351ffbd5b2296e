package cli

import (
	"io"

	"github.com/percept/percept"
	"github.com/percept/percept/internal/textformat"
)

// printSummary prints why a model's training stopped, and its scores.
func printSummary(w io.Writer, info percept.Info) {
	summary := info.Training
	printLine(w, "%s", textformat.DescribeStop(info))
	printLossCurve(w, info)
	if summary.Metrics == nil {
		return
	}
	printBasis(w, summary)
	rows := append([]scoreRow{{info.Algorithm, summary.Metrics}}, listIntervalRows(summary.Intervals())...)
	printScores(w, "", append(rows, listBaselineRows(summary.Baselines)...)...)
	for _, split := range textformat.ListExtraSplits(summary) {
		heading, note := textformat.DescribeSplit(split, optionNames)
		printLine(w, "\n%s.\n%s", heading, note)
		printScores(w, "", append([]scoreRow{{info.Algorithm, split.Metrics}}, listBaselineRows(split.Baselines)...)...)
	}
	if summary.Threshold != nil {
		printLine(w, "\n%q is predicted from a threshold of %s.", info.Positive, figure(*summary.Threshold))
	}
}

// printBasis prints which rows the main scores come from, and which they apply to.
func printBasis(w io.Writer, summary percept.Summary) {
	rows := count(summary.ScoredRows, "row")
	cvCommand := textformat.FormatCVCommand(summary, optionNames)
	switch summary.Basis {
	case percept.TrainingRows:
		printLine(w, "\nTraining scores, on %s. They are optimistic; %s scores rows that a model did not train on.",
			rows, cvCommand)
	case percept.HeldOutRows:
		printLine(w, "\nHeld-out scores, on %s, predicted by weights that never trained on them.", rows)
	case percept.ValidationRows:
		printLine(w, "\nValidation scores, on %s, predicted by weights that never trained on them.", rows)
		printLine(w, "Those rows helped to choose the model; the test rows of %s, or new rows in `eval`, do not.", cvCommand)
	case percept.NewRows:
		printLine(w, "\nScores on %s that this run did not train on.", rows)
		printLine(w, "They are optimistic if the model that it fine-tuned trained on any of them.")
	}
	if scope := textformat.DescribeScope(summary); scope != "" {
		printLine(w, "%s", scope)
	}
}

// listIntervalRows returns a row of lower bounds and a row of upper bounds, or nil without intervals.
func listIntervalRows(intervals map[string][2]float64) []scoreRow {
	if len(intervals) == 0 {
		return nil
	}
	low, high := percept.Metrics{}, percept.Metrics{}
	for name, interval := range intervals {
		low[name], high[name] = interval[0], interval[1]
	}
	return []scoreRow{{"95% from", low}, {"95% to", high}}
}

func listBaselineRows(baselines map[string]percept.Metrics) (rows []scoreRow) {
	for _, name := range []string{"linear", "constant"} {
		if metrics, found := baselines[name]; found {
			rows = append(rows, scoreRow{name, metrics})
		}
	}
	return rows
}
