// Package cli is the percept command.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/percept/percept"
	"github.com/percept/percept/internal/target"
)

// An app is one run of the command. Results go to out, and all else to log.
type app struct {
	ctx         context.Context
	in          io.Reader
	out, log    io.Writer
	json, quiet bool
	progress    progressLine
	machine
}

// A usageError is a mistake in the command line itself.
type usageError struct{ error }

// Unwrap returns the cause, so that the renderer finds a library error in it.
func (e usageError) Unwrap() error { return e.error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// Main runs the command and returns its exit status.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	ctx, release := catchSignals()
	defer release()
	out := &outlet{ctx: ctx, to: stdout}
	a := &app{ctx: ctx, in: stdin, out: out, log: &outlet{ctx: ctx, to: stderr}}
	root := a.newRootCommand()
	root.SetArgs(args)
	root.SetOut(a.out)
	root.SetErr(a.log)
	groupFlags(root)
	parsed := false
	root.PersistentPreRun = func(*cobra.Command, []string) { parsed = true }

	command, err := root.ExecuteC()
	if a.world != nil {
		defer a.world.Close()
	}
	if !parsed && err != nil {
		err = usageError{err}
	}
	return a.finish(command, cmp.Or(err, out.err))
}

// newRootCommand returns the percept command with all its subcommands.
func (a *app) newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "percept",
		Short:         "Train, explain and ship perceptrons, linear units and multi-layer networks",
		Example:       "  percept train penguins.csv --target species\n  percept predict penguins.percept new.csv",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print the result as one JSON object")
	root.PersistentFlags().BoolVarP(&a.quiet, "quiet", "q", false, "show no progress")
	cobra.EnableCommandSorting = false
	root.AddCommand(a.train(), a.predict(), a.eval(), a.explain(), a.inspect(),
		a.cv(), a.tune(), a.export(), a.serve(), a.playground())
	return root
}

// finish says what went wrong, if anything did, and returns the exit status.
func (a *app) finish(command *cobra.Command, err error) int {
	a.progress.erase(a.log)
	err = renderer.RenderError(err)
	_, usage := errors.AsType[usageError](err)
	_, setting := errors.AsType[*percept.SettingError](err)
	switch {
	case err == nil:
		return 0
	case a.ctx.Err() != nil || errors.Is(err, context.Canceled):
		a.say("percept: interrupted")
		return 130
	case errors.Is(err, syscall.EPIPE): // the reader has had enough
		return 141
	case errors.Is(err, target.ErrNoTarget):
		a.say("percept: --target is missing: %v", err)
		return 2
	case usage || setting:
		a.say("percept: %v", err)
		a.say("See '%s --help'.", command.CommandPath())
		return 2
	}
	a.say("percept: %v", err)
	return 1
}

// arguments checks that a command has at least so many arguments, and at most so many unless that is 0.
func arguments(least, most int) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) < least || most > 0 && len(args) > most {
			return usagef("usage: percept %s", command.Use)
		}
		return nil
	}
}
