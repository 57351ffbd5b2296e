package cli

import (
	"strconv"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/percept/percept/report"
	"github.com/percept/percept/tune"
)

func registerFolds(flags *pflag.FlagSet, f *tune.Folds) {
	flags.IntVarP(&f.K, "folds", "k", 5, "the number of `folds`")
	flags.BoolVar(&f.Unstratified, "unstratified", false, "do not give each fold its share of every class")
	flags.StringVar(&f.Group, "group", "", "keep the rows that share this `column`'s value in one fold")
	flags.StringVar(&f.Time, "time-order", "", "test on later rows by this `column`, after training on earlier ones")
}

type cvFlags struct {
	fitFlags
	folds  tune.Folds
	report reportFlag
}

func (a *app) cv() *cobra.Command {
	var f cvFlags
	command := &cobra.Command{
		Use:   "cv DATA... --target COLUMN",
		Short: "Cross-validate one configuration",
		Example: `  percept cv penguins.csv --target species --model bp --hidden 8
  percept cv visits.csv --target relapse --group patient`,
		Args: arguments(1, 0),
		RunE: func(_ *cobra.Command, paths []string) error { return a.runCV(&f, paths) },
	}
	registerFolds(command.Flags(), &f.folds)
	f.report.register(command)
	f.register(command.Flags())
	return command
}

func (a *app) runCV(f *cvFlags, paths []string) error {
	if f.folds.K < 2 {
		return usagef("--folds must be at least 2")
	}
	if err := f.report.check(a); err != nil {
		return err
	}
	t, err := a.prepare(&f.fitFlags, paths, f.report.path)
	if err != nil {
		return err
	}
	f.folds.Detailed = f.report.path != ""
	result, err := tune.CrossValidate(a.ctx, t.table, f.target, t.algorithm, t.options, f.folds)
	if a.progress.erase(a.log); err != nil || !a.leads() {
		return err
	}
	if err := a.showFolds(result); err != nil {
		return err
	}
	return f.report.write(a, paths, report.Report{Table: t.table, Folds: result})
}

func (a *app) showFolds(result *tune.Result) error {
	if a.json {
		return printJSON(a.out, result)
	}
	var rows []scoreRow
	for i, fold := range result.Folds {
		fold.Metrics["rows"] = float64(fold.Rows)
		rows = append(rows, scoreRow{strconv.Itoa(i + 1), fold.Metrics})
	}
	printLine(a.out, "")
	printScores(a.out, "fold", append(rows, scoreRow{"mean", result.Mean}, scoreRow{"deviation", result.Deviation})...)
	return nil
}
