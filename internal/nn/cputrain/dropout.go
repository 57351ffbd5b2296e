package cputrain

import (
	"math/rand/v2"
	"slices"

	"github.com/percept/percept/internal/nn"
	"github.com/percept/percept/internal/simd"
)

// dropout zeroes each input of a layer with probability rate, and scales the others by 1/(1-rate). A nil one does nothing.
// A mask is a window on a small periodic table, so a step draws one random number for each
// layer, and a row has the same mask on any thread.
type dropout struct {
	tables      [][]float32 // by layer; nil where the rate is 0
	maskOffsets []int       // by layer: where this step's mask starts in the table
	batchOffset int         // index in the batch of the chunk's first row
	source      *rand.PCG
	random      *rand.Rand
}

const (
	maskPeriod = 4093
	maskStride = 37*simd.Panel + 5 // so that neither rows nor panels have aligned masks
)

func newDropout(config nn.TrainConfig, net *nn.Network, rowCount int) *dropout {
	if !usesDropout(config) {
		return nil
	}
	specs := net.Specs()
	d := &dropout{
		tables: make([][]float32, len(specs)), maskOffsets: make([]int, len(specs)), source: rand.NewPCG(config.Seed, maskPeriod),
	}
	d.random = rand.New(d.source)
	d.tables[0] = d.newTable(config.InputDropout, rowCount, net.InputCount())
	for i, spec := range specs[:len(specs)-1] {
		// The backward pass reads the masked outputs, which give the right derivative only for ReLU.
		if spec.Activation == nn.ReLU {
			d.tables[i+1] = d.newTable(config.Dropout, rowCount, spec.Units)
		}
	}
	return d
}

func usesDropout(config nn.TrainConfig) bool { return config.InputDropout != 0 || config.Dropout != 0 }

// newTable returns a table in which a mask [rowCount, colCount] can start anywhere in the first period.
func (d *dropout) newTable(rate float64, rowCount, colCount int) []float32 {
	if rate == 0 {
		return nil
	}
	period := make([]float32, maskPeriod)
	keptCount := max(int((1-rate)*maskPeriod), 1)
	for _, index := range d.random.Perm(maskPeriod)[:keptCount] {
		period[index] = maskPeriod / float32(keptCount)
	}
	maskLength := rowCount*simd.Panel + (colCount/simd.Panel+1)*maskStride
	return slices.Repeat(period, maskLength/maskPeriod+2)
}

// beginChunk selects the chunk that starts at row batchOffset of its batch. A new batch gets new masks.
func (d *dropout) beginChunk(batchOffset int) {
	if d == nil {
		return
	}
	d.batchOffset = batchOffset
	if batchOffset == 0 {
		for i := range d.maskOffsets {
			d.maskOffsets[i] = d.random.IntN(maskPeriod)
		}
	}
}

// apply masks some rows of m [chunk rows, inputs], which is a layer's input or the gradient of that.
func (d *dropout) apply(layerIndex int, m *simd.Matrix, rows nn.Range) {
	if d != nil {
		d.multiplyByMask(layerIndex, m, rows)
	}
}

func (d *dropout) multiplyByMask(layerIndex int, m *simd.Matrix, rows nn.Range) {
	table := d.tables[layerIndex]
	if table == nil || m.Cols == 0 {
		return
	}
	offset := (d.maskOffsets[layerIndex] + (d.batchOffset+rows.From)*simd.Panel) % maskPeriod
	mask := simd.Matrix{Data: table[offset:], Stride: maskStride}
	view := rows.Of(m)
	simd.Multiply(&view, &mask)
}
