package preprocess

import "github.com/percept/percept/data"

// bytesPerInput is the size of a float32.
const bytesPerInput = 4

// A sizeEstimate approximates the inputs of one row.
type sizeEstimate struct {
	width        float64
	meanNonZeros float64
}

// EstimateEncodedSize returns the approximate size in bytes of a table's inputs, without learning an encoder.
func EstimateEncodedSize(table *data.Table) int64 {
	var estimate sizeEstimate
	for _, column := range table.Columns {
		if kind := findKindForType(column.Type); kind != nil {
			kind.addSizeEstimate(&estimate, column)
		}
	}
	valuesPerRow := estimate.width
	if estimate.meanNonZeros < sparseDensity*estimate.width {
		valuesPerRow = 3 * estimate.meanNonZeros // an index, a value and a scaled copy of the value
	}
	return int64(bytesPerInput * valuesPerRow * float64(table.Rows()))
}
