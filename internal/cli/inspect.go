package cli

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/percept/percept"
	"github.com/percept/percept/internal/modelfile"
)

type inspectFlags struct {
	read            readFlags
	weights, goType bool
}

func (a *app) inspect() *cobra.Command {
	var f inspectFlags
	command := &cobra.Command{
		Use:   "inspect DATA...|MODEL",
		Short: "Show how a file is read, or what a model holds",
		Example: `  percept inspect penguins.csv
  percept inspect penguins.percept
  percept inspect penguins.percept --struct
  percept inspect and.percept --weights`,
		Args: arguments(1, 0),
		RunE: func(command *cobra.Command, paths []string) error { return a.runInspect(command, &f, paths) },
	}
	command.Flags().BoolVar(&f.weights, "weights", false, "print a model's weights, as JSON that --init reads")
	command.Flags().BoolVar(&f.goType, "struct", false, "print a Go struct of the columns that a model takes")
	f.read.register(command.Flags())
	return command
}

func (a *app) runInspect(command *cobra.Command, f *inspectFlags, paths []string) error {
	ofModel := f.weights || f.goType || len(paths) == 1 && a.isModel(paths[0])
	switch {
	case a.ctx.Err() != nil:
		return a.ctx.Err()
	case ofModel && len(paths) > 1:
		return usagef("--weights and --struct take one model")
	case f.goType && (f.weights || a.json):
		return usagef("--struct does not go with --weights or --json")
	case ofModel:
		if err := refuseReadFlags(command); err != nil {
			return err
		}
		return a.inspectModel(f, paths[0])
	}
	reading, err := f.read.options()
	if err != nil {
		return usageError{err}
	}
	table, err := a.readData(paths, reading)
	if err != nil {
		return err
	}
	return inspectData(a.out, table, a.json)
}

func (a *app) inspectModel(f *inspectFlags, path string) error {
	model, err := a.loadModel(path)
	switch {
	case err != nil:
		return err
	case f.weights:
		return printJSON(a.out, model.Weights())
	case f.goType:
		return printStruct(a.out, model)
	case a.json:
		return printJSON(a.out, model.Info())
	}
	printModel(a.out, model.Info())
	return nil
}

// isModel tells a model from data by its name or its first bytes, without using up a pipe.
func (a *app) isModel(path string) bool {
	looks := func(r *bufio.Reader) (bool, error) {
		start, _ := r.Peek(16)
		return modelfile.Sniff(start) || startsAsWeights(r) && filepath.Ext(path) == ".json", nil
	}
	var is bool
	if path == standard {
		stdin := bufio.NewReader(a.in)
		a.in = stdin
		is, _ = await(a.ctx, func() (bool, error) { return looks(stdin) })
	} else if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		is, _ = load(a, path, looks) // the reader will report a file that cannot be opened
	}
	return is || filepath.Ext(path) == ".percept"
}

// decodeAlgorithm returns the algorithm that trained a model, from the settings in its file.
// Model.Algorithm omits those that do not apply to further training, such as the initialization.
func decodeAlgorithm(info percept.Info) percept.Algorithm {
	switch info.Algorithm {
	case percept.Name(percept.Auto{}):
		return decodeSettings[percept.Auto](info.Settings)
	case percept.Name(percept.LinearUnit{}):
		return decodeSettings[percept.LinearUnit](info.Settings)
	case percept.Name(percept.Perceptron{}):
		return decodeSettings[percept.Perceptron](info.Settings)
	}
	return decodeSettings[percept.Network](info.Settings) // Backprop has the same fields
}

func decodeSettings[A percept.Algorithm](settings json.RawMessage) (algorithm A) {
	_ = json.Unmarshal(settings, &algorithm) // an imported model has no settings
	return algorithm
}

func printModel(w io.Writer, info percept.Info) {
	flags := formatAlgorithmFlags(decodeAlgorithm(info))
	printLine(w, "Model     %s", strings.Join(append([]string{info.Algorithm}, flags...), " "))
	printLine(w, "Task      %s %s", info.Task, strings.Join(info.Targets, ", "))
	if info.Positive != "" {
		printLine(w, "Classes   %s; %s is positive, from a threshold of %s", strings.Join(info.Classes, ", "), info.Positive, figure(*info.Threshold))
	} else if info.Classes != nil {
		printLine(w, "Classes   %s", strings.Join(info.Classes, ", "))
	}
	printLine(w, "Size      %s, %s\n", count(info.Inputs, "input"), count(info.Parameters, "parameter"))
	var columns, layers [][]string
	const mostColumns = 60
	for _, c := range info.Columns[:min(len(info.Columns), mostColumns)] {
		columns = append(columns, []string{c.Name, c.Type.String(), strconv.Itoa(c.Inputs)})
	}
	if more := len(info.Columns) - mostColumns; more > 0 {
		columns = append(columns, []string{fmt.Sprintf("and %d more", more), "", ""})
	}
	printTable(w, []string{"column", "type", "inputs"}, columns)
	for i, l := range info.Layers {
		layers = append(layers, []string{strconv.Itoa(i + 1), strconv.Itoa(l.Units), string(l.Activation)})
	}
	if printLine(w, ""); info.Networks > 1 {
		printLine(w, "The first of %d networks:", info.Networks)
	}
	printTable(w, []string{"layer", "units", "activation"}, layers)
	if info.Training.Stop != "" {
		printLine(w, "\nTrained on %s.", count(info.Training.Rows, "row"))
		printSummary(w, info)
	}
}
