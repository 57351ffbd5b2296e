package preprocess

import "math/bits"

// A termTable is an open-addressing hash table from a term's hash to a positive value.
// Text encoding spends most of its time in lookups, and this takes a third of the time of a map.
type termTable struct {
	entries   []termEntry // the length is a power of two, and at most half are used
	usedCount int
}

type termEntry struct {
	hash    uint32
	value   int32 // 0 in an unused entry
	lastRow int32 // 1 + the index of the last row that had the term
}

// findEntry returns the entry for hash, or the unused entry where it would be inserted.
func (t *termTable) findEntry(hash uint32) *termEntry {
	mask := len(t.entries) - 1
	for i := int(uint64(hash*0x9e3779b1) * uint64(len(t.entries)) >> 32); ; i = (i + 1) & mask {
		if entry := &t.entries[i]; entry.hash == hash || entry.value == 0 {
			return entry
		}
	}
}

// incrementEntry adds a positive amount to entry, which findEntry returned for hash.
func (t *termTable) incrementEntry(entry *termEntry, hash uint32, amount int32) {
	if entry.value == 0 {
		t.usedCount++
	}
	entry.hash = hash
	entry.value += amount
}

// reserveEntries grows the table, if necessary, so that count more hashes can be inserted.
func (t *termTable) reserveEntries(count int) {
	if 2*(t.usedCount+count) < len(t.entries) {
		return
	}
	oldEntries := t.entries
	t.entries = make([]termEntry, 1<<bits.Len(uint(2*(t.usedCount+count))))
	for _, entry := range oldEntries {
		if entry.value != 0 {
			*t.findEntry(entry.hash) = entry
		}
	}
}

// addTable adds the values of other to those of t.
func (t *termTable) addTable(other *termTable) {
	t.reserveEntries(other.usedCount)
	for _, entry := range other.entries {
		if entry.value != 0 {
			t.incrementEntry(t.findEntry(entry.hash), entry.hash, entry.value)
		}
	}
}
