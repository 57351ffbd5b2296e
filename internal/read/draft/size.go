package draft

// Size returns about how many bytes the sheet takes, or its text if that is more.
func (s *Sheet) Size() (size int64) {
	for _, c := range s.Columns {
		size += c.size()
	}
	return max(size, int64(s.Bytes))
}

func (c *Column) size() int64 {
	const perWord, sampled = 48, 16 // bytes besides its letters; words whose length stands for the rest
	n := &c.Values
	size := len(n.bytes) + 2*len(n.short) + 4*len(n.long) + 8*len(n.floats) + perWord*len(c.Words)
	for i := 0; i < sampled && len(c.Words) > 0; i++ {
		size += len(c.Words[i*len(c.Words)/sampled]) * len(c.Words) / sampled
	}
	if v := c.Vectors; v != nil {
		size += 4*len(v.Cells) + 4*len(v.Index) + 8*len(v.Start)
	}
	return int64(size)
}
