package textformat

import (
	"fmt"
	"slices"
	"strings"

	"github.com/percept/percept"
	"github.com/percept/percept/internal/diagnostic"
)

// A splitText has the wording for one percept.SplitKind. Each format takes the column name.
type splitText struct {
	title             string
	option            diagnostic.Option // of cross-validation
	scopeFormat       string            // the rows that its scores apply to
	randomScopeFormat string            // the rows that a random split's scores apply to
}

var splitTexts = map[percept.SplitKind]splitText{
	percept.Grouped: {
		title: "Grouped", option: diagnostic.Option("tune.Folds.Group"),
		scopeFormat: "unseen groups of %q", randomScopeFormat: "the same groups of %q",
	},
	percept.TimeOrdered: {
		title: "Time-ordered", option: diagnostic.Option("tune.Folds.Time"),
		scopeFormat: "the future by %q", randomScopeFormat: "the same period of %q",
	},
}

// ListExtraSplits returns the splits whose scores are not the main scores of summary.
func ListExtraSplits(summary percept.Summary) (extra []percept.SplitScores) {
	for _, split := range summary.Splits {
		if !split.Requested {
			extra = append(extra, split)
		}
	}
	return extra
}

// DescribeScope returns a sentence on which new rows the main scores of summary apply to. It is empty without Splits.
func DescribeScope(summary percept.Summary) string {
	var titles, requestedScopes, randomScopes []string
	for _, split := range summary.Splits {
		text := splitTexts[split.Kind]
		if split.Requested {
			titles = append(titles, string(split.Kind))
			requestedScopes = append(requestedScopes, fmt.Sprintf(text.scopeFormat, split.Column))
		} else {
			randomScopes = append(randomScopes, fmt.Sprintf(text.randomScopeFormat, split.Column))
		}
	}
	switch {
	case summary.Basis == percept.TrainingRows:
	case titles != nil:
		return fmt.Sprintf("The split is %s, so the scores apply to %s.",
			strings.Join(titles, " and "), strings.Join(requestedScopes, " and "))
	case randomScopes != nil:
		return "The split is random, so the scores apply only to new rows from " + strings.Join(randomScopes, " and ") + "."
	}
	return ""
}

// DescribeSplit returns a heading for the scores of an extra split, and a sentence on their source.
// optionNames is as for FormatCVCommand.
func DescribeSplit(split percept.SplitScores, optionNames map[string]string) (heading, note string) {
	text := splitTexts[split.Kind]
	heading = fmt.Sprintf("%s scores, on %s, which apply to "+text.scopeFormat,
		text.title, FormatCount(split.ScoredRows, "row"), split.Column)
	return heading, "They are a smaller model's; " + formatCVCommandFor(optionNames, split) + " measures this one."
}

// FormatCVCommand returns, in backquotes, the command that cross-validates with the splits that suit summary's data:
// the requested ones, or else the first. optionNames maps Go options to flags. If it is nil, the result is in Go's terms.
func FormatCVCommand(summary percept.Summary, optionNames map[string]string) string {
	splits := slices.DeleteFunc(slices.Clone(summary.Splits), func(split percept.SplitScores) bool { return !split.Requested })
	if len(splits) == 0 {
		splits = summary.Splits[:min(len(summary.Splits), 1)]
	}
	return formatCVCommandFor(optionNames, splits...)
}

func formatCVCommandFor(optionNames map[string]string, splits ...percept.SplitScores) string {
	command := "`percept cv"
	if optionNames == nil {
		command = "`tune.CrossValidate"
	}
	for _, split := range splits {
		option := string(splitTexts[split.Kind].option)
		if flag, found := optionNames[option]; found {
			command += " " + flag + " " + QuoteShellWord(split.Column)
		} else {
			command += fmt.Sprintf(", %s = %q", option, split.Column)
		}
	}
	return command + "`"
}

// QuoteShellWord returns word in a form that a POSIX shell reads back unchanged.
func QuoteShellWord(word string) string {
	if word != "" && strings.Trim(strings.ToLower(word), "abcdefghijklmnopqrstuvwxyz0123456789_-.,/=:+") == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
