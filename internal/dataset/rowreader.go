package dataset

import "github.com/percept/percept/internal/simd"

// A RowReader reads one row at a time as its non-zero terms, however the inputs are stored.
type RowReader struct {
	dense       simd.Matrix // [1, cols]
	terms       simd.Row    // owns its buffers
	storedTerms simd.Row    // a view of sparse inputs
	otherTerms  [1]simd.Row // under a partial scaling
}

// NewRowReader returns a reader for rows of cols inputs.
func NewRowReader(cols int) *RowReader {
	return &RowReader{dense: simd.Packed(1, cols).New(), terms: simd.NewRow(cols)}
}

// Next returns the non-zero terms of the first row of queue. They are valid until the next call.
func (r *RowReader) Next(in *Inputs, queue []int32) *simd.Row {
	switch {
	case in.partial != nil:
		r.readPartial(in, queue)
	case in.sparse != nil:
		r.storedTerms = in.NextSparse(queue)
		return &r.storedTerms
	case in.mixed != nil:
		r.readMixed(in, queue)
	default:
		in.gatherNumeric(&r.dense, queue)
		r.terms.Compress(&r.dense)
	}
	return &r.terms
}

func (r *RowReader) readMixed(in *Inputs, queue []int32) {
	layout := in.Layout()
	numeric := r.dense.View(0, 0, 1, layout.NumericCount)
	if layout.NumericCount > 0 {
		clear(numeric.Line(0, numeric.Panels()-1)[:]) // Compress needs zero padding, and a wider row may have been read
		in.gatherNumeric(&numeric, queue)
	}
	r.terms.Compress(&numeric)
	for _, index := range in.getCategoryIndices(queue[0]) {
		r.terms.Values = append(r.terms.Values, 1)
		r.terms.Index = append(r.terms.Index, int32(layout.CategoryOffset())+index)
	}
	sparse := in.getSparseTerms(queue[0])
	r.terms.Values = append(r.terms.Values, sparse.Values...)
	for _, index := range sparse.Index {
		r.terms.Index = append(r.terms.Index, int32(layout.SparseOffset())+index)
	}
}
