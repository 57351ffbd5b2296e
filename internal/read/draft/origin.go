package draft

import (
	"sort"
	"strconv"
)

// An Origin is the place that a row came from.
type Origin struct {
	File  string
	Line  int  // from 1
	ByRow bool // the source has rows, and no lines
}

// String names the place, as in "churn.csv line 12".
func (o Origin) String() string {
	place := "line "
	if o.ByRow {
		place = "row "
	}
	if o.File != "" {
		place = o.File + " " + place
	}
	return place + strconv.Itoa(o.Line)
}

// Origins gives the origin of every row of a sheet.
type Origins []run

// A run is rows that are evenly spaced in one source.
type run struct {
	first Origin
	row   int // of the first, in the sheet
	step  int // in lines
}

func (r run) at(row int) Origin {
	r.first.Line += (row - r.row) * r.step
	return r.first
}

// Of returns the origin of a row.
func (runs Origins) Of(row int) Origin {
	i := sort.Search(len(runs), func(i int) bool { return runs[i].row > row }) - 1
	if i < 0 {
		return Origin{Line: row + 1, ByRow: true}
	}
	return runs[i].at(row)
}

// add appends a run of that many rows, or lengthens the last one to cover them.
func (runs *Origins) add(next run, rows int) {
	if n := len(*runs); n > 0 && rows > 0 {
		last := &(*runs)[n-1]
		if next.row == last.row+1 { // one row has no spacing yet
			last.step = next.first.Line - last.first.Line
		}
		if last.at(next.row) == next.first && (rows == 1 || last.step == next.step) {
			return
		}
	}
	if rows > 0 {
		*runs = append(*runs, next)
	}
}
