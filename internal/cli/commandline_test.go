package cli

import (
	"os/exec"
	"reflect"
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

func TestACommandLineSurvivesTheShell(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("there is no shell")
	}
	parse := func(args []string) *fitFlags {
		var f fitFlags
		f.register(pflag.NewFlagSet("", pflag.ContinueOnError))
		if err := f.set.Parse(args); err != nil {
			t.Fatal(err)
		}
		return &f
	}
	const awkward = "it's \"$HOME\" `x` *; \\\n好"
	given := parse([]string{"-t", awkward, "--ignore", "a,b", "--ignore", "", "--missing", `"1,5","""",x y`, "--textbook", "--balanced=false", "--", "-a.csv", "-", awkward})
	line := commandLine("train", given.set.Args(), flagWords(given.set, func(string) bool { return false }))
	out, err := exec.Command("sh", "-c", `percept() { shift; printf '%s\0' "$@"; }; `+line).Output()
	if err != nil {
		t.Fatal(err)
	}
	again := parse(strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00"))
	got := []any{again.set.Args(), again.target, again.options, again.read}
	if want := []any{[]string{"./-a.csv", "-", awkward}, given.target, given.options, given.read}; !reflect.DeepEqual(got, want) {
		t.Errorf("%s\n got %v\nwant %v", line, got, want)
	}
}
