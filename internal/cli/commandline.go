package cli

import (
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/percept/percept/internal/textformat"
)

// flagWords returns the words that would set the given flags again, less those to skip.
func flagWords(flags *pflag.FlagSet, skip func(name string) bool) (words []string) {
	flags.Visit(func(flag *pflag.Flag) {
		if skip(flag.Name) {
			return
		}
		values := []string{flag.Value.String()}
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			values = list.GetSlice()
		}
		for _, value := range values {
			if flag.Value.Type() == "stringSlice" && (value == "" || strings.ContainsAny(value, ",\"\n")) { // it is read as CSV
				value = `"` + strings.ReplaceAll(value, `"`, `""`) + `"`
			}
			if flag.Value.Type() == "bool" && value == "true" {
				words = append(words, "--"+flag.Name)
			} else {
				words = append(words, "--"+flag.Name+"="+value)
			}
		}
	})
	return words
}

// commandLine returns a percept command, quoted for a POSIX shell.
func commandLine(command string, paths, flags []string) string {
	words := []string{"percept", command}
	for _, path := range paths {
		if path != standard && strings.HasPrefix(path, "-") {
			path = "./" + path // or it would be a flag
		}
		words = append(words, path)
	}
	return shellLine(slices.Concat(words, flags))
}

// shellLine joins words so that a POSIX shell reads them back as they are.
func shellLine(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = textformat.QuoteShellWord(word)
	}
	return strings.Join(quoted, " ")
}
