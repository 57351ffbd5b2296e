package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"strconv"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/percept/percept"
	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/simd"
	"github.com/percept/percept/report"
)

type trainFlags struct {
	fitFlags
	output string
	trace  traceFlags
	report reportFlag
	gram   bool
}

func (a *app) train() *cobra.Command {
	var f trainFlags
	command := &cobra.Command{
		Use:   "train DATA... --target COLUMN [-o MODEL]",
		Short: "Learn to predict a column",
		Example: `  percept train penguins.csv --target species
  percept train embeddings.npy labels.npy
  percept train houses.csv --target price --model mlp --hidden 128,128
  percept train and.csv --target y --model perceptron --textbook --trace -
  percept train big.csv --target y --memory 2G --checkpoint big.ckpt --resume big.ckpt
  percept train march.csv --from churn.percept -o churn.percept`,
		Args: arguments(1, 0),
		RunE: func(_ *cobra.Command, paths []string) error { return a.runTrain(&f, paths) },
	}
	f.register(command.Flags())
	command.Flags().StringVarP(&f.output, "out", "o", "", "the model `file` (default: the data's name, with .percept)")
	command.Flags().StringVar(&f.validation, "validation", "", "a `file` of rows that only validate, in place of a holdout")
	f.registerLong(command.Flags())
	f.trace.register(command.Flags())
	f.report.register(command)
	command.Flags().BoolVar(&f.gram, "gram", false, "print a dual perceptron's Gram matrix, for up to 100 rows")
	return command
}

func (a *app) runTrain(f *trainFlags, paths []string) error {
	f.output = cmp.Or(f.output, modelName(paths[0]))
	if a.json && (f.output == standard || f.trace.path == standard) {
		return usagef("--json needs stdout to itself")
	}
	if f.mpi && f.trace.path != "" || f.options.Checkpoint == standard || f.options.Resume == standard {
		return usagef("--trace needs one process, and a checkpoint needs a file")
	}
	format, err := f.trace.chooseFormat()
	if err = cmp.Or(err, f.report.check(a)); err != nil {
		return err
	}
	t, err := a.prepare(&f.fitFlags, paths, f.output, f.trace.path, f.report.path)
	if err != nil {
		return err
	}
	if p, ok := t.algorithm.(percept.Perceptron); f.gram && (!ok || p.Form != percept.Dual && p.Kernel == "" || t.table.Rows() > 100) {
		return usagef("--gram needs --model perceptron --form dual, and at most 100 rows")
	}
	if columns := t.table.Columns; len(columns) == 1 && columns[0].Type == data.Vector {
		return usagef("%s holds only vectors; name an array of their labels after it, as in: percept train X.npy y.npy", sourceName(paths[0]))
	}
	var model *percept.Model
	began := time.Now()
	var traceErr error
	if fit := func(ctx context.Context) { model, err = t.fit(ctx, f.target) }; f.trace.path == "" {
		fit(a.ctx)
	} else {
		traceErr = a.tracing(f.trace.path, format, &t.options, fit)
	}
	switch {
	case model == nil || !a.leads():
		return cmp.Or(traceErr, err)
	case err != nil && errors.Is(traceErr, syscall.EPIPE) && a.ctx.Err() == nil:
		return traceErr
	case err != nil:
		if path := a.rescue(model, f.output); path != "" && a.json {
			_ = printJSON(a.out, trainResult{model.Summary(), path, model.Task(), time.Since(began).Seconds()}) // the interruption is the error to tell
		}
		return err
	}
	if err := a.write(f.output, model.Save); err != nil {
		return err
	}
	return cmp.Or(
		a.reportTraining(f, model, time.Since(began)),
		f.report.write(a, paths, report.Report{Table: t.table, Model: model}),
		lesserError("trace", traceErr),
	)
}

type trainResult struct {
	percept.Summary
	Model   string       `json:"model"`
	Task    percept.Task `json:"task"`
	Seconds float64      `json:"seconds"`
}

func (a *app) reportTraining(f *trainFlags, model *percept.Model, took time.Duration) error {
	a.progress.erase(a.log)
	s, out := model.Summary(), a.out
	if !f.gram {
		s.Gram = nil
	}
	if a.json {
		return printJSON(out, struct {
			trainResult
			Intervals map[string][2]float64 `json:"intervals,omitempty"`
			Gram      [][]float32           `json:"gram,omitempty"`
		}{trainResult{s, f.output, model.Task(), took.Seconds()}, s.Intervals(), s.Gram})
	}
	if f.output == standard || f.trace.path == standard && f.trace.format != "" && f.trace.format != "table" {
		out = a.log
	}
	printGram(out, s.Gram)
	printLine(out, "\nTrained %s on %s in %v, with %v kernels.",
		f.model, count(s.Rows, "row"), took.Round(time.Millisecond), simd.GetInstructionSet())
	printSummary(out, model.Info())
	if f.output != standard {
		printLine(out, "\nSaved %s", f.output)
	}
	return nil
}

func printGram(w io.Writer, gram [][]float32) {
	header, rows := []string{"Gram"}, [][]string{}
	for i, values := range gram {
		header, rows = append(header, strconv.Itoa(i+1)), append(rows, append([]string{strconv.Itoa(i + 1)}, floats(values)...))
	}
	if gram != nil {
		printLine(w, "")
		printTable(w, header, rows)
	}
}
