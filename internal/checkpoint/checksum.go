package checkpoint

import (
	"encoding/binary"
	"hash/crc32"
	"math"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/statecodec"
)

// ComputeChecksum returns the CRC-32C of rowSelections and of the names and values of columns.
// It does not depend on the format of the file that they were read from.
func ComputeChecksum(columns []*data.Column, rowSelections ...[]int) uint32 {
	const flushThreshold = 1 << 14 // bytes
	table := crc32.MakeTable(crc32.Castagnoli)
	var checksum uint32
	buffer := JSON(rowSelections)
	for _, column := range columns {
		buffer = append(buffer, column.Name...)
		for row := range column.Len() {
			buffer = appendCell(buffer, column, row)
			if len(buffer) > flushThreshold {
				checksum = crc32.Update(checksum, table, buffer)
				buffer = buffer[:0]
			}
		}
	}
	return crc32.Update(checksum, table, buffer)
}

// appendCell appends the value of column in row to dst, followed by a zero byte.
func appendCell(dst []byte, column *data.Column, row int) []byte {
	switch {
	case column.Type == data.Vector && !column.Missing(row):
		values, indices := column.Matrix().Row(row)
		dst = append(dst, statecodec.AsBytes(values)...)
		dst = append(dst, statecodec.AsBytes(indices)...)
	case column.Levels() != nil:
		dst = append(dst, column.String(row)...)
	default:
		if value := column.Number(row); !math.IsNaN(value) {
			dst = binary.LittleEndian.AppendUint64(dst, math.Float64bits(value))
		}
	}
	return append(dst, 0)
}
