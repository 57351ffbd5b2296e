package linear

import (
	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/simd"
)

// maxCachedGramValues limits the cached rows of the Gram matrix to 128 MB.
const maxCachedGramValues = 32 << 20

// dual is the form with one weight for each training row.
// It maintains the score of every row, so that only an update needs the Gram matrix.
type dual struct {
	layer        *layer
	inputs       *dataset.Inputs
	gram         *Gram
	reader       *dataset.RowReader
	rowScores    []simd.Matrix   // for each unit, the [1, rowCount] scores without the bias
	gramCache    []cachedGramRow // direct-mapped: row i uses entry i % len(gramCache)
	rowIndices   []int32         // rowIndices[0] is the current row
	updateCounts []float32       // the number of updates that each row has caused
}

type cachedGramRow struct {
	row    int32
	values simd.Matrix // Data is nil if the entry is empty
}

func newDual(inputs *dataset.Inputs, parameters *layer, kernel Kernel) *dual {
	d := &dual{
		layer:        parameters,
		inputs:       inputs,
		gram:         NewGram(inputs, kernel),
		reader:       dataset.NewRowReader(inputs.Cols),
		gramCache:    make([]cachedGramRow, min(max(maxCachedGramValues/inputs.Rows, 1), inputs.Rows)),
		updateCounts: make([]float32, inputs.Rows),
	}
	for range parameters.biases {
		d.rowScores = append(d.rowScores, simd.Packed(1, inputs.Rows).New())
	}
	return d
}

func (d *dual) computeScores(scores []float32, rowIndices []int32) {
	d.rowIndices = rowIndices
	for unit := range scores {
		scores[unit] = d.rowScores[unit].Data[rowIndices[0]] + d.layer.biases[unit]
	}
}

func (d *dual) addCurrentRow(dst *layer, unit int, factor float32) {
	row := d.rowIndices[0]
	*dst.weights.At(unit, int(row)) += factor
	dst.biases[unit] += factor
	if dst == d.layer {
		d.updateCounts[row]++
		simd.AddScaled(&d.rowScores[unit], d.getGramRow(), factor)
	}
}

// getGramRow returns the kernel values between the current row and every row.
func (d *dual) getGramRow() *simd.Matrix {
	row := d.rowIndices[0]
	entry := &d.gramCache[int(row)%len(d.gramCache)]
	if entry.values.Data == nil {
		entry.values = simd.Packed(1, d.inputs.Rows).New()
	} else if entry.row == row {
		return &entry.values
	}
	x := d.reader.Next(d.inputs, d.rowIndices[:1])
	d.gram.Row(&entry.values, x)
	entry.row = row
	return &entry.values
}

// SetSupportWeights initializes a new dual learner with the weights of a KernelMachine,
// whose support rows must be the last rows of the learner's dataset.
func (l *Learner) SetSupportWeights(weights []float32) {
	d := l.form.(*dual)
	unitCount := len(l.Scores)
	supportCount := len(weights)/unitCount - 1
	for i := range supportCount {
		d.rowIndices = []int32{int32(d.inputs.Rows - supportCount + i)}
		for unit := range unitCount {
			if weight := weights[unit*supportCount+i]; weight != 0 {
				d.addCurrentRow(l.layer, unit, weight)
			}
		}
	}
	copy(l.layer.biases, weights[unitCount*supportCount:])
}

// GetUpdateCounts returns the number of unit updates that each row has caused in a dual learner.
func (l *Learner) GetUpdateCounts() []float32 { return l.form.(*dual).updateCounts }

// ToPrimalWeights converts dualWeights over inputs to primal weights, w = Σ α·t·x. Both have the layout of AppendWeights.
func ToPrimalWeights(inputs *dataset.Inputs, unitCount int, dualWeights []float32) []float32 {
	sums := make([]float64, unitCount*inputs.Cols)
	reader := dataset.NewRowReader(inputs.Cols)
	for _, row := range findSupportRows(inputs.Rows, unitCount, dualWeights) {
		x := reader.Next(inputs, []int32{row})
		for unit := range unitCount {
			for i, column := range x.Index {
				sums[unit*inputs.Cols+int(column)] += float64(dualWeights[unit*inputs.Rows+int(row)]) * float64(x.Values[i])
			}
		}
	}
	primalWeights := make([]float32, len(sums))
	for i, sum := range sums {
		primalWeights[i] = float32(sum)
	}
	return append(primalWeights, dualWeights[unitCount*inputs.Rows:]...)
}

// findSupportRows returns the rows that have a nonzero dual weight in any unit.
func findSupportRows(rowCount, unitCount int, dualWeights []float32) (supportRows []int32) {
	for row := range rowCount {
		for unit := range unitCount {
			if dualWeights[unit*rowCount+row] != 0 {
				supportRows = append(supportRows, int32(row))
				break
			}
		}
	}
	return supportRows
}
