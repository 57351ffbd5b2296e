package cli

import (
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/percept/percept"
	"github.com/percept/percept/data"
)

type predictFlags struct {
	read             readFlags
	output, format   string
	keep             []string
	strict, distance bool
}

func (a *app) predict() *cobra.Command {
	var f predictFlags
	command := &cobra.Command{
		Use:   "predict MODEL DATA... [-o FILE]",
		Short: "Stream predictions, in input order",
		Example: `  percept predict penguins.percept new.csv
  percept predict churn.percept customers.csv --keep customer_id -o scores.csv`,
		Args: arguments(2, 0),
		RunE: func(_ *cobra.Command, paths []string) error { return a.runPredict(&f, paths) },
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVarP(&f.output, "out", "o", standard, "the `file` to write")
	flags.StringVar(&f.format, "format", "", "`format`: csv, jsonl or parquet (default: by the file's name)")
	flags.StringSliceVar(&f.keep, "keep", nil, "`columns` to carry through to the output")
	flags.BoolVar(&f.distance, "distance", false, "add each row's signed distance to a linear classifier's hyperplane")
	flags.BoolVar(&f.strict, "strict", false, strictUsage)
	f.read.register(flags)
	return command
}

func (a *app) runPredict(f *predictFlags, paths []string) error {
	format, err := f.chooseFormat(a.json)
	if err != nil {
		return err
	}
	if err := a.checkOutputs(paths, f.output); err != nil {
		return err
	}
	model, reading, err := a.modelAndReading(paths, &f.read)
	if err != nil {
		return err
	}
	reading.Expect, reading.Verbatim = model.ExpectInputs(), f.keep
	var warnings warningList
	return a.write(f.output, func(w io.Writer) error {
		sheet := newSheet(w, format)
		err := a.stream(paths[1:], reading, func(table *data.Table) error {
			p, err := model.PredictTable(a.ctx, table)
			if err != nil {
				return err
			}
			warnings.add(p.Warnings)
			if f.strict && len(warnings) > 0 {
				return refusal(warnings[0])
			}
			columns, err := f.columns(model, table, p)
			if err != nil {
				return err
			}
			return sheet.write(columns, p.Len())
		})
		if err != nil {
			return err
		}
		if a.warn(warnings); sheet.guarded > 0 {
			a.say("%s got a leading apostrophe, so that a spreadsheet will not run them as formulas; JSON Lines leaves text as it is", count(sheet.guarded, "cell"))
		}
		return sheet.close()
	})
}

// unwritableExtensions are those of well-known formats that predict does not write.
var unwritableExtensions = []string{".percept", ".onnx", ".xlsx", ".xls", ".npy", ".npz", ".tsv", ".zip"}

// chooseFormat follows the flags, or else the output's name. It never puts CSV under the name of another format.
func (f *predictFlags) chooseFormat(asJSON bool) (string, error) {
	extension := strings.ToLower(filepath.Ext(f.output))
	switch {
	case f.format != "" && (asJSON || !slices.Contains([]string{"csv", "jsonl", "parquet"}, f.format)):
		return "", usagef("--format is csv, jsonl or parquet, and does not go with --json")
	case f.format != "":
		return f.format, nil
	case asJSON || extension == ".json":
		return "json", nil
	case extension == ".jsonl" || extension == ".ndjson":
		return "jsonl", nil
	case extension == ".parquet" || extension == ".pq":
		return "parquet", nil
	case slices.Contains(unwritableExtensions, extension) || slices.Contains(packedExtensions, extension):
		return "", usagef("predict cannot write %s; end the name in .csv, .jsonl, .json or .parquet, or give --format", extension)
	}
	return "csv", nil
}

// modelAndReading loads the model that comes first among paths, and returns how it reads the others.
func (a *app) modelAndReading(paths []string, flags *readFlags) (*percept.Model, data.Options, error) {
	reading, err := flags.options()
	if err != nil {
		return nil, reading, usageError{err}
	}
	if paths[0] == standard && slices.Contains(paths[1:], standard) {
		return nil, reading, usagef("the model and the data cannot both come from stdin")
	}
	model, err := a.loadModel(paths[0])
	if err == nil {
		reading.Expect, reading.Classes = model.Expect(), model.Classes()
	} else if last := paths[len(paths)-1]; filepath.Ext(last) == ".percept" && filepath.Ext(paths[0]) != ".percept" {
		err = usagef("the model, %s, must come before the data", last)
	}
	return model, reading, err
}

// stream passes the rows of the files at paths to use, a batch at a time. Each is owed an answer.
func (a *app) stream(paths []string, reading data.Options, use func(*data.Table) error) error {
	sources := listSources(paths, a.in)
	for i, path := range paths {
		if !isPipe(path) {
			continue
		}
		pipe, _, err := a.open(path)
		if err != nil {
			return err
		}
		defer pipe.Close() //nolint:errcheck // it was only read
		sources[i].Reader = pipe
	}
	reading.Predicting = true
	var notes []string
	for table, err := range data.StreamSources(sources, reading) {
		if err == nil {
			err = use(table)
		}
		if err != nil {
			return err
		}
		for _, note := range renderNotes(table) {
			if !slices.Contains(notes, note) {
				notes = append(notes, note)
			}
		}
	}
	for _, note := range notes {
		a.say("%s", note)
	}
	return nil
}

// columns returns the output's columns for one batch.
func (f *predictFlags) columns(model *percept.Model, table *data.Table, p *percept.Predictions) (columns []sheetColumn, err error) {
	for _, output := range model.OutputSchema() {
		columns = append(columns, listOutputColumns(output, p)...)
	}
	if f.distance {
		if columns = append(columns, sheetColumn{name: "distance", number: p.Distance}); p.Len() > 0 && math.IsNaN(p.Distance(0)) {
			return nil, usagef("--distance needs a linear classifier with a hyperplane")
		}
	}
	for _, name := range f.keep {
		c, err := table.Find(name)
		if err != nil {
			return nil, fmt.Errorf("cannot keep a column: %w", err)
		}
		if slices.ContainsFunc(columns, func(other sheetColumn) bool { return other.name == c.Name }) || c.Type == data.Vector {
			return nil, usagef("cannot keep column %q: it is a vector, or the output has a column of that name already", c.Name)
		}
		columns = append(columns, sheetColumn{name: c.Name, text: func(row int) string { return table.Verbatim(name, row) }})
	}
	return columns, nil
}

// listOutputColumns returns a column for each element of output.
func listOutputColumns(output percept.Output, p *percept.Predictions) (columns []sheetColumn) {
	if output.Kind == percept.ClassOutput {
		return []sheetColumn{{name: output.Name, text: p.Class}}
	}
	for i := range max(len(output.Labels), 1) {
		getElement := func(row int) float64 { return p.Element(row, output.Kind, i) }
		columns = append(columns, sheetColumn{name: formatColumnName(output, i), number: getElement})
	}
	return columns
}

// formatColumnName returns the name of the column for element index of output.
func formatColumnName(output percept.Output, index int) string {
	switch {
	case output.Labels == nil || output.Kind == percept.LabelOutput && len(output.Labels) == 1:
		return output.Name
	case output.Kind == percept.ProbabilityOutput:
		return "probability_" + output.Labels[index]
	}
	return output.Name + "_" + output.Labels[index]
}

// A warningList adds up the warnings of many batches.
type warningList []percept.Warning

func (l *warningList) add(more []percept.Warning) {
	for _, w := range more {
		hasSameCause := func(old percept.Warning) bool { return old.Column == w.Column && old.Problem == w.Problem }
		if i := slices.IndexFunc(*l, hasSameCause); i >= 0 {
			(*l)[i].Cells += w.Cells
		} else {
			*l = append(*l, w)
		}
	}
}

const strictUsage = "refuse an unseen category, a far-out value or an unexpected empty cell, instead of warning"

// refusal is what --strict makes of a warning.
func refusal(w percept.Warning) error {
	return fmt.Errorf("%v; without --strict, this is a warning", w)
}

func (a *app) warn(warnings []percept.Warning) {
	for _, w := range warnings {
		a.say("warning: %v", w)
	}
}
