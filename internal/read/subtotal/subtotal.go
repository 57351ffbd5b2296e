// Package subtotal removes the rows that sum the rows above them. A label alone cannot tell them
// from a category named "Total", so their numbers must also add up.
package subtotal

import (
	"math"
	"slices"

	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/internal/read/draft"
)

const (
	roundingTolerance = 0.002 // relative error of a sum of rounded cells
	explicitTolerance = 0.5   // for an explicit label, whose block may have been edited or filtered since
	maxBlockStarts    = 64    // bounds the time for each labelled row
	maxMismatches     = 200   // labelled rows that do not add up, after which a table without subtotals is left alone
)

// A Filter removes the subtotals from the consecutive sheets of one table. Its zero value is ready.
type Filter struct {
	columnIndices map[string]int // into a prefix
	current       prefix         // of the rows so far, less the verified subtotals
	blockStarts   []prefix       // where a block may start: at a file's start, and after each labelled row
	fileName      string
	tallies       map[label]*tally
	mismatchCount int
	hasSubtotals  bool
}

// A prefix has the totals of each column over some leading rows.
type prefix []totals

type totals struct {
	sum                 float64
	count, nonzeroCount int
}

type label struct{ column, text string }

// A tally counts the rows of one label by their match.
type tally [sumMatch + 1]int

// A match is how well a row agrees with the sums of a block.
type match uint8

const (
	noMatch   match = iota
	copyMatch       // the block has one row, which is no evidence on its own
	sumMatch
)

// isSubtotal reports whether at least two thirds of the label's rows add up.
func (t *tally) isSubtotal() bool { return t[copyMatch]+t[sumMatch] >= 2*t[noMatch] }

// Restart returns a filter for another pass over the same table.
func (f *Filter) Restart() Filter { return Filter{hasSubtotals: f.hasSubtotals} }

// Apply removes and counts the subtotals of sheet. It looks for no labels in the columns that isExempt accepts.
func (f *Filter) Apply(sheet *draft.Sheet, isExempt func(columnName string) bool) {
	if !f.hasSubtotals && f.mismatchCount > maxMismatches {
		return
	}
	labelColumns := findLabelColumns(sheet, isExempt)
	if labelColumns == nil && !f.hasSubtotals {
		return
	}
	rows, tallies := f.matchRows(sheet, labelColumns)
	f.hasSubtotals = f.hasSubtotals || f.hasVerifiedColumn()
	var subtotalRows []int
	for i, t := range tallies {
		if f.hasSubtotals && t.isSubtotal() {
			subtotalRows = append(subtotalRows, rows[i])
		}
	}
	if subtotalRows != nil {
		sheet.Count("rows of subtotals, skipped", len(subtotalRows), sheet.Origins.Of(subtotalRows[0]))
		sheet.DeleteRows(subtotalRows)
	}
}

// hasVerifiedColumn reports whether at least half the labels of some column add up, one of them over several rows.
// Among many names such as "Total Raisin Bran", a few add up by chance.
func (f *Filter) hasVerifiedColumn() bool {
	margins := map[string]int{} // by column: the labels that add up, less the others
	for l, t := range f.tallies {
		if t.isSubtotal() {
			margins[l.column]++
		} else {
			margins[l.column]--
		}
	}
	for l, t := range f.tallies {
		if t.isSubtotal() && t[sumMatch] > 0 && margins[l.column] >= 0 {
			return true
		}
	}
	return false
}

// matchRows returns the labelled rows of sheet, and the tally of each one's label.
func (f *Filter) matchRows(sheet *draft.Sheet, labelColumns []labelColumn) (rows []int, tallies []*tally) {
	readers := f.newReaders(sheet)
	values := make([]float64, len(readers))
	matchCount := 0
	for row := 0; row < sheet.Rows && (f.hasSubtotals || f.mismatchCount <= maxMismatches+2*matchCount); row++ {
		if fileName := sheet.Origins.Of(row).File; fileName != f.fileName || f.blockStarts == nil {
			f.fileName = fileName
			f.blockStarts = []prefix{slices.Clone(f.current)}
		}
		for i, readNumber := range readers {
			values[i] = readNumber(row)
		}
		rowLabel, kind := findLabel(labelColumns, row)
		if kind == noLabel {
			f.current.add(values)
			continue
		}
		if f.tallies[rowLabel] == nil {
			f.tallies[rowLabel] = new(tally)
		}
		result := f.matchBlock(values, kind)
		f.tallies[rowLabel][result]++
		rows = append(rows, row)
		tallies = append(tallies, f.tallies[rowLabel])
		if result != noMatch {
			matchCount++
		}
	}
	return rows, tallies
}

