package cli

import (
	"bufio"
	"cmp"
	"context"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/percept/percept"
	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/diagnostic"
)

// fitFlags are the flags of every command that trains.
type fitFlags struct {
	set                 *pflag.FlagSet
	read                readFlags
	target, model, init string
	validation, from    string // files
	memory              string
	mpi, streams        bool // the command can read in batches
	options             percept.Options
}

func (f *fitFlags) register(flags *pflag.FlagSet) {
	f.set, flags.SortFlags = flags, false
	flags.StringVarP(&f.target, "target", "t", "", "the `column` to predict: a name or a position from 1, or several with commas")
	flags.StringVarP(&f.model, "model", "m", "auto", "`model`: auto, mlp, bp, delta or perceptron")
	flags.StringArrayVar(&f.options.Ignore, "ignore", nil, "`columns` to exclude from the features")
	registerSettings(flags, slices.Concat(optionSettings, algorithmSettings))
	flags.BoolVar(&f.options.Balanced, "balanced", false, "weight each class by its inverse frequency, against class imbalance")
	flags.BoolVar(&f.options.Textbook, "textbook", false,
		"textbook defaults: no scaling, file order, no holdout, zero initialization, the last weights")
	flags.StringVar(&f.init, "init", "", "initial weights, from a JSON `file` like that of inspect --weights")
	flags.StringVar((*string)(&f.options.Precision), "precision", "",
		"floating-point `format` of matrix multiplication: f32 (the default), or bf16 if the CPU supports it")
	flags.Uint64Var(&f.options.Seed, "seed", 0, "random `seed`")
	flags.IntVar(&f.options.Threads, "threads", 0, "maximum number of `threads` (default: all cores)")
	flags.BoolVar(&f.mpi, "mpi", false, "work as one of the ranks that mpirun or srun has started")
	f.read.register(flags)
}

// given returns the flags that the user set.
func (f *fitFlags) given() map[string]string {
	values := map[string]string{}
	f.set.Visit(func(flag *pflag.Flag) { values[flag.Name] = flag.Value.String() })
	return values
}

// A task is what a command that trains was asked to do.
type task struct {
	table     *data.Table
	batches   iter.Seq2[*data.Table, error] // if not nil, the table is the first of these
	algorithm percept.Algorithm
	options   percept.Options
}

// prepare checks the flags and the outputs, and then reads the data.
func (a *app) prepare(f *fitFlags, paths []string, outputs ...string) (t task, err error) {
	if t.options = f.options; f.mpi {
		if err := a.join(paths); err != nil {
			return t, err
		}
		t.options.Cluster, t.options.Threads = a.world, cmp.Or(t.options.Threads, a.threads())
	}
	reading, err := a.settle(f, &t)
	if err == nil && a.leads() {
		inputs := append(slices.Clone(paths), f.init, f.validation)
		if f.options.Resume != f.options.Checkpoint {
			inputs = append(inputs, f.options.Resume)
		}
		if f.from != "" && !f.set.Changed("out") { // to replace the model, name it
			inputs = append(inputs, f.from)
		}
		err = a.checkOutputs(inputs, append(outputs, f.options.Checkpoint)...)
	}
	if err = a.agree(err); err != nil {
		return t, err
	}
	t.options.OnDiagnostic = func(d percept.Diagnostic) { a.say("%s", renderer.RenderDiagnostic(diagnostic.Diagnostic(d))) }
	t.options.OnProgress = a.onProgress()
	return t, a.agree(a.readTask(f, &t, paths, reading))
}

// settle gives a task the algorithm and the options that the flags ask for, and returns how to read its data.
func (a *app) settle(f *fitFlags, t *task) (reading data.Options, err error) {
	if reading, err = f.read.options(); err != nil {
		return reading, usageError{err}
	}
	if t.algorithm, err = a.chooseAlgorithm(f, &t.options, &reading); err != nil {
		return reading, err
	}
	if err := applySettings(&t.options, "the options", slices.Concat(optionSettings, trainSettings), f.given()); err != nil {
		return reading, err
	}
	if f.init != "" {
		t.options.Init, err = load(a, f.init, func(r *bufio.Reader) (*percept.Weights, error) { return percept.ReadWeights(r) })
	}
	if f.validation != "" {
		t.options.Validation = []int{} // the rows are known once it is read
	}
	if f.target != "" {
		reading.Targets = strings.Split(f.target, ",")
	}
	reading.KeepIDs, reading.Threads = reading.KeepIDs || f.options.Textbook, t.options.Threads
	return reading, cmp.Or(err, percept.Check(t.algorithm, t.options))
}

// chooseAlgorithm returns the algorithm that the flags ask for. With --from, the model's settings are the defaults.
func (a *app) chooseAlgorithm(f *fitFlags, o *percept.Options, reading *data.Options) (_ percept.Algorithm, err error) {
	if f.from == "" {
		return newAlgorithm(f.model, f.given())
	}
	if len(f.read.types) > 0 {
		return nil, usagef("--type does not apply with --from, whose model has settled the columns")
	}
	if o.From, err = a.loadModel(f.from); err != nil {
		return nil, err
	}
	own, values := o.From.Algorithm(), map[string]string{}
	if f.model = cmp.Or(f.given()["model"], percept.Name(own)); f.model == percept.Name(own) {
		for pair := range slices.Chunk(formatAlgorithmFlags(own), 2) {
			values[strings.TrimPrefix(pair[0], "--")] = pair[1]
		}
	}
	maps.Copy(values, f.given())
	reading.Expect = o.From.Expect()
	return newAlgorithm(f.model, values)
}

func (a *app) readTask(f *fitFlags, t *task, paths []string, reading data.Options) error {
	memory, err := a.memory(f.memory)
	switch {
	case err != nil:
		return err
	case f.validation != "" && (f.memory != "" || f.mpi):
		return usagef("--validation needs all the rows in the memory of one process; use --holdout")
	case f.streams && f.validation == "":
		return a.readBatches(t, paths, reading, memory)
	}
	if t.table, err = a.readData(paths, reading); err != nil {
		return err
	}
	if a.sayRead(t.table); f.validation == "" {
		return nil
	}
	return a.addValidation(t, f.validation, reading)
}

// fit trains the task's model.
func (t *task) fit(ctx context.Context, target string) (*percept.Model, error) {
	if t.batches == nil {
		return percept.Fit(ctx, t.table, target, t.algorithm, t.options)
	}
	model, err := percept.FitBatches(ctx, t.batches, target, t.algorithm, t.options)
	if model != nil && model.Summary().Sample != nil {
		sample := *model.Summary().Sample
		copyNotes(&sample, t.table)
		t.table = &sample
	}
	return model, err
}
