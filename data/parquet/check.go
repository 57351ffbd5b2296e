package parquet

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"sync/atomic"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/percept/percept/internal/read/input"
)

var errPageSize = errors.New("a page is not of the size that it claims")

// checkFooter passes over a file's metadata, since the library allocates whatever its lists claim.
func checkFooter(file *io.SectionReader) error {
	var tail [8]byte // the footer's size, and PAR1
	if _, err := file.ReadAt(tail[:], file.Size()-8); err != nil || string(tail[4:]) != "PAR1" {
		return errors.New("it does not end with its metadata")
	}
	size := min(int64(binary.LittleEndian.Uint32(tail[:])), file.Size()-8)
	footer := make([]byte, size)
	if _, err := file.ReadAt(footer, file.Size()-8-size); err != nil {
		return err
	}
	return thrift.NewDecoder(new(thrift.CompactProtocol).NewReaderFromBytes(footer)).Decode(new(struct{}))
}

// A budget limits the bytes that the columns of a file may decode to, together.
type budget struct {
	limit int64
	spent atomic.Int64
}

func (b *budget) spend(size int64) error {
	if b.spent.Add(size) > b.limit {
		return input.TooLarge(b.limit)
	}
	return nil
}

// A checker validates the sizes that pages claim, because the library allocates them.
type checker struct {
	packed []byte
}

// check charges the pages of a column chunk to decoded.
func (c *checker) check(file *io.SectionReader, chunk *format.ColumnMetaData, column *parquet.Column, decoded *budget) error {
	offset := cmp.Or(chunk.DictionaryPageOffset, chunk.DataPageOffset)
	for end := min(offset+chunk.TotalCompressedSize, file.Size()); offset < end; {
		header, headerSize, err := c.header(file, offset, end)
		if err != nil {
			return err
		}
		body := io.NewSectionReader(file, offset+headerSize, int64(header.CompressedPageSize))
		offset += headerSize + body.Size()
		if header.CompressedPageSize < 0 || offset > end {
			return errPageSize
		}
		if err := c.checkPage(&header, body, chunk, column, decoded); err != nil {
			return err
		}
	}
	return nil
}

func (c *checker) checkPage(
	header *format.PageHeader, body *io.SectionReader, chunk *format.ColumnMetaData, column *parquet.Column, decoded *budget,
) error {
	size := int64(header.UncompressedPageSize)
	encoding, valueCount, maxValueCount := header.DataPageHeader.V.Encoding, header.DataPageHeader.V.NumValues, chunk.NumValues
	switch header.Type {
	case format.DataPageV2:
		encoding, valueCount = header.DataPageHeaderV2.V.Encoding, header.DataPageHeaderV2.V.NumValues
	case format.DictionaryPage:
		encoding, valueCount = header.DictionaryPageHeader.V.Encoding, header.DictionaryPageHeader.V.NumValues
		maxValueCount = max(8*size, 1)
	}
	if size < 0 || valueCount < 0 || int64(valueCount) > maxValueCount {
		return errPageSize
	}
	//nolint:staticcheck // older files use PlainDictionary
	isIndices := header.Type != format.DictionaryPage && (encoding == format.RLEDictionary || encoding == format.PlainDictionary)
	if column.Type().Kind() == parquet.FixedLenByteArray && !isIndices {
		size = max(size, int64(valueCount)*int64(column.Type().Length()))
	}
	if err := decoded.spend(size); err != nil || !isDeltaEncoding(encoding) {
		return err
	}
	if err := c.load(body); err != nil {
		return err
	}
	values, err := extractValues(header, c.packed, chunk.Codec, column)
	if err != nil {
		return err
	}
	return checkDeltaValues(values, encoding, int64(valueCount), decoded)
}

// extractValues returns the body of a page, decompressed and without its levels.
// It panics if their lengths are out of range, and guard recovers.
func extractValues(
	header *format.PageHeader, body []byte, codec format.CompressionCodec, column *parquet.Column,
) ([]byte, error) {
	if v2 := header.DataPageHeaderV2.V; header.Type == format.DataPageV2 {
		body = body[v2.RepetitionLevelsByteLength:][v2.DefinitionLevelsByteLength:]
		if v2.IsCompressed.Valid && !v2.IsCompressed.V || len(body) == 0 {
			return body, nil
		}
	}
	body, err := decompress(codec, body, int(header.UncompressedPageSize))
	for _, maxLevel := range []int{column.MaxRepetitionLevel(), column.MaxDefinitionLevel()} {
		if err == nil && header.Type == format.DataPage && maxLevel > 0 {
			body = body[4:][binary.LittleEndian.Uint32(body):]
		}
	}
	return body, err
}

// header returns the header of a page, and its size.
func (c *checker) header(file io.ReaderAt, at, end int64) (h format.PageHeader, size int64, err error) {
	const usual, largest = 256, 16 << 20 // its statistics may hold whole values
	for window := int64(usual); ; window *= 16 {
		if err := c.load(io.NewSectionReader(file, at, min(window, end-at))); err != nil {
			return h, 0, err
		}
		reader := new(thrift.CompactProtocol).NewReaderFromBytes(c.packed)
		if err = thrift.NewDecoder(reader).Decode(&h); err == nil || window >= min(largest, end-at) {
			return h, int64(reader.BytesRead()), err
		}
	}
}

func (c *checker) load(section *io.SectionReader) error {
	c.packed = slices.Grow(c.packed[:0], int(section.Size()))[:section.Size()]
	_, err := io.ReadFull(section, c.packed)
	return err
}

// decompress returns what packed decompresses to, and allocates little more than maxSize bytes.
func decompress(codec format.CompressionCodec, packed []byte, maxSize int) (_ []byte, err error) {
	var stream io.Reader = bytes.NewReader(packed)
	switch codec {
	case format.Brotli:
		stream = brotli.NewReader(stream)
	case format.Gzip:
		stream, err = gzip.NewReader(stream)
	case format.Zstd: // on one thread the decoder starts no goroutines, and so needs no closing
		stream, err = zstd.NewReader(stream, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(128<<20))
	case format.Snappy:
		if size, err := snappy.DecodedLen(packed); err != nil || size > maxSize {
			return nil, errPageSize
		}
		fallthrough
	default: // LZ4 expands at most 255 times
		return parquet.LookupCompressionCodec(codec).Decode(make([]byte, maxSize), packed)
	}
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(stream, int64(maxSize)))
}
