package cli

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/percept/percept/report"
)

// A reportFlag is --report, and the command that it describes.
type reportFlag struct {
	path    string
	command *cobra.Command
	stdout  io.Writer // if the report has taken it
}

func (f *reportFlag) register(command *cobra.Command) {
	f.command = command
	command.Flags().StringVar(&f.path, "report", "", "also write a report with charts, as one `file.html` that works offline")
}

// check refuses a name that is likely a slip. A report on stdout sends the other results to stderr.
func (f *reportFlag) check(a *app) error {
	extension := strings.ToLower(filepath.Ext(f.path))
	switch toStdout := f.path == standard || isFile(a.out, f.path); {
	case toStdout && a.json:
		return usagef("--json needs stdout to itself")
	case toStdout:
		f.stdout, a.out = a.out, a.log
	case f.command.Flags().Changed("report") && extension != ".html" && extension != ".htm":
		return usagef("--report %q must name a file that ends in .html, or be - for stdout", f.path)
	}
	return nil
}

// write makes the report, if one was asked for. It comes last, so that its failure costs nothing else.
func (f *reportFlag) write(a *app, dataPaths []string, r report.Report) (err error) {
	if f.path == "" {
		return nil
	}
	var names []string
	for _, path := range dataPaths {
		names = append(names, filepath.Base(sourceName(path)))
	}
	flags := f.command.Flags()
	r.Source, r.Command = strings.Join(names, ", "), commandLine(f.command.Name(), flags.Args(), flagWords(flags, func(string) bool { return false }))
	r.OptionNames = optionNames
	if produce := func(w io.Writer) error { return r.Write(a.ctx, w) }; f.stdout != nil {
		err = produce(f.stdout)
	} else if err = a.write(f.path, produce); err == nil {
		a.say("the report is in %s", f.path)
	}
	return lesserError("report", err)
}

// lesserError words the failure of an output that the others do not need.
func lesserError(output string, err error) error {
	if err != nil {
		return fmt.Errorf("all else is done and saved, but not the %s: %w", output, err)
	}
	return nil
}
