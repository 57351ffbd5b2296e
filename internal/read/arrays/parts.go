package arrays

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/read/draft"
	"github.com/percept/percept/internal/read/readcode"
)

// A part ends at either size, so that it stays in cache.
const (
	partCells = 1 << 16
	partRows  = 1 << 12
)

// Parts reads arrays that come without names. The widest, and those as wide, are the
// features; any others are their labels. Its errors name their files.
func Parts(arrays []*Array) (draft.Parts, error) {
	widest := slices.MaxFunc(arrays, func(a, b *Array) int { return cmp.Compare(a.width(), b.width()) })
	var x, y []*Array
	for _, a := range arrays {
		isWidest := a.words == nil && a.width() == widest.width() && (a.width() > 1 || len(a.shape) == len(widest.shape))
		switch {
		case isWidest && len(x) > 0 && (a.matrix == nil) != (x[0].matrix == nil):
			return draft.Parts{}, diagnostic.Errorf(readcode.ColumnMismatch,
				"only one of %s and %s is a sparse matrix", x[0].Name, a.Name).WithRemedy("save both in the same form")
		case isWidest:
			x = append(x, a)
		case a.matrix != nil:
			return draft.Parts{}, diagnostic.Errorf(readcode.ColumnMismatch, "the sparse matrix %s has %d columns, but %s has %d",
				a.Name, a.width(), widest.Name, widest.width()).WithRemedy("if it holds labels, save it with numpy.save")
		default:
			y = append(y, a)
		}
	}
	return pair(x, y)
}

// countStoredCells returns the number of cells, or of non-zeros for a sparse matrix.
func (a *Array) countStoredCells() int64 {
	if a.matrix != nil {
		return int64(a.matrix.values.rows())
	}
	return int64(a.rows() * a.width())
}

// fillVectors replaces the rows of x with the array's next sheet.Rows rows.
func (a *Array) fillVectors(sheet *draft.Sheet, x *draft.Vectors) (err error) {
	if a.matrix != nil {
		return a.matrix.fill(x, sheet.Rows)
	}
	if a.width() == 0 {
		return draft.InFile(a.Name, diagnostic.Errorf(readcode.NoRows, "the array is empty"))
	}
	x.Width = a.width()
	x.Cells, err = takeNumbers(a, sheet.Rows, x.Cells)
	infinite := 0
	for i, v := range x.Cells {
		if draft.Infinite(v) {
			x.Cells[i] = float32(math.NaN())
			infinite++
		}
	}
	sheet.Count("cells of X that are infinite or too large, read as missing", infinite, draft.Origin{})
	return err
}

// pair reads features as the vector "X", beside their labels as the target "y", or as y1, y2 and so on.
func pair(x, y []*Array) (parts draft.Parts, err error) {
	rows := 0
	for _, a := range x {
		rows += a.rows()
		parts.Notes = append(parts.Notes, a.notes...)
		if a.backed {
			parts.Bytes += 4 * a.countStoredCells()
		}
	}
	if rows == 0 {
		return parts, draft.InFile(x[0].Name, diagnostic.Errorf(readcode.NoRows, "the array is empty"))
	}
	sheet, vectors := new(draft.Sheet), new(draft.Vectors)
	if sheet.Targets, err = targets(y, rows); err != nil {
		return parts, err
	}
	sheet.SetHeader(append([]string{"X"}, sheet.Targets...))
	parts.All = func(yield func(*draft.Sheet, error) bool) {
		for _, f := range x {
			perRow := f.countStoredCells()/int64(max(f.rows(), 1)) + int64(len(sheet.Columns))
			for row, step := 0, int(min(partCells/perRow+1, partRows)); row < f.rows(); row += step {
				sheet.Reset()
				sheet.AddRows(min(step, f.rows()-row), draft.Origin{File: f.Name, Line: row + 1, ByRow: true})
				err := f.fillVectors(sheet, vectors)
				if err == nil {
					y, err = addLabels(sheet.Columns[1:], y, sheet.Rows)
				}
				sheet.Columns[0].Kind, sheet.Columns[0].Vectors, sheet.Bytes = draft.Vector, vectors, 4*len(vectors.Cells)
				if !yield(sheet, err) || err != nil {
					return
				}
			}
		}
	}
	return parts, nil
}

// targets names the columns of some labels, if they suit that many rows of features.
func targets(labels []*Array, want int) ([]string, error) {
	if len(labels) == 0 {
		return nil, nil
	}
	first, rows := labels[0], 0
	for _, a := range labels {
		if rows += a.rows(); a.width() != first.width() {
			return nil, diagnostic.Errorf(readcode.InvalidLabels,
				"%s and %s have rows of different widths, %d and %d", first.Name, a.Name, first.width(), a.width())
		}
	}
	if rows == want+1 && first.dropHeader() {
		rows--
	}
	switch {
	case rows != want:
		return nil, draft.InFile(first.Name, diagnostic.Errorf(readcode.InvalidLabels,
			"there are %d rows of labels for %d rows of features", rows, want))
	case first.width() >= draft.MaxColumns:
		return nil, draft.InFile(first.Name, draft.ErrTooWide)
	case first.width() == 1:
		return []string{"y"}, nil
	}
	names := make([]string, first.width())
	for i := range names {
		names[i] = fmt.Sprint("y", i+1)
	}
	return names, nil
}

// addLabels gives columns the next rows of some arrays, and returns those that have more.
func addLabels(columns []*draft.Column, labels []*Array, rows int) ([]*Array, error) {
	for rows > 0 && len(labels) > 0 {
		a := labels[0]
		n := min(rows, a.rows()-a.taken)
		if err := a.addRows(columns, n); err != nil {
			return nil, err
		}
		if rows -= n; a.taken == a.rows() {
			labels = labels[1:]
		}
	}
	return labels, nil
}

func (a *Array) addRows(columns []*draft.Column, rows int) error {
	if a.words != nil {
		for _, word := range a.words[a.taken:][:rows] {
			columns[0].AddWord(word)
		}
		a.taken += rows
		return nil
	}
	block, err := a.take(rows)
	for i := 0; i < rows*len(columns) && err == nil; i++ {
		a.add(columns[i%len(columns)], block[i*a.size:])
	}
	return err
}
