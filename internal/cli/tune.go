package cli

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/percept/percept"
	"github.com/percept/percept/data"
	"github.com/percept/percept/report"
	"github.com/percept/percept/tune"
)

type tuneFlags struct {
	fitFlags
	search tune.Search
	try    []string
	output string
	report reportFlag
}

// searchFlags are those that train does not have, or must not repeat.
var searchFlags = []string{"report", "mpi", "try", "metric", "time", "folds", "unstratified", "group", "time-order"}

func (a *app) tune() *cobra.Command {
	var f tuneFlags
	command := &cobra.Command{
		Use:   "tune DATA... --target COLUMN [-o MODEL]",
		Short: "Search configurations by cross-validation, and refit the best",
		Long:  "Search configurations by cross-validation, and refit the best.\nWithout --try, it varies the main settings that no flag has fixed.",
		Example: `  percept tune penguins.csv --target species --model bp
  percept tune penguins.csv --target species --model bp --try hidden=4,8,16x8 --try lambda=0.999,1`,
		Args: arguments(1, 0),
		RunE: func(_ *cobra.Command, paths []string) error { return a.runTune(&f, paths) },
	}
	flags := command.Flags()
	flags.StringVarP(&f.output, "out", "o", "", "the model `file` (default: the data's name, with .percept)")
	flags.StringArrayVar(&f.try, "try", nil, "a `setting=values` to search, with commas between values and x between layers")
	flags.StringVar(&f.search.Metric, "metric", "", "the `metric` that decides (default: log_loss, else accuracy or rmse)")
	registerFolds(flags, &f.search.Folds)
	f.report.register(command)
	f.register(flags)
	flags.Lookup("time").Usage = "end the search after this `budget`, such as 30s"
	return command
}

const maxCandidates = 10_000

// candidates returns every combination of the values that --try lists.
func (f *tuneFlags) candidates() (all []percept.Algorithm, err error) {
	grid := []map[string]string{f.given()}
	for _, try := range f.try {
		name, values, _ := strings.Cut(try, "=")
		if _, fixed := grid[0][name]; fixed || !isSetting(algorithmSettings, name) {
			return nil, usagef("--try %s: %q must be a setting of the model, given only once", try, name)
		}
		var wider []map[string]string
		for _, point := range grid {
			for value := range strings.SplitSeq(values, ",") {
				if wider = append(wider, maps.Clone(point)); len(wider) > maxCandidates {
					return nil, usagef("--try makes more than %d candidates", maxCandidates)
				}
				wider[len(wider)-1][name] = value
			}
		}
		grid = wider
	}
	for _, point := range grid {
		algorithm, err := newAlgorithm(f.model, point)
		if err != nil {
			return nil, err
		}
		all = append(all, algorithm)
	}
	if f.try == nil {
		return tune.Around(all[0]), nil
	}
	return all, nil
}

func (a *app) runTune(f *tuneFlags, paths []string) (err error) {
	if f.output = cmp.Or(f.output, modelName(paths[0])); f.output == standard || f.search.Folds.K < 2 {
		return usagef("tune needs a file for the model, and at least 2 folds")
	}
	if f.search.Candidates, err = f.candidates(); err != nil {
		return err
	}
	if err := f.report.check(a); err != nil {
		return err
	}
	t, err := a.prepare(&f.fitFlags, paths, f.output, f.report.path)
	if err != nil {
		return err
	}
	f.search.Time, t.options.Time = t.options.Time, 0
	outcome, err := f.search.Run(a.ctx, t.table, f.target, t.options)
	if a.progress.erase(a.log); outcome == nil || !a.leads() {
		return err
	}
	command := f.trainCommand(paths, outcome.Trials[0].Algorithm)
	if err != nil {
		_ = a.reportSearch(outcome, a.rescue(outcome.Model, f.output), command) // the interruption is the error to tell
		return err
	}
	if err := outcome.Model.SaveFile(f.output); err != nil {
		return err
	}
	return cmp.Or(a.reportSearch(outcome, f.output, command), f.writeReport(a, paths, t.table, outcome))
}

func (f *tuneFlags) writeReport(a *app, paths []string, table *data.Table, outcome *tune.Outcome) error {
	if f.report.path == "" {
		return nil
	}
	folds, err := outcome.Detail(a.ctx)
	if err != nil {
		return lesserError("report", err)
	}
	return f.report.write(a, paths, report.Report{Table: table, Model: outcome.Model, Folds: folds, Search: outcome, NameOf: candidateName})
}

// trainCommand returns the command that trains the same model as the search's winner.
func (f *tuneFlags) trainCommand(paths []string, winner percept.Algorithm) string {
	words := flagWords(f.set, func(name string) bool {
		return name == "model" || slices.Contains(searchFlags, name) || isSetting(algorithmSettings, name)
	})
	if group := f.search.Folds.Group; group != "" {
		words = append(words, "--group="+group)
	}
	if timeColumn := f.search.Folds.Time; timeColumn != "" {
		words = append(words, "--time-order="+timeColumn)
	}
	return commandLine("train", paths, append(words, modelFlags(winner)...))
}

func modelFlags(algorithm percept.Algorithm) []string {
	return append([]string{"--model", percept.Name(algorithm)}, formatAlgorithmFlags(algorithm)...)
}

func candidateName(algorithm percept.Algorithm) string {
	return strings.Join(modelFlags(algorithm)[1:], " ")
}

func (a *app) reportSearch(o *tune.Outcome, path, command string) error {
	type trial struct {
		Model    string            `json:"model"`
		Settings percept.Algorithm `json:"settings"`
		Folds    int               `json:"folds"`
		Metrics  percept.Metrics   `json:"metrics,omitempty"`
		Failure  string            `json:"failure,omitempty"`
	}
	var trials []trial
	var rows [][]string
	for _, t := range o.Trials {
		entry, score, deviation := trial{Model: percept.Name(t.Algorithm), Settings: t.Algorithm}, undefined, undefined
		if t.Failure != nil {
			entry.Failure, score = renderer.RenderError(t.Failure).Error(), "diverged"
		} else if t.Result != nil {
			entry.Folds, entry.Metrics = len(t.Folds), t.Mean
			score, deviation = figure(t.Mean[o.Metric]), figure(t.Deviation[o.Metric])
		}
		trials = append(trials, entry)
		rows = append(rows, []string{candidateName(t.Algorithm), strconv.Itoa(entry.Folds), score, deviation})
	}
	if a.json {
		return printJSON(a.out, map[string]any{"metric": o.Metric, "best": trials[0], "trials": trials, "command": command, "model": path})
	}
	printLine(a.out, "")
	printTable(a.out, []string{"candidate", "folds", o.Metric, "deviation"}, rows)
	printLine(a.out, "\nThe winner's score chose it, so it is a little too good. To train it on all rows:\n  %s", command)
	if path != "" {
		printLine(a.out, "\nSaved %s", path)
	}
	return nil
}
