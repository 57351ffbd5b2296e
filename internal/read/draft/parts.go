package draft

import (
	"iter"

	"github.com/percept/percept/internal/diagnostic"
)

// Parts are the rows of a file, some at a time.
type Parts struct {
	All   iter.Seq2[*Sheet, error] // each is valid until the next
	Bytes int64                    // about the sum of the sheets' Bytes, or 0 if that is not known
	Notes []diagnostic.Diagnostic
}

// Collect returns the first rows that come to so many bytes.
func (p Parts) Collect(room int64) (*Sheet, error) {
	all := &Sheet{Notes: p.Notes}
	for part, err := range p.All {
		first := all.Rows == 0
		if err == nil {
			err = all.Append(part)
		}
		if err != nil {
			return nil, err
		}
		if all.Rows == 0 {
			continue
		}
		size := all.Size()
		if size >= room {
			break
		}
		if first && all.Bytes > 0 {
			const rounding = 1.001 // a cell too few would cost a copy of them all
			all.reserve(rounding * min(float64(p.Bytes)/float64(all.Bytes), float64(room)/float64(size)+1))
		}
	}
	return all, nil
}

// reserve makes room for the sheet to grow to factor times its size.
func (s *Sheet) reserve(factor float64) {
	if factor < 2 {
		return
	}
	for _, c := range s.Columns {
		if c.Kind == Vector {
			c.Vectors.reserve(factor)
		} else {
			c.Values.Reserve(int(factor * float64(s.Rows)))
		}
	}
}
