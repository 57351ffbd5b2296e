package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/modelfile"
	"github.com/percept/percept/internal/preprocess"
	"github.com/percept/percept/onnx"
)

type exportFlags struct {
	read    readFlags
	output  string
	encoded bool
	names   onnx.ImportOptions
}

func (a *app) export() *cobra.Command {
	var f exportFlags
	command := &cobra.Command{
		Use:   "export MODEL [DATA...] -o FILE",
		Short: "Write a model as ONNX, or an ONNX network as a model",
		Long: `Write a model as ONNX for other runtimes, with its preprocessing and its decision inside.
If FILE ends in .percept, write a model file instead, which converts an ONNX network.
With DATA and --encoded, write the encoded rows that an --encoded graph takes, as CSV.`,
		Example: `  percept export penguins.percept -o penguins.onnx
  percept export spam.percept --encoded -o spam.onnx
  percept export spam.percept new.csv --encoded -o rows.csv
  percept export torch.onnx --columns length,width --target species --classes a,b,c -o flowers.percept`,
		Args: arguments(1, 0),
		RunE: func(command *cobra.Command, paths []string) error {
			if len(paths) == 1 {
				if err := refuseReadFlags(command); err != nil {
					return err
				}
			}
			return a.runExport(&f, paths)
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVarP(&f.output, "out", "o", "", "the `file` to write")
	flags.BoolVar(&f.encoded, "encoded", false, "take encoded rows in place of columns, as a model of text must")
	flags.StringSliceVar(&f.names.Columns, "columns", nil, "the `names` of an ONNX network's inputs, in order")
	flags.StringSliceVar(&f.names.Targets, "target", nil, "the `names` of what an ONNX network predicts")
	flags.StringSliceVar(&f.names.Classes, "classes", nil, "the `names` of an ONNX network's classes, in the order of its outputs, which may be logits")
	f.read.register(flags)
	return command
}

// refuseReadFlags is for a command that was given no data to read.
func refuseReadFlags(command *cobra.Command) (err error) {
	var reading pflag.FlagSet
	new(readFlags).register(&reading)
	reading.VisitAll(func(flag *pflag.Flag) {
		if command.Flags().Changed(flag.Name) {
			err = usagef("--%s applies only when there is DATA to read", flag.Name)
		}
	})
	return err
}

func (a *app) runExport(f *exportFlags, paths []string) error {
	extension := strings.ToLower(filepath.Ext(f.output))
	toModel, toRows := extension == ".percept", len(paths) > 1
	switch {
	case f.output == "":
		return usagef("name the file to write, such as -o model.onnx")
	case toRows && (!f.encoded || toModel || extension == ".onnx" || hasNames(f.names)):
		return usagef("with DATA, export only writes encoded rows: give --encoded and -o FILE.csv")
	case toModel && f.encoded:
		return usagef("--encoded applies only to ONNX, not to %s", f.output)
	case f.output == standard && a.json:
		return usagef("--json and -o - would both write to stdout")
	}
	if err := a.checkOutputs(paths, f.output); err != nil {
		return err
	}
	var err error
	if toRows {
		err = a.exportRows(f, paths)
	} else {
		err = a.exportModel(f, paths[0], toModel)
	}
	switch {
	case errors.Is(err, onnx.ErrNeedsEncoded):
		return fmt.Errorf("%w; export with --encoded, and make that graph's input with: percept export %s DATA --encoded -o rows.csv", err, paths[0])
	case err != nil || f.output == standard:
		return err
	case a.json:
		return printJSON(a.out, map[string]string{"file": f.output})
	}
	a.say("wrote %s", f.output)
	return nil
}

func (a *app) exportModel(f *exportFlags, path string, toModel bool) error {
	model, err := a.loadNamedModel(path, f.names)
	if err != nil {
		return err
	}
	if toModel {
		return a.write(f.output, model.Save)
	}
	return a.write(f.output, func(w io.Writer) error {
		return onnx.Export(w, model, onnx.ExportOptions{Encoded: f.encoded, OnNote: func(note string) { a.say("%s", note) }})
	})
}

func (a *app) exportRows(f *exportFlags, paths []string) error {
	model, reading, err := a.modelAndReading(paths, &f.read)
	if err != nil {
		return err
	}
	design, _, err := modelfile.ReadDesign(model.Save)
	if err != nil {
		return err
	}
	reading.Expect = model.ExpectInputs()
	return a.write(f.output, func(w io.Writer) error {
		sheet := newSheet(w, "csv")
		writeBatch := func(table *data.Table) error { return a.writeEncoded(sheet, design.Encoder, table) }
		if err := a.stream(paths[1:], reading, writeBatch); err != nil {
			return err
		}
		return sheet.close()
	})
}

// writeEncoded takes a few rows at a time, since those of text are very wide.
func (a *app) writeEncoded(sheet *sheet, encoder *preprocess.Encoder, table *data.Table) error {
	const mostCells = 1 << 20
	bound, err := encoder.Bind(table)
	if err != nil {
		return err
	}
	var cells []float32
	width, columns := encoder.Width(), make([]sheetColumn, encoder.Width())
	for i, name := range encoder.InputNames() {
		columns[i] = sheetColumn{name: name, number: func(row int) float64 { return float64(cells[row*width+i]) }}
	}
	for row := range table.Rows() {
		if cells = bound.AppendRow(cells, row); len(cells) < mostCells && row < table.Rows()-1 {
			continue
		}
		if err := cmp.Or(a.ctx.Err(), sheet.write(columns, len(cells)/width)); err != nil {
			return err
		}
		cells = cells[:0]
	}
	return nil
}
