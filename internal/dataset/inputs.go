package dataset

import (
	"slices"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/hugepage"
	"github.com/percept/percept/internal/simd"
)

// Inputs are encoded rows of Cols inputs each. They are stored as dense rows, as sparse rows, or mixed (see NewMixedInputs).
//
// A queue argument lists row indices in the order of use. A method reads its first entries and prefetches the next ones.
type Inputs struct {
	Rows, Cols int

	dense     []float32 // [Rows, cellCount], before scaling
	cellCount int
	scaling   *Scaling

	sparse        *data.Sparse // already scaled; nil unless the rows are entirely sparse
	meanTermCount int

	mixed *indexedParts // the inputs that follow the dense ones; nil unless the rows are mixed

	partial *Scaling // divides each dense or sparse row into numbers and sparse terms as it is read; may be nil
}

// prefetchDistance is how many rows ahead in a queue a row is prefetched.
const prefetchDistance = 4

// NewInputs returns the rows of m under a scaling, which may be nil.
// The scaling of a sparse matrix must have no shift, which would make it dense.
func NewInputs(m data.Matrix, scaling *Scaling) Inputs {
	sparse, ok := m.(*data.Sparse)
	if !ok {
		dense := m.(*data.Dense)
		return DenseInputs(dense.Values, dense.Cols, scaling)
	}
	if scaling != nil {
		sparse = scaleSparse(sparse, scaling)
	}
	return Inputs{Rows: sparse.Rows, Cols: sparse.Cols, sparse: sparse, meanTermCount: len(sparse.Values)/max(sparse.Rows, 1) + 1}
}

func scaleSparse(m *data.Sparse, scaling *Scaling) *data.Sparse {
	scaled := *m
	scaled.Values = hugepage.Make[float32](len(m.Values), len(m.Values))
	for i, x := range m.Values {
		scaled.Values[i] = scaling.scaleCell(m.Index[i], x)
	}
	return &scaled
}

// DenseInputs is NewInputs for row-major values with cols cells in each row.
func DenseInputs(values []float32, cols int, scaling *Scaling) Inputs {
	return Inputs{Rows: len(values) / cols, Cols: scaling.Width(cols), dense: values, cellCount: cols, scaling: scaling}
}

// WithRows returns other rows under the same scaling, given as RawRow or SparseRow returns them. It panics for mixed rows.
func (in *Inputs) WithRows(values []float32, index []int32, start []int) Inputs {
	if in.mixed != nil {
		panic("dataset: WithRows requires dense or sparse rows, got mixed rows")
	}
	var other Inputs
	if in.sparse == nil {
		other = DenseInputs(values, in.cellCount, in.scaling)
	} else {
		matrix := &data.Sparse{Rows: len(start) - 1, Cols: in.sparse.Cols, Start: start, Index: index, Values: values}
		other = NewInputs(matrix, nil)
	}
	other.SetScaling(in.partial)
	return other
}

// SetScaling replaces the scaling of the dense cells, unless scaling is nil. Sparse rows take only a partial one.
func (in *Inputs) SetScaling(scaling *Scaling) {
	switch {
	case scaling == nil:
	case scaling.Partial:
		in.Cols = scaling.Width(0)
		in.partial = scaling
	default:
		in.Cols += scaling.Width(in.cellCount) - in.scaling.Width(in.cellCount)
		in.scaling = scaling
	}
}

// Layout returns how a row's inputs are divided among the three parts of a Batch.
func (in *Inputs) Layout() Layout {
	switch {
	case in.partial != nil:
		return Layout{NumericCount: len(in.partial.Source), SparseCount: len(in.partial.otherCells)}
	case in.sparse != nil:
		return Layout{SparseCount: in.Cols}
	case in.mixed != nil:
		layout := in.mixed.layout
		layout.NumericCount = in.scaling.Width(in.cellCount)
		return layout
	}
	return Layout{NumericCount: in.Cols}
}

// IsSparse reports whether the rows are entirely sparse, so that SparseRow returns all of a row.
func (in *Inputs) IsSparse() bool { return in.sparse != nil && in.partial == nil }

// HasKernelLayout reports whether RawRow returns a vector that kernels can read without scaling or padding.
func (in *Inputs) HasKernelLayout() bool {
	return in.scaling == nil && in.cellCount%simd.Panel == 0 && in.mixed == nil && in.partial == nil
}

