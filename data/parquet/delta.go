package parquet

import (
	"encoding/binary"
	"errors"

	"github.com/parquet-go/parquet-go/encoding/delta"
	"github.com/parquet-go/parquet-go/format"
)

var errDeltaStream = errors.New("a delta-encoded page is cut, or has more values than its header")

func isDeltaEncoding(encoding format.Encoding) bool {
	return encoding == format.DeltaBinaryPacked || encoding == format.DeltaLengthByteArray || encoding == format.DeltaByteArray
}

// checkDeltaValues bounds what the library allocates for a page's values, where 2 bytes can encode 65,536 of them.
func checkDeltaValues(encoded []byte, encoding format.Encoding, valueCount int64, decoded *budget) error {
	if len(encoded) == 0 {
		return nil
	}
	length, err := measureDeltaStream(encoded, valueCount)
	if err != nil || encoding != format.DeltaByteArray {
		return err
	}
	// The first stream has the lengths of the prefixes that values repeat, and the second those of the suffixes.
	if _, err := measureDeltaStream(encoded[length:], valueCount); err != nil {
		return err
	}
	prefixLengths, err := new(delta.BinaryPackedEncoding).DecodeInt32(nil, encoded)
	if err != nil {
		return err
	}
	var total int64
	for _, prefixLength := range prefixLengths {
		total += int64(max(prefixLength, 0))
	}
	return decoded.spend(total)
}

// measureDeltaStream returns the length in bytes of the DELTA_BINARY_PACKED stream that encoded
// starts with, or an error if it has more than maxValueCount values.
func measureDeltaStream(encoded []byte, maxValueCount int64) (int, error) {
	const maxBlockSize = 1 << 16 // the library's limit
	offset := 0
	isValid := true
	readVarint := func() uint64 {
		value, length := binary.Uvarint(encoded[min(offset, len(encoded)):])
		isValid = isValid && length > 0
		offset += max(length, 0)
		return value
	}
	blockSize := readVarint()
	miniblockCount := readVarint()
	valueCount := readVarint()
	readVarint() // the first value
	hasValidBlocks := blockSize <= maxBlockSize && miniblockCount > 0 && miniblockCount <= blockSize
	if !isValid || !hasValidBlocks || valueCount > uint64(maxValueCount) {
		return 0, errDeltaStream
	}
	miniblockSize := int(blockSize / miniblockCount)
	for remaining := int(valueCount) - 1; remaining > 0; {
		readVarint() // the minimum delta
		if !isValid || offset+int(miniblockCount) > len(encoded) {
			return 0, errDeltaStream
		}
		bitWidths := encoded[offset:][:miniblockCount]
		offset += len(bitWidths)
		for i := 0; i < len(bitWidths) && remaining > 0; i++ {
			offset += miniblockSize * int(bitWidths[i]) / 8
			remaining -= miniblockSize
		}
	}
	return min(offset, len(encoded)), nil
}
