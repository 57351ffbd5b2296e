package typing

import (
	"slices"
	"strings"
	"unicode"

	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/internal/read/draft"
)

// enoughRows is how many rows it takes for all-different cells to be more than chance.
const enoughRows = 20

// MaxDigits is the width of the longest code that is padded with zeros.
const MaxDigits = 64

// guessValues gives a column the type that its cells suggest, leaving ids aside.
func (r *Rule) guessValues(c *draft.Column, target bool) {
	r.Type = Category
	if c.Nominal && len(c.Words) == 2 {
		r.guessTruth(c.Words, r.countsOf(c))
	}
	if c.Nominal || target && (c.Kind == draft.Date || c.Kind == draft.Vector) {
		return
	}
	switch c.Kind {
	case draft.Number:
		r.Type = Number
	case draft.Date:
		r.Type = Date
	case draft.Vector:
		r.Type = Vector
	case draft.Word:
		r.guessWords(c, target)
	}
}

func (r *Rule) guessWords(c *draft.Column, target bool) {
	counts := r.countsOf(c)
	if r.guessTruth(c.Words, counts) || r.codeWidth(c.Words) > 1 {
		return
	}
	if target && 2*len(c.Words) <= c.Len() && slices.ContainsFunc(c.Words, cell.LongWhole) {
		return // as numbers, such classes would lose their last digits
	}
	if r.reason = r.findCodeReason(c); r.reason != "" {
		return
	}
	asNumbers := r.look(Number, c, counts)
	if asNumbers.convincing(target) {
		r.adopt(Number, asNumbers, c)
		return
	}
	if s := &asNumbers; s.strayCells > 0 && 4*s.cells > s.strayCells && (s.distinct > fewValues || s.rareStrays()) {
		r.reason = "it mixes numbers with other cells, such as " + cell.Quote(c.Words[s.strays[0]])
	}
	if target {
		return
	}
	if asDates := r.look(Date, c, counts); asDates.convincing(false) {
		r.adopt(Date, asDates, c)
	} else if r.allVectors(c.Words) {
		r.Type = Vector
	} else if r.getProfile(c).isText() {
		r.Type = Text
	}
}

// adopt takes a survey's view, in which the words that it could not read are missing.
func (r *Rule) adopt(as Type, s survey, c *draft.Column) {
	r.Type, r.survey, r.reason = as, s, ""
	r.setUnit(&s.unit)
	r.Missing = slices.Clip(r.Missing)
	for _, code := range slices.Concat(s.blanks, s.strays) {
		r.Missing = append(r.Missing, c.Words[code])
	}
}

// guessTruth reports whether the words are spellings of both true and false, and picks
// the commonest of each.
func (r *Rule) guessTruth(words []string, counts []int) bool {
	best := map[bool]int{}
	levels, letters, spelledOut := 0, 0, false
	for code, word := range words {
		if r.IsMissing(word) {
			continue
		}
		truth, ok := cell.Truth(word)
		if !ok {
			return false
		}
		if leader, seen := best[truth]; !seen || counts[code] > counts[leader] {
			best[truth] = code
		}
		if levels++; word[0] > '9' && len(word) == 1 {
			letters++
		}
		spelledOut = spelledOut || word[0] > '9'
	}
	// T, t, F and f may be four things, as alleles are.
	if len(best) < 2 || !spelledOut || letters == levels && levels > 2 {
		return false
	}
	r.False, r.True = words[best[false]], words[best[true]]
	return true
}

// codeWidth returns the width of words that are codes padded with zeros, 1 if they are
// whole numbers without padding, and 0 for anything else.
func (r *Rule) codeWidth(words []string) int {
	width, even, padded := 0, true, false
	for _, word := range words {
		if r.IsMissing(word) {
			continue
		}
		if !cell.Digits(word) {
			return 0
		}
		even, padded = even && (width == 0 || width == len(word)), padded || len(word) > 1 && word[0] == '0'
		width = len(word)
	}
	switch {
	case padded && even && width <= MaxDigits:
		return width
	case padded:
		return 0
	}
	return min(width, 1)
}

func (r *Rule) allVectors(words []string) bool {
	var cells []float32
	width := 0
	for _, word := range words {
		if r.IsMissing(word) || word == "[]" {
			continue
		}
		var ok bool
		if cells, ok = cell.Vector(cells[:0], word); !ok || width > 0 && len(cells) != width {
			return false
		}
		width = len(cells)
	}
	return width > 1
}

// A profile describes the words of a column.
type profile struct {
	cells, distinct int
	withDigits      int     // of the distinct ones
	words           float64 // in an average cell
}

// getProfile computes the profile of c on its first call.
func (r *Rule) getProfile(c *draft.Column) *profile {
	if r.profile != nil {
		return r.profile
	}
	p := new(profile)
	counts := r.countsOf(c)
	for code, word := range c.Words {
		if r.IsMissing(word) {
			continue
		}
		p.cells, p.distinct, p.words = p.cells+counts[code], p.distinct+1, p.words+wordsIn(word)
		if strings.ContainsAny(word, "0123456789") {
			p.withDigits++
		}
	}
	p.words /= float64(max(p.distinct, 1))
	r.profile = p
	return p
}

// wordsIn counts words. In scripts that use no spaces, a word is about two characters.
func wordsIn(s string) float64 {
	spaced, unspaced := 1, 0
	for i, r := range s {
		if r == ' ' && s[max(i-1, 0)] != ' ' || r == '\n' || r == '\u00a0' {
			spaced++
		} else if r >= 0xe00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) {
			unspaced++
		}
	}
	return max(float64(spaced), float64(unspaced)/2)
}

func (p profile) nearlyUnique() bool { return 10*p.distinct >= 9*p.cells }

// isText reports whether cells repeat too seldom to be levels, and have parts to learn from.
func (p profile) isText() bool {
	const sentence, phrase, manyPhrases = 5, 2.5, 1000
	varied := 2*p.distinct > p.cells
	return p.words >= sentence && (varied || p.distinct >= 5*enoughRows) ||
		p.words >= phrase && (varied && p.distinct >= enoughRows || p.distinct >= manyPhrases) ||
		p.cells >= enoughRows && p.nearlyUnique()
}
