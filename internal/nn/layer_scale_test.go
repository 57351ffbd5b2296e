package nn

import (
	"fmt"
	"math/rand/v2"

	"github.com/percept/percept/internal/blas"
	"github.com/percept/percept/internal/simd"
)

// ScaleKind is a layer kind that exists only in tests. It shows that a layer needs one file and one registry entry.
const ScaleKind LayerKind = "test-scale"

func init() { layerRegistry[ScaleKind] = newScaleLayer }

// A scaleLayer computes z [rows, units] = x [rows, units] ⊙ scale [1, units].
type scaleLayer struct{ scale simd.Matrix }

func newScaleLayer(spec LayerSpec, inputCount int, _ bool) (Layer, error) {
	if spec.Units != inputCount {
		return nil, fmt.Errorf("units must equal the input count %d, got %d", inputCount, spec.Units)
	}
	return &scaleLayer{scale: simd.Packed(1, inputCount)}, nil
}

func (l *scaleLayer) Parameters() []Parameter {
	return []Parameter{{Name: "scale", Value: &l.scale, IsVector: true, L1: true, LearningRateScale: 0.5}}
}

func (l *scaleLayer) Initialize(*rand.Rand) {
	for unit := range l.scale.Cols {
		*l.scale.At(0, unit) = 1
	}
}

func (l *scaleLayer) Forward(w *Workspace, rows Range, _ *blas.BF16Workspace) {
	l.multiply(&w.Output, &w.Input.Numeric, rows)
}

func (l *scaleLayer) BackwardInput(w *Workspace, rows Range, _ *blas.BF16Workspace) {
	l.multiply(&w.InputGradient, &w.OutputGradient, rows)
}

func (l *scaleLayer) ComputeGradient(w *Workspace, rows Range, _ *blas.BF16Workspace, tile *GradientTile) {
	if !tile.Accumulate {
		tile.Gradient.Clear()
	}
	for row := rows.From; row < rows.To; row++ {
		for col := range tile.Gradient.Cols {
			*tile.Gradient.At(0, col) += *w.Input.Numeric.At(row, tile.Col+col) * *w.OutputGradient.At(row, tile.Col+col)
		}
	}
}

func (l *scaleLayer) multiply(dst, src *simd.Matrix, rows Range) {
	for row := rows.From; row < rows.To; row++ {
		for unit := range l.scale.Cols {
			*dst.At(row, unit) = *src.At(row, unit) * *l.scale.At(0, unit)
		}
	}
}
