package cli

import (
	"maps"
	"slices"
	"strings"

	"github.com/percept/percept/internal/diagnostic"
)

// optionNames maps each Go option that the library's errors and diagnostics can name to its flag.
var optionNames = buildOptionNames()

// renderer words the library's errors and diagnostics for the command's user.
var renderer = diagnostic.Renderer{OptionNames: optionNames}

func buildOptionNames() map[string]string {
	names := maps.Clone(directOptionNames)
	for _, s := range slices.Concat(algorithmSettings, optionSettings, trainSettings) {
		for _, option := range s.options {
			names[option] = "--" + s.flag
			if field, isNetworkField := strings.CutPrefix(option, "Network."); isNetworkField {
				names["Backprop."+field] = "--" + s.flag
			}
		}
	}
	return names
}

// directOptionNames has the options whose flag is not a setting, and the options with a value.
var directOptionNames = map[string]string{
	"Options.Balanced":   "--balanced",
	"Options.Checkpoint": "--checkpoint",
	"Options.Cluster":    "--mpi",
	"Options.From":       "--from",
	"Options.Ignore":     "--ignore",
	"Options.Init":       "--init",
	"Options.Memory":     "--memory",
	"Options.OnUpdate":   "--trace",
	"Options.Precision":  "--precision",
	"Options.Resume":     "--resume",
	"Options.Seed":       "--seed",
	"Options.Textbook":   "--textbook",
	"Options.Threads":    "--threads",
	"Options.Validation": "--validation",

	"data.Options.DateOrder":   "--date-order",
	"data.Options.Decimal":     "--decimal",
	"data.Options.Delimiter":   "--delimiter",
	"data.Options.Encoding":    "--encoding",
	"data.Options.Header":      "--header",
	"data.Options.InputFormat": "--input-format",
	"data.Options.MaxUnpacked": "--max-unpacked",
	"data.Options.Missing":     "--missing",
	"data.Options.NotMissing":  "--not-missing",
	"data.Options.Quote":       "--quote",
	"data.Options.Sheet":       "--sheet",
	"data.Options.Skip":        "--skip",
	"data.Options.Targets":     "--target",
	"data.Options.Threads":     "--threads",
	"data.Options.Types":       "--type",
	"data.Options.Verbatim":    "--keep",
	"data.Options.TimeZone":    "--time-zone",
	"data.Options.ZeroBased":   "--zero-based",

	`data.Options.DateOrder = "dmy"`:           "--date-order dmy",
	`data.Options.DateOrder = "mdy"`:           "--date-order mdy",
	`data.Options.Decimal = "comma"`:           "--decimal comma",
	`data.Options.Decimal = "point"`:           "--decimal point",
	`data.Options.Delimiter = "none"`:          "--delimiter none",
	`data.Options.Encoding = "utf-16le"`:       "--encoding utf-16le",
	`data.Options.Header = "no"`:               "--header no",
	`data.Options.Header = "yes"`:              "--header yes",
	`data.Options.Quote = "double"`:            "--quote double",
	`data.Options.Quote = "none"`:              "--quote none",
	"data.Options.Types[COLUMN] = data.ID":     "--type COLUMN=id",
	`data.Options.Missing = []string{"NA"}`:    "--missing NA",
	`data.Options.NotMissing = []string{"NA"}`: "--not-missing NA",
	"data.Options.ZeroBased = true":            "--zero-based",

	"tune.Folds.Group":        "--group",
	"tune.Folds.K":            "--folds",
	"tune.Folds.Time":         "--time-order",
	"tune.Folds.Unstratified": "--unstratified",
	"tune.Search.Candidates":  "--try",
	"tune.Search.Metric":      "--metric",
	"tune.Search.Time":        "--time",

	"serve.Options.MaxBody": "--max-body",
	"serve.Options.MaxRows": "--max-rows",
	"serve.Options.NoAuth":  "--no-auth",
	"serve.Options.Timeout": "--timeout",
	"serve.Options.Token":   "--token-file",
}