// TermsPerRow returns the mean number of values that a row stores.
func (in *Inputs) TermsPerRow() int {
	switch {
	case in.sparse != nil && in.partial != nil:
		return len(in.partial.Source) + in.meanTermCount
	case in.sparse != nil:
		return in.meanTermCount
	case in.mixed != nil:
		layout := in.Layout()
		return layout.NumericCount + layout.CategoryCount + in.mixed.sparse.meanTermCount
	}
	return in.Cols
}

// Density estimates the fraction of the inputs that is not zero.
func (in *Inputs) Density() float64 {
	const sampleSize = 32
	reader := NewRowReader(in.Cols)
	termCount := 0
	for i := range sampleSize {
		termCount += len(reader.Next(in, []int32{int32(i * in.Rows / sampleSize)}).Index)
	}
	return float64(termCount) / sampleSize / float64(in.Cols)
}

// RawRow returns the dense cells of a row, before scaling.
func (in *Inputs) RawRow(row int32) []float32 { return in.dense[int(row)*in.cellCount:][:in.cellCount] }

// GetCell returns one cell of RawRow, or of SparseRow if the rows are stored sparsely.
func (in *Inputs) GetCell(row, cell int32) float32 {
	if in.sparse == nil {
		return in.RawRow(row)[cell]
	}
	terms := in.SparseRow(row)
	if i, found := slices.BinarySearch(terms.Index, cell); found {
		return terms.Values[i]
	}
	return 0
}

// GetPrefetchRow returns the dense cells to prefetch while the first row of queue is read.
func (in *Inputs) GetPrefetchRow(queue []int32) []float32 {
	return in.RawRow(queue[min(prefetchDistance, len(queue)-1)])
}

// Gather fills dst [rowCount, Cols] with the first rowCount rows of queue. It expands categories and sparse terms.
func (in *Inputs) Gather(dst *simd.Matrix, queue []int32) {
	switch {
	case in.partial != nil:
		in.gatherPartialExpanded(dst, queue)
	case in.sparse == nil && in.mixed == nil:
		in.gatherNumeric(dst, queue)
	default:
		in.gatherExpanded(dst, queue)
	}
}

// gatherNumeric fills dst [rowCount, NumericCount] with the scaled dense cells of the first rowCount rows of queue.
func (in *Inputs) gatherNumeric(dst *simd.Matrix, queue []int32) {
	s := in.scaling
	for i, row := range queue[:dst.Rows] {
		if s == nil || s.Source == nil {
			dst.SetRow(i, in.RawRow(row), in.GetPrefetchRow(queue[i:]))
		} else {
			simd.Prefetch(in.GetPrefetchRow(queue[i:]))
			s.copySourceCells(dst, i, in.RawRow(row))
		}
	}
	if s != nil {
		simd.Standardize(dst, &s.fill, &s.shift, &s.scale, &s.limit)
	}
}

// SparseRow returns one row of sparse inputs, which must not be modified.
func (in *Inputs) SparseRow(row int32) simd.Row {
	values, index := in.sparse.Row(int(row))
	return simd.Row{Values: values, Index: index}
}

// NextSparse returns the first row of queue, and prefetches a later one.
func (in *Inputs) NextSparse(queue []int32) simd.Row {
	s := in.sparse
	if len(queue) > 2*prefetchDistance {
		start := s.Start[queue[prefetchDistance]]
		simd.PrefetchRow(&s.Start[queue[2*prefetchDistance]], s.Values[start:], s.Index[start:], in.meanTermCount)
	}
	from, to := s.Start[queue[0]], s.Start[queue[0]+1]
	return simd.Row{Values: s.Values[from:to], Index: s.Index[from:to]}
}

// SelectRows returns a scaled copy of some rows, which is sparse if IsSparse and otherwise dense.
func (in *Inputs) SelectRows(rows []int32) data.Matrix {
	if in.IsSparse() {
		m := &data.Sparse{Rows: len(rows), Cols: in.Cols, Start: make([]int, 1, len(rows)+1)}
		for _, row := range rows {
			x := in.SparseRow(row)
			m.Values = append(m.Values, x.Values...)
			m.Index = append(m.Index, x.Index...)
			m.Start = append(m.Start, len(m.Values))
		}
		return m
	}
	m := &data.Dense{Rows: len(rows), Cols: in.Cols, Values: make([]float32, 0, len(rows)*in.Cols)}
	x := simd.Packed(1, in.Cols).New()
	for i := range rows {
		in.Gather(&x, rows[i:])
		m.Values = x.AppendRow(m.Values, 0)
	}
	return m
}
