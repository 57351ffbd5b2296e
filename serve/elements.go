package serve

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"math"

	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/internal/read/input"
	"github.com/percept/percept/internal/read/jsondoc"
)

// An elementReader reads the elements of one tensor of a request.
type elementReader interface {
	// all yields the bytes of each element.
	all() iter.Seq2[[]byte, error]
	// toCell converts an element to the value of a record, and toNumber to a component of a vector.
	toCell(element []byte) (any, bool)
	toNumber(element []byte) (float32, bool)
}

// collectElements converts exactly count elements, which take byteCount bytes of the request.
func collectElements[T any](reader elementReader, count, byteCount int, convert func([]byte) (T, bool)) ([]T, error) {
	values := make([]T, 0, min(count, byteCount))
	for element, err := range reader.all() {
		if err != nil {
			return nil, err
		}
		if len(values) == count {
			return nil, newElementCountError(count)
		}
		value, ok := convert(element)
		if !ok {
			return nil, fmt.Errorf(`element %d of its "data", %s, is not a finite value of its "datatype"`,
				len(values)+1, cell.Quote(string(element)))
		}
		values = append(values, value)
	}
	if len(values) < count {
		return nil, newElementCountError(count)
	}
	return values, nil
}

func newElementCountError(count int) error {
	return fmt.Errorf(`its "data" does not have the %d elements of its "shape"`, count)
}

// binaryElements reads a tensor in Triton's binary extension.
type binaryElements struct {
	datatype
	name string // of the datatype
	data []byte
}

func (b *binaryElements) all() iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		for rest := b.data; len(rest) > 0; {
			size := int64(b.size)
			if b.name == bytesType && len(rest) >= b.size {
				size += int64(little.Uint32(rest))
			}
			if size > int64(len(rest)) {
				yield(nil, errors.New(`its "binary_data_size" ends within an element`))
				return
			}
			if !yield(rest[:size], nil) {
				return
			}
			rest = rest[size:]
		}
	}
}

func (b *binaryElements) toCell(element []byte) (any, bool) {
	switch b.name {
	case bytesType:
		return element[b.size:], true
	case boolType:
		return element[0] != 0, true
	case "INT64": // it may be a code, whose every digit counts
		return int64(little.Uint64(element)), true
	case "UINT64":
		return little.Uint64(element), true
	case "FP32": // so that it is read as 0.1, and not as 0.10000000149
		return float32(b.decode(element)), true
	}
	return b.decode(element), true
}

func (b *binaryElements) toNumber(element []byte) (float32, bool) {
	return float32(b.decode(element)), true
}

// jsonElements reads a tensor from a JSON array, which may be nested. A null or a NaN is a missing cell.
type jsonElements struct {
	name  string // of the datatype
	array jsondoc.Value
}

func (j *jsonElements) all() iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		for element := range j.array.Flatten() {
			if !yield(element, nil) {
				return
			}
		}
	}
}

func isMissing(text string) bool { return text == "null" || text == "NaN" }

func (j *jsonElements) toCell(element []byte) (any, bool) {
	switch text := input.View(element); {
	case isMissing(text):
		return nil, true
	case j.name == boolType:
		return text == "true", text == "true" || text == "false"
	case j.name == bytesType:
		return unquote(element)
	default:
		x, ok := cell.Plain(text, '.')
		if ok && cell.LongWhole(text) {
			return json.Number(element), true
		}
		return x, ok
	}
}

func unquote(element []byte) (any, bool) {
	if element[0] != '"' {
		return nil, false
	}
	if bytes.IndexByte(element, '\\') < 0 {
		return string(element[1 : len(element)-1]), true
	}
	var text string
	err := json.Unmarshal(element, &text)
	return text, err == nil
}

func (j *jsonElements) toNumber(element []byte) (float32, bool) {
	text := input.View(element)
	if isMissing(text) {
		return float32(math.NaN()), true
	}
	x, ok := cell.Plain(text, '.')
	return float32(x), ok
}
