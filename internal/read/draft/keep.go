package draft

import "github.com/percept/percept/internal/statecodec"

// Keep encodes or decodes the list.
func (n *Numbers) Keep(t *statecodec.Codec) {
	kind := int(n.form)
	t.Ints(&kind, &n.places, &n.missing)
	if t.IsDecoding() {
		n.form = form(kind)
	}
	t.Float64s(&n.low, &n.high)
	switch n.form {
	case byteUnits:
		statecodec.RawSlice(t, &n.bytes)
	case shortUnits:
		statecodec.RawSlice(t, &n.short)
	case longUnits:
		statecodec.RawSlice(t, &n.long)
	default:
		statecodec.RawSlice(t, &n.floats)
	}
}

// Keep encodes or decodes the origins.
func (runs *Origins) Keep(t *statecodec.Codec) {
	statecodec.SliceLength(t, (*[]run)(runs))
	for i := range *runs {
		r := &(*runs)[i]
		t.Strings(&r.first.File)
		t.Bools(&r.first.ByRow)
		t.Ints(&r.first.Line, &r.row, &r.step)
	}
}

// Keep encodes or decodes the matrix.
func (v *Vectors) Keep(t *statecodec.Codec) {
	t.Ints(&v.Width)
	statecodec.RawSlice(t, &v.Cells)
	statecodec.RawSlice(t, &v.Start)
	statecodec.RawSlice(t, &v.Index)
}