// matchBlock compares a labelled row with the blocks that end above it, and starts a block below it.
func (f *Filter) matchBlock(values []float64, kind labelKind) match {
	result, index := f.findBlock(values, roundingTolerance)
	if result == noMatch && kind == explicitLabel {
		result, index = f.findBlock(values, explicitTolerance)
	}
	if result == noMatch {
		f.mismatchCount++
		f.current.add(values)
	} else {
		f.blockStarts = f.blockStarts[:index+1] // an outer subtotal closes the inner blocks
	}
	if len(f.blockStarts) == maxBlockStarts {
		f.blockStarts = slices.Delete(f.blockStarts, 1, 2) // the first is for the grand total
	}
	f.blockStarts = append(f.blockStarts, slices.Clone(f.current))
	return result
}

// findBlock returns the match of the shortest block that values sum, and its index in blockStarts.
func (f *Filter) findBlock(values []float64, tolerance float64) (match, int) {
	for i, start := range slices.Backward(f.blockStarts) {
		if result := compareSums(values, start, f.current, tolerance); result != noMatch {
			return result, i
		}
	}
	return noMatch, 0
}

// compareSums compares values with the rows from start to end. Up to half of them may be ratios, and any may be means.
func compareSums(values []float64, start, end prefix, tolerance float64) match {
	result := noMatch
	var agreeingCount, differingCount int
	for i, value := range values {
		block := end[i]
		if i < len(start) {
			block = totals{block.sum - start[i].sum, block.count - start[i].count, block.nonzeroCount - start[i].nonzeroCount}
		}
		if math.IsNaN(value) || block.nonzeroCount == 0 {
			continue
		}
		mean := block.sum / float64(block.count)
		sumError := math.Abs(value - block.sum)
		meanError := math.Abs(value - mean)
		switch {
		case block.nonzeroCount > 1 && sumError <= tolerance*math.Abs(block.sum) && sumError < meanError:
			result = sumMatch
			agreeingCount++
		case meanError <= roundingTolerance*math.Abs(mean) || sumError <= roundingTolerance*math.Abs(block.sum):
			agreeingCount++
		default:
			differingCount++
		}
	}
	switch {
	case differingCount > agreeingCount:
		return noMatch
	case result == noMatch && differingCount == 0 && agreeingCount > 0:
		return copyMatch
	}
	return result
}

func (p prefix) add(values []float64) {
	for i, value := range values {
		if math.IsNaN(value) {
			continue
		}
		p[i].sum += value
		p[i].count++
		if value != 0 {
			p[i].nonzeroCount++
		}
	}
}

// newReaders returns for each column of f.current a function that gives a row's number, or NaN.
func (f *Filter) newReaders(sheet *draft.Sheet) []func(row int) float64 {
	if f.columnIndices == nil {
		f.columnIndices = map[string]int{}
		f.tallies = map[label]*tally{}
	}
	readers := slices.Repeat([]func(int) float64{readNaN}, len(f.current))
	for _, column := range sheet.Columns {
		index, found := f.columnIndices[column.Name]
		if !found {
			index = len(f.current)
			f.columnIndices[column.Name] = index
			f.current = append(f.current, totals{})
			readers = append(readers, nil)
		}
		readers[index] = newNumberReader(column, sheet.Points)
	}
	return readers
}

func readNaN(int) float64 { return math.NaN() }

func newNumberReader(column *draft.Column, points draft.Points) func(row int) float64 {
	if column.Kind == draft.Number {
		return column.Values.At
	} else if column.Kind != draft.Word {
		return readNaN
	}
	numbers := parseNumbers(column.Words, points)
	return func(row int) float64 {
		if code := column.Values.Units(row); code != draft.Gap {
			return numbers[code]
		}
		return math.NaN()
	}
}

// parseNumbers returns the number that each of words spells, or NaN. The column has no type or decimal mark yet.
func parseNumbers(words []string, points draft.Points) []float64 {
	convention := cell.Point
	if points == draft.PointsDoubtful {
		convention = cell.Comma
	}
	for _, word := range words {
		if reading, ok := cell.Number(word); ok && math.IsNaN(reading.Under(convention)) {
			convention = reading.Only()
			break
		}
	}
	numbers := slices.Repeat([]float64{math.NaN()}, len(words))
	for i, word := range words {
		if reading, ok := cell.Number(word); ok {
			numbers[i] = reading.Under(convention)
		}
	}
	return numbers
}
