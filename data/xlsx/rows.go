package xlsx

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/internal/read/input"
)

// Excel's own limits.
const (
	maxRows    = 1 << 20
	maxColumns = 1 << 14
)

// A row is the cells of a sheet's row that hold something, from left to right.
type row struct {
	number int // from 1
	cells  []filled
}

type filled struct {
	column int // from 1
	text   string
}

type rowReader struct {
	*workbook
	row
	column  int // of the last cell
	merges  []merge
	unsaved int // formulas without a result
}

// of yields the rows of a sheet that hold something. Each lasts until the next.
func (r *rowReader) of(s sheet) iter.Seq2[row, error] {
	return func(yield func(row, error) bool) {
		err := r.scan(s.part, func(s *scanner) error {
			for s.next() { // to the very end, where the archive compares its checksum
				if s.opens("mergeCell") {
					r.addMerge(s.attribute("ref"))
				}
				for inData := s.opens("sheetData"); inData && s.within("sheetData"); {
					if !s.opens("row") {
						continue
					}
					if r.readRow(s); s.err == nil && len(r.cells) > 0 && !yield(r.row, nil) {
						return nil
					}
				}
			}
			return s.err
		})
		if err != nil {
			yield(row{}, err)
		}
	}
}

func (r *rowReader) readRow(s *scanner) {
	number, _ := strconv.Atoi(s.attribute("r")) // without one, it is the next
	if number = cmp.Or(number, r.number+1); number <= r.number || number > maxRows {
		s.fail(fmt.Errorf("row %d is out of order or range", number))
	}
	r.number, r.column, r.cells = number, 0, r.cells[:0]
	for s.within("row") {
		if !s.opens("c") {
			continue
		}
		column := cmp.Or(columnOf(s.attribute("r")), r.column+1)
		text, err := r.readCell(s)
		if column <= r.column || column > maxColumns {
			err = errors.New("a cell is out of order or range")
		}
		if r.column = column; err != nil {
			s.fail(fmt.Errorf("row %d: %w", r.number, err))
		} else if text != "" {
			r.cells = append(r.cells, filled{column, text})
		}
	}
}

// columnOf returns 28 for AB7, and 0 for a reference without letters.
func columnOf(reference string) (column int) {
	for i := 0; i < min(len(reference), 4) && reference[i] >= 'A'; i++ {
		column = 26*column + int(reference[i]&31)
	}
	return column
}

// readCell returns the text of the cell that has just opened.
func (r *rowReader) readCell(s *scanner) (text string, err error) {
	kind := s.attribute("t")
	style, _ := strconv.Atoi(cmp.Or(s.attribute("s"), "0"))
	formula, saved := false, false
	for s.within("c") && err == nil {
		switch {
		case s.opens("f"):
			formula = true
		case s.opens("is"):
			text = s.richText("is")
		case !s.closes("v"):
		case len(s.text) == 0:
			saved = kind == "str"
		default:
			saved = true
			text, err = r.spell(string(s.text), kind, style)
		}
	}
	if formula && !saved && text == "" {
		r.unsaved++
	}
	return text, err
}

// spell returns the text for a cell's stored value, of the given kind.
func (r *rowReader) spell(value, kind string, style int) (string, error) {
	switch kind {
	case "s":
		i, err := strconv.Atoi(strings.TrimSpace(value))
		if err != nil || i < 0 || i >= len(r.strings) {
			return "", fmt.Errorf("there is no shared string %s", cell.Quote(value))
		}
		return r.strings[i], nil
	case "b":
		if truth, _ := cell.Truth(strings.TrimSpace(value)); truth {
			return "TRUE", nil
		}
		return "FALSE", nil
	case "d": // strict workbooks spell out what others store as a number of days
		if t, err := time.Parse(time.TimeOnly, strings.Trim(value, "TZ")); err == nil {
			sinceMidnight := t.Sub(t.Truncate(24 * time.Hour))
			if r.isLegacy {
				return significant(sinceMidnight.Hours() / 24), nil
			}
			return cell.FormatDuration(sinceMidnight.Seconds()), nil
		}
	case "", "n":
		if v, ok := cell.Plain(strings.TrimSpace(value), '.'); ok && !cell.LongWhole(value) {
			return r.show(v, style), nil
		}
	}
	return plain(value), nil
}

// tabulate returns the rows of s as tab-separated text: a line each, all of one width, and without an
// empty margin. It refuses text of more than about limit bytes.
func (r *rowReader) tabulate(s sheet, limit int64) (io.Reader, error) {
	var ragged []byte
	var count int64
	width, margin, line := 0, math.MaxInt, 1
	for row, err := range r.of(s) {
		if err != nil {
			return nil, err
		}
		ragged, line = append(ragged, strings.Repeat("\n", row.number-line)...), row.number
		column := 1
		for _, c := range row.cells {
			for ; column < c.column; column++ {
				ragged = append(ragged, '\t')
			}
			if ragged = append(ragged, c.text...); int64(len(ragged)) > limit {
				return nil, input.TooLarge(limit)
			}
		}
		width, margin = max(width, column), min(margin, row.cells[0].column-1)
		if count++; count*int64(width) > limit {
			return nil, input.TooLarge(limit)
		}
	}
	text, tabs := make([]byte, 0, len(ragged)+1), bytes.Repeat([]byte("\t"), width)
	for line := range bytes.SplitSeq(ragged, []byte("\n")) {
		if len(line) > 0 {
			text = append(append(text, line[margin:]...), tabs[1+bytes.Count(line, tabs[:1]):]...)
		}
		text = append(text, '\n')
	}
	text, err := fillMerges(text, r.merges, margin, limit)
	return bytes.NewReader(text), err
}
