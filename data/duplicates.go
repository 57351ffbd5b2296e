package data

// HashRows returns a 64-bit hash of each row of a valid table, ids aside. Equal rows have equal hashes.
// The hashes of different tables are not comparable.
func (t *Table) HashRows() []uint64 {
	hashes := make([]uint64, t.Rows())
	t.hashRows(hashes, 0)
	return hashes
}
