package cli

import (
	"io"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/percept/percept"
	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/report"
)

type evalFlags struct {
	read   readFlags
	report reportFlag
	strict bool
}

func (a *app) eval() *cobra.Command {
	var f evalFlags
	command := &cobra.Command{
		Use:     "eval MODEL DATA...",
		Short:   "Score a model on labelled data",
		Example: "  percept eval penguins.percept test.csv",
		Args:    arguments(2, 0),
		RunE:    func(_ *cobra.Command, paths []string) error { return a.runEval(&f, paths) },
	}
	command.Flags().BoolVar(&f.strict, "strict", false, strictUsage)
	f.report.register(command)
	f.read.register(command.Flags())
	return command
}

func (a *app) runEval(f *evalFlags, paths []string) error {
	if err := f.report.check(a); err != nil {
		return err
	}
	if err := a.checkOutputs(paths, f.report.path); err != nil {
		return err
	}
	model, table, err := a.modelAndTable(paths, &f.read)
	if err != nil {
		return err
	}
	e, err := model.Evaluate(a.ctx, table)
	if err != nil {
		return err
	}
	if f.strict && len(e.Warnings) > 0 {
		return refusal(e.Warnings[0])
	}
	a.warn(e.Warnings)
	for _, d := range e.Diagnostics {
		a.say("%s", renderer.RenderDiagnostic(diagnostic.Diagnostic(d)))
	}
	if e.Dropped > 0 {
		a.say("%d of %d rows have no target or a weight of 0, and are dropped", e.Dropped, table.Rows())
	}
	if err := a.showEvaluation(e); err != nil {
		return err
	}
	return f.report.write(a, paths[1:], report.Report{Table: table, Model: model, Evaluation: e})
}

func (a *app) showEvaluation(e *percept.Evaluation) error {
	if a.json {
		return printJSON(a.out, struct {
			*percept.Evaluation
			Intervals map[string][2]float64 `json:"intervals"`
		}{e, e.Intervals()})
	}
	printEvaluation(a.out, e)
	return nil
}

// modelAndTable loads the model that comes first among paths, and reads the others as one table.
func (a *app) modelAndTable(paths []string, flags *readFlags) (*percept.Model, *data.Table, error) {
	model, reading, err := a.modelAndReading(paths, flags)
	if err != nil {
		return nil, nil, err
	}
	table, err := a.readData(paths[1:], reading)
	if err == nil {
		a.sayRead(table)
	}
	return model, table, err
}

func printEvaluation(w io.Writer, e *percept.Evaluation) {
	printLine(w, "\nScores on %s:", count(e.Rows, "row"))
	printScores(w, "", append([]scoreRow{{"score", e.Metrics}}, listIntervalRows(e.Intervals())...)...)
	var parts []scoreRow
	header, counts := []string{"true \\ predicted"}, [][]string{}
	for i, part := range e.Parts {
		parts, header = append(parts, scoreRow{part.Name, part.Metrics}), append(header, part.Name)
		if e.Confusion != nil {
			counts = append(counts, []string{part.Name})
			for _, n := range e.Confusion[i] {
				counts[i] = append(counts[i], strconv.Itoa(n))
			}
		}
	}
	if len(parts) > 1 {
		printLine(w, "")
		printScores(w, "", parts...)
	}
	const widest = 30 // classes that fit a terminal; --json has any number
	if len(counts) > 0 && len(counts) <= widest {
		printLine(w, "")
		printTable(w, header, counts)
	}
	var bins [][]string
	for _, bin := range e.Calibration {
		bins = append(bins, []string{figure(bin.Predicted), figure(bin.Observed), strconv.Itoa(bin.Rows)})
	}
	if bins != nil {
		printLine(w, "")
		printTable(w, []string{"probability", "came true", "rows"}, bins)
	}
}
