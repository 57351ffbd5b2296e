package simd

// Panel is the width of a matrix's column panels: one cache line of floats.
const Panel = 16

// A Matrix is stored as panels of 16 columns, each holding its rows one after another.
// Every kernel reads this layout directly, on every CPU, so nothing is ever packed.
// The last panel is padded to full width, and kernels compute on the padding too.
type Matrix struct {
	Data       []float32
	Rows, Cols int
	Stride     int // floats from one panel to the next
}

// Padded rounds n up to a whole number of panels.
func Padded(n int) int { return (n + Panel - 1) &^ (Panel - 1) }

// Blocked returns the shape of a matrix whose rows are padded too, so that whole blocks can be
// transposed. A gap follows each panel, so that a row's lines fall in different cache sets.
func Blocked(rows, cols int) Matrix {
	return Matrix{Rows: rows, Cols: cols, Stride: (Padded(rows) + Panel/2) * Panel}
}

// Packed returns the shape of a matrix without gaps. With one row, it is a plain vector.
func Packed(rows, cols int) Matrix { return Matrix{Rows: rows, Cols: cols, Stride: rows * Panel} }

// New returns a matrix of zeros with m's shape.
func (m Matrix) New() Matrix {
	m.Data = make([]float32, m.Size())
	return m
}

// Vector returns a copy of values as a matrix of one row.
func Vector(values []float32) Matrix {
	m := Packed(1, len(values)).New()
	copy(m.Data, values)
	return m
}

// Panels returns the number of panels.
func (m *Matrix) Panels() int { return Padded(m.Cols) / Panel }

// Size returns the number of floats that the matrix needs.
func (m *Matrix) Size() int { return m.Panels() * m.Stride }

// At returns a pointer to one cell.
func (m *Matrix) At(row, col int) *float32 {
	return &m.Data[int(uint(col)/Panel)*m.Stride+row*Panel+col&(Panel-1)]
}

// Line returns the part of a row that lies in one panel.
func (m *Matrix) Line(row, panel int) *[Panel]float32 {
	return (*[Panel]float32)(m.Data[panel*m.Stride+row*Panel:])
}

// View returns a block that shares m's storage. col is a multiple of Panel.
func (m *Matrix) View(row, col, rows, cols int) Matrix {
	return Matrix{m.Data[int(uint(col)/Panel)*m.Stride+row*Panel:], rows, cols, m.Stride}
}

// RowRange returns a view of rows from to to-1.
func (m *Matrix) RowRange(from, to int) Matrix {
	return Matrix{m.Data[from*Panel:], to - from, m.Cols, m.Stride}
}

// Clear sets every cell to 0.
func (m *Matrix) Clear() {
	for p := range m.Panels() {
		clear(m.Data[p*m.Stride:][:m.Rows*Panel])
	}
}

// SetRow fills a row from values, and starts fetching next, a row as long that is needed soon.
func (m *Matrix) SetRow(row int, values, next []float32) {
	whole := len(values) / Panel
	copyLines(m, row, &values[0], &next[0], whole)
	if rest := values[whole*Panel:]; len(rest) > 0 {
		copy(m.Line(row, whole)[:], rest)
	}
}

// AppendRow appends a row's cells to dst.
func (m *Matrix) AppendRow(dst []float32, row int) []float32 {
	for p := range m.Panels() {
		dst = append(dst, m.Line(row, p)[:min(Panel, m.Cols-p*Panel)]...)
	}
	return dst
}
