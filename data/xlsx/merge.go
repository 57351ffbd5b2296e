package xlsx

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/percept/percept/internal/read/input"
)

// A merge is the first column of a merged range of several rows. Rows and columns count from 1.
type merge struct{ column, firstRow, lastRow int }

// addMerge records a range such as "A2:B5". Only its first cell stores a value.
func (r *rowReader) addMerge(reference string) {
	first, last, _ := strings.Cut(reference, ":")
	m := merge{column: columnOf(first), firstRow: parseRowNumber(first), lastRow: parseRowNumber(last)}
	if m.column > 0 && m.firstRow > 0 && m.lastRow > m.firstRow {
		r.merges = append(r.merges, m)
	}
}

// parseRowNumber returns 7 for AB7, and 0 for a reference without a number.
func parseRowNumber(reference string) int {
	number, _ := strconv.Atoi(strings.TrimLeft(reference, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
	return number
}

// fillMerges copies the value of each of merges down its rows. text is tabulate's, which omits
// the first margin columns. It refuses a result of more than about limit bytes.
func fillMerges(text []byte, merges []merge, margin int, limit int64) ([]byte, error) {
	if len(merges) == 0 {
		return text, nil
	}
	slices.SortFunc(merges, func(a, b merge) int { return cmp.Compare(a.firstRow, b.firstRow) })
	type openMerge struct {
		value   []byte
		lastRow int
	}
	open := map[int]openMerge{} // by index into a line's cells
	filled := make([]byte, 0, len(text))
	rowNumber := 0
	for line := range bytes.Lines(text) {
		rowNumber++
		cells := bytes.Split(line[:len(line)-1], []byte("\t"))
		for ; len(merges) > 0 && merges[0].firstRow == rowNumber; merges = merges[1:] {
			if index := merges[0].column - 1 - margin; index >= 0 && index < len(cells) {
				open[index] = openMerge{value: cells[index], lastRow: merges[0].lastRow}
			}
		}
		for index, value := range cells {
			if m := open[index]; len(value) == 0 && len(line) > 1 && rowNumber <= m.lastRow { // an empty row stays empty
				value = m.value
			}
			filled = append(append(filled, value...), '\t')
			if int64(len(filled)) > limit {
				return nil, input.TooLarge(limit)
			}
		}
		filled[len(filled)-1] = '\n'
	}
	return filled, nil
}
