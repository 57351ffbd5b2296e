package cli

import "github.com/spf13/pflag"

// registerLong adds the flags for training that goes on: past a break, past an earlier model, past the memory.
func (f *fitFlags) registerLong(flags *pflag.FlagSet) {
	f.streams = true
	flags.StringVar(&f.from, "from", "", "a `model` to go on from, with its target and settings")
	flags.StringVar(&f.options.Checkpoint, "checkpoint", "", "keep the whole state of training in this `file` as it goes")
	flags.StringVar(&f.options.Resume, "resume", "", "carry on from this checkpoint `file`, given the same data and settings")
	flags.StringVar(&f.memory, "memory", "", "the most memory to use, a `size` such as 2G; more data goes to disk (default: all there is)")
	registerSettings(flags, trainSettings)
}
