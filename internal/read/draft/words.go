package draft

import (
	"hash/maphash"
	"slices"
	"strings"

	"github.com/percept/percept/internal/read/cell"
)

const few = 8 // words are quicker to search than to hash

// Code returns the index of a word, adding a copy of it if it is new; a blank gives Gap.
func (c *Column) Code(word string) int32 { return c.code(cell.Trim(word), false) }

// code is Code for a trimmed word, which needs no copy if it is lasting.
func (c *Column) code(word string, lasting bool) int32 {
	if word == "" {
		return Gap
	}
	var code int
	if len(c.Words) > few {
		code = c.index.findOrAdd(c.Words, word)
	} else if code = slices.Index(c.Words, word); code < 0 {
		code = len(c.Words)
	}
	if code == len(c.Words) {
		if !lasting {
			word = c.copyOf(word)
		}
		c.Words = append(c.Words, word)
	}
	return int32(code)
}

func (c *Column) copyOf(word string) string {
	const longest = 64 // worth keeping
	if i := slices.Index(c.copies, word); i >= 0 {
		return c.copies[i]
	}
	if word = strings.Clone(word); c.Recurring && len(c.copies) < few && len(word) <= longest {
		c.copies = append(c.copies, word)
	}
	return word
}

// A wordIndex finds words in a list. Unlike a map it grows without reading them again, and
// gives the collector nothing to scan, which matters for a million ids.
type wordIndex struct {
	seed  maphash.Seed
	slots []wordSlot
	count int // the words of the list that are in it
}

type wordSlot struct {
	hash  uint32
	place uint32 // in the list, from 1; 0 marks a free slot
}

func (x *wordIndex) reset() {
	clear(x.slots)
	x.count = 0
}

// findOrAdd returns the place of a word, or the end of the list, where the caller must add it.
func (x *wordIndex) findOrAdd(list []string, word string) int {
	for x.count < len(list) {
		x.findOrAdd(list[:x.count], list[x.count])
	}
	if 2*x.count >= len(x.slots) {
		x.grow()
	}
	hash, mask := uint32(maphash.String(x.seed, word)), uint32(len(x.slots)-1)
	for i := hash; ; i++ {
		slot := &x.slots[i&mask]
		if slot.place == 0 {
			x.count++
			*slot = wordSlot{hash, uint32(x.count)}
			return len(list)
		}
		if slot.hash == hash && list[slot.place-1] == word {
			return int(slot.place - 1)
		}
	}
}

func (x *wordIndex) grow() {
	old := x.slots
	if old == nil {
		x.seed = maphash.MakeSeed()
	}
	x.slots = make([]wordSlot, max(2*len(old), 64))
	mask := uint32(len(x.slots) - 1)
	for _, slot := range old {
		if slot.place == 0 {
			continue
		}
		i := slot.hash
		for x.slots[i&mask].place != 0 {
			i++
		}
		x.slots[i&mask] = slot
	}
}

// Rename replaces every word with what rename makes of it. Words that come out equal
// merge, and blank ones become missing.
func (c *Column) Rename(rename func(string) string) {
	changed := false
	for i, word := range c.Words {
		if renamed := rename(word); renamed != word {
			c.Words[i], changed = renamed, true
		}
	}
	if changed {
		var merged Column
		c.recode(&merged)
		c.Words, c.index, c.units = merged.Words, merged.index, nil
	}
}

// recode makes c's values index the words of another column, which learns the new ones.
func (c *Column) recode(to *Column) {
	codes, same := make([]int32, len(c.Words)), true
	for i, word := range c.Words {
		codes[i] = to.code(word, true)
		same = same && codes[i] == int32(i)
	}
	if same {
		return
	}
	c.units = slices.Grow(c.units[:0], c.Len())[:c.Len()]
	for row := range c.units {
		code := c.Values.Units(row)
		if code != Gap {
			code = codes[code]
		}
		c.units[row] = code
	}
	c.Values.SetUnits(c.units, 0)
}

// Counts returns the number of cells that have each word.
func (c *Column) Counts() []int {
	counts := make([]int, len(c.Words))
	countCodes(counts, c.Values.bytes)
	countCodes(counts, c.Values.short)
	countCodes(counts, c.Values.long)
	return counts
}

func countCodes[T uint8 | int16 | int32](counts []int, codes []T) {
	for _, code := range codes {
		if code >= 0 {
			counts[code]++
		}
	}
}

// FirstRow returns the row in which a word first appears.
func (c *Column) FirstRow(code int) int {
	row := 0
	for c.Values.Units(row) != int32(code) {
		row++
	}
	return row
}
