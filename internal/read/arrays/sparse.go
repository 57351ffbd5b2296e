package arrays

import (
	"cmp"
	"fmt"
	"math"

	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/internal/read/draft"
	"github.com/percept/percept/internal/read/libsvm"
	"github.com/percept/percept/internal/read/readcode"
)

// A csr is a matrix in compressed sparse row form, as SciPy saves it.
type csr struct {
	starts, indices, values *Array
	width, row              int
	ends, columns           []float64 // of the rows last read
	cells                   []float32
}

func (npz *archive) sparse() (_ *Array, err error) {
	m := new(csr)
	var format, shape *Array
	names := []string{"format", "shape", "indptr", "indices", "data"}
	for i, a := range []**Array{&format, &shape, &m.starts, &m.indices, &m.values} {
		if *a, err = npz.open(names[i]); *a == nil || (*a).width() != 1 {
			return nil, cmp.Or(err, notCSR(npz.name, "it lacks the list "+names[i]))
		}
	}
	_, _ = npz.open("_is_array") // SciPy's own flag, which is not worth a note
	if name, err := format.take(1); err != nil || !format.isText() || cell.Trim(format.word(name)) != "csr" {
		return nil, notCSR(npz.name, "its format is another")
	}
	size, err := takeNumbers[float64](shape, 2, nil)
	if err == nil {
		m.ends, err = takeNumbers[float64](m.starts, 1, nil)
	}
	switch rows := m.starts.rows() - 1; {
	case err != nil:
		return nil, err
	case size[0] != float64(rows) || m.ends[0] != 0 || m.indices.rows() != m.values.rows():
		return nil, notCSR(npz.name, disagree)
	case !(1 <= size[1] && size[1] <= libsvm.MaxIndex):
		return nil, draft.InFile(npz.name, diagnostic.Errorf(readcode.SizeLimit,
			"the sparse matrix's width is not within the limit of %d", libsvm.MaxIndex))
	default:
		m.width = int(size[1])
		return &Array{Name: npz.name, shape: []int{rows, m.width}, matrix: m, backed: true}, nil
	}
}

const disagree = "its arrays do not agree"

func notCSR(file, reason string) error {
	return draft.InFile(file, diagnostic.Errorf(readcode.UnsupportedFormat,
		"the sparse matrix is not in sound CSR form, as %s", reason).
		WithRemedy("save it after .tocsr() and .sum_duplicates()"))
}

func (m *csr) fill(x *draft.Vectors, rows int) (err error) {
	if m.ends, err = takeNumbers(m.starts, rows, m.ends); err != nil {
		return err
	}
	*x = draft.Vectors{Width: m.width, Start: append(x.Start[:0], 0), Index: x.Index[:0], Cells: x.Cells[:0]}
	for _, end := range m.ends {
		m.row++
		total := float64(m.values.rows())
		if !(float64(m.values.taken) <= end && end <= total) || m.row == m.starts.rows()-1 && end != total {
			return notCSR(m.values.Name, disagree)
		}
		if err := m.addRow(x, int(end)-m.values.taken); err != nil {
			return err
		}
	}
	return nil
}

func (m *csr) addRow(x *draft.Vectors, entries int) (err error) {
	if m.columns, err = takeNumbers(m.indices, entries, m.columns); err != nil {
		return err
	}
	if m.cells, err = takeNumbers(m.values, entries, m.cells); err != nil {
		return err
	}
	for i, column := range m.columns {
		if !(0 <= column && column < float64(m.width) && math.Abs(float64(m.cells[i])) <= math.MaxFloat32) {
			return notCSR(m.values.Name, fmt.Sprintf("row %d has an index out of range or a value that is not finite", m.row))
		}
		x.Index = append(x.Index, int32(column))
	}
	x.Cells = append(x.Cells, m.cells...)
	if _, ok := x.SortRow(); !ok {
		return notCSR(m.values.Name, fmt.Sprintf("row %d has an index twice", m.row))
	}
	x.EndRow()
	return nil
}
