package cli

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/percept/percept"
	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/textformat"
)

func (a *app) explain() *cobra.Command {
	var read readFlags
	var row int
	command := &cobra.Command{
		Use:   "explain MODEL DATA... [--row N]",
		Short: "Show which columns a model relies on, or which drove one prediction",
		Example: `  percept explain penguins.percept test.csv
  percept explain penguins.percept new.csv --row 3`,
		Args: arguments(2, 0),
	}
	command.Flags().IntVar(&row, "row", 0, "explain the prediction for row `N`, counted from 1")
	read.register(command.Flags())
	command.RunE = func(_ *cobra.Command, paths []string) error {
		model, table, err := a.modelAndTable(paths, &read)
		switch {
		case err != nil:
			return err
		case !command.Flags().Changed("row"):
			return a.showImportance(model, table)
		case row < 1 || row > table.Rows():
			return usagef("--row must be from 1 to %d", table.Rows())
		}
		return a.showExplanation(model, table, row-1)
	}
	return command
}

func (a *app) showImportance(model *percept.Model, table *data.Table) error {
	result, err := model.Importance(a.ctx, table)
	if err != nil {
		return err
	}
	if a.json {
		return printJSON(a.out, result)
	}
	printLine(a.out, "\nOn %s, %s is %s. Shuffling a column makes it worse by:", count(result.Rows, "row"), result.Metric, figure(result.Score))
	printEffects(a.out, "column", result.Columns, result.Intervals)
	return nil
}

func (a *app) showExplanation(model *percept.Model, table *data.Table, row int) error {
	e, err := model.Explain(a.ctx, table, row)
	if err != nil {
		return err
	}
	if a.json {
		return printJSON(a.out, e)
	}
	background := "in training"
	if e.BackgroundRows > 0 {
		background = "over " + count(e.BackgroundRows, "row") + " of the data"
	}
	printLine(a.out, "\nFor %s, the output for %q is %s; its mean %s is %s.",
		table.Where(row), e.Of, figure(e.Output), background, figure(e.Typical))
	labelled := slices.Clone(e.Columns)
	for i := range labelled[:min(len(labelled), maxPrintedEffects)] {
		labelled[i].Column = formatCellLabel(table, labelled[i].Column, row)
	}
	printEffects(a.out, "column", labelled, nil)
	for _, c := range e.Columns {
		var words []percept.Effect
		for _, w := range e.Words {
			if w.Column == c.Column {
				words = append(words, percept.Effect{Column: w.Word, Effect: w.Effect})
			}
		}
		if words != nil {
			printLine(a.out, "\nAgainst an empty %q, its words add:", c.Column)
			printEffects(a.out, "word", words, nil)
		}
	}
	return nil
}

// formatCellLabel returns a column's name with the start of its cell in row.
func formatCellLabel(table *data.Table, name string, row int) string {
	column, err := table.Find(name)
	if err != nil || column.Type == data.Vector {
		return name
	}
	return fmt.Sprintf("%s = %.30s", name, column.String(row))
}

const maxPrintedEffects = 30

// printEffects prints the largest effects with bars, and with their confidence intervals unless there are none.
func printEffects(w io.Writer, heading string, effects []percept.Effect, intervals map[string][2]float64) {
	const maxBarLength = 30
	largest := math.Abs(effects[0].Effect)
	formatEffect := func(effect float64) string {
		if largest >= 0.01 && math.Abs(effect) < 0.001 { // more digits would be negligible beside the largest
			return textformat.FormatFourDecimals(effect)
		}
		return figure(effect)
	}
	header := []string{heading, "effect"}
	if len(intervals) > 0 {
		header = append(header, "95% from", "95% to")
	}
	var rows [][]string
	for _, e := range effects[:min(len(effects), maxPrintedEffects)] {
		row := []string{e.Column, formatEffect(e.Effect)}
		if interval, found := intervals[e.Column]; found {
			row = append(row, formatEffect(interval[0]), formatEffect(interval[1]))
		} else if len(intervals) > 0 {
			row = append(row, undefined, undefined)
		}
		var bar string
		if e.Effect > 0 {
			bar = strings.Repeat("+", int(min(e.Effect/largest, 1)*maxBarLength))
		} else if e.Effect < 0 {
			bar = strings.Repeat("-", int(min(-e.Effect/largest, 1)*maxBarLength))
		}
		rows = append(rows, append(row, bar))
	}
	printTable(w, append(header, ""), rows)
	if len(effects) > maxPrintedEffects {
		printLine(w, "  and %d more, which --json lists", len(effects)-maxPrintedEffects)
	}
}
