package typing

import (
	"slices"
	"strings"
	"unicode"

	"github.com/percept/percept/internal/read/draft"
)

// A hint is what a column's name says about its being an id.
type hint uint8

const (
	noHint   hint = iota
	measure       // day: may count 1, 2, 3 and still be an input
	refersTo      // store_id: an id only if it does not repeat
	rowLabel      // id, index, or no name in the first place
)

func nameHint(c *draft.Column, first bool) hint {
	words := strings.FieldsFunc(strings.ToLower(c.Name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	switch strings.Join(words, "") {
	case "id", "uuid", "guid", "rowid", "rownames", "rownumber", "rownum", "unnamed0", "indexlevel0", "编号", "序号":
		return rowLabel
	case "", "index", "idx", "no", "nr", "sno", "slno", "srno", "serialno":
		if first {
			return rowLabel
		}
	case "x", "x0", "x1", "t", "n", "time", "step", "hour", "day", "week", "month", "year", "period", "age", "rank", "size":
		return measure
	}
	switch {
	case c.Unnamed && first:
		return rowLabel
	case len(words) > 1 && (words[0] == "id" || slices.Contains([]string{"id", "uuid", "guid"}, words[len(words)-1])):
		return refersTo
	}
	for _, suffix := range []string{"ID", "Id"} { // customerID, and not COVID
		if stem, ok := strings.CutSuffix(c.Name, suffix); ok && stem != strings.ToUpper(stem) {
			return refersTo
		}
	}
	return noHint
}

// guessID retypes a column that only names its rows. The sheet must hold all of them.
func (r *Rule) guessID(c *draft.Column, first bool, others int) {
	hint := nameHint(c, first)
	switch {
	case r.Type == Date || r.Type == Vector || others == 0 || c.Len() < 2:
	case r.Type == Number:
		r.guessNumericID(c, hint, first, others)
	case c.Kind == draft.Word:
		p := r.getProfile(c)
		coded := p.cells >= enoughRows && (hint == refersTo || p.words < 1.5 && 2*p.withDigits > p.distinct)
		if p.cells > 1 && p.nearlyUnique() && (hint == rowLabel && r.True == "" || coded) {
			r.Type, r.reason = ID, "it differs in nearly every row"
		}
	}
}

func (r *Rule) guessNumericID(c *draft.Column, hint hint, first bool, others int) {
	values := &c.Values
	if c.Kind == draft.Word { // not converted yet, so that long ids keep every digit
		parsed := values.Map(func(code float64) float64 {
			v, _ := r.read(c.Words[int(code)])
			return v.number
		})
		values = &parsed
	}
	rows := values.Len()
	low, high := values.Range()
	// With only a target beside it, 1, 2, 3 is the table's one input.
	counts := hint != measure && others > 1 && (low == 0 || low == 1) && high-low+1 == float64(rows) && (first && rows >= 10 || rows >= 50)
	named := hint == rowLabel || hint == refersTo && rows >= enoughRows
	if !counts && !named || !values.Whole() || r.Unit != "" || r.Multipliers {
		return
	}
	distinct := len(c.Words)
	if c.Kind != draft.Word {
		distinct = values.Distinct()
	}
	switch {
	case counts && distinct == rows || c.Unnamed:
		r.Type, r.reason = ID, "it numbers the rows"
	case named && 10*distinct >= 9*(rows-values.Missing()):
		r.Type, r.reason = ID, "it differs in nearly every row"
	case named && rows >= enoughRows && distinct > 2:
		r.Type, r.reason = Category, "its name says that its numbers are codes"
	}
}
