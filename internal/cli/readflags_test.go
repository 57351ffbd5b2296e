package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/read/readtest"
)

func parseReadFlags(t *testing.T, line string) (data.Options, error) {
	t.Helper()
	var f readFlags
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	f.register(flags)
	if err := flags.Parse(strings.Fields(line)); err != nil {
		t.Fatal(err)
	}
	return f.options()
}

func TestReadFlagsOverrideGuesses(t *testing.T) {
	options, err := parseReadFlags(t, "--skip 1 --delimiter : --header no --decimal , --date-order dmy --missing x --not-missing NA "+
		"--type 3=category --encoding latin1 --quote none --max-unpacked 1.5KiB")
	if err != nil || options.MaxUnpacked != 1536 {
		t.Fatalf("the limit is %d, with the error %v", options.MaxUnpacked, err)
	}
	path := filepath.Join(t.TempDir(), "more.txt")
	if err := os.WriteFile(path, []byte("junk\nx:02/01/2024:NA:\"\xe9\"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	table, err := readTable([]string{"-", path}, strings.NewReader("junk\n1,234:01/02/2024:7:a\n"), options)
	readtest.Check(t, table, err, `1 number 1.234|; 2 date 2024-02-01|2024-01-02; 3 category 7|NA; 4 category a|"é"`)
}

func TestBadReadFlags(t *testing.T) {
	for line, expected := range map[string]string{
		"--type age": "zip=category", "--type age=integer": "number, category", "--delimiter ::": "--delimiter", "--encoding klingon": "klingon",
		"--max-unpacked lots": "--max-unpacked", "--skip -1": "--skip", "--input-format xls": "libsvm",
	} {
		if _, err := parseReadFlags(t, line); err == nil || !strings.Contains(renderer.RenderError(err).Error(), expected) {
			t.Errorf("%s gives %v, expected a mention of %s", line, err, expected)
		}
	}
}
