package draft

import "slices"

// DeleteRows removes the rows at the given indices, which must ascend.
func (s *Sheet) DeleteRows(indices []int) {
	var kept Sheet
	keptRows := make([]int, 0, s.Rows-len(indices))
	for row := range s.Rows {
		if len(indices) > 0 && indices[0] == row {
			indices = indices[1:]
			continue
		}
		keptRows = append(keptRows, row)
		kept.AddRows(1, s.Origins.Of(row))
	}
	s.Rows = kept.Rows
	s.Origins = kept.Origins
	for _, column := range s.Columns {
		column.keepRows(keptRows)
	}
}

// keepRows removes all other rows, and the words that only they had.
func (c *Column) keepRows(rows []int) {
	verbatim := c.Verbatim[:0]
	for _, row := range rows {
		if row < len(c.Verbatim) {
			verbatim = append(verbatim, c.Verbatim[row])
		}
	}
	c.Verbatim = verbatim
	for i, run := range c.Offsets {
		c.Offsets[i].firstRow, _ = slices.BinarySearch(rows, run.firstRow)
	}
	c.Unparsed.FirstRow, _ = slices.BinarySearch(rows, c.Unparsed.FirstRow)
	switch c.Kind {
	case Vector:
		c.Vectors = c.Vectors.Select(rows)
	case Word:
		var kept Column
		codes := make([]int32, len(rows))
		for i, row := range rows {
			codes[i] = kept.code(c.Text(row), true)
		}
		c.Words = kept.Words
		c.index = kept.index
		c.Values.SetUnits(codes, 0)
	default:
		c.Values = c.Values.Select(rows)
	}
}
