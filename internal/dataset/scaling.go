package dataset

import (
	"errors"
	"slices"

	"github.com/percept/percept/internal/simd"
)

// A Scaling makes inputs from a row's cells as it is fed, so that a large matrix is never copied.
// Input i is (x - Shift[i])·Scale[i], kept within ±Limit[i], where Fill[i] replaces a missing x.
type Scaling struct {
	// Source is the cell that each input reads. Without it, input i reads cell i.
	Source []int32   `json:"source,omitempty"`
	Fill   []float32 `json:"fill"`
	Shift  []float32 `json:"shift"`
	Scale  []float32 `json:"scale"`
	Limit  []float32 `json:"limit"`

	// Partial makes the cells that Source omits follow as sparse inputs. Such a scaling applies after that of the
	// encoder, where any other replaces it. Source must be ascending.
	Partial bool `json:"partial,omitempty"`

	fill, shift, scale, limit simd.Matrix
	routes                    []cellRoute // of each cell, if Partial
	otherCells                []int32
}

// Add appends an input.
func (s *Scaling) Add(fill, shift, scale, limit float32) {
	s.Fill = append(s.Fill, fill)
	s.Shift = append(s.Shift, shift)
	s.Scale = append(s.Scale, scale)
	s.Limit = append(s.Limit, limit)
}

// Prepare checks that the scaling suits raw rows of the given length, and makes it ready for use.
// A nil Scaling, which changes nothing, always does.
func (s *Scaling) Prepare(cells int) error {
	if s == nil {
		return nil
	}
	n := cells
	if s.Source != nil || s.Partial {
		n = len(s.Source)
	}
	if n == 0 || len(s.Fill) != n || len(s.Shift) != n || len(s.Scale) != n || len(s.Limit) != n ||
		slices.ContainsFunc(s.Source, func(cell int32) bool { return cell < 0 || int(cell) >= cells }) ||
		s.Partial && !s.prepareRoutes(cells) {
		return errors.New("a scaling does not fit its inputs")
	}
	s.fill, s.shift, s.scale, s.limit = simd.Vector(s.Fill), simd.Vector(s.Shift), simd.Vector(s.Scale), simd.Vector(s.Limit)
	return nil
}

// Width returns the number of inputs for raw rows of the given length. The scaling must be prepared.
func (s *Scaling) Width(cells int) int {
	if s == nil || s.Source == nil {
		return cells
	}
	return len(s.Source) + len(s.otherCells)
}

// copySourceCells fills a row of dst with the cells that Source lists.
func (s *Scaling) copySourceCells(dst *simd.Matrix, row int, cells []float32) {
	for first := 0; first < len(s.Source); first += simd.Panel {
		line := dst.Line(row, first/simd.Panel)
		for i, cell := range s.Source[first:min(first+simd.Panel, len(s.Source))] {
			line[i%simd.Panel] = cells[cell]
		}
	}
}
