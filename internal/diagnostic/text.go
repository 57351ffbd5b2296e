package diagnostic

import (
	"fmt"
	"strings"
)

// An Option is the Go name of a setting, such as "Options.Holdout" or "data.Options.Encoding".
// As an argument of a Text, it is replaced by the name that the front end's user knows.
type Option string

// A Text is a message whose formatting is deferred, so that each front end can name the options in it.
type Text struct {
	format string
	args   []any

	parenthesized bool // as a remedy, it follows the message in parentheses
}

// Textf returns the Text of a fmt format and its arguments. An argument may be an Option, an error or another Text.
// The arguments are retained, so the caller must not modify them afterwards.
func Textf(format string, args ...any) Text { return Text{format: format, args: args} }

// String formats the text with the Go name of each option.
func (t Text) String() string { return fmt.Sprintf(t.format, t.args...) }

// QuoteList quotes the first 8 names and counts the rest.
func QuoteList(names []string) string { return QuoteListUpTo(names, 8) }

// QuoteListUpTo quotes the first maxCount names and counts the rest.
func QuoteListUpTo(names []string, maxCount int) string {
	var quoted []string
	for _, name := range names[:min(len(names), maxCount)] {
		quoted = append(quoted, fmt.Sprintf("%q", name))
	}
	list := strings.Join(quoted, ", ")
	if len(names) > maxCount {
		return fmt.Sprintf("%s and %d more", list, len(names)-maxCount)
	}
	return list
}
